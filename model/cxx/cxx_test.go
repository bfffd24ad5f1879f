package cxx_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"backendlint/cppscan"
	"backendlint/evidence/fixture"
	"backendlint/internal/source"
	"backendlint/model/build"
	"backendlint/model/cxx"
)

const header = `
#define FROM_HEADER box
namespace lib {
struct Item { int Size; Item *next() const; };
template <class T> struct Base { using ref = T &; ref operator[](int); T *begin(); };
template <class T> struct Box : Base<T> { T &get(); template <class U> U *as(); };
using Items = Box<Item>;
namespace Op { enum Kind { Add, Sub }; enum class Mode { Add }; }
Item make(int);
Items make(int, int);
struct Shape { virtual int area(); int twice(); };
}
`

func probe(t *testing.T, declarations, body string) (*cxx.Program, *cppscan.Node) {
	t.Helper()
	p := cxx.Of(fixture.Backend(t, fixture.Create("Lib.h", header), fixture.Create("Other.h", "#define UNSEEN box\nstruct Item {};"),
		fixture.Create("Probe.cpp", `#include "Lib.h"
#include "MyISASubtarget.h"
using namespace lib;
using namespace llvm;
`+declarations+"\nvoid probe(Items &box, const Item *item) {\n"+body+";\n}")))
	statements := p.Body(p.Definitions("probe")[0]).Children
	return p, statements[len(statements)-1]
}

