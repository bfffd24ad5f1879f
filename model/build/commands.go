package build

import (
	"slices"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model/features"
)

// Undefined is a call of a command that does not exist.
type Undefined struct {
	cmakescan.Call
	Meant string // "" for a function of other LLVMs
}

// UndefinedCommands returns the first call of each command that is known not to exist.
func (b *Build) UndefinedCommands() ([]Undefined, error) {
	var found []Undefined
	add := func(call cmakescan.Call, meant string) {
		if b.backend.Owns(call.Dir.Path) && !slices.ContainsFunc(found, func(u Undefined) bool { return u.Command == call.Command }) {
			found = append(found, Undefined{call, meant})
		}
	}
	for _, doubt := range b.Project.Doubts {
		if doubt.Undefined {
			if meant, near := diag.Nearest(doubt.Command.Name, cmakescan.Commands()); near {
				add(doubt.Call, meant)
			}
		}
	}
	llvm, err := b.backend.NeedLLVM()
	if err != nil {
		return nil, errorIf(len(found) > 0, err)
	}
	cmake, err := features.CMakeOf(llvm)
	if err != nil {
		return nil, err
	}
	for _, call := range b.llvmCalls() {
		if !slices.Contains(cmake.Commands, call.Command.Name) {
			add(call, "")
		}
	}
	if len(found) == 0 {
		return nil, nil
	}
	if i := slices.IndexFunc(b.Project.Doubts, func(d cmakescan.Doubt) bool { return d.Command != nil && d.Command.Name == "include" }); i >= 0 {
		return nil, b.unknown(&b.Project.Doubts[i])
	}
	defined := features.CMakeCommands(llvm)
	for _, script := range b.Project.Scripts {
		defined = slices.Concat(defined, script.Routines())
	}
	return slices.DeleteFunc(found, func(u Undefined) bool { return slices.Contains(defined, u.Command.Name) }), err
}

// llvmCalls returns the calls of AddLLVM.cmake's functions that not every LLVM has.
func (b *Build) llvmCalls() []cmakescan.Call {
	var calls []cmakescan.Call
	for _, group := range b.Project.Groups {
		calls = append(calls, group.Call)
	}
	for _, library := range b.Libraries {
		if library.IsComponent() {
			calls = append(calls, library.Call)
		}
	}
	return calls
}

func errorIf(matters bool, err error) error {
	if matters {
		return err
	}
	return nil
}
