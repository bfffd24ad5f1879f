package wiring

import (
	"fmt"
	"slices"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/features"
	"backendlint/rules"
)

var unknownCMakeCommand = &rules.Rule{
	ID:    "unknown-cmake-command",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A CMake command does not exist",
		Finds: "A near miss of a command of CMake's or LLVM's, and one of LLVM's functions that this LLVM does not have. " +
			"Any other command that is not known might come from a module, and is not reported.",
		Stage:       rules.Configure,
		Consequence: "CMake stops.",
		Says:        []string{"Unknown CMake command \"…\""},
		Cure:        "Correct the name. `add_llvm_component_group` is not needed where `LLVMBuild.txt` describes the components.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "add_llvm_taget(", Good: "add_llvm_target("},
	},
	Run: withCMake(func(p *rules.Pass, b *build.Build) error {
		undefined, err := undefinedCommands(p, b)
		for _, command := range undefined {
			name := command.Command.NameSpan.Text()
			finding := diag.Finding{
				Subject: name, Message: name + " is not a command of CMake or of this LLVM", At: commandOf(command.Call),
				Consequence: fmt.Sprintf("cmake would stop: Unknown CMake command %q", name),
				Help:        "this LLVM is older than the function: declare the library as its own backends do",
			}
			if command.Meant != "" {
				finding.Help = "did you mean " + command.Meant + "?"
			}
			reportAt(p, command.Call, finding)
		}
		return err
	}),
}

// undefinedCommand is a call of a command that does not exist.
type undefinedCommand struct {
	cmakescan.Call
	Meant string // "" for a function of other LLVMs
}

// undefinedCommands returns the first call of each command that is known not to exist.
func undefinedCommands(p *rules.Pass, b *build.Build) ([]undefinedCommand, error) {
	llvm, err := b.Backend.NeedLLVM()
	if err != nil {
		return nil, err
	}
	cmake, err := features.CMakeOf(llvm)
	if err != nil {
		return nil, err
	}
	calls := slices.DeleteFunc(doubtfulCalls(b), func(call cmakescan.Call) bool {
		return !b.Backend.Owns(call.Dir.Path) || slices.Contains(cmake.Commands, call.Command.Name)
	})
	if len(calls) == 0 {
		return nil, nil
	}
	i := slices.IndexFunc(b.Project.Doubts, func(d cmakescan.Doubt) bool { return d.Command != nil && d.Command.Name == "include" })
	if i >= 0 {
		return nil, b.Unknown(b.Project.Doubts[i])
	}
	defined := features.CMakeCommands(llvm)
	for _, script := range b.Project.Scripts {
		defined = append(defined, script.Routines()...)
	}
	var found []undefinedCommand
	for _, call := range calls {
		name := call.Command.Name
		meant, near := diag.Nearest(name, cmakescan.Commands())
		switch {
		case slices.Contains(defined, name) || slices.ContainsFunc(found, func(u undefinedCommand) bool { return u.Command == call.Command }):
		case slices.Contains(slices.Collect(cmakescan.Commands()), name):
			found = append(found, undefinedCommand{call, ""})
		case near:
			found = append(found, undefinedCommand{call, meant})
		default:
			p.Skip(model.Unknownf("%s() may come from a module that is not read", name))
		}
	}
	return found, nil
}

// doubtfulCalls returns the calls of commands that we do not know, and of LLVM's functions that not every LLVM has.
func doubtfulCalls(b *build.Build) []cmakescan.Call {
	var calls []cmakescan.Call
	for _, doubt := range b.Project.Doubts {
		if doubt.Undefined {
			calls = append(calls, doubt.Call)
		}
	}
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
