package flow

import (
	"iter"
	"slices"

	"backendlint/cppscan"
	"backendlint/model/cxx"
)

// These questions are about the order of statements. They need no values, and so no walk.

// Following yields the statements that are sure to run after one, in order. It ends at the first
// that may leave. If control comes to the end of a loop's body, the last one that it yields is that loop.
func Following(p *cxx.Program, statement *cppscan.Node) iter.Seq[*cppscan.Node] {
	return func(yield func(*cppscan.Node) bool) {
		for at := statement; at != nil && at.Parent != nil; {
			next := at.Parent
			switch {
			case next.IsLoop():
				yield(next)
				return
			case next.Kind == cppscan.Block:
				for _, s := range next.Children[slices.Index(next.Children, at)+1:] {
					if s.Kind == cppscan.Jump && s.Text != "goto" {
						if next = s.JumpTarget(); s.Text == "continue" && next != nil {
							yield(next)
							return
						}
						break
					}
					if !yield(s) || mayLeave(p, s) {
						return
					}
				}
			case next.Kind != cppscan.If && next.Kind != cppscan.Switch || at == next.Child(0):
				return
			}
			at = next
		}
	}
}

func mayLeave(p *cxx.Program, statement *cppscan.Node) bool {
	for n := range statement.All() {
		if n.Kind == cppscan.Return || n.Kind == cppscan.Jump || n.Kind == cppscan.Call && Aborts(p, n) {
			return true
		}
	}
	return false
}

// IsStatement reports whether an expression stands alone, so that its value is dropped.
func IsStatement(n *cppscan.Node) bool {
	switch parent := n.Parent; {
	case parent == nil:
		return false
	case parent.Kind == cppscan.If:
		return n != parent.Child(0)
	case parent.IsLoop():
		return n == parent.Children[len(parent.Children)-1]
	}
	return n.Parent.Kind == cppscan.Block
}

// AreExclusive reports whether the way in which the code is written keeps a site and another step from both running.
// It tells what conditions cannot, such as the two sides of `if (A && B)`.
func AreExclusive(site, other *Step, isLater bool) bool {
	for a := site; a != nil; a = a.Frame.Call {
		for b := other; b != nil; b = b.Frame.Call {
			if a.Frame == b.Frame && isLater {
				return cannotFollow(a.Node, b.Node)
			} else if a.Frame == b.Frame {
				return cannotFollow(b.Node, a.Node)
			}
		}
	}
	return false
}

// cannotFollow reports whether later is in the other branch from earlier, or past a jump that earlier leads to.
func cannotFollow(earlier, later *cppscan.Node) bool {
	for node := earlier; node.Parent != nil && !node.Span.Contains(later.Span); node = node.Parent {
		switch parent := node.Parent; parent.Kind {
		case cppscan.If, cppscan.Ternary:
			if node == parent.Child(1) && len(parent.Children) > 2 && parent.Child(2).Span.Contains(later.Span) {
				return true
			}
		case cppscan.Block:
			for _, next := range parent.Children[slices.Index(parent.Children, node)+1:] {
				if next.Span.End > later.Span.Start {
					break
				}
				if next.Kind == cppscan.Jump || next.Kind == cppscan.Return {
					return passesBy(next, later)
				} else if mayJumpOut(next) && !parent.Span.Contains(later.Span) {
					return false
				}
			}
		}
	}
	return false
}

// passesBy reports whether a return, a break or a continue goes past a node that is written after it.
func passesBy(jump, later *cppscan.Node) bool {
	if jump.Kind == cppscan.Return {
		return true
	}
	target := jump.JumpTarget()
	return target != nil && target.Span.Contains(later.Span)
}

// mayJumpOut reports whether a statement holds a jump to a place outside it.
func mayJumpOut(statement *cppscan.Node) bool {
	for jump := range statement.OfKind(cppscan.Jump) {
		if target := jump.JumpTarget(); target == nil || !statement.Span.Contains(target.Span) {
			return true
		}
	}
	return false
}
