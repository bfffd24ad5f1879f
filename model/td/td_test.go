package td_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/model"
	"backendlint/model/td"
)

func backend(t *testing.T, edits ...fixture.Edit) *model.Backend {
	t.Helper()
	place := fixture.Mount(t, edits...)
	backends, err := model.NewWorkspace(place.FS).Find(place.Backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return backends[0]
}

func mainRoot(t *testing.T, edits ...fixture.Edit) *td.Root {
	t.Helper()
	roots, err := td.Roots(backend(t, edits...))
	if err != nil || len(roots) == 0 {
		t.Fatalf("got %v, %v", roots, err)
	}
	return roots[0]
}

func TestViews(t *testing.T) {
	root := mainRoot(t)
	if root.Incomplete() != nil || root.Target().Name() != "MyISA" || root.Namespace() != "MyISA" || len(root.Registers()) != 16 {
		t.Errorf("got %v, namespace %q, %d registers", root.Incomplete(), root.Namespace(), len(root.Registers()))
	}
	if !root.Feeds("gen-emitter") || root.Feeds("gen-global-isel") {
		t.Error("the generators are not CMake's")
	}
	if root.Instruction(root.Record("COPY")) != nil {
		t.Error("COPY is not the backend's own")
	}
	operands, _ := root.Instruction(root.Record("LDW")).Operands()
	if len(operands) != 2 || !operands[0].IsOut || operands[0].RegisterClass().Name() != "GPR" ||
		!slices.Equal(operands[1].PartNames, []string{"rs", "imm"}) {
		t.Errorf("LDW has the operands %v", operands)
	}
}

func TestRoots(t *testing.T) {
	const definitions = "set(LLVM_TARGET_DEFINITIONS MyISA.td)"
	second := fixture.Replace("CMakeLists.txt", "add_public",
		"set(LLVM_TARGET_DEFINITIONS More.td)\ntablegen(LLVM More.inc -gen-global-isel)\nadd_public")
	for name, c := range map[string]struct {
		edits []fixture.Edit
		want  string
	}{
		"no CMake":     {[]fixture.Edit{fixture.Delete("CMakeLists.txt")}, "MyISA.td"},
		"another name": {[]fixture.Edit{fixture.Rename("MyISA.td", "Top.td")}, "Top.td"},
		"a part": {[]fixture.Edit{fixture.Replace("CMakeLists.txt", definitions, "set(LLVM_TARGET_DEFINITIONS MyISAInstrInfo.td)")},
			"MyISA.td"},
		"two":              {[]fixture.Edit{second, fixture.Create("More.td", "def x;")}, "MyISA.td More.td"},
		"one inside other": {[]fixture.Edit{second, fixture.Create("More.td", `include "MyISA.td"`)}, "More.td"},
	} {
		roots, err := td.Roots(backend(t, c.edits...))
		var names []string
		for _, root := range roots {
			names = append(names, filepath.Base(root.File.Path))
		}
		if got := strings.Join(names, " "); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestThreeAnswers(t *testing.T) {
	var removals []fixture.Edit
	for _, name := range []string{"", "CallingConv", "InstrFormats", "InstrInfo", "RegisterInfo"} {
		removals = append(removals, fixture.Delete("MyISA"+name+".td"))
	}
	if roots, err := td.Roots(backend(t, removals...)); len(roots) > 0 || err != nil {
		t.Errorf("with no .td, got %v, %v", roots, err)
	}
	alone := backend(t).Fresh()
	alone.LLVM = nil
	if _, err := td.Roots(alone); !errors.As(err, new(*model.UnknownError)) {
		t.Errorf("with no LLVM, got %v", err)
	}
	if mainRoot(t, removals[1]).Incomplete() == nil {
		t.Error("a missing include loses no records")
	}
	if set, err := td.OfLLVM(backend(t).LLVM, "llvm/CodeGen/ValueTypes.td"); err != nil || set.Record("i32") == nil {
		t.Errorf("LLVM's own root: %v", err)
	}
}

func TestMembers(t *testing.T) {
	const four = `(sequence "R%u", 0, 3)`
	for set, want := range map[string]string{
		`(add R1, (sequence "R%u", 4, 0, 2), R1)`: "R1 R4 R2 R0",
		"(sub " + four + ", R1, R2)":              "R0 R3",
		"(and " + four + ", (add R3, SP))":        "R3",
		"(rotl " + four + ", 1)":                  "R1 R2 R3 R0",
		"(shl " + four + ", 3)":                   "R3",
		"(trunc " + four + ", 1)":                 "R0",
		"(decimate " + four + ", 2)":              "R0 R2",
		"(interleave (add R0, R1), (add SP))":     "R0 SP R1",
		"(add Pairs)":                             "R0_R1 R2_R3",
		`(sequence "R%u", 10, 12)`:                "a sequence names R12, which has no def",
	} {
		root := mainRoot(t, fixture.Replace("MyISA.td", "def MyISAInstrInfo",
			"def Pairs : RegisterTuples<[], [(add R0, R2, R4), (add R1, R3)]>;\ndef S : CalleeSavedRegs<"+set+">;\ndef MyISAInstrInfo"))
		names, err := root.Members(root.Record("S"))
		got := strings.Join(names, " ")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", set, got, want)
		}
	}
}
