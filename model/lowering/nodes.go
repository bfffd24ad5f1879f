package lowering

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// Creation is a place that makes a node.
type Creation struct {
	Node
	At   source.Span // the opcode's name
	Call *flow.Step
	// When holds where it is made with this opcode, besides Call.When.
	When *flow.Condition
	// IsSure says that every run of the hook makes it.
	IsSure bool
}

// Creators are the methods of SelectionDAG that make a node of any opcode.
var Creators = []string{"getNode", "getMemIntrinsicNode"}

// TargetSymbols gives the opcode that each of SelectionDAG's makers of symbols gives.
var TargetSymbols = map[string]string{
	"getTargetGlobalAddress": "TargetGlobalAddress", "getTargetExternalSymbol": "TargetExternalSymbol",
	"getTargetJumpTable": "TargetJumpTable", "getTargetConstantPool": "TargetConstantPool", "getTargetBlockAddress": "TargetBlockAddress",
}

// FollowedOps are those of LLVM's operations that CreationsIn returns. They need nothing but their type to be legalized.
var FollowedOps = []string{
	"ADD", "SUB", "MUL", "AND", "OR", "XOR", "SHL", "SRL", "SRA", "MULHS", "MULHU", "SDIV", "UDIV", "CTLZ", "CTPOP", "BSWAP", "BRIND",
}

// CreationsIn returns the backend's own nodes that a trace makes, and LLVM's arithmetic of a known type.
func CreationsIn(trace *flow.Trace) []Creation {
	var creations []Creation
	for _, step := range trace.Steps {
		if step.Calls("getCALLSEQ_START", "getCALLSEQ_END") {
			node := Node{Op: strings.TrimPrefix(step.Node.Ident(), "get"), Type: Other, Operand: AnyOperand}
			creations = append(creations, Creation{Node: node, At: nameOfCallee(step.Node), Call: step, IsSure: step.When.IsSure()})
		}
		if len(step.Args) < 3 || !step.Calls(Creators...) {
			continue
		}
		for _, opcode := range step.Args[0] {
			creation := Creation{
				Node: Node{Op: opcode.Text, Type: typeOf(step.Args[2].One()), Operand: AnyOperand},
				At:   opcode.Span(), Call: step, When: opcode.When,
				IsSure: step.When.IsSure() && len(step.Args[0]) == 1,
			}
			switch {
			case opcode.Kind != flow.Symbol || opcode.Node == nil:
			case isNodeScope(opcode.Scope):
				creation.Op = opcode.Scope + "::" + opcode.Text
				creations = append(creations, withSymbols(creation)...)
			case slices.Contains(FollowedOps, opcode.Text) && (creation.Type.IsScalar() || creation.Type == Other):
				creations = append(creations, creation)
			}
		}
	}
	return creations
}

func nameOfCallee(call *cppscan.Node) source.Span {
	callee := call.Child(0).Span
	return callee.File.Span(max(callee.Start, callee.End-len(call.Ident())), callee.End)
}

// withSymbols returns a creation, and one more for each kind of target symbol among its operands.
func withSymbols(creation Creation) []Creation {
	creations := []Creation{creation}
	for _, arg := range creation.Call.Args[3:] {
		for _, operand := range elementsOf(arg) {
			if operand.From == nil || TargetSymbols[operand.From.Node.Ident()] == "" {
				continue
			}
			with := creation
			with.Operand, with.At = TargetSymbols[operand.From.Node.Ident()], nameOfCallee(operand.From.Node)
			with.IsSure = creation.IsSure && operand.isSure
			if !slices.ContainsFunc(creations, func(other Creation) bool { return other.Node == with.Node }) {
				creations = append(creations, with)
			}
		}
	}
	return creations
}

func isNodeScope(name string) bool { return name != "ISD" && strings.HasSuffix(name, "ISD") }

// TargetNode is one of the backend's own opcodes, such as MyISAISD::CALL.
type TargetNode struct {
	Scope, Name string
	// Declared is its enumerator. It is invalid for a node that TableGen declares.
	Declared source.Span

	backend *model.Backend
}

func (n *TargetNode) String() string { return n.Scope + "::" + n.Name }

