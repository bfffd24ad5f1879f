package legalize

import (
	"strings"

	"backendlint/model/flow"
	"backendlint/model/lowering"
)

var minMaxCodes = map[string]string{"SMIN": "SETLT", "SMAX": "SETGT", "UMIN": "SETULT", "UMAX": "SETUGT"}

// expand follows LLVM's expansion of a node. It reports false if there is none, or none that applies.
func (l *Legalizer) expand(n lowering.Node) bool {
	return l.expandBits(n) || l.expandArithmetic(n) || l.expandControl(n) || l.expandFloat(n) || l.expandStack(n)
}

func (l *Legalizer) expandBits(n lowering.Node) bool {
	switch t := n.Type; n.Op {
	case "CTPOP":
		l.byConstant(t, "SRL")
		l.byMask(t, "AND", 0x5555555555555555)
		if l.ops(t, "SUB", "ADD"); t.Bits() > 16 && l.isNative("MUL", l.registerType(t)) {
			l.ops(t, "MUL")
		}
	case "CTLZ", "CTLZ_ZERO_UNDEF", "CTTZ", "CTTZ_ZERO_UNDEF":
		l.expandZeroCount(n)
	case "BSWAP":
		if t.Bits() == 16 {
			l.byConstant(t, "ROTL")
			break
		}
		if t == "i32" && l.isLegalOrCustom("ROTR", t) {
			l.byConstant(t, "ROTR")
		} else {
			l.byConstant(t, "SHL", "SRL")
		}
		l.byMask(t, "AND", 0xff00)
		l.ops(t, "OR")
	case "BITREVERSE":
		if t.Bits() > 8 {
			l.ops(t, "BSWAP")
		}
		l.byConstant(t, "SHL", "SRL")
		l.byMask(t, "AND", 0x5555555555555555)
		l.ops(t, "OR")
	case "ROTL", "ROTR", "FSHL", "FSHR":
		reverse := lowering.Node{Op: n.Op[:3] + map[string]string{"L": "R", "R": "L"}[n.Op[3:]], Type: t, Operand: n.Operand}
		switch {
		case l.isLegalOrCustom(reverse.Op, t):
			l.need(reverse)
		case n.Operand == "Constant":
			l.byConstant(t, "SHL", "SRL")
			l.ops(t, "OR")
		default:
			l.byConstant(t, "AND")
			l.ops(t, "SHL", "SRL", "OR", map[byte]string{'R': "SUB", 'F': "XOR"}[n.Op[0]])
		}
	case "SIGN_EXTEND_INREG":
		if n.From == "i1" {
			l.byMask(t, "AND", 1)
			l.ops(t, "SUB")
		} else {
			l.byConstant(t, "SHL", "SRA")
		}
	default:
		return false
	}
	return true
}

func (l *Legalizer) expandZeroCount(n lowering.Node) {
	t, plain := n.Type, n.Op[:4]
	switch {
	case n.Op != plain && l.isLegalOrCustom(plain, t):
		l.ops(t, plain)
	case n.Op == plain && l.has(plain+"_ZERO_UNDEF", t, lowering.Legal, lowering.Custom, lowering.LibCall):
		l.ops(t, plain+"_ZERO_UNDEF")
		l.selectOn(t, t, "SETEQ")
	case plain == "CTLZ":
		l.byConstant(t, "SRL", "XOR")
		l.ops(t, "OR", "CTPOP")
	case t.Bits() >= 32 && !l.isNative("CTPOP", t) && !l.isLegal("CTLZ", t) && l.LLVMHas("CTTZTableLookup"):
		l.describe(Expansion, "a table lookup")
		l.ops(t, "SUB", "AND", "MUL")
		l.constant(t, 0x077cb531)
		l.address("ConstantPool")
		if l.load("ZEXTLOAD", t, "i8"); n.Op == plain {
			l.selectOn(t, t, "SETEQ")
		}
	case l.isLegal("CTLZ", t) && !l.isLegal("CTPOP", t):
		l.ops(t, "AND", "SUB", "CTLZ")
		l.byConstant(t, "XOR")
	default:
		l.ops(t, "AND", "CTPOP")
		l.byConstant(t, "XOR")
	}
}

