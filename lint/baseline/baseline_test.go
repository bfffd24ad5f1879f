package baseline

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"backendlint/internal/diag"
)

func add(path string, findings ...diag.Finding) error {
	return Update(path, func(old []Entry) []Entry { return append(old, EntriesOf(findings)...) })
}

func TestABaselineAcceptsOnlyAsManyAsItRecorded(t *testing.T) {
	path, finding := filepath.Join(t.TempDir(), "b.json"), diag.Finding{Backend: "Toy", Rule: "r", Subject: "caf\xe9"}
	if err := add(path, finding, finding); err != nil {
		t.Fatal(err)
	}
	entries, err := Read(path)
	if err != nil || len(entries) != 1 {
		t.Fatal(entries, err)
	}
	matcher := NewMatcher(entries)
	for i, want := range []bool{true, true, false} {
		if got, _ := matcher.Take(finding); got != want {
			t.Errorf("taking number %d should be %v", i+1, want)
		}
	}
}

func TestAMergedFindingIsKnownByEachMember(t *testing.T) {
	merged := func(subject string, members ...string) diag.Finding {
		return diag.Finding{Subject: subject, Members: members}
	}
	for name, test := range map[string]struct {
		recorded  []diag.Finding
		now       diag.Finding
		accepted  bool
		added     []string
		unmatched int
	}{
		"one is cured":           {[]diag.Finding{merged("A B C", "A", "B", "C")}, merged("B C", "C", "B"), true, nil, 0},
		"one joins":              {[]diag.Finding{merged("A", "A", "B")}, merged("A", "A", "B", "C"), false, []string{"C"}, 0},
		"all are others":         {[]diag.Finding{merged("A", "A", "B")}, merged("C", "C", "D"), false, nil, 1},
		"recorded by subject":    {[]diag.Finding{merged("A")}, merged("A", "A", "B"), true, nil, 0},
		"recorded when separate": {[]diag.Finding{merged("A"), merged("B")}, merged("both", "A", "B"), true, nil, 0},
		"only one is left":       {[]diag.Finding{merged("both", "A", "B")}, merged("B"), true, nil, 0},
	} {
		matcher := NewMatcher(EntriesOf(test.recorded))
		accepted, added := matcher.Take(test.now)
		if accepted != test.accepted || !slices.Equal(added, test.added) || len(matcher.Unmatched()) != test.unmatched {
			t.Errorf("%s: got %v, %v and %v", name, accepted, added, matcher.Unmatched())
		}
	}
}

func TestUpdatesAtOnceLoseNothing(t *testing.T) {
	const writers = 16
	path := filepath.Join(t.TempDir(), "b.json")
	var group errgroup.Group
	for i := range writers {
		group.Go(func() error { return add(path, diag.Finding{Backend: strconv.Itoa(i)}) })
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	if entries, err := Read(path); len(entries) != writers {
		t.Errorf("got %d entries and %v", len(entries), err)
	}
}

func TestReadRefusesOtherFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "b.json")
	for text, want := range map[string]string{
		`{"version": 3, "findings": {}}`: "up to version 2", "{}": "has no version", "int x;": "is not a baseline",
	} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
