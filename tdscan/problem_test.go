package tdscan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const prelude = `class Reg<string name, bits<4> code_ = 0> { string Name = name; bits<4> Code = code_; }
class Inst { field bits<8> Inst; bit isCall = 0; list<Reg> Defs = []; dag Ins; }
def R0 : Reg<"r0">;
def ins;
multiclass Two<int n> { def a : Inst; def b : Inst { int N = n; } }
`

// mistakes each give one problem, at the text given, and llvm-tblgen refuses them in our words.
var mistakes = []struct {
	text       string
	kind       ProblemKind
	at         string
	suggestion string
}{
	{"def A : Inst\ndef B : Inst;", Syntax, "t", ""},
	{"def A : Inst { let isCall = 1 }", Syntax, "1", ""},
	{"def A : Inst { let isCall = 1; };", Syntax, ";", ""},
	{"def A : Inst { isCall = 1; }\ndef B { Inst i = A; }", Syntax, "isCall", ""},
	{"def A : Inst { let isCall = 1;\ndef B : Inst;", Syntax, "{", ""},
	{"def A : Inst {\n  let isCall = 1;\nlet isCall = 1 in def B : Inst;", Syntax, "{", ""},
	{"let isCall = 1 in {\ndef A : Inst;", Syntax, "{", ""},
	{"let isCall = 1 {\ndef A : Inst;\n}\ndef B { Inst i = A; }", Syntax, "def", ""},
	{"def A : Inst\n  let isCall = 1;\n}\ndef B { Inst i = A; }", Syntax, "let", ""},
	{"def A : Reg<\ninclude \"a.td\"\n-- a.td --\nclass C;", Syntax, "include", ""},
	{"let Defs = [] in def A : Inst;", TypeMismatch, "[]", ""},
	{"class C<bit b> { bits<2> v = b{1-0}; }", TypeMismatch, "b{1-0}", ""},
	{"def A : Inst; }", Syntax, "}", ""},
	{"multiclass M { def x : Inst;\nclass C;\ndef c : C;", Syntax, "{", ""},
	{"multiclass M {}", Syntax, "{", ""},
	{"multiclass M { def x : Reg<; }\ndefm A : M;\ndef B { Inst i = Ax; }", Syntax, ";", ""},
	{"class C<int a { int b = a; }\ndef A : C<1>;\ndef B : C<2> { let b = 1; }", Syntax, "{", ""},
	{"def R1 : Reg<\"r1>;\ndef A : Inst { let Defs = [R1]; }", Syntax, "\"r1>;", ""},
	{`def R1 : Reg<"\q">;`, Syntax, `"\q"`, ""},
	{"deff R1 : Reg<\"r1\">;\ndef A : Inst { let Defs = [R1]; }", Syntax, "deff", ""},
	{"def A : Inst { let Ins = (ins R0:a); }", Syntax, "a", ""},
	{"def A : Inst { let Ins = (ins R0:$a R0:$b); }", Syntax, "R0", ""},
	{"def A : Inst { let Ins = (ins, R0:$a); }", Syntax, ",", ""},
	{"def A { int i = 99999999999999999999; }", Syntax, "99999999999999999999", ""},
	{"def A { string s = “a”; }", Syntax, "“", ""},
	{"def A { code c = [{ a; }", Syntax, "[{ a; }", ""},
	{"def A { string s = \"a\"##\"b\"; }", Syntax, "#", ""},
	{"def A { int i = !sub(1); }", Syntax, "!sub", ""},
	{"def A; /* open", Syntax, "/* open", ""},
	{"#ifdef X\ndef A;", Syntax, "#ifdef X", ""},
	{"#endif", Syntax, "#endif", ""},
	{"class C<int a, string b, dag c>; def A : C<\"b\", (ins)>;", TypeMismatch, `"b"`, ""},
	{"class C<int a> { int i = b; } def A : C<1, 2>; def B : C<3, 4>;", UndefinedName, "b", ""},
	{"Inst {\n  let isCall = 1;\n  let Defs = [];\n}", Syntax, "Inst", ""},
	{"def A { int i = !shl(1, 64); }", BadValue, "!shl(1, 64)", ""},
	{"class C { bits<2> v = 0; } def A : C { let v<1> = 1; }", Syntax, "<", ""},
	{"class C { bits<2> v = 0; } let v{1} = 1 in def A : C;" + oldHeader("isConcrete INITIALIZED"), Syntax, "{1}", "v<1>"},
	{"foreach i = [1, 2] in def A # i { Reg r = !cast<Reg>(\"Q\" # i); }", UndefinedName, `!cast<Reg>("Q" # i)`, ""},
	{"class C<string n> { Reg r = !cast<Reg>(n); } def A { C c = C<\"Q\">; }", UndefinedName, "!cast<Reg>(n)", ""},
	{"def A { list<Reg> l = [\ninclude \"a.td\"\n]; }\n-- a.td --\nR0, Q", UndefinedName, "Q", ""},
	{"include \"a.td\"\n-- a.td --\n\xef\xbb\xbfdef A;", BOM, "\xef\xbb\xbf", ""},
	{"include \"Reg.td\"\ndef A : Wide { let Defs = [R1, R2]; }\n-- Regs.td --\n", MissingInclude, `"Reg.td"`, "Regs.td"},
	{"def A : Instr { let isCall = 1; }\ndef B : Instr;\ndef C { Inst i = A; }", UndefinedClass, "Instr", "Inst"},
	{"class C : Instr;\ndef A : C { let isCall = 1; }\ndef B { Inst i = A; int j = A.isCall; }", UndefinedClass, "Instr", "Inst"},
	{"defm A : Tow<1>;\ndef B { Inst i = Aa; }", UndefinedClass, "Tow", ""},
	{"defm A : Inst;", UndefinedClass, "Inst", ""},
	{"def A : Two<1>;", UndefinedClass, "Two", ""},
	{"def A : Wide; def B : Narrow;\n-- Formats.td --\nclass Wide; class Narrow;", UndefinedClass, "Wide", ""},
	{"def A : Wide; def B : Narrow;\ninclude \"Formats.td\"\n-- Formats.td --\nclass Wide; class Narrow;", UndefinedClass, "Wide", ""},
	{"def A : Inst { let Defs = [r0]; }\ndef B : Inst { let Defs = [r0]; }", UndefinedName, "r0", "R0"},
	{"class C<int width> { int w = widt; }", UndefinedName, "widt", "width"},
	{"multiclass M { def x { Inst i = !cast<Inst>(NAME # \"c\"); } }\ndefm A : M;", UndefinedName, `!cast<Inst>(NAME # "c")`, ""},
	{"def A { Reg r = !cast<Reg>(\"R1\"); }\ndef R1 : Reg<\"r1\">;", UndefinedName, `!cast<Reg>("R1")`, ""},
	{"def R1 : Reg { let Code = 1; }", TemplateArguments, "Reg", ""},
	{"def R1 : Reg<\"a\", 1, 2>;", TemplateArguments, `Reg<"a", 1, 2>`, ""},
	{"def R1 : Reg<nam = \"a\">;", TemplateArguments, "nam", "name"},
	{"def R1 : Reg<\"a\", name = \"b\">;", TemplateArguments, `name = "b"`, ""},
	{"defm A : Two;", TemplateArguments, "Two", ""},
	{"def A { Reg r = Reg<>; }", TemplateArguments, "Reg<>", ""},
	{"def R0 : Reg<\"again\">;", Duplicate, "R0", ""},
	{"foreach i = 0...9 in def A;", Duplicate, "A", ""},
	{"def Aa;\ndefm A : Two<1>;", Duplicate, "A", ""},
	{"class Inst;", Duplicate, "Inst", ""},
	{"multiclass Two { def c; }", Duplicate, "Two", ""},
	{"defvar v = 1; defvar v = 2;", Duplicate, "v", ""},
	{"class C : Inst;\ndef A : C, Inst;", Duplicate, "Inst", ""},
	{"def A : Inst { let isCal = 1; }", UnknownField, "isCal", "isCall"},
	{"let isCal = 1 in { def A : Inst; def B : Inst; }", UnknownField, "isCal", "isCall"},
	{"let isCal = 1 in defm A : Two<1>;", UnknownField, "isCal", "isCall"},
	{"def A { string s = R0.Nam; }", UnknownField, "Nam", "Name"},
	{"def R1 : Reg<1>;", TypeMismatch, "1", ""},
	{"def R1 : Reg<\"a\", 0b101>;", TypeMismatch, "0b101", ""},
	{"def R1 : Reg<\"a\", 16>;", TypeMismatch, "16", ""},
	{"foreach i = 0...16 in def X # i : Reg<\"a\", i>;", TypeMismatch, "i", ""},
	{"def A : Inst { let isCall = 2; }", TypeMismatch, "2", ""},
	{"let isCall = 2 in def A : Inst;", TypeMismatch, "2", ""},
	{"def A : Inst { let isCall = \"yes\"; }", TypeMismatch, `"yes"`, ""},
	{"def A : Inst { let Defs = R0; }", TypeMismatch, "R0", ""},
	{"def A : Inst { let Defs = [ins]; }", TypeMismatch, "[ins]", ""},
	{"def A : Inst { let Defs = [R0, 1]; }", TypeMismatch, "1", ""},
	{"def A : Inst { bits<3> r; let Inst{3-0} = r; }", TypeMismatch, "r", ""},
	{"def A : Inst { bits<3> r; let Inst{3-0} = r{3-0}; }", TypeMismatch, "r{3-0}", ""},
	{"def A : Inst { let Inst{1, 1} = 0; }", TypeMismatch, "{1, 1}", ""},
	{"def A : Inst { let isCall{0} = 1; }", TypeMismatch, "isCall", ""},
	{"def A : Inst { bits<16> Inst; }", TypeMismatch, "Inst", ""},
	{"def A { int i = !add(1, \"a\"); }", TypeMismatch, `"a"`, ""},
	{"def A { int i = !if(1, 2, \"a\"); }", TypeMismatch, `"a"`, ""},
	{"def A { Inst i = !cast<Inst>(\"R0\"); }", TypeMismatch, `!cast<Inst>("R0")`, ""},
	{"defset list<Inst> S = { def A; }", TypeMismatch, "A", ""},
	{"class C<string Name> : Reg<Name> { let Name = Name; }", BadValue, "Name", ""},
	{"class C<int n> { int q = !div(1, n); } def A : C<0>;", BadValue, "!div(1, n)", ""},
	{"class C<int n> { int q = !cond(n: 1); } def A : C<0>;", BadValue, "!cond(n: 1)", ""},
	{"def A { int unset; int sum = !add(unset, 1); }", BadValue, "!add(unset, 1)", ""},
	{"def A { dag d = !con((ins), (R0)); }", BadValue, "!con((ins), (R0))", ""},
	{"assert !eq(1, 2), \"no\";", FailedAssert, "!eq(1, 2)", ""},
	{"include \"llvm/C.td\"\ndef A : C<9>;\n-- llvm/C.td --\nclass C<int n> { assert !lt(n, 4), \"large\"; }", FailedAssert, "A", ""},
	{"class C<int n> { int v = n; assert !lt(n, 4), \"large\"; }\ndef A { int v = C<5>.v; }", FailedAssert, "!lt(n, 4)", ""},
}

