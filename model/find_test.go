package model

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"backendlint/internal/source"
)

// layout writes empty files, and symlinks for "name -> target".
func layout(t *testing.T, entries ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil && isLink {
			err = os.Symlink(filepath.Join(dir, target), path)
		} else if err == nil {
			err = os.WriteFile(path, nil, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestFind(t *testing.T) {
	dir := layout(t,
		"my checkout/llvm/"+headersMark, "my checkout/llvm/"+sourcesMark, "my checkout/README.md",
		"my checkout/llvm/lib/TargetParser/Triple.cpp", "my checkout/llvm/include/llvm/IR/IntrinsicsOne.td",
		"my checkout/llvm/lib/CodeGen/LLVMTargetMachine.cpp", "my checkout/clang/lib/Basic/Targets/One.h",
		"my checkout/llvm/lib/Target/One/OneTargetMachine.cpp", "my checkout/llvm/lib/Target/One/MCTargetDesc/Desc.cpp",
		"my checkout/llvm/lib/Target/One/loop -> my checkout/llvm/lib/Target/One",
		"my checkout/llvm/lib/Target/Started/Notes.td", "my checkout/llvm/lib/Target/Linked -> elsewhere/backend",
		"elsewhere/backend/OtherTargetMachine.cc", "elsewhere/.git/HEAD",
		"patches/lib/TargetParser/Triple.cpp", "patches/lib/Target/Two/Two.td",
		"prefix/"+headersMark, "prefix/lib/cmake/llvm/LLVMConfig.cmake", "empty/README.md",
	)
	for _, test := range []struct{ path, llvm, want string }{
		{"my checkout", "", "Linked:in One:in"},
		{"my checkout/llvm/lib/Target", "", "Linked:in One:in"},
		{"my checkout/llvm/lib/Target/One/MCTargetDesc/Desc.cpp", "", "One:in"},
		{"my checkout/llvm/lib/Target/Linked", "", "Linked:in"},
		{"my checkout/llvm/lib/Target/Started", "", "Started:in"},
		{"my checkout/llvm/lib/TargetParser/Triple.cpp", "", "Linked:in One:in"},
		{"my checkout/llvm/include/llvm/IR/IntrinsicsOne.td", "", "One:in"},
		{"my checkout/clang/lib/Basic/Targets/One.h", "", "One:in"},
		{"my checkout/llvm/lib/CodeGen/LLVMTargetMachine.cpp", "", "Linked:in One:in"},
		{"my checkout/README.md", "", ""},
		{"my checkout/llvm/lib/CodeGen", "", "no LLVM backend"},
		{"my checkout/llvm/lib/Target/One", "prefix", "One:installed"},
		{"elsewhere", "", "Other:alone"},
		{"elsewhere/backend", "my checkout", "Linked:in"},
		{"elsewhere/backend", "prefix/lib/cmake/llvm", "Other:installed"},
		{"elsewhere/backend", "patches", "neither an LLVM source tree"},
		{"patches", "", "Two:alone"},
		{"patches", "my checkout/llvm", "Two:beside"},
		{"empty", "", "no LLVM backend"},
		{"absent", "", "no such file"},
	} {
		var options Options
		if test.llvm != "" {
			options.LLVM = filepath.Join(dir, test.llvm)
		}
		backends, err := NewWorkspace(source.NewFS()).Find(filepath.Join(dir, test.path), options)
		if err != nil {
			if test.want == "" || !strings.Contains(err.Error(), test.want) {
				t.Errorf("%s: %v, want %q", test.path, err, test.want)
			}
			continue
		}
		var got []string
		for _, b := range backends {
			got = append(got, b.Name+":"+standing(b))
			if b.Name == "One" && len(b.Files()) != 2 {
				t.Errorf("%s: the loop was followed: %v", test.path, b.Files())
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s with %q: got %v, want %s", test.path, test.llvm, got, test.want)
		}
	}
}

func standing(b *Backend) string {
	switch {
	case b.LLVM == nil:
		return "alone"
	case b.LLVM.Installed:
		return "installed"
	case b.InTree:
		return "in"
	}
	return "beside"
}
