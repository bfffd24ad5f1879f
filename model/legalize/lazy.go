package legalize

import (
	"slices"

	"backendlint/model/flow"
	"backendlint/model/lowering"
)

// The rules ask only for gaps: one of LLVM's nodes that nothing selects, or a libcall that is not set. A hook can lead to a gap in
// two ways, by leaving its node to LLVM or by creating one of FollowedOps. In a finished backend neither has one, and to see that
// is much cheaper than to follow each hook on each CPU.

// IsGap reports whether the step itself fails for want of a pattern or a libcall.
func (s *Step) IsGap() bool {
	return s.Problem == NoLibcall || s.Problem == Unselected && !s.Node.IsTarget()
}

// maySkipHook reports whether no gap can come of a hook. otherwise is what follows if it declines.
func (l *Legalizer) maySkipHook(otherwise func()) bool {
	if !l.isLazy {
		return false
	}
	if l.createsGap == flow.Maybe {
		// The operations may be Custom themselves. If one of them has a gap, what was skipped meanwhile must be followed again.
		before := l.steps
		l.steps, l.createsGap = map[lowering.Node]*Step{}, flow.No
		l.createsGap = flow.If(l.leadsToGap(l.needCreatable))
		l.steps = before
	}
	return l.createsGap == flow.No && !l.leadsToGap(otherwise)
}

func (l *Legalizer) needCreatable() {
	for _, op := range lowering.FollowedOps {
		for _, t := range lowering.Integers {
			if op != "BRIND" && l.HasRegisters(t) == flow.Yes && (op != "BSWAP" || t.Bits() > 8) {
				l.need(lowering.Node{Op: op, Type: t, Operand: lowering.AnyOperand})
			}
		}
	}
	l.need(lowering.Node{Op: "BRIND", Type: lowering.Other, Operand: lowering.AnyOperand})
}

func (l *Legalizer) leadsToGap(follow func()) bool {
	outer := l.current
	l.current = &Step{Node: outer.Node}
	follow()
	chains := l.current.Chains()
	l.current = outer
	return slices.ContainsFunc(chains, func(chain []*Step) bool { return chain[len(chain)-1].IsGap() })
}
