package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"backendlint/internal/source"
	"backendlint/lint"
	"backendlint/lint/show"
	"backendlint/report"
)

func newShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show PATH [NAME]",
		Short: "Show an instruction with its bits, a register, or the opcode map",
		Example: `  backendlint show llvm/lib/Target/MyISA ADDI
  backendlint show llvm/lib/Target/MyISA`,
		Args: cobra.RangeArgs(1, 2),
	}
	var request lint.Request
	backendFlags(cmd, &request)
	format := choiceFlag(cmd, "format", "how to print", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		files := source.NewFS()
		request.Paths = args[:1]
		checked, err := lint.FindOne(files, request)
		if err != nil {
			return err
		}
		options := reportOptions(cmd, "never")
		reader := show.Reader{Backend: checked.Backend, Path: func(path string) string { return filepath.ToSlash(options.Path(path)) }}
		text, err := describe(reader, args[1:], format.value == "json")
		if err != nil {
			return err
		}
		if err := emit(cmd.OutOrStdout(), text); err != nil {
			return err
		}
		if err := reportFailures(cmd.ErrOrStderr(), files.Failures(), false); err != nil {
			return err
		}
		if doubt := reader.Doubt(); doubt != nil {
			complain(cmd.ErrOrStderr(), fmt.Errorf("this may not be whole: %w", doubt))
			return exitFindings
		}
		return nil
	}
	return cmd
}

func describe(reader show.Reader, names []string, asJSON bool) (string, error) {
	if len(names) == 0 {
		tables, err := reader.OpcodeMap()
		if asJSON {
			return report.OpcodeMapJSON(tables), err
		}
		return report.OpcodeMap(tables), err
	}
	card, err := reader.Card(names[0])
	switch {
	case err != nil:
		return "", err
	case asJSON:
		return report.CardJSON(card), nil
	}
	return report.Card(card), nil
}
