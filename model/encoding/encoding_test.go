package encoding

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/model"
	"backendlint/model/isa"
)

const probe = `
class Probe<dag ins> : Instruction {
  let Namespace = "MyISA"; let DecoderNamespace = "Probe"; let Size = 2; let AsmString = "probe";
  let OutOperandList = (outs); let InOperandList = ins;
}
`

// with returns the encodings of the reference backend, with more records at its end.
func with(t *testing.T, records string) *Set {
	t.Helper()
	place := fixture.Mount(t, fixture.Replace("MyISA.td", "def MyISAInstrInfo", probe+records+"\ndef MyISAInstrInfo"))
	backends, err := model.NewWorkspace(place.FS).Find(place.Backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	all, err := isa.Of(backends[0])
	if err != nil || all[0].Doubt() != nil {
		t.Fatal(err, all[0].Doubt())
	}
	return Of(all[0])
}

func describe(e *Encoding) string {
	words := []string{e.Mask.Hex(e.Length()), e.Value.Hex(e.Length())}
	if e.Mode != nil {
		words = append(words, e.Mode.Name())
	}
	for _, field := range e.Fields {
		words = append(words, fmt.Sprintf("%s=#%d@%s", field.Name, field.Operand, field.Mask))
	}
	return strings.Join(words, " ")
}

func TestMaskValueAndFields(t *testing.T) {
	for name, test := range map[string]struct{ records, want string }{
		"split field": {`def X : Probe<(ins GPR:$r, i32imm:$i)> {
			bits<16> Inst; bits<4> r; bits<8> i;
			let Inst{15-12} = 9; let Inst{11-8} = i{7-4}; let Inst{7-4} = r; let Inst{3-0} = i{3-0}; }`,
			"0xf000 0x9000 i=#1@11-8, 3-0 r=#0@7-4"},
		"field of no operand": {`def X : Probe<(ins GPR:$r)> { bits<16> Inst; bits<4> q; let Inst{15-4} = 1; let Inst{3-0} = q; }`,
			"0xfff0 0x0010 q=#-1@3-0"},
		"variable length": {`def X : Probe<(ins GPR:$r)> { dag Inst = (descend 0b10100000, (operand "$r", 4), 0b0011); }`,
			"0xff0f 0xa003 r=#0@7-4"},
		"one for each mode": {`def Wide : HwMode<[]>;
			class Is<int n> : InstructionEncoding { let Size = 2; bits<16> Inst = n; }
			def One : Is<1>; def Two : Is<2>;
			def X : Probe<(ins)> { let EncodingInfos = EncodingByHwMode<[DefaultMode, Wide], [One, Two]>; }`,
			"0xffff 0x0001 DefaultMode; 0xffff 0x0002 Wide"},
	} {
		t.Run(name, func(t *testing.T) {
			set := with(t, test.records)
			var got []string
			for _, e := range set.For(set.ISA.Instruction(set.ISA.Record("X"))) {
				got = append(got, describe(e))
			}
			if strings.Join(got, "; ") != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestConflictsStayWithinANamespace(t *testing.T) {
	set := with(t, `class Word<int n> : Probe<(ins)> { bits<16> Inst = n; }
		def A : Word<1>; def B : Word<1>; def C : Word<2>;
		let DecoderNamespace = "Other" in def D : Word<2>;`)
	var got []string
	for _, e := range slices.Concat(set.Conflicts()...) {
		got = append(got, e.Name())
	}
	if !slices.Equal(got, []string{"A", "B"}) {
		t.Errorf("got %v", got)
	}
}
