package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"backendlint/lint"
	"backendlint/lint/catalog"
	"backendlint/report"
)

// choice is a flag that takes one of a few words. The first is its default.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

func choiceFlag(cmd *cobra.Command, name, usage string, allowed ...string) *choice {
	flag := &choice{allowed[0], allowed}
	cmd.Flags().Var(flag, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return flag
}

func ruleListFlag(cmd *cobra.Command, ids *[]string, name, usage string) {
	cmd.Flags().StringSliceVar(ids, name, nil, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, completeRuleIDs)
}

func completeRuleIDs(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndexByte(typed, ',')+1]
	var words []string
	for _, rule := range catalog.Rules() {
		if word := earlier + rule.ID; strings.HasPrefix(word, typed) {
			words = append(words, cobra.CompletionWithDesc(word, rule.Doc.Summary))
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

// backendFlags adds the flags that say what cannot be inferred from a path.
func backendFlags(cmd *cobra.Command, request *lint.Request) {
	cmd.Flags().StringVar(&request.LLVM, "llvm", "",
		"check against the source tree or install prefix in `DIR`, or none (default: the tree that encloses PATH, or that of its build folder)")
	cmd.Flags().StringVar(&request.Name, "name", "", "the target's `NAME`, where it cannot be inferred")
	_ = cmd.MarkFlagDirname("llvm")
}

func colorFlag(cmd *cobra.Command) *choice {
	return choiceFlag(cmd, "color", "when to use color", "auto", "always", "never")
}

func reportOptions(cmd *cobra.Command, colorChoice string) report.Options {
	dir, _ := os.Getwd() // without one, paths are shown in full
	return report.Options{
		Dir:     dir,
		Color:   colorChoice == "always" || colorChoice == "auto" && !color.NoColor,
		Version: cmd.Root().Version,
	}
}

func pathsOrHere(args []string) []string {
	if len(args) == 0 {
		return []string{"."}
	}
	return args
}
