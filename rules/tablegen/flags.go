package tablegen

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// setsFlags is a Findings.Fix for parts that are flags joined by rules.List.
func setsFlags(m *isa.ISA, value string) func([]*tdscan.Record, string) []diag.Edit {
	return func(instructions []*tdscan.Record, part string) []diag.Edit {
		return m.SetFlags(instructions, value, strings.Fields(strings.NewReplacer(",", "", " and ", " ").Replace(part))...)
	}
}

// lets writes the statements that set flags.
func lets(flags []string) string { return "`let " + strings.Join(flags, " = 1; let ") + " = 1;`" }

// missingFlags returns the flags that an instruction needs and lacks, if it does one of these things to control.
func missingFlags(m *isa.ISA, inst *td.Instruction, kinds ...isa.Control) []string {
	switch control := m.ControlOf(inst); {
	case control == 0 && slices.Contains(kinds, isa.Return) && isBuiltAsNoTerminator(m, inst, "isReturn"),
		control == 0 && slices.Contains(kinds, isa.OtherBranch) && isBuiltAsNoTerminator(m, inst, "isBranch") && !inst.Is("isReturn"):
		return []string{"isTerminator"}
	case !slices.Contains(kinds, control):
		return nil
	case control == isa.Call && !isa.IsClear(inst.Record, "isTerminator"): // a tail call may be a plain jump
		return nil
	case control == isa.Call:
		return clearFlags(inst, "isCall")
	case control == isa.Return:
		return withBarrier(m, inst, clearFlags(inst, "isReturn", "isTerminator"))
	case inst.Is("isPseudo") && inst.Is("isTerminator"): // it may stay clear of branch folding on purpose
		return nil
	}
	return withBarrier(m, inst, clearFlags(inst, "isBranch", "isTerminator"))
}

func clearFlags(inst *td.Instruction, flags ...string) []string {
	return slices.DeleteFunc(flags, func(flag string) bool { return !isa.IsClear(inst.Record, flag) })
}

// withBarrier keeps an instruction that lacks all its flags to one finding.
func withBarrier(m *isa.ISA, inst *td.Instruction, missing []string) []string {
	if len(missing) == 0 || !neverFallsThrough(m, inst) {
		return missing
	}
	return append(missing, clearFlags(inst, "isBarrier")...)
}

// neverFallsThrough is false for a jump or a return that can carry a condition: in an operand, or in a register that it reads.
func neverFallsThrough(m *isa.ISA, inst *td.Instruction) bool {
	control := m.ControlOf(inst)
	if control != isa.Jump && control != isa.IndirectJump && control != isa.Return {
		return false
	}
	operands, known := inst.Operands()
	uses, _ := inst.Defs("Uses")
	inputs := slices.DeleteFunc(slices.Clone(operands), func(o td.Operand) bool { return o.IsOut })
	isCondition := func(o td.Operand) bool { return o.Type.IsA("PredicateOp") || m.TypeOf(o).HasDefault }
	return known && isa.IsClear(inst.Record, "isPredicable") && isa.IsClear(inst.Record, "isPredicated") &&
		!slices.ContainsFunc(inputs, isCondition) && (control != isa.Jump || len(inputs) <= 1 && len(uses) == 0)
}

// isBuiltAsNoTerminator reports whether C++ builds an instruction that has isReturn or isBranch, but not isTerminator.
// One that only the assembler knows needs no such care, and a branch that is given no block stays inside its own.
func isBuiltAsNoTerminator(m *isa.ISA, inst *td.Instruction, flag string) bool {
	if !inst.Is(flag) || len(clearFlags(inst, "isTerminator", "isCall", "usesCustomInserter")) < 3 {
		return false
	}
	p := cxx.Of(m.Backend)
	for use := range p.Uses(inst.Name()) {
		if use.Parent == nil || !p.Calls(use.Parent, "MCInstrInfo::get", "getMachineNode", "buildInstr", "buildInstrNoInsert") {
			continue
		}
		for call := use.Parent; call != nil; call = call.Enclosing(cppscan.Call) {
			if flag == "isReturn" || p.Calls(call, "addMBB") {
				return true
			}
		}
	}
	return false
}
