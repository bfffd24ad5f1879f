package tablegen

import (
	"slices"

	"backendlint/model/isa"
	"backendlint/tdscan"
)

// clash is two registers that have the same value in some field.
type clash struct{ first, second *tdscan.Record }

// findClashes pairs each register with the first earlier one that has the same key and that differ tells from it.
// key reports false for a register that has none.
func findClashes[K comparable](
	registers []*tdscan.Record, key func(*tdscan.Record) (K, bool), differ func(a, b *tdscan.Record) bool,
) []clash {
	var clashes []clash
	holders := map[K][]*tdscan.Record{}
	for _, register := range registers {
		if k, ok := key(register); ok {
			if i := slices.IndexFunc(holders[k], func(other *tdscan.Record) bool { return differ(other, register) }); i >= 0 {
				clashes = append(clashes, clash{holders[k][i], register})
			}
			holders[k] = append(holders[k], register)
		}
	}
	return clashes
}

// areDistinct returns whether two registers are different things to the machine and to its assembler.
func areDistinct(m *isa.ISA) func(a, b *tdscan.Record) bool {
	return func(a, b *tdscan.Record) bool {
		nameA, hasA := isa.AsmName(a)
		nameB, hasB := isa.AsmName(b)
		return nameA != nameB && hasA && hasB && !m.Overlap(a, b) && isa.IsClear(a, "isArtificial") && isa.IsClear(b, "isArtificial")
	}
}

// classesAmong returns the register classes that are keys of a set, in order of definition.
func classesAmong(m *isa.ISA, set map[*tdscan.Record]bool) []*tdscan.Record {
	return slices.DeleteFunc(slices.Clone(m.RegisterClasses()), func(class *tdscan.Record) bool { return !set[class] })
}
