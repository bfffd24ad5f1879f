package selection

import (
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/isa"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var patternTypeError = &rules.Rule{
	ID:    "pattern-type-error",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The types of a pattern contradict each other, or stay open",
		Finds: "A value in a pattern that can have no type, or more than one, in every hardware mode, and a constant that does not " +
			"fit its type. Types are inferred as llvm-tblgen infers them. The finding names both records that disagree.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops. One built without assertions may, before LLVM 17, drop the pattern with no message.",
		Says: []string{
			"Type set is empty for each HW mode", "Could not infer all types in pattern", "is out of range for type", "Incompatible types",
		},
		Cure:    "Make the two agree. Where the type is open, choose one with a cast such as `(i32 …)`.",
		Example: rules.Example{File: instructionsFile, Bad: "[(brind i16:$rs)]", Good: "[(brind i32:$rs)]"},
	},
	Run: onPatterns(isa.PatternReaders, func(m *isa.ISA, set *patterns.Set, found *records.Findings) {
		faults := faultsOf(set, patterns.WrongType)
		if len(faults) > 0 && m.Class("HwMode") == nil {
			found.Skip(model.Unknownf("this llvm-tblgen infers types in another way, which is not modelled"))
			return
		}
		found.Concerns = records.Always
		for _, fault := range faults {
			finding := describeFault(m, fault)
			for _, cause := range fault.Causes {
				at := m.Locate(fault.Record, fault.Field, cause.Record.Name())
				if at.Text() != cause.Record.Name() {
					at = cause.Record.Span()
				}
				if m.InUserFile(at) && at != finding.At.Span {
					finding.Related = append(finding.Related, diag.Label{Span: at, Text: "this makes it " + cause.Demand})
				}
			}
			found.Add(fault.Record, fault.Word, finding)
		}
	}),
}
