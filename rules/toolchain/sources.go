package toolchain

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/features"
	"backendlint/model/toolchain"
	"backendlint/rules"
)

// checkListed holds the source of one stem in a folder, such as lib/Basic/Targets, to the list of the library above it.
// needed is a function of the source that the library calls, or "".
func checkListed(p *rules.Pass, project model.Project, library, folder, stem, needed string) {
	listName := path.Join(library, cmakescan.ListName)
	file := toolchain.FileNamed(p.Backend, project, path.Join(library, folder), ".cpp", stem)
	script := features.Script(p.Backend.LLVM, p.Backend.LLVM.ProjectFile(project, listName))
	if script != nil && len(script.Errors) > 0 {
		p.Skip(model.Unreadable(script.Errors[0].At, script.Errors[0].Message))
		return
	}
	if script == nil || len(slices.Collect(script.Calls("file"))) > 0 && !listsFolder(script, folder) {
		if file != "" {
			p.Skip(model.Unknownf("the sources that %s/%s lists are not known", project, listName))
		}
		return
	}
	name, siblings := path.Join(folder, stem+".cpp"), sourcesIn(script, folder)
	if file != "" {
		name = path.Join(folder, source.Stem(file)+".cpp")
	}
	i := slices.IndexFunc(siblings, func(w cmakescan.Word) bool { return strings.EqualFold(w.Text, name) })
	finding := diag.Finding{Subject: path.Join(library, name), Level: diag.Error}
	switch {
	case i >= 0 && (file == "" || siblings[i].Text != name):
		finding.Message = fmt.Sprintf("%s/%s lists %s, which does not exist", project, listName, siblings[i].Text)
		finding.At.Span, finding.Help = siblings[i].Span, "write the file, or take it off the list"
		finding.Consequence = "cmake would stop: Cannot find source file: " + siblings[i].Text
		if file != "" {
			finding.Help, finding.Fix = "write "+name, siblings[i].Replace(name)
		}
	case i < 0 && file != "":
		finding.Message = fmt.Sprintf("%s is not among the sources in %s/%s", name, project, listName)
		finding.At.Span, finding.Help, finding.Fix = script.Heading(), "list it", cmakescan.Insert(siblings, name)
		if len(siblings) > 0 {
			finding.At.Span = siblings[0].Span
		}
		finding.Consequence = "the link of " + string(project) + " would fail: undefined reference to " + needed
		if needed == "" {
			finding.Level, finding.Consequence = diag.Warning, "it would never be compiled"
		}
	default:
		return
	}
	p.Report(finding)
}

func listsFolder(script *cmakescan.Script, folder string) bool {
	return len(sourcesIn(script, folder)) > 0
}

// sourcesIn returns the words that name a source of a folder.
func sourcesIn(script *cmakescan.Script, folder string) []cmakescan.Word {
	var words []cmakescan.Word
	for _, command := range script.Commands {
		for _, word := range command.Literals() {
			if path.Dir(word.Text) == folder && model.IsCppSource(word.Text) && !strings.Contains(word.Text, "*") {
				words = append(words, word)
			}
		}
	}
	return words
}
