package legalize

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/model/flow"
	"backendlint/model/lowering"
)

// legalizeTypes follows a node that has a type with no registers. It reports false if it has none.
func (l *Legalizer) legalizeTypes(n lowering.Node) bool {
	t, hook := n.Type, l.Results
	if n.Op == "STORE" {
		hook = l.Operation
	}
	if !t.IsScalar() || l.isLegalType(t) {
		if t, hook = n.From, l.Operation; !hasOperandType(n) || !t.IsScalar() || l.isLegalType(t) {
			return false
		}
	}
	l.each(lowering.Key{Op: n.Op, Type: t}, func(action lowering.Action) {
		switch {
		case t.IsFloat():
			l.describe(Expansion, string(t)+" has no registers")
			l.soften(n, t)
		case action == lowering.Custom:
			l.custom(hook, n, func() { l.legalizeInteger(n, t) })
		default:
			l.legalizeInteger(n, t)
		}
	})
	return true
}

func (l *Legalizer) legalizeInteger(n lowering.Node, t lowering.Type) {
	switch wider := l.widerLegal(t); {
	case wider != "":
		l.describe(Instruction, "promoted to "+string(wider))
		l.promote(n, t, wider)
	case t.Bits() <= 8:
		l.giveUp("no integer type is known to have registers")
	default:
		l.describe(Expansion, "split in halves")
		l.split(n, t, lowering.Integer(t.Bits()/2))
	}
}

// hasOperandType reports whether From is the type of a value, and not that of memory or of a field.
func hasOperandType(n lowering.Node) bool {
	return !slices.Contains([]string{"LOAD", "STORE", "SIGN_EXTEND_INREG", "BRCOND", "SELECT"}, n.Op)
}

// widerLegal returns the narrowest legal integer type that is wider than t, or "".
func (l *Legalizer) widerLegal(t lowering.Type) lowering.Type {
	for _, wider := range lowering.Integers {
		if wider.Bits() > t.Bits() && l.isLegalType(wider) {
			return wider
		}
	}
	return ""
}

// registerType returns the legal type that an integer type ends up in.
func (l *Legalizer) registerType(t lowering.Type) lowering.Type {
	for t.Bits() > 8 && !l.isLegalType(t) && l.widerLegal(t) == "" {
		t = lowering.Integer(t.Bits() / 2)
	}
	if !l.isLegalType(t) && l.widerLegal(t) != "" {
		return l.widerLegal(t)
	}
	return t
}

func replaceType(n lowering.Node, t, with lowering.Type) lowering.Node {
	if n.Type == t {
		n.Type = with
	}
	if n.From == t && hasOperandType(n) {
		n.From = with
	}
	return n
}

func isSignedCode(code string) bool {
	return slices.Contains([]string{"SETLT", "SETLE", "SETGT", "SETGE"}, code)
}

// extend makes the high bits of a promoted value right.
func (l *Legalizer) extend(signed bool, t, wide lowering.Type) {
	if signed {
		l.need(lowering.Node{Op: "SIGN_EXTEND_INREG", Type: wide, From: t})
	} else {
		l.byMask(wide, "AND", lowBits(-1, t))
	}
}

// extendArgument is extend for an operand of a construct. If that comes on the stack, the combiner extends it as it is loaded.
func (l *Legalizer) extendArgument(signed bool, t, wide lowering.Type) {
	mode := map[bool]string{true: "SEXTLOAD", false: "ZEXTLOAD"}[signed]
	if conventions := l.ArgumentConventions(); len(conventions) == 1 {
		if a := lowering.Assign(conventions[0], wide); a.InRegister == flow.No && a.OnStack == flow.Yes && l.canLoad(mode, wide, t) {
			l.load(mode, wide, t)
			return
		}
	}
	l.extend(signed, t, wide)
}

