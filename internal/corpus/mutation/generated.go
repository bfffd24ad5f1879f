package mutation

// generatedMutations make the mistakes that rules/generated finds.
var generatedMutations = []Mutation{}
