package isa

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/tdscan"
)

// with returns the reference backend after edits, with more records at its end.
func with(t *testing.T, records string, edits ...fixture.Edit) *ISA {
	t.Helper()
	place := fixture.Mount(t, append(edits, fixture.Replace("MyISA.td", "def MyISAInstrInfo", records+"\ndef MyISAInstrInfo"))...)
	backends, err := model.NewWorkspace(place.FS).Find(place.Backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	all, err := Of(backends[0])
	if err != nil || all[0].Doubt() != nil {
		t.Fatal(err, all[0].Doubt())
	}
	return all[0]
}

func TestAsmStrings(t *testing.T) {
	for asm, want := range map[string]string{
		"add $a, $b":              "a b",
		"ld ${a:hi}, $$5, \\$x":   "a",
		"mov{l}\t{$a, $b|$c, $d}": "a b",
		"${:comment} \\{$a\\} $":  "a",
		"{${a}x|$b}":              "a",
	} {
		if got := strings.Join(slices.Collect(References(Flatten(asm, 0))), " "); got != want {
			t.Errorf("%q names %q, want %q", asm, got, want)
		}
	}
}

func TestFindWord(t *testing.T) {
	file := source.NewFile("", "$rs1 // $rs\n$rs,")
	if got := findWord(file.Span(0, len(file.Text)), "$rs"); !got.Valid() || got.Line() != 2 {
		t.Errorf("got %v", got)
	}
}

func TestControl(t *testing.T) {
	m := with(t, "")
	for name, want := range map[string]Control{
		"JMP": Jump, "JMPR": IndirectJump, "BNZ": ConditionalBranch, "CALL": Call, "RET": Return, "ADD": 0, "ADJCALLSTACKUP": 0,
	} {
		if got := m.ControlOf(m.Instruction(m.Record(name))); got != want {
			t.Errorf("%s has control %d, want %d", name, got, want)
		}
	}
}

func TestFlagsAreNotSetThroughASharedDef(t *testing.T) {
	m := with(t, "")
	if edits := m.SetFlags([]*tdscan.Record{m.Record("ADDI")}, "1", "isCall"); edits != nil {
		t.Errorf("the edit would reach ANDI too: %v", edits)
	}
	edits := m.SetFlags([]*tdscan.Record{m.Record("SUB")}, "1", "isBranch", "isTerminator")
	if want := " {\n  let isBranch = 1;\n  let isTerminator = 1;\n}"; len(edits) != 1 || edits[0].Text != want {
		t.Errorf("got %v", edits)
	}
}

func TestInstregexAgreesWithRegexp(t *testing.T) {
	names := sortedNames{"ADD", "ADD16rr", "ADD32ri", "ADDs", "SUB", "SUB8rr", "VADD", "VADDS", "VSUBrr_Int"}
	for _, pattern := range []string{
		"ADD", "ADD$", "(V?)ADD", "^ADD(16|32)r[ri]$", "^X|rr", ".*rr", "V?(ADD|SUB)[^0-9]*$", "V?ADD[Ss]", "[A-Z]+[0-9]{1,2}r", "(A*)*D", "MUL",
	} {
		anchored := pattern
		if pattern[0] != '^' {
			anchored = "^(" + pattern + ")"
		}
		var want []int
		for i, name := range names {
			if regexp.MustCompile(anchored).MatchString(name) {
				want = append(want, i)
			}
		}
		if got, ok := names.match(pattern); !ok || !slices.Equal(got, want) {
			t.Errorf("%s matches %v, want %v", pattern, got, want)
		}
	}
}
