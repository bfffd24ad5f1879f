package encoding

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model/build"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/td"
)

// IsUsed reports whether the backend's C++ calls the encoder that TableGen writes. If not, a mistake in Inst does no harm.
func (s *Set) IsUsed() bool { return s.ISA.Feeds("gen-emitter") && s.Calls("getBinaryCodeForInstr") }

// Calls reports whether C++ that may be compiled names a function that TableGen writes, such as printInstruction.
func (s *Set) Calls(generated string) bool {
	p := cxx.Of(s.ISA.Backend)
	for use := range p.Uses(generated) {
		if p.Compiled(use.Tree.Decl.File) != build.No {
			return true
		}
	}
	return false
}

// UsesHWEncoding reports whether the encoder takes the number of a register from its record.
func (s *Set) UsesHWEncoding() bool {
	p := cxx.Of(s.ISA.Backend)
	return s.IsUsed() && slices.ContainsFunc(p.Definitions("getMachineOpValue"), func(hook *cppscan.Function) bool {
		return flow.Walk(p, hook, flow.Options{Enter: flow.Small}).First("getEncodingValue") != nil
	})
}

// Takes reports whether the ImmLeaf of an operand accepts a number. known is false if it has none, or one that cannot be run.
func (s *Set) Takes(operand td.Operand, number int64) (takes, known bool) {
	code, _ := operand.Type.Text("ImmediateCode")
	if code == "" {
		return false, false
	}
	options := flow.Options{Args: []flow.Values{flow.Number(number)}}
	truth, known := flow.EvalText(cxx.Of(s.ISA.Backend), "int64_t Imm", "[&] {"+code+"\n}()", options).Int()
	return truth != 0, known
}

// Numbers is the values of an immediate: every Step from Min to Max.
type Numbers struct{ Min, Max, Step int64 }

// Numbers returns the values that fit a field, read as the ImmLeaf of its operand says: signed or unsigned.
// It reports false if that takes neither range, as when the encoder computes the field.
func (s *Set) Numbers(e *Encoding, field Field) (Numbers, bool) {
	width, step := Bits{field.Used}.Len(), int64(field.Used&-field.Used) //nolint:gosec // one bit
	if width < 2 || width > 62 {
		return Numbers{}, false
	}
	is := func(want bool, number int64) bool {
		takes, known := s.Takes(e.OperandOf(field), number)
		return known && takes == want
	}
	for _, n := range []Numbers{{-1 << (width - 1), 1<<(width-1) - step, step}, {0, 1<<width - step, step}} {
		if is(true, n.Max) && is(false, n.Max+step) && is(false, n.Min-step) && (n.Min == 0 || is(true, n.Min)) {
			return n, true
		}
	}
	return Numbers{}, false
}
