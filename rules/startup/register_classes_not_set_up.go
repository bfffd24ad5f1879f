package startup

import (
	"backendlint/internal/diag"
	"backendlint/model/startup"
	"backendlint/rules"
)

var registerClassesNotSetUp = &rules.Rule{
	ID:    "register-classes-not-set-up",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "TargetLowering does not add its register classes and then compute their properties",
		Finds: "In a backend that uses SelectionDAG, a `TargetLowering` whose constructor never reaches `addRegisterClass` or " +
			"`computeRegisterProperties`, or adds a class after it has computed them. When only some classes come late, it is a warning.",
		Stage:       rules.StartUp,
		Consequence: "No type is known to be legal, and llc crashes in the constructor or on the first value.",
		Says:        []string{"Segmentation fault", "No integer registers defined!"},
		Cure:        "Call `addRegisterClass` for each legal type, and then `computeRegisterProperties` once.",
		Example:     rules.Example{File: "MyISAISelLowering.cpp", Bad: "", Good: "computeRegisterProperties(STI.getRegisterInfo());"},
	},
	Run: func(p *rules.Pass) error {
		if !startup.HasSelectionDAG(p.Backend) {
			return nil
		}
		for _, lowering := range startup.Lowerings(p.Backend) {
			setup, err := startup.RegisterSetupOf(p.Backend, lowering)
			if err != nil {
				p.Skip(err)
				continue
			}
			if setup.Constructor == nil {
				continue
			}
			finding := diag.Finding{Subject: lowering.Name, At: diag.Label{Span: setup.Constructor.NameSpan}, Consequence: "llc would crash: no type is known to be legal"}
			switch {
			case !setup.Adds:
				finding.Message = lowering.Name + " never calls addRegisterClass"
				finding.Help = "call addRegisterClass for each legal type, and then computeRegisterProperties"
			case !setup.Computes:
				finding.Message = lowering.Name + " never calls computeRegisterProperties"
				finding.Related = []diag.Label{{Span: setup.LastAdd.Child(0).Span, Text: "the last class is added here"}}
				finding.Help = "call `computeRegisterProperties(STI.getRegisterInfo());` after the last addRegisterClass"
			case len(setup.Late) > 0:
				finding.Message = lowering.Name + " calls addRegisterClass after computeRegisterProperties"
				finding.At = diag.Label{Span: setup.Late[0].Child(0).Span, Text: "too late"}
				finding.Help = "move computeRegisterProperties after the last addRegisterClass"
				if setup.AddsInTime {
					finding.Level, finding.Consequence = diag.Warning, "llc would legalize this type as if it had no registers"
				}
			default:
				continue
			}
			p.Report(finding)
		}
		return nil
	},
}
