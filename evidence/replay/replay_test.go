package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/corpus"
	"backendlint/evidence/fixture"
)

func TestABugIsCaughtWhenItsFixEndsAFindingThatNamesIt(t *testing.T) {
	clones := t.TempDir()
	clone := filepath.Join(clones, "owner+name")
	commit := func(edits ...fixture.Edit) {
		if err := os.RemoveAll(filepath.Join(clone, "llvm")); err != nil {
			t.Fatal(err)
		}
		if err := fixture.New(t, edits...).Save(filepath.Join(clone, "llvm")); err != nil {
			t.Fatal(err)
		}
		for _, args := range []string{"init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm change"} {
			if printed, err := git(clone, strings.Fields(args)...).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, printed)
			}
		}
	}
	lasting := fixture.Replace("MyISARegisterInfo.cpp", "  Reserved.set(MyISA::SP);\n", "")
	commit(lasting, fixture.Replace("MyISATargetMachine.cpp", "  initAsmInfo();\n", ""), fixture.Create("Stray.cpp", "int stray;\n"))
	commit(lasting)

	var out strings.Builder
	var bugs []bug
	for _, name := range []string{"initAsmInfo", "Stray.cpp", "SP", "initAsm"} {
		bugs = append(bugs, bug{"1", "owner/name", "HEAD", "llvm/" + fixture.BackendDir, "-", "yes", []string{name}, name})
	}
	if err := (replay{clones: clones, out: &out}).run(bugs); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`^caught.*\ncaught.*\nmissed.*\nmissed.*\n.*yes: caught 2 of 4\n`).MatchString(out.String()) {
		t.Errorf("got:\n%s", &out)
	}
}

func TestTheListIsWellFormed(t *testing.T) {
	bugs, err := parseBugs(bugTable)
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range bugs {
		hasLLVM := strings.Contains(b.backend, "lib/Target/") ||
			slices.ContainsFunc(corpus.Trees(), func(tree corpus.Tree) bool { return tree.Name == b.against })
		if len(b.fix) != 40 || !hasLLVM || !slices.Contains([]string{"yes", "maybe", "no"}, b.detectable) || slices.Contains(b.names, "") {
			t.Errorf("%+v", b)
		}
	}
}
