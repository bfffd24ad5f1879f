package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"backendlint/evidence/fixture"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"backendlint": main}) }

// TestScripts runs each testdata/*.txtar beside llvm/, the miniature tree. $B is its clean backend.
func TestScripts(t *testing.T) {
	tree := fixture.New(t)
	project, _ := filepath.Abs("../..")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("B", "llvm/"+fixture.BackendDir)
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "Test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
			}
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("PROJECT", project)
			return tree.Save(filepath.Join(env.WorkDir, "llvm"))
		},
		// [tool:NAME] is [exec:NAME], but CI must have the tool.
		Condition: func(condition string) (bool, error) {
			if condition == "root" {
				return os.Geteuid() == 0, nil
			}
			_, err := exec.LookPath(strings.TrimPrefix(condition, "tool:"))
			if os.Getenv("BACKENDLINT_REQUIRE_TOOLCHAIN") == "" {
				return err == nil, nil
			}
			return true, err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exit": exit, "replace": replace},
	})
}

// exit CODE ARGS... runs backendlint and expects that exit code.
func exit(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("backendlint", args[1:]...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		code = failed.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("got exit code %d", code)
	}
}

// replace FILE OLD NEW replaces text that must be there. Both may hold Go's escapes.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	unescape := func(text string) string {
		plain, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
		ts.Check(err)
		return plain
	}
	text, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s has no %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, unescape(args[2]))), 0o666))
}

func TestAClosedPipeEndsTheRunQuietlyAfterTheOutputFile(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()
	output := filepath.Join(t.TempDir(), "out.json")
	var stderr strings.Builder
	cmd := exec.Command("backendlint", "--format=json", "--output", output, fixture.Write(t).Backend)
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if cmd.Run() == nil || stderr.Len() > 0 {
		t.Errorf("got %v and %q", cmd.ProcessState, &stderr)
	}
	if _, err := os.Stat(output); err != nil {
		t.Error(err)
	}
}
