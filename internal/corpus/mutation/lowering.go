package mutation

// loweringMutations make the mistakes that rules/lowering finds.
var loweringMutations = []Mutation{}
