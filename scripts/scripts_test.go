// Package scripts_test tries the ways in which backendlint is shipped.
package scripts_test

import (
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"backendlint/lint/fix"
)

// inCI says that slow tests run, and that a missing tool is a failure.
var inCI = os.Getenv("BACKENDLINT_REQUIRE_TOOLCHAIN") != ""

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func tempTree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := fix.Create(filepath.Join(dir, name), text); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// run returns the output and the exit code of a command.
func run(t *testing.T, dir string, env []string, command ...string) (string, int) {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

var faultyRepository = map[string]string{
	".git/HEAD":                 "",
	"my isa/ToyTargetMachine.h": "// backendlint: ignore[no-such-rule]\n",
}

func TestActionScript(t *testing.T) {
	project, _ := filepath.Abs("..")
	repository := tempTree(t, faultyRepository)
	for _, test := range []struct {
		paths, llvm, since, upload, says string
		code                             int
		uploads                          bool
	}{
		{"my isa\n", "none", "", "true", "warning[unknown-suppression]", 1, true},
		{"my isa", "none", "", "false", "::warning file=my isa/ToyTargetMachine.h,line=1,", 1, false},
		{"absent", "none", "", "true", "no such file", 2, false},
		{"my isa", "", "", "true", "no LLVM was found", 2, false},
		{"my isa", "none", "main", "true", "has no commit main", 2, false},
	} {
		temp := tempTree(t, map[string]string{"outputs": ""})
		out, code := run(t, repository, []string{
			"GITHUB_ACTION_PATH=" + project, "RUNNER_TEMP=" + temp, "GITHUB_OUTPUT=" + filepath.Join(temp, "outputs"),
			"INPUT_PATHS=" + test.paths, "INPUT_LLVM=" + test.llvm, "INPUT_SINCE=" + test.since,
			"INPUT_FAIL_ON=warning", "INPUT_UPLOAD=" + test.upload,
		}, "bash", filepath.Join(project, "scripts", "action"))
		first, rest, _ := strings.Cut(read(t, filepath.Join(temp, "outputs")), "\n")
		sarif, uploads := strings.CutPrefix(first, "sarif-file=")
		if uploads && rest != "checkout-path="+repository+"\n" {
			t.Errorf("got the output %q", rest)
		}
		if code != test.code || !strings.Contains(out, test.says) || uploads != test.uploads {
			t.Fatalf("%+v: got exit code %d, upload %v and\n%s", test, code, uploads, out)
		}
		if uploads && !strings.Contains(read(t, sarif), `"uri": "my%20isa/ToyTargetMachine.h"`) {
			t.Errorf("the report lacks the finding:\n%s", read(t, sarif))
		}
	}
}

func TestWorkflowsPassActionlint(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil && !inCI {
		t.Skip("actionlint is not on PATH")
	}
	// actionlint checks an action through a workflow that uses it: the one in the manual.
	usage := regexp.MustCompile("(?s)```yaml\n(name: backendlint\n.*?)```").FindStringSubmatch(read(t, "../docs/integrations.md"))
	if usage == nil {
		t.Fatal("docs/integrations.md does not show the action")
	}
	repository := tempTree(t, map[string]string{
		".git/HEAD":                    "",
		".github/workflows/plain.yml":  read(t, "../docs/code-scanning.yml"),
		".github/workflows/action.yml": usage[1],
		"tools/backendlint/action.yml": read(t, "../action.yml"),
	})
	if out, code := run(t, repository, nil, "actionlint"); code != 0 {
		t.Error(out)
	}
}

func TestHooksPassEveryFileOfABackendInOneBatch(t *testing.T) {
	var hooks []struct {
		ID, Files string
		Serial    bool `yaml:"require_serial"`
	}
	if err := yaml.Unmarshal([]byte(read(t, "../.pre-commit-hooks.yaml")), &hooks); err != nil || len(hooks) != 2 {
		t.Fatalf("got %d hooks: %v", len(hooks), err)
	}
	for _, hook := range hooks {
		if !hook.Serial {
			t.Errorf("%s runs in parallel batches", hook.ID)
		}
		for path, want := range map[string]bool{
			"X/X.td": true, "X/X.hpp": true, "Triple.cpp": true, "CMakelists.txt": true, "X/LLVMBuild.txt": true,
			"README.md": false, "X/notes.txt": false, "test/X/ret.ll": false,
		} {
			if regexp.MustCompile(hook.Files).MatchString(path) != want {
				t.Errorf("%s: passing %s should be %v", hook.ID, path, want)
			}
		}
	}
}

func TestReleaseArchiveWorksOutsideTheCheckout(t *testing.T) {
	if !inCI || runtime.GOOS != "linux" {
		t.Skip("a release is a clean build; BACKENDLINT_REQUIRE_TOOLCHAIN=1 asks for it, on Linux")
	}
	dist := t.TempDir()
	if out, code := run(t, ".", nil, "bash", "release", "1.2.3", dist); code != 0 {
		t.Fatal(out)
	}
	name := "backendlint_1.2.3_linux_" + runtime.GOARCH
	want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(read(t, filepath.Join(dist, name+".tar.gz")))), name)
	if got := read(t, filepath.Join(dist, "SHA256SUMS")); got != want {
		t.Errorf("got checksums %q, want %q", got, want)
	}
	if out, code := run(t, dist, nil, "tar", "-xzf", name+".tar.gz"); code != 0 {
		t.Fatal(out)
	}
	binary := filepath.Join(dist, name, "backendlint")
	if out, _ := run(t, dist, nil, binary, "--version"); out != "backendlint 1.2.3\n" {
		t.Errorf("the version is %q", out)
	}
	if out, code := run(t, tempTree(t, faultyRepository), nil, binary, "--llvm", "none"); code != 1 {
		t.Errorf("got exit code %d and\n%s", code, out)
	}
	pages, _ := filepath.Glob(filepath.Join(dist, name, "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(dist, name, "README.md")) {
		for _, link := range regexp.MustCompile(`\]\(([^)#: ]+)[#)]`).FindAllStringSubmatch(read(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which the archive lacks", filepath.Base(page), link[1])
			}
		}
	}
	program, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if libraries, _ := program.ImportedLibraries(); len(libraries) > 0 {
		t.Errorf("the binary is not static: it needs %v", libraries)
	}
}
