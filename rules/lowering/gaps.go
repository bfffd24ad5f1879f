package lowering

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/flow"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
)

// key says by which type the legalizer looks an operation up.
type key int

const (
	byWord    key = iota // the type that it computes with
	byPointer            // the pointer type
	byOther              // MVT::Other
	byNarrow             // the type that it extends from
)

// operation is one of LLVM's operations that ordinary integer programs need.
type operation struct {
	name      string
	key       key
	neededFor string
	// expands says that LLVM can build it from other operations or a library call.
	expands bool
}

// operations lists them, the most needed first. They are all asked after, so that one does not hide behind another.
var operations = []operation{
	{"ADD", byWord, "an addition", false},
	{"SUB", byWord, "a subtraction", true},
	{"AND", byWord, "`&`", false},
	{"OR", byWord, "`|`", false},
	{"XOR", byWord, "`^`", false},
	{"SHL", byWord, "a shift", false},
	{"SRL", byWord, "a shift", false},
	{"SRA", byWord, "a shift", false},
	{"Constant", byWord, "a constant", false},
	{"LOAD", byWord, "a load", false},
	{"STORE", byWord, "a store", false},
	{"BR", byOther, "a jump", false},
	{"BR_CC", byWord, "a branch on a comparison", true},
	{"BRCOND", byOther, "a conditional branch", true},
	{"SELECT_CC", byWord, "`?:` on a comparison", true},
	{"SELECT", byWord, "`?:`", true},
	{"SETCC", byWord, "a comparison", true},
	{"GlobalAddress", byPointer, "a global variable", false},
	{"FrameIndex", byPointer, "the address of a local variable", false},
	{"MUL", byWord, "a multiplication", true},
	{"SDIV", byWord, "a division", true},
	{"UDIV", byWord, "a division", true},
	{"SREM", byWord, "a remainder", true},
	{"UREM", byWord, "a remainder", true},
	{"SDIVREM", byWord, "a remainder", true},
	{"UDIVREM", byWord, "a remainder", true},
	{"MULHS", byWord, "a division by a constant", true},
	{"MULHU", byWord, "a division by a constant", true},
	{"SMUL_LOHI", byWord, "a double-width multiplication", true},
	{"UMUL_LOHI", byWord, "a double-width multiplication", true},
	{"SHL_PARTS", byWord, "a double-width shift", true},
	{"SRL_PARTS", byWord, "a double-width shift", true},
	{"SRA_PARTS", byWord, "a double-width shift", true},
	{"SIGN_EXTEND_INREG", byNarrow, "a signed widening", true},
	{"BR_JT", byOther, "a dense `switch`", true},
	{"BRIND", byOther, "a dense `switch`", true},
	{"JumpTable", byPointer, "a dense `switch`", false},
	{"ROTL", byWord, "a rotation", true},
	{"ROTR", byWord, "a rotation", true},
	{"BSWAP", byWord, "a byte swap", true},
	{"CTPOP", byWord, "a bit count", true},
	{"CTLZ", byWord, "a bit count", true},
	{"CTTZ", byWord, "a bit count", true},
	{"DYNAMIC_STACKALLOC", byPointer, "a variable-length array", true},
	{"STACKSAVE", byOther, "a variable-length array", true},
	{"STACKRESTORE", byOther, "a variable-length array", true},
	{"VASTART", byOther, "`va_start`", false},
	{"VAEND", byOther, "`va_end`", true},
	{"VACOPY", byOther, "`va_copy`", true},
	{"VAARG", byOther, "`va_arg`", true},
	{"BlockAddress", byPointer, "the address of a label", false},
	{"ConstantPool", byPointer, "a constant in memory", false},
	{"GlobalTLSAddress", byPointer, "a thread-local variable", false},
}

func operationNamed(name string) (operation, bool) {
	if i := slices.IndexFunc(operations, func(op operation) bool { return op.name == name }); i >= 0 {
		return operations[i], true
	}
	return operation{}, false
}

// gap is a node that is Legal, and that nothing selects.
type gap struct {
	lowering.Node
	name, neededFor string
	owner           *lowering.Lowering
	word            lowering.Type
	cpus            []string // empty if it is so on all
	// isBasic says that it is one of operations, and that no pattern has it at its root.
	isBasic bool
	// isOptional says that a backend, or its front end, may well do without it. Only a case for it shows that it is wanted.
	isOptional bool
	nearMiss   diag.Label
}

var gapsOf = model.PerBackend(func(b *model.Backend) ([]*gap, error) {
	var gaps []*gap
	var unknown error
	err := legalize.With(b, func(survey *legalize.Survey) {
		cpuCount := map[*lowering.Lowering]int{}
		for _, l := range survey.Legalizers {
			cpuCount[l.Lowering] += len(l.CPUs)
			if doubt := cmp.Or(l.Patterns.Doubt, l.Actions().Incomplete); doubt != nil {
				unknown = doubt
				continue
			}
			for _, g := range gapsOn(l) {
				i := slices.IndexFunc(gaps, func(other *gap) bool { return other.owner == g.owner && other.name == g.name })
				if i < 0 {
					i, gaps = len(gaps), append(gaps, g)
				}
				gaps[i].cpus = append(gaps[i].cpus, l.CPUs...)
			}
		}
		for _, g := range gaps {
			if len(g.cpus) == cpuCount[g.owner] {
				g.cpus = nil
			}
		}
	})
	return gaps, cmp.Or(err, unknown)
})

