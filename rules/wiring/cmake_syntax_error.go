package wiring

import (
	"path/filepath"

	"backendlint/internal/diag"
	"backendlint/model"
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
			"not closed, or text outside any command. The other wiring rules do not judge such a file. " +
			"Also an unknown escape or an unclosed `${` in a command that runs.",
		Stage:       rules.Configure,
		Consequence: "CMake stops.",
		Says:        []string{"Parse error.", "Flow control statements are not properly nested", "Syntax error in cmake code"},
		Cure:        "Close what is open, or remove the stray text.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "add_subdirectory(TargetInfo", Good: "add_subdirectory(TargetInfo)"},
	},
	Run: withCMake(func(p *rules.Pass, b *build.Build) error {
		for _, script := range b.Project.Scripts {
			dir := b.Project.Directory(filepath.Dir(script.File.Path))
			if len(script.Errors) == 0 || b.Live(dir) == build.No {
				continue
			}
			name, first := p.Backend.Rel(script.File.Path), script.Errors[0]
			if !p.Backend.Owns(script.File.Path) {
				p.Skip(model.Unreadable(first.At, first.Message))
				continue
			}
			says := "Parse error."
			if first.Nesting {
				says = "Flow control statements are not properly nested"
			}
			p.Report(diag.Finding{
				Subject: name, Message: name + " does not parse: " + first.Message, At: diag.Label{Span: first.At},
				Consequence: "cmake would stop: " + says, Help: "correct the syntax",
			})
		}
		for _, bad := range b.Project.BadArguments {
			if name := p.Backend.Rel(bad.At.File.Path); p.Backend.Owns(bad.At.File.Path) && !b.Project.IsDamaged(bad.Call) {
				reportAt(p, bad.Call, diag.Finding{
					Subject: name + " " + bad.At.Text(), Message: "in " + name + ", " + bad.Message, At: diag.Label{Span: bad.At},
					Consequence: "cmake would stop: Syntax error in cmake code",
					Help:        `write a variable as ${NAME}, a path with /, and a backslash as \\`,
				})
			}
		}
		return nil
	}),
}
