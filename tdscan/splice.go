package tdscan

import (
	"slices"
	"strings"

	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

// An include is textual. Nearly every file parses alone all the same, which lets files be parsed side by side and once.
// Only when one of the user's does not, theirs are read again as one text.

// splice returns the user's files as one tree, if that has fewer syntax errors than they have apart.
// If not, isWrong says that they have errors as one text too.
func (u *unit) splice() (tree *syntax.Tree, isWrong bool) {
	apart, count := 0, 0
	var pieces []syntax.Piece
	var add func(u *unit)
	add = func(u *unit) {
		apart, count = apart+len(u.tree().Errors), count+1
		inclusion, from := count, len(u.file.Text)-len(strings.TrimPrefix(u.file.Text, source.BOM))
		gaps := u.gaps
		readTo := func(end int) {
			for ; len(gaps) > 0 && gaps[0].Start < end; gaps = gaps[1:] {
				pieces = append(pieces, syntax.Piece{Span: u.file.Span(from, gaps[0].Start), Inclusion: inclusion})
				from = gaps[0].End
			}
			pieces = append(pieces, syntax.Piece{Span: u.file.Span(from, end), Inclusion: inclusion})
		}
		for _, in := range u.includes {
			if in.unit.user {
				readTo(in.Start)
				add(in.unit)
				from = in.Span.End
			}
		}
		readTo(len(u.file.Text))
	}
	if u.user {
		add(u)
	}
	if apart == 0 || count == 1 {
		return nil, false
	}
	// A block that spans files gives two errors apart. A gain of one is only an error that hides another.
	if tree = syntax.ParseSpliced(pieces); tree != nil && (len(tree.Errors) == 0 || len(tree.Errors) <= apart-2) {
		return tree, false
	}
	return nil, tree != nil && tree.Errors[0].Cause == syntax.Malformed
}

// withTree returns the unit of the spliced text, in which only LLVM's files are still included.
func (u *unit) withTree(spliced *syntax.Tree) *unit {
	whole := &unit{file: u.file, user: true, tree: func() *syntax.Tree { return spliced }}
	for pending := slices.Clone(u.includes); len(pending) > 0; pending = pending[1:] {
		if in := pending[0]; in.unit.user {
			pending = append(pending, in.unit.includes...)
		} else {
			whole.includes = append(whole.includes, in)
		}
	}
	return whole
}

// blameInclude is for a text that is wrong as a whole, when all that its files show is an include inside a statement.
func (e *evaluator) blameInclude() {
	if e.misplacedInclude.Valid() {
		e.report(Problem{
			Kind: Syntax, Span: e.misplacedInclude, Subject: "include", Message: "the statement before this include is not finished",
		})
	}
}
