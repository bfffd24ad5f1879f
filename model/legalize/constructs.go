package legalize

import (
	"slices"
	"strings"

	"backendlint/model/flow"
	"backendlint/model/lowering"
)

// Construct is one thing that a program may do, as LLVM's IR writes it.
type Construct struct {
	ID string // "sdiv.i32", "switch"
	// IsPlain says that ordinary C needs it. Thread-locals, atomics and half floats are not plain.
	IsPlain bool

	build func(*Legalizer)
}

// Name returns the ID without its type, and that type, which may be empty.
func (c Construct) Name() (name, irType string) {
	name, irType, _ = strings.Cut(c.ID, ".")
	return name, irType
}

// Constructs lists all that are known: those of integers, of memory, of floats, and the rest.
var Constructs = slices.Concat(integerConstructs(), memoryConstructs(), floatConstructs(), otherConstructs)

// beyondPlainC lists what C gets only with an extension, or by leave to ignore errno.
var beyondPlainC = []string{"bitreverse", "half-load", "frem", "sqrt", "sin", "pow", "floor", "minnum"}

// irNames gives the names by which a pass over the IR would pick out a construct.
var irNames = map[string][]string{
	"shl": {"Shl"}, "lshr": {"LShr"}, "ashr": {"AShr"}, "frem": {"FRem"},
	"thread-local": {"isThreadLocal", "getThreadLocalMode"}, "fence": {"isAtomic"},
}

type operation struct{ name, op string }

var integerCodes = []operation{
	{"eq", "SETEQ"}, {"ne", "SETNE"}, {"slt", "SETLT"}, {"sle", "SETLE"}, {"sgt", "SETGT"}, {"sge", "SETGE"},
	{"ult", "SETULT"}, {"ule", "SETULE"}, {"ugt", "SETUGT"}, {"uge", "SETUGE"},
}

func integerConstructs() []Construct {
	var all []Construct
	add := func(name string, build func(*Legalizer, lowering.Type)) {
		for _, t := range []lowering.Type{"i8", "i16", "i32", "i64"} {
			if name != "bswap" || t != "i8" {
				all = append(all, Construct{name + "." + string(t), !slices.Contains(beyondPlainC, name), func(l *Legalizer) { build(l, t) }})
			}
		}
	}
	for _, o := range []operation{
		{"add", "ADD"}, {"sub", "SUB"}, {"and", "AND"}, {"or", "OR"}, {"xor", "XOR"}, {"shl", "SHL"}, {"lshr", "SRL"}, {"ashr", "SRA"},
		{"constant", "Constant"}, {"mul", "MUL"}, {"sdiv", "SDIV"}, {"udiv", "UDIV"}, {"srem", "SREM"}, {"urem", "UREM"},
		{"rotate", "ROTL"}, {"rotate-right", "ROTR"}, {"bswap", "BSWAP"}, {"ctpop", "CTPOP"}, {"ctlz", "CTLZ"}, {"cttz", "CTTZ"},
		{"bitreverse", "BITREVERSE"}, {"abs", "ABS"}, {"smin", "SMIN"}, {"umax", "UMAX"},
		{"sadd-overflow", "SADDO"}, {"umul-overflow", "UMULO"}, {"smul-overflow", "SMULO"},
	} {
		add(o.name, func(l *Legalizer, t lowering.Type) { l.integerOperation(o.op, t) })
	}
	for _, o := range []operation{{"sdiv-by-constant", "SDIV"}, {"udiv-by-constant", "UDIV"}} {
		add(o.name, func(l *Legalizer, t lowering.Type) { l.divideByConstant(o.op, t) })
	}
	for _, code := range integerCodes {
		add("icmp-"+code.name, func(l *Legalizer, t lowering.Type) { l.compare(t, code.op) })
	}
	for _, code := range integerCodes {
		if slices.Contains([]string{"eq", "slt", "uge"}, code.name) {
			add("select-"+code.name, func(l *Legalizer, t lowering.Type) {
				l.selectOn(t, t, code.op)
				l.ops(t, "Constant")
			})
		}
	}
	for _, code := range integerCodes {
		add("br-"+code.name, func(l *Legalizer, t lowering.Type) { l.branchPastStore(t, inverse(code.op, t)) })
	}
	return all
}

// usualConstants have no pattern in their bits that an instruction could use.
var usualConstants = map[lowering.Type]int64{"i8": 0x55, "i16": 0x55aa, "i32": 0x12345678, "i64": 0x0123456789abcdef}

func (l *Legalizer) integerOperation(op string, t lowering.Type) {
	switch {
	case op == "Constant":
		l.constant(t, usualConstants[t])
	case op == "CTLZ" && !l.Overrides("isCheapToSpeculateCtlz"), op == "CTTZ" && !l.Overrides("isCheapToSpeculateCttz"):
		l.ops(t, op+"_ZERO_UNDEF") // CodeGenPrepare tests for zero first
		l.branchOn(t, "SETEQ")
	default:
		l.ops(t, op)
	}
}

