package mc

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var missingAssemblerPredicate = &rules.Rule{
	ID:    "missing-assembler-predicate",
	Level: diag.Note,
	Rung:  rules.Parses,
	Doc: rules.Doc{
		Summary: "The assembler takes an instruction that the CPU lacks",
		Finds: "An instruction that the generated matcher parses, whose `Predicates` ask the subtarget for a feature, and of which " +
			"none is an `AssemblerPredicate`. Some assemblers take every instruction on purpose, so all of them are one note.",
		Stage:       rules.Silent,
		Consequence: "The assembler and the disassembler accept the instruction on every CPU.",
		Cure:        "Make the predicate an `AssemblerPredicate` of the feature too.",
		Example: rules.Example{
			File: "MyISA.td",
			Bad:  "hasMul()\">;",
			Good: "hasMul()\">,\n             AssemblerPredicate<(all_of FeatureMul)>;",
		},
	},
	Run: records.Check([]string{"gen-asm-matcher"}, func(m *isa.ISA, found *records.Findings) error {
		if !encoding.Of(m).Calls("MatchInstructionImpl") {
			return nil
		}
		var finding diag.Finding
		seen := map[*tdscan.Record]bool{}
		for _, inst := range m.Instructions() {
			predicates, _ := inst.Defs("Predicates")
			if len(predicates) == 0 || slices.ContainsFunc(predicates, isForAssembler) || !m.IsParsed(inst) {
				continue
			}
			for _, predicate := range predicates {
				if seen[predicate] {
					continue
				}
				seen[predicate] = true
				feature := featureTested(m, predicate)
				if feature == nil {
					continue
				}
				if finding.Message == "" {
					finding = diag.Finding{
						Message:     isa.Label(predicate) + " tests " + feature.Name() + ", but is no AssemblerPredicate",
						At:          diag.Label{Span: predicate.Span()},
						Related:     []diag.Label{{Span: inst.Span(), Text: "needed here"}},
						Consequence: "the assembler would take " + inst.Name() + " on a CPU that lacks it",
						Help:        "derive it from AssemblerPredicate too, with " + feature.Name(),
					}
				}
				found.Add(predicate, "", finding)
			}
		}
		return nil
	}),
}

func isForAssembler(predicate *tdscan.Record) bool {
	return !isa.IsClear(predicate, "AssemblerMatcherPredicate")
}

// featureTested returns the feature whose field is all that a predicate reads, or nil.
func featureTested(m *isa.ISA, predicate *tdscan.Record) *tdscan.Record {
	p := cxx.Of(m.Backend)
	condition, _ := predicate.Text("CondString")
	for _, subtarget := range p.Subclasses("TargetSubtargetInfo") {
		value := flow.EvalText(p, "const "+subtarget.Name+" *Subtarget", condition, flow.Options{Enter: flow.Small}).One()
		for _, feature := range m.Own("SubtargetFeature") {
			field, _ := cxx.FieldOf(feature)
			if field != "" && value.Kind == flow.Opaque && value.Text == field {
				return feature
			}
		}
	}
	return nil
}