func (l *Legalizer) promote(n lowering.Node, t, wide lowering.Type) {
	promoted := replaceType(n, t, wide)
	defer func() {
		if !slices.ContainsFunc(l.current.Needs, func(need *Step) bool { return need.Node.Op == n.Op }) {
			l.current.Means = max(l.current.Means, Expansion)
		}
	}()
	switch n.Op {
	case "ABS":
		l.extend(true, t, wide)
	case "SDIV", "SREM", "SMIN", "SMAX", "SRA", "SINT_TO_FP":
		l.extendArgument(true, t, wide)
	case "UDIV", "UREM", "UMIN", "UMAX", "SRL", "UINT_TO_FP":
		l.extendArgument(false, t, wide)
	case "SHL":
		if n.Operand == "" { // the amount
			l.extendArgument(false, t, wide)
		}
	case "SETCC", "SELECT_CC", "BR_CC":
		if n.From == t {
			l.extendArgument(isSignedCode(n.Mode), t, wide)
		}
	case "SIGN_EXTEND", "ZERO_EXTEND":
		if n.From == t {
			l.extend(n.Op == "SIGN_EXTEND", t, promoted.Type)
		}
	case "CTPOP", "BSWAP", "BITREVERSE":
		if !l.isNative(n.Op, wide) && l.expand(n) {
			return
		}
	case "CTLZ", "CTLZ_ZERO_UNDEF":
		if !l.isNative("CTLZ", wide) && !l.isNative("CTLZ_ZERO_UNDEF", wide) && l.expand(n) {
			return
		}
	case "CTTZ", "CTTZ_ZERO_UNDEF":
		if !l.isNative("CTTZ", wide) && !l.isNative("CTTZ_ZERO_UNDEF", wide) && !l.isLegal("CTPOP", wide) && !l.isLegal("CTLZ", wide) &&
			l.expand(n) {
			return
		}
		promoted.Op = "CTTZ_ZERO_UNDEF"
	case "ROTL", "ROTR", "FSHL", "FSHR":
		if n.Operand == "Constant" {
			l.byConstant(t, "SHL", "SRL")
		} else {
			l.ops(t, "SHL", "SRL", "SUB")
		}
		l.ops(t, "OR")
		l.byConstant(t, "AND")
		return
	case "SADDO", "UADDO", "SMULO", "UMULO":
		l.extendArgument(n.Op[0] == 'S', t, wide)
		l.ops(wide, strings.TrimSuffix(n.Op[1:], "O"))
		l.compare(wide, "SETNE")
		return
	case "LOAD":
		if n.From == "" {
			promoted.From, promoted.Mode = t, "EXTLOAD"
		}
	case "STORE":
		if n.From == "" {
			promoted.From = t
		}
	case "FP_TO_UINT":
		if !l.isLegal(n.Op, wide) && l.isLegalOrCustom("FP_TO_SINT", wide) {
			promoted.Op = "FP_TO_SINT"
		}
	}
	if promoted.Type != promoted.From || !isResize(n.Op) {
		l.need(promoted)
	}
}

func isResize(op string) bool {
	return op == "SIGN_EXTEND" || op == "ZERO_EXTEND" || op == "ANY_EXTEND" || op == "TRUNCATE"
}

