package tdscan

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"backendlint/internal/source"
)

// readEverything calls every getter, and checks that each span lies in its file.
func readEverything(t *testing.T, set *Set) {
	t.Helper()
	check := func(span source.Span) {
		if !span.Valid() || span.Start < 0 || span.Start > span.End || span.End > len(span.File.Text) {
			t.Errorf("the span %d-%d is outside its file", span.Start, span.End)
		}
	}
	for _, p := range set.Problems() {
		if check(p.Span); p.Message == "" || strings.Contains(p.Message, "\n") || !set.InUserFile(p.Span) {
			t.Errorf("%q is not one line about a user's file", p.Message)
		}
		for _, label := range p.Related {
			check(label.Span)
		}
	}
	const enough = 200
	for _, r := range set.Records()[:min(enough, len(set.Records()))] {
		for _, site := range r.Sites() {
			check(site.Name)
		}
		for _, class := range r.Superclasses() {
			if !r.IsA(class) || len(set.Derived(class)) == 0 {
				t.Errorf("%s is and is not a %s", r.Name(), class)
			}
		}
		for _, field := range r.Fields() {
			if v := r.Field(field); v.State() == Absent || v.String() == "" {
				t.Errorf("%s lists the field %s, and lacks it", r.Name(), field)
			}
			r.Bits(field)
			check(r.Where(field))
			if edit, ok := r.SetField(field, "0"); ok {
				check(edit.Span)
			}
		}
	}
}

// survive evaluates text as the user's and as LLVM's, with no file on disk.
func survive(t *testing.T, dir, text string) {
	t.Helper()
	if strings.Contains(text, `"/`) || strings.Contains(text, "../") {
		return // an include must not reach outside dir
	}
	cache := NewCache(source.NewFS().With(split(dir, text)))
	for _, user := range []bool{true, false} {
		options := optionsIn(dir)
		options.IsUser = func(path string) bool { return user && filepath.Dir(path) == dir }
		set, err := cache.Load(options)
		if err != nil {
			t.Fatal(err)
		}
		if readEverything(t, set); len(set.Records()) < 1000 {
			dumpOf(t, set)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, options := range fixtures(f) {
		f.Add(read(f, options.Root))
	}
	for _, test := range mistakes {
		f.Add(prelude + test.text)
	}
	for _, test := range otherVersions {
		f.Add(test.text)
	}
	f.Add(backend)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) { survive(t, dir, text) })
}

func TestCutOrEditAnywhere(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir() //nolint:gosec // a seeded test
	for _, options := range fixtures(t) {
		text := read(t, options.Root)
		for range 150 {
			at := random.IntN(len(text))
			survive(t, dir, text[:at])
			once, _ := mutate(random, text)
			twice, _ := mutate(random, once)
			survive(t, dir, twice)
		}
	}
}
