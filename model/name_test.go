package model

import (
	"path/filepath"
	"testing"

	"backendlint/internal/source"
)

func TestNameGoesByMostEvidence(t *testing.T) {
	const list = "add_llvm_component_group(Toy)\nadd_llvm_target(ToyCodeGen ADD_TO_COMPONENT Toy)\n"
	for name, files := range map[string]map[string]string{
		"file names alone":       {"ToyTargetMachine.cpp": "", "ToyInstrInfo.td": "", "BaseRegisterInfo.td": ""},
		"files named otherwise":  {"CMakeLists.txt": list, "TTargetMachine.cpp": "", "TInstrInfo.td": "", "TRegisterInfo.td": ""},
		"one wrong group":        {"CMakeLists.txt": "add_llvm_component_group(TOY)\nadd_llvm_target(ToyCodeGen ADD_TO_COMPONENT Toy)\n"},
		"one wrong initializer":  {"CMakeLists.txt": list, "A.cpp": "void LLVMInitializeTOYTarget() {}"},
		"initializers alone":     {"TargetInfo/A.cpp": "void LLVMInitializeToyTargetInfo() {}\nvoid f() { LLVMInitializeNativeTarget(); }"},
		"file names break a tie": {"CMakelists.txt": "add_llvm_target(TOYCodeGen)", "ToyTargetMachine.cpp": "void LLVMInitializeToyTarget() {}"},
	} {
		dir, overlay := filepath.Join(t.TempDir(), "repository"), source.Overlay{}
		for file, text := range files {
			overlay.Set(filepath.Join(dir, file), text)
		}
		backends, err := NewWorkspace(source.NewFS().With(overlay)).Find(dir, Options{})
		if err != nil || backends[0].Name != "Toy" {
			t.Errorf("%s: got %v, %v", name, backends, err)
		}
	}
}
