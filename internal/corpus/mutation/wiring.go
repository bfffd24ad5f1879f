package mutation

// wiringMutations make the mistakes that rules/wiring finds.
var wiringMutations = []Mutation{}
