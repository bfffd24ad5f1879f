package legalize

import (
	"slices"

	"backendlint/model/lowering"
	"backendlint/model/patterns"
	"backendlint/tdscan"
)

// selectNode follows a node that reaches instruction selection.
func (l *Legalizer) selectNode(n lowering.Node) {
	if n.Operand == "SETCC" {
		l.selectOverComparison(n)
		return
	}
	if n.Operand == "Constant" && l.IsSelected(n) != lowering.Yes {
		n.Operand = ""
		l.ops(n.Type, "Constant")
	}
	switch l.IsSelected(n) {
	case lowering.Yes:
	case lowering.Maybe:
		l.giveUp("whether it is selected depends on C++")
	default:
		l.fail(Unselected, "and no pattern")
	}
}

// selectOverComparison lets one pattern take a BRCOND or a SELECT with its SETCC, or else two.
func (l *Legalizer) selectOverComparison(n lowering.Node) {
	answer := lowering.No
	if n.Mode = l.legalCondCode(n.Mode, n.From); n.Mode != "" && l.isLegal("SETCC", n.From) {
		if answer = l.isMatched(n); answer == lowering.Yes {
			return
		}
	}
	l.current.isGuess = l.current.isGuess || answer == lowering.Maybe || l.SelectsByHand(n) != lowering.No
	l.compare(n.From, l.current.Node.Mode)
	l.need(lowering.Node{Op: n.Op, Type: n.Type})
}

// IsSelected reports whether a pattern or C++ takes a node that reaches instruction selection.
func (l *Legalizer) IsSelected(n lowering.Node) lowering.Answer {
	answer := l.isMatched(n)
	if answer != lowering.Yes {
		answer = max(answer, l.SelectsByHand(n))
	}
	if answer == lowering.No && (l.MayRewrite(n) || l.Patterns.Doubt != nil) {
		return lowering.Maybe
	}
	return answer
}

// candidate is a pattern that fits a node, on a CPU that has its predicates.
type candidate struct {
	predicates []*tdscan.Record
	fits       lowering.Answer
}

func (l *Legalizer) isMatched(n lowering.Node) lowering.Answer {
	answer := lowering.No
	for _, c := range l.candidatesFor(n) {
		if c.fits > answer {
			answer = max(answer, min(c.fits, l.Holds(c.predicates...)))
		}
	}
	return answer
}

func (l *Legalizer) candidatesFor(n lowering.Node) []candidate {
	return lowering.Shared(l.Target, string(l.Pointer()), n, func() []candidate { return l.findCandidates(n) })
}

func (l *Legalizer) findCandidates(n lowering.Node) []candidate {
	var found []candidate
	add := func(match patterns.Match, fits lowering.Answer) {
		if !match.IsSound {
			fits = lowering.Maybe
		} else if fits == lowering.No {
			return
		}
		c := candidate{match.Predicates(), fits}
		if !slices.ContainsFunc(found, func(other candidate) bool { return other.fits >= fits && slices.Equal(other.predicates, c.predicates) }) {
			found = append(found, c)
		}
	}
	if !n.IsTarget() {
		root := treeOf(n)
		for _, match := range l.Patterns.Rooted(n.Opcode()) {
			add(match, l.matches(match.Source, root))
		}
		return found
	}
	// The backend's own node may be matched as a part of its user, with operands that only its C++ knows.
	for _, match := range l.Patterns.Holding(n.Op) {
		for node := range match.Source.All() {
			if node.Opcode == n.Op {
				add(match, lowering.If(n.Operand == lowering.AnyOperand || TakesSymbol(node, n.Operand) || takesCallee(node)))
			}
		}
	}
	return found
}

// TakesSymbol reports whether a node of a pattern has a kind of target symbol as an operand, or a ComplexPattern that may take it.
func TakesSymbol(n *patterns.Node, symbol string) bool {
	return slices.ContainsFunc(n.Children, func(child *patterns.Node) bool {
		return child.Opcode == "ISD::"+symbol || child.Kind == patterns.ComplexPattern || child.Kind == patterns.Operand
	})
}

// takesCallee reports whether a node takes any value, and so a symbol too, though the code for it is then wrong.
func takesCallee(n *patterns.Node) bool {
	return len(n.Children) == 0 || len(n.Children) == 1 && n.Children[0].IsLeaf()
}

// value is a node of the DAG. With no Op it is a value in a register.
type value struct {
	lowering.Node
	operands []value // nil if any will do
	// takesAnyComplex says that it is an address or a shift amount, of which a ComplexPattern takes any.
	takesAnyComplex bool
}

