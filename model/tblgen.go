package model

import (
	"os"
	"path/filepath"
	"strings"

	"backendlint/internal/source"
)

// maxProgramSize allows for a build of llvm-tblgen with debug information.
const maxProgramSize = 256 << 20

// CppFiles returns the sources and headers in a folder of the LLVM, and in those up to depth below it.
func (l *LLVM) CppFiles(folder string, depth int) []string {
	var paths []string
	walk(l.FS, l.Path(folder), depth, func(dir string, entries []source.Entry) bool {
		for _, entry := range entries {
			if !entry.IsDir && (IsCppSource(entry.Name) || IsCppHeader(entry.Name)) {
				paths = append(paths, filepath.Join(dir, entry.Name))
			}
		}
		return true
	})
	return paths
}

// Emitters returns the C++ files of a source tree's TableGen generators.
func (l *LLVM) Emitters() []string { return l.CppFiles("utils/TableGen", 2) }

// TblgenProgram returns the bytes of an installation's llvm-tblgen, whose strings tell what the
// emitters' sources would. The program is never run.
var TblgenProgram = PerLLVM(func(l *LLVM) (string, error) {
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
	return "", &UnknownError{Why: "this LLVM has neither utils/TableGen nor a bin/llvm-tblgen that can be read", Enable: "pass --llvm with a source tree"}
})
