package wiring

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/build"
	"backendlint/rules"
)

var mcIncludesCodeGen = &rules.Rule{
	ID:    "mc-includes-codegen",
	Level: diag.Note,
	Doc: rules.Doc{
		Summary: "The MC layer includes a CodeGen header",
		Finds: "A library in `TargetInfo`, `MCTargetDesc`, `AsmParser` or `Disassembler` that does not link `CodeGen`, and " +
			"includes a header of `llvm/CodeGen`, itself or through a header of the backend. One finding for each library.",
		Stage:       rules.Silent,
		Consequence: "Nothing under CMake, while only inline code is used. Builds that check layering, such as Bazel's and C++ modules, refuse it.",
		Cure:        "Include the `llvm/MC` header that has what is needed, and keep shared constants in `MCTargetDesc`.",
		Example: rules.Example{
			File: "MCTargetDesc/MyISAInstPrinter.cpp",
			Bad:  "#include \"MyISASubtarget.h\"",
			Good: "#include \"MyISAMCTargetDesc.h\"",
		},
	},
	Run: func(p *rules.Pass) error {
		b := build.Of(p.Backend)
		for _, unit := range build.Units(p.Backend) {
			entry, header := b.CodeGenInclude(unit)
			if entry == nil {
				continue
			}
			finding := diag.Finding{
				Subject: unit.Name, Message: fmt.Sprintf("%s, of the MC layer, includes %s", unit.Name, header.Path), At: diag.Label{Span: entry.Span},
				Consequence: "nothing under CMake; a build that checks layering would refuse it",
				Help:        "include the llvm/MC or MCTargetDesc header that has what is needed",
			}
			if header != entry {
				finding.Related = related(header.Span, "through this")
			}
			p.Report(finding)
		}
		return nil
	},
}
