package scaffold

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"backendlint/internal/diag"
)

const targetInfo = "MyISA/TargetInfo/MyISATargetInfo.cpp"

// borrowArch is needed because an installed Triple cannot gain an architecture.
var borrowArch = []change{
	{targetInfo, "  RegisterTarget<Triple::myisa>", "  // An installed LLVM cannot gain an architecture, so this borrows one that is\n" +
		"  // also 32-bit and little-endian.\n  RegisterTarget<Triple::arc>"},
	{targetInfo, `"myisa"`, `"arc"`},
	{driver, `"myisa"`, `"arc"`},
}

var irComments = regexp.MustCompile(`(?m)^;.*\n+`)

// projectEdits writes the backend, the project around it, and where both find LLVM.
func (t *Target) projectEdits(d draft) ([]diag.Edit, error) {
	if err := d.apply(borrowArch...); err != nil {
		return nil, err
	}
	d["project/add.ll"] = irComments.ReplaceAllString(d["lit/add.ll"], "") // they are for lit
	edits := slices.Concat(t.copy(d, "project", t.Project), t.copy(d, "MyISA", t.Dir))

	// The prefix goes in after the renaming, which must not touch it.
	const find = "find_package(LLVM REQUIRED CONFIG"
	prefix := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, `;`, `\;`).Replace(filepath.ToSlash(t.LLVM.Root))
	for i, edit := range edits {
		edits[i].Text = strings.Replace(edit.Text, find, find+` PATHS "`+prefix+`" NO_DEFAULT_PATH`, 1)
	}
	settings, err := yaml.Marshal(map[string]string{"llvm": t.LLVM.Root})
	return append(edits, create(filepath.Join(t.Project, ".backendlint.yaml"), string(settings))), err
}
