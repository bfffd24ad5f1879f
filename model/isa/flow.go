package isa

import (
	"regexp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/code"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// Flow is what an instruction does to control, as the nodes that select it tell.
type Flow int

// The kinds of flow. The zero kind is for an instruction that no such node selects, or nodes of several kinds.
const (
	Jump Flow = iota + 1
	IndirectJump
	ConditionalBranch
	// OtherBranch is selected by a node of the backend's that takes a block, and may be of any kind.
	OtherBranch
	Call
	Return
)

var genericFlows = map[string]Flow{"ISD::BR": Jump, "ISD::BRIND": IndirectJump, "ISD::BRCOND": ConditionalBranch, "ISD::BR_CC": ConditionalBranch}

// FlowOf returns the flow of an instruction.
func (m *ISA) FlowOf(inst *td.Instruction) Flow { return m.flows()[inst] }

func (m *ISA) readFlows() map[*td.Instruction]Flow {
	flows, ofOperator := map[*td.Instruction]Flow{}, map[*tdscan.Record]Flow{}
	mixed := map[*td.Instruction]bool{}
	for _, s := range m.Selections() {
		root := nodeOf(s.Source[0], "")
		if s.Instruction == nil || root.record == nil || root.record.Name() == "null_frag" {
			continue
		}
		flow, ok := ofOperator[root.record]
		if !ok {
			flow = m.flowOfNode(rootNode(root.record))
			ofOperator[root.record] = flow
		}
		if flow == 0 && isTargetBranch(root) {
			flow = m.flowOfBranch(root.record)
		}
		if flow == Call && !takesCallee(root) || flow != 0 && s.isDisabled() {
			continue
		}
		if earlier, ok := flows[s.Instruction]; flow == 0 || ok && earlier != flow {
			mixed[s.Instruction] = true
		} else if !ok {
			flows[s.Instruction] = flow
		}
	}
	for inst := range flows {
		if mixed[inst] || !IsClear(inst.Record, "usesCustomInserter") {
			delete(flows, inst)
		}
	}
	return flows
}

// rootNode looks through fragments. It returns nil for anything but an SDNode.
func rootNode(operator *tdscan.Record) *tdscan.Record {
	for range maxNesting {
		if !isFragment(operator) || len(alternatives(operator)) == 0 {
			break
		}
		operator = nodeOf(alternatives(operator)[0], "").record
	}
	if !operator.IsA("SDNode") {
		return nil
	}
	return operator
}

// isTargetBranch reports whether a node of the backend's takes a block and something to decide by.
func isTargetBranch(root node) bool {
	sdNode := root.record
	if !sdNode.InUser() || !sdNode.IsA("SDNode") {
		return false
	}
	for i := range root.args.Len() {
		if leaf, _ := root.args.At(i).Def(); leaf != nil && leaf.Name() == "bb" {
			return root.args.Len() > 1 || HasProperty(sdNode, "SDNPInGlue")
		}
	}
	return false
}

var (
	lowersCall        = regexp.MustCompile(`^Lower(Call(_|$)|\w*CallTo$)`) // a hook may be split by ABI, as in LowerCall_32
	lowersReturn      = regexp.MustCompile(`^LowerReturn(_|$)`)
	lowersConditional = regexp.MustCompile(`(?i)br_?(cc|cond)`)
)

func (m *ISA) flowOfBranch(sdNode *tdscan.Record) Flow {
	if opcode, _ := sdNode.Text("Opcode"); m.isMadeBy(lowersConditional, opcode) {
		return ConditionalBranch
	}
	return OtherBranch
}

// takesCallee tells a call from a change of mode that is glued to one: its first operand is no small constant.
func takesCallee(root node) bool {
	if root.args.Len() == 0 {
		return true
	}
	first := uncast(root.args.At(0).Value).record
	return first != nil && !first.IsA("ImmLeaf") && first.Name() != "timm"
}

// flowOfNode knows the backend's own nodes by the hooks that create them.
func (m *ISA) flowOfNode(sdNode *tdscan.Record) Flow {
	opcode, _ := sdNode.Text("Opcode")
	if strings.HasPrefix(opcode, "ISD::") || opcode == "" {
		return genericFlows[opcode]
	}
	profile, _ := sdNode.Def("TypeProfile")
	if results, state := profile.Int("NumResults"); results != 0 || state != tdscan.Present || !HasProperty(sdNode, "SDNPHasChain") {
		return 0
	}
	takesRegisters := HasProperty(sdNode, "SDNPVariadic") || HasProperty(sdNode, "SDNPOptInGlue")
	glued := HasProperty(sdNode, "SDNPOutGlue")
	switch {
	case !takesRegisters && arity(sdNode) != 0:
	case glued && (HasProperty(sdNode, "SDNPVariadic") || strings.HasSuffix(opcode, "::CALL")) && m.isMadeBy(lowersCall, opcode):
		return Call
	case !glued && m.isMadeBy(lowersReturn, opcode):
		return Return
	}
	return 0
}

// isMadeBy reports whether a function with a matching name has an opcode in it.
func (m *ISA) isMadeBy(name *regexp.Regexp, opcode string) bool {
	c := code.Of(m.Backend)
	enumerator := opcode[strings.LastIndexByte(opcode, ':')+1:]
	return slices.ContainsFunc(c.FunctionsUsing(enumerator), func(f *cppscan.Function) bool {
		return name.MatchString(f.Name) && findWord(f.Span, opcode).Valid()
	})
}

// MissingFlags returns the flags that an instruction needs and lacks, if it has one of the flows.
func (m *ISA) MissingFlags(inst *td.Instruction, flows ...Flow) []string {
	switch flow := m.FlowOf(inst); {
	case flow == 0 && slices.Contains(flows, Return) && m.claimsToLeave(inst, "isReturn"),
		flow == 0 && slices.Contains(flows, OtherBranch) && m.claimsToLeave(inst, "isBranch") && !inst.Is("isReturn"):
		return []string{"isTerminator"}
	case !slices.Contains(flows, flow):
		return nil
	case flow == Call:
		if !IsClear(inst.Record, "isTerminator") { // a tail call may be a plain jump
			return nil
		}
		return lacks(inst, "isCall")
	case flow == Return:
		return m.withBarrier(inst, lacks(inst, "isReturn", "isTerminator"))
	case inst.Is("isPseudo") && inst.Is("isTerminator"): // it may stay clear of branch folding on purpose
		return nil
	default:
		return m.withBarrier(inst, lacks(inst, "isBranch", "isTerminator"))
	}
}

var creation = regexp.MustCompile(`\b(get|getMachineNode|buildInstr\w*)\(\s*\w+::$`)

// claimsToLeave reports whether an instruction that the C++ creates has a flag that only a
// terminator may have, and is none. One that only the assembler knows needs no such care.
func (m *ISA) claimsToLeave(inst *td.Instruction, flag string) bool {
	if !inst.Is(flag) || len(lacks(inst, "isTerminator", "isCall", "usesCustomInserter")) < 3 {
		return false
	}
	const reach = 80
	for _, use := range code.Of(m.Backend).Uses(inst.Name()) {
		// A branch that is given no block stays inside its own.
		rest, _, _ := strings.Cut(use.File.Text[use.End:], ";")
		if creation.MatchString(use.File.Text[max(0, use.Start-reach):use.Start]) && (flag == "isReturn" || strings.Contains(rest, "addMBB")) {
			return true
		}
	}
	return false
}

// withBarrier keeps an instruction that lacks all its flags to one finding.
func (m *ISA) withBarrier(inst *td.Instruction, missing []string) []string {
	if len(missing) == 0 || !m.FlowOf(inst).isFinal() || isPredicated(inst) {
		return missing
	}
	return append(missing, lacks(inst, "isBarrier")...)
}

// MissingBarrier is MissingFlags for isBarrier. It is for an instruction that has its other flags.
func (m *ISA) MissingBarrier(inst *td.Instruction) []string {
	if flow := m.FlowOf(inst); !flow.isFinal() || len(m.MissingFlags(inst, flow)) > 0 || isPredicated(inst) {
		return nil
	}
	return lacks(inst, "isBarrier")
}

func (f Flow) isFinal() bool { return f == Jump || f == IndirectJump || f == Return }

// isPredicated reports whether an instruction may carry a condition, so that control can fall through it.
func isPredicated(inst *td.Instruction) bool {
	operands, known := inst.Operands()
	return !known || !IsClear(inst.Record, "isPredicable") || !IsClear(inst.Record, "isPredicated") ||
		slices.ContainsFunc(operands, func(o td.Operand) bool { return o.Type.IsA("PredicateOp") || o.Type.IsA("PredicateOperand") })
}

func lacks(inst *td.Instruction, flags ...string) []string {
	return slices.DeleteFunc(flags, func(flag string) bool { return !IsClear(inst.Record, flag) })
}
