package legalize

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/model/flow"
	"backendlint/model/lowering"
)

// legalizeOperation follows a node whose types all have registers.
func (l *Legalizer) legalizeOperation(n lowering.Node) {
	switch {
	case n.Op == "LOAD" && n.From != "":
		l.extendingLoad(n)
		return
	case n.Op == "STORE" && n.From != "":
		l.truncatingStore(n)
		return
	case isComparison(n.Op) && n.Mode != "":
		if action := l.action(lowering.Key{Table: lowering.CondCodes, Op: n.Mode, Type: n.From}); action != lowering.Legal {
			l.current.At = l.Settings(lowering.Key{Table: lowering.CondCodes, Op: n.Mode, Type: n.From})[0].At
			if action == lowering.Custom {
				l.custom(l.Operation, n, func() { l.expandCondCode(n) })
			} else {
				l.expandCondCode(n)
			}
			return
		}
	}
	l.each(n.Key(), func(action lowering.Action) {
		if action == lowering.Legal && lowering.IsCustomByDefault(n.Op) {
			action = lowering.Custom
		}
		switch action {
		case lowering.Legal:
			l.describe(Instruction, "Legal")
			l.selectNode(n)
		case lowering.Promote:
			l.promoteOperation(n)
		case lowering.Custom:
			l.custom(l.Operation, n, func() {
				if n.Op == "LOAD" || n.Op == "STORE" {
					l.selectNode(n)
					return
				}
				l.describe(Expansion, "Expand")
				l.expandOrCall(n, true)
			})
		default:
			l.describe(Expansion, string(action))
			l.expandOrCall(n, action != lowering.LibCall)
		}
	})
}

func (l *Legalizer) expandOrCall(n lowering.Node, mayExpand bool) {
	switch name := libcallOf(n); {
	case (mayExpand || strings.HasPrefix(n.Op, "ATOMIC_")) && l.expand(n):
	case n.Op == "FREM" && mayExpand && l.HasLibcall(name) == flow.No:
		l.giveUp("a pass over the IR may expand it")
	case name != "":
		l.libcall(name)
	case slices.Contains(unexpandable, n.Op):
		l.describe(Instruction, "which leaves it as it is")
		l.selectNode(n)
	default:
		l.giveUp("what LLVM makes of it is not modelled")
	}
}

// unexpandable lists the operations that LLVM has neither an expansion nor a libcall for.
var unexpandable = []string{
	"ADD", "AND", "OR", "XOR", "LOAD", "STORE", "BR", "BRIND", "FrameIndex", "GlobalAddress", "GlobalTLSAddress", "BlockAddress",
	"ConstantPool", "JumpTable", "ExternalSymbol", "VASTART", "SIGN_EXTEND", "ZERO_EXTEND", "ANY_EXTEND", "TRUNCATE", "ADDE", "SUBE",
}

func (l *Legalizer) promoteOperation(n lowering.Node) {
	key := n.Key()
	wide := l.PromotedType(n.Op, key.Type)
	if wide == "" {
		l.giveUp("Promote, to a type that is not known")
		return
	}
	l.describe(Expansion, "Promote to "+string(wide))
	if wide.IsFloat() == key.Type.IsFloat() && wide.Bits() > key.Type.Bits() && wide.IsScalar() {
		switch {
		case wide.IsFloat():
			l.need(lowering.Node{Op: "FP_EXTEND", Type: wide, From: key.Type})
		case slices.Contains([]string{"SDIV", "SREM", "SMIN", "SMAX", "SINT_TO_FP"}, n.Op):
			l.need(lowering.Node{Op: "SIGN_EXTEND", Type: wide, From: key.Type})
		case slices.Contains([]string{"UDIV", "UREM", "UMIN", "UMAX", "CTPOP", "CTLZ", "UINT_TO_FP"}, n.Op):
			l.need(lowering.Node{Op: "ZERO_EXTEND", Type: wide, From: key.Type})
		case n.Op == "MUL":
			l.need(lowering.Node{Op: "ANY_EXTEND", Type: wide, From: key.Type})
		}
	}
	if promoted := replaceType(n, key.Type, wide); n.Op == "FP_TO_UINT" && l.isLegalOrCustom("FP_TO_SINT", wide) {
		l.need(lowering.Node{Op: "FP_TO_SINT", Type: wide, From: n.From})
	} else if wide.IsScalar() {
		l.need(promoted)
	}
}