func TestTypeOf(t *testing.T) {
	for body, want := range map[string]string{
		"item->next()->Size":                   "int",
		"box.get()":                            "lib::Item&",
		"box[0].next()":                        "lib::Item*",
		"box.as<Shape>()":                      "lib::Shape*",
		"auto &X = box.get(); X":               "lib::Item&",
		"using Mine = Items; Mine M; M.get()":  "lib::Item&",
		"make(1)":                              "lib::Item",
		"make(1, 2)":                           "lib::Box<lib::Item>",
		"cast<Shape>(item)":                    "const lib::Shape*",
		"std::unique_ptr<Item> P; P->next()":   "lib::Item*",
		"static_cast<const Shape &>(box)":      "const lib::Shape&",
		"Op::Add":                              "lib::Op::Kind",
		"Op::Mode::Add":                        "lib::Op::Mode",
		"FROM_HEADER.get()":                    "lib::Item&",
		"UNSEEN.get()":                         "?",
		"auto X = X.next(); X":                 "?",
		"Cyclic C; C.x":                        "?",
		"Knot K; K.x":                          "?",
		"auto L = [&] { return item; }; L()":   "const lib::Item*",
		"MyISA::GPRRegClass":                   "const TargetRegisterClass",
		"MyISASubtarget *S; S->getInstrInfo()": "const MyISAInstrInfo*",
		"Item box; { Shape box; } box":         "lib::Item",
		"Holder H; H.Contents.Inner":           "lib::Item",
		"Holder H; H.Loose":                    "lib::Shape*",
		"std::pair<int, Item> P; true ? P.second : box[1]": "lib::Item",
	} {
		p, last := probe(t, `using Cyclic = Again; using Again = Cyclic; struct Knot : Tonk {}; struct Tonk : Knot {};
struct Holder { struct { Item Inner; } Contents; union { Shape *Loose; }; };`, body)
		if got := p.TypeOf(last).String(); got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

func TestRangeLoop(t *testing.T) {
	p, loop := probe(t, "", "for (auto &X : box) X.next()")
	if got := p.TypeOf(loop.Child(1)).String(); got != "lib::Item*" {
		t.Errorf("got %s", got)
	}
}

func TestObjectOf(t *testing.T) {
	for body, want := range map[string]string{
		"Op::Sub":                         "lib::Op::Sub",
		"using namespace Op; Sub":         "lib::Op::Sub",
		"Sub":                             "",
		"MyISA::ADD":                      "MyISA::ADD",
		"MyISA::ADDD":                     "",
		"namespace O = lib::Op; O::Add":   "lib::Op::Add",
		"MyISAInstrInfo *I; I->getOpcode": "",
	} {
		if p, last := probe(t, "", body); p.ObjectOf(last).String() != want {
			t.Errorf("%s: got %s, want %s", body, p.ObjectOf(last), want)
		}
	}
}

func TestTargets(t *testing.T) {
	const shapes = `struct Round : Shape { int area() override; }; struct Square : Shape { int area() override { return 2; } };
int Round::area() { return 1; }
struct Name { Name(int) {} };
static int pick(Item) { return 1; }
static int pick(Shape) { return 2; }`
	for body, want := range map[string]string{
		"Shape *S; S->area()":  "Round::area Square::area",
		"Round R; R.area()":    "Round::area",
		"Shape S; pick(S)":     "::pick(Shape)",
		"Round R; R.twice()":   "",
		"Name A(1)":            "Name::Name(int)",
		"Name A(1); Name B(A)": "",
	} {
		p, call := probe(t, shapes, body)
		var got []string
		for _, target := range p.Targets(call, nil) {
			name := target.Owner() + "::" + target.Name
			if len(target.Params) > 0 {
				name += fmt.Sprintf("(%s)", target.Params[0].Type)
			}
			got = append(got, name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", body, got, want)
		}
	}
}

func TestGeneratedBaseAndCompiledFiles(t *testing.T) {
	p, _ := probe(t, "", "box")
	if classes := p.Subclasses("TargetInstrInfo"); len(classes) != 1 || classes[0].Name != "MyISAInstrInfo" {
		t.Errorf("subclasses: %v", classes)
	}
	for name, want := range map[string]build.Answer{"MyISASubtarget.h": build.Yes, "Lib.h": build.No} {
		if got := p.Compiled(p.File(p.Backend.Path(name))); got != want {
			t.Errorf("%s: compiled is %v", name, got)
		}
	}
}

func TestGeneratedNames(t *testing.T) {
	const declarations = `#define COLOUR(Name) k##Name,
enum Colour { COLOUR(Red) };
#define GETTER(Name) int get##Name() { return 0; }
struct Box2 { GETTER(Width) };
struct Flags {
#define GET_SUBTARGETINFO_MACRO(FIELD, INITIAL, GETTER) bool FIELD = INITIAL; bool GETTER() const { return FIELD; }
#include "MyISAGenSubtargetInfo.inc"
};
struct Open {
#include "Elsewhere.inc"
};`
	for body, want := range map[string]string{
		"MyISA::FeatureMul":                         "GET_SUBTARGETINFO_ENUM",
		"MyISA::GPRRegClassID":                      "GET_REGINFO_ENUM",
		"MyISAISD::CALL":                            "GET_SDNODE_ENUM",
		"createMyISAMCSubtargetInfoImpl":            "GET_SUBTARGETINFO_MC_DESC",
		"MyISARegisterInfo *R; R->getFrameLowering": "GET_REGINFO_HEADER",
		"Flags F; F.hasMul":                         "GET_SUBTARGETINFO_MACRO",
		"kRed":                                      "",
		"Box2 B; B.getWidth":                        "",
		"Box2 B; B.getHeight":                       "absent",
		"Flags F; F.hasDiv":                         "absent",
		"Open O; O.anything":                        "unknown",
	} {
		p, last := probe(t, declarations, body)
		got := "absent"
		if o := p.ObjectOf(last); o.IsGenerated() {
			got = o.Origin().Guard
		} else if p.MayDeclare(p.Receiver(last).Class(), last.Ident()) != nil {
			got = "unknown"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestOwnMacrosDecideAnIf(t *testing.T) {
	const config = `#define LEVEL 2
#define HIGH (LEVEL + 1)
#ifndef TUNABLE
#define TUNABLE 1
#endif
#define DROPPED 1
#undef DROPPED
#define TWICE 1
`
	for condition, want := range map[string]string{
		"#if LEVEL == 2":                      "then",
		"#if HIGH < 3":                        "otherwise",
		"#if defined(LEVEL) && !defined HIGH": "otherwise",
		"#ifdef LEVEL":                        "then",
		"#ifndef LEVEL":                       "otherwise",
		"#if FROM_A_FLAG":                     "then otherwise",
		"#if LEVEL == FROM_A_FLAG":            "then otherwise",
		"#if TUNABLE":                         "then otherwise",
		"#if DROPPED":                         "then otherwise",
		"#if TWICE":                           "then otherwise",
		"#if NOT_INCLUDED":                    "then otherwise",
		"#if INCLUDED_LATER":                  "then otherwise",
	} {
		p := cxx.Of(fixture.Backend(t, fixture.Create("Config.h", config), fixture.Create("Later.h", "#define INCLUDED_LATER 1\n"),
			fixture.Create("Other.h", "#define TWICE 0\n#define NOT_INCLUDED 1\n"),
			fixture.Create("Probe.cpp", "#include \"Config.h\"\n"+condition+"\nvoid then() {}\n#else\nvoid otherwise() {}\n#endif\n"+
				"#include \"Later.h\"\n")))
		present := slices.DeleteFunc([]string{"then", "otherwise"}, func(name string) bool { return len(p.Definitions(name)) == 0 })
		if got := strings.Join(present, " "); got != want {
			t.Errorf("%s leaves %q, want %q", condition, got, want)
		}
	}
}

// A rule names the first of a list, so a map's order must not show in one.
func TestListsHaveOneOrder(t *testing.T) {
	var files []fixture.Edit
	var want []string
	for letter := 'A'; letter <= 'Z'; letter++ {
		name := "Part" + string(letter)
		code := fmt.Sprintf("DEFINE_PART(%[1]s)\nnamespace parts {\nstruct %[1]s { int Weight; };\n}\n", name)
		files, want = append(files, fixture.Create(name+".h", code)), append(want, name)
	}
	p := cxx.Of(fixture.Backend(t, files...))
	lists := map[string][]string{"NamesIn": p.NamesIn(p.Global("parts"))}
	for _, member := range p.InClasses("Weight") {
		lists["InClasses"] = append(lists["InClasses"], member.Parent.Name)
	}
	for _, call := range p.MacroCalls() {
		if call.Name == "DEFINE_PART" {
			lists["MacroCalls"] = append(lists["MacroCalls"], source.Stem(call.File.Source.Path))
		}
	}
	for _, list := range []string{"NamesIn", "InClasses", "MacroCalls"} {
		if !slices.Equal(lists[list], want) {
			t.Errorf("%s gives %v, want %v", list, lists[list], want)
		}
	}
}
