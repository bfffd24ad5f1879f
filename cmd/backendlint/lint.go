package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"backendlint/internal/diag"
	"backendlint/internal/lint"
	"backendlint/internal/runner"
	"backendlint/internal/source"
	"backendlint/report"
)

type lintCommand struct {
	request               lint.Request
	format, color, failOn *choice
	verbose               bool
}

func newLintCommand() *cobra.Command {
	var l lintCommand
	cmd := &cobra.Command{
		Use:   "backendlint [flags] [PATH...]",
		Short: "Find the mistakes in an LLVM target backend without building it",
		Long: `Find the mistakes in an LLVM target backend without building it.

PATH is a backend, any file in one, a shared file such as Triple.cpp, lib/Target
or a whole checkout. The default is the working directory.

Exit codes: 0 clean, 1 errors or warnings, 2 could not run.`,
		Example: `  backendlint llvm/lib/Target/MyISA
  backendlint --llvm /usr/lib/llvm-22 path/to/MyISA`,
		Args: cobra.ArbitraryArgs,
		RunE: l.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	backendFlags(cmd, &l.request)
	l.format = choiceFlag(cmd, "format", "the form of the report", "text", "concise")
	l.color = colorFlag(cmd)
	ruleListFlag(cmd, &l.request.Select, "select", "run only these `RULES`, separated by commas")
	ruleListFlag(cmd, &l.request.Ignore, "ignore", "do not run these `RULES`")
	flags.BoolVar(&l.request.Pedantic, "pedantic", false, "show notes too")
	l.failOn = choiceFlag(cmd, "fail-on", "the lowest level that gives exit code 1", "warning", "error", "never")
	flags.BoolVarP(&l.verbose, "verbose", "v", false, "say which checks were skipped, why, and how to enable them")
	return cmd
}

func (l *lintCommand) run(cmd *cobra.Command, args []string) error {
	l.request.Paths, l.request.Progress = pathsOrHere(args), terminalProgress(cmd.ErrOrStderr())
	outcome, err := lint.Run(source.NewFS(), l.request)
	if err != nil {
		return err
	}
	options := reportOptions(cmd, l.color.value)
	options.Verbose = l.verbose
	if l.format.value == "text" {
		fmt.Fprint(cmd.OutOrStdout(), report.Text(outcome, options), report.Summary(outcome, options))
	} else {
		fmt.Fprint(cmd.OutOrStdout(), report.Concise(outcome, options))
		fmt.Fprint(cmd.ErrOrStderr(), report.Summary(outcome, options))
	}
	if err := reportFailures(cmd.ErrOrStderr(), outcome, l.verbose); err != nil {
		return err
	}
	if l.failOn.value != "never" && outcome.Count(diag.Error) > 0 || l.failOn.value == "warning" && outcome.Count(diag.Warning) > 0 {
		return exitFindings
	}
	return nil
}

func reportFailures(stderr io.Writer, outcome *lint.Outcome, verbose bool) error {
	for _, failure := range outcome.Failures {
		complain(stderr, failure)
		if crash, ok := errors.AsType[runner.Crash](failure); ok && verbose {
			fmt.Fprintln(stderr, crash.Stack)
		}
	}
	if len(outcome.Failures) > 0 {
		return exitCannotRun
	}
	return nil
}
