package baseline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"backendlint/internal/diag"
)

func TestABaselineAcceptsOnlyAsManyAsItRecorded(t *testing.T) {
	path, finding := filepath.Join(t.TempDir(), "b.json"), diag.Finding{Backend: "Toy", Rule: "r", Subject: "caf\xe9"}
	for count := range 2 {
		if err := (Baseline{KeyOf(finding): count + 1}).Write(path); err != nil {
			t.Fatal(err)
		}
	}
	read, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []bool{true, true, false} {
		if read.Take(finding) != want {
			t.Errorf("taking number %d should be %v", i+1, want)
		}
	}
}

func TestReadRefusesOtherFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "b.json")
	for text, want := range map[string]string{`{"version": 2, "findings": {}}`: "reads version 1", "{}": "has no version", "int x;": "is not a baseline"} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
