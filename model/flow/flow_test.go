package flow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"backendlint/cppscan"
	"backendlint/evidence/fixture"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

const prelude = `
#include "MyISA.h"
#include "MCTargetDesc/MyISAMCTargetDesc.h"
using namespace llvm;
enum Kind { A, B = 4, C, Last = C };
struct Thing { int kind() const; bool wide() const; };
struct Row { int Op; const char *Name; };
void out(...);
int any();
void change(int &);
void look(int);
[[noreturn]] void die();
template <class F> void each(F);
`

func program(t *testing.T, code string) *cxx.Program {
	t.Helper()
	return cxx.Of(fixture.Backend(t, fixture.Create("Probe.cpp", prelude+code)))
}

// outputs writes each call of out, with a ? before one that may not run.
func outputs(trace *flow.Trace) string {
	var calls []string
	for _, step := range trace.Steps {
		if step.Node.Ident() == "out" {
			calls = append(calls, map[bool]string{false: "?"}[step.When.IsSure()]+strings.Trim(fmt.Sprint(step.Args), "[]"))
		}
	}
	return strings.Join(calls, "; ")
}

func TestWalk(t *testing.T) {
	for _, test := range []struct{ name, helpers, body, want string }{
		{"constants", "const int Two = 2;", "int X = Two * 3; X += C; out(X, A, -1);", "11 A -1"},
		{"bit helpers", "", "out(isInt<8>(-128), isUIntN(8, 256), isShiftedInt<4, 2>(6), SignExtend64<8>(255), SignExtend64(127, 8), alignTo(9, 8));",
			"1 0 0 -1 127 16"},
		{"decided branch", "", "if (B == 4) out(1); else out(2); if (Last != C) out(3);", "1"},
		{"joined branches", "", "int X = 1; if (any()) X = 2; out(X);", "2|1"},
		{"early return", "", "if (any()) return; out(1);", "?1"},
		{"abort leaves the rest sure", "", "if (any()) die(); out(1);", "1"},
		{"return in a nested branch", "", "if (any()) { if (any()) return; } out(1);", "?1"},
		{"list loop", "", "for (int X : {1, 2, 3}) { if (X == 2) continue; out(X); }", "1; 3"},
		{"counted loop", "", "for (int I = 0; I < 2; ++I) out(I); out(9);", "0; 1; 9"},
		{"other loop", "", "int X = 1, Y = 2; while (any()) { out(X, Y); X = 5; } out(Y);", "?? 2; 2"},
		{"table", `static const Row Rows[] = {{1, "a"}, {2, "b"}};`, "for (auto &R : Rows) out(R.Name);", `"a"; "b"`},
		{"switch narrows", "", "switch (T.kind()) { case A: case B: out(T.kind()); if (T.kind() == A) break; out(T.kind()); } out(0);",
			"?A|B; ?B; 0"},
		{"switch on a constant", "", "switch (C) { case A: out(1); case C: out(2); default: out(3); break; case B: out(4); }", "2; 3"},
		{"either of two", "", "int K = T.kind(); if (K == A || K == B) out(K);", "?B|A"},
		{"correlated branches", "", "int X = T.wide() ? 8 : 4; if (T.wide()) out(X); else out(X);", "?8; ?4"},
		{"flag in a local", "", "int K = any(); bool Is = K == B; if (Is) out(K);", "?B"},
		{"helper", "int twice(int X, int By = 2) { out(X); return X * By; }", "out(twice(4));", "4; 8"},
		{"reference", "void set(int &X) { X = 7; }", "int X = 1, Y = 2; set(X); look(Y); out(X, Y); change(Y); out(Y);", "7 2; ?"},
		{"lambda runs where called", "", "int X = 1; auto L = [&](int Y) { out(X, Y); X = 3; }; X = 2; out(0); L(5); out(X);", "0; 2 5; 3"},
		{"lambda never called", "", "auto L = [] { out(1); };", ""},
		{"callback", "", "each([](int X) { out(1); }); out(2);", "?1; 2"},
		{"macro", "#define SET(X) out(X##1)\nconst int V1 = 6;", "SET(V);", "6"},
		{"string", "", `std::string S = "e"; S += "-p" + std::to_string(32); out(S);`, `"e-p32"`},
		{"generated name", "", "unsigned Op = 0; if (any()) Op = MyISA::ADD; if (!Op) return; out(Op);", "?MyISA::ADD"},
		{"virtual", "struct P { virtual int f() { return 1; } int g() { return f(); } }; struct Q : P { int f() override { return 2; } };",
			"Q X; out(X.f());", "2"},
		{"recursion", "int down(int X) { return any() ? down(X) : 1; }", "out(down(1));", "down()|1"},
		{"assertion", "", `int K = any(); assert(K == B && "why"); out(K);`, "B"},
		{"goto", "", "int X = 1; if (any()) goto end; X = 2; end: out(X);", "??"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := program(t, test.helpers+"\nvoid probe(const Thing &T) {\n"+test.body+"\n}")
			trace := flow.Walk(p, p.Definitions("probe")[0], flow.Options{})
			if got := outputs(trace); got != test.want || trace.Incomplete != nil {
				t.Errorf("got %s, want %s; incomplete: %v", got, test.want, trace.Incomplete)
			}
		})
	}
}

