package mutation

// cxxMutations make the mistakes that rules/cxx finds.
var cxxMutations = []Mutation{}
