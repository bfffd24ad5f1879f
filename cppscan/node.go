package cppscan

import (
	"iter"
	"strconv"
	"strings"

	"backendlint/internal/source"
)

// Kind is what a Node is. The comment on each gives its Text and its Children.
type Kind uint8

// The kinds of node. Parentheses and C-style casts leave none.
const (
	Other     Kind = iota // anything else; its parts
	Block                 // statements, with Case and Default standing between them
	If                    // condition, then, and else if there is one
	Switch                // condition, Block
	Case                  // label
	Default               //
	Loop                  // the parts of the head, then the body
	RangeLoop             // the variable's name; range, body
	Return                // the value if there is one
	Jump                  // "break", "continue" or "goto"
	Var                   // the name, and Type; the value or the constructor's arguments
	Name                  // the name, qualified as written; also true, false, nullptr and this
	Member                // the member's name; the object
	Call                  // callee, arguments. Also `T{...}`
	New                   // the type; the constructor's arguments
	Number                // the literal
	String                // the value, with adjacent literals joined
	Unary                 // the operator; operand
	Binary                // the operator; left, right
	Assign                // the operator; left, right
	Ternary               // condition, then, else
	Index                 // array, index
	List                  // the elements between braces
	Lambda                // a Var for each parameter, then the Block
)

// Node is a statement or an expression.
type Node struct {
	Kind     Kind
	Text     Spelling
	Type     Spelling // of a Var
	Span     source.Span
	Parent   *Node
	Children []*Node
}

// Child returns the i-th child, or an Other node if there is none, so that lookups can be chained.
func (n *Node) Child(i int) *Node {
	if i < 0 || i >= len(n.Children) {
		return &Node{Span: n.Span}
	}
	return n.Children[i]
}

// All yields n and every node below it, in source order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.visit(yield) }
}

func (n *Node) visit(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.visit(yield) {
			return false
		}
	}
	return true
}

// OfKind is All for one kind.
func (n *Node) OfKind(kind Kind) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		n.visit(func(node *Node) bool { return node.Kind != kind || yield(node) })
	}
}

// Enclosing returns the nearest node of a kind above n, or nil.
func (n *Node) Enclosing(kind Kind) *Node {
	for n = n.Parent; n != nil && n.Kind != kind; {
		n = n.Parent
	}
	return n
}

// Ident returns the unqualified identifier of a Name, Member or Var, or of a Call's callee; else "".
func (n *Node) Ident() string {
	switch n.Kind {
	case Name, Member, Var:
		return n.Text.Base()
	case Call:
		if callee := n.Child(0); callee.Kind != Call {
			return callee.Ident()
		}
	}
	return ""
}

// Mentions reports whether a Name or Member at or below n is the identifier.
func (n *Node) Mentions(ident string) bool {
	return !n.visit(func(node *Node) bool {
		return node.Kind != Name && node.Kind != Member || !strings.Contains(string(node.Text), ident) || node.Ident() != ident
	})
}

// Args returns the arguments of a Call, a New or a Var.
func (n *Node) Args() []*Node {
	switch n.Kind {
	case Call:
		return n.Children[1:]
	case New, Var:
		return n.Children
	}
	return nil
}

// Int returns the value of an integer literal.
func (n *Node) Int() (int64, bool) {
	digits := strings.ReplaceAll(strings.TrimRight(string(n.Text), "uUlL"), "'", "")
	value, err := strconv.ParseInt(digits, 0, 64)
	return value, n.Kind == Number && err == nil
}

// Arm is a run of labels in a switch, and the statements up to the next label.
type Arm struct {
	Cases      []*Node // Case nodes
	Default    *Node   // nil unless `default:` is among the labels
	Statements []*Node
}

// Arms returns the arms of a Switch. A label that is a macro is a statement of the arm before.
func (n *Node) Arms() []Arm {
	var arms []Arm
	for _, child := range n.Child(1).Children {
		isLabel := child.Kind == Case || child.Kind == Default
		if len(arms) == 0 || isLabel && len(arms[len(arms)-1].Statements) > 0 {
			arms = append(arms, Arm{})
		}
		switch arm := &arms[len(arms)-1]; child.Kind {
		case Case:
			arm.Cases = append(arm.Cases, child)
		case Default:
			arm.Default = child
		default:
			arm.Statements = append(arm.Statements, child)
		}
	}
	return arms
}
