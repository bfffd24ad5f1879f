package main

import (
	"github.com/spf13/cobra"

	"backendlint/internal/source"
	"backendlint/lint"
	"backendlint/lint/support"
	"backendlint/report"
)

func newSupportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "support [PATH]",
		Short: "Show which IR constructs llc would compile, and why not the others",
		Example: `  backendlint support llvm/lib/Target/MyISA
  backendlint support --cpu tiny --format json llvm/lib/Target/MyISA`,
		Args: cobra.MaximumNArgs(1),
	}
	var request lint.Request
	var target support.Request
	backendFlags(cmd, &request)
	cmd.Flags().StringVar(&target.CPU, "cpu", "", "the `CPU`, as for -mcpu (default: llc's)")
	cmd.Flags().StringVar(&target.Arch, "arch", "", "the `ARCH` of the triple (default: the first that takes the CPU)")
	cmd.Flags().BoolVar(&target.GlobalISel, "global-isel", false, "show the rules of GlobalISel's legalizer")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "say why each unknown is one")
	format, color := choiceFlag(cmd, "format", "how to print", "text", "json"), colorFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		files := source.NewFS()
		request.Paths = pathsOrHere(args)
		checked, err := lint.FindOne(files, request)
		if err != nil {
			return err
		}
		table, err := support.Of(checked.Backend, target)
		if err != nil {
			return err
		}
		options := reportOptions(cmd, color.value)
		text := report.Support(table, *verbose, options)
		if format.value == "json" {
			text = report.SupportJSON(table, options)
		}
		if err := emit(cmd.OutOrStdout(), text); err != nil {
			return err
		}
		return reportFailures(cmd.ErrOrStderr(), files.Failures(), false)
	}
	return cmd
}
