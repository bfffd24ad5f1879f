package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"backendlint/internal/source"
	"backendlint/lint"
	"backendlint/model"
	"backendlint/model/td"
	"backendlint/report"
)

func newRecordsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "records [PATH]",
		Short:   "Print a backend's TableGen records, as llvm-tblgen --dump-json does",
		Example: "  backendlint records llvm/lib/Target/MyISA --class Register",
		Args:    cobra.MaximumNArgs(1),
	}
	var request lint.Request
	backendFlags(cmd, &request)
	classes := cmd.Flags().StringSlice("class", nil, "print only the records that derive from one of these `CLASSES`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		files := source.NewFS()
		request.Paths = pathsOrHere(args)
		checked, err := lint.FindOne(files, request)
		if err != nil {
			return err
		}
		root, err := loadRecords(checked.Backend, request.Paths[0])
		if err != nil {
			return err
		}
		for _, class := range *classes {
			if root.Class(class) == nil {
				return fmt.Errorf("%s defines no class %s", filepath.Base(root.File.Path), class)
			}
		}
		if err := root.WriteJSON(cmd.OutOrStdout(), *classes...); err != nil {
			return err
		}
		fmt.Fprint(cmd.ErrOrStderr(), report.RecordGaps(root.Set, reportOptions(cmd, "never")))
		if err := reportFailures(cmd.ErrOrStderr(), files.Failures(), false); err != nil {
			return err
		}
		if len(root.Problems()) > 0 {
			return exitFindings
		}
		return nil
	}
	return cmd
}

// loadRecords evaluates the root that path names, or else the backend's main one.
func loadRecords(backend *model.Backend, path string) (*td.Root, error) {
	inputs, err := td.Inputs(backend)
	if err != nil {
		return nil, err
	}
	if len(inputs) == 0 {
		return nil, fmt.Errorf("%s has no .td file", backend.Name)
	}
	named, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	input := inputs[max(slices.IndexFunc(inputs, func(input td.Input) bool { return input.Root == named }), 0)]
	return td.Load(backend, input)
}
