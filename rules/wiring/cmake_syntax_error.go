package wiring

import (
	"path/filepath"

	"backendlint/internal/diag"
	"backendlint/model/build"
	"backendlint/rules"
)

var cmakeSyntaxError = &rules.Rule{
	ID:    "cmake-syntax-error",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A CMake file does not parse",
		Finds: "The first syntax error of each CMake file of the backend: a parenthesis, quotation mark or block that is " +
			"not closed, or text outside any command. The other wiring rules do not judge such a file.",
		Stage:       rules.Configure,
		Consequence: "CMake stops.",
		Says:        []string{"Parse error.", "Flow control statements are not properly nested"},
		Cure:        "Close what is open, or remove the stray text.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "add_subdirectory(TargetInfo", Good: "add_subdirectory(TargetInfo)"},
	},
	Run: func(p *rules.Pass) error {
		b := build.Of(p.Backend)
		for _, script := range b.Project.Scripts {
			dir := b.Project.Directory(filepath.Dir(script.File.Path))
			if len(script.Errors) == 0 || !p.Backend.Owns(script.File.Path) || b.Live(dir) == build.No {
				continue
			}
			name, first := p.Backend.Rel(script.File.Path), script.Errors[0]
			says := "Parse error."
			if first.Nesting {
				says = "Flow control statements are not properly nested"
			}
			p.Report(diag.Finding{
				Subject: name, Message: name + " does not parse: " + first.Message, At: diag.Label{Span: first.At},
				Consequence: "cmake would stop: " + says, Help: "correct the syntax",
			})
		}
		return b.Stopped()
	},
}
