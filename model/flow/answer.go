package flow

// Answer is yes, no or unknown. max is "or", and min is "and".
type Answer uint8

// The answers.
const (
	No Answer = iota
	Maybe
	Yes
)

// If turns a truth into an Answer.
func If(truth bool) Answer {
	if truth {
		return Yes
	}
	return No
}

// Truth says whether the values are true, as a condition would take them.
func (vs Values) Truth() Answer {
	if n, known := vs.Int(); known {
		return If(n != 0)
	}
	return Maybe
}
