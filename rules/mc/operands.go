package mc

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

// compareOperands returns the operands that only the asm string has, and those that only Inst has, by their index.
// An operand counts for those that are tied to it, and one that can be only a single register needs neither.
func compareOperands(m *isa.ISA, e *encoding.Encoding) (onlyPrinted, onlyEncoded []int) {
	operands, _ := e.Operands()
	printed, encoded := isa.Printed(e.Instruction), make([]bool, len(operands))
	for _, field := range e.Fields {
		if field.Operand < 0 {
			return nil, nil
		}
		encoded[field.Operand] = true
	}
	if printed == nil || slices.Equal(printed, encoded) || e.Overflow != nil || e.IsAdditional() || !e.StandsForItself() && !isEmitted(m, e) {
		return nil, nil
	}
	ties, known := isa.Ties(e.Instruction)
	has := func(set []bool, i int) bool {
		return set[i] || slices.ContainsFunc(ties, func(tie isa.Tie) bool {
			return tie.In.Operand == i && set[tie.Out.Operand] || tie.Out.Operand == i && set[tie.In.Operand]
		})
	}
	for i, operand := range operands {
		switch {
		case !known || has(printed, i) == has(encoded, i) || mayBeOneRegister(m, operand):
		case printed[i]:
			onlyPrinted = append(onlyPrinted, i)
		case encoded[i]:
			onlyEncoded = append(onlyEncoded, i)
		}
	}
	return onlyPrinted, onlyEncoded
}

// isEmitted reports whether an instruction is selected, reaches the printer and the encoder as it is, and has a twin
// that the assembler reads its text as.
func isEmitted(m *isa.ISA, e *encoding.Encoding) bool {
	p := cxx.Of(m.Backend)
	mayReplace := func(use *cppscan.Node) bool {
		class := p.ClassOf(use.Tree.Decl)
		return use.Parent == nil || use.Parent.Kind != cppscan.Binary || !class.DerivesFrom("MachineFunctionPass") ||
			class.DerivesFrom("AsmPrinter") || slices.ContainsFunc(p.CallsOf("setDesc", "eraseFromParent", "erase"),
			func(call *cppscan.Node) bool { return call.Tree.Decl == use.Tree.Decl })
	}
	return m.IsSelected(e.Instruction) && isa.IsClear(e.Record, "isPseudo") && isa.IsClear(e.Record, "usesCustomInserter") &&
		!e.IsA("PseudoInstExpansion") && !slices.ContainsFunc(slices.Collect(p.Uses(e.Name())), mayReplace) &&
		slices.ContainsFunc(m.Instructions(), func(twin *td.Instruction) bool {
			return isa.Mnemonic(twin) == isa.Mnemonic(e.Instruction) && m.IsParsed(twin)
		})
}

func mayBeOneRegister(m *isa.ISA, operand td.Operand) bool {
	class := m.TypeOf(operand).Class
	if class == nil {
		return operand.Type.IsA("RegClassByHwMode") || operand.Type.IsA("RegisterOperand")
	}
	members, err := m.Members(class)
	return err != nil || len(members) <= 1
}

// hookCall is a function of the backend's that is given an instruction, and perhaps the index of one of its machine operands.
type hookCall struct {
	base, method string
	operand      int // -1 for none
}

// methodCall returns the call that generated code makes for an operand, of the method that a field of its class names.
func methodCall(m *isa.ISA, operands []td.Operand, i int, base, field string) hookCall {
	method, _ := operands[i].Type.Text(field)
	return hookCall{base, isa.LeadingName(method), firstMachineOperand(m, operands, i)}
}

func firstMachineOperand(m *isa.ISA, operands []td.Operand, i int) int {
	index := 0
	for _, operand := range operands[:i] {
		index += m.TypeOf(operand).Width
	}
	return index
}

// handReader knows the operands that C++ reads out of the MCInst. What holds for one instruction of a def holds for the rest.
type handReader struct {
	m      *isa.ISA
	found  *records.Findings
	isRead map[defOperand]bool
}

type defOperand struct {
	def     source.Span
	operand int
}

func newHandReader(m *isa.ISA, found *records.Findings) *handReader {
	return &handReader{m, found, map[defOperand]bool{}}
}

func (r *handReader) reads(e *encoding.Encoding, operand int, calls []hookCall) bool {
	key := defOperand{e.Statement(), operand}
	if !r.isRead[key] {
		var err error
		r.isRead[key], err = isReadByHand(r.m, e, operand, calls)
		r.found.Skip(err)
	}
	return r.isRead[key]
}

// isReadByHand reports whether any of the calls may take the value of an operand out of the MCInst.
func isReadByHand(m *isa.ISA, e *encoding.Encoding, operand int, calls []hookCall) (bool, error) {
	p := cxx.Of(m.Backend)
	operands, _ := e.Operands()
	first, end := firstMachineOperand(m, operands, operand), firstMachineOperand(m, operands, operand+1)
	// isOperand is also true of one whose index is not known, as when a loop or a table gives it.
	isOperand := func(v *flow.Value) bool {
		if v.From == nil || !v.From.Calls("MCInst::getOperand") {
			return v.From != nil && (v.From.Node.Kind == cppscan.RangeLoop || v.From.Calls("MCInst::begin"))
		}
		index, isKnown := v.From.Arg(0).Int()
		return !isKnown || int64(first) <= index && index < int64(end)
	}
	flags, flagsState := e.Int("TSFlags")
	given := func(step *flow.Step) (flow.Values, bool) {
		switch {
		case step.Calls("MCInst::getOpcode"):
			return flow.Named(m.Namespace(), e.Name()), true
		case step.Calls("MCInst::getNumOperands"):
			return flow.Number(int64(firstMachineOperand(m, operands, len(operands)))), !e.IsVariadic()
		case step.Calls("MCOperand::isExpr") && m.TypeOf(operands[operand]).Class != nil:
			return flow.Bool(false), isOperand(step.Receiver.One())
		}
		return flow.Number(flags), flagsState == tdscan.Present && step.Node.Kind == cppscan.Member && step.Node.Ident() == "TSFlags"
	}
	for _, call := range calls {
		for _, hook := range hooks(p, call.base, call.method) {
			args := make([]flow.Values, 2)
			if call.operand >= 0 {
				args[1] = flow.Number(int64(call.operand))
			}
			trace := flow.Walk(p, hook, flow.Options{Args: args, Given: given})
			for step := range trace.Calls("MCOperand::getImm", "MCOperand::getReg", "MCOperand::getExpr") {
				if step.Receiver.DependsOn(isOperand) {
					return true, nil
				}
			}
			if trace.Incomplete != nil {
				return true, trace.Incomplete
			}
		}
	}
	return false, nil
}

// levelByUse lowers a mistake to a note in an instruction that nothing selects, builds or parses: only a disassembler knows it.
func levelByUse(m *isa.ISA, inst *td.Instruction) diag.Level {
	maps := func(mapping *tdscan.Record) bool {
		class, _ := mapping.Text("FilterClass")
		return inst.IsA(class)
	}
	if m.IsParsed(inst) || m.IsSelected(inst) || cxx.Of(m.Backend).IsUsed(inst.Name()) || slices.ContainsFunc(m.Own("InstrMapping"), maps) {
		return diag.Error
	}
	return diag.Note
}
