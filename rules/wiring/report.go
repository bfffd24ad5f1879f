package wiring

import (
	"cmp"
	"path/filepath"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/build"
	"backendlint/rules"
)

// reportAt reports a mistake in a call, or in some words of it. One that CMake meets only under a
// condition fails only for some configurations, and one that it never meets is none.
func reportAt(p *rules.Pass, call cmakescan.Call, finding diag.Finding, words ...cmakescan.Word) {
	b := build.Of(p.Backend)
	switch runs := b.Runs(call, words...); {
	case runs == build.No || b.Project.IsDamaged(call):
	case runs == build.Maybe:
		finding.Level = min(cmp.Or(finding.Level, p.Rule.Level), diag.Warning)
		fallthrough
	default:
		p.Report(finding)
	}
}

// nameOf returns the place of a library's name.
func nameOf(library *build.Library) diag.Label { return diag.Label{Span: library.Args[0].Span} }

func commandOf(call cmakescan.Call) diag.Label { return diag.Label{Span: call.Command.NameSpan} }

func related(span source.Span, text string) []diag.Label {
	return []diag.Label{{Span: span, Text: text}}
}

// relativeTo names path as a list in dir would.
func relativeTo(dir *cmakescan.Directory, path string) string {
	if rel, err := filepath.Rel(dir.Path, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// respell makes a word of a list in dir name path.
func respell(word cmakescan.Word, dir *cmakescan.Directory, path string) []diag.Edit {
	return word.Replace(relativeTo(dir, path))
}
