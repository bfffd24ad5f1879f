package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"backendlint/evidence/oracle"
)

// This does what a student does: it runs new, and then each command that new prints.
func TestTheNewProjectBuildsAndRuns(t *testing.T) {
	t.Parallel()
	required := os.Getenv("BACKENDLINT_REQUIRE_TOOLCHAIN") == "1"
	tc, err := oracle.FindToolchain()
	if !required && (err != nil || testing.Short()) {
		t.Skip("this needs an installed LLVM, and no -short")
	} else if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	run := func(args ...string) string {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		printed, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, printed)
		}
		return string(printed)
	}
	steps := run("backendlint", "new", "--llvm", tc.Prefix, filepath.Join("my work", "Toy"))
	printed := run("backendlint", filepath.Join("my work", "Toy"))
	if !strings.Contains(printed, "no findings") {
		t.Errorf("before any build, the lint says:\n%s", printed)
	}
	printed = run("sh", "-ec", strings.Join(regexp.MustCompile(`(?m)^  .*`).FindAllString(steps, -1), "\n"))
	if !strings.Contains(printed, "\tadd\tr1, r1, r2\n\tret\n") || !strings.Contains(printed, "no findings") ||
		strings.Contains(printed, "warning") {
		t.Errorf("the commands print:\n%s", printed)
	}
}
