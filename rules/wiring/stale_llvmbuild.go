package wiring

import (
	"slices"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/rules"
)

var staleLLVMBuild = &rules.Rule{
	ID:    "stale-llvmbuild",
	Level: diag.Warning,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "An LLVMBuild.txt is no longer read, or is out of step",
		Finds: "In an LLVM that does not read `LLVMBuild.txt`: each such file, with the `required_libraries` that have not reached " +
			"`LINK_COMPONENTS`. In one that does: what `llvm-build` refuses (errors), such as a missing file, an unlisted folder or a " +
			"reference to no component; components that disagree with CMake's libraries; and `has_asmprinter` and its kin when " +
			"they disagree with the folder (notes, since nothing acts on them).",
		Stage: rules.Link,
		Consequence: "Where the file is not read, its libraries are silently not linked. Where it is, `llvm-build` stops CMake, " +
			"or a library is left without its dependencies.",
		Says: []string{"llvm-build: error: invalid target to enable", "llvm-build: fatal error: …", "undefined reference to …"},
		Cure: "Carry `required_libraries` into `LINK_COMPONENTS` and delete the file; or, in an older LLVM, bring it into step.",
		Example: rules.Example{
			File: "TargetInfo/LLVMBuild.txt",
			Bad:  "[component_0]\ntype = Library\nname = MyISAInfo\nparent = MyISA\nrequired_libraries = Support\n",
		},
	},
	Run: withCMake(func(p *rules.Pass, b *build.Build) error {
		cmake, err := b.Features()
		switch {
		case err != nil && len(b.LLVMBuilds) > 0:
			return err
		case cmake.LLVMBuild && b.ForTree():
			return checkDescriptions(p, b)
		case cmake.LLVMBuild: // a project of its own, which llvm-build never sees
			return nil
		}
		for _, file := range b.LLVMBuilds {
			p.Report(unread(p.Backend, file))
		}
		return nil
	}),
}

func unread(backend *model.Backend, file *cmakescan.LLVMBuild) diag.Finding {
	b, name := build.Of(backend), backend.Rel(file.File.Path)
	finding := diag.Finding{
		Subject: name, Message: name + " is never read by this LLVM", At: diag.Label{Span: file.Heading()},
		Consequence: "a change to it would have no effect", Help: "delete it",
	}
	var lost, gone []string
	for _, library := range b.Libraries {
		description, ok := b.DescriptionOf(library)
		if !ok || description.Name().Span.File != file.File {
			continue
		}
		var carried []string
		for _, word := range uncarried(b, library) {
			if known, err := b.IsComponent(word.Text); !known && err == nil {
				gone = append(gone, word.Text)
				continue
			}
			if len(lost) == 0 {
				finding.At = diag.Label{Span: word.Span, Text: "not linked"}
			}
			lost, carried = append(lost, word.Text), append(carried, word.Text)
		}
		if len(carried) > 0 {
			finding.Related = append(finding.Related,
				diag.Label{Span: nameOf(library).Span, Text: "its LINK_COMPONENTS lack " + rules.List(carried)})
			if library.IsLLVMs() && b.Doubt(library.Dir.Path) == nil && backend.LLVM != nil {
				finding.Fix = append(finding.Fix, library.Link(carried...)...)
			}
		}
	}
	if len(lost) > 0 {
		finding.Message += ", and LINK_COMPONENTS lacks its " + rules.List(lost)
		finding.Consequence = "those libraries would silently not be linked: undefined references, at the latest with BUILD_SHARED_LIBS"
		finding.Help = "add them to LINK_COMPONENTS; then the file can be deleted"
	}
	if len(gone) > 0 {
		finding.Help += "\nit also requires " + rules.List(gone) + ", which neither this LLVM nor the backend has"
	}
	return finding
}

// uncarried returns the required_libraries of a library's LLVMBuild.txt that its CMake does not link.
func uncarried(b *build.Build, library *build.Library) []cmakescan.Word {
	description, _ := b.DescriptionOf(library)
	inCMake := slices.Concat(library.LinkComponents, library.LinkLibraries)
	return slices.DeleteFunc(slices.Clone(description.List("required_libraries")), func(required cmakescan.Word) bool {
		return build.Names(inCMake, b.Spellings(required.Text)...) != build.No
	})
}
