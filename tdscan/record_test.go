package tdscan

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"backendlint/internal/source"
)

const backend = `include "llvm/Target.td"
class Format<bits<4> op, string asm> : Instruction<asm> {
  field bits<8> Inst;
  bits<2> rd;
  let Inst{7-4} = op;
  let Inst{4-3} = rd;
}
def ADD : Format<3, "add"> {
	let Ins = (ins:$all R0:$rd, $imm, 5);
}
multiclass Both<bits<4> op> { foreach i = [1, 2] in def r # i : Format<op, "r">; }
let isCall = 1 in defm CALL : Both<9>;
def WIDE : Format<16, "wide"> { let isCall = true; }
def : Format<0, "">;
defm OWN : FromLLVM;
-- llvm/Target.td --
class Instruction<string asm> { string Asm = asm; bit isCall = 0; dag Ins; list<Instruction> Next = []; }
multiclass FromLLVM { def x : Instruction<"x">; }
def ins; def R0;`

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func answer[T any](value T, state State) string {
	return fmt.Sprint(value, " ", []string{NotKnown: "unknown", Absent: "absent", Unset: "unset", Present: "present"}[state])
}

func texts(spans ...source.Span) []string {
	var all []string
	for _, span := range spans {
		all = append(all, span.Text())
	}
	return all
}

func TestGetters(t *testing.T) {
	set := loadText(t, backend)
	wantClean(t, set)
	add := set.Record("ADD")
	want(t, "text", answer(add.Text("Asm")), "add present")
	want(t, "bool", answer(add.Bool("isCall")), "false present")
	want(t, "unset bits", answer(add.Int("rd")), "0 unset")
	want(t, "no such field", answer(add.Int("Size")), "0 absent")
	want(t, "other type", answer(add.Int("Asm")), "0 unknown")
	want(t, "no such record", answer(set.Record("SUB").Int("Size")), "0 unknown")
	want(t, "defs", answer(add.Defs("Next")), "[] present")
	want(t, "fields", add.Fields(), []string{"Asm", "isCall", "Ins", "Next", "Inst", "rd"})
	want(t, "superclasses", add.Superclasses(), []string{"Instruction", "Format"})

	bits, _ := add.Bits("Inst")
	want(t, "bits", bits[2:7], []Bit{{Kind: BitUnset}, {Kind: BitOfField, Field: "rd"}, {Kind: BitOfField, Field: "rd", Index: 1},
		{Kind: BitOne}, {Kind: BitZero}})
	dag, _ := add.Dag("Ins")
	first, _ := dag.Args[0].Def()
	want(t, "dag", []string{dag.Operator.Name(), dag.Name, first.Name(), dag.Args[0].Name, dag.Args[1].Name},
		[]string{"ins", "all", "R0", "rd", "imm"})
	want(t, "lone name", dag.Args[1].State(), Unset)

	var derived []string
	for _, r := range set.Derived("Format") {
		derived = append(derived, r.label())
	}
	want(t, "derived", derived, []string{"ADD", "CALLr1", "CALLr2", "WIDE", "an anonymous Format"})
	format := set.Class("Format")
	want(t, "class", []bool{format.IsA("Instruction"), format.HasField("Asm"), format.HasField("op"), set.Class("None").HasField("Asm")},
		[]bool{true, true, false, false})
	want(t, "whose", []bool{add.InUser(), set.Record("OWNx").InUser(), first.InUser()}, []bool{true, true, false})
}

