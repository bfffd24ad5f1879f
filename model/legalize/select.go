package legalize

import (
	"backendlint/model/flow"
	"backendlint/model/lowering"
)

// selectNode follows a node that reaches instruction selection.
func (l *Legalizer) selectNode(n lowering.Node) {
	if n.Operand == "SETCC" {
		l.selectOverComparison(n)
		return
	}
	if n.Operand == "Constant" && l.IsSelected(n) != flow.Yes {
		l.constant(n.Type, n.Value)
		n.Operand, n.Value = "", 0
	}
	switch l.IsSelected(n) {
	case flow.Yes:
	case flow.Maybe:
		l.giveUp("whether it is selected depends on C++")
	default:
		l.fail(Unselected, "and no pattern")
	}
}

// selectOverComparison lets one pattern take a BRCOND or a SELECT with its SETCC, or else two.
func (l *Legalizer) selectOverComparison(n lowering.Node) {
	answer := flow.No
	if n.Mode = l.legalCondCode(n.Mode, n.From); n.Mode != "" && l.isLegal("SETCC", n.From) {
		if answer = l.isMatched(n); answer == flow.Yes {
			return
		}
	}
	l.current.isGuess = l.current.isGuess || answer == flow.Maybe || l.SelectsByHand(n) != flow.No
	l.compare(n.From, l.current.Node.Mode)
	l.need(lowering.Node{Op: n.Op, Type: n.Type})
}

// IsSelected reports whether a pattern or C++ takes a node that reaches instruction selection.
func (l *Legalizer) IsSelected(n lowering.Node) flow.Answer {
	answer := l.isMatched(n)
	if answer != flow.Yes {
		answer = max(answer, l.SelectsByHand(n))
	}
	if answer == flow.No && (l.MayRewrite(n) || l.Patterns.Doubt != nil) {
		return flow.Maybe
	}
	return answer
}

func (l *Legalizer) isMatched(n lowering.Node) flow.Answer {
	answer := flow.No
	for _, c := range l.candidatesFor(n) {
		if c.fits <= answer {
			continue
		}
		applies := min(c.fits, l.Holds(c.predicates...))
		for _, test := range c.tests {
			if applies > answer {
				applies = min(applies, l.run(test))
			}
		}
		answer = max(answer, applies)
	}
	return answer
}

func (l *Legalizer) run(t test) flow.Answer {
	if t.pattern == nil {
		return l.Accepts(t.code, t.node)
	}
	answer := l.Takes(t.pattern, t.node)
	if answer == flow.Maybe && t.isLikely {
		return flow.Yes
	}
	return answer
}

func (l *Legalizer) candidatesFor(n lowering.Node) []candidate {
	key := candidateKey{n, l.Pointer()}
	found, ok := l.candidates[key]
	if !ok {
		found = findCandidates(l.Patterns, key)
		l.candidates[key] = found
	}
	return found
}
