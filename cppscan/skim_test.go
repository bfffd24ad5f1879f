package cppscan

import (
	"slices"
	"strings"
	"testing"

	"backendlint/internal/source"
)

const skimmed = `#include "llvm/A.h"
#define HANDLE(N) STRICT_##N, Hidden
namespace llvm {
class Forward;
class LLVM_ABI Widget final : public detail::Base<int, Arg>, Other {
  using Alias = int; // Prose
  typedef void (*Callback)(int);
  enum Kind { Inner = Outer::Borrowed };
#include "llvm/Kinds.def"
};
enum Loose { Open };
enum class Tight { Shut };
namespace cl { enum Flag { Optional }; }
template <typename Param, typename... Pack> void run(Param P) { P.call("Text", Type::make()); }
}`

func TestSkimRoles(t *testing.T) {
	skim := SkimWords(source.NewFile("a.h", skimmed))
	for _, test := range []struct {
		role        Role
		have, lacks string
	}{
		{Mentioned, "Widget Hidden call", "Prose Text"},
		{Bare, "Widget P", "call make Borrowed"},
		{Introduced, "Forward Widget Alias Callback Kind Param Pack cl", "Other LLVM_ABI Inner"},
		{Defined, "Widget Kind Tight cl", "Forward Alias Param"},
		{Aliased, "Alias Callback", "Widget"},
		{Declared, "run P Inner HANDLE", "call Type"},
		{Global, "Widget Open run", "Shut Optional Inner Param"},
		{InMacro, "Hidden", "Widget"},
		{Quoted, "Text", "Widget"},
	} {
		for word := range strings.FieldsSeq(test.have + " " + test.lacks) {
			if want := slices.Contains(strings.Fields(test.have), word); skim.Has(KeyOf(word), test.role) != want {
				t.Errorf("role %b of %s: want %v", test.role, word, want)
			}
		}
	}
	widget := skim.Regions[1]
	if !slices.Equal(widget.Bases, []string{"Base", "Other"}) {
		t.Errorf("bases: %v", widget.Bases)
	}
	if !skim.Holds(widget, "Inner") || skim.Holds(widget, "Borrowed") || skim.Holds(widget, "Open") {
		t.Error("Widget holds Inner, and neither Borrowed nor Open")
	}
	if llvm := skim.Regions[0]; !skim.Holds(llvm, "Widget") || !skim.Holds(llvm, "Open") || skim.Holds(llvm, "Inner") || skim.Holds(llvm, "Shut") {
		t.Error("llvm holds Widget and Open, and neither Inner nor Shut")
	}
	if !slices.Contains(skim.Stems("STRICT_FADD"), "FADD") || len(skim.Includes) != 2 {
		t.Errorf("stems %v, includes %v", skim.Stems("STRICT_FADD"), skim.Includes)
	}
}

func TestSkimReferences(t *testing.T) {
	skim := SkimReferences(source.NewFile("a.cpp", "void f(const llvm::Thing &T) { T.size(); T.size(); g(A::B::C, Vec<int>::npos); }"))
	want := []Reference{
		{Kind: ScopeReference, Name: "llvm"}, {Kind: TypeReference, Name: "Thing"}, {Kind: MethodReference, Name: "size"},
		{Kind: ScopeReference, Name: "A"}, {MemberReference, "B", "A", "A"}, {MemberReference, "C", "B", "A"}, {Kind: TypeReference, Name: "Vec"},
	}
	if !slices.Equal(skim.References, want) {
		t.Errorf("got %v", skim.References)
	}
}

func TestSkimOfEveryPrefixStaysInside(t *testing.T) {
	for end := range len(skimmed) {
		for _, region := range SkimReferences(source.NewFile("a.h", skimmed[:end])).Regions {
			if region.Start > region.End || region.End > end {
				t.Fatalf("cut at %d: %s is at %v", end, region.Name, region)
			}
		}
	}
}

func TestShape(t *testing.T) {
	shape := func(text string) string { return Scan(source.NewFile("a.h", text)).Named("f")[0].Shape() }
	declared := shape("struct S { virtual const T *f(A &a, unsigned n = g(1, 2), B<C> = {}) const override; };")
	for text, want := range map[string]bool{
		"const T *S::f(A &x, unsigned, B<C> b) const {}":       true,
		"const T *S::f(A &x, unsigned, B<C> b) {}":             false,
		"const T *S::f(A &x, unsigned long, B<C> b) const {}":  false,
		"const T *S::f(const A &x, unsigned, B<C> b) const {}": false,
		"T *S::f(A &x, unsigned, B<C> b) const {}":             false,
	} {
		if (shape(text) == declared) != want {
			t.Errorf("%s: %q against %q", text, shape(text), declared)
		}
	}
}

func TestBracesDependOnPreprocessor(t *testing.T) {
	for text, want := range map[string]bool{
		"#ifndef G\n#define G\nvoid f() {\n#endif\n":   false,
		"void f() {\n#ifdef A\n{ }\n#endif\n":          false,
		"#ifdef A\nif (a) {\n#endif\n":                 true,
		"#if A\nvoid f() {\n#else\nvoid g() {\n#endif": true,
		"#define OPEN {\nvoid f() OPEN }\n":            true,
	} {
		if Scan(source.NewFile("a.h", text)).BracesDependOnPreprocessor() != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func BenchmarkSkim(b *testing.B) {
	src := source.NewFile("a.h", strings.Repeat(skimmed+"\n", 200))
	b.SetBytes(int64(len(src.Text)))
	for b.Loop() {
		SkimWords(src)
	}
}