func describe(problems []Problem) []string {
	var lines []string
	for _, p := range problems {
		lines = append(lines, fmt.Sprintf("%s at %q: %s", p.Kind, p.Span.Text(), p.Message))
	}
	return lines
}

func TestOneMistakeOneProblem(t *testing.T) {
	for _, test := range mistakes {
		t.Run(test.text, func(t *testing.T) {
			options := tree(t, prelude+test.text)
			problems := mustLoad(t, options).Problems()
			if len(problems) != 1 || problems[0].Kind != test.kind || problems[0].Span.Text() != test.at {
				t.Fatalf("got %q, want one %s at %q", describe(problems), test.kind, test.at)
			}
			if test.suggestion != "" && problems[0].Suggestion != test.suggestion {
				t.Errorf("suggests %q, want %q", problems[0].Suggestion, test.suggestion)
			}
			output, err := tblgenCommand(t, tblgen(t, "22"), "-null-backend", options).CombinedOutput()
			if err == nil || !strings.Contains(string(output), problems[0].Tblgen) {
				t.Errorf("llvm-tblgen should refuse it with %q, but says: %s", problems[0].Tblgen, output)
			}
		})
	}
}

func TestIndependentMistakesAllShow(t *testing.T) {
	set := loadText(t, prelude+`
def A : Inst { let isCall = 1 }
def B : Instr;
def C : Inst { let Defs = [R9]; let isCall = 1; }
def D : Reg<>;
def E : Inst { let Ins = (ins R0:$a R0:$b); }
def F : Inst { let isCal = 1; }
def R0;
def Good : Inst { let isCall = 1; }`)
	var lines []int
	for _, p := range set.Problems() {
		lines = append(lines, p.Span.Line()-strings.Count(prelude, "\n")-1)
	}
	if slices.Sort(lines); !slices.Equal(lines, []int{1, 2, 3, 4, 5, 6, 7}) {
		t.Errorf("got %q", describe(set.Problems()))
	}
	for name, want := range map[string]State{"A": Present, "B": NotKnown, "C": Present, "E": NotKnown, "F": NotKnown, "Good": Present} {
		if _, got := set.Record(name).Bool("isCall"); got != want {
			t.Errorf("the state of %s.isCall is %d, want %d", name, got, want)
		}
	}
	if _, state := set.Record("C").List("Defs"); state != NotKnown || set.Complete() {
		t.Error("C.Defs must be unknown, and the set incomplete")
	}
}

