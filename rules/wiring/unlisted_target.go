package wiring

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model/build"
	"backendlint/rules"
)

var unlistedTarget = &rules.Rule{
	ID:    "unlisted-target",
	Level: diag.Note,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "The target is in no list of LLVM's top CMakeLists.txt, or is there in another case",
		Finds: "A backend of the tree that is in neither `LLVM_ALL_TARGETS` nor `LLVM_ALL_EXPERIMENTAL_TARGETS`. That is " +
			"legitimate, and a note. A name that differs from the folder's in case is an error in the first list, and a warning in the second.",
		Stage:       rules.Configure,
		Consequence: "`-DLLVM_TARGETS_TO_BUILD` refuses the target. A name in another case is a folder that does not exist.",
		Says:        []string{"… must be passed via LLVM_EXPERIMENTAL_TARGETS_TO_BUILD"},
		Cure:        "Configure with `-DLLVM_EXPERIMENTAL_TARGETS_TO_BUILD=<T>`, or list the target under its folder's name.",
		Example:     rules.Example{File: "../../../CMakeLists.txt", Bad: "  MyIsa\n", Good: "  MyISA\n"},
	},
	Run: func(p *rules.Pass) error {
		if !p.Backend.InTree {
			return nil
		}
		lists, err := build.TargetListsOf(p.Backend.LLVM)
		name := p.Backend.Name
		all := slices.Concat(lists.Core, lists.Experimental)
		if err != nil || slices.Contains(cmakescan.Texts(all), name) {
			return err
		}
		finding := diag.Finding{
			Subject: name, Message: name + " is in no list of targets", At: diag.Label{Span: lists.At},
			Consequence: "-DLLVM_TARGETS_TO_BUILD=" + name + " would be refused: it must be passed via LLVM_EXPERIMENTAL_TARGETS_TO_BUILD",
			Help:        "configure with -DLLVM_EXPERIMENTAL_TARGETS_TO_BUILD=" + name,
			Fix:         cmakescan.Insert(lists.Experimental, name),
		}
		if finding.Fix != nil {
			finding.Help += ", and list it in LLVM_ALL_EXPERIMENTAL_TARGETS"
		}
		if i := slices.IndexFunc(all, func(w cmakescan.Word) bool { return strings.EqualFold(w.Text, name) }); i >= 0 {
			finding.Level, finding.Message = diag.Warning, fmt.Sprintf("the target is listed as %s, and its folder is %s", all[i].Text, name)
			finding.At.Span, finding.Help, finding.Fix = all[i].Span, "write "+name, all[i].Replace(name)
			finding.Consequence = fmt.Sprintf("a build of all targets would stop: add_subdirectory given source %q which is not an existing "+
				"directory", all[i].Text)
			if i < len(lists.Core) {
				finding.Level = diag.Error
			}
		}
		p.Report(finding)
		return nil
	},
}
