// Package isa reads a target's records as LLVM's generators do: operands, asm strings, constraints,
// control flow, registers and calling conventions.
//
// A field that is not known makes what depends on it absent here, so nothing is concluded from it.
package isa

import (
	"slices"
	"sync"
	"sync/atomic"

	"backendlint/model"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// ISA is the target that one root describes. It is safe for concurrent use.
type ISA struct {
	*td.Root
	Backend *model.Backend

	schedule   func() *Schedule
	syntaxes   func() []Syntax
	registers  func() *registerFile
	types      *sync.Map // from a record to its *OperandType; read far too often for a lock
	listFaults func() map[*td.Instruction]ListFault
	// selections depends on C++, so each view keeps its own copy.
	selections *atomic.Pointer[[]selection]
}

// Of returns the ISA of each root that includes Target.td. A backend with no .td file has none, and no error.
func Of(b *model.Backend) ([]*ISA, error) {
	shared, err := isasOf(b)
	// What the caller reads through Backend is then its own dependency, so an edit of C++ keeps the rest.
	var all []*ISA
	for _, m := range shared {
		view := *m
		view.Backend, view.selections, all = b, new(atomic.Pointer[[]selection]), append(all, &view)
	}
	return all, err
}

// For returns the ISA of one of the backend's roots that has one.
func For(b *model.Backend, root *td.Root) *ISA {
	all, _ := Of(b)
	return all[slices.IndexFunc(all, func(m *ISA) bool { return m.Root == root })]
}

var isasOf = model.PerBackend(func(b *model.Backend) ([]*ISA, error) {
	roots, err := td.Roots(b)
	var all []*ISA
	for _, root := range roots {
		if root.Class("Target") == nil && root.Complete() {
			continue
		}
		m := &ISA{Root: root, Backend: b, types: new(sync.Map)}
		m.registers, m.syntaxes = sync.OnceValue(m.readRegisters), sync.OnceValue(m.readSyntaxes)
		m.listFaults, m.schedule = sync.OnceValue(m.findListFaults), sync.OnceValue(m.readSchedule)
		all = append(all, m)
	}
	return all, err
})

// The generators that read each part of the records.
var (
	// PatternReaders parse the selection patterns.
	PatternReaders = []string{"gen-dag-isel", "gen-instr-info", "gen-global-isel", "gen-fast-isel"}
	// InstructionReaders parse the operands of every instruction.
	InstructionReaders = append([]string{"gen-asm-writer", "gen-asm-matcher", "gen-emitter", "gen-disassembler"}, PatternReaders...)
	// RegisterReaders expand the register classes.
	RegisterReaders = append([]string{"gen-register-info", "gen-asm-matcher", "gen-register-bank"}, PatternReaders...)
	// TargetReaders need the Target def.
	TargetReaders = append([]string{"gen-register-info", "gen-subtarget"}, InstructionReaders...)
)

// Doubt returns an unknown if some records or fields could not be evaluated.
func (m *ISA) Doubt() error {
	if err := m.Incomplete(); err != nil {
		return err
	}
	if problems := m.Spoiling(); len(problems) > 0 {
		return &model.UnknownError{Why: "some TableGen fields are not known: " + problems[0].Message, Enable: "correct that first"}
	}
	if unknowns := m.Unknowns(); len(unknowns) > 0 {
		return model.Unknownf("some TableGen fields are not known: %s", unknowns[0].Why)
	}
	return nil
}

// Label names a record in a message or a subject. An anonymous one has no stable name.
func Label(record *tdscan.Record) string {
	if !record.Anonymous() {
		return record.Name()
	}
	results, _ := record.List("ResultInstrs")
	if len(results) > 0 {
		if result, _ := results[0].Dag(); result.Operator != nil && !result.Operator.Anonymous() {
			return "the pattern for " + result.Operator.Name()
		}
	}
	if classes := record.Superclasses(); len(classes) > 0 {
		return "an anonymous " + classes[len(classes)-1]
	}
	return "an anonymous def"
}

// Labels is Label for each of some records.
func Labels(records []*tdscan.Record) []string {
	labels := make([]string, len(records))
	for i, record := range records {
		labels[i] = Label(record)
	}
	return labels
}

// IsEmpty reports whether a string field is known to hold nothing, or does not exist.
func IsEmpty(record *tdscan.Record, field string) bool {
	text, state := record.Text(field)
	return text == "" && state != tdscan.NotKnown
}

// IsClear reports whether a flag is known not to be set.
func IsClear(record *tdscan.Record, flag string) bool {
	set, state := record.Bool(flag)
	return !set && state != tdscan.NotKnown
}
