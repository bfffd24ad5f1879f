package mc

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var signedImmediateNotDecoded = &rules.Rule{
	ID:    "signed-immediate-not-decoded",
	Level: diag.Warning,
	Rung:  rules.Disassembles,
	Doc: rules.Doc{
		Summary: "A signed immediate is disassembled as unsigned",
		Finds: "An operand whose `ImmLeaf` takes the signed range of its field, with neither a `DecoderMethod` nor a " +
			"`PrintMethod`, in an instruction that the generated disassembler decodes.",
		Stage:       rules.Silent,
		Consequence: "A negative number is shown as a large positive one, which does not assemble again.",
		Cure:        "Give the operand a `DecoderMethod` that calls `SignExtend64<N>`.",
		Example: rules.Example{
			File: instructionsFile,
			Bad:  "let ParserMatchClass = SImm16Asm in",
			Good: "let ParserMatchClass = SImm16Asm, DecoderMethod = \"decodeSImm16\" in",
		},
	},
	Run: onEncodings(decoder, func(m *isa.ISA, set *encoding.Set, found *records.Findings) {
		if !set.Calls("decodeInstruction") {
			return
		}
		for _, imm := range immediates(set, func(e *encoding.Encoding, operand *tdscan.Record) bool {
			return isa.IsEmpty(operand, "DecoderMethod") && !m.TypeOf(td.Operand{Type: operand}).HasPrinter &&
				e.IsDecoded() && isa.IsEmpty(e.Holder, "DecoderMethod")
		}) {
			if numbers, ok := set.Numbers(imm.encoding, imm.field); ok && numbers.Min < 0 {
				found.Add(imm.operand, "", diag.Finding{
					Message:     isa.Label(imm.operand) + " is signed, but has no DecoderMethod",
					At:          diag.Label{Span: imm.operand.Span()},
					Related:     []diag.Label{{Span: imm.encoding.Span(), Text: "decoded here"}},
					Consequence: fmt.Sprintf("the disassembler would show %d as %d", -numbers.Step, -2*numbers.Min-numbers.Step),
					Help:        "give it a DecoderMethod that calls SignExtend64",
				})
			}
		}
	}),
}
