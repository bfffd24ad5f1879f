package flow

import (
	"slices"
	"strconv"

	"backendlint/cppscan"
	"backendlint/model/cxx"
)

// What the walker knows of LLVM's and the standard library's small types, whose code it does not enter.

// isWrapper reports whether an object of type t that is made from one value stands for that value.
func isWrapper(t *cxx.Type) bool {
	return t.Is("MVT", "EVT", "Register", "MCRegister", "StringRef", "StringLiteral", "Twine", "std::string", "SmallString",
		"std::optional", "Optional", "ArrayRef", "Align") || isSequence(t)
}

func isSequence(t *cxx.Type) bool {
	return t.Is("SmallVector", "std::vector", "std::initializer_list", "std::array")
}

func isInspector(method string) bool {
	return slices.Contains([]string{"size", "empty", "front", "back", "c_str", "str", "length", "find", "starts_with", "ends_with"}, method)
}

// isKnownToRead reports whether a callee that was not found takes its arguments by value.
func isKnownToRead(p *cxx.Program, call *cppscan.Node) bool {
	name := call.Ident()
	return p.Constructs(call).Is("SDLoc") || call.Kind == cppscan.Call &&
		(call.Child(0).Text.Scope() == "std" && !slices.Contains([]string{"swap", "tie", "exchange", "ref"}, name) ||
			slices.Contains([]string{"push_back", "emplace_back", "insert", "count", "find"}, name) || p.Constructs(call) != nil)
}

// library runs a call on constants.
func (w *walker) library(step *Step) (Values, bool) {
	e := step.Node
	if e.Kind != cppscan.Call {
		return nil, false
	}
	if e.Child(0).Kind == cppscan.Member {
		return w.libraryMethod(step)
	}
	switch {
	case e.Child(0).Local != nil:
	case len(step.Args) == 1 && step.Calls("move", "makeArrayRef", "UINT64_C", "INT64_C", "cast"):
		return step.Args[0], true
	case len(step.Args) == 1 && step.Calls("to_string", "utostr", "itostr") && step.Args[0].All(Int):
		return decimal(step.Args[0]), true
	case len(step.Args) == 1 && step.Calls("size", "array_lengthof") && step.Args[0].One().Kind == List:
		return Number(int64(len(step.Args[0][0].Elements))), true
	case len(step.Args) == 1 && step.Args[0].One().Kind == Int && step.TestedWidth() > 0 && step.TestedWidth() < 32:
		n, width := step.Args[0][0].Int, step.TestedWidth()
		if step.Calls("isInt") {
			n += 1 << (width - 1)
		}
		return Bool(n >= 0 && n < 1<<width), n>>31 <= 0 // a larger one may be an unsigned that stands for a negative int
	case step.Calls("make_pair", "make_tuple", "pair"):
		return Values{{Kind: List, Elements: step.Args, Node: e}}, true
	case len(step.Args) == 2 && step.Calls("swap"):
		w.assign(e.Child(1), step.Args[1])
		w.assign(e.Child(2), step.Args[0])
		return nil, true
	case len(step.Args) == 2 && step.Calls("is_contained") && step.Args[0].One().Kind == List:
		if in, known := step.Args[1].isIn(step.Args[0].Flat()); known {
			return Bool(in), true
		}
	}
	return bitFunction(step)
}

// TestedWidth returns the N of a call of isInt<N> or isUInt<N>, or 0.
func (s *Step) TestedWidth() int {
	if !s.Calls("isInt", "isUInt") || len(s.Node.Child(0).Text.Args()) != 1 {
		return 0
	}
	width, _ := strconv.Atoi(string(s.Node.Child(0).Text.Args()[0]))
	return width
}

func (w *walker) libraryMethod(step *Step) (Values, bool) {
	name, object, receiver := step.Node.Ident(), step.Node.Child(0).Child(0), step.Receiver
	switch {
	case slices.Contains([]string{"getSimpleVT", "id", "asMCReg", "str", "c_str", "data", "value"}, name) && len(step.Args) == 0 &&
		!slices.ContainsFunc(receiver, func(v *Value) bool { return !v.isConstant() }):
		return receiver, true
	case receiver.One().Same(Nullopt[0]) && (name == "has_value" || name == "hasValue"):
		return Bool(false), true
	case receiver.One().Same(Nullopt[0]) && (name == "value_or" || name == "getValueOr"):
		return step.Arg(0), true
	case receiver.All(String) && name == "append" && len(step.Args) == 1:
		joined := w.operate(step.Node, "+", receiver, step.Args[0])
		w.assign(object, joined)
		return joined, true
	case receiver.One().Kind == String && name == "empty":
		return Bool(receiver[0].Text == ""), true
	case !receiver.All(List):
	case name == "push_back" && len(step.Args) == 1 && len(receiver) <= maxPairs:
		longer := make(Values, len(receiver))
		for i, list := range receiver {
			longer[i] = list.under(list.When)
			longer[i].Elements = append(slices.Clip(list.Elements), step.Args[0])
		}
		w.assign(object, longer)
		return nil, true
	case name == "size" && len(receiver) == 1:
		return Number(int64(len(receiver[0].Elements))), true
	case name == "empty" && len(receiver) == 1:
		return Bool(len(receiver[0].Elements) == 0), true
	}
	return nil, false
}

func decimal(numbers Values) Values {
	texts := make(Values, len(numbers))
	for i, n := range numbers {
		texts[i] = &Value{Kind: String, Text: strconv.FormatInt(n.Int, 10), Node: n.Node, When: n.When}
	}
	return texts
}

// isStable reports whether a call gives the same each time that it has the same receiver and arguments.
func (w *walker) isStable(step *Step) bool {
	if step.Receiver == nil {
		return step.Calls("isInt", "isUInt", "isShiftedInt", "isShiftedUInt", "isIntN", "isUIntN", "isa")
	}
	class := w.program.ReceiverOfCall(step.Node)
	if step.Calls("getOpcode", "getMachineOpcode", "getKind", "getTargetKind", "getOperand", "getSubtarget", "getTargetTriple") ||
		class.DerivesFrom("MCSubtargetInfo", "Triple", "SDValue", "MVT", "EVT") {
		return true
	}
	return class != nil && class.Const && !class.Is("AsmToken") // a token is a reference to the lexer's current one
}

// Aborts reports whether a node is a call that never returns: of llvm_unreachable, of a function
// that is declared [[noreturn]], or of assert with a false literal.
func Aborts(p *cxx.Program, call *cppscan.Node) bool {
	if call.Kind != cppscan.Call || call.Child(0).Local != nil {
		return false
	}
	if call.Child(0).Text == "assert" {
		condition := call.Child(1)
		if condition.Kind == cppscan.Binary && condition.Text == "&&" {
			condition = condition.Child(0)
		}
		return condition.Text == "0" || condition.Text == "false" || condition.Text == "!" && condition.Child(0).Kind == cppscan.String
	}
	if overloads := p.ObjectsOf(call.Child(0)); len(overloads) > 0 {
		return slices.ContainsFunc(overloads, func(o *cxx.Object) bool { return o.Decl != nil && o.Decl.Is(cppscan.NoReturn) })
	}
	return call.Child(0).Kind == cppscan.Name &&
		p.Calls(call, "llvm_unreachable", "abort", "exit", "__builtin_unreachable", "__builtin_trap", "report_fatal_error")
}
