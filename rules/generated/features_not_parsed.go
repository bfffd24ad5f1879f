package generated

import (
	"slices"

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
	Run: withSubtargets(func(p *rules.Pass, s *subtarget) {
		var helpers []string
		for decl := range s.parsing {
			if !s.has(decl) || decl.Name == s.Name || s.model.Declares(decl).IsVirtual() {
				return
			}
			if len(s.graph.Referrers(decl)) == 0 {
				helpers = append(helpers, decl.Name)
			}
		}
		i := slices.IndexFunc(s.fields, func(field *featureField) bool { return s.isRead(field) && !field.isSetByHand(s.model.Program) })
		if i < 0 {
			return
		}
		slices.Sort(helpers)
		for _, name := range append(helpers, generated.ParseFeatures) {
			if err := s.model.MayHide(name); err != nil {
				p.Skip(err)
				return
			}
		}
		finding := diag.Finding{
			Subject:     s.Name,
			Message:     s.Name + " never calls " + generated.ParseFeatures + ", so no feature sets " + s.fields[i].Name,
			At:          diag.Label{Span: s.constructors[0].NameSpan},
			Consequence: "llc would ignore -mcpu and -mattr, with no message",
			Help:        "call `" + generated.ParseFeatures + "` before any member that reads a feature is built",
		}
		if len(helpers) > 0 {
			finding.Help = "call `" + helpers[0] + "` in the initializer of the first member that needs the subtarget"
		}
		p.Report(finding)
	}),
}
