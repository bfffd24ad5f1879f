package legalize

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/model/flow"
	"backendlint/model/lowering"
	"backendlint/model/patterns"
	"backendlint/tdscan"
)

// candidate is a pattern that fits a node, on a CPU where its predicates hold and its tests pass.
type candidate struct {
	predicates []*tdscan.Record
	tests      []test
	fits       flow.Answer
}

// test is C++ that must accept a node: the PredicateCode of a fragment, or the function of a ComplexPattern.
type test struct {
	code    string
	pattern *tdscan.Record
	node    lowering.Node
	// isLikely says that the node is an address or a shift amount, which a ComplexPattern takes unless it is seen not to.
	isLikely bool
}

type candidateKey struct {
	lowering.Node
	pointer lowering.Type
}

// matcher compares patterns with a node, as far as that is the same on every CPU.
type matcher struct {
	pointer lowering.Type
	tests   []test // that the pattern at hand needs
}

// findCandidates returns first those that ask the least of the CPU.
func findCandidates(set *patterns.Set, key candidateKey) []candidate {
	var found []candidate
	n, m := key.Node, &matcher{pointer: key.pointer}
	add := func(match patterns.Match, fits flow.Answer) {
		if !match.IsSound {
			fits, m.tests = flow.Maybe, nil
		} else if fits == flow.No {
			return
		}
		predicates := match.Predicates()
		if !slices.ContainsFunc(found, func(other candidate) bool {
			return other.fits >= fits && slices.Equal(other.predicates, predicates) && slices.Equal(other.tests, m.tests)
		}) {
			found = append(found, candidate{predicates, slices.Clone(m.tests), fits})
		}
	}
	if !n.IsTarget() {
		root := treeOf(n)
		for _, match := range set.Rooted(n.Opcode()) {
			m.tests = m.tests[:0]
			add(match, m.matches(match.Source, &root))
		}
	}
	// The backend's own node may be matched as a part of its user, with operands that only its C++ knows.
	for _, match := range set.Holding(n.Op) {
		for node := range match.Source.All() {
			if node.Opcode == n.Op {
				add(match, flow.If(n.Operand == lowering.AnyOperand || TakesSymbol(node, n.Operand) || takesCallee(node)))
			}
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.fits, a.fits), len(a.tests)-len(b.tests), len(a.predicates)-len(b.predicates))
	})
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
		if second = leaf(n.Operand); n.Value != 0 {
			second.Type, second.Value = n.Type, n.Value
		}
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
func (m *matcher) matches(p *patterns.Node, v *value) flow.Answer {
	if p.Kind == patterns.SDNode && (v.Op == "" || strings.TrimPrefix(p.Opcode, "ISD::") != v.Op) {
		return flow.No
	}
	if (v.Op == "SETCC" || v.Op == "Constant") && p.IsLeaf() && p.Kind != patterns.ComplexPattern && p.Kind != patterns.Literal {
		return flow.No // a register takes the operand only once that is selected by itself
	}
	if v.Type.IsScalar() && p.Type() != nil && !p.Type().Has(string(v.Type)) && (v.Type != m.pointer || !p.Type().Has("iPTR")) {
		return flow.No
	}
	answer := m.matchesOperator(p, v)
	for i, child := range p.Children[:min(len(p.Children), len(v.operands))] {
		if answer != flow.No && p.Kind == patterns.SDNode {
			answer = min(answer, m.matches(child, &v.operands[i]))
		}
	}
	for _, check := range p.Checks() {
		if answer != flow.No {
			answer = min(answer, m.passes(check.Record, v))
		}
	}
	return answer
}

func (m *matcher) matchesOperator(p *patterns.Node, v *value) flow.Answer {
	switch p.Kind {
	case patterns.SDNode:
		return flow.Yes
	case patterns.CondCode:
		return flow.If(v.Mode == "" || p.Record.Name() == v.Mode)
	case patterns.ComplexPattern:
		if v.Op == "FrameIndex" || v.IsTarget() {
			return flow.Yes
		}
		if v.Operand == lowering.AnyOperand || v.Op == "Constant" {
			return flow.Maybe
		}
		m.tests = append(m.tests, test{pattern: p.Record, node: v.Node, isLikely: v.takesAnyComplex})
		return flow.Yes
	case patterns.Type:
		return flow.If(p.Name != "" || p.Record.Name() == string(v.From))
	case patterns.Literal:
		return flow.If(v.Value != 0 && v.SignedValue() == p.Value)
	case patterns.Intrinsic:
		return flow.No
	}
	return flow.If(p.Record == nil || !slices.Contains([]string{"immAllOnesV", "immAllZerosV"}, p.Record.Name()))
}

var extensionFlags = map[string]string{"IsNonExtLoad": "", "IsAnyExtLoad": "EXTLOAD", "IsSignExtLoad": "SEXTLOAD",
	"IsZeroExtLoad": "ZEXTLOAD"}

// passes applies the test of a fragment.
func (m *matcher) passes(fragment *tdscan.Record, v *value) flow.Answer {
	if v.Op == "Constant" && v.Value == 0 || v.Operand == lowering.AnyOperand {
		return flow.Yes
	}
	if code, _ := fragment.Text("ImmediateCode"); code != "" && v.Op == "Constant" {
		if isWide, _ := fragment.Bool("IsAPInt"); isWide {
			return flow.Maybe
		}
		m.tests = append(m.tests, test{code: code, node: v.Node})
	}
	for flag, mode := range extensionFlags {
		if isSet, _ := fragment.Bool(flag); isSet && v.Mode != mode {
			return flow.No
		}
	}
	if truncates, state := fragment.Bool("IsTruncStore"); state == tdscan.Present && truncates != (v.From != "") {
		return flow.No
	}
	memory := v.From
	if memory == "" && len(v.operands) > 0 && v.Op == "STORE" {
		memory = v.operands[0].Type
	} else if memory == "" {
		memory = v.Type
	}
	for _, field := range []string{"MemoryVT", "ScalarMemoryVT"} {
		if t, _ := fragment.Def(field); t != nil && t.Name() != string(memory) {
			return flow.No
		}
	}
	spaces, _ := fragment.List("AddressSpaces")
	if len(spaces) > 0 && !slices.ContainsFunc(spaces, func(space tdscan.Value) bool { number, _ := space.Int(); return number == 0 }) {
		return flow.No
	}
	if code, _ := fragment.Text("PredicateCode"); code != "" {
		node := v.Node
		if v.Op == "STORE" {
			node.Type = v.operands[0].Type
		}
		m.tests = append(m.tests, test{code: code, node: node})
	}
	return flow.Yes
}
