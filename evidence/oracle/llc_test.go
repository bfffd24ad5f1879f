package oracle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"backendlint/model/legalize"
)

// failures maps the id of each construct that llc cannot compile to the first line that it prints.
type failures map[string]string

// askLLC compiles every construct with a command, once for all runs. Those in suspects are compiled alone, which only saves time.
func askLLC(t *testing.T, suspects failures, command ...string) failures {
	t.Helper()
	var batch, texts []string
	var batches [][]string
	for _, construct := range legalize.Constructs {
		texts = append(texts, construct.ID+constructIR(construct.ID))
		if suspects[construct.ID] != "" {
			batches = append(batches, []string{construct.ID})
		} else {
			batch = append(batch, construct.ID)
		}
	}
	found := failures{}
	dir, err := require(t, toolchain).once(filepath.Join("constructs", digest(command)+digest(texts)), func(dir string) error {
		for _, ids := range append(batches, batch) {
			if err := found.compile(command, ids); err != nil {
				return err
			}
		}
		encoded, err := json.Marshal(found)
		return cmp.Or(err, os.WriteFile(filepath.Join(dir, "failures.json"), encoded, 0o644))
	})
	encoded, readErr := os.ReadFile(filepath.Join(dir, "failures.json"))
	if err := cmp.Or(err, readErr, json.Unmarshal(encoded, &found)); err != nil {
		t.Fatal(err)
	}
	return found
}

// compile adds those of the constructs that fail. It compiles them together, and splits a batch that fails.
func (found failures) compile(command, ids []string) error {
	var module strings.Builder
	for i, id := range ids {
		module.WriteString(strings.NewReplacer("@f(", fmt.Sprintf("@f%d(", i), "@f,", fmt.Sprintf("@f%d,", i)).Replace(constructIR(id)))
	}
	// A legalizer can loop for ever, so llc gets two seconds of processor time.
	llc := exec.Command("sh", slices.Concat([]string{"-c", `ulimit -c 0; ulimit -t 2; exec "$@" -o /dev/null`, "sh"}, command)...)
	llc.Stdin = strings.NewReader(module.String())
	llc.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1")
	output, err := llc.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		return err
	}
	if len(ids) == 1 {
		line, _, _ := strings.Cut(string(output), "\n")
		found[ids[0]] = cmp.Or(line, err.Error())
		return nil
	}
	for part := range slices.Chunk(ids, (len(ids)+5)/6) {
		if err := found.compile(command, part); err != nil {
			return err
		}
	}
	return nil
}
