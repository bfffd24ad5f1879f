package lowering

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/flow"
)

// The walk passes the node, its operands and the list of results as strings that no program has:
// a string is a constant that keeps its identity and is never null.
const marker = "\x00"

var (
	theNode    = flow.Text(marker + "node")
	aConstant  = flow.Text(marker + "constant")
	theResults = flow.Text(marker + "results")
)

// register stands for an operand that is some value in a register. Its type may be "".
func register(index int64, t Type) flow.Values {
	return flow.Text(marker + "register" + strconv.FormatInt(index, 10) + " " + string(t))
}

func isRegister(values flow.Values) bool {
	return strings.HasPrefix(values.One().Text, marker+"register")
}

// isGivenOperand reports whether a call passes on the node, or one of the operands that are known.
func isGivenOperand(call *flow.Step) bool {
	return isGivenNode(call) || slices.ContainsFunc(call.Args, isRegister)
}

// constantTests are LLVM's functions that are false, or null, for a value in a register.
var constantTests = []string{
	"isNullConstant", "isOneConstant", "isAllOnesConstant", "isNullFPConstant", "isConstOrConstSplat", "isConstOrConstSplatFP",
	"isBitwiseNot", "isBaseWithConstantOffset", "isADDLike", "isNullOrNullSplat", "isOneOrOneSplat", "isAllOnesOrAllOnesSplat",
}

// arithmetic lists the operations whose operands are all values, which are in registers unless the Node says otherwise.
var arithmetic = []string{
	"ADD", "SUB", "MUL", "AND", "OR", "XOR", "SHL", "SRL", "SRA", "ROTL", "ROTR", "SDIV", "UDIV", "SREM", "UREM", "SDIVREM", "UDIVREM",
	"MULHS", "MULHU", "SMUL_LOHI", "UMUL_LOHI", "SMIN", "SMAX", "UMIN", "UMAX", "ABS", "BSWAP", "CTPOP", "CTLZ", "CTTZ",
	"FADD", "FSUB", "FMUL", "FDIV", "FNEG", "FABS", "FSQRT",
}

func isNode(values flow.Values) bool { return values.One().Same(theNode[0]) }

// isGivenNode reports whether a call passes on the node, or its opcode.
func isGivenNode(call *flow.Step) bool {
	return slices.ContainsFunc(call.Args, func(arg flow.Values) bool { return isNode(arg) || arg.One().Is("ISD", "NO_SUCH_OPCODE") })
}

// nodeAnswers answers what C++ asks of one node.
type nodeAnswers struct {
	Node
	hasResults bool
}

// nodeClasses gives the subclass of SDNode that each opcode has.
var nodeClasses = map[string]string{
	"GlobalAddress": "GlobalAddressSDNode", "GlobalTLSAddress": "GlobalAddressSDNode", "BlockAddress": "BlockAddressSDNode",
	"ConstantPool": "ConstantPoolSDNode", "JumpTable": "JumpTableSDNode", "ExternalSymbol": "ExternalSymbolSDNode",
	"FrameIndex": "FrameIndexSDNode", "Constant": "ConstantSDNode", "LOAD": "LoadSDNode", "STORE": "StoreSDNode",
	"TargetGlobalAddress": "GlobalAddressSDNode", "TargetExternalSymbol": "ExternalSymbolSDNode",
}

func (n *nodeAnswers) given(s *flow.Step) (flow.Values, bool) {
	if s.Node.Kind != cppscan.Call {
		return nil, false
	}
	receiver, name := s.Receiver.One(), s.Node.Ident()
	if receiver.Kind != flow.String || !strings.HasPrefix(receiver.Text, marker) {
		switch {
		case len(s.Args) == 0:
		case s.Arg(0).One().Same(aConstant[0]) && (name == "dyn_cast" || name == "isa"):
			return castTo(s, nodeClasses["Constant"], aConstant)
		case isRegister(s.Arg(0)):
			return flow.Bool(false), name == "dyn_cast" || name == "isa" || slices.Contains(constantTests, name)
		case !isNode(s.Arg(0)):
		case name == "SDValue":
			return theNode, true
		case name == "dyn_cast" || name == "isa":
			return castTo(s, nodeClasses[n.Op], theNode)
		}
		return nil, false
	}
	var answer flow.Values
	switch kind, operandType, _ := strings.Cut(receiver.Text[len(marker):], " "); {
	case kind == "results":
		n.hasResults = n.hasResults || name != "empty" && name != "size"
	case name == "getNode" || name == "getValue" && len(s.Args) == 1:
		answer = s.Receiver
	case kind == "node":
		answer = n.method(s, name)
	case operandType != "" && (name == "getValueType" || name == "getSimpleValueType"):
		answer = Type(operandType).values()
	case kind == "operand":
	case name == "getOpcode":
		answer = flow.Named("ISD", map[bool]string{true: "Constant", false: "CopyFromReg"}[kind == "constant"])
	case name == "isUndef" || name == "isMachineOpcode":
		answer = flow.Bool(false)
	}
	if answer == nil {
		answer = flow.Values{{From: s, Node: s.Node}}
	}
	return answer, true
}

