package oracle

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"backendlint/evidence/fixture"
)

// The shared library has the backend too. Its options must be forgotten before the driver's copy registers them again.
const forgetOptions = `#include "llvm/Support/CommandLine.h"
__attribute__((constructor(101))) static void forgetOptions() { llvm::cl::getRegisteredOptions().clear(); }
`

var tablegenStep = regexp.MustCompile(`tablegen\(LLVM (\S+) ([^)]+)`)

// Relink returns a driver for one of the installed LLVM's own backends, whose sources are in dir. Only unit is compiled, with the
// changed files in place of the originals. Every other object comes from the installed archives.
func (tc *Toolchain) Relink(dir, unit string, changed fixture.Tree) (string, error) {
	name, cxx := filepath.Base(dir), tc.compilerFor(Variant{})
	include, lib := "-I"+filepath.Join(tc.Prefix, "include"), filepath.Join(tc.Prefix, "lib")
	intrinsics, err := tc.genericIntrinsics()
	if err != nil {
		return "", err
	}
	preludes, err := tc.preludes(cxx)
	if err != nil {
		return "", err
	}
	list, err := os.ReadFile(filepath.Join(dir, "CMakeLists.txt"))
	if err != nil {
		return "", err
	}
	generate := func(out, file, flags string) error {
		return tc.must(out, append([]string{
			filepath.Join(tc.Prefix, "bin/llvm-tblgen"), "-I.", "-I" + dir, "-I" + intrinsics, include,
			filepath.Join(dir, name+".td"), "-o", file,
		}, strings.Fields(flags)...)...)
	}
	compile := func(out string, args ...string) error {
		return tc.must(out, append([]string{
			cxx.program, "-std=gnu++17", "-fPIC", "-fno-exceptions", "-funwind-tables", "-w", include, "-c",
			"-include", filepath.Join(preludes, "CodeGen.h"),
		}, args...)...)
	}
	common, err := tc.once(filepath.Join("relinked", digest(tc.version+dir)), func(out string) error {
		var initializers string
		for _, part := range []string{"TargetInfo", "Target", "TargetMC", "AsmPrinter"} {
			initializers += fmt.Sprintf("INITIALIZER(LLVMInitialize%s%s)\n", name, part)
		}
		var err error
		for _, step := range tablegenStep.FindAllStringSubmatch(string(list), -1) {
			err = cmp.Or(err, generate(out, step[1], step[2]))
		}
		sources := fixture.Tree{"Initializers.def": initializers, "driver.cpp": tc.project["driver.cpp"] + forgetOptions}
		return cmp.Or(err, sources.Save(out), compile(out, "driver.cpp"))
	})
	if err != nil {
		return "", err
	}
	out, err := tc.once(filepath.Join("relinked", digest(tc.version+dir+unit+digest(changed))), func(out string) error {
		text, err := os.ReadFile(filepath.Join(dir, unit))
		err = cmp.Or(err, fixture.Tree{unit: string(text)}.Save(out), changed.Save(out), generate(out, name+"GenDAGISel.inc", "-gen-dag-isel"))
		if err != nil {
			return err
		}
		link := []string{cxx.program, "-fuse-ld=gold", "-s", "-o", "driver", filepath.Join(common, "driver.o"), "unit.o"}
		for _, part := range []string{"CodeGen", "Desc", "Info"} {
			link = append(link, filepath.Join(lib, "libLLVM"+name+part+".a"))
		}
		return cmp.Or(compile(out, "-I"+dir, "-I"+common, unit, "-o", "unit.o"),
			tc.must(out, append(link, "-L"+lib, "-Wl,-rpath,"+lib, "-lLLVM")...), os.Remove(filepath.Join(out, "unit.o")))
	})
	return filepath.Join(out, "driver"), err
}
