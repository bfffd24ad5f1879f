package tdscan

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"backendlint/internal/source"
)

// tree writes files, of which main.td is the root and those under llvm/ are not the user's.
// The text holds them one after another, each but the root after a line "-- name --".
func tree(tb testing.TB, text string) Options {
	tb.Helper()
	dir := tb.TempDir()
	for path, file := range split(dir, text) {
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			tb.Fatal(err)
		}
		write(tb, path, file.Text)
	}
	return optionsIn(dir)
}

func split(dir, text string) source.Overlay {
	files := source.Overlay{}
	for i, part := range strings.Split(text, "\n-- ") {
		name := "main.td"
		if i > 0 {
			name, part, _ = strings.Cut(part, " --\n")
		}
		files.Set(filepath.Join(dir, name), part+"\n")
	}
	return files
}

func optionsIn(dir string) Options {
	return Options{
		Root: filepath.Join(dir, "main.td"), IncludeDirs: []string{dir},
		IsUser: func(path string) bool { return !source.Within(filepath.Join(dir, "llvm"), path) },
	}
}

func loadText(tb testing.TB, text string) *Set {
	tb.Helper()
	return mustLoad(tb, tree(tb, text))
}

func fixtures(tb testing.TB) []Options {
	tb.Helper()
	dir, _ := filepath.Abs("testdata")
	paths, _ := filepath.Glob(filepath.Join(dir, "*.td"))
	if len(paths) == 0 {
		tb.Fatal("no fixtures")
	}
	var all []Options
	for _, path := range paths {
		all = append(all, Options{Root: path, IncludeDirs: []string{dir}})
	}
	return all
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func dumpOf(tb testing.TB, set *Set, classes ...string) []byte {
	tb.Helper()
	var text bytes.Buffer
	if err := set.WriteJSON(&text, classes...); err != nil {
		tb.Fatal(err)
	}
	return text.Bytes()
}

func TestFixturesEqualTblgen(t *testing.T) {
	for _, options := range fixtures(t) {
		t.Run(filepath.Base(options.Root), func(t *testing.T) {
			set := mustLoad(t, options)
			wantClean(t, set)
			if text := dumpOf(t, set); !json.Valid(text) || bytes.Contains(text, []byte(`"unknown"`)) {
				t.Errorf("the dump is not JSON, or has unknown values:\n%s", text)
			}
			wantSameRecords(t, set, dumpOf(t, set), referenceDump(t, tblgen(t, "22"), options))
		})
	}
}

func TestInstalledFilesEqualTblgen(t *testing.T) {
	program, err := filepath.EvalSymlinks(tblgen(t, "22"))
	if err != nil {
		t.Fatal(err)
	}
	include := filepath.Join(program, "../../include")
	for _, name := range []string{"Target/Target.td", "IR/Attributes.td", "IR/RuntimeLibcalls.td", "Frontend/OpenMP/OMP.td"} {
		t.Run(name, func(t *testing.T) {
			options := Options{Root: filepath.Join(include, "llvm", name), IncludeDirs: []string{include}}
			if _, err := os.Stat(options.Root); err != nil {
				lacking(t, "LLVM 22's headers are not installed")
			}
			set := mustLoad(t, options)
			wantClean(t, set)
			wantSameRecords(t, set, dumpOf(t, set), referenceDump(t, program, options))
		})
	}
}

// oldHeader makes the tree an LLVM whose Record.h holds just these words.
func oldHeader(words string) string { return "\n-- llvm/TableGen/Record.h --\n" + words }

// These are forms that llvm-tblgen 22 does not have, so the answers are from the Programmer's Reference.
var otherVersions = []struct{ name, text, field, want string }{
	{"sort", `def X { list<string> v = !sort(s, ["ccc", "a", "bb", "d"], !size(s)); }`, "v", `["a", "d", "bb", "ccc"]`},
	{"switch", `class C<int n> { string v = !switch(n, 1: "one", 2: "two", "many"); } def X : C<2>;`, "v", `"two"`},
	{"switch default", `def X { string v = !switch("k", "a": "one", "many"); }`, "v", `"many"`},
	{"append", `class C { list<int> v = [2]; } let prepend v = [1] in def X : C { let append v = [3]; }`, "v", "[1, 2, 3]"},
	{"append to unset", `class C { string v; } def X : C { let append v = "a"; let prepend v = "b"; }`, "v", `"ba"`},
	{"append to dag", `def op; class C { dag v = (op 1); } def X : C { let append v = (op 2); }`, "v", "(op 1, 2)"},
	{"field named append", `class C { int append; } def X : C { let append = 1; }`, "append", "1"},
	{"getop", `def a; def b; def X { dag v = !setop((a 1), !getop((b))); }`, "v", "(b 1)"},
	{"later keywords as names", `def if; def dump; def X { dag v = (if dump); }`, "v", "(if dump)"},
	{"enclosing let with a range in braces", `class C { bits<2> v = 0; } let v{1} = 1 in def X : C;`, "v", "{ 1, 0 }"},
	{"include in a list", "def X { list<int> v = [1,\ninclude \"a.td\"\n, 4]; }\n-- a.td --\n2,\n#ifdef NO\n9,\n#endif\n3 // end", "v",
		"[1, 2, 3, 4]"},
	{"block closed in another file", "class C { int v; }\ninclude \"a.td\"\ndef X : C;\ninclude \"b.td\"\n-- a.td --\nlet v = 7 in " +
		"{\n-- b.td --\n}", "v", "7"},
	{"shift past the word", "def X { int v = !shl(1, 65); }" + oldHeader("isConcrete"), "v", "2"},
	{"leading paste", `def X { string v = "a"##"b"; }` + oldHeader("isConcrete"), "v", `"ab"`},
	{"untyped defm argument", `class A; def b; def op; multiclass M<A a> { def X { dag v = (op a); } } defm "" : M<b>;` +
		oldHeader("isConcrete"), "v", "(op b)"},
	{"omitted argument", `class C<int a, int b> { int r = a; } def X { int v = C<1>.r; }` + oldHeader("isConcrete AssertionInfo"), "v", "1"},
	{"pasted name has no prefix", `multiclass M<string s> { def ""#s { string v = NAME; } } multiclass N { defm B : M<"X">; } defm A : N;` +
		oldHeader(""), "v", `"A"`},
}

func TestOtherVersions(t *testing.T) {
	for _, test := range otherVersions {
		t.Run(test.name, func(t *testing.T) {
			set := loadText(t, test.text)
			wantClean(t, set)
			if got := set.Record("X").Field(test.field).String(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestLineEndsChangeNothing(t *testing.T) {
	for _, options := range fixtures(t) {
		text := read(t, options.Root)
		if !bytes.Equal(dumpOf(t, loadText(t, text)), dumpOf(t, loadText(t, "/* caf\xe9 */"+strings.ReplaceAll(text, "\n", "\r\n")))) {
			t.Errorf("%s gives other records with CRLF and a Latin-1 comment", options.Root)
		}
	}
}

func TestMacrosSelectText(t *testing.T) {
	options := tree(t, "#ifdef BIG\ndef Big;\n#else\ndef Small;\n#endif")
	cache := NewCache(source.NewFS())
	for macro, want := range map[string]string{"BIG": "Big", "OTHER": "Small"} {
		options.Macros = []string{macro}
		set, err := cache.Load(options)
		if err != nil || len(set.Records()) != 1 || set.Record(want) == nil {
			t.Errorf("with %s, want only %s; error: %v", macro, want, err)
		}
	}
}

func TestGuardEndsCycle(t *testing.T) {
	set := loadText(t, "#ifndef MAIN\n#define MAIN\ninclude \"main.td\"\ndef A;\n#endif")
	wantClean(t, set)
	want(t, "records", len(set.Records()), 1)
}

func TestDeferredFileChangesNoResult(t *testing.T) {
	const library = `
-- llvm/all.td --
class Intrinsic;
include "llvm/other.td"
-- llvm/other.td --
class Helper;
def int_other_abs : Intrinsic;
foreach i = 0...1 in def int_other_#i : Intrinsic;`
	for text, isNeeded := range map[string]bool{
		`def A;`: false,
		`def A { int n = !exists<Intrinsic>("B"); }`:           false,
		`def A { int n = !exists<Intrinsic>("int_other_1"); }`: true,
		`def A { int n = !size(!instances<Intrinsic>()); }`:    true,
		`def A { Intrinsic i = int_other_1; }`:                 true,
		`def A : Helper;`:                                      true,
		`def A : Helpr;`:                                       true,
		`class Helper { int n; } def A;`:                       true,
		`def int_other_0; def A;`:                              true,
	} {
		options := tree(t, "include \"llvm/all.td\"\n"+text+library)
		whole := mustLoad(t, options)
		options.Defer = func(path string) bool { return filepath.Base(path) == "other.td" }
		set := mustLoad(t, options)
		if len(set.Problems()) != len(whole.Problems()) || set.Record("A").Field("n").String() != whole.Record("A").Field("n").String() {
			t.Errorf("%s: got %v, want %v", text, set.Problems(), whole.Problems())
		}
		if got := len(set.Derived("Intrinsic")) > 0; got != isNeeded || !set.Record("int_other_1").IsA("Intrinsic") {
			t.Errorf("%s: evaluated is %v, int_other_1 is %v", text, got, set.Record("int_other_1"))
		}
	}
}

func TestMissingRoot(t *testing.T) {
	_, err := NewCache(source.NewFS()).Load(optionsIn(t.TempDir()))
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestDumpOfOneClass(t *testing.T) {
	names := slices.Sorted(maps.Keys(readDump(dumpOf(t, loadText(t, "class A; class B; def a : A; def b : B; def c : A;"), "A")).records))
	if !slices.Equal(names, []string{"a", "c"}) {
		t.Errorf("got %v", names)
	}
}

// Run under the race detector, this shows that sets share nothing unguarded.
func TestConcurrentUse(t *testing.T) {
	cache := NewCache(source.NewFS())
	var wait sync.WaitGroup
	for _, options := range slices.Repeat(fixtures(t), 2) {
		wait.Go(func() {
			options.IsUser = func(string) bool { return false } // so that all is left to the readers
			set, err := cache.Load(options)
			if err != nil {
				t.Error(err)
				return
			}
			for range 3 {
				wait.Go(func() { readEverything(t, set) })
			}
		})
	}
	wait.Wait()
}
