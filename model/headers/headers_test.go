package headers_test

import (
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/model/headers"
)

const pass = "MyISAExpandPseudo.cpp"

func including(line string) fixture.Edit {
	return fixture.Replace(pass, "using namespace llvm;", line+"\nusing namespace llvm;")
}

func TestMissingHeadersAreLocated(t *testing.T) {
	for _, test := range []struct{ name, now, candidate string }{
		{"llvm/Support/TargetRegistry.h", "llvm/MC/TargetRegistry.h", ""},
		{"llvm/MC/TargetRegistry.hpp", "llvm/MC/TargetRegistry.h", ""},
		{"llvm/MC/MCFixupKindInfo.h", "llvm/MC/MCAsmBackend.h", ""},
		{"MyISAMCAsmInfo.h", "MCTargetDesc/MyISAMCAsmInfo.h", ""},
		{"MCInst.h", "llvm/MC/MCInst.h", ""},
		{"llvm/CodeGen/MachineFuncton.h", "", "llvm/CodeGen/MachineFunction.h"},
		{"llvm/Object/mcinst.h", "", "llvm/MC/MCInst.h"},
		{"llvm/MC/MCOperand.h", "", "llvm/MC/MCInst.h"},
		{"llvm/MC/MCFixedLenDisassembler.h", "llvm/MC/MCDecoderOps.h", ""},
	} {
		missing := headers.Of(fixture.Backend(t, including(`#include "`+test.name+`"`))).Missing()
		if len(missing) != 1 || missing[0].Now != test.now || slices.Contains(missing[0].Candidates, test.candidate) != (test.candidate != "") {
			t.Errorf("%s: got %d, %+v", test.name, len(missing), missing[:min(len(missing), 1)])
		}
	}
}

func TestIncludesThatAreNotMissing(t *testing.T) {
	for line, foreign := range map[string]bool{
		`#include "llvm/Config/llvm-config.h"`:             false,
		`#include "MyISAGenNothing.inc"`:                   false,
		"#include <vector>\n#include \"stdio.h\"":          false,
		"#ifdef OLD\n#include \"llvm/ADT/None.h\"\n#endif": false,
		`#include <zlib.h>`:                                true,
		`#include "gmp.h"`:                                 true,
	} {
		includes := headers.Of(fixture.Backend(t, including(line)))
		if len(includes.Missing()) > 0 || includes.Foreign != foreign {
			t.Errorf("%s: %d missing, foreign %v", line, len(includes.Missing()), includes.Foreign)
		}
	}
}

func TestOnlyCompiledFilesCount(t *testing.T) {
	includes := headers.Of(fixture.Backend(t, fixture.Create("Unlisted.cpp", "#include \"llvm/ADT/None.h\"\n{")))
	if damaged, _ := includes.Damaged(); len(includes.Missing())+len(damaged) > 0 {
		t.Error("a file that CMake does not list was checked")
	}
}

func TestABackendUnderAnIfIsUndecided(t *testing.T) {
	b := fixture.Backend(t, fixture.Create("Chapter.h", "#if CHAPTER > 2\n"+strings.Repeat("void f();\n", 1000)+"#endif\n"))
	if got := headers.Of(b).Undecided; len(got) != 1 {
		t.Errorf("got %v", got)
	}
}

func TestGenerator(t *testing.T) {
	generator := headers.GeneratorOf(fixture.Backend(t).LLVM)
	for name, want := range map[string][2]bool{
		"getRegMasks": {true, false}, "printInstruction": {true, true}, "lowerPseudoInstExpansion": {true, true}, "printInst": {false, false},
	} {
		writes, _ := generator.MayWrite(name)
		defines, _ := generator.MayDefine(name)
		if got := [2]bool{writes, defines}; got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if f := generator.Constructor(&headers.GeneratedClasses[0]); f == nil || len(f.Params) != 5 || f.Params[0].HasDefault {
		t.Errorf("got %+v", f)
	}
}
