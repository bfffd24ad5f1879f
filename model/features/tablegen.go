// Package features says what an LLVM's own tools accept: its llvm-tblgen, its data layout parser and
// its CMake modules. It reads their sources, or an installation's headers and programs, and runs
// nothing. Checks ask here and never compare version numbers.
package features

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"backendlint/internal/memo"
	"backendlint/internal/source"
	"backendlint/model"
)

// TableGen is an LLVM's llvm-tblgen. Its features show in its string literals.
type TableGen struct {
	// Emitters returns the C++ files of the generators. An installation has none.
	Emitters func() []string
	// Program returns the bytes of an installation's llvm-tblgen.
	Program func() (string, error)

	llvm            *model.LLVM
	answers         memo.Map[string, bool]
	specialEmitters func() []*source.File
}

// TableGenOf returns an LLVM's llvm-tblgen.
func TableGenOf(l *model.LLVM) *TableGen {
	t, _ := tableGenOf(l)
	return t
}

var tableGenOf = model.PerLLVM(func(l *model.LLVM) (*TableGen, error) {
	t := &TableGen{
		llvm:     l,
		Emitters: sync.OnceValue(func() []string { return slices.Clip(l.CppFiles("utils/TableGen", 2)) }),
		Program:  sync.OnceValues(func() (string, error) { return readProgram(l) }),
	}
	t.specialEmitters = sync.OnceValue(t.readSpecialEmitters)
	return t, nil
})

// maxProgramSize allows for a build of llvm-tblgen with debug information.
const maxProgramSize = 256 << 20

func readProgram(l *model.LLVM) (string, error) {
	for _, name := range []string{"bin/llvm-tblgen", "bin/llvm-tblgen.exe"} {
		// Not FS.Read, which refuses what is not text.
		if info, err := os.Stat(l.Path(name)); err == nil && info.Mode().IsRegular() && info.Size() <= maxProgramSize {
			content, _ := os.ReadFile(l.Path(name))
			// A wrapper script would tell nothing.
			if program := string(content); strings.Contains(program, "gen-instr-info\x00") {
				return program, nil
			}
		}
	}
	return "", &model.UnknownError{
		Why: "this LLVM has neither utils/TableGen nor a bin/llvm-tblgen that can be read", Enable: "pass --llvm with a source tree",
	}
}

// sources returns the files of the generators and of the TableGen library, or nil for an installation.
func (t *TableGen) sources() []string {
	if len(t.Emitters()) == 0 {
		return nil
	}
	return append(t.Emitters(), t.llvm.CppFiles("lib/TableGen", 0)...)
}

// HasMessage reports whether llvm-tblgen can print text, which must lie within one string literal.
// It is how a check learns that a generator refuses something. files are the base names that the
// source has had, such as "DecoderEmitter.cpp"; with none, every source is searched.
func (t *TableGen) HasMessage(text string, files ...string) (bool, error) {
	return t.answers.Get(fmt.Sprint(text, files), func() (bool, error) {
		paths := t.sources()
		if paths == nil {
			program, err := t.Program()
			return strings.Contains(program, text), err
		}
		return slices.ContainsFunc(paths, func(path string) bool {
			return (len(files) == 0 || slices.Contains(files, filepath.Base(path))) && t.holds(path, text)
		}), nil
	})
}

// HasToken reports whether the language has a bang operator such as "!cond", a keyword such as
// "defvar", or a mode of let such as "let append". An installation cannot tell: the compiler
// has turned such short strings into numbers.
func (t *TableGen) HasToken(token string) (bool, error) {
	word, isMode := strings.CutPrefix(token, "let ")
	path, err := t.llvm.Find("lib/TableGen/TGLexer.cpp")
	if isMode {
		path = t.llvm.Path("lib/TableGen/TGParser.cpp")
	}
	if err != nil {
		return false, err
	}
	file, err := t.llvm.FS.Read(path)
	if err != nil {
		return false, model.Unknownf("%s cannot be read", t.llvm.Rel(path))
	}
	return strings.Contains(file.Text, `"`+strings.TrimPrefix(word, "!")+`"`), nil
}

// HasOption reports whether llvm-tblgen takes an option, named without dashes.
func (t *TableGen) HasOption(name string) (bool, error) {
	return t.answers.Get("option "+name, func() (bool, error) {
		paths := t.sources()
		if paths == nil {
			program, err := t.Program()
			return strings.Contains(program, name+"\x00"), err
		}
		slices.SortStableFunc(paths, func(a, b string) int { return searchOrder(a, name) - searchOrder(b, name) })
		declares := func(path string) bool { return t.holds(path, `"`+name+`"`) }
		return slices.ContainsFunc(paths, declares) || slices.ContainsFunc(t.llvm.CppFiles("lib/Support", 0), declares), nil
	})
}

// searchOrder puts first the files that are likely to declare an option: most generators are in a
// file that is named after them, and older LLVMs have all in one.
func searchOrder(path, option string) int {
	likely := strings.ReplaceAll(strings.TrimPrefix(option, "gen-"), "-", "")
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

func (t *TableGen) holds(path, text string) bool {
	holds, _ := t.llvm.FS.Holds(path, text)
	return holds
}

var generatorName = regexp.MustCompile(`(gen-[\w-]+)["\x00]`)

// Generators returns the name of every generator, for suggestions. It reads all of the sources.
func (t *TableGen) Generators() []string {
	program, _ := t.Program()
	texts := []string{program}
	for _, path := range t.sources() {
		if file, err := t.llvm.FS.Peek(path); err == nil {
			texts = append(texts, file.Text)
		}
	}
	var names []string
	for _, text := range texts {
		for _, match := range generatorName.FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
	}
	return names
}
