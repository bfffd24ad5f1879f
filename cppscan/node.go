package cppscan

import (
	"iter"
	"strconv"
	"strings"

	"backendlint/internal/source"
)

// Kind is what a Node is. The comment on each gives its Text and its Children.
type Kind uint8

// The kinds of node. Parentheses leave none.
const (
	Other          Kind = iota // anything else; its parts
	Block                      // statements, with Case, Default and Label standing between them
	If                         // condition, then, and else if there is one
	Switch                     // condition, Block
	Case                       // label
	Default                    //
	Loop                       // "for", "while" or "do"; initializer, condition, step, body. A part that it lacks is an empty Sequence
	RangeLoop                  // the variable's name, and Type; range, body
	Return                     // the value if there is one
	Jump                       // "break", "continue" or "goto"
	Var                        // the name, and Type; the value or the constructor's arguments
	Name                       // the name, qualified as written; also true, false, nullptr and this
	Member                     // the member's name; the object
	Call                       // callee, arguments. Also `T{...}`
	New                        // the type; the constructor's arguments
	Number                     // the literal, which may be a character
	String                     // the value, with adjacent literals joined
	Unary                      // the operator, ++, sizeof and delete among them; operand
	Binary                     // the operator; left, right
	Assign                     // the operator; left, right
	Ternary                    // condition, then, else
	Index                      // array, index
	List                       // the elements between braces
	Lambda                     // Type if it is written; a Var for each parameter, then the Block
	Cast                       // the keyword, or "" for a C-style one, and Type; operand
	Sequence                   // parts that run in order and open no scope, such as `Init; Condition` and `A, B`
	Debug                      // the Block of an LLVM_DEBUG
	Label                      // the name, for a goto
	LocalType                  // the name, and Type for an alias; for a class, a Name for each of its words, unread
	Using                      // the qualified name
	UsingNamespace             // the namespace
)

// Flags is a set of the details of a node.
type Flags uint8

// The flags.
const (
	Arrow       Flags = 1 << iota // a Member after ->
	Postfix                       // a Unary after its operand
	Braced                        // a Call with braces, a New without parentheses, or in a LocalType a field that braces fill
	Direct                        // a Var with arguments in parentheses
	Persistent                    // a static Var
	Parameter                     // a Var of a function or a lambda
	Initializer                   // a Call in a constructor's initializer list
	Expanded                      // from the body of a macro, so Span is the macro's call, and no place to edit
)

// Node is a statement or an expression.
type Node struct {
	Kind     Kind
	Flags    Flags
	identLen uint16 // of the Base that ends Text, or 0 if that is still to be worked out
	Index    int32  // below Tree.Size, for tables of facts about nodes
	Text     Spelling
	Type     Spelling // with its const, * and &
	Span     source.Span
	Tree     *Tree
	Parent   *Node
	Children []*Node
	// Local is the Var, RangeLoop or LocalType of the same function that a Name means, or nil.
	Local *Node
}

// Tree is what the nodes of one parse have in common.
type Tree struct {
	Decl *Decl // the declaration that they stand in
	Size int32
	// Scoped holds the LocalType, Using and UsingNamespace nodes. Each holds to the end of its Parent.
	Scoped []*Node
}

// Is reports whether the node has any of the flags.
func (n *Node) Is(flags Flags) bool { return n.Flags&flags != 0 }

// Declares returns the names that a Var, a RangeLoop or a LocalType declares: several for a structured binding.
func (n *Node) Declares() []string {
	if names, ok := strings.CutPrefix(string(n.Text), "["); ok {
		return strings.Split(strings.TrimSuffix(names, "]"), ",")
	}
	return []string{string(n.Text)}
}

// CalledBy returns the Call of which n is the callee, or nil. n may be nil.
func (n *Node) CalledBy() *Node {
	if n != nil && n.Parent != nil && n.Parent.Kind == Call && n.Parent.Child(0) == n {
		return n.Parent
	}
	return nil
}

// Uncast returns the operand of a Cast, or else n.
func (n *Node) Uncast() *Node {
	for n.Kind == Cast {
		n = n.Child(0)
	}
	return n
}

// Child returns the i-th child, or an Other node if there is none, so that lookups can be chained.
func (n *Node) Child(i int) *Node {
	if i < 0 || i >= len(n.Children) {
		return &Node{Span: n.Span, Tree: n.Tree, Index: -1}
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

// IsLoop reports whether n is a Loop or a RangeLoop.
func (n *Node) IsLoop() bool { return n.Kind == Loop || n.Kind == RangeLoop }

// EnclosingLoop returns the nearest loop above n, or nil.
func (n *Node) EnclosingLoop() *Node {
	for n = n.Parent; n != nil && !n.IsLoop(); {
		n = n.Parent
	}
	return n
}

// JumpTarget returns the loop or the switch that a break or a continue belongs to. It is nil for a goto.
func (n *Node) JumpTarget() *Node {
	for outer := n.Parent; outer != nil && n.Text != "goto"; outer = outer.Parent {
		if outer.IsLoop() || outer.Kind == Switch && n.Text == "break" {
			return outer
		}
	}
	return nil
}

// Ident returns the unqualified identifier of a Name, Member or Var, or of a Call's callee; else "".
func (n *Node) Ident() string {
	switch n.Kind {
	case Name, Member, Var:
		if n.identLen > 0 {
			return string(n.Text[len(n.Text)-int(n.identLen):])
		}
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

// Int returns the value of an integer or character literal. One above the greatest int64 wraps around.
func (n *Node) Int() (int64, bool) {
	if n.Kind != Number {
		return 0, false
	}
	if char, ok := strings.CutPrefix(string(n.Text), "'"); ok {
		value, _, _, err := strconv.UnquoteChar(strings.Replace(char, `\0'`, `\000'`, 1), '\'')
		return int64(value), err == nil
	}
	digits, negative := strings.CutPrefix(strings.ReplaceAll(strings.TrimRight(string(n.Text), "uUlLzZ"), "'", ""), "-")
	value, err := strconv.ParseUint(digits, 0, 64)
	if negative {
		value = -value
	}
	return int64(value), err == nil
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
