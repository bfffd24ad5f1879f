package mc

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var parserFeaturesNotSet = &rules.Rule{
	ID:    "parser-features-not-set",
	Level: diag.Warning,
	Rung:  rules.Parses,
	Doc: rules.Doc{
		Summary: "The assembly parser never learns the subtarget's features",
		Finds: "A parser that never calls `setAvailableFeatures`, when an instruction that it matches needs a feature through an" +
			" `AssemblerPredicate`.",
		Stage:       rules.Silent,
		Consequence: "The matcher sees no feature, so it refuses each instruction that needs one.",
		Says:        []string{"instruction requires a CPU feature not currently enabled", "instruction requires the following"},
		Cure:        "Call `setAvailableFeatures(ComputeAvailableFeatures(STI.getFeatureBits()))` in its constructor.",
		Example: rules.Example{
			File: "AsmParser/MyISAAsmParser.cpp",
			Bad:  "",
			Good: "    setAvailableFeatures(ComputeAvailableFeatures(STI.getFeatureBits()));\n",
		},
	},
	Run: records.Check([]string{"gen-asm-matcher"}, func(m *isa.ISA, found *records.Findings) error {
		p := cxx.Of(m.Backend)
		parsers := p.Subclasses("MCTargetAsmParser")
		if len(parsers) == 0 || len(p.CallsOf("setAvailableFeatures")) > 0 || !encoding.Of(m).Calls("MatchInstructionImpl") {
			return nil
		}
		if err := p.MayHide("setAvailableFeatures", parsers[0].Span().File); err != nil {
			return err
		}
		for _, inst := range m.Instructions() {
			predicates, _ := inst.Defs("Predicates")
			i := slices.IndexFunc(predicates, isForAssembler)
			if i >= 0 && m.IsParsed(inst) {
				found.Report(diag.Finding{
					Subject:     parsers[0].Name,
					Message:     parsers[0].Name + " never calls setAvailableFeatures, but " + inst.Name() + " needs " + isa.Label(predicates[i]),
					At:          diag.Label{Span: parsers[0].Span()},
					Related:     []diag.Label{{Span: inst.Span(), Text: "the instruction"}},
					Consequence: "the assembler would refuse it on every CPU",
					Help:        "add `setAvailableFeatures(ComputeAvailableFeatures(STI.getFeatureBits()));` to the constructor",
				})
				break
			}
		}
		return nil
	}),
}