func (l *Legalizer) expandArithmetic(n lowering.Node) bool {
	t, sign := n.Type, n.Op[:1]
	switch n.Op {
	case "SUB":
		l.ops(t, "XOR", "ADD")
	case "ABS":
		if l.isLegal("SUB", t) && l.isLegal("SMAX", t) {
			l.ops(t, "SUB", "SMAX")
			break
		}
		l.byConstant(t, "SRA")
		l.ops(t, "XOR", "SUB")
	case "SMIN", "SMAX", "UMIN", "UMAX":
		l.need(lowering.Node{Op: "SELECT_CC", Type: t, From: t, Mode: minMaxCodes[n.Op]})
	case "SDIV", "UDIV", "SREM", "UREM":
		switch {
		case l.isLegalOrCustom(sign+"DIVREM", t):
			l.ops(t, sign+"DIVREM")
		case strings.HasSuffix(n.Op, "REM") && l.isLegalOrCustom(sign+"DIV", t):
			l.ops(t, sign+"DIV", "MUL", "SUB")
		default:
			return false
		}
	case "MUL":
		return l.expandMultiplication(t)
	case "MULHS", "MULHU":
		l.ops(t, n.Op[4:]+"MUL_LOHI")
	case "SMUL_LOHI", "UMUL_LOHI":
		if !l.isLegalOrCustom("MULH"+sign, t) {
			return false
		}
		l.ops(t, "MUL", "MULH"+sign)
	case "SADDO", "UADDO", "USUBO":
		l.ops(t, n.Op[1:4])
		if l.compare(t, map[string]string{"SADDO": "SETLT", "UADDO": "SETULT", "USUBO": "SETUGT"}[n.Op]); sign == "S" {
			l.ops(t, "XOR")
		}
	case "SMULO", "UMULO":
		if !l.multiplyHigh(sign, t) {
			l.multiplyWide(t)
		}
		if sign == "S" {
			l.byConstant(t, "SRA")
		}
		l.compare(t, "SETNE")
	case "Constant":
		l.address("ConstantPool")
		l.ops(t, "LOAD")
	default:
		return false
	}
	return true
}

func (l *Legalizer) expandMultiplication(t lowering.Type) bool {
	signed, unsigned := l.isLegalOrCustom("SMUL_LOHI", t), l.isLegalOrCustom("UMUL_LOHI", t)
	switch half := lowering.Integer(t.Bits() / 2); {
	case signed && (!l.isLegalOrCustom("MULHS", t) || !unsigned || l.isLegalOrCustom("MULHU", t)):
		l.ops(t, "SMUL_LOHI")
	case unsigned:
		l.ops(t, "UMUL_LOHI")
	case l.isLegalOrCustom("MULHU", half) || l.isLegalOrCustom("UMUL_LOHI", half):
		l.splitMultiplication(t, half)
	default:
		return false
	}
	return true
}

// multiplyHigh needs the high half of a product, if the target claims a way to get it.
func (l *Legalizer) multiplyHigh(sign string, t lowering.Type) bool {
	switch wide := lowering.Integer(2 * t.Bits()); {
	case l.isLegalOrCustom("MULH"+sign, t):
		l.ops(t, "MULH"+sign)
	case l.isLegalOrCustom(sign+"MUL_LOHI", t) && !l.isLegal("MUL", wide):
		l.ops(t, sign+"MUL_LOHI")
	case l.isLegalOrCustom("MUL", wide):
		l.ops(wide, "MUL")
	default:
		return false
	}
	return true
}

func (l *Legalizer) multiplyWide(t lowering.Type) {
	wide := lowering.Node{Op: "MUL", Type: lowering.Integer(2 * t.Bits())}
	switch {
	case l.isLegalType(wide.Type):
		l.need(wide)
	case l.HasLibcall(libcallOf(wide)) != flow.Yes:
		l.ops(t, "MUL", "ADD")
	default:
		l.libcall(libcallOf(wide))
	}
}

// divideByConstant is what the combiner does before any legalization.
func (l *Legalizer) divideByConstant(op string, t lowering.Type) {
	l.current.isGuess, l.current.Means = l.Overrides("isIntDivCheap"), Expansion
	if wide := l.widerLegal(t); !l.isLegalType(t) && wide != "" {
		if l.extendArgument(op == "SDIV", t, wide); wide.Bits() >= 2*t.Bits() && l.isLegal("MUL", wide) {
			l.ops(wide, "MUL", map[string]string{"SDIV": "ADD", "UDIV": "SUB"}[op])
			return
		}
		t = wide
	}
	if l.isLegalType(t) && l.multiplyHigh(op[:1], t) {
		l.ops(t, "ADD")
		l.byConstant(t, "SRL")
	} else {
		l.ops(t, op, "Constant")
	}
}

