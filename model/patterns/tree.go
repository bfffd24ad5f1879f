package patterns

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"backendlint/tdscan"
)

// Kind says what an operator or a leaf is.
type Kind uint8

// The kinds. A Fragment or a ValueType is never the operator of a finished tree.
const (
	Other     Kind = iota
	SDNode         // also `imm`, `bb` and the like, which have no operands
	Intrinsic      // its operands do not include its number
	Instruction
	Transform // an SDNodeXForm
	ComplexPattern
	Fragment      // a PatFrags
	RegisterClass // also a RegisterOperand, a RegClassByHwMode or a PointerLikeRegClass
	Register
	Operand
	Type // a ValueType: `i32:$a`, or the i8 of sext_inreg
	CondCode
	SubRegIndex
	Literal // an integer
	Untyped // a lone `$a`, `node:$a`, srcvalue, zero_reg and the like
	set
)

// Operator is a record as patterns use it. Within a Set, one record has one Operator.
type Operator struct {
	Record *tdscan.Record // nil for a Literal and for a lone `$a`
	Kind   Kind
	// Opcode is that of an SDNode, as it is written: "ISD::ADD".
	Opcode string
	// Parts is the number of machine operands that a leaf stands for.
	Parts int

	name            string
	effects         Effects
	commutes        bool
	results         int
	operands        int // negative for any number
	types           *TypeSet
	constraints     []constraint
	instruction     *instruction
	fragment        *fragment
	isUnknown       bool
	isRead          bool
	isHeld          bool // by some source
	hasFlagsChecked bool
	isClassID       bool // without a name it is the number of a register class
}

func (op *Operator) String() string { return op.name }

// Node is an operator with its operands, or a leaf. Trees may share nodes, and must not be changed.
type Node struct {
	*Operator
	Name     string // without the `$`; may be empty
	Children []*Node
	Value    int64 // of a Literal

	first  slot
	extras *extras
	isLeaf bool
}

// slot is the type of one result, and the operator that last narrowed it.
type slot struct {
	types *TypeSet
	why   *Operator
}

// extras holds what few nodes have, to keep the others small.
type extras struct {
	checks    []*Operator
	transform *Operator
	rest      []slot // for the results after the first
}

// Type returns the types of the node's first result, or nil if it has none.
func (n *Node) Type() *TypeSet { return n.first.types }

// Checks returns the fragments that test this node with C++ or with a flag such as IsLoad, the innermost first.
func (n *Node) Checks() []*Operator {
	if n.extras == nil {
		return nil
	}
	return n.extras.checks
}

// Transform returns the SDNodeXForm that a fragment applies to this operand of a result, or nil.
func (n *Node) Transform() *Operator {
	if n.extras == nil {
		return nil
	}
	return n.extras.transform
}

// IsLeaf reports whether the node takes any value of its type, or names one. `imm` is no leaf.
func (n *Node) IsLeaf() bool { return n.isLeaf }

// PointerOperand returns the index of the child that the node's type profile makes a pointer, or -1.
func (n *Node) PointerOperand() int {
	for _, c := range n.constraints {
		if c.relation == isType && c.demand != "" && c.operand >= n.results && c.operand-n.results < len(n.Children) {
			return c.operand - n.results
		}
	}
	return -1
}

func (n *Node) resultCount() int {
	if n.isLeaf {
		return 1
	}
	return n.results
}

func (n *Node) slot(result int) *slot {
	if result == 0 {
		return &n.first
	}
	return &n.extras.rest[result-1]
}

// All yields the node and everything under it, parents first.
func (n *Node) All() iter.Seq[*Node] { return func(yield func(*Node) bool) { n.each(yield) } }

func (n *Node) each(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.each(yield) {
			return false
		}
	}
	return true
}

// Find returns the first node of the tree for which match holds, or nil.
func (n *Node) Find(match func(*Node) bool) *Node {
	if match(n) {
		return n
	}
	for _, child := range n.Children {
		if found := child.Find(match); found != nil {
			return found
		}
	}
	return nil
}

// Named returns the first node of the tree with this name, or nil.
func (n *Node) Named(name string) *Node { return n.Find(func(m *Node) bool { return m.Name == name }) }

// Equal reports whether two trees have the same operators, names, checks and types.
func (n *Node) Equal(other *Node) bool {
	return n.Operator == other.Operator && n.Name == other.Name && n.Value == other.Value && n.Type() == other.Type() &&
		slices.Equal(n.Checks(), other.Checks()) && slices.EqualFunc(n.Children, other.Children, (*Node).Equal)
}

// String writes the tree much as TableGen would, without its types.
func (n *Node) String() string {
	text := n.name
	if checks := n.Checks(); len(checks) > 0 && !checks[len(checks)-1].Record.Anonymous() {
		text = checks[len(checks)-1].name
	}
	if n.Kind == Literal {
		text = strconv.FormatInt(n.Value, 10)
	}
	if len(n.Children) > 0 {
		operands := make([]string, len(n.Children))
		for i, child := range n.Children {
			operands[i] = child.String()
		}
		text = "(" + text + " " + strings.Join(operands, ", ") + ")"
	}
	if n.Name == "" {
		return text
	}
	return strings.TrimPrefix(text+":$"+n.Name, "?:")
}

// arena allocates nodes in blocks: a large backend has a million.
type arena struct {
	nodes []Node
	lists []*Node
}

const blockSize = 256

func (a *arena) copyOf(n *Node) *Node {
	if len(a.nodes) == 0 {
		a.nodes = make([]Node, blockSize)
	}
	fresh := &a.nodes[0]
	*fresh, a.nodes = *n, a.nodes[1:]
	if !n.isLeaf && n.results > 1 {
		fresh.edit().rest = make([]slot, n.results-1)
		if n.extras != nil {
			copy(fresh.extras.rest, n.extras.rest)
		}
	}
	return fresh
}

func (a *arena) list(length int) []*Node {
	if len(a.lists) < length {
		a.lists = make([]*Node, max(length, blockSize))
	}
	list := a.lists[:length:length]
	a.lists = a.lists[length:]
	return list
}

// edit gives the node extras of its own: copies share them until then.
func (n *Node) edit() *extras {
	own := &extras{}
	if n.extras != nil {
		*own = *n.extras
	}
	n.extras = own
	return own
}
