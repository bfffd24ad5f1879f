package cppscan

import (
	"slices"
	"strings"
)

const directiveNames = `include include_next import embed define undef if ifdef ifndef elif elifdef elifndef else endif
pragma error warning line ident sccs assert unassert`

// LexicalErrors returns the directives and the string literals that no compiler takes. Those under an undecided #if do not count.
func (f *File) LexicalErrors() []Diagnosis {
	var found []Diagnosis
	text := f.Source.Text
	for _, prose := range f.prose {
		start, end := int(prose.start), int(prose.end)
		if at := f.Source.Span(start, end); text[start] == '"' && (end-start < 2 || text[end-1] != '"') && !f.IsConditional(at) &&
			!strings.HasPrefix(strings.TrimSpace(at.Lines().Text()), "#") && f.MacroAt(at) == nil {
			found = append(found, Diagnosis{Span: f.Source.Span(start, start+1), What: "this string is not closed on its line"})
		}
	}
	for from := 0; ; from++ {
		i := strings.IndexByte(text[from:], '#')
		if i < 0 {
			return found
		}
		from += i
		line := strings.LastIndexByte(text[:from], '\n') + 1
		at := f.Source.Span(from, from+1)
		if strings.TrimLeft(text[line:from], " \t") != "" || line > 0 && isSpliced(text, line-1) || !f.IsCode(at) || f.IsConditional(at) {
			continue
		}
		if diagnosis := f.diagnoseDirective(tokenize(text[:directiveEnd(text, from+1)], from+1)); diagnosis != nil {
			found = append(found, *diagnosis)
		}
	}
}

func (f *File) diagnoseDirective(tokens []token) *Diagnosis {
	switch name := textAt(tokens, 0); {
	case !isWord(name):
	case !slices.Contains(strings.Fields(directiveNames), name):
		return &Diagnosis{Span: f.span(tokens[0]), What: "there is no directive #" + name, Meant: nearWord(name, directiveNames)}
	case isAnyOf(name, "define undef ifdef ifndef") && !isWord(textAt(tokens, 1)):
		return &Diagnosis{Span: f.span(tokens[0]), What: "#" + name + " needs the name of a macro"}
	}
	return nil
}
