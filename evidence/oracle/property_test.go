package oracle

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/diag"
	"backendlint/internal/source"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func allFaults() []Fault {
	var faults []Fault
	for _, area := range slices.Sorted(maps.Keys(table)) {
		faults = append(faults, table[area]...)
	}
	return faults
}

// oneFaultPerRule is a seeded sample that reaches every rule.
func oneFaultPerRule() []Fault {
	faults, seen := allFaults(), map[string]bool{}
	seeded().Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	return slices.DeleteFunc(faults, func(fault Fault) bool {
		if len(fault.Want) == 0 || seen[fault.Want[0].Rule] {
			return true
		}
		seen[fault.Want[0].Rule] = true
		return false
	})
}

// essence is what no harmless rewriting may change: everything about the findings but their lines.
func essence(result linted) []string {
	var lines []string
	for _, f := range result.Findings {
		lines = append(lines, fmt.Sprintf("%s[%s] %s in %s", f.Level, f.Rule, f.Subject, path.Base(f.At.Span.File.Path)))
	}
	slices.Sort(lines)
	return lines
}

func rewrite(tree fixture.Tree, change func(name, text string) string) fixture.Tree {
	rewritten := fixture.Tree{}
	for name, text := range tree {
		rewritten[name] = change(name, text)
	}
	return rewritten
}

// saveOnWindows gives every file CRLF, and a BOM where LLVM's tools take one.
func saveOnWindows(name, text string) string {
	if ext := path.Ext(name); (ext == ".cpp" || ext == ".h") && !strings.HasPrefix(text, source.BOM) {
		text = source.BOM + text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
}

// reformat indents with tabs, and puts a Latin-1 comment full of brackets and names on each blank line.
func reformat(name, text string) string {
	marker := "//"
	if path.Ext(name) == ".txt" || path.Ext(name) == ".cmake" {
		marker = "#"
	}
	comment := "\n\n" + marker + " caf\xe9 \" ) } case Triple::myisa: initAsmInfo(); MyISA::NOPE isPositionIndependent\n\n"
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n\n", comment), "\n  ", "\n\t")
}

func TestHarmlessRewritingChangesNoFinding(t *testing.T) {
	for _, fault := range oneFaultPerRule() {
		t.Run(fault.Name, func(t *testing.T) {
			t.Parallel()
			tree := fixture.New(t, slices.Concat(fault.Base, fault.Edits)...)
			plain := essence(lintMiniature(t, tree))
			if got := essence(lintMiniature(t, rewrite(rewrite(tree, reformat), saveOnWindows))); !slices.Equal(got, plain) {
				t.Errorf("reformatted: got %q, want %q", got, plain)
			}

			// The new name is as long as the old one, so the same misspellings stay near.
			renamer := strings.NewReplacer("MyISA", "OtHER", "myisa", "other", "MYISA", "OTHER", "Myisa", "Other", "MyIsa", "OtHer")
			renamed := fixture.Tree{}
			for name, text := range tree {
				renamed[renamer.Replace(name)] = renamer.Replace(text)
			}
			place := renamed.Mount(t)
			place.Backend = place.Path("../OtHER")
			want := strings.Split(renamer.Replace(strings.Join(plain, "\n")), "\n")
			slices.Sort(want)
			if got := essence(lintAt(t, place, "")); !slices.Equal(got, want) {
				t.Errorf("renamed: got %q, want %q", got, want)
			}
		})
	}
}

func TestFileCutAnywhereNeverCrashes(t *testing.T) {
	random, whole := seeded(), fixture.New(t)
	for _, name := range slices.Sorted(maps.Keys(whole)) {
		cuts := 2
		if !strings.HasPrefix(name, fixture.BackendDir) && !strings.Contains(name, "Triple") {
			cuts = random.IntN(12) / 11 // now and then, one of LLVM's own
		}
		for range cuts {
			cut := random.IntN(len(whole[name]) + 1)
			t.Run(fmt.Sprint(path.Base(name), "@", cut), func(t *testing.T) {
				t.Parallel()
				tree := maps.Clone(whole)
				tree[name] = tree[name][:cut]
				for _, finding := range lintMiniature(t, tree).Findings {
					checkSpans(t, finding)
				}
			})
		}
	}
}

func checkSpans(t *testing.T, finding diag.Finding) {
	t.Helper()
	spans := []source.Span{finding.At.Span}
	for _, label := range finding.Related {
		spans = append(spans, label.Span)
	}
	for _, edit := range finding.Fix {
		spans = append(spans, edit.Span)
	}
	for _, span := range spans {
		if !span.Valid() || span.Start < 0 || span.Start > span.End || span.End > len(span.File.Text) {
			t.Errorf("%s has a span outside its file: %s", finding.Rule, finding.Message)
		}
	}
}

func TestEveryRunGivesTheSameFindingsInTheSameOrder(t *testing.T) {
	for _, fault := range oneFaultPerRule()[:10] {
		tree := fixture.New(t, slices.Concat(fault.Base, fault.Edits)...)
		// A second mistake, so that there is an order.
		tree[fixture.TreePath("Unlisted.cpp")] = "#include \"llvm/Absent.h\"\n"
		report := func() (lines []string) {
			result := lintMiniature(t, tree)
			for _, finding := range result.Findings {
				lines = append(lines, result.describe(finding)+finding.Help)
			}
			return append(lines, fmt.Sprint(result.Skips))
		}
		for first, run := report(), 0; run < 3; run++ {
			if again := report(); !slices.Equal(again, first) {
				t.Errorf("%s: got %q, then %q", fault.Name, first, again)
			}
		}
	}
}
