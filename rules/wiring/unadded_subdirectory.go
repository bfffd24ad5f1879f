package wiring

import (
	"fmt"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model/build"
	"backendlint/rules"
)

var unaddedSubdirectory = &rules.Rule{
	ID:    "unadded-subdirectory",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A folder declares a library and is never added",
		Finds: "A folder with a library that no `add_subdirectory` names. It is an error when another library links it, or when " +
			"LLVM looks for the folder by name, as it does for `AsmParser`. Otherwise the folder is dead, which is a warning.",
		Stage:       rules.Link,
		Consequence: "The library does not exist, so whatever uses it fails to link.",
		Says:        []string{"cannot find -lLLVM…"},
		Cure:        "Add the folder, after `add_llvm_target`.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "# add_subdirectory(TargetInfo)", Good: "add_subdirectory(TargetInfo)"},
	},
	Run: func(p *rules.Pass) error {
		b := build.Of(p.Backend)
		for _, unadded := range b.Unadded {
			dir := unadded.Dir
			if unadded.Meant != nil || dir.Parent.Script == nil {
				continue
			}
			if err := b.Doubt(dir.Parent.Path); err != nil {
				p.Skip(err)
				continue
			}
			line := fmt.Sprintf("add_subdirectory(%s)", relativeTo(dir.Parent, dir.Path))
			finding := diag.Finding{
				Subject: p.Backend.Rel(dir.Path), Level: diag.Warning, At: nameOf(unadded.Library),
				Message:     fmt.Sprintf("%s is never added, so %s is not built", p.Backend.Rel(dir.Path), unadded.Library.Name),
				Consequence: "nothing in the folder would be compiled",
				Help:        fmt.Sprintf("add %s to %s", line, p.Backend.Rel(dir.Parent.Script.File.Path)),
			}
			if last, ok := b.LastDeclaration(dir.Parent); ok {
				finding.At, finding.Related = commandOf(last), related(finding.At.Span, "declared here")
				finding.At.Text = line + " should follow"
				if unadded.Needed {
					finding.Fix = last.LineAfter(line)
				}
			}
			if unadded.Needed {
				finding.Level = diag.Error
				finding.Consequence = "the link would fail: cannot find -l" + unadded.Library.Name + ", or its initializer is undefined"
			}
			reportAt(p, cmakescan.Call{Dir: dir.Parent}, finding)
		}
		return nil
	},
}
