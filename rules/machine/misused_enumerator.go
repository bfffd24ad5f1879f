package machine

import (
	"fmt"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/rules"
)

var misusedEnumerator = &rules.Rule{
	ID:    "misused-enumerator",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A register, an opcode or a node's number stands where another of them belongs",
		Finds: "All are plain numbers to the compiler. It reports a register or a SelectionDAG node as the opcode of an instruction that " +
			"is built, or compared with `getOpcode()` of one; an instruction or a node as the register of an operand, a copy, a live-in " +
			"or a set of registers; and a register or an instruction as the target flags of a symbol, or compared with them.",
		Stage:       rules.CodeGen,
		Consequence: "The number is taken for whichever opcode or register has it. llc crashes, or silently emits wrong code.",
		Says:        []string{"Invalid opcode!", "Attempting to access record for invalid register number!", "Out-of-bounds Bit access."},
		Cure:        "Name the instruction or the register that is meant. A node becomes an instruction through a pattern.",
		Example:     rules.Example{File: instrInfoFile, Bad: "get(MyISA::AT)).addMBB", Good: "get(MyISA::JMP)).addMBB"},
	},
	Run: onInstructions(func(p *rules.Pass, all *machine.Instructions) error {
		for _, site := range all.Sites {
			for _, visit := range site.Visits {
				for _, b := range visit.Builds {
					checkEnumerators(p, b)
				}
			}
		}
		for _, taker := range enumeratorTakers {
			for _, call := range all.Program.CallsOf(taker.name) {
				arg := call.Child(taker.position + 1)
				if taker.name != "BitVector::set" || sortOf(all.Program.ObjectOf(arg)) == opcodeSort && isRegisterSet(all, call) {
					expectSort(p, all.Program.ObjectOf(arg), arg, taker.sort)
				}
			}
		}
		for _, getter := range enumeratorGetters {
			for _, call := range all.Program.CallsOf(getter.name) {
				for _, other := range comparedWith(call) {
					expectSort(p, all.Program.ObjectOf(other), other, getter.sort)
				}
			}
		}
		return nil
	}),
}

// enumeratorSort is what a number stands for, as a message calls it.
type enumeratorSort string

const (
	registerSort enumeratorSort = "a register"
	opcodeSort   enumeratorSort = "an instruction"
	nodeSort     enumeratorSort = "a SelectionDAG node"
	flagSort     enumeratorSort = "a target flag"
	otherSort    enumeratorSort = "a constant of the backend's"
)

type enumeratorUse struct {
	name     string
	position int
	sort     enumeratorSort
}

var enumeratorTakers = []enumeratorUse{
	{"SelectionDAG::getCopyToReg", 2, registerSort}, {"SelectionDAG::getCopyFromReg", 2, registerSort},
	{"SelectionDAG::getRegister", 0, registerSort}, {"addLiveIn", 0, registerSort}, {"ChangeToRegister", 0, registerSort},
	{"setStackPointerRegisterToSaveRestore", 0, registerSort}, {"markSuperRegs", 1, registerSort}, {"BitVector::set", 0, registerSort},
	{"getTargetGlobalAddress", 4, flagSort}, {"getTargetExternalSymbol", 2, flagSort}, {"getTargetJumpTable", 2, flagSort},
}

var enumeratorGetters = []enumeratorUse{
	{name: "MachineInstr::getOpcode", sort: opcodeSort}, {name: "MCInst::getOpcode", sort: opcodeSort},
	{name: "MachineOperand::getReg", sort: registerSort}, {name: "MCOperand::getReg", sort: registerSort},
	{name: "MachineOperand::getTargetFlags", sort: flagSort},
}

// sortOf returns "" for what is no enumerator, or one of which nothing is known.
func sortOf(o *cxx.Object) enumeratorSort {
	switch {
	case o == nil || o.Kind != cxx.Enumerator:
	case o.Record.IsA("Register"):
		return registerSort
	case o.Record.IsA("Instruction"):
		return opcodeSort
	case o.Record.IsA("SDNode") || o.Scope.Is("ISD::NodeType") || o.IsOwn() && o.Scope.Is("NodeType"):
		return nodeSort
	case o.IsOwn() && !o.IsGenerated():
		return otherSort
	}
	return ""
}

// isRegisterSet tells a set of registers by the hook that fills it.
func isRegisterSet(all *machine.Instructions, call *cppscan.Node) bool {
	return all.Program.ClassOf(call.Tree.Decl).DerivesFrom("TargetRegisterInfo", "TargetFrameLowering")
}

// comparedWith returns what the result of a call is compared with, by == or != or as the subject of a switch.
func comparedWith(call *cppscan.Node) []*cppscan.Node {
	var others []*cppscan.Node
	switch parent := call.Parent; {
	case parent == nil:
	case parent.Kind == cppscan.Binary && (parent.Text == "==" || parent.Text == "!="):
		return parent.Children
	case parent.Kind == cppscan.Switch:
		for _, statement := range parent.Child(1).Children {
			if statement.Kind == cppscan.Case {
				others = append(others, statement.Child(0))
			}
		}
	}
	return others
}

func checkEnumerators(p *rules.Pass, b *machine.Build) {
	expect := func(v *flow.Value, wanted enumeratorSort) {
		if v.Kind == flow.Symbol && v.Origin() == v && v.Node != nil {
			expectSort(p, v.Object, v.Node, wanted)
		}
	}
	if len(b.Builds) == 1 {
		expect(b.Opcode, opcodeSort)
	}
	for _, list := range b.Lists {
		for _, operand := range list.Explicit {
			if operand.Kind == machine.Register && len(operand.Written) == 1 {
				expect(operand.Written[0], registerSort)
			}
		}
	}
}

func expectSort(p *rules.Pass, o *cxx.Object, at *cppscan.Node, wanted enumeratorSort) {
	given := sortOf(o)
	// A backend may give a register or an opcode a second name, in an enum of its own.
	if given == "" || given == wanted || given == otherSort && (wanted == flagSort || !isNumbered(o)) {
		return
	}
	report(p, diag.Finding{
		Subject:     o.Name + " as " + string(wanted),
		Members:     []string{at.Tree.Decl.Name},
		Message:     fmt.Sprintf("%s is %s, and is used as %s", strings.TrimPrefix(string(at.Text), "llvm::"), given, wanted),
		At:          diag.Label{Span: at.Span},
		Consequence: "llc would take its number for that of " + string(wanted) + ", and crash or emit wrong code",
		Help:        "name " + string(wanted),
	})
}

// isNumbered reports whether an enumerator has a number of its own, other than the 0 that stands for none.
func isNumbered(o *cxx.Object) bool {
	n, ok := o.Int()
	return ok && n != 0 && !o.IsSynonym()
}
