package tdscan

import (
	"slices"
	"strings"

	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

// Set is the records of one root file. It, and all that it returns, is safe for concurrent use.
// Callers must not change the slices that it returns.
type Set struct {
	e     *evaluator
	whole func() (*Set, error) // with no file deferred
}

// Problems returns the mistakes in the user's files, in the order in which they were found.
func (s *Set) Problems() []Problem { return s.e.problems }

// Unknowns returns what Load could not evaluate although the user is not to blame.
func (s *Set) Unknowns() []Unknown { return s.e.unknowns }

// Complete reports whether every record is present, with all its superclasses.
// If not, nothing may be concluded from the absence of a record.
func (s *Set) Complete() bool { return !s.e.incomplete }

// Overflows returns the integers in the user's files that silently do not fit their bits.
// It has every constant, and the computed values that Load came across; Bit.Overflow has the rest.
func (s *Set) Overflows() []Overflow {
	overflows := make([]Overflow, len(s.e.overflows))
	for i, o := range s.e.overflows {
		overflows[i] = *o
	}
	return overflows
}

// OperatorUses returns the bang operators and later keywords that the user's files use.
func (s *Set) OperatorUses() []OperatorUse { return s.e.operatorUses }

// LLVMUses reports whether a file that is not the user's has a token, such as "!range" or "defvar".
func (s *Set) LLVMUses(token string) bool {
	return slices.ContainsFunc(s.e.files, func(file *source.File) bool {
		return !s.e.userFiles[file] && syntax.TokensAmong(file, token)[token]
	})
}

// Files returns the root and every file that it includes, each once, in order.
func (s *Set) Files() []*source.File { return s.e.files }

// InUserFile reports whether span lies in one of the user's files.
func (s *Set) InUserFile(span source.Span) bool { return s.e.userFiles[span.File] }

// Records returns every record that a def made, in order of definition.
func (s *Set) Records() []*Record { return s.e.records }

// Record returns the def of this name, or nil.
func (s *Set) Record(name string) *Record {
	switch r := s.e.defs[name]; {
	case r != nil:
		return r
	case strings.HasPrefix(name, intrinsicPrefix) && s.e.mayBeDeferred(name):
		if whole, err := s.whole(); err == nil {
			return whole.Record(name)
		}
	case !strings.HasPrefix(name, anonymousPrefix):
		return nil
	}
	s.e.lock()
	defer s.e.mu.Unlock()
	return s.e.recordNamed(name)
}

// Class returns the class of this name, or nil.
func (s *Set) Class(name string) *Class { return s.e.class(name) }

// HasMulticlass reports whether a multiclass of this name is defined.
func (s *Set) HasMulticlass(name string) bool {
	s.e.lock()
	defer s.e.mu.Unlock()
	return s.e.symbol(name).multiclass != nil
}

// Derived returns the records that derive from the named class, in order of definition.
// It has those of `def : Class`, but not the instances that are written inside values.
func (s *Set) Derived(className string) []*Record {
	e := s.e
	class := e.class(className)
	if class == nil {
		return nil
	}
	e.lock()
	defer e.mu.Unlock()
	derived, ok := e.derived[class]
	if !ok {
		derived = e.findDerived(class)
		e.derived[class] = derived
	}
	return derived
}

// descent says, by their indexes, that a record names a class as a parent. A list of these is
// searched many times faster than the records, which lie all over memory.
type descent struct{ record, class int32 }

func (e *evaluator) listDescents() []descent {
	all := make([]descent, 0, len(e.records)*3/2)
	add := func(r *Record, b *body) {
		for i := range b.parents {
			all = append(all, descent{int32(r.index), int32(b.parents[i].class.index)}) //nolint:gosec // far below MaxSteps
		}
	}
	for _, r := range e.records {
		add(r, r.body)
		for x := r.via.layers(); x != nil; x = x.outer.layers() {
			add(r, x.body)
		}
	}
	return all
}

func (e *evaluator) findDerived(class *Class) []*Record {
	if e.descents == nil {
		e.descents = e.listDescents()
	}
	derives := make([]bool, len(e.classes))
	for i, other := range e.classes {
		derives[i] = other.isA(class)
	}
	var derived []*Record
	for _, d := range e.descents {
		if derives[d.class] {
			derived = append(derived, e.records[d.record])
		}
	}
	return slices.Clip(slices.Compact(derived))
}