func TestPathsAnswerAConditionOnce(t *testing.T) {
	p := program(t, `std::string probe(const Thing &T) { std::string S = T.wide() ? "a" : "b"; if (T.wide()) S += "1"; else S += "2"; return S; }`)
	traces, err := flow.Paths(p, p.Definitions("probe")[0], flow.Options{})
	var results []string
	for _, trace := range traces {
		results = append(results, trace.Result.One().Text)
	}
	if slices.Sort(results); err != nil || !slices.Equal(results, []string{"a1", "b2"}) {
		t.Errorf("%v, %v", results, err)
	}
}

func TestGivenAndAbort(t *testing.T) {
	p := program(t, `int probe(const Thing &T) { switch (T.kind()) { case A: return 1; default: llvm_unreachable("no"); } }`)
	for kind, aborts := range map[string]bool{"A": false, "B": true} {
		trace := flow.Walk(p, p.Definitions("probe")[0], flow.Options{Given: func(s *flow.Step) (flow.Values, bool) {
			return flow.Named("", kind), s.Calls("Thing::kind")
		}})
		if (trace.Abort() != nil) != aborts {
			t.Errorf("%s: aborts is %v", kind, !aborts)
		}
	}
}

func TestExits(t *testing.T) {
	const helpers = "int pick() { if (any()) return 1; return 2; } struct Box { Box() { return; } };\n"
	for _, test := range []struct{ name, probe, want string }{
		{"own", "int probe() { if (any()) return 3; return 4; }", "return 3; return 4;"},
		{"passed on", "int probe() { if (any()) return 3; return pick(); }", "return 3; return 1; return 2;"},
		{"through a lambda", "int probe() { auto L = [] { return pick(); }; return L(); }", "return 1; return 2;"},
		{"worked on", "int probe() { int X = pick(); return X + pick(); }", "return X + pick();"},
		{"not entered", "int probe() { return any(); }", "return any();"},
		{"callback", "void probe() { return each([] { return 5; }); }", "return each([] { return 5; });"},
		{"constructor", "Box probe() { return Box(); }", "return Box();"},
	} {
		p := program(t, helpers+test.probe)
		var exits []string
		for _, exit := range flow.Walk(p, p.Definitions("probe")[0], flow.Options{}).Exits() {
			exits = append(exits, exit.Node.Span.Text())
		}
		if got := strings.Join(exits, " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestVariable(t *testing.T) {
	const helpers = "void ref(int &R) { R = 1; } void copy(int V) { V = 1; } void ptr(int *P) { *P = 1; }\n" +
		"void pass(int *Q) { ptr(Q); } void address(int &S) { ptr(&S); } void move(int *M) { M = nullptr; }\n"
	for _, test := range []struct{ statements, want string }{
		{"X = 1;", "X"},
		{"ref(X);", "X"},
		{"copy(X);", "V"},
		{"ptr(&X);", "X"},
		{"pass(&X);", "X"},
		{"address(X);", "X"},
		{"move(&X);", "M"},
		{"int &Y = X; ref(Y);", "X"},
		{"int Y = X; ref(Y);", "Y"},
		{"int *Y = &X; *Y = 1;", "X"},
		{"int &Y = Y; Y = 1;", "Y"},
		{"[&] { X = 1; }();", "X"},
		{"[](int &L) { L = 1; }(X);", "X"},
		{"*Outside = 1;", ""},
	} {
		p := program(t, helpers+"void probe(int X, int *Outside) { "+test.statements+" }")
		var assigned []string
		for _, step := range flow.Walk(p, p.Definitions("probe")[0], flow.Options{}).Steps {
			if local := step.Frame.Variable(step.Node.Child(0)); step.Node.Kind == cppscan.Assign && local != nil {
				assigned = append(assigned, string(local.Text))
			}
		}
		if got := strings.Join(assigned, " "); got != test.want {
			t.Errorf("%s assigns to %q, want %q", test.statements, got, test.want)
		}
	}
}

func TestMayChangeArgument(t *testing.T) {
	for call, want := range map[string]bool{
		"change(X)": true, "unknown(X)": true, "std::exchange(X, 1)": true, "std::ref(X)": true, "look(X)": false, "std::max(X, 1)": false,
	} {
		p := program(t, "void probe(int X) { "+call+"; }")
		node := slices.Collect(p.Body(p.Definitions("probe")[0]).OfKind(cppscan.Call))[0]
		if got := flow.MayChangeArgument(p, node, 0); got != want {
			t.Errorf("%s: got %v, want %v", call, got, want)
		}
	}
}

func TestLive(t *testing.T) {
	p := program(t, `static void leaf() {} static void used() { leaf(); } static void orphan() {} static void unused() { orphan(); }
extern "C" void entry() { used(); }`)
	for name, want := range map[string]bool{"leaf": true, "orphan": false, "unused": false, "LowerOperation": true} {
		if got := flow.GraphOf(p.Backend).IsLive(p.Definitions(name)[0].Decl); got != want {
			t.Errorf("%s: live is %v", name, got)
		}
	}
}