// NewTargetNode returns the node that an SDNode record names, or nil if that is one of LLVM's.
func NewTargetNode(b *model.Backend, opcode string) *TargetNode {
	spelling := cppscan.Spelling(opcode)
	if scope := cppscan.Spelling(spelling.Scope()).Base(); isNodeScope(scope) {
		return &TargetNode{Scope: scope, Name: spelling.Base(), backend: b}
	}
	return nil
}

// NodeEnum is an enum of the backend's own opcodes. It is known by its namespace, whose name ends in ISD.
type NodeEnum struct {
	*cppscan.Enum
	Scope string
	Nodes []*TargetNode
}

// NodeEnums returns those that the backend's C++ declares.
func NodeEnums(b *model.Backend) []NodeEnum {
	var enums []NodeEnum
	for _, file := range cxx.Of(b).Files {
		for _, decl := range file.Decls {
			scope := cppscan.Spelling(decl.Namespace).Base()
			if decl.Kind != cppscan.EnumDecl || decl.Parent != nil || !isNodeScope(scope) {
				continue
			}
			enum := NodeEnum{Enum: decl.Enum(), Scope: scope}
			for _, enumerator := range enum.Enumerators {
				enum.Nodes = append(enum.Nodes, &TargetNode{scope, enumerator.Name, enumerator.Span, b})
			}
			enums = append(enums, enum)
		}
	}
	return enums
}

// Uses returns the places in live code that name the node.
func (n *TargetNode) Uses() []*cppscan.Node { return usesOf(n.backend, n.Scope, n.Name) }

// IsNamed reports whether live code names one of LLVM's operations, other than to test for it.
func IsNamed(b *model.Backend, op string) bool {
	return slices.ContainsFunc(usesOf(b, "ISD", op), func(use *cppscan.Node) bool { return !IsTested(use) })
}

func usesOf(b *model.Backend, scope, name string) []*cppscan.Node {
	p := cxx.Of(b)
	var uses []*cppscan.Node
	for use := range p.Uses(name) {
		written := cppscan.Spelling(use.Text.Scope()).Base()
		if o := p.ObjectOf(use); o != nil {
			written = cppscan.Spelling(o.Home().String()).Base()
		}
		if use.Kind == cppscan.Name && (written == scope || written == "") && flow.GraphOf(b).IsLive(use.Tree.Decl) {
			uses = append(uses, use)
		}
	}
	return uses
}

// IsTested reports whether a name is a case label, or an operand of == or !=.
func IsTested(use *cppscan.Node) bool {
	parent := use.Parent
	return parent != nil && (parent.Kind == cppscan.Case || parent.Kind == cppscan.Binary && (parent.Text == "==" || parent.Text == "!="))
}

// Creations returns the places in live code that make the node.
func (n *TargetNode) Creations() []Creation {
	var creations []Creation
	walked := map[*cppscan.Function]bool{}
	for _, use := range n.Uses() {
		function := use.Tree.Decl.Function()
		if IsTested(use) || function == nil || walked[function] {
			continue
		}
		walked[function] = true
		trace := flow.Walk(cxx.Of(n.backend), function, flow.Options{EnterAt: func(call *flow.Step, _ *cppscan.Function) bool {
			return slices.ContainsFunc(call.Args, func(arg flow.Values) bool { return arg.Has(flow.Named(n.Scope, n.Name)[0]) })
		}})
		for _, creation := range CreationsIn(trace) {
			if creation.Op == n.String() && creation.Operand == AnyOperand && !IsTested(opcodeOf(creation)) {
				creations = append(creations, creation)
			}
		}
	}
	return creations
}

// opcodeOf returns where the opcode of a creation is written. That is a case label if the node is made like another.
func opcodeOf(creation Creation) *cppscan.Node {
	values := creation.Call.Args[0]
	return values[slices.IndexFunc(values, func(v *flow.Value) bool { return v.Span() == creation.At })].Node
}

// GeneratesNodes reports whether the backend takes its node enum from -gen-sd-node-info.
func GeneratesNodes(b *model.Backend) bool {
	return slices.ContainsFunc(cxx.Of(b).Files, func(file *cppscan.File) bool {
		return slices.ContainsFunc(file.Macros, func(macro *cppscan.Macro) bool { return macro.Name == "GET_SDNODE_ENUM" })
	})
}
