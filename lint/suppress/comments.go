package suppress

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
)

const marker = "backendlint:"

// pattern is compiled on first use, which most runs never come to.
type pattern = func() *regexp.Regexp

func lazy(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Each of these matches a comment as its first group, and otherwise what can hold the sign of a
// comment without being one. TableGen's strings and comments are those of C++.
var (
	cppTokens       = lazy(`(//.*|(?s:/\*.*?\*/))|R"\w*\((?s:.*?)\)\w*"|"(?:\\.|[^"\\\n])*"|\b\d[\w']*|'(?:\\.|[^'\\\n])*'`)
	cmakeTokens     = lazy(`(#\[=*\[(?s:.*?)\]=*\]|#.*)|\[=*\[(?s:.*?)\]=*\]|(?s:"(?:\\.|[^"\\])*")|\\.`)
	llvmBuildTokens = lazy(`(?m)((?:^[;#]|[ \t];).*)`)

	directive = lazy(marker + `[ \t]*ignore\b[ \t]*(?:\[([^\]\n]*)\])?`)
	ruleID    = lazy(`[^,\s]+`)

	macroCall      = lazy(`^[A-Z][A-Z\d_]+\(`)
	endOfStatement = lazy(`[;{}]$|^(case\b.*|default|public|protected|private):$|^include\b`)
)

// tokensOf returns the pattern for the language of a file, or nil for a file in none of them.
func tokensOf(path string) pattern {
	switch name, ext := filepath.Base(path), filepath.Ext(path); {
	case name == "LLVMBuild.txt":
		return llvmBuildTokens
	case strings.EqualFold(name, "CMakeLists.txt") || ext == ".cmake":
		return cmakeTokens
	case model.IsCppSource(name) || model.IsCppHeader(name) || ext == ".td" || ext == ".def" || ext == ".inc":
		return cppTokens
	}
	return nil
}

// suppression is one rule id in one comment.
type suppression struct {
	id          string // empty when the comment names none
	span        source.Span
	first, last int // the lines that it covers
	used        bool
}

func scan(file *source.File) []*suppression {
	tokens := tokensOf(file.Path)
	if tokens == nil || !strings.Contains(file.Text, marker) {
		return nil
	}
	var found []*suppression
	code := []byte(file.Text)
	bom := file.LineSpan(1).Start
	for _, token := range tokens().FindAllStringSubmatchIndex(file.Text[bom:], -1) {
		if token[2] < 0 {
			// A bracket or a semicolon in a string does not end a statement.
			copy(code[bom+token[0]:], strings.Repeat("s", token[1]-token[0]))
			continue
		}
		comment := file.Span(bom+token[2], bom+token[3])
		copy(code[comment.Start:], strings.Repeat(" ", comment.End-comment.Start))
		found = append(found, inComment(comment)...)
	}
	codeOf := func(line int) string {
		span := file.LineSpan(line)
		return strings.TrimSpace(string(code[span.Start:span.End]))
	}
	hasCode := func(line int) bool { return codeOf(line) != "" }
	for _, s := range found {
		s.first, s.last = s.span.Line(), s.span.Line()
		for !hasCode(s.span.Line()) && s.first > 1 && !hasCode(s.first-1) {
			s.first--
		}
		for !hasCode(s.last) && s.last < file.LineCount() {
			s.last++
		}
		if !hasCode(s.span.Line()) {
			s.last = statementEnd(file, s.last, codeOf)
		}
	}
	return found
}

// statementEnd returns the last line of the statement that starts on line first. The block that it
// opens is no part of it. codeOf gives a line without its comments and strings.
func statementEnd(file *source.File, first int, codeOf func(line int) string) int {
	opening := codeOf(first)
	// These have no semicolon to wait for.
	endsAtBracket := !usesSemicolons(file.Path) || strings.HasPrefix(opening, "#") || macroCall().MatchString(opening)
	depth := 0
	for line := first; line < file.LineCount(); line++ {
		code := codeOf(line)
		count := func(bracket string) int { return strings.Count(code, bracket) }
		if depth += count("(") + count("[") - count(")") - count("]"); depth > 0 || strings.HasSuffix(code, `\`) {
			continue
		}
		if depth < 0 || endsAtBracket || endOfStatement().MatchString(code) || strings.TrimSpace(file.LineSpan(line+1).Text()) == "" {
			return line
		}
		// One item of a list, such as an enumerator, is all that a comment in the list means.
		if line == first && strings.HasSuffix(code, ",") && count("<") <= count(">") && !strings.Contains(code, " : ") {
			return line
		}
	}
	return file.LineCount()
}

func usesSemicolons(path string) bool {
	return filepath.Ext(path) != ".txt" && filepath.Ext(path) != ".cmake"
}

func inComment(comment source.Span) []*suppression {
	var found []*suppression
	part := func(start, end int) source.Span { return comment.File.Span(comment.Start+start, comment.Start+end) }
	for _, match := range directive().FindAllStringSubmatchIndex(comment.Text(), -1) {
		var ids [][]int
		if match[2] >= 0 {
			ids = ruleID().FindAllStringIndex(part(match[2], match[3]).Text(), -1)
		}
		for _, id := range ids {
			span := part(match[2]+id[0], match[2]+id[1])
			found = append(found, &suppression{id: span.Text(), span: span})
		}
		if len(ids) == 0 {
			found = append(found, &suppression{span: part(match[0], match[1])})
		}
	}
	return found
}

// Comment returns the edit that suppresses a rule at a place from the line above, if a comment can stand there.
func Comment(rule string, at source.Span) (diag.Edit, bool) {
	line := at.Before().Lines()
	path := line.File.Path
	continuesMacro := strings.HasSuffix(strings.TrimRight(line.File.Text[:line.Start], "\r\n"), `\`)
	if tokensOf(path) == nil || continuesMacro {
		return diag.Edit{}, false
	}
	sign := "#"
	if usesSemicolons(path) {
		sign = "//"
	}
	return diag.Edit{Span: line.Before(), Text: line.Indent() + sign + " " + marker + " ignore[" + rule + "]\n"}, true
}