func (l *Legalizer) extendingLoad(n lowering.Node) {
	l.each(lowering.Key{Table: lowering.Loads, Op: n.Mode, Type: n.Type, From: n.From}, func(action lowering.Action) {
		switch {
		case action == lowering.Promote && n.From == "i1":
			l.describe(Expansion, "Promote to a byte")
			// The combiner makes a ZEXTLOAD of the mask that an expanded sign extension starts with.
			isMasked := n.Mode == "SEXTLOAD" && l.canLoad("ZEXTLOAD", n.Type, "i8") &&
				l.action(lowering.Key{Op: "SIGN_EXTEND_INREG", Type: n.From}) == lowering.Expand
			l.load(map[bool]string{true: "ZEXTLOAD", false: "EXTLOAD"}[n.Mode == "ZEXTLOAD" || isMasked], n.Type, "i8")
			if n.Mode == "SEXTLOAD" {
				l.extend(true, n.From, n.Type)
			}
		case action == lowering.Legal:
			l.describe(Instruction, "Legal")
			l.selectNode(n)
		case action == lowering.Custom:
			l.custom(l.Operation, n, func() { l.selectNode(n) })
		case action == lowering.Expand:
			l.describe(Expansion, "Expand")
			l.expandLoad(n)
		default:
			l.giveUp(string(action) + ", which is not modelled")
		}
	})
}

func (l *Legalizer) load(mode string, t, memory lowering.Type) {
	if t == memory {
		l.ops(t, "LOAD")
	} else {
		l.need(lowering.Node{Op: "LOAD", Type: t, From: memory, Mode: mode})
	}
}

func (l *Legalizer) canLoad(mode string, t, memory lowering.Type) bool {
	action := l.action(lowering.Key{Table: lowering.Loads, Op: mode, Type: t, From: memory})
	return action == lowering.Legal || action == lowering.Custom
}

func (l *Legalizer) expandLoad(n lowering.Node) {
	extension := map[string]string{"SEXTLOAD": "SIGN_EXTEND", "ZEXTLOAD": "ZERO_EXTEND", "EXTLOAD": "ANY_EXTEND"}[n.Mode]
	if n.Type.IsFloat() {
		extension = "FP_EXTEND"
	}
	switch {
	case n.Mode != "EXTLOAD" && (l.canLoad("EXTLOAD", n.Type, n.From) || !l.isLegalType(n.From)):
		l.load("EXTLOAD", n.Type, n.From)
		l.extend(n.Mode == "SEXTLOAD", n.From, n.Type)
	case l.isLegalType(n.From):
		l.ops(n.From, "LOAD")
		l.need(lowering.Node{Op: extension, Type: n.Type, From: n.From})
	default:
		l.giveUp("what LLVM makes of it is not modelled")
	}
}

func (l *Legalizer) truncatingStore(n lowering.Node) {
	if n.From == "i1" {
		l.describe(Expansion, "stored as a byte")
		l.byMask(n.Type, "AND", 1)
		l.need(lowering.Node{Op: "STORE", Type: n.Type, From: map[bool]lowering.Type{false: "i8"}[n.Type == "i8"]})
		return
	}
	l.each(lowering.Key{Table: lowering.Stores, Type: n.Type, From: n.From}, func(action lowering.Action) {
		switch {
		case action == lowering.Legal:
			l.describe(Instruction, "Legal")
			l.selectNode(n)
		case action == lowering.Custom:
			l.custom(l.Operation, n, func() { l.selectNode(n) })
		case l.isLegalType(n.From):
			l.describe(Expansion, "Expand")
			l.ops(n.From, "STORE")
		default:
			l.giveUp(string(action) + ", which is not modelled")
		}
	})
}

func isComparison(op string) bool { return op == "SETCC" || op == "SELECT_CC" || op == "BR_CC" }

// compare needs the value of a comparison.
func (l *Legalizer) compare(t lowering.Type, code string) {
	l.need(lowering.Node{Op: "SETCC", From: t, Mode: code})
}

