package mc

import (
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/tdscan"
)

// immediate is a class of operand that goes into a field as it is, with the first instruction that has it there.
type immediate struct {
	operand  *tdscan.Record
	encoding *encoding.Encoding
	field    encoding.Field
}

// immediates returns each of the backend's classes that keep accepts, once.
func immediates(set *encoding.Set, keep func(e *encoding.Encoding, operand *tdscan.Record) bool) []immediate {
	var found []immediate
	isDone := map[*tdscan.Record]bool{}
	for _, e := range set.All {
		for _, field := range e.Fields {
			operand := e.OperandOf(field)
			if operand.Type == nil || isDone[operand.Type] {
				continue
			}
			if !operand.Type.InUser() || !operand.Type.IsA("Operand") || len(operand.Parts()) > 0 || isa.IsEmpty(operand.Type, "ImmediateCode") {
				isDone[operand.Type] = true
			} else if keep(e, operand.Type) {
				isDone[operand.Type], found = true, append(found, immediate{operand.Type, e, field})
			}
		}
	}
	return found
}
