package main

import (
	"github.com/spf13/cobra"

	"backendlint/internal/source"
	"backendlint/lint"
	"backendlint/report"
)

func newStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [PATH]",
		Short: "Show what a backend can do so far, and the next step",
		Args:  cobra.MaximumNArgs(1),
	}
	var request lint.Request
	backendFlags(cmd, &request)
	color := colorFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		files := source.NewFS()
		request.Paths = pathsOrHere(args)
		checked, err := lint.FindOne(files, request)
		if err != nil {
			return err
		}
		outcome := lint.Check(files, []*lint.Checked{checked}, nil)
		if err := emit(cmd.OutOrStdout(), report.Status(checked, reportOptions(cmd, color.value))); err != nil {
			return err
		}
		return reportFailures(cmd.ErrOrStderr(), outcome.Failures, false)
	}
	return cmd
}
