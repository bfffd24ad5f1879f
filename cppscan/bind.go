package cppscan

import (
	"slices"
	"strings"
)

// binder sets Node.Local. Which local a name means follows from the syntax of one function alone.
type binder struct {
	tree    *Tree
	visible []binding
}

type binding struct {
	name string
	by   *Node
}

func bind(tree *Tree, params []Param, nodes ...*Node) {
	b := binder{tree: tree}
	for _, param := range params {
		b.declare(param.Var)
	}
	for _, node := range nodes {
		b.visit(node)
	}
}

func (b *binder) declare(node *Node) {
	for _, name := range node.Declares() {
		b.visible = append(b.visible, binding{name, node})
	}
}

func (b *binder) lookup(name string) *Node {
	for _, local := range slices.Backward(b.visible) {
		if local.name == name {
			return local.by
		}
	}
	return nil
}

func (b *binder) isVariable(name Spelling) bool {
	local := b.lookup(string(name))
	return local != nil && local.Kind != LocalType
}

func (b *binder) visit(n *Node) {
	outer := len(b.visible)
	switch n.Kind {
	case Name:
		name, _, hasArgs := strings.Cut(string(n.Text), "<")
		if n.Local = b.lookup(name); hasArgs && n.Local != nil && n.Local.Kind != LocalType {
			n.Kind, n.Local = Other, nil // `A < B && C > (D)` was read as a template
		}
	case Cast:
		if b.isVariable(n.Type) {
			n.Kind = Other // `(A) - B` was read as a cast
		}
	case Var:
		b.declare(n)
		outer = len(b.visible)
	case LocalType, Using, UsingNamespace:
		if b.tree.Scoped = append(b.tree.Scoped, n); n.Kind == LocalType {
			b.declare(n)
		}
		return
	}
	for i, child := range n.Children {
		if n.Kind == RangeLoop && i == 1 {
			b.declare(n)
		}
		b.visit(child)
	}
	if n.Kind != Sequence {
		b.visible = b.visible[:outer]
	}
}