func (l *Legalizer) split(n lowering.Node, t, half lowering.Type) {
	halved := replaceType(n, t, half)
	switch n.Op {
	case "ADD", "SUB":
		l.splitAddition(n.Op, half)
	case "MUL":
		l.splitMultiplication(t, half)
	case "SDIV", "UDIV", "SREM", "UREM":
		if both := (lowering.Node{Op: n.Op[:1] + "DIVREM", Type: t}); l.action(lowering.Key{Op: both.Op, Type: t}) == lowering.Custom {
			l.need(both)
		} else {
			l.libcall(libcallOf(n))
		}
	case "SHL", "SRL", "SRA":
		l.splitShift(n, half)
	case "CTLZ", "CTTZ", "CTLZ_ZERO_UNDEF", "CTTZ_ZERO_UNDEF":
		l.ops(half, n.Op, n.Op[:4]+"_ZERO_UNDEF", "ADD")
		l.selectOn(half, half, "SETNE")
	case "ABS":
		l.ops(t, "SUB")
		l.selectOn(half, half, "SETLT")
	case "SMIN", "SMAX", "UMIN", "UMAX":
		l.selectOn(t, t, minMaxCodes[n.Op])
	case "ROTL", "ROTR", "FSHL", "FSHR":
		l.selectOn(half, half, "SETNE")
		l.ops(half, "FSH"+n.Op[3:])
	case "SADDO", "UADDO":
		l.ops(t, "ADD")
		if n.Op == "SADDO" {
			l.ops(half, "XOR", "AND")
		}
		l.compare(half, map[string]string{"SADDO": "SETLT", "UADDO": "SETULT"}[n.Op])
	case "UMULO":
		l.ops(half, "UMULO", "UADDO")
		l.ops(t, "MUL", "OR")
		l.compare(half, "SETNE")
	case "SMULO":
		l.multiplyWide(t)
		l.byConstant(t, "SRA")
		l.compare(t, "SETNE")
	case "SETCC", "SELECT_CC", "BR_CC":
		if n.From != t {
			l.need(halved)
			return
		}
		l.splitComparison(n, half)
	case "LOAD", "STORE":
		if halved.From.Bits() >= half.Bits() {
			halved.From, halved.Mode = "", ""
		}
		if l.need(halved); n.Mode == "SEXTLOAD" {
			l.byConstant(half, "SRA")
		}
	case "SIGN_EXTEND_INREG", "SIGN_EXTEND":
		if l.byConstant(half, "SRA"); n.From.Bits() < half.Bits() {
			l.need(halved)
		}
	case "ZERO_EXTEND", "ANY_EXTEND", "TRUNCATE":
		if halved.Type != halved.From {
			l.need(halved)
		}
	case "FP_TO_SINT", "FP_TO_UINT", "SINT_TO_FP", "UINT_TO_FP":
		l.libcall(libcallOf(n))
	case "AND", "OR", "XOR", "SELECT", "CTPOP", "BSWAP", "BITREVERSE", "Constant", "VAARG":
		l.need(halved)
	case "SDIVREM", "UDIVREM":
		l.libcall(libcallOf(n))
	case "ATOMIC_LOAD_ADD", "ATOMIC_LOAD":
		l.libcall("SYNC_FETCH_AND_ADD_4")
	default:
		l.giveUp("how LLVM splits it is not modelled")
	}
}

func (l *Legalizer) splitAddition(op string, half lowering.Type) {
	switch word, overflow := l.registerType(half), "U"+op+"O"; {
	case l.isLegalOrCustom(overflow+"_CARRY", word):
		l.ops(word, overflow, overflow+"_CARRY")
	case l.isLegalOrCustom(op+"C", word):
		l.ops(word, op+"C", op+"E")
	case l.isLegalOrCustom(overflow, word):
		l.ops(word, overflow, op)
	default:
		l.ops(half, op)
		l.compare(half, "SETULT")
	}
}

func (l *Legalizer) splitMultiplication(t, half lowering.Type) {
	switch name := libcallOf(lowering.Node{Op: "MUL", Type: t}); {
	case l.isLegalOrCustom("UMUL_LOHI", half):
		l.ops(half, "UMUL_LOHI", "MUL", "ADD")
	case l.isLegalOrCustom("MULHU", half):
		l.ops(half, "MULHU", "MUL", "ADD")
	case l.HasLibcall(name) == flow.No:
		l.ops(half, "MUL", "ADD")
	default:
		l.libcall(name)
	}
}

func (l *Legalizer) splitShift(n lowering.Node, half lowering.Type) {
	parts := n.Op + "_PARTS"
	switch action := l.action(lowering.Key{Op: parts, Type: half}); {
	case n.Operand == "Constant":
		l.byConstant(half, "SHL", "SRL", n.Op)
		l.ops(half, "OR")
	case action == lowering.Custom || action == lowering.Legal && l.isLegalType(half):
		l.current.isGuess = l.current.isGuess || l.Overrides("preferredShiftLegalizationStrategy", "shouldExpandShift")
		l.ops(half, parts)
	case l.HasLibcall(libcallOf(n)) == flow.No:
		l.ops(half, "SHL", "SRL", n.Op, "OR", "SUB")
		l.selectOn(half, half, "SETULT")
	default:
		l.libcall(libcallOf(n))
	}
}

