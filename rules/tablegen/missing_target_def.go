package tablegen

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var missingTargetDef = &rules.Rule{
	ID:    "missing-target-def",
	Level: diag.Error,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "The records do not have exactly one Target",
		Finds: "A root that CMake gives to the target generators, and that has no def of class `Target`, more than one, or one" +
			" with no `InstructionSet`.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"No 'Target' subclasses defined!",
			"Multiple subclasses of Target defined!",
			"field `InstructionSet' does not have a def initializer",
		},
		Cure:    "Write `def MyISA : Target { let InstructionSet = MyISAInstrInfo; }`, once.",
		Example: rules.Example{File: rootFile, Bad: "", Good: "def MyISA : Target {\n  let InstructionSet = MyISAInstrInfo;\n}"},
	},
	Run: func(p *rules.Pass) error {
		roots, err := td.Roots(p.Backend)
		for _, root := range roots {
			if !root.Feeds(isa.TargetReaders...) {
				continue
			}
			switch name, targets := p.Backend.Name, root.Own("Target"); {
			case len(targets) > 1:
				p.Report(diag.Finding{
					Subject:     isa.Label(targets[1]),
					Message:     isa.Label(targets[1]) + " is a second Target, after " + isa.Label(targets[0]),
					At:          diag.Label{Span: targets[1].Span()},
					Related:     []diag.Label{{Span: targets[0].Span(), Text: "the first"}},
					Consequence: records.Refused("Multiple subclasses of Target defined!"),
					Help:        "keep one; variants of a machine are subtargets",
				})
			case len(targets) == 1 && targets[0].Field("InstructionSet").State() == tdscan.Unset && root.Feeds("gen-instr-info", "gen-emitter"):
				p.Report(diag.Finding{
					Subject:     "InstructionSet",
					Message:     "the Target " + isa.Label(targets[0]) + " has no InstructionSet",
					At:          diag.Label{Span: targets[0].Span()},
					Consequence: records.Refused("field `InstructionSet' does not have a def initializer"),
					Help:        fmt.Sprintf("add `def %[1]sInstrInfo : InstrInfo;` above it, and `let InstructionSet = %[1]sInstrInfo;` inside", name),
				})
			case len(root.Derived("Target")) > 0:
			case root.Incomplete() != nil:
				p.Skip(root.Incomplete())
			default:
				p.Report(diag.Finding{
					Subject:     "Target",
					Message:     p.Backend.Rel(root.File.Path) + " defines no Target",
					At:          diag.Label{Span: root.File.Top()},
					Consequence: records.Refused("No 'Target' subclasses defined!"),
					Help:        fmt.Sprintf("add `def %[1]s : Target { let InstructionSet = %[1]sInstrInfo; }`", name),
				})
			}
		}
		return err
	},
}
