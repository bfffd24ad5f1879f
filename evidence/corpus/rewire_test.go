package corpus

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/lint"
	"backendlint/model"
	"backendlint/model/triple"
)

// TestLanaiIsWiredBack takes every trace of Lanai out of Triple.h and Triple.cpp, fixes the tree,
// and wants each function to treat Lanai as upstream does.
func TestLanaiIsWiredBack(t *testing.T) {
	dir := os.Getenv("BACKENDLINT_CORPUS")
	if dir == "" {
		t.Skip("BACKENDLINT_CORPUS is not set; see scripts/corpus")
	}
	traces := regexp.MustCompile(`(?m)^ *(case (llvm::)?(Triple::)?lanai:(\s*return "lanai";)?|\.Case\("lanai".*|lanai,.*)\r?\n`)
	for _, tree := range Trees() {
		files := source.NewFS()
		lanai := filepath.Join(dir, tree.Folder, tree.Path, "lib/Target/Lanai")
		if tree.Against != "" || !files.IsDir(lanai) {
			continue
		}
		upstream := tripleAt(t, files, lanai)
		stripped := source.Overlay{}
		for _, file := range []*source.File{upstream.Enum.Span.File, upstream.Listing("parseArch").Span.File} {
			stripped.Set(file.Path, traces.ReplaceAllString(file.Text, ""))
			if slices.Collect(cppscan.Scan(stripped[file.Path]).Uses("lanai")) != nil {
				t.Fatalf("%s: a trace is left in %s", tree.Name, file.Path)
			}
		}
		plan, _, err := lint.Fix(files.With(stripped), lint.Request{Paths: []string{lanai}, Select: []string{"triple-missing-case"}})
		if err != nil {
			t.Fatal(err)
		}
		fixed := tripleAt(t, files.With(stripped).With(plan.Overlay), lanai)
		if !fixed.Has("lanai") {
			t.Errorf("%s: the enumerator is not back", tree.Name)
		}
		for _, listing := range upstream.Listings() {
			if got, want := treatment(fixed, fixed.Listing(listing.Name)), treatment(upstream, listing); got != want {
				t.Errorf("%s: %s has %q for lanai, and upstream has %q", tree.Name, listing.Name, got, want)
			}
		}
	}
}

func tripleAt(t *testing.T, files *source.FS, backend string) *triple.Triple {
	t.Helper()
	backends, err := model.NewWorkspace(files).Find(backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	read, err := triple.Of(backends[0])
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// treatment returns the names that a function maps to lanai, or the statements of its arm.
func treatment(t *triple.Triple, listing *triple.Listing) string {
	if listing.ByName {
		return strings.Join(t.Names(listing, "lanai"), " ")
	}
	statement, _ := t.Switch(listing)
	if statement == nil {
		return ""
	}
	for _, arm := range statement.Arms() {
		if slices.ContainsFunc(arm.Cases, func(label *cppscan.Node) bool { return label.Mentions("lanai") }) {
			return string(cppscan.Spell(arm.Statements[0].Span.Text()))
		}
	}
	return ""
}
