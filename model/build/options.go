package build

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"backendlint/model"
)

// HasOption reports whether an LLVM's llvm-tblgen takes an option, named without dashes. A source
// tree tells by its generators' text, and an installation by the program's, which is not run.
func HasOption(l *model.LLVM, name string) (bool, error) {
	if l.Installed {
		program, err := model.TblgenProgram(l)
		return strings.Contains(program, name+"\x00"), err
	}
	paths, err := tblgenSources(l)
	if err != nil {
		return false, err
	}
	// Most generators are in a file that is named after them, and older LLVMs have all in one.
	likely := strings.ReplaceAll(strings.TrimPrefix(name, "gen-"), "-", "")
	rank := func(path string) int {
		switch base := strings.ToLower(filepath.Base(path)); {
		case base == "tablegen.cpp":
			return 0
		case base == likely+"emitter.cpp" || base == "code"+likely+"gen.cpp":
			return 1
		case strings.Contains(base, likely[:min(len(likely), 8)]):
			return 2
		}
		return 3
	}
	for tier := range 4 {
		for _, path := range paths {
			if rank(path) == tier && fileHolds(l, path, `"`+name+`"`) {
				return true, nil
			}
		}
	}
	return slices.ContainsFunc(l.CppFiles("lib/Support", 0), func(path string) bool { return fileHolds(l, path, `"`+name+`"`) }), nil
}

func fileHolds(l *model.LLVM, path, text string) bool {
	holds, _ := l.FS.Holds(path, text)
	return holds
}

var generatorName = regexp.MustCompile(`gen-[\w-]+["\x00]`)

// Generators returns the name of every generator of an LLVM's llvm-tblgen. It reads much.
var Generators = model.PerLLVM(func(l *model.LLVM) ([]string, error) {
	var names []string
	add := func(text string) {
		for _, match := range generatorName.FindAllString(text, -1) {
			names = append(names, match[:len(match)-1])
		}
	}
	if l.Installed {
		program, err := model.TblgenProgram(l)
		add(program)
		return names, err
	}
	paths, err := tblgenSources(l)
	for _, path := range paths {
		if file, err := l.FS.Read(path); err == nil {
			add(file.Text)
		}
	}
	return names, err
})

var tblgenSources = model.PerLLVM(func(l *model.LLVM) ([]string, error) {
	paths := l.Emitters()
	if len(paths) == 0 {
		return nil, model.Unknownf("this LLVM has no utils/TableGen")
	}
	return append(paths, l.CppFiles("lib/TableGen", 0)...), nil
})
