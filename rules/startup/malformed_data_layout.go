package startup

import (
	"backendlint/internal/diag"
	"backendlint/model/arch"
	"backendlint/model/datalayout"
	"backendlint/rules"
)

var malformedDataLayout = &rules.Rule{
	ID:    "malformed-data-layout",
	Level: diag.Error,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "The data layout string does not parse",
		Finds: "A data layout that LLVM refuses, whether it is a literal, pieced together in a helper, or taken from " +
			"`Triple::computeDataLayout`. When only some of the strings that the code can build are bad, it is a warning.",
		Stage:       rules.StartUp,
		Consequence: "llc stops as it creates the target machine.",
		Says:        []string{"LLVM ERROR: unknown specifier", "LLVM ERROR: malformed specification", "LLVM ERROR: …alignment"},
		Cure:        "Correct the specification. They are separated by `-`, and sizes and alignments are in bits.",
		Example: rules.Example{
			File: "../../TargetParser/TargetDataLayout.cpp",
			Bad:  `"e-m:e-p:32:4-i64:32-f64:32-a:0:32-n32-S32"`,
			Good: `"e-m:e-p:32:32-i64:32-f64:32-a:0:32-n32-S32"`,
		},
	},
	Run: func(p *rules.Pass) error {
		for _, a := range arch.Of(p.Backend) {
			if a.Name == "" && len(arch.Named(p.Backend)) > 0 {
				continue // a second name for one of the others
			}
			layouts, err := a.Layouts()
			if err != nil {
				p.Skip(err)
			}
			var bad []diag.Finding
			for _, layout := range layouts {
				if _, fault := datalayout.Parse(layout.Text); fault != nil && (fault.Letter == 0 || !arch.KnowsLetter(p.Backend, fault.Letter)) {
					bad = append(bad, diag.Finding{
						Subject:     fault.Spec,
						Message:     "in the data layout, " + fault.Error(),
						At:          diag.Label{Span: layout.At, Text: "the layout is " + layout.Text},
						Consequence: "llc would stop with an LLVM ERROR as it creates the target machine",
						Help:        "correct it: specifications are separated by -, and sizes and alignments are in bits",
					})
				}
			}
			if len(bad) == 0 {
				continue
			}
			if len(bad) < len(layouts) {
				bad[0].Level = diag.Warning
			}
			p.Report(bad[0])
		}
		return nil
	},
}
