// Replay measures backendlint on real bugs. For each row of bugs.tsv it lints the commit that fixed
// the bug and that commit's parent. The bug is caught when the fix ends an error or a warning that
// has one of the row's names in it.
//
//	go run ./evidence/replay -clones DIR -corpus DIR [-v] [COMMIT...]
//
// The clones are full ones, bare or not, each in a folder named owner+name. A repository that holds
// LLVM is linted against that very commit; another, against the tree of the corpus in its row.
//
// The column "detectable" says whether the sources alone show the bug: yes, maybe, or no where it
// takes knowledge of the hardware or of the algorithm. The labels are model-labelled. Give a new row
// its label and names before it is first linted, and never change them to suit a result.
package main

import (
	_ "embed"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"backendlint/evidence/corpus"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint"
)

//go:embed bugs.tsv
var bugTable string

type bug struct {
	set, repository, fix, backend, against, detectable string
	names                                              []string
	summary                                            string
}

func parseBugs(table string) ([]bug, error) {
	reader := csv.NewReader(strings.NewReader(table))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	var bugs []bug
	for _, row := range rows[1:] {
		bugs = append(bugs, bug{row[0], row[1], row[2], row[3], row[4], row[5], strings.Split(row[6], ","), row[7]})
	}
	return bugs, nil
}

func main() {
	log.SetFlags(0)
	r := replay{out: os.Stdout}
	flag.StringVar(&r.clones, "clones", "", "the folder of the clones")
	flag.StringVar(&r.corpus, "corpus", "", "the folder of the corpus")
	flag.BoolVar(&r.verbose, "v", false, "print each finding that a fix ends")
	set := flag.String("set", "", "replay only the bugs of this set")
	flag.Parse()
	bugs, err := parseBugs(bugTable)
	if err != nil {
		log.Fatal(err)
	}
	bugs = slices.DeleteFunc(bugs, func(b bug) bool {
		isNamed := slices.ContainsFunc(flag.Args(), func(commit string) bool { return strings.HasPrefix(b.fix, commit) })
		return flag.NArg() > 0 && !isNamed || *set != "" && b.set != *set
	})
	if r.clones == "" || r.corpus == "" || len(bugs) == 0 {
		log.Fatal("name -clones, -corpus, and no commit or set that bugs.tsv lacks; see go doc ./evidence/replay")
	}
	if err := r.run(bugs); err != nil {
		log.Fatal(err)
	}
}

type replay struct {
	clones, corpus string
	verbose        bool
	out            io.Writer
}

func (r replay) run(bugs []bug) error {
	dir, err := os.MkdirTemp("", "replay")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	tree := &checkout{dir: dir, blobs: map[string]string{}}
	type group struct{ set, detectable string }
	tried, caught := map[group]int{}, map[group]int{}
	var sets []string
	for _, b := range bugs {
		ended, err := r.endedBy(b, tree)
		if err != nil {
			return fmt.Errorf("%s of %s: %w", b.fix, b.repository, err)
		}
		verdict := "missed"
		if slices.ContainsFunc(ended, b.isNamedBy) {
			verdict = "caught"
			caught[group{b.set, b.detectable}]++
		}
		tried[group{b.set, b.detectable}]++
		sets = append(sets, b.set)
		fmt.Fprintf(r.out, "%s  %.10s  %-5s  %s\n", verdict, b.fix, b.detectable, b.summary)
		for i := 0; r.verbose && i < len(ended); i++ {
			fmt.Fprintf(r.out, "\t%s: %s\n", ended[i].Rule, ended[i].Message)
		}
	}
	for _, set := range slices.Compact(slices.Sorted(slices.Values(sets))) {
		for _, detectable := range []string{"yes", "maybe", "no"} {
			g := group{set, detectable}
			fmt.Fprintf(r.out, "set %s, detectable %s: caught %d of %d\n", set, detectable, caught[g], tried[g])
		}
	}
	return nil
}

// endedBy returns the errors and warnings that the parent of the fix has, and the fix has not.
func (r replay) endedBy(b bug, tree *checkout) ([]diag.Finding, error) {
	before, errBefore := r.lint(b, b.fix+"^", tree)
	after, errAfter := r.lint(b, b.fix, tree)
	for _, kept := range after {
		if i := slices.IndexFunc(before, func(f diag.Finding) bool { return wording(f) == wording(kept) }); i >= 0 {
			before = slices.Delete(before, i, i+1)
		}
	}
	return before, errors.Join(errBefore, errAfter)
}

func (r replay) lint(b bug, commit string, tree *checkout) ([]diag.Finding, error) {
	request := lint.Request{Paths: []string{filepath.Join(tree.dir, b.backend)}}
	paths := []string{b.backend}
	if root, _, isInTree := strings.Cut(b.backend, "lib/Target/"); isInTree {
		paths = []string{"cmake", "clang/include/clang/Basic", "clang/lib/Basic", "lld/ELF"}
		for _, part := range strings.Fields("CMakeLists.txt LLVMBuild.txt cmake include lib utils/TableGen utils/llvm-build") {
			paths = append(paths, root+part)
		}
	}
	for _, other := range corpus.Trees() {
		if other.Name == b.against {
			request.LLVM = filepath.Join(r.corpus, other.Folder, other.Path)
		}
	}
	if err := tree.switchTo(filepath.Join(r.clones, strings.Replace(b.repository, "/", "+", 1)), commit, paths); err != nil {
		return nil, err
	}
	outcome, err := lint.Run(source.NewFS(), request)
	if err != nil {
		return nil, err
	}
	var findings []diag.Finding
	for _, backend := range outcome.Backends {
		findings = append(findings, backend.Findings...)
	}
	// A rule that crashed at the fix would make its findings look ended.
	return slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Level == diag.Note }), errors.Join(outcome.Failures...)
}

var lineNumber = regexp.MustCompile(`:\d+`)

// wording is what a finding says, without the line numbers that any edit may change.
func wording(f diag.Finding) string {
	return lineNumber.ReplaceAllString(strings.Join([]string{f.Rule, f.Subject, f.Message, f.Help}, "\n"), "")
}

func (b bug) isNamedBy(f diag.Finding) bool {
	for _, name := range b.names {
		if regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).MatchString(wording(f)) {
			return true
		}
	}
	return false
}