// branchPastStore is an `if` around a store: it branches when its condition does not hold.
func (l *Legalizer) branchPastStore(compared lowering.Type, code string) {
	l.branchOn(compared, code)
	l.ops(lowering.Other, "BR")
	l.ops("i32", "Constant", "STORE")
}

func memoryConstructs() []Construct {
	var all []Construct
	add := func(name string, types []lowering.Type, build func(*Legalizer, lowering.Type)) {
		for _, t := range types {
			all = append(all, Construct{name + "." + string(t), true, func(l *Legalizer) { build(l, t) }})
		}
	}
	every := []lowering.Type{"i1", "i8", "i16", "i32", "i64"}
	narrow := every[:3]
	add("load", every, func(l *Legalizer, t lowering.Type) { l.ops(t, "LOAD") })
	add("store", every, func(l *Legalizer, t lowering.Type) { l.ops(t, "STORE") })
	add("sext-load", narrow, func(l *Legalizer, t lowering.Type) { l.load("SEXTLOAD", "i32", t) })
	add("zext-load", narrow, func(l *Legalizer, t lowering.Type) { l.load("ZEXTLOAD", "i32", t) })
	add("sext-inreg", narrow, func(l *Legalizer, t lowering.Type) { l.extend(true, t, "i32") })
	wide := every[1:4]
	add("sext-load-wide", wide, func(l *Legalizer, t lowering.Type) { l.load("SEXTLOAD", "i64", t) })
	add("zext-load-wide", wide, func(l *Legalizer, t lowering.Type) { l.load("ZEXTLOAD", "i64", t) })
	add("trunc-store", wide, func(l *Legalizer, t lowering.Type) {
		if l.isLegalType("i64") && l.action(lowering.Key{Table: lowering.Stores, Type: "i64", From: t}) == lowering.Legal {
			l.need(lowering.Node{Op: "STORE", Type: "i64", From: t})
		} else {
			l.ops(t, "STORE")
		}
	})
	return all
}

func floatConstructs() []Construct {
	var all []Construct
	add := func(name string, build func(*Legalizer, lowering.Type)) {
		for _, t := range []operation{{"float", "f32"}, {"double", "f64"}} {
			all = append(all, Construct{name + "." + t.name, !slices.Contains(beyondPlainC, name),
				func(l *Legalizer) { build(l, lowering.Type(t.op)) }})
		}
	}
	for _, o := range []operation{
		{"fadd", "FADD"}, {"fsub", "FSUB"}, {"fmul", "FMUL"}, {"fdiv", "FDIV"}, {"frem", "FREM"}, {"fneg", "FNEG"}, {"fabs", "FABS"},
		{"copysign", "FCOPYSIGN"}, {"sqrt", "FSQRT"}, {"sin", "FSIN"}, {"pow", "FPOW"}, {"floor", "FFLOOR"}, {"minnum", "FMINNUM"},
		{"constant", "ConstantFP"}, {"load", "LOAD"}, {"store", "STORE"},
	} {
		add(o.name, func(l *Legalizer, t lowering.Type) { l.ops(t, o.op) })
	}
	for _, code := range []operation{{"oeq", "SETOEQ"}, {"une", "SETUNE"}, {"olt", "SETOLT"}, {"oge", "SETOGE"}, {"ueq", "SETUEQ"}} {
		add("fcmp-"+code.name, func(l *Legalizer, t lowering.Type) { l.compare(t, code.op) })
	}
	add("fptosi", func(l *Legalizer, t lowering.Type) { l.need(lowering.Node{Op: "FP_TO_SINT", Type: "i32", From: t}) })
	add("fptoui", func(l *Legalizer, t lowering.Type) { l.need(lowering.Node{Op: "FP_TO_UINT", Type: "i32", From: t}) })
	add("sitofp", func(l *Legalizer, t lowering.Type) { l.need(lowering.Node{Op: "SINT_TO_FP", Type: t, From: "i32"}) })
	add("half-load", func(l *Legalizer, t lowering.Type) {
		switch {
		case l.isLegalType(t) && l.canLoad("EXTLOAD", t, "f16"):
			l.load("EXTLOAD", t, "f16")
		case l.isLegalType("f16"):
			l.need(lowering.Node{Op: "FP_EXTEND", Type: t, From: "f16"})
		default:
			l.load("ZEXTLOAD", l.registerType("i16"), "i16")
			l.ops(t, "FP16_TO_FP")
		}
	})
	return all
}

