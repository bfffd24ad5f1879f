package wiring

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/features"
	"backendlint/rules"
)

var unknownTableGenFlag = &rules.Rule{
	ID:    "unknown-tablegen-flag",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A tablegen() line has a flag that this LLVM's llvm-tblgen does not take",
		Finds: "A `-gen-…` or other flag that is misspelt, or is from another version. The flags are read from the tree's " +
			"`utils/TableGen`, or from the text of an installation's `llvm-tblgen`, which is not run.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops.",
		Says:        []string{"llvm-tblgen: Unknown command line argument '…'"},
		Cure:        "Correct the flag, or remove it.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "-gen-subtarget-info", Good: "-gen-subtarget"},
	},
	Run: withCMake(func(p *rules.Pass, b *build.Build) error {
		for _, step := range b.Steps {
			if step.Args[0].Text != "LLVM" { // another project's tblgen
				continue
			}
			llvm, err := p.Backend.NeedLLVM()
			if err != nil {
				return err
			}
			for _, flag := range append([]cmakescan.Word{step.Action}, step.Flags...) {
				name, _, _ := strings.Cut(strings.TrimLeft(flag.Text, "-"), "=")
				if !flag.Known() {
					skipWord(p, flag)
				}
				if !flag.Known() || !strings.HasPrefix(flag.Text, "-") || len(name) < 2 {
					continue
				}
				if known, err := features.TableGenOf(llvm).HasOption(name); err != nil {
					return err
				} else if !known {
					reportAt(p, step.Call, unknownFlag(p.Backend, step, flag), flag)
				}
			}
		}
		return nil
	}),
}

func unknownFlag(b *model.Backend, step *build.Step, flag cmakescan.Word) diag.Finding {
	finding := diag.Finding{
		Subject: flag.Text, Message: "this LLVM's llvm-tblgen has no flag " + flag.Text, At: diag.Label{Span: flag.Span},
		Consequence: fmt.Sprintf("llvm-tblgen would stop: Unknown command line argument '%s'", flag.Text),
		Help:        "remove it",
	}
	if flag.Span != step.Action.Span {
		return finding
	}
	finding.Supersedes = []diag.Consequences{{Rules: []string{"wrong-tablegen-flag"}, Within: step.Command.Span}}
	finding.Help = "this LLVM cannot generate that file: remove the line, and write by hand what the file held"
	generators := features.TableGenOf(b.LLVM).Generators()
	if meant := build.GeneratorByName(step.Output.Name); slices.Contains(generators, meant) {
		finding.Help, finding.Fix = "write -"+meant, flag.Replace("-"+meant)
	} else if near, ok := diag.Nearest(step.Generator(), slices.Values(generators)); ok {
		finding.Help = "did you mean -" + near + "?"
	}
	return finding
}