func TestLLVMsTextIsNeverBlamed(t *testing.T) {
	set := loadText(t, `include "llvm/New.td"
def A : Computes; def B : Spelt { let novel = 1; } def C { Computes c = Made; }
-- llvm/New.td --
class Computes { int known = 1; int novel = !novel(1); }
class Spelt { map<int> novel; }
defnovel Made = 1;`)
	if len(set.Problems()) > 0 || len(set.Unknowns()) != 3 || set.Complete() {
		t.Errorf("got problems %q and unknowns %v", describe(set.Problems()), set.Unknowns())
	}
	if _, state := set.Record("A").Int("known"); state != Present {
		t.Error("A.known does not depend on the new operator")
	}
	if why := set.Record("A").Field("novel").Why(); !strings.Contains(why, "!novel") {
		t.Errorf("A.novel is unknown because %q", why)
	}
	if set.Record("B").Unknown() == "" {
		t.Error("B must be unknown")
	}
}

var excesses = []struct{ text, want string }{
	{`include "main.td"`, "includes itself"},
	{"class C<int n> { int v = C<!add(n, 1)>.v; } def A : C<0>;", "depth of recursion"},
	{"multiclass M { defm a : M; defm b : M; } defm A : M;", "depth of recursion"},
	{"foreach i = 0...99999999999 in def A # i;", "number of elements"},
	{"def A { list<int> l = !range(9223372036854775807); }", "number of elements"},
	{"def op; def A { dag d = !foldl((op), !range(99), d, i, (op d, d)); }", "number of elements"},
	{"def op; def A { dag d = !foldl((op), !range(9999), d, i, (op d)); }", "nesting of a value"},
	{`def A { string s = !foldl("a", !range(99), s, i, s # s); }`, "length of a string"},
	{"def A { bits<99999999> b; }", "number of bits"},
	{"defvar l = !range(9999); foreach i = l in foreach j = l in if !listremove(l, l)[0] then def A;", "evaluation steps"},
	{"def A { list<int> l = " + strings.Repeat("[", 9999), "nesting is deeper"},
	{strings.Repeat("if 1 then ", 9999), "nesting is deeper"},
}

func TestLimits(t *testing.T) {
	for _, test := range excesses {
		t.Run(test.want, func(t *testing.T) {
			set := loadText(t, test.text)
			if problems := set.Problems(); len(problems) != 1 || !strings.Contains(problems[0].Message, test.want) {
				t.Errorf("got %.300q", describe(problems))
			}
			if dump := dumpOf(t, set); !json.Valid(dump) || len(dump) > 1000 {
				t.Errorf("the dump is not short JSON: %.300s", dump)
			}
		})
	}
}
