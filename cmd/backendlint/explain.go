package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"backendlint/internal/source"
	"backendlint/lint/catalog"
	"backendlint/lint/explain"
	"backendlint/report"
)

func newRulesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rules", Short: "List the rules", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions}
	color := colorFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return emit(cmd.OutOrStdout(), report.RuleList(catalog.Areas(), reportOptions(cmd, color.value)))
	}
	return cmd
}

func newExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE | ERROR]",
		Short: "Explain a rule, or name the rules behind an error from CMake, tblgen, the compiler, the linker or llc",
		Example: `  backendlint explain missing-initializer
  backendlint explain "Could not allocate target machine!"
  ninja llc 2>&1 | backendlint explain`,
		ValidArgsFunction: completeRuleIDs,
		RunE:              runExplain,
	}
}

func runExplain(cmd *cobra.Command, args []string) error {
	what := strings.Join(args, " ")
	if len(args) == 0 && !isatty.IsTerminal(os.Stdin.Fd()) || what == "-" {
		pasted, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), source.MaxFileSize+1))
		if err != nil {
			return err
		}
		if what = string(pasted); len(what) > source.MaxFileSize {
			return fmt.Errorf("the input is larger than the limit of %d MiB", source.MaxFileSize>>20)
		}
	}
	if what = strings.TrimSpace(what); what == "" {
		return errors.New("explain needs a rule id or an error message, as an argument or on stdin")
	}
	rule, noSuchRule := catalog.Lookup(what)
	if noSuchRule == nil {
		return emit(cmd.OutOrStdout(), "# "+rule.ID+"\n\n"+report.RuleDoc(rule))
	}
	matches := explain.Find(what, catalog.Rules())
	if len(matches) == 0 {
		if regexp.MustCompile(`^[\w-]+$`).MatchString(what) {
			return noSuchRule
		}
		fmt.Fprintln(cmd.OutOrStdout(), "No rule quotes this error. `backendlint PATH` checks the backend for every mistake that it knows.")
		return exitFindings
	}
	var out strings.Builder
	for _, match := range matches {
		doc := match.Rule.Doc
		fmt.Fprintf(&out, "%s: %s\n  = matches: %s\n  = help: %s\n\n", match.Rule.ID, doc.Summary, match.Says, strings.Join(strings.Fields(doc.Cure), " "))
	}
	return emit(cmd.OutOrStdout(), out.String()+"`backendlint PATH` finds the line at fault, and `backendlint explain RULE` says more.\n")
}
