package mutation

// tablegenMutations make the mistakes that rules/tablegen finds.
var tablegenMutations = []Mutation{}