var otherConstructs = []Construct{
	{"br-flag", true, func(l *Legalizer) { l.ops(lowering.Other, "BRCOND", "BR") }},
	{"switch", true, func(l *Legalizer) {
		l.branchPastStore("i32", "SETUGT")
		if l.isLegalOrCustom("BR_JT", lowering.Other) || l.isLegalOrCustom("BRIND", lowering.Other) {
			l.current.isGuess = l.current.isGuess || l.LimitsJumpTables()
			l.ops(lowering.Other, "BR_JT")
		}
	}},
	{"indirectbr", false, func(l *Legalizer) {
		l.current.isGuess = l.AddsPass("createIndirectBrExpandPass")
		l.ops(lowering.Other, "BRIND")
		l.ops("i8", "Constant", "STORE")
	}},
	{"blockaddress", false, func(l *Legalizer) { l.storeAddress("BlockAddress") }},
	{"global", true, func(l *Legalizer) {
		l.address("GlobalAddress")
		l.ops("i32", "LOAD")
	}},
	{"thread-local", false, func(l *Legalizer) {
		l.address("GlobalTLSAddress")
		l.ops("i32", "LOAD")
	}},
	{"alloca-address", true, func(l *Legalizer) { l.storeAddress("FrameIndex") }},
	{"alloca-dynamic", true, func(l *Legalizer) { l.storeAddress("DYNAMIC_STACKALLOC") }},
	{"stacksave", true, func(l *Legalizer) {
		l.ops(lowering.Other, "STACKSAVE", "STACKRESTORE")
		l.ops(l.Pointer(), "STORE")
	}},
	{"va_start", true, func(l *Legalizer) { l.variadic("VASTART") }},
	{"va_end", true, func(l *Legalizer) { l.variadic("VAEND") }},
	{"va_copy", true, func(l *Legalizer) { l.variadic("VACOPY") }},
	{"va_arg", false, func(l *Legalizer) { l.need(lowering.Node{Op: "VAARG", Type: "i32"}) }},
	{"memcpy", true, func(l *Legalizer) {
		l.describe(Libcall, "a libcall")
		l.hook("LowerCall")
	}},
	{"trap", true, func(l *Legalizer) { l.ops(lowering.Other, "TRAP") }},
	{"fence", false, func(l *Legalizer) { l.ops(lowering.Other, "ATOMIC_FENCE") }},
	{"atomicrmw", false, func(l *Legalizer) { l.atomic("ATOMIC_LOAD_ADD", "shouldExpandAtomicRMWInIR") }},
	{"atomic-load", false, func(l *Legalizer) { l.atomic("ATOMIC_LOAD", "shouldExpandAtomicLoadInIR") }},
	{"frameaddress", false, func(l *Legalizer) { l.address("FRAMEADDR") }},
}

func (l *Legalizer) variadic(op string) {
	if l.AddsPass("createExpandVariadicsPass") {
		l.describe(Expansion, "ExpandVariadics rewrites it")
		return
	}
	if op != "VACOPY" {
		if l.hook("LowerFormalArguments"); l.Convention("LowerFormalArguments").Ends == lowering.Aborts {
			return
		}
	}
	l.ops(lowering.Other, op)
}

// HasVarArgs reports whether variadic functions reach the DAG: no pass rewrites them, and the backend does not refuse them.
func (l *Legalizer) HasVarArgs() bool {
	return !l.AddsPass("createExpandVariadicsPass") && l.Convention("LowerFormalArguments").Ends != lowering.Aborts
}

func (l *Legalizer) atomic(op, hook string) {
	expands := l.ExpandsAtomics()
	bits, isKnown := l.MaxAtomicBits()
	l.current.isGuess = expands && (!isKnown || bits >= 32 && l.Overrides(hook))
	if expands && bits < 32 {
		l.describe(Libcall, "AtomicExpand makes it a libcall")
		l.hook("LowerCall")
		return
	}
	if !expands {
		l.describe(Instruction, "there is no AtomicExpand pass")
	}
	l.ops("i32", op)
}

// ExpandsAtomics reports whether the backend runs the AtomicExpand pass.
func (l *Legalizer) ExpandsAtomics() bool {
	return l.AddsPass("createAtomicExpandLegacyPass", "createAtomicExpandPass")
}

// address needs an operation that gives a pointer.
func (l *Legalizer) address(op string) {
	l.current.isGuess = l.current.isGuess || l.HasOtherPointer(op)
	l.ops(l.Pointer(), op)
}

func (l *Legalizer) storeAddress(op string) {
	l.address(op)
	l.ops(l.Pointer(), "STORE")
}

// HasOtherPointer reports whether the backend provides for an operation on pointers of another
// width, as it does when the stack or the globals have an address space of their own.
func (l *Legalizer) HasOtherPointer(op string) bool {
	return slices.ContainsFunc(lowering.Integers[1:], func(t lowering.Type) bool {
		return t != l.Pointer() && l.HasRegisters(t) != flow.No && (l.Settings(lowering.Key{Op: op, Type: t})[0].Action != lowering.Legal ||
			l.isMatched(lowering.Node{Op: op, Type: t}) != flow.No)
	})
}
