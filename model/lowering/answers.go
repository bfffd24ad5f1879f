package lowering

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/flow"
)

// The walk passes the node, its operands and the list of results as strings that no program has:
// a string is a constant that keeps its identity and is never null.
const marker = "\x00"

var (
	theNode    = flow.Text(marker + "node")
	theAmount  = flow.Text(marker + "amount") // of a shift
	theResults = flow.Text(marker + "results")
)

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
}

func (n *nodeAnswers) given(s *flow.Step) (flow.Values, bool) {
	if s.Node.Kind != cppscan.Call {
		return nil, false
	}
	receiver, name := s.Receiver.One(), s.Node.Ident()
	if receiver.Kind != flow.String || !strings.HasPrefix(receiver.Text, marker) {
		switch {
		case s.Arg(0).One().Same(theAmount[0]) && (name == "dyn_cast" || name == "isa"):
			return castTo(s, cmp.Or(nodeClasses[n.Operand], "SDNode"), theAmount)
		case !isNode(s.Arg(0)):
		case name == "SDValue":
			return theNode, true
		case name == "dyn_cast" || name == "isa":
			return castTo(s, nodeClasses[n.Op], theNode)
		}
		return nil, false
	}
	var answer flow.Values
	switch operand, isOperand := strings.CutPrefix(receiver.Text, marker+"operand "); {
	case receiver.Same(theResults[0]):
		n.hasResults = n.hasResults || name != "empty" && name != "size"
	case name == "getNode" || name == "getValue" && len(s.Args) == 1:
		answer = s.Receiver
	case isOperand && (name == "getValueType" || name == "getSimpleValueType"):
		answer = Type(operand).values()
	case !isOperand && !receiver.Same(theAmount[0]):
		answer = n.method(s, name)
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
		if index, ok := s.Arg(0).Int(); ok && index == 1 && isGeneral && slices.Contains([]string{"SHL", "SRL", "SRA"}, n.Op) {
			return theAmount
		} else if ok && known(n.operandType(int(index))) != nil {
			return flow.Text(marker + "operand " + string(n.operandType(int(index))))
		}
	}
	return nil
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
