package wiring

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/build"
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
	Run: func(p *rules.Pass) error {
		undefined, err := build.Of(p.Backend).UndefinedCommands()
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
	},
}
