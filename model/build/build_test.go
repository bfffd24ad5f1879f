package build_test

import (
	"slices"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
)

func open(t *testing.T, edits ...fixture.Edit) *model.Backend {
	t.Helper()
	place := fixture.Mount(t, edits...)
	backends, err := model.NewWorkspace(place.FS).Find(place.Backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return backends[0]
}

func TestCompiled(t *testing.T) {
	b := open(t,
		fixture.Replace("CMakeLists.txt", "  MyISASubtarget.cpp\n", ""),
		fixture.Replace("CMakeLists.txt", "MyISAInstrInfo.cpp", "MyISAInstrInfo"),
		fixture.Replace("CMakeLists.txt", "add_subdirectory(MCTargetDesc)", "if(OPTION)\nadd_subdirectory(MCTargetDesc)\nendif()"),
		fixture.Replace("CMakeLists.txt", "add_subdirectory(TargetInfo)", ""))
	for name, want := range map[string]string{
		"MyISAAsmPrinter.cpp":               "yes LLVMMyISACodeGen",
		"MyISAInstrInfo.cpp":                "yes LLVMMyISACodeGen",
		"MyISASubtarget.cpp":                "no",
		"MCTargetDesc/MyISAInstPrinter.cpp": "maybe LLVMMyISADesc",
		"TargetInfo/MyISATargetInfo.cpp":    "no LLVMMyISAInfo",
	} {
		answer, library := build.Of(b).Compiled(b.Path(name))
		got := answer.String()
		if library != nil {
			got += " " + library.Name
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestSearchPaths(t *testing.T) {
	b := open(t, fixture.Replace("CMakeLists.txt", "set(LLVM_T",
		"include_directories(${LLVM_MAIN_SRC_DIR}/lib/Target/MyISA/shared)\nset(LLVM_T"))
	include := b.LLVM.IncludeDir()
	if got, want := build.Of(b).IncludePath(), []string{b.Dir, b.Path("shared"), include}; !slices.Equal(got, want) {
		t.Errorf("C++: got %v, want %v", got, want)
	}
	step := build.Of(b).StepFor("MyISAGenInstrInfo.inc")
	if got, want := build.Of(b).TableGenPath(step),
		[]string{b.Dir, b.Path("shared"), include, b.LLVM.Path("lib/Target")}; !slices.Equal(got, want) {
		t.Errorf("TableGen: got %v, want %v", got, want)
	}
}

func TestAWrongRootIsReadAsMeant(t *testing.T) {
	b := open(t, fixture.Replace("CMakeLists.txt", "MyISA.td", "MyISAInstrInfo.td"))
	for _, step := range build.Of(b).Steps {
		if step.Root.Name != b.Path("MyISA.td") {
			t.Errorf("%s is made from %s", step.Output.Name, step.Root.Name)
		}
	}
}

func TestComponentsOfATree(t *testing.T) {
	llvm := open(t).LLVM
	components, err := build.ComponentsOf(llvm)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"selectiondag": "lib/CodeGen/SelectionDAG", "Core": "lib/IR", "Scalar": "lib/Transforms/Scalar",
		"scalar": "", "MyISAInfo": ""} {
		got := ""
		if component := components.Find(name); component != nil {
			got = llvm.Rel(component.Dir)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAnInstallation(t *testing.T) {
	root := t.TempDir()
	if err := (fixture.Tree{
		"include/llvm/Target/TargetMachine.h": "",
		"lib/cmake/llvm/AddLLVM.cmake":        "",
		"lib/cmake/llvm/LLVMExports.cmake":    "add_library(LLVMSupport STATIC IMPORTED)\nadd_library(LLVMScalarOpts STATIC IMPORTED)\n",
	}).Save(root); err != nil {
		t.Fatal(err)
	}
	llvm, err := model.NewWorkspace(source.NewFS()).OpenLLVM(root)
	if err != nil {
		t.Fatal(err)
	}
	if components, err := build.ComponentsOf(llvm); err != nil || components.Find("Scalar") == nil {
		t.Errorf("got %v, %v", components, err)
	}
}
