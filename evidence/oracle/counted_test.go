package oracle

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint"
	"backendlint/model"
)

const parentProject = `cmake_minimum_required(VERSION 3.20)
project(Outside)
find_package(LLVM REQUIRED CONFIG)
list(APPEND CMAKE_MODULE_PATH "${LLVM_CMAKE_DIR}")
include(AddLLVM)
include(TableGen)
add_subdirectory(MyISA)
`

// onlyInTree are the rules about what LLVM's own build asks of a backend, and a project of its own does not.
var onlyInTree = []string{"hidden-initializer", "misnamed-library", "not-a-component-library", "missing-cmakelists"}

// A rule may lose its answer outside the tree, but then the summary must count it.
func TestEachFaultIsFoundOrItsRuleIsCountedAsSkipped(t *testing.T) {
	llvm, outside := fixture.Mount(t), fixture.New(t).Outside()
	for name, setting := range map[string]struct{ llvm, parent string }{
		"no LLVM":            {model.NoLLVM, ""},
		"under find_package": {llvm.Root, parentProject},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top := t.TempDir()
			if setting.parent != "" {
				if err := (fixture.Tree{"CMakeLists.txt": setting.parent}).Save(top); err != nil {
					t.Fatal(err)
				}
			}
			for area, faults := range table {
				for _, fault := range faults {
					bad := fixture.New(t, slices.Concat(fault.Base, fault.Edits)...)
					if len(fault.Want) == 0 || fault.InTree != "" || !maps.Equal(bad.Outside(), outside) {
						continue
					}
					overlay, rule := source.Overlay{}, fault.Want[0].Rule
					if rule == "unused-suppression" || setting.parent != "" && slices.Contains(onlyInTree, rule) { // the first needs other rules
						continue
					}
					for file, text := range bad.Backend() {
						overlay.Set(filepath.Join(top, "MyISA", filepath.FromSlash(file)), text)
					}
					request := lint.Request{Paths: []string{filepath.Join(top, "MyISA")}, LLVM: setting.llvm, Select: []string{rule}, Pedantic: true}
					outcome, err := lint.Run(source.NewFS().With(overlay), request)
					if err != nil {
						t.Fatal(err)
					}
					result := outcome.Backends[0]
					if !slices.ContainsFunc(result.Findings, func(f diag.Finding) bool { return f.Rule == rule }) && len(result.Skips) == 0 {
						t.Errorf("%s/%s: %s says nothing, and counts as checked %v", area, fault.Name, rule, result.Crashes)
					}
				}
			}
		})
	}
}
