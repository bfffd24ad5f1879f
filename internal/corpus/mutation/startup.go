package mutation

// startupMutations make the mistakes that rules/startup finds.
var startupMutations = []Mutation{}
