package lowering

import (
	"cmp"
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/lowering"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/tdscan"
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
		program := cxx.Of(p.Backend)
		selector, err := lowering.SelectorOf(p.Backend)
		classes := cxx.Leaves(program.Subclasses("TargetInstrInfo"))
		if selector == nil || len(program.CallsOf("getCALLSEQ_START")) == 0 || len(classes) == 0 {
			return err
		}
		sets, err := patternSets(p.Backend)
		setup, destroy := framePseudo(sets.rooted("ISD::CALLSEQ_START")), framePseudo(sets.rooted("ISD::CALLSEQ_END"))
		if setup == nil || destroy == nil {
			return cmp.Or(err, sets.doubt())
		}
		constructor, base, given, isKnown := generatedConstructor(program)
		if !isKnown {
			return nil
		}
		finding := diag.Finding{
			Subject: constructor.Name,
			At:      diag.Label{Span: constructor.NameSpan},
			Related: []diag.Label{{Span: setup.Span(), Text: "this opens a call"}, {Span: destroy.Span(), Text: "this closes it"}},
			Help:    fmt.Sprintf("pass %s, then %s, to the generated base class", setup.Name(), destroy.Name()),
		}
		if base != nil {
			finding.At.Span = base.Child(0).Span
		}
		switch {
		case len(given) < 2:
			finding.Message = fmt.Sprintf("%s does not give %s and %s to its base class", constructor.Name, setup.Name(), destroy.Name())
			finding.Consequence = "on any call they would reach the printer, which crashes or prints them"
		case given[0].Text != setup.Name() || given[1].Text != destroy.Name():
			finding.Message = fmt.Sprintf("%s gives %s and %s to its base class, but calls are bracketed by %s and %s",
				constructor.Name, given[0].Text, given[1].Text, setup.Name(), destroy.Name())
			finding.Consequence = "LLVM would misjudge the stack around each call, and the verifier would refuse it"
			if first, second := given[0].Span(), given[1].Span(); given[0].Text == destroy.Name() && given[1].Text == setup.Name() &&
				base.Span.Contains(first) && base.Span.Contains(second) {
				finding.Fix = []diag.Edit{{Span: first, Text: second.Text()}, {Span: second, Text: first.Text()}}
			}
		default:
			class, err := loweringWithoutElimination(p.Backend)
			if class == nil {
				return err
			}
			finding.Subject, finding.At.Span = class.Name, class.Span()
			finding.Message = fmt.Sprintf("%s has no eliminateCallFramePseudoInstr to remove %s and %s", class.Name, setup.Name(), destroy.Name())
			finding.Consequence = "llc would abort on any call: Call Frame Pseudo Instructions do not exist on this target!"
			finding.Help = "override it; with a reserved call frame, `return MBB.erase(I);` is enough"
		}
		report(p, finding)
		return nil
	},
}

// framePseudo returns nil when the bracket is a real instruction, is expanded by a custom inserter, or depends on the subtarget.
func framePseudo(matches []patterns.Match) *tdscan.Record {
	if len(matches) == 0 || slices.ContainsFunc(matches, func(m patterns.Match) bool { return m.Instruction() != matches[0].Instruction() }) {
		return nil
	}
	inst := matches[0].Instruction()
	if defs, _ := inst.Defs("Defs"); isSet(inst, "usesCustomInserter") || len(defs) == 0 && !isSet(inst, "isPseudo") {
		return nil
	}
	return inst
}

// generatedConstructor finds the one constructor whose base is <T>GenInstrInfo, its call of that, and the
// instructions that it passes. It reports false if there are several, or an argument may be any number.
func generatedConstructor(p *cxx.Program) (constructor *cppscan.Function, base *cppscan.Node, given []*flow.Value, isKnown bool) {
	classes := slices.DeleteFunc(p.Subclasses("TargetInstrInfo"), func(class *cxx.Object) bool {
		return slices.ContainsFunc(class.Bases(), func(base *cxx.Type) bool { return base.Object.IsOwn() })
	})
	if len(classes) != 1 || len(classes[0].Methods(classes[0].Name)) != 1 {
		return nil, nil, nil, false
	}
	constructor = classes[0].Method(classes[0].Name)
	i := slices.IndexFunc(constructor.Initializers, func(call *cppscan.Node) bool { return p.Constructs(call).DerivesFrom("TargetInstrInfo") })
	if i < 0 {
		return constructor, nil, nil, true
	}
	base = constructor.Initializers[i]
	for _, arg := range base.Args() {
		switch v, t := flow.Eval(p, arg, flow.Options{}).One(), p.TypeOf(arg); {
		case v.Kind == flow.Symbol && v.Object != nil && v.Object.Record.IsA("Instruction"):
			given = append(given, v)
		case len(given) < 2 && (v.Kind != flow.Opaque || t == nil && arg.Kind != cppscan.Name || t.IsScalar() && t.Pointers == 0):
			return nil, nil, nil, false
		}
	}
	return constructor, base, given, true
}

func loweringWithoutElimination(b *model.Backend) (*cxx.Object, error) {
	for _, class := range cxx.Leaves(cxx.Of(b).Subclasses("TargetFrameLowering")) {
		if lacks, err := lowering.Lacks(b, class, "eliminateCallFramePseudoInstr"); err != nil {
			return nil, err
		} else if lacks {
			return class, nil
		}
	}
	return nil, nil
}
