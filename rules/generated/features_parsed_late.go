package generated

import (
	"cmp"

	"backendlint/internal/diag"
	"backendlint/model/generated"
	"backendlint/rules"
)

var featuresParsedLate = &rules.Rule{
	ID:    "features-parsed-late",
	Level: diag.Warning,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "The order of the subtarget's members loses its features",
		Finds: "A member of the subtarget whose constructor reads a feature, and that is built before `ParseSubtargetFeatures` runs; " +
			"or a feature's field that has an initializer, and is built after. Members are built in the order of their declarations, " +
			"not in that of the constructor's list.",
		Stage:       rules.Silent,
		Consequence: "The feature is off, for that member or for all, whatever `-mcpu` and `-mattr` say.",
		Cure:        "Declare the features' fields first, then the member whose initializer parses them, then those that read them.",
		Example: rules.Example{
			File: "MyISASubtarget.h",
			Bad:  "MyISAInstrInfo InstrInfo;\n  bool HasMul = false;",
			Good: "bool HasMul = false;\n\n  MyISAInstrInfo InstrInfo;",
		},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		for _, subtarget := range m.Subtargets() {
			for _, late := range subtarget.Late() {
				p.Report(describeLate(subtarget, late))
			}
		}
		return nil
	}),
}

func describeLate(subtarget *generated.Subtarget, late generated.Late) diag.Finding {
	finding := diag.Finding{
		Subject: subtarget.Name + "::" + late.Member,
		At:      diag.Label{Span: late.At},
		Related: []diag.Label{{Span: late.Parse, Text: "the features are parsed here"}},
	}
	if !late.Read.Valid() {
		field := cmp.Or(late.Field, "each field of "+late.Member)
		finding.Message = field + " is declared after " + late.Carrier + ", so its initializer undoes " + generated.ParseFeatures
		finding.Consequence = "llc would ignore -mcpu and -mattr for it, with no message"
		finding.Help = "declare it before `" + late.Carrier + "`"
		return finding
	}
	finding.Message = late.Member + " reads " + late.Field + " while it is built, before " + generated.ParseFeatures + " has run"
	finding.Related = append(finding.Related, diag.Label{Span: late.Read, Text: "read here"})
	finding.Consequence = "llc would set " + late.Member + " up as if the feature were off, with no message"
	finding.Help = "parse the features in the initializer of `" + late.Member + "`, through a method that returns `*this`"
	if late.Carrier != "" {
		finding.Help = "declare `" + late.Member + "` after `" + late.Carrier + "`"
	}
	return finding
}
