package evidence

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// floors lists the top folders from the ground up. Those of one floor know nothing of each other.
var floors = [][]string{
	{"internal"},
	{"cppscan", "cmakescan", "tdscan"},
	{"model"},
	{"rules"},
	{"lint"},
	{"report"},
	{"lsp"},
	{"cmd"},
	{"evidence", "scripts"},
}

func TestImportsPointDown(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	locate := func(pkg string) (top string, floor int) {
		top = strings.Split(pkg, "/")[1]
		return top, slices.IndexFunc(floors, func(folders []string) bool { return slices.Contains(folders, top) })
	}
	isArea := func(pkg string) bool {
		return strings.HasPrefix(pkg, "backendlint/rules/") && pkg != "backendlint/rules/all" && !strings.Contains(pkg, "/internal/")
	}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		pkg := fields[0]
		top, floor := locate(pkg)
		if floor < 0 {
			t.Errorf("%s is on no floor", pkg)
		}
		for _, imported := range fields[1:] {
			if !strings.HasPrefix(imported, "backendlint/") {
				continue
			}
			if otherTop, otherFloor := locate(imported); otherTop != top && otherFloor >= floor {
				t.Errorf("%s imports %s, which is not below it", pkg, imported)
			}
			if isArea(pkg) && isArea(imported) {
				t.Errorf("%s imports %s: what two areas share belongs in the model", pkg, imported)
			}
		}
	}
}
