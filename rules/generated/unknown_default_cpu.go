package generated

import (
	"slices"
	"strconv"

	"backendlint/internal/diag"
	"backendlint/model/generated"
	"backendlint/rules"
)

var unknownDefaultCPU = &rules.Rule{
	ID:    "unknown-default-cpu",
	Level: diag.Warning,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "The CPU that the backend falls back on has no Processor record",
		Finds: "A string that reaches `ParseSubtargetFeatures`, or the generated subtarget or its MC twin, as the name of the CPU, " +
			"and that no `Processor` or `ProcessorModel` has.",
		Stage:       rules.Silent,
		Consequence: "Without `-mcpu`, llc warns on every run, and goes on with no features and no scheduling model.",
		Says:        []string{"is not a recognized processor for this target"},
		Cure:        "Add a `Processor` of that name, or fall back on one that exists.",
		Example:     rules.Example{File: "MyISASubtarget.cpp", Bad: `CPU = "myisa";`, Good: `CPU = "generic";`},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		cpus, unknown := m.UnknownCPUs()
		for _, cpu := range cpus {
			quoted := strconv.Quote(cpu.Name)
			finding := diag.Finding{
				Subject:     cpu.Name,
				Message:     "no Processor record defines the default CPU " + quoted,
				At:          diag.Label{Span: cpu.Uses[0]},
				Consequence: "llc would warn, and turn on no feature: '" + cpu.Name + "' is not a recognized processor for this target",
				Help:        "add `def : ProcessorModel<" + quoted + ", NoSchedModel, []>;`",
			}
			for _, use := range cpu.Uses[1:] {
				finding.Related = append(finding.Related, diag.Label{Span: use, Text: "also here"})
			}
			if nearest, ok := diag.Nearest(cpu.Name, slices.Values(cpu.Known)); ok {
				finding.Help += "; or did you mean " + strconv.Quote(nearest) + "?"
			} else if len(cpu.Known) > 0 {
				finding.Help += ", or use one that exists, such as " + strconv.Quote(cpu.Known[0])
			}
			p.Report(finding)
		}
		return unknown
	}),
}