// treeOf gives a node the operands that it has in general, in the order of its patterns.
func treeOf(n lowering.Node) value {
	register := func(t lowering.Type) value { return value{Node: lowering.Node{Type: t}} }
	leaf := func(op string) value { return value{Node: lowering.Node{Op: op, Mode: n.Mode, From: n.From}} }
	code, block, address, compared := leaf("CONDCODE"), leaf("BasicBlock"), value{takesAnyComplex: true}, register(n.From)
	second := value{}
	switch n.Operand {
	case "":
	case "SETCC":
		second = value{Node: lowering.Node{Op: "SETCC"}, operands: []value{compared, compared, code}}
	case lowering.AnyOperand:
		return value{Node: n}
	default:
		second = leaf(n.Operand)
	}
	tree := value{Node: n}
	switch n.Op {
	case "SETCC":
		tree.operands = []value{compared, compared, code}
	case "SELECT_CC":
		tree.operands = []value{compared, compared, {}, {}, code}
	case "BR_CC":
		tree.operands = []value{code, compared, compared, block}
	case "SELECT":
		tree.operands = []value{second, {}, {}}
	case "BRCOND":
		tree.operands = []value{second, block}
	case "LOAD", "ATOMIC_LOAD", "BRIND":
		tree.operands = []value{address}
	case "STORE":
		tree.operands = []value{register(n.Type), address}
	case "SIGN_EXTEND_INREG":
		tree.operands = []value{{}, leaf("VALUETYPE")}
	default:
		if n.From != "" {
			tree.operands = []value{compared}
		} else if n.Type != lowering.Other && !n.IsTarget() && n.Op != "ATOMIC_LOAD_ADD" && n.Op != "ATOMIC_CMP_SWAP" {
			second.takesAnyComplex = slices.Contains([]string{"SHL", "SRL", "SRA", "ROTL", "ROTR"}, n.Op) && n.Operand == ""
			tree.operands = []value{{}, second, {}}
		}
	}
	if n.Op == "STORE" {
		tree.Type = ""
	}
	return tree
}

// matches reports whether a pattern takes a value, whatever is in its registers.
func (l *Legalizer) matches(p *patterns.Node, v value) lowering.Answer {
	if p.Kind == patterns.SDNode && (v.Op == "" || len(p.Opcode) != len(v.Op)+len("ISD::")) {
		return lowering.No
	}
	if v.Type.IsScalar() && p.Type() != nil && !p.Type().Has(string(v.Type)) && (v.Type != l.Pointer() || !p.Type().Has("iPTR")) {
		return lowering.No
	}
	answer := l.matchesOperator(p, v)
	for i, child := range p.Children[:min(len(p.Children), len(v.operands))] {
		if answer != lowering.No && p.Kind == patterns.SDNode {
			answer = min(answer, l.matches(child, v.operands[i]))
		}
	}
	for _, check := range p.Checks() {
		if answer != lowering.No {
			answer = min(answer, l.passes(check.Record, v))
		}
	}
	return answer
}

func (l *Legalizer) matchesOperator(p *patterns.Node, v value) lowering.Answer {
	switch p.Kind {
	case patterns.SDNode:
		return lowering.If(p.Opcode == v.Opcode())
	case patterns.CondCode:
		return lowering.If(v.Mode == "" || p.Record.Name() == v.Mode)
	case patterns.ComplexPattern:
		if v.takesAnyComplex || v.Op == "FrameIndex" || v.IsTarget() {
			return lowering.Yes
		}
		return lowering.Maybe
	case patterns.Type:
		return lowering.If(p.Name != "" || p.Record.Name() == string(v.From))
	case patterns.Literal, patterns.Intrinsic:
		return lowering.No
	}
	return lowering.If(p.Record == nil || !slices.Contains([]string{"immAllOnesV", "immAllZerosV"}, p.Record.Name()))
}

var extensionFlags = map[string]string{"IsNonExtLoad": "", "IsAnyExtLoad": "EXTLOAD", "IsSignExtLoad": "SEXTLOAD",
	"IsZeroExtLoad": "ZEXTLOAD"}

// passes applies the test of a fragment. A constant is taken to be small enough for any.
func (l *Legalizer) passes(fragment *tdscan.Record, v value) lowering.Answer {
	if v.Op == "Constant" || v.Operand == lowering.AnyOperand {
		return lowering.Yes
	}
	for flag, mode := range extensionFlags {
		if isSet, _ := fragment.Bool(flag); isSet && v.Mode != mode {
			return lowering.No
		}
	}
	if truncates, state := fragment.Bool("IsTruncStore"); state == tdscan.Present && truncates != (v.From != "") {
		return lowering.No
	}
	memory := v.From
	if memory == "" && len(v.operands) > 0 && v.Op == "STORE" {
		memory = v.operands[0].Type
	} else if memory == "" {
		memory = v.Type
	}
	for _, field := range []string{"MemoryVT", "ScalarMemoryVT"} {
		if t, _ := fragment.Def(field); t != nil && t.Name() != string(memory) {
			return lowering.No
		}
	}
	spaces, _ := fragment.List("AddressSpaces")
	if len(spaces) > 0 && !slices.ContainsFunc(spaces, func(space tdscan.Value) bool { number, _ := space.Int(); return number == 0 }) {
		return lowering.No
	}
	if code, _ := fragment.Text("PredicateCode"); code != "" {
		if v.Op == "STORE" {
			v.Type = v.operands[0].Type
		}
		return l.Accepts(code, v.Node)
	}
	return lowering.Yes
}
