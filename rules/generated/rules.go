// Package generated holds the rules about C++ that disagrees with what TableGen generates.
package generated

import (
	"backendlint/model/generated"
	"backendlint/rules"
)

// Rules lists the rules of this area.
var Rules = []*rules.Rule{
	missingGuard,
	unknownGuard,
	duplicateGuard,
	undefinedRecord,
	wrongNamespace,
	misnamedTargetDef,
	recordWithoutCxx,
	featuresNotParsed,
	featuresParsedLate,
	unknownDefaultCPU,
}

// withModel makes a rule's Run, which passes a backend for which CMake generates nothing.
func withModel(run func(*rules.Pass, *generated.Model) error) func(*rules.Pass) error {
	return func(p *rules.Pass) error {
		m, err := generated.Of(p.Backend)
		if m == nil {
			return err
		}
		return run(p, m)
	}
}