// castTo answers a dyn_cast or an isa of a value of a known class.
func castTo(s *flow.Step, class string, value flow.Values) (flow.Values, bool) {
	wanted := s.Node.Child(0).Text.Args()
	isLeafClass := func(name string) bool {
		for _, other := range nodeClasses {
			if other == name {
				return true
			}
		}
		return false
	}
	switch {
	case class == "" || len(wanted) != 1 || !isLeafClass(wanted[0].Base()):
		return nil, false
	case wanted[0].Base() == class:
		return value, true
	}
	return flow.Bool(false), true
}

func (n *nodeAnswers) method(s *flow.Step, name string) flow.Values {
	known := func(t Type) flow.Values {
		if t == "" || t == AnyType {
			return nil
		}
		return t.values()
	}
	isGeneral := n.Operand != AnyOperand
	switch name {
	case "getOpcode":
		scope, op, _ := strings.Cut(n.Opcode(), "::")
		return flow.Named(scope, op)
	case "getSExtValue":
		if n.Value != 0 {
			return flow.Number(n.SignedValue())
		}
	case "getZExtValue":
		if n.Value != 0 {
			return flow.Number(n.Value & (1<<min(n.Type.Bits(), 64) - 1))
		}
	case "isMachineOpcode":
		return flow.Bool(false)
	case "isStrictFPOpcode":
		return flow.Bool(strings.HasPrefix(n.Op, "STRICT_"))
	case "getValueType", "getSimpleValueType":
		if result, _ := s.Arg(0).Int(); result == 0 && n.Op != "STORE" {
			return known(n.Type)
		}
	case "getMemoryVT":
		return known(cmp.Or(n.From, n.Type))
	case "getExtensionType":
		if isGeneral && n.Op == "LOAD" {
			return flow.Named("ISD", cmp.Or(n.Mode, "NON_EXTLOAD"))
		}
	case "get":
		if n.Op == "CONDCODE" && n.Mode != "" {
			return flow.Named("ISD", n.Mode)
		}
	case "isTruncatingStore":
		if isGeneral {
			return flow.Bool(n.From != "")
		}
	case "getAddressSpace", "getAddrSpace", "isIndexed":
		if isGeneral {
			return flow.Number(0)
		}
	case "getAlign", "getAlignment":
		if bits := cmp.Or(n.From, n.Type).Bits(); isGeneral && bits > 0 {
			return flow.Number(int64(max(1, bits/8)))
		}
	case "getMemOperand":
		return theNode // it answers the same questions
	case "getAddressingMode":
		if isGeneral {
			return flow.Named("ISD", "UNINDEXED")
		}
	case "getOperand":
		if index, ok := s.Arg(0).Int(); ok && isGeneral && slices.Contains(arithmetic, n.Op) {
			return n.operandOfArithmetic(index)
		} else if ok && known(n.operandType(int(index))) != nil {
			return flow.Text(marker + "operand " + string(n.operandType(int(index))))
		}
	}
	return nil
}

func (n *nodeAnswers) operandOfArithmetic(index int64) flow.Values {
	switch {
	case index == 1 && n.Operand == "Constant":
		return aConstant
	case index == 1 && slices.Contains([]string{"SHL", "SRL", "SRA", "ROTL", "ROTR"}, n.Op):
		return register(index, "")
	}
	return register(index, n.Type)
}

// operandType returns the type of an operand that is sure to have one of the node's, or "".
func (n *nodeAnswers) operandType(index int) Type {
	switch {
	case n.Op == "BR_CC" && (index == 2 || index == 3), (n.Op == "SETCC" || n.Op == "SELECT_CC") && index < 2:
		return n.From
	case index == 0 && (strings.HasPrefix(n.Op, "FP_") || strings.HasSuffix(n.Op, "_TO_FP") || strings.HasSuffix(n.Op, "_EXTEND")):
		return n.From
	}
	return ""
}
