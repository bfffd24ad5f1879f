package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint/scaffold"
	"backendlint/report"
	"backendlint/rules/all"
)

func newNewCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "new PATH",
		Short:   "Write a small working backend, and wire it into its LLVM tree",
		Example: "  backendlint new llvm/lib/Target/MyISA",
		Args:    cobra.ExactArgs(1),
		RunE:    runNew,
	}
}

func runNew(cmd *cobra.Command, args []string) error {
	files, options := source.NewFS(), reportOptions(cmd, "never")
	target, err := scaffold.NewTarget(files, args[0])
	if err != nil {
		return err
	}
	plan, left, err := target.Plan(files, all.Rules())
	if err != nil {
		return err
	}
	if len(left) > 0 {
		return refuseSkeleton(cmd, left, options)
	}
	failures := plan.Obstacles()
	if len(failures) == 0 {
		failures = plan.Write()
	}
	if err := reportFailures(cmd.ErrOrStderr(), failures, false); err != nil {
		return err
	}

	show := func(path string) string { return report.Printable(options.Path(path)) }
	var out strings.Builder
	fmt.Fprintf(&out, "Wrote %s and %s, and wired the target into:\n", show(target.Dir), show(target.TestDir()))
	for _, path := range plan.Paths() {
		if !source.Within(target.Dir, path) && !source.Within(target.TestDir(), path) {
			fmt.Fprintf(&out, "  %s\n", show(path))
		}
	}
	build := filepath.Join(filepath.Dir(target.LLVM.Root), "build-"+target.Arch)
	if options.Path(target.LLVM.Root) == "." {
		build = target.LLVM.Path(filepath.Base(build))
	}
	fmt.Fprintf(&out, `
Build llc and compile a function:
  cmake -S %s -B %s -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_ENABLE_ASSERTIONS=ON -DLLVM_TARGETS_TO_BUILD= -DLLVM_EXPERIMENTAL_TARGETS_TO_BUILD=%s
  cmake --build %[2]s --target llc
  %[4]s -mtriple=%s %s -o -
`, shellWord(show(target.LLVM.Root)), shellWord(show(build)), target.Name,
		shellWord(show(filepath.Join(build, "bin", "llc"))), target.Arch, shellWord(show(filepath.Join(target.TestDir(), "add.ll"))))
	return emit(cmd.OutOrStdout(), out.String())
}

func refuseSkeleton(cmd *cobra.Command, left []diag.Finding, options report.Options) error {
	const shown = 10
	fmt.Fprint(cmd.ErrOrStderr(), report.Lines(left[:min(len(left), shown)], options))
	return fmt.Errorf("the skeleton is written for LLVM 22, and in this tree it would have %s; nothing was written", report.Plural(len(left), "finding"))
}

// shellWord quotes a path that needs it, for a POSIX shell.
func shellWord(path string) string {
	if path = filepath.ToSlash(path); regexp.MustCompile(`^[\w./:+-]+$`).MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'"'"'`) + "'"
}
