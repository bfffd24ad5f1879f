package mc

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var immediateRangeUnchecked = &rules.Rule{
	ID:    "immediate-range-unchecked",
	Level: diag.Warning,
	Rung:  rules.Parses,
	Doc: rules.Doc{
		Summary: "The assembler takes any number for a narrow field",
		Finds: "An operand whose `ImmLeaf` takes just the range of its field, and that has the default `ParserMatchClass` and no " +
			"`EncoderMethod` or `PrintMethod`, in an instruction that the generated matcher parses. It is a note where the parser looks at an " +
			"instruction's numbers after matching it.",
		Stage:       rules.Silent,
		Consequence: "The assembler accepts a number that does not fit, and encodes its low bits.",
		Cure:        "Give the operand an `AsmOperandClass` whose predicate tests the range.",
		Example: rules.Example{
			File: instructionsFile,
			Bad:  "def uimm16",
			Good: "let ParserMatchClass = UImm16Asm in\ndef uimm16",
		},
	},
	Run: onEncodings([]string{"gen-asm-matcher"}, func(m *isa.ISA, set *encoding.Set, found *records.Findings) {
		all, _ := isa.Of(m.Backend) // the matcher may have a root of its own, with other register classes
		if !set.Calls("MatchInstructionImpl") || !slices.ContainsFunc(all, func(root *isa.ISA) bool { return encoding.Of(root).IsUsed() }) {
			return
		}
		var finding diag.Finding
		for _, imm := range immediates(set, func(e *encoding.Encoding, operand *tdscan.Record) bool {
			class, _ := operand.Def("ParserMatchClass")
			operands, _ := e.Operands()
			kind := m.TypeOf(td.Operand{Type: operand})
			isWhole := slices.ContainsFunc(operands, func(o td.Operand) bool { return o.Type == operand })
			return class != nil && !class.InUser() && isWhole && !kind.HasEncoder && !kind.HasPrinter && m.IsParsed(e.Instruction)
		}) {
			numbers, ok := set.Numbers(imm.encoding, imm.field)
			if !ok {
				continue
			}
			if finding.Message == "" { // a backend checks its ranges or does not, so they are one finding
				finding = diag.Finding{
					Message: fmt.Sprintf("the assembler takes any number for %s, which holds %d to %d", isa.Label(imm.operand), numbers.Min,
						numbers.Max),
					At:          diag.Label{Span: imm.operand.Span()},
					Related:     []diag.Label{{Span: imm.encoding.Span(), Text: "parsed here"}},
					Consequence: "a number that is out of range would silently be cut to the field",
					Help:        "give it a ParserMatchClass whose predicate tests the range",
				}
				if validatesAfterMatching(cxx.Of(m.Backend)) {
					finding.Level = diag.Note
				}
			}
			found.Add(imm.operand, "", finding)
		}
	}),
}

// validatesAfterMatching reports whether the parser reads a number out of an MCInst, as it must to test one by hand.
func validatesAfterMatching(p *cxx.Program) bool {
	return slices.ContainsFunc(p.CallsOf("MCOperand::getImm"), func(call *cppscan.Node) bool {
		return p.ClassOf(call.Tree.Decl).DerivesFrom("MCTargetAsmParser")
	})
}