// selectOn needs a choice between two values of type t. The combiner makes a SELECT_CC where it may.
func (l *Legalizer) selectOn(t, compared lowering.Type, code string) {
	result := t
	if !t.IsFloat() || !l.isLegalType(t) {
		result = l.registerType(lowering.Integer(t.Bits()))
	}
	if compared, isKept := l.comparedIn(compared, code); !isKept {
		l.ops(t, "SELECT")
	} else if l.isLegalOrCustom("SELECT_CC", result) {
		l.need(lowering.Node{Op: "SELECT_CC", Type: result, From: compared, Mode: code})
	} else {
		l.need(lowering.Node{Op: "SELECT", Type: result, From: compared, Mode: code, Operand: "SETCC"})
	}
}

// branchOn needs a conditional branch. The combiner makes a BR_CC where it may.
func (l *Legalizer) branchOn(compared lowering.Type, code string) {
	if compared, isKept := l.comparedIn(compared, code); !isKept {
		l.need(lowering.Node{Op: "BRCOND", Type: lowering.Other})
	} else if l.isLegalOrCustom("BR_CC", compared) {
		l.need(lowering.Node{Op: "BR_CC", Type: lowering.Other, From: compared, Mode: code})
	} else {
		l.need(lowering.Node{Op: "BRCOND", Type: lowering.Other, From: compared, Mode: code, Operand: "SETCC"})
	}
}

// comparedIn returns the legal type in which a comparison is made. It reports false if that takes
// several, and leaves a plain value.
func (l *Legalizer) comparedIn(t lowering.Type, code string) (lowering.Type, bool) {
	switch {
	case l.isLegalType(t):
		return t, true
	case !t.IsFloat() && l.widerLegal(t) != "":
		l.extendArgument(isSignedCode(code), t, l.widerLegal(t))
		return l.widerLegal(t), true
	case !t.IsFloat() && (code == "SETEQ" || code == "SETNE"):
		l.ops(t, "XOR", "OR")
		return l.registerType(t), true
	}
	l.compare(t, code)
	return "", false
}

// condCodes is in the order of LLVM's enum, whose bits are: equal, greater, less, unordered, and no NaN.
var condCodes = []string{
	"SETFALSE", "SETOEQ", "SETOGT", "SETOGE", "SETOLT", "SETOLE", "SETONE", "SETO", "SETUO", "SETUEQ", "SETUGT", "SETUGE", "SETULT", "SETULE",
	"SETUNE", "SETTRUE", "SETFALSE2", "SETEQ", "SETGT", "SETGE", "SETLT", "SETLE", "SETNE", "SETTRUE2",
}

const greater, less, unordered, noNaN = 2, 4, 8, 16

func swapped(code string) string {
	bits := slices.Index(condCodes, code)
	return condCodes[bits&^(greater|less)|bits&greater<<1|bits&less>>1]
}

func inverse(code string, t lowering.Type) string {
	bits := slices.Index(condCodes, code)
	if t.IsFloat() && bits < noNaN {
		return condCodes[bits^(unordered|7)]
	}
	return condCodes[bits^7]
}

func (l *Legalizer) hasCondCode(code string, t lowering.Type) bool {
	action := l.action(lowering.Key{Table: lowering.CondCodes, Op: code, Type: t})
	return action == lowering.Legal || action == lowering.Custom
}

// legalCondCode returns the code that LLVM would use in place of another, or "" if it needs two.
func (l *Legalizer) legalCondCode(code string, t lowering.Type) string {
	for _, other := range []string{code, swapped(code), inverse(code, t), swapped(inverse(code, t))} {
		if l.hasCondCode(other, t) {
			return other
		}
	}
	return ""
}

func (l *Legalizer) expandCondCode(n lowering.Node) {
	l.describe(Expansion, "the condition code is Expand")
	if code := l.legalCondCode(n.Mode, n.From); code != "" && code != n.Mode {
		n.Mode = code
		l.need(n)
		return
	}
	bits := slices.Index(condCodes, n.Mode)
	if !n.From.IsFloat() || bits >= noNaN {
		l.fail(NoExpansion, "and so are its swapped and inverse forms")
		return
	}
	order := map[bool]string{true: "SETUO", false: "SETO"}[bits&unordered != 0]
	switch {
	case n.Mode == order:
		l.compare(n.From, cmp.Or(l.legalCondCode("SETOEQ", n.From), "SETEQ"))
	case (n.Mode == "SETONE" || n.Mode == "SETUEQ") && !l.hasCondCode(order, n.From) && l.legalCondCode("SETOLT", n.From) != "":
		l.compare(n.From, "SETOLT")
	default:
		l.compare(n.From, condCodes[bits&7|noNaN])
		l.compare(n.From, order)
	}
}