func TestOrigins(t *testing.T) {
	set := loadText(t, backend)
	add, call := set.Record("ADD"), set.Record("CALLr2")
	want(t, "where", texts(add.Where("Asm"), add.Where("isCall"), call.Where("isCall"), set.Record("OWNx").Where("Asm")),
		[]string{`"add"`, "ADD", "1", "OWN"})
	var sites []string
	for _, site := range call.Sites() {
		sites = append(sites, site.Keyword+" "+site.Name.Text())
	}
	want(t, "sites", sites, []string{"def r # i", "foreach i", "defm CALL"})

	inst := call.Assignments("Inst")
	want(t, "assignments", texts(inst[0].Span, inst[1].Span, inst[2].Span, inst[2].Owner),
		[]string{"field bits<8> Inst", "let Inst{7-4} = op", "let Inst{4-3} = rd", "Format"})
	want(t, "bits", inst[2].Bits, []int{3, 4})
	want(t, "sources", texts(inst[1].Sources...), []string{"op", "9"})
	want(t, "enclosing", []bool{inst[1].Enclosing, call.Assignments("isCall")[0].Enclosing}, []bool{false, true})
	want(t, "declared by the user", []bool{set.InUserFile(add.Declaration("rd")), set.InUserFile(add.Declaration("Asm"))}, []bool{true, false})

	overflows := set.Overflows()
	bits, _ := set.Record("WIDE").Bits("Inst")
	want(t, "overflows", overflows, []Overflow{*bits[7].Overflow})
	want(t, "overflow", fmt.Sprintln(overflows[0].Span.Text(), overflows[0].Target, overflows[0].Value, overflows[0].Width), "16 op 16 4\n")
}

func TestSetField(t *testing.T) {
	const class = "class I { bit f = 0; bit g = 0; }\n"
	for before, after := range map[string]string{
		"def A : I;":                        "def A : I {\n  let f = 1;\n}",
		"def A : I {}":                      "def A : I { let f = 1; }",
		"def A : I { let f = 0; }":          "def A : I { let f = 1; }",
		"let f = 0 in def A : I { }":        "let f = 0 in def A : I { let f = 1; }",
		"def A : I {\n\tlet g = 1; // }\n}": "def A : I {\n\tlet g = 1; // }\n\tlet f = 1;\n}",
		`multiclass M { def "" : I; } let f = 0 in defm A : M;`: "",
	} {
		edit, ok := loadText(t, class+before).Record("A").SetField("f", "1")
		got := ""
		if ok {
			text := class + before
			got = text[len(class):edit.Span.Start] + edit.Text + text[edit.Span.End:]
		}
		want(t, before, got, after)
	}
}

func TestOperatorUses(t *testing.T) {
	set := loadText(t, "include \"llvm/A.td\"\ndefvar v = !add(1, !add(2, !novel(3)));\n-- llvm/A.td --\ndefvar w = !sub(2, 1);")
	var names []string
	for _, use := range set.OperatorUses() {
		want(t, "span", use.Span.Text(), use.Name)
		names = append(names, use.Name)
	}
	want(t, "uses", names, []string{"defvar", "!add", "!novel"})
	want(t, "known", []bool{slices.Contains(Operators(), "!foldl"), slices.Contains(Operators(), "!novel")}, []bool{true, false})
}

func TestReadingWithoutCopies(t *testing.T) {
	set := loadText(t, backend)
	add := set.Record("ADD")
	operator, name, args := add.Field("Ins").Split()
	want(t, "split", fmt.Sprintln(operator.Name(), name, args.Len(), args.At(1).Name), "ins all 3 imm\n")
	_, _, args = add.Field("Asm").Split()
	want(t, "a string has parts", args.OfDag() || args.Len() > 0, false)

	fresh, _ := add.Bits("Inst")
	reused, _ := add.Field("Inst").BitsIn(slices.Repeat([]Bit{{Kind: BitOfField, Field: "stale"}}, 8))
	want(t, "bits in a used buffer", reused, fresh)
}

func TestSetsBitTwice(t *testing.T) {
	set := loadText(t, `class Format { bits<100> Inst; let Inst{70-60} = 0; }
def Apart : Format { let Inst{6} = 1; }
def Over : Format { let Inst{70} = 1; }
def Anew : Format { let Inst = 0; let Inst{70} = 1; }`)
	for name, twice := range map[string]bool{"Apart": false, "Over": true, "Anew": false} {
		want(t, name, set.Record(name).SetsBitTwice("Inst"), twice)
	}
}
