package cxx

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/headers"
	"backendlint/rules"
)

var missingHeader = &rules.Rule{
	ID:    "missing-header",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "An #include names a header that this LLVM, or the backend, does not have",
		Finds: "An `#include` that leads nowhere, in a file that CMake compiles or a header that one includes. " +
			"The finding says where the header is now. Headers that the build generates, system headers and " +
			"includes under an undecided `#if` are not reported.",
		Stage:       rules.Compile,
		Consequence: "The compiler stops at the line, and so hides every other mistake in the file.",
		Says:        []string{"fatal error: …: No such file or directory"},
		Cure:        "Include the header from its new place. `--fix` does, when there is just one.",
		Example: rules.Example{
			File: "MyISATargetMachine.cpp",
			Bad:  `#include "llvm/Support/TargetRegistry.h"`,
			Good: `#include "llvm/MC/TargetRegistry.h"`,
		},
	},
	Run: func(pass *rules.Pass) error {
		includes := headers.Of(pass.Backend)
		added := map[includeLine]bool{}
		for _, missing := range includes.Missing() {
			finding := headerFinding(missing)
			if missing.Now != "" {
				finding.Fix = moveIncludes(missing, added)
			}
			pass.Report(finding)
		}
		skipAll(pass, includes.Unchecked)
		return nil
	},
}

func headerFinding(missing *headers.Missing) diag.Finding {
	finding := diag.Finding{
		Subject:     missing.Name,
		Message:     missing.Name + " is not on the backend's include path",
		At:          diag.Label{Span: missing.Uses[0]},
		Related:     otherUses(missing.Uses),
		Consequence: "the compiler would stop: " + missing.Name + ": No such file or directory",
		Help:        "write the header, or remove the #include",
	}
	if headers.IsLLVMs(missing.Name) {
		finding.Message = "this LLVM has no " + missing.Name
		finding.Help = "remove the #include: no header of this LLVM has a like name"
	}
	switch {
	case missing.Now != "":
		finding.Help = "include " + missing.Now
	case missing.Hint != "":
		finding.Help = "remove the #include: " + missing.Hint
	case len(missing.Candidates) > 0:
		finding.Help = "did you mean " + strings.Join(missing.Candidates, " or ") + "?"
	}
	return finding
}

type includeLine struct{ file, header string }

// moveIncludes rewrites each #include, or removes it where the file has the new header already or gets it from an earlier fix.
func moveIncludes(missing *headers.Missing, added map[includeLine]bool) []diag.Edit {
	var edits []diag.Edit
	for _, use := range missing.Uses {
		line, file := includeLine{use.File.Path, missing.Now}, cppscan.Scan(use.File)
		if added[line] || slices.ContainsFunc(file.Includes, func(other cppscan.Include) bool {
			return other.Path == missing.Now && !file.IsConditional(other.Span)
		}) {
			edits = append(edits, diag.Edit{Span: use.Lines()})
		} else {
			edits = append(edits, diag.Edit{Span: use.File.Span(use.Start+1, use.End-1), Text: missing.Now})
		}
		added[line] = true
	}
	return edits
}
