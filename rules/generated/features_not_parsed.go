package generated

import (
	"backendlint/internal/diag"
	"backendlint/model/generated"
	"backendlint/rules"
)

var featuresNotParsed = &rules.Rule{
	ID:    "features-not-parsed",
	Level: diag.Warning,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "The subtarget never calls ParseSubtargetFeatures",
		Finds: "A subtarget that has features, whose fields are read through a getter, and in which nothing leads to " +
			"`ParseSubtargetFeatures`. A backend that only tests the feature bits does not need the call.",
		Stage:       rules.Silent,
		Consequence: "The fields keep their first values, whatever `-mcpu` and `-mattr` say.",
		Cure:        "Call `ParseSubtargetFeatures` on the way to the first member that reads a feature.",
		Example:     rules.Example{File: "MyISASubtarget.cpp", Bad: "", Good: "ParseSubtargetFeatures(CPU, /*TuneCPU=*/CPU, FS);"},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		for _, subtarget := range m.Subtargets() {
			field, helper, err := subtarget.Unparsed()
			if err != nil {
				p.Skip(err)
			}
			if field == "" {
				continue
			}
			finding := diag.Finding{
				Subject:     subtarget.Name,
				Message:     subtarget.Name + " never calls " + generated.ParseFeatures + ", so no feature sets " + field,
				At:          diag.Label{Span: subtarget.Constructors[0].NameSpan},
				Consequence: "llc would ignore -mcpu and -mattr, with no message",
				Help:        "call `" + generated.ParseFeatures + "` before any member that reads a feature is built",
			}
			if helper != "" {
				finding.Help = "call `" + helper + "` in the initializer of the first member that needs the subtarget"
			}
			p.Report(finding)
		}
		return nil
	}),
}
