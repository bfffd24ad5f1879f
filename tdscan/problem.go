package tdscan

import (
	"cmp"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

// ProblemKind sorts problems.
type ProblemKind string

// The kinds of problems.
const (
	Syntax            ProblemKind = "syntax"
	BOM               ProblemKind = "bom"
	MissingInclude    ProblemKind = "missing-include"
	IncludeCycle      ProblemKind = "include-cycle"
	UndefinedClass    ProblemKind = "undefined-class" // or multiclass
	UndefinedName     ProblemKind = "undefined-name"  // in a value, or given to !cast
	TemplateArguments ProblemKind = "template-arguments"
	Duplicate         ProblemKind = "duplicate"     // def, class, multiclass, variable or superclass
	UnknownField      ProblemKind = "unknown-field" // in a let, or after a dot
	TypeMismatch      ProblemKind = "type-mismatch" // widths and ranges of bits included
	BadValue          ProblemKind = "bad-value"     // an operator fails, or a field stays unresolved
	FailedAssert      ProblemKind = "failed-assert"
	Limit             ProblemKind = "limit" // ours: llvm-tblgen may accept the input
)

// Problem is a mistake in the user's files, for which llvm-tblgen fails.
type Problem struct {
	Kind    ProblemKind
	Span    source.Span // in a user's file
	Subject string      // the name at fault; never a line number or an absolute path
	Message string      // one line, which stands alone
	Tblgen  string      // how llvm-tblgen's error starts; empty if it prints none
	// Suggestion is the name or file that was probably meant, if any.
	Suggestion string
	// Parameter is the declaration of the template argument that is given a value of another type, if that is the problem.
	Parameter source.Span
	Related   []diag.Label
	Fix       []diag.Edit // set only when there is one right answer
}

// Unknown is something that could not be evaluated, through no known fault of the user's.
type Unknown struct {
	Span source.Span
	Why  string
}

// Overflow is an integer that does not fit the bits it is given to. llvm-tblgen leaves those
// bits unresolved, and in a field declared with `field`, such as Inst, it does not complain.
// Where it does, there is a Problem instead.
type Overflow struct {
	Span   source.Span // the value if it is in a user's file, else the user's def that leads to it
	Target string      // the template argument or field
	Value  int64
	Width  int
}

// OperatorUse is the first use in the user's files of a bang operator or of a keyword that not
// every LLVM has.
type OperatorUse struct {
	Name string // as written: "!range", "defvar"; "let append" and "let prepend" for those
	Span source.Span
}

// maxProblems keeps the output for a hopeless file short.
const maxProblems = 500

type problemKey struct {
	kind    ProblemKind
	span    source.Span
	subject string
}

// report keeps a problem, once, and returns the reason why what depends on it is unknown.
func (e *evaluator) report(p Problem) *unknown {
	if p.Kind == UndefinedName || p.Kind == UndefinedClass {
		e.missed(p.Subject, e.quiet == 0)
	}
	if !e.userFiles[p.Span.File] {
		return e.noteUnknown(p.Span, p.Message)
	}
	key := problemKey{kind: p.Kind, span: p.Span}
	switch p.Kind { // the cause may be the one definition, so all uses count as one
	case UndefinedClass, UndefinedName, UnknownField:
		key = problemKey{kind: UndefinedName, subject: p.Subject}
	case TemplateArguments, TypeMismatch: // the same words at several uses point to the declaration
		key = problemKey{kind: p.Kind, subject: p.Message}
		if e.reported[problemKey{kind: p.Kind, span: p.Span}] {
			return &unknown{p.Message}
		}
		if !e.loaded && e.quiet == 0 {
			e.reported[problemKey{kind: p.Kind, span: p.Span}] = true
		}
	case Limit:
		key = problemKey{kind: Limit, subject: p.Subject}
	}
	if !e.loaded && e.quiet == 0 && !e.reported[key] && len(e.problems) < maxProblems {
		e.reported[key] = true
		e.problems = append(e.problems, p)
	}
	return &unknown{p.Message}
}

func (e *evaluator) noteUnknown(at source.Span, why string) *unknown {
	if key := (problemKey{subject: why}); !e.loaded && e.quiet == 0 && !e.reported[key] && len(e.unknowns) < maxProblems {
		e.reported[key] = true
		e.unknowns = append(e.unknowns, Unknown{at, why})
	}
	return &unknown{why}
}

// mistake reports what is wrong in the text itself, unless a syntax error around it may be why.
func (e *evaluator) mistake(s *scope, at syntax.Node, p Problem) *unknown {
	if s.damage != nil {
		return s.damage
	}
	p.Span = at.Span().FirstLine()
	return e.report(p)
}

// fail reports what goes wrong for the values at hand. If that is in LLVM's text, the blame is on
// the user's record that supplied them.
func (e *evaluator) fail(at syntax.Node, p Problem) *unknown {
	if p.Span = at.Span().FirstLine(); at.Kind() == syntax.Def || at.Kind() == syntax.Defm {
		p.Span = headline(at)
	}
	if e.culprit.OK() && !e.culprit.Span().Contains(p.Span) {
		other := diag.Label{Span: headline(e.culprit), Text: "while making this"}
		if !e.userFiles[p.Span.File] {
			p.Span, other = other.Span, diag.Label{Span: p.Span, Text: "it fails here"}
		}
		if other.Span.Valid() {
			p.Related = append(p.Related, other)
		}
	}
	return e.report(p)
}

func (e *evaluator) reportSyntax(tree *syntax.Tree) {
	for _, at := range tree.LeadingPastes {
		if e.dialect.refusesLeadingPaste {
			e.report(Problem{
				Kind: Syntax, Span: at, Subject: "#", Message: "a value cannot start with `#`",
				Tblgen: "Unknown or reserved token when parsing a value", Fix: []diag.Edit{{Span: at}},
			})
		}
	}
	for _, err := range tree.Errors {
		p := Problem{Kind: Syntax, Span: err.Span, Subject: err.Span.Text(), Message: err.Message, Tblgen: err.Tblgen}
		if err.Insert != "" {
			p.Fix = []diag.Edit{{Span: err.Span.After(), Text: err.Insert}}
		}
		switch err.Cause {
		case syntax.Unsupported:
			e.misplacedInclude = cmp.Or(e.misplacedInclude, err.Span)
			e.noteUnknown(err.Span, err.Message)
			continue
		case syntax.TooDeep:
			p.Kind = Limit
		case syntax.Malformed:
		}
		e.report(p)
	}
}

func (e *evaluator) noteUse(s *scope, name string, at source.Span) {
	if s.unit.user && !e.used[name] {
		e.used[name] = true
		e.operatorUses = append(e.operatorUses, OperatorUse{name, at})
	}
}