func (l *Legalizer) splitComparison(n lowering.Node, half lowering.Type) {
	word := l.registerType(half)
	switch {
	case n.Mode == "SETEQ" || n.Mode == "SETNE":
		l.ops(half, "XOR", "OR")
		l.compare(half, n.Mode)
	case l.isLegalOrCustom("SETCCCARRY", word):
		l.ops(word, "USUBO", "SETCCCARRY")
	default:
		l.compare(half, n.Mode)
		l.compare(half, "SETU"+strings.TrimPrefix(n.Mode[3:], "U"))
		l.selectOn(word, half, "SETEQ")
	}
}

// allButSigns masks an f32, or either half of an f64.
const allButSigns = 0x7fffffff_7fffffff

// softenedCodes gives the comparison of a libcall's result with zero.
var softenedCodes = map[string]string{"SETOLT": "SETLT", "SETOGE": "SETGT", "SETUNE": "SETNE"}

// soften follows an operation on a floating-point type that lives in integer registers.
func (l *Legalizer) soften(n lowering.Node, t lowering.Type) {
	integer := lowering.Integer(t.Bits())
	switch n.Op {
	case "FABS":
		l.byMask(integer, "AND", allButSigns)
	case "FNEG":
		l.byMask(integer, "XOR", ^allButSigns)
	case "FCOPYSIGN":
		l.byMask(integer, "AND", allButSigns)
		l.ops(integer, "OR")
	case "ConstantFP":
		l.constant(integer, 0x3fc00000_3fc00000)
	case "BITCAST":
	case "LOAD", "STORE", "SELECT":
		l.need(lowering.Node{Op: n.Op, Type: integer})
	case "SETCC", "SELECT_CC", "BR_CC":
		if l.libcall("OEQ_" + strings.ToUpper(string(t))); n.Mode == "SETUEQ" {
			l.ops(l.registerType("i32"), "OR")
		}
		l.compare(l.registerType("i32"), cmp.Or(softenedCodes[n.Mode], "SETEQ"))
	case "FP16_TO_FP":
		l.libcall("FPEXT_F16_F32")
	default:
		l.libcall(libcallOf(n))
	}
}

// libcallStems names the libcall of each operation that has one. The type is appended.
var libcallStems = map[string]string{
	"MUL": "MUL", "SDIV": "SDIV", "UDIV": "UDIV", "SREM": "SREM", "UREM": "UREM", "SHL": "SHL", "SRL": "SRL", "SRA": "SRA",
	"SDIVREM": "SDIVREM", "UDIVREM": "UDIVREM", "CTPOP": "CTPOP", "CTLZ_ZERO_UNDEF": "CTLZ",
	"FADD": "ADD", "FSUB": "SUB", "FMUL": "MUL", "FDIV": "DIV", "FREM": "REM", "FMA": "FMA", "FSQRT": "SQRT", "FSIN": "SIN", "FCOS": "COS",
	"FPOW": "POW", "FFLOOR": "FLOOR", "FMINNUM": "FMIN",
}

// conversionStems is libcallStems for the operations that have two types.
var conversionStems = map[string]string{
	"FP_TO_SINT": "FPTOSINT", "FP_TO_UINT": "FPTOUINT", "SINT_TO_FP": "SINTTOFP", "UINT_TO_FP": "UINTTOFP",
	"FP_EXTEND": "FPEXT", "FP_ROUND": "FPROUND",
}

// libcallOf returns the name of a node's libcall in RTLIB, or "".
func libcallOf(n lowering.Node) string {
	if stem := conversionStems[n.Op]; stem != "" {
		return strings.ToUpper(stem + "_" + string(n.From) + "_" + string(n.Type))
	}
	if stem := libcallStems[n.Op]; stem != "" {
		return strings.ToUpper(stem + "_" + string(n.Type))
	}
	return ""
}
