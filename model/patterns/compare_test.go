package patterns

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/td"
)

var selectors = flag.String("selectors", "", "a folder that keeps llvm-tblgen's output, as ROOT.inc, from one run to the next")

func corpusBackends(tb testing.TB, path string) []*model.Backend {
	tb.Helper()
	corpus := os.Getenv("BACKENDLINT_CORPUS")
	if corpus == "" {
		tb.Skip("set BACKENDLINT_CORPUS to the folder of checked-out trees")
	}
	backends, err := model.NewWorkspace(source.NewFS()).Find(filepath.Join(corpus, path), model.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return backends
}

// TestTypesAgreeWithTblgen compares every pattern of LLVM 22's backends, in each hardware mode, with
// the typed trees that -gen-dag-isel writes in its comments.
func TestTypesAgreeWithTblgen(t *testing.T) {
	for _, b := range corpusBackends(t, "llvm22/llvm/lib/Target") {
		t.Run(b.Name, func(t *testing.T) {
			inputs, err := td.Inputs(b)
			if err != nil {
				t.Fatal(err)
			}
			for _, input := range inputs {
				if root, err := td.Load(b, input); err != nil {
					t.Fatal(err)
				} else if root.Feeds("gen-dag-isel") {
					compare(t, read(b, root), selectorOf(t, input))
				}
			}
		})
	}
}

func selectorOf(t *testing.T, input td.Input) string {
	t.Helper()
	path := filepath.Join(cmp.Or(*selectors, t.TempDir()), strings.TrimSuffix(filepath.Base(input.Root), ".td")+".inc")
	if _, err := os.Stat(path); err != nil {
		args := []string{"-gen-dag-isel", input.Root, "-o", path}
		for _, dir := range input.IncludeDirs {
			args = append(args, "-I", dir)
		}
		if output, err := exec.CommandContext(t.Context(), "llvm-tblgen-22", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var (
	commented = regexp.MustCompile(`// Src: (.*) - Complexity = -?\d+\n\s*// Dst: (.*)`)
	// What the comparison leaves out: checks, names for them, and the numbers of intrinsics and anonymous records.
	ignored   = regexp.MustCompile(`<<[PX]:[^>]*>>|:\$pred:\d+:\w+|\{ \*:\[| \}|\]|anonymous_\d+`)
	intrinsic = regexp.MustCompile(`\(intrinsic_(?:void|wo?_chain)((?::\w+)*) \d+:iPTR,?`)
	names     = regexp.MustCompile(`(?:\w+(:\w+))?:\$\w+`)
	operator  = regexp.MustCompile(`\(\w*:(\w+ )+`)
)

func compare(t *testing.T, set *Set, selector string) {
	t.Helper()
	for _, fault := range set.Faults {
		t.Errorf("%s:%d: %s: %s", fault.Record.Span().File.Path, fault.Record.Span().Line(), fault.Tblgen, fault.Message)
	}
	if set.Unread != nil {
		t.Error(set.Unread)
	}
	theirs, ours, shapes := map[tree]bool{}, map[tree]bool{}, map[string]bool{}
	for _, m := range commented.FindAllStringSubmatch(selector, -1) {
		tree := treeOf(set, m[1], m[2])
		theirs[tree], shapes[tree.shape] = true, true
	}
	for _, p := range set.All {
		for _, source := range p.Sources {
			for mode := range set.Modes {
				source, result := typed(source, mode, false), typed(p.Result, mode, true)
				if p.IsSound && p.Dropped == 0 && !strings.Contains(source+result, "!") {
					ours[treeOf(set, source, result)] = true
				}
			}
		}
	}
	shadowed := 0
	for tree := range theirs {
		if !ours[tree] {
			t.Errorf("only llvm-tblgen has %s => %s", tree.source, tree.result)
		}
	}
	for tree := range ours {
		if !shapes[tree.shape] {
			t.Errorf("only backendlint has %s => %s", tree.source, tree.result)
		} else if !theirs[tree] {
			shadowed++ // the selector omits a pattern when an earlier one always matches first
		}
	}
	t.Logf("%s: %d patterns, %d typed trees, %d more shadowed", filepath.Base(set.Root.File.Path), len(set.All), len(theirs), shadowed)
}

// tree is a typed pattern. llvm-tblgen adds the commuted forms of a source, so that is known by its
// sorted words. Its shape is without names and register classes.
type tree struct{ source, shape, result string }

func treeOf(set *Set, source, result string) tree {
	sortWords := func(text string) string {
		words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("(), ", r) })
		slices.Sort(words)
		return strings.Join(words, " ")
	}
	source = intrinsic.ReplaceAllString(ignored.ReplaceAllString(source, ""), "(intrinsic$1")
	// llvm-tblgen may leave the type of a transform open.
	result = operator.ReplaceAllStringFunc(ignored.ReplaceAllString(result, ""), func(typed string) string {
		if name, _, _ := strings.Cut(typed[1:], ":"); name == "" || set.Root.Record(name).IsA("SDNodeXForm") {
			return "(" + name + " "
		}
		return typed
	})
	return tree{sortWords(source), sortWords(names.ReplaceAllString(source, "$1")), result}
}

// typed writes a tree as llvm-tblgen does, with "!" for a type that the mode does not have.
func typed(n *Node, mode int, isResult bool) string {
	if n == nil {
		return "!"
	}
	text, types := n.name, ""
	switch n.Kind {
	case Literal:
		text = fmt.Sprint(n.Value)
	case Intrinsic:
		text = "intrinsic"
	}
	for i := range n.resultCount() {
		name := "!"
		if left := n.slot(i).types.In(mode); len(left) == 1 {
			name = cmp.Or(map[string]string{"OtherVT": "Other", "untyped": "Untyped", "MetadataVT": "Metadata"}[left[0].Name], left[0].Name)
		}
		types += ":" + name
	}
	if text += types; !n.isLeaf {
		for i, child := range n.Children {
			text += map[bool]string{true: " ", false: ", "}[i == 0] + typed(child, mode, isResult)
		}
		text = "(" + text + ")"
	}
	if n.Name != "" {
		text += ":$" + n.Name
	}
	if isResult && n.Transform() != nil {
		return "(" + n.Transform().name + types + " " + text + ")"
	}
	return text
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"Lanai", "X86", "RISCV", "AMDGPU"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				backend := corpusBackends(b, "llvm22/llvm/lib/Target/"+name)[0]
				roots, err := td.Roots(backend)
				if err != nil {
					b.Fatal(err)
				}
				b.StartTimer()
				read(backend, roots[0])
			}
		})
	}
}
