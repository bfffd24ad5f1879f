package cppscan

import (
	"strings"

	"backendlint/internal/source"
)

// Splice returns what the preprocessor makes of a text that stands at an offset of the file: a
// .def file that is included there, or the call of a macro. It decides #ifdef, #ifndef and #if defined(X), and
// takes every branch of any other #if. isWhole is false if the text includes another file, or grows too long.
func (f *File) Splice(text *source.File, offset int, included Macros) (code string, isWhole bool) {
	s := splicer{file: &File{Source: text}, defined: map[string]*Macro{}, isWhole: true}
	s.expander = expander{file: s.file, inAnyCase: true, included: func(name string) *Macro {
		if macro, ok := s.defined[name]; ok {
			return macro
		} else if macro = f.Macro(name, offset); macro != nil {
			return macro
		}
		return included(name)
	}}
	l := lexer{text: text.Text, startsLine: true}
	for tok := l.next(); tok.kind != tokenEnd; tok = l.next() {
		switch {
		case tok.kind == tokenDirective:
			s.flush()
			s.directive(tok)
		case tok.kind != tokenComment && s.isTaken():
			s.add(tok)
		}
	}
	s.flush()
	return s.out.String(), s.isWhole && !s.expander.overflowed
}

type splicer struct {
	file     *File
	expander expander
	defined  map[string]*Macro // nil after an #undef
	branches []splicedBranch
	pending  []token
	parens   int
	out      strings.Builder
	isWhole  bool
}

type splicedBranch struct{ isTaken, isDecided, wasTaken bool }

func (s *splicer) isTaken() bool {
	for _, branch := range s.branches {
		if !branch.isTaken {
			return false
		}
	}
	return true
}

// add keeps few tokens pending: no call of a macro goes on past a name that starts a line outside parentheses.
func (s *splicer) add(tok token) {
	switch {
	case tok.text == "(":
		s.parens++
	case tok.text == ")":
		s.parens--
	case tok.startsLine && tok.kind == tokenWord && s.parens == 0:
		s.flush()
	}
	s.pending = append(s.pending, tok)
}

func (s *splicer) flush() {
	s.out.WriteString(string(spell(s.expander.expand(s.pending))))
	s.out.WriteByte('\n')
	s.pending = s.pending[:0]
}

func (s *splicer) directive(line token) {
	tokens := tokenize(s.file.Source.Text[:line.end], line.start+1)
	last := len(s.branches) - 1
	switch name, macro := textAt(tokens, 0), textAt(tokens, 1); {
	case name == "ifdef" || name == "ifndef":
		s.branches = append(s.branches, splicedBranch{isTaken: (s.expander.included(macro) != nil) == (name == "ifdef"), isDecided: true})
	case name == "if" && macro == "defined" && len(tokens) == 5:
		s.branches = append(s.branches, splicedBranch{isTaken: s.expander.included(tokens[3].text) != nil, isDecided: true})
	case name == "if":
		s.branches = append(s.branches, splicedBranch{isTaken: true})
	case name == "endif" && last >= 0:
		s.branches = s.branches[:last]
	case strings.HasPrefix(name, "el") && last >= 0:
		branch := &s.branches[last]
		branch.wasTaken = branch.wasTaken || branch.isTaken
		branch.isTaken, branch.isDecided = !branch.isDecided || !branch.wasTaken, branch.isDecided && (branch.wasTaken || name == "else")
	case !s.isTaken():
	case name == "define" && macro != "":
		s.defined[macro] = newMacro(s.file, line, tokens[1:])
	case name == "undef":
		s.defined[macro] = nil
	case name == "include":
		s.isWhole = false
	}
}
