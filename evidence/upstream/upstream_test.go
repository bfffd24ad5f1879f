package upstream

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"backendlint/evidence/oracle"
	"backendlint/lint/explain"
	"backendlint/rules"
)

var headLine = regexp.MustCompile(`(?m)^\W+ (RUN|RULE|SUBJECT|SAYS): (.*)$`)

func readAll(t *testing.T, pattern string) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

func TestReproducers(t *testing.T) {
	var verdicts strings.Builder
	for _, text := range readAll(t, "../corpus/verdicts/*.tsv") {
		verdicts.WriteString(text)
	}
	for path, text := range readAll(t, "testdata/*") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			head := map[string]string{}
			for _, match := range headLine.FindAllStringSubmatch(text, -1) {
				head[match[1]] = strings.TrimSpace(match[2])
			}
			if len(head) != 4 {
				t.Fatalf("want RUN, RULE, SUBJECT and SAYS; got %v", head)
			}
			finding := head["RULE"] + "\t" + strings.Replace(head["SUBJECT"], " ", "\t", 1)
			if !regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(finding) + `\t[^\t]*\treal\t`).MatchString(verdicts.String()) {
				t.Errorf("no verdict calls %q real", finding)
			}
			reproduce(t, path, strings.Fields(head["RUN"]), head["SAYS"])
		})
	}
}

func reproduce(t *testing.T, path string, command []string, says string) {
	t.Helper()
	prefix, err := oracle.FindLLVM()
	if err != nil && os.Getenv("BACKENDLINT_REQUIRE_TOOLCHAIN") == "1" {
		t.Fatal(err)
	} else if err != nil || testing.Short() {
		t.Skip("it needs LLVM's tools")
	}
	cmd := exec.CommandContext(t.Context(), filepath.Join(prefix, "bin", command[0]), append(command[1:], path, "-o", "-")...)
	cmd.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
	output, _ := cmd.CombinedOutput() // most of them fail
	if len(explain.Find(string(output), []*rules.Rule{{Doc: rules.Doc{Says: []string{says}}}})) == 0 {
		t.Errorf("%s does not say %q:\n%.2000s", command[0], says, output)
	}
}
