package cmakescan

import (
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/internal/source"
)

// Edits in the style of the text around them. Each returns nil when there is no safe one.

// Replace makes a word read text.
func (w Word) Replace(text string) []diag.Edit {
	if !w.Literal() {
		return nil
	}
	return []diag.Edit{{Span: w.Span, Text: text}}
}

func opensLine(span source.Span) bool {
	return span.File.LineSpan(span.Line()).Start+len(span.Indent()) == span.Start
}

// endOfLine returns the end of span's line if only a comment follows span there, and else the end of span.
func endOfLine(span source.Span) (at source.Span, ok bool) {
	line := span.File.LineSpan(span.After().Line())
	rest := strings.TrimSpace(span.File.Text[span.End:max(span.End, line.End)])
	if rest == "" || rest[0] == '#' && !strings.HasPrefix(rest, "#[") {
		return line.After(), true
	}
	return span.After(), false
}

// Insert adds items to a list: each at its place in the alphabet if the list keeps one, else at the end.
func Insert(list []Word, items ...string) []diag.Edit {
	list = slices.DeleteFunc(slices.Clone(list), func(w Word) bool { return !w.Literal() || w.Maybe })
	if len(list) == 0 {
		return nil
	}
	less := func(a, b string) bool { return strings.ToLower(a) < strings.ToLower(b) }
	descents := 0
	for i := 1; i < len(list); i++ {
		if less(list[i].Text, list[i-1].Text) {
			descents++
		}
	}
	var edits []diag.Edit
	for _, item := range slices.Sorted(slices.Values(items)) {
		next := slices.IndexFunc(list, func(w Word) bool { return less(item, w.Text) })
		if next < 0 || descents > len(list)/4 {
			edits = append(edits, list[len(list)-1].insertAfter(item))
		} else {
			edits = append(edits, diag.Edit{Span: list[next].Argument().Before(), Text: list[next].like(item) + list[next].separator()})
		}
	}
	return edits
}

// like quotes item if w is quoted, or if it must be.
func (w Word) like(item string) string {
	if w.arg != nil && w.arg.Quoting == Quoted {
		return `"` + item + `"`
	}
	return Quote(item)
}

// Quote returns a name as one argument.
func Quote(name string) string {
	if strings.ContainsAny(name, " \t()#") {
		return `"` + name + `"`
	}
	return name
}

// separator is what stands between w and a new neighbour.
func (w Word) separator() string {
	if _, closesLine := endOfLine(w.Argument()); opensLine(w.Argument()) &&
		(closesLine || strings.HasPrefix(w.Span.File.Text[w.Argument().End:], ")")) {
		return "\n" + w.Span.Indent()
	}
	return " "
}

func (w Word) insertAfter(item string) diag.Edit {
	at := w.Argument().After()
	if w.separator() != " " {
		at, _ = endOfLine(at)
	}
	return diag.Edit{Span: at, Text: w.separator() + w.like(item)}
}

// Written returns those of words that are written in the call itself.
func (c Call) Written(words []Word) []Word {
	return slices.DeleteFunc(slices.Clone(words), func(w Word) bool { return !c.Command.Span.Contains(w.Span) })
}

// AddClause adds a keyword with its values, before ADD_TO_COMPONENT or else at the end.
func (c Call) AddClause(keyword string, values ...string) []diag.Edit {
	if !c.Direct {
		return nil
	}
	args := c.Command.Args
	if i := slices.IndexFunc(args, func(arg Arg) bool { return arg.Span.Text() == "ADD_TO_COMPONENT" }); i > 0 {
		if args[i].Span.Text() == keyword { // it is there, with no value
			return []diag.Edit{literalWord(&args[i]).insertAfter(values[0])}
		}
		args = args[:i]
	}
	last := args[len(args)-1].Span
	words := append([]string{keyword}, values...)
	if last.Line() == c.Command.Span.Line() {
		return []diag.Edit{{Span: last.After(), Text: " " + strings.Join(words, " ")}}
	}
	at, _ := endOfLine(last)
	newLine := "\n" + last.Indent()
	return []diag.Edit{{Span: at, Text: "\n" + newLine + strings.Join(words, newLine)}}
}

// Link adds components to a library's LINK_COMPONENTS.
func (l *Library) Link(components ...string) []diag.Edit {
	if edits := Insert(l.Written(l.LinkComponents), components...); edits != nil && l.Direct {
		return edits
	}
	return l.AddClause("LINK_COMPONENTS", components...)
}

// editable reports whether lines can be put around the call with no change in when they run.
func (c Call) editable() bool {
	_, closesLine := endOfLine(c.Command.Span)
	return c.Direct && !c.Maybe && opensLine(c.Command.Span) && closesLine
}

// LineAfter puts a command on a line of its own after the call.
func (c Call) LineAfter(command string) []diag.Edit {
	if !c.editable() {
		return nil
	}
	at, _ := endOfLine(c.Command.Span)
	return []diag.Edit{{Span: at, Text: "\n" + c.Command.Span.Indent() + command}}
}

// LineBefore puts a command on a line of its own before the call.
func (c Call) LineBefore(command string) []diag.Edit {
	if !c.editable() {
		return nil
	}
	return []diag.Edit{{Span: c.Command.Span.Before(), Text: command + "\n" + c.Command.Span.Indent()}}
}

// Move takes the call's lines away, and has put place its text elsewhere.
func (c Call) Move(put func(command string) []diag.Edit) []diag.Edit {
	edits := put(c.Command.Span.Text())
	if !c.editable() || edits == nil || edits[0].Span.File != c.Command.Span.File {
		return nil
	}
	return append(edits, diag.Edit{Span: c.Command.Span.Lines()})
}

// Rename makes the call one of another command.
func (c Call) Rename(command string) []diag.Edit {
	if !c.Direct {
		return nil
	}
	return []diag.Edit{{Span: c.Command.NameSpan, Text: command}}
}

// Both joins edits that make sense only together.
func Both(first, second []diag.Edit) []diag.Edit {
	if first == nil || second == nil {
		return nil
	}
	return slices.Concat(first, second)
}

// Add adds values to a key of an LLVMBuild.txt section.
func (s *Section) Add(key string, values ...string) []diag.Edit {
	if setting := s.Setting(key); setting != nil {
		if edits := Insert(setting.Values, values...); edits != nil {
			return edits
		}
		return []diag.Edit{{Span: lineEnd(setting.Key.Span), Text: " " + strings.Join(values, " ")}}
	}
	if s == nil {
		return nil
	}
	last := s.Name
	for _, setting := range s.Settings {
		last = append([]Word{setting.Key}, setting.Values...)[len(setting.Values)]
	}
	return []diag.Edit{{Span: lineEnd(last.Span), Text: "\n" + key + " = " + strings.Join(values, " ")}}
}

func lineEnd(span source.Span) source.Span { return span.File.LineSpan(span.Line()).After() }

// Prepend puts a command before the first of a folder's list.
func (d *Directory) Prepend(command string) []diag.Edit {
	if d.Script == nil || len(d.Script.Commands) == 0 || len(d.Script.Errors) > 0 {
		return nil
	}
	// A comment directly above the first command belongs to it, unless it opens the file.
	file := d.Script.File
	first := d.Script.Commands[0].Span.Line()
	line := first
	for line > 1 && strings.HasPrefix(file.LineSpan(line-1).Text(), "# ") {
		line--
	}
	if line == 1 {
		line = first
	}
	return []diag.Edit{{Span: file.LineSpan(line).Before(), Text: command + "\n\n"}}
}