func (l *Legalizer) expandControl(n lowering.Node) bool {
	word := l.registerType(l.Pointer())
	switch n.Op {
	case "SETCC":
		if l.has("SELECT_CC", n.From, lowering.Expand) && !n.From.IsFloat() {
			l.fail(NoExpansion, "and so is SELECT_CC, which expands to it")
			break
		}
		l.need(lowering.Node{Op: "SELECT_CC", Type: map[bool]lowering.Type{true: word, false: n.From}[n.From.IsFloat()], From: n.From,
			Mode: n.Mode})
		l.ops(word, "Constant")
	case "SELECT":
		if n.Operand == "" {
			n.From, n.Mode = word, "SETNE"
		}
		l.need(lowering.Node{Op: "SELECT_CC", Type: n.Type, From: n.From, Mode: n.Mode})
	case "SELECT_CC":
		if l.has("SELECT", n.Type, lowering.Expand) {
			l.fail(NoExpansion, "and so is SELECT, which expands to it")
			break
		}
		n.Op, n.Operand = "SELECT", "SETCC"
		l.need(n)
	case "BRCOND":
		if n.Operand != "" { // else the combiner would have made it a BR_CC
			l.compare(n.From, n.Mode)
		}
		l.need(lowering.Node{Op: "BR_CC", Type: lowering.Other, From: word, Mode: "SETNE"})
	case "BR_CC":
		l.fail(NoExpansion, "which LLVM can do only for a condition code that is Expand")
	case "BR_JT":
		l.byConstant(l.Pointer(), "SHL")
		l.ops(l.Pointer(), "JumpTable", "ADD", "LOAD")
		l.ops(lowering.Other, "BRIND")
	case "TRAP":
		l.describe(Libcall, "a call of abort")
		l.hook("LowerCall")
	case "ATOMIC_FENCE", "ATOMIC_LOAD_ADD", "ATOMIC_CMP_SWAP":
		l.describe(Libcall, "a libcall")
		l.hook("LowerCall")
	case "ATOMIC_LOAD":
		l.ops(n.Type, "ATOMIC_CMP_SWAP")
	default:
		return false
	}
	return true
}

func (l *Legalizer) expandStack(n lowering.Node) bool {
	switch pointer := l.Pointer(); n.Op {
	case "DYNAMIC_STACKALLOC":
		l.ops(pointer, "SUB")
		l.ops(lowering.Other, "CALLSEQ_START", "CALLSEQ_END")
	case "VAARG":
		l.ops(pointer, "LOAD", "STORE")
		l.byConstant(pointer, "ADD")
	case "VACOPY":
		l.ops(pointer, "LOAD", "STORE")
	case "FRAMEADDR", "RETURNADDR":
		l.ops(pointer, "Constant")
	case "STACKSAVE", "STACKRESTORE", "VAEND":
	default:
		return false
	}
	return true
}

func (l *Legalizer) expandFloat(n lowering.Node) bool {
	switch t := n.Type; n.Op {
	case "ConstantFP":
		l.current.isGuess = l.current.isGuess || l.Overrides("isFPImmLegal", "ShouldShrinkFPConstant")
		if l.address("ConstantPool"); t == "f64" && l.action(lowering.Key{Table: lowering.Loads, Op: "EXTLOAD", Type: t,
			From: "f32"}) == lowering.Legal {
			l.load("EXTLOAD", t, "f32")
		} else {
			l.ops(t, "LOAD")
		}
	case "FABS", "FNEG", "FCOPYSIGN":
		if integer := lowering.Integer(t.Bits()); l.isLegalType(integer) {
			l.need(lowering.Node{Op: "BITCAST", Type: integer, From: t})
		}
		if n.Op == "FCOPYSIGN" && l.isLegalOrCustom("FABS", t) && l.isLegalOrCustom("FNEG", t) {
			l.ops(t, "FABS", "FNEG")
			l.selectOn(t, l.registerType(lowering.Integer(t.Bits())), "SETNE")
		}
	case "BITCAST":
		l.ops(n.From, "STORE")
		l.ops(t, "LOAD")
	case "FSUB":
		if !l.isLegalOrCustom("FADD", t) || !l.isLegalOrCustom("FNEG", t) {
			return false
		}
		l.ops(t, "FADD", "FNEG")
	case "FMINNUM":
		if !l.isLegalOrCustom("FMINNUM_IEEE", t) {
			return false
		}
		l.ops(t, "FMINNUM_IEEE")
	case "FP_TO_UINT":
		if !l.isLegalOrCustom("FSUB", n.From) {
			return false
		}
		l.need(lowering.Node{Op: "FP_TO_SINT", Type: t, From: n.From})
		l.ops(n.From, "FSUB", "ConstantFP")
		l.selectOn(t, n.From, "SETLT")
	case "FP16_TO_FP":
		if t == "f32" {
			l.libcall("FPEXT_F16_F32")
			break
		}
		l.ops("f32", n.Op)
		l.need(lowering.Node{Op: "FP_EXTEND", Type: t, From: "f32"})
	case "SINT_TO_FP", "UINT_TO_FP", "FP_TO_SINT", "FP_EXTEND", "FP_ROUND":
		l.giveUp("what LLVM makes of it is not modelled")
	default:
		return false
	}
	return true
}
