package mc

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var wrongRegisterDecoded = &rules.Rule{
	ID:    "wrong-register-decoded",
	Level: diag.Error,
	Rung:  rules.Disassembles,
	Doc: rules.Doc{
		Summary: "The disassembler gives another register than the encoder was given",
		Finds: "A `Decode…RegisterClass` that takes its register from a table or a switch, and that, for the `HWEncoding` of a " +
			"member, returns a register with another. Classes whose operands have an `EncoderMethod` are not compared.",
		Stage:       rules.Silent,
		Consequence: "The disassembly names one register in place of another.",
		Cure:        "Put the table in the order of `HWEncoding`, which need not be that of the class.",
		Example: rules.Example{
			File: disassemblerFile,
			Bad:  "MyISA::FP, MyISA::AT, MyISA::LR",
			Good: "MyISA::AT, MyISA::FP, MyISA::LR",
		},
	},
	Run: onEncodings(decoder, func(m *isa.ISA, set *encoding.Set, found *records.Findings) {
		p := cxx.Of(m.Backend)
		isDone := map[*tdscan.Record]bool{}
		for _, e := range set.All {
			for _, field := range e.Fields {
				operand := e.OperandOf(field)
				kind := m.TypeOf(operand)
				if kind.Class == nil || isDone[kind.Class] || kind.HasEncoder || !isa.IsEmpty(operand.Type, "DecoderMethod") ||
					!e.IsDecoded() || !isa.IsEmpty(e.Holder, "DecoderMethod") || !isa.IsEmpty(e.Record, "PostEncoderMethod") {
					continue
				}
				isDone[kind.Class] = true
				decoders := p.Definitions("Decode" + kind.Class.Name() + "RegisterClass")
				if len(decoders) != 1 || !isa.IsEmpty(kind.Class, "DecoderMethod") {
					continue
				}
				// One table may serve several classes.
				finding, ok := misdecoded(m, p, decoders[0], kind.Class, int64(field.Used)) //nolint:gosec // a mask
				if ok && !isDone[m.Record(finding.Subject)] && set.IsUsed() {
					isDone[m.Record(finding.Subject)] = true
					found.Report(finding)
				}
			}
		}
	}),
}

// misdecoded runs a decoder on the bits of each member's number that reach the instruction.
func misdecoded(m *isa.ISA, p *cxx.Program, decoder *cppscan.Function, class *tdscan.Record, mask int64) (diag.Finding, bool) {
	for _, register := range m.MemberRecords(class) {
		number, _ := isa.HWEncoding(register)
		trace := flow.Walk(p, decoder, flow.Options{Args: []flow.Values{nil, flow.Number(number & mask)}})
		made := slices.Collect(trace.Calls("MCOperand::createReg"))
		if len(made) != 1 {
			continue
		}
		value := made[0].Arg(0).One()
		decoded := m.Record(value.Text)
		if value.Kind != flow.Symbol || !decoded.IsA("Register") {
			break // it computes its register
		}
		if other, known := isa.HWEncoding(decoded); known && other&mask != number&mask && !m.Overlap(decoded, register) &&
			encodesAsIs(p, register, number) {
			return diag.Finding{
				Subject:     register.Name(),
				Message:     fmt.Sprintf("%s turns %d, the HWEncoding of %s, into %s", decoder.Name, number&mask, register.Name(), decoded.Name()),
				At:          diag.Label{Span: value.Span()},
				Related:     []diag.Label{{Span: register.Span(), Text: "the register that is encoded so"}},
				Consequence: "the disassembler would silently show the wrong register",
				Help:        "put the table in the order of HWEncoding",
			}, value.Span().Valid()
		}
	}
	return diag.Finding{}, false
}

// encodesAsIs reports whether getMachineOpValue is sure to return a register's HWEncoding, and does not compute another number from it.
func encodesAsIs(p *cxx.Program, register *tdscan.Record, number int64) bool {
	namespace, _ := register.Text("Namespace")
	given := func(step *flow.Step) (flow.Values, bool) {
		switch {
		case step.Calls("MCOperand::isReg"):
			return flow.Bool(true), true
		case step.Calls("MCOperand::isImm", "MCOperand::isExpr"):
			return flow.Bool(false), true
		case step.Calls("MCOperand::getReg"):
			return flow.Named(namespace, register.Name()), true
		}
		return flow.Number(number), step.Calls("getEncodingValue")
	}
	return slices.ContainsFunc(hooks(p, "MCCodeEmitter", "getMachineOpValue"), func(hook *cppscan.Function) bool {
		trace := flow.Walk(p, hook, flow.Options{Given: given, Enter: flow.Small})
		encoded, isKnown := trace.Result.Int()
		return isKnown && encoded == number && trace.First("getEncodingValue") != nil
	})
}
