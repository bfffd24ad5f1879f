package tdscan

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"backendlint/internal/source"
)

var tokenOrComment = regexp.MustCompile(`//.*|"[^"\n]*"|\w+|\S`)

// mutate drops, doubles or misspells one token, or puts another of the text in its place.
func mutate(random *rand.Rand, text string) (mutant, description string) {
	tokens := slices.DeleteFunc(tokenOrComment.FindAllStringIndex(text, -1), func(at []int) bool {
		return strings.HasPrefix(text[at[0]:], "//")
	})
	at, other := tokens[random.IntN(len(tokens))], tokens[random.IntN(len(tokens))]
	old := text[at[0]:at[1]]
	replacement := []string{"", old + " " + old, old + "q", text[other[0]:other[1]]}[random.IntN(4)]
	mutant = text[:at[0]] + replacement + text[at[1]:]
	file := source.NewFile("", mutant)
	return mutant, fmt.Sprintf("line %d, %q for %q: %s", file.Line(at[0]), replacement, old, file.LineSpan(file.Line(at[0])).Text())
}

// agreeOnMutants edits files in place. We must never blame what llvm-tblgen accepts; of the rest
// we must find most, and nearly always as one problem.
func agreeOnMutants(t *testing.T, options Options, paths []string, count int) {
	t.Helper()
	program := tblgen(t, "22")
	random := rand.New(rand.NewPCG(3, 4)) //nolint:gosec // a seeded test
	refused, found, single := 0, 0, 0
	for range count {
		path := paths[random.IntN(len(paths))]
		text := read(t, path)
		mutant, description := mutate(random, text)
		write(t, path, mutant)
		set := mustLoad(t, options)
		output, err := tblgenCommand(t, program, "-null-backend", options).CombinedOutput()
		write(t, path, text)
		problems := describe(set.Problems())
		if err == nil {
			if len(problems) > 0 {
				t.Errorf("%s %s\nis valid, but gives %q", filepath.Base(path), description, problems)
			}
			continue
		}
		refused++
		switch {
		case len(problems) == 0 && len(set.Unknowns()) == 0:
			_, message, _ := strings.Cut(string(output), "error: ")
			t.Logf("missed: %s\n%.100q", description, message)
			continue
		case len(problems) > 1:
			t.Logf("several: %s\n%d %.110q", description, len(problems), problems[:min(3, len(problems))])
		default:
			single++
		}
		found++
	}
	t.Logf("llvm-tblgen refuses %d of %d; we find %d, and %d as one problem", refused, count, found, single)
	if found*10 < refused*9 || single*10 < found*9 {
		t.Error("want 90% found, and 90% of those as one problem")
	}
}

func write(tb testing.TB, path, text string) {
	tb.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
}

func TestMutantsOfFixtures(t *testing.T) {
	for _, fixture := range fixtures(t) {
		t.Run(filepath.Base(fixture.Root), func(t *testing.T) {
			options := tree(t, read(t, fixture.Root))
			agreeOnMutants(t, options, []string{options.Root}, 120)
		})
	}
}

func TestCorpusMutants(t *testing.T) {
	for _, root := range corpusRoots(t) {
		if root.tree != "llvm22" || root.backend != "Lanai" {
			continue
		}
		t.Run(root.name(), func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(filepath.Dir(root.options.Root))); err != nil {
				t.Fatal(err)
			}
			paths, _ := filepath.Glob(filepath.Join(dir, "*.td"))
			agreeOnMutants(t, Options{
				Root: filepath.Join(dir, filepath.Base(root.options.Root)), IncludeDirs: []string{dir, root.options.IncludeDirs[1]},
				IsUser: func(path string) bool { return source.Within(dir, path) },
			}, paths, 150)
		})
	}
}
