package patterns

import (
	"fmt"

	"backendlint/tdscan"
)

// Fault is what llvm-tblgen refuses in a pattern or a fragment. Each has at most one.
type Fault struct {
	Kind FaultKind
	// Record and Field hold the text at fault, and Word is the name in it to point at.
	Record      *tdscan.Record
	Field, Word string
	// Message goes after the name of the pattern: "gives add 3 operands".
	Message string
	Tblgen  string // llvm-tblgen's own words
	Help    string

	// Operator, Given and Takes are set for WrongCount.
	Operator     *tdscan.Record
	Given, Takes int
	// Spare holds, for WrongName, the names that the other side has left over.
	Spare []string
	// Causes holds, for WrongType, the records that demand the types.
	Causes []Cause
}

// FaultKind sorts faults.
type FaultKind uint8

// The kinds of fault.
const (
	WrongCount FaultKind = iota + 1 // of operands
	WrongName                       // a `$name` that the operand lists or the result do not agree with
	WrongType                       // types contradict each other, or stay ambiguous
	Malformed                       // anything else
)

// Cause is one end of a contradiction.
type Cause struct {
	Record *tdscan.Record
	Demand string // "i32", "a floating-point type"
}

// refuse ends the reading of the current pattern, unless it has ended already.
func (r *reader) refuse(fault Fault) {
	if r.stopped() {
		return
	}
	fault.Record = r.record
	if fault.Field == "" {
		fault.Field = r.field
	}
	r.fault = &fault
}

func (r *reader) malformed(word, tblgen, help, format string, args ...any) {
	r.refuse(Fault{Kind: Malformed, Word: word, Tblgen: tblgen, Help: help, Message: fmt.Sprintf(format, args...)})
}

func (r *reader) wrongCount(op *Operator, given, takes int) {
	tblgen := fmt.Sprintf("node requires exactly %d operands!", takes)
	switch {
	case op.Kind == Fragment:
		tblgen = fmt.Sprintf("fragment requires %d operands!", takes)
	case op.Kind == Intrinsic:
		tblgen = fmt.Sprintf("Intrinsic expects %d operands, not %d operands!", takes, given)
	case op.Kind == Transform:
		tblgen = "Node transform requires one operand!"
	case op.Kind == Instruction && given < takes:
		tblgen = fmt.Sprintf("expects more than the provided %d operands!", given)
	case op.Kind == Instruction:
		tblgen = fmt.Sprintf("was provided %d operands but expected only %d!", given, takes)
	}
	r.refuse(Fault{Kind: WrongCount, Word: op.name, Operator: op.Record, Given: given, Takes: takes, Tblgen: tblgen})
}

// giveUp ends the reading of the current pattern through no known fault of its own.
func (r *reader) giveUp() { r.isLost = r.isLost || r.fault == nil }

func (r *reader) stopped() bool { return r.fault != nil || r.isLost }
