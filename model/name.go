package model

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/cppscan"
	"backendlint/internal/source"
)

// initializerName takes the target's name out of that of an initializer.
var initializerName = regexp.MustCompile(`^LLVMInitialize(\w+?)(?:Target(?:Info|MC)?|AsmPrinter|AsmParser|Disassembler)$`)

// inferName names a backend that is in no lib/Target of its LLVM. Each place that spells the name
// has a vote, so that one wrong spelling does not rename the target.
func (b *Backend) inferName() string {
	if isLibTarget(filepath.Dir(b.Dir)) {
		return filepath.Base(b.Dir)
	}
	// The names of files are free, so they only break a tie or stand in when nothing else is written.
	const binding, customary = 100, 1
	votes := map[string]int{}
	for _, path := range b.Files() {
		votes[nameFromFile(filepath.Base(path))] += customary
		for _, name := range namesIn(b.FS, path) {
			votes[name] += binding
		}
	}
	delete(votes, "")
	if len(votes) == 0 {
		return ""
	}
	if folder := filepath.Base(b.Dir); votes[folder] > 0 {
		votes[folder] += customary
	}
	return mostVoted(votes)
}

func mostVoted(votes map[string]int) string {
	return slices.MaxFunc(slices.Sorted(maps.Keys(votes)), func(x, y string) int { return cmp.Compare(votes[x], votes[y]) })
}

// OtherName returns the name that the backend's libraries and initializers have, if none has b.Name.
// One spelling alone is taken for a slip.
func (b *Backend) OtherName() string {
	if slices.Contains(namesInCMake(b.FS, b.Path(cmakescan.ListName)), b.Name) {
		return ""
	}
	votes := map[string]int{"": 1}
	for _, path := range b.Files() {
		for _, name := range namesIn(b.FS, path) {
			if name == b.Name {
				return ""
			}
			votes[name]++
		}
	}
	return mostVoted(votes)
}

func namesIn(fs *source.FS, path string) []string {
	switch {
	case strings.EqualFold(filepath.Base(path), cmakescan.ListName):
		return namesInCMake(fs, path)
	case IsCppSource(path):
		return namesInInitializers(fs, path)
	}
	return nil
}

func namesInInitializers(fs *source.FS, path string) []string {
	file, err := fs.Read(path)
	if err != nil {
		return nil
	}
	var names []string
	for _, decl := range cppscan.Scan(file).Decls {
		if match := initializerName.FindStringSubmatch(decl.Name); match != nil && decl.BodySpan.Valid() {
			names = append(names, match[1])
		}
	}
	return names
}

// namesInCMake returns the target's name once for each place where a list spells it.
func namesInCMake(fs *source.FS, path string) []string {
	file, err := fs.Read(path)
	if err != nil {
		return nil
	}
	var names []string
	for _, command := range cmakescan.Parse(file).Commands {
		first := command.Text(0)
		switch command.Name {
		case "add_llvm_component_group":
			names = append(names, first)
		case "add_llvm_target":
			names = append(names, strings.TrimSuffix(first, "CodeGen"))
		case "add_llvm_component_library", "add_llvm_library":
			for _, role := range []string{"CodeGen", "Desc", "Info", "AsmParser", "Disassembler"} {
				if name, ok := strings.CutSuffix(first, role); ok {
					names = append(names, strings.TrimPrefix(name, "LLVM"))
				}
			}
		}
		for i := range command.Args {
			if command.Text(i) == "ADD_TO_COMPONENT" {
				names = append(names, command.Text(i+1))
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || strings.Contains(name, "$") })
}

// declaresTarget reports whether a list calls add_llvm_target, as only a backend's top folder does.
func declaresTarget(fs *source.FS, path string) bool {
	file, err := fs.Read(path)
	if err != nil || !strings.Contains(strings.ToLower(file.Text), "add_llvm_target") {
		return false
	}
	return len(slices.Collect(cmakescan.Parse(file).Calls("add_llvm_target"))) > 0
}

// ProjectTop returns the outermost folder of the CMake project that a backend outside LLVM's tree
// is a part of. That may be the backend's own folder.
func (b *Backend) ProjectTop() string {
	top := b.Dir
	for _, dir := range ancestors(b.Dir)[1:] {
		if hasMark(top, ".git") {
			break
		}
		// A list may add a folder several levels down.
		if hasMark(dir, cmakescan.ListName) {
			top = dir
		} else if hasMark(dir, ".git") || strings.Count(relative(dir, top), "/") >= maxListGap {
			break
		}
	}
	return top
}

// maxListGap is how many folders without a list may lie between two of one project, as lib/Target does.
const maxListGap = 2
