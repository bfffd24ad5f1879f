package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheReadmeShowsRealOutput(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(readme), "go run ./cmd/backendlint ")
	_, shown, _ := strings.Cut(rest, "```text\n")
	shown, _, _ = strings.Cut(shown, "```")

	cmd := exec.Command("backendlint", strings.Fields(rest)[0])
	cmd.Dir = "../.."
	printed, _ := cmd.Output()
	if shown == "" || !strings.Contains(string(printed), shown) || !strings.Contains(string(printed), "2 errors, 3 warnings") {
		t.Errorf("the README's example is stale; the demo now gives:\n%s", printed)
	}
}