func gapsOn(l *legalize.Legalizer) []*gap {
	word := l.Actions().Word()
	if word == "" {
		return nil
	}
	var gaps []*gap
	add := func(g *gap) {
		if !slices.ContainsFunc(gaps, func(other *gap) bool { return other.name == g.name || other.isBasic && other.covers(g.Node) }) {
			g.owner, g.word, g.nearMiss = l.Lowering, word, nearMiss(l, g.Key())
			gaps = append(gaps, g)
		}
	}
	for _, op := range operations {
		for _, n := range op.nodes(l, word) {
			if g := (&gap{Node: n, name: op.name, neededFor: op.neededFor, isBasic: true}); op.isUnselected(l, n) {
				if op.key == byNarrow {
					g.name += " from " + string(n.From)
				}
				g.isOptional = slices.Contains([]string{"VAARG", "BlockAddress", "ConstantPool", "GlobalTLSAddress"}, op.name)
				add(g)
			}
		}
	}
	for _, failure := range l.Gaps() {
		n := failure.Cause().Node
		if failure.Cause().Problem != legalize.Unselected || strings.HasPrefix(n.Op, "CALLSEQ_") ||
			l.Settings(n.Key())[0].Action == lowering.Custom {
			continue
		}
		if (n.Op == "LOAD" || n.Op == "STORE") && l.HasStackSpace() {
			continue // programs for a GPU need not use the default address space
		}
		if slices.Contains([]string{"VACOPY", "STACKSAVE", "STACKRESTORE"}, n.Op) && !mayArise(l, n.Op, word) {
			continue // what they serve fails first, or is refused
		}
		if i := slices.IndexFunc(gaps, func(g *gap) bool { return g.isOptional && g.Op == n.Op }); i >= 0 {
			gaps = slices.Delete(gaps, i, i+1) // plain C needs it after all
		}
		if n.Operand = ""; len(l.Patterns.Rooted(n.Opcode())) == 0 && n.Op != "LOAD" {
			n.Mode = ""
		}
		add(&gap{Node: n, name: n.String(), neededFor: failure.Construct.ID})
	}
	return gaps
}

// covers reports whether a node is the same mistake as a basic gap: nothing selects its opcode, for any type.
func (g *gap) covers(n lowering.Node) bool {
	return g.Op == n.Op && (g.Op != "SIGN_EXTEND_INREG" || g.From == n.From)
}

// nodes returns the forms in which ordinary programs have an operation.
func (op operation) nodes(l *legalize.Legalizer, word lowering.Type) []lowering.Node {
	n := lowering.Node{Op: op.name, Type: word, Operand: lowering.AnyOperand}
	switch {
	case !mayArise(l, op.name, word) || op.key == byPointer && l.HasOtherPointer(op.name):
		return nil
	case op.key == byOther:
		n.Type = lowering.Other
	case op.key == byPointer:
		n.Type = l.Pointer()
	case op.key == byNarrow:
		var nodes []lowering.Node
		for _, narrow := range lowering.Integers[:slices.Index(lowering.Integers, word)] {
			nodes = append(nodes, lowering.Node{Op: op.name, Type: word, From: narrow})
		}
		return nodes
	case op.name == "BR_CC" || op.name == "SETCC":
		n.From = word
	}
	return []lowering.Node{n}
}

func (op operation) isUnselected(l *legalize.Legalizer, n lowering.Node) bool {
	// Expand leaves an operation as it is when LLVM has no expansion for it.
	if !has(l.Target, n.Key(), lowering.Legal) && (op.expands || op.key == byWord || !has(l.Target, n.Key(), lowering.Expand)) {
		return false
	}
	return (op.key == byNarrow || len(l.Patterns.Rooted(n.Opcode())) == 0) && l.IsSelected(n) == flow.No
}

func has(l *lowering.Target, key lowering.Key, action lowering.Action) bool {
	settings := l.Settings(key)
	return len(settings) == 1 && settings[0].Action == action
}

// mayArise is false for an operation that LLVM creates only when another is not Legal, or only by the leave of a hook.
func mayArise(l *legalize.Legalizer, op string, word lowering.Type) bool {
	is := func(op string, t lowering.Type, action lowering.Action) bool {
		return has(l.Target, lowering.Key{Op: op, Type: t}, action)
	}
	switch op {
	case "SDIVREM", "UDIVREM":
		return is(op[:1]+"REM", word, lowering.Expand)
	case "BR_JT":
		return !l.LimitsJumpTables()
	case "BRIND", "JumpTable":
		return is("BR_JT", lowering.Other, lowering.Expand) && is("BRIND", lowering.Other, lowering.Legal) && !l.LimitsJumpTables()
	case "VASTART", "VAEND":
		return l.HasVarArgs()
	case "VACOPY":
		return l.HasVarArgs() && is("VASTART", lowering.Other, lowering.Custom)
	case "STACKSAVE", "STACKRESTORE":
		return is("DYNAMIC_STACKALLOC", l.Pointer(), lowering.Expand)
	case "BSWAP":
		return word != "i8"
	}
	return true
}

// nearMiss returns the setting that was probably meant to close a gap.
func nearMiss(l *legalize.Legalizer, key lowering.Key) diag.Label {
	switch setting := l.Settings(key)[0]; {
	case setting.At.Valid() && setting.Action == lowering.Expand:
		return diag.Label{Span: setting.At, Text: "LLVM has no expansion for this, and leaves it as it is"}
	case setting.At.Valid():
		return diag.Label{Span: setting.At, Text: "made Legal here"}
	}
	for _, near := range l.Actions().All {
		if near.Table == key.Table && near.Op == key.Op &&
			(near.Type == lowering.Other && key.Type.IsScalar() || key.Type == lowering.Other && near.Type.IsScalar()) {
			return diag.Label{Span: near.At, Text: fmt.Sprintf("this is for %s, and LLVM looks it up by %s", near.Type, key.Type)}
		}
	}
	return diag.Label{}
}
