package tdscan

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"backendlint/internal/source"
)

// corpusRoot is one LLVM_TARGET_DEFINITIONS of an upstream backend.
type corpusRoot struct {
	tree, backend string
	options       Options
}

func (c corpusRoot) name() string {
	return c.tree + "-" + c.backend + "-" + filepath.Base(c.options.Root)
}

var targetDefinitions = regexp.MustCompile(`LLVM_TARGET_DEFINITIONS\s+(\w+\.td)`)

// corpusRoots lists the backends of the LLVM trees, named llvm*, in $BACKENDLINT_CORPUS.
func corpusRoots(tb testing.TB) []corpusRoot {
	tb.Helper()
	corpus := os.Getenv("BACKENDLINT_CORPUS")
	if corpus == "" {
		tb.Skip("set BACKENDLINT_CORPUS to a folder of LLVM trees")
	}
	var roots []corpusRoot
	for _, llvm := range []string{"llvm*", "llvm*/llvm*", "llvm*/*/llvm*"} {
		lists, _ := filepath.Glob(filepath.Join(corpus, llvm, "lib/Target/*/CMakeLists.txt"))
		for _, list := range lists {
			text, err := os.ReadFile(list)
			if err != nil {
				tb.Fatal(err)
			}
			dir := filepath.Dir(list)
			tree, _, _ := strings.Cut(filepath.ToSlash(dir[len(filepath.Clean(corpus))+1:]), "/")
			for _, match := range targetDefinitions.FindAllStringSubmatch(string(text), -1) {
				root := corpusRoot{tree, filepath.Base(dir), Options{
					Root:        filepath.Join(dir, match[1]),
					IncludeDirs: []string{dir, filepath.Join(dir, "../../../include"), filepath.Dir(dir)},
					IsUser:      func(path string) bool { return source.Within(dir, path) },
				}}
				if !slices.ContainsFunc(roots, func(other corpusRoot) bool { return other.name() == root.name() }) {
					roots = append(roots, root)
				}
			}
		}
	}
	if len(roots) == 0 {
		tb.Fatalf("no backends in %s", corpus)
	}
	return roots
}

func mustLoad(tb testing.TB, options Options) *Set {
	tb.Helper()
	set, err := NewCache(source.NewFS()).Load(options)
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

func wantClean(t *testing.T, set *Set) {
	t.Helper()
	const shown = 5
	for _, p := range set.Problems()[:min(shown, len(set.Problems()))] {
		t.Errorf("%s:%d: %s: %s", p.Span.File.Path, p.Span.Line(), p.Kind, p.Message)
	}
	for _, u := range set.Unknowns()[:min(shown, len(set.Unknowns()))] {
		t.Errorf("%s:%d: unknown: %s", u.Span.File.Path, u.Span.Line(), u.Why)
	}
	if !set.Complete() {
		t.Error("the records are not complete")
	}
}

// Every field of the user's records is checked here, whatever it costs.
func TestCorpusEvaluates(t *testing.T) {
	for _, root := range corpusRoots(t) {
		t.Run(root.name(), func(t *testing.T) {
			if strings.HasPrefix(root.name(), "llvm8-elmo-AMDGPU") {
				t.Skip("this fork's AMDGPU uses intrinsics that its IntrinsicsAMDGPU.td does not define")
			}
			wantClean(t, mustLoad(t, root.options))
		})
	}
}

// A tree named llvmN is compared with llvm-tblgen-N. Its dumps are slow to make, so
// $BACKENDLINT_DUMPS may name a folder that holds them as TREE-BACKEND-ROOT.td.json.gz.
func TestCorpusEqualsTblgen(t *testing.T) {
	for _, root := range corpusRoots(t) {
		t.Run(root.name(), func(t *testing.T) {
			program := tblgen(t, strings.TrimPrefix(root.tree, "llvm"))
			reference, err := gunzip(filepath.Join(os.Getenv("BACKENDLINT_DUMPS"), root.name()+".json.gz"))
			if err != nil {
				reference = referenceDump(t, program, root.options)
			}
			set := mustLoad(t, root.options)
			ours := dumpOf(t, set)
			if root.tree != "llvm22" { // older ones print (op:$name) as (op:name)
				ours, reference = bytes.ReplaceAll(ours, []byte(":$"), []byte(":")), bytes.ReplaceAll(reference, []byte(":$"), []byte(":"))
			}
			wantSameRecords(t, set, ours, reference)
		})
	}
}

func gunzip(path string) ([]byte, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
