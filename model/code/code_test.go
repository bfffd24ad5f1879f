package code

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"backendlint/internal/source"
	"backendlint/model"
)

func codeOf(t *testing.T, text string) *Code {
	t.Helper()
	dir, overlay := t.TempDir(), source.Overlay{}
	overlay.Set(filepath.Join(dir, "T.cpp"), text)
	return Of(&model.Backend{Name: "T", Dir: dir, FS: source.NewFS().With(overlay)})
}

func TestTraceFindsWhatIsSet(t *testing.T) {
	for text, want := range map[string]string{
		"void start() { for (auto X : {A, B}) set(X); }":                                      "A B",
		"static void help(int X) { set(X); } void start() { help(A); help(c ? B : C); }":      "A B C",
		"const int All[] = {A, B}; void start() { for (int X : All) set(X); }":                "A B",
		"void start() { auto L = [&](int X) { set(X); }; set(A); L(B); }":                     "A B",
		"#define ONE(X) set(X##1);\n#define TWO(X) ONE(X) ONE(B)\nvoid start() {\nTWO(A)\n}":  "A1 B1",
		"struct B { void help() { set(A); } }; struct D : B {}; void D::start() { help(); }":  "A",
		"union { int u; }; void help() { set(A); start(); } void start() { help(); set(B); }": "A B",
		"void start() { int X = A; if (c) X = B; set(X); }":                                   "A B",
	} {
		c := codeOf(t, text)
		trace := c.Trace(c.Definitions("start")[0], nil)
		var got []string
		for call := range trace.Calls("set") {
			for _, value := range call.Arg(0).Values() {
				got = append(got, value.Ident())
			}
		}
		if strings.Join(got, " ") != want || trace.Incomplete != nil {
			t.Errorf("%s: got %v (%v), want %s", text, got, trace.Incomplete, want)
		}
	}
}

func TestEvaluatorTakesEveryPath(t *testing.T) {
	for text, want := range map[string][]string{
		`std::string f(bool B) { std::string R; if (B) R += "e"; else R += "E"; R += B ? "1" : "2"; return R; }`: {"e1", "E2"},
		`static std::string g(bool B) { return B ? "a" : "b"; } std::string f() { return g(false) + "c"; }`:      {"bc"},
		`std::string f() { switch (K::B) { case K::A: return "a"; case K::B: default: break; } return "d"; }`:    {"d"},
		"#define L \"e\"\nconst char *G = \"-p\"; std::string f() { return std::string(L) + G; }":                {"e-p"},
		`std::string f() { std::string R = "a"; change(R); return R; }`:                                          {"?"},
		`std::string f() { std::string R; for (;;) R += "a"; return R; }`:                                        {"?"},
		`std::string f(int X) { if (X) llvm_unreachable("no"); return "a"; }`:                                    {"abort", "a"},
	} {
		c := codeOf(t, text)
		var got []string
		for _, outcome := range (Evaluator{}).Explore(func(p *Path) Value { return p.Run(c.Enter(c.Definitions("f")[0])) }) {
			switch {
			case outcome.Aborts != nil:
				got = append(got, "abort")
			case outcome.Value.Kind == Unknown:
				got = append(got, "?")
			default:
				got = append(got, outcome.Value.Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestMayHide(t *testing.T) {
	for text, hidden := range map[string]bool{
		"void other() {}":               false,
		"// void f() {}":                false,
		"DEFINE_HOOK(f)\n":              true,
		"#define HOOK void f() {}\n":    true,
		"void f(int,,) {}":              true,
		"void other() { if (x) {\n}\n ": true,
	} {
		if err := codeOf(t, text).MayHide("f"); (err != nil) != hidden {
			t.Errorf("%q: %v", text, err)
		}
	}
}
