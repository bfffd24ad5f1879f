package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"backendlint/lint"
	"backendlint/lsp"
)

func newLSPCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "lsp", Short: "Run as a language server, on stdin and stdout", Args: cobra.NoArgs}
	var request lint.Request
	backendFlags(cmd, &request)
	cmd.Flags().BoolVar(&request.Pedantic, "pedantic", false, "show notes too")
	cmd.Flags().Bool("stdio", true, "has no effect; some editors pass it")
	cmd.PersistentPreRun = func(*cobra.Command, []string) {} // unlike a lint, a server lasts, and keeps the usual heap
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		stdio := struct {
			io.Reader
			io.WriteCloser
		}{os.Stdin, os.Stdout}
		if err := lsp.Serve(cmd.Context(), stdio, request, cmd.Root().Version); err != nil {
			complain(cmd.ErrOrStderr(), err)
			return exitCode(1) // as the protocol asks
		}
		return nil
	}
	return cmd
}
