package lowering

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var callFramePseudos = &rules.Rule{
	ID:    "call-frame-pseudos",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "The pseudos that bracket a call are never removed, or are taken for each other",
		Finds: "The pseudos that `callseq_start` and `callseq_end` select, when the `<T>GenInstrInfo` constructor is not given them " +
			"in that order, or when the frame lowering has no `eliminateCallFramePseudoInstr`. Brackets that are real " +
			"instructions, or that a custom inserter expands, are left alone.",
		Stage: rules.CodeGen,
		Consequence: "The pseudos reach the printer, which crashes or prints them, and no room is made for stack arguments. " +
			"In the wrong order, LLVM misjudges the stack around each call, and the verifier refuses the function or crashes.",
		Says: []string{"Call Frame Pseudo Instructions do not exist on this target!"},
		Cure: "Pass the two pseudos to the generated constructor, and erase them in `eliminateCallFramePseudoInstr`.",
		Example: rules.Example{
			File: "MyISAInstrInfo.cpp",
			Bad:  "RegInfo) {}",
			Good: "RegInfo, MyISA::ADJCALLSTACKDOWN,\n                        MyISA::ADJCALLSTACKUP) {}",
		},
	},
	Run: func(p *rules.Pass) error {
		frame, err := lowering.CallFrameOf(p.Backend)
		if frame == nil {
			return err
		}
		setup, destroy := frame.Setup.Name(), frame.Destroy.Name()
		finding := diag.Finding{
			Subject: frame.Constructor.Name,
			At:      diag.Label{Span: frame.Constructor.NameSpan},
			Related: []diag.Label{{Span: frame.Setup.Span(), Text: "this opens a call"}, {Span: frame.Destroy.Span(), Text: "this closes it"}},
			Help:    fmt.Sprintf("pass %s, then %s, to the generated base class", setup, destroy),
		}
		if frame.Base != nil {
			finding.At.Span = frame.Base.Child(0).Span
		}
		switch given := frame.Given; {
		case len(given) < 2:
			finding.Message = fmt.Sprintf("%s does not give %s and %s to its base class", frame.Constructor.Name, setup, destroy)
			finding.Consequence = "on any call they would reach the printer, which crashes or prints them"
		case given[0].Ident() != setup || given[1].Ident() != destroy:
			finding.Message = fmt.Sprintf("%s gives %s and %s to its base class, but calls are bracketed by %s and %s",
				frame.Constructor.Name, given[0].Ident(), given[1].Ident(), setup, destroy)
			finding.Consequence = "LLVM would misjudge the stack around each call, and the verifier would refuse it"
			if given[0].Ident() == destroy && given[1].Ident() == setup {
				finding.Fix = []diag.Edit{{Span: given[0].Span, Text: given[1].Span.Text()}, {Span: given[1].Span, Text: given[0].Span.Text()}}
			}
		case frame.Lowering != nil:
			finding.Subject, finding.At.Span = frame.Lowering.Name, frame.Lowering.NameSpan
			finding.Message = fmt.Sprintf("%s has no eliminateCallFramePseudoInstr to remove %s and %s", frame.Lowering.Name, setup, destroy)
			finding.Consequence = "llc would abort on any call: Call Frame Pseudo Instructions do not exist on this target!"
			finding.Help = "override it; with a reserved call frame, `return MBB.erase(I);` is enough"
		default:
			return nil
		}
		report(p, finding)
		return nil
	},
}
