package tdscan

import (
	"fmt"

	"backendlint/tdscan/syntax"
)

// The limits. Each is well above what the largest real backend needs.
const (
	MaxIncludeDepth = 100
	MaxIncludes     = 5000          // inclusions for one root
	MaxRecords      = 2_000_000     // instances of classes included
	MaxElements     = 1 << 20       // in a list, a dag or a foreach, nested ones included
	MaxStringBytes  = 16 << 20      // in one string
	MaxBits         = 1 << 14       // in a bits<N>
	MaxSuperclasses = 10_000        // of one class, counting repeats
	MaxDepth        = 5000          // of fields, variables and defms that wait for each other
	MaxSteps        = 30_000_000    // for Load, and again for each record
	MaxTotalSteps   = 1_000_000_000 // for all records together
)

func (e *evaluator) overLimit(at syntax.Node, what string, limit int) *unknown {
	return e.fail(at, Problem{Kind: Limit, Subject: what, Message: fmt.Sprintf("%s is past the limit of %d", what, limit)})
}

// spend counts work. Once it has returned a reason it always does, so that all evaluation ends.
func (e *evaluator) spend(at syntax.Node, steps int) *unknown {
	if e.steps += steps; e.steps > MaxSteps && e.halted == nil {
		e.halt(at, "the number of evaluation steps", MaxSteps)
	}
	return e.halted
}

// spendOnBits only counts. The next step that can fail sees the total.
func (e *evaluator) spendOnBits(count int) { e.steps += count / 8 }

func (e *evaluator) halt(at syntax.Node, what string, limit int) {
	e.halted = e.overLimit(at, what, limit)
	if !e.loaded {
		e.blind, e.incomplete = e.halted, true
	}
}

// descend counts a level of recursion. Unless it returns a reason, the caller lowers e.depth again.
func (e *evaluator) descend(at syntax.Node) *unknown {
	if e.depth >= MaxDepth {
		e.ranAway = true
		return e.overLimit(at, "the depth of recursion", MaxDepth)
	}
	if why := e.spend(at, 1); why != nil {
		return why
	}
	e.depth++
	return nil
}

// reserve accounts for a list of count elements that is about to be made.
func (e *evaluator) reserve(at syntax.Node, count uint64) *unknown {
	if count > MaxElements {
		return e.overLimit(at, "the number of elements", MaxElements)
	}
	return e.spend(at, int(count))
}

func (e *evaluator) reserveText(at syntax.Node, size int) *unknown {
	const bytesPerStep = 16
	if size > MaxStringBytes {
		return e.overLimit(at, "the length of a string", MaxStringBytes)
	}
	return e.spend(at, size/bytesPerStep)
}
