package cxx

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/cxx"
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
		Says:        []string{"fatal error: …: No such file or directory", "fatal error: … file not found"},
		Cure:        "Include the header from its new place. `--fix` does, when there is just one.",
		Example: rules.Example{
			File: "MyISATargetMachine.cpp",
			Bad:  `#include "llvm/Support/TargetRegistry.h"`,
			Good: `#include "llvm/MC/TargetRegistry.h"`,
		},
	},
	Run: func(pass *rules.Pass) error {
		p := cxx.Of(pass.Backend)
		var missing []cppscan.Include
		for _, file := range compiledFiles(pass) {
			for _, include := range file.Includes {
				if include.Path == "" || file.IsConditional(include.Span) || p.Resolve(file, include) != "" {
					continue
				}
				_, lacksLLVM := pass.Backend.NeedLLVM()
				switch absence, isLLVMs := p.WhyAbsent(include), cxx.IsLLVMHeader(include.Path); {
				case isLLVMs && absence == cxx.Elsewhere:
					pass.Skip(cmp.Or(lacksLLVM, model.Unknownf("%s may hold the headers of another package", path.Dir(include.Path))))
				case absence != cxx.Missing:
				case !isLLVMs && build.Of(pass.Backend).AnyDoubt() != nil:
					pass.Skip(build.Of(pass.Backend).AnyDoubt())
				default:
					missing = append(missing, include)
				}
			}
		}
		added := map[includeLine]bool{}
		for _, uses := range groupBy(missing, func(include cppscan.Include) string { return include.Path }) {
			pass.Report(headerFinding(p, uses, added))
		}
		return nil
	},
}

// fates says what became of the headers that have no one successor.
var fates = map[string]string{
	"llvm/ADT/Optional.h":   "use std::optional, from <optional>",
	"llvm/ADT/None.h":       "use std::nullopt, from <optional>",
	"llvm/IR/CallSite.h":    "use CallBase, from llvm/IR/InstrTypes.h",
	"llvm/MC/MCAsmLayout.h": "MCAssembler took over the layout, and the hooks lost their MCAsmLayout parameter",
	"llvm/Config/config.h":  "it is private to LLVM's build; llvm/Config/llvm-config.h is installed",
}

func headerFinding(p *cxx.Program, includes []cppscan.Include, added map[includeLine]bool) diag.Finding {
	name, uses := includes[0].Path, make([]source.Span, len(includes))
	for i, include := range includes {
		uses[i] = include.Span
	}
	finding := diag.Finding{
		Subject:     name,
		Message:     name + " is not on the backend's include path",
		At:          diag.Label{Span: uses[0]},
		Related:     otherUses(uses),
		Consequence: "the compiler would stop: " + name + ": No such file or directory",
		Help:        "write the header, or remove the #include",
	}
	if cxx.IsLLVMHeader(name) {
		finding.Message = "this LLVM has no " + name
		finding.Help = "no header of this LLVM has a like name: copy it if the backend's own tree added it, or else remove the #include"
	}
	candidates, isSure := p.Meant(includes[0])
	switch fate, isGone := fates[name]; {
	case isGone:
		finding.Help = "remove the #include: " + fate
		for i := 0; i < len(uses) && cxx.IsDropped(name); i++ {
			finding.Fix = append(finding.Fix, diag.Edit{Span: uses[i].Lines()})
		}
	case isSure:
		finding.Help, finding.Fix = "include "+candidates[0], moveIncludes(uses, candidates[0], added)
	case strings.HasPrefix(name, "llvm/IR/Intrinsics") && strings.Contains(strings.ToLower(name), strings.ToLower(p.Backend.Name)):
		finding.Help = "generate it: add a tablegen() line with -gen-intrinsic-enums to LLVM's include/llvm/IR/CMakeLists.txt"
	case strings.HasPrefix(name, "llvm/BinaryFormat/ELFRelocs/"):
		finding.Help = "copy the list of relocations into this LLVM, or keep it in the backend"
	case len(candidates) > 0:
		finding.Help = "did you mean " + strings.Join(candidates, " or ") + "?"
	case cxx.IsLLVMHeader(name):
		class := strings.TrimSuffix(path.Base(name), path.Ext(name))
		if header := declaringHeader(p.Backend.LLVM, class, nil); header != "" {
			finding.Help = "include " + header + ", which declares " + class
		}
	}
	return finding
}

type includeLine struct{ file, header string }

// moveIncludes rewrites each #include, or removes it where the file has the new header already or gets it from an earlier fix.
func moveIncludes(uses []source.Span, now string, added map[includeLine]bool) []diag.Edit {
	var edits []diag.Edit
	for _, use := range uses {
		line, file := includeLine{use.File.Path, now}, cppscan.Scan(use.File)
		if added[line] || slices.ContainsFunc(file.Includes, func(other cppscan.Include) bool {
			return other.Path == now && !file.IsConditional(other.Span)
		}) {
			edits = append(edits, diag.Edit{Span: use.Lines()})
		} else {
			edits = append(edits, diag.Edit{Span: use.File.Span(use.Start+1, use.End-1), Text: now})
		}
		added[line] = true
	}
	return edits
}
