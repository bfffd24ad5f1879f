package tablegen

import (
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
)

var patternOperandMismatch = &rules.Rule{
	ID:    "pattern-operand-mismatch",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A pattern's operands are not those of its instruction or its result",
		Finds: "A `$name` that an instruction's pattern has and its operand lists lack, or the reverse, or that has another " +
			"class there. In a `Pat`, a name that only the result has, or that the source has once and the result lacks. " +
			"Operands with defaults may be left out.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, or crashes after its message.",
		Says: []string{
			"does not appear in the instruction pattern",
			"occurs in pattern but not in operands list!",
			"does not exist in operand list!",
			"register class disagrees between the operand and pattern",
			"class mismatch!",
			"in output pattern but not input pattern",
			"Pattern has dead named input: $…",
		},
		Cure:    "Use the same names and classes on both sides.",
		Example: rules.Example{File: instructionsFile, Bad: "[(brind i32:$address)]", Good: "[(brind i32:$rs)]"},
	},
	Run: records.Check(isa.PatternReaders, func(m *isa.ISA, found *records.Findings) error {
		found.Concerns = records.Always
		for _, s := range m.Selections() {
			fault, ok := m.NameFaultOf(s)
			if !ok {
				continue
			}
			words, name := nameFaultWords[fault.Kind], "$"+fault.Name
			fill := strings.NewReplacer("…", name, "HAVE", fault.Have, "WANT", fault.Want).Replace
			whose, field := isa.Label(s.Record), s.Field()
			if !s.Record.Anonymous() {
				whose = "the pattern of " + whose
			}
			at := m.Locate(s.Record, field, name)
			if fault.Kind == isa.NotInSource {
				at = m.Locate(s.Record, "ResultInstrs", name)
			}
			found.Add(s.Record, name, diag.Finding{
				Message:     whose + " " + fill(words.message),
				At:          diag.Label{Span: at},
				Consequence: records.Refused(fill(words.says)),
				Help:        records.MeantOperand(fault.Name, fault.Others, slices.Values(fault.Others)) + fill(words.help),
			})
		}
		return nil
	}),
}

var nameFaultWords = map[isa.NameFaultKind]struct{ message, says, help string }{
	isa.NotAnOperand: {"names …, which is none of its operands", "Input operand … occurs in pattern but not in operands list!", "add it to (outs) or (ins)"},
	isa.NotInPattern: {"leaves out its operand …", "Operand … does not appear in the instruction pattern", "use … in the pattern, or select the instruction with a Pat"},
	isa.NotAnOutput:  {"sets …, which is an input", "Operand does not exist in operand list!", "set the operands of (outs)"},
	isa.OtherClass:   {"gives … the class HAVE, but the operand has WANT", "Operand …'s register class disagrees between the operand and pattern", "use one class in both places"},
	isa.NotInSource:  {"has … in its result, but not in its source", "Node in output pattern but not input pattern", "bind it in the source"},
	isa.NotInResult:  {"binds …, which its result does not use", "Pattern has dead named input: …", "use … in the result, or drop the name"},
}
