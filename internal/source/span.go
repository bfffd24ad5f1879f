package source

import (
	"cmp"
	"strings"
)

// Span is a half-open range of bytes in a file. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// Valid reports whether s is somewhere.
func (s Span) Valid() bool { return s.File != nil }

// Text returns the bytes that s covers.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// Line returns the 1-based line on which s starts.
func (s Span) Line() int { return s.File.Line(s.Start) }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool {
	return s.File == inner.File && s.Start <= inner.Start && inner.End <= s.End
}

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return s.File.Span(s.Start, last.End) }

// Before returns the empty span at the start of s.
func (s Span) Before() Span { return s.File.Span(s.Start, s.Start) }

// After returns the empty span at the end of s.
func (s Span) After() Span { return s.File.Span(s.End, s.End) }

// Lines widens s to whole lines, the last line end included.
func (s Span) Lines() Span {
	text := s.File.Text
	start, end := strings.LastIndexByte(text[:s.Start], '\n')+1, len(text)
	if start == 0 && strings.HasPrefix(text, BOM) {
		start = len(BOM)
	}
	last := max(s.Start, s.End-1)
	if length := strings.IndexByte(text[last:], '\n'); length >= 0 {
		end = last + length + 1
	}
	return s.File.Span(start, end)
}

// FirstLine cuts the span at its first line break.
func (s Span) FirstLine() Span {
	if s.Valid() {
		if length := strings.IndexAny(s.Text(), "\r\n"); length >= 0 {
			s.End = s.Start + length
		}
	}
	return s
}

// Indent returns the white space that opens the line on which s starts.
func (s Span) Indent() string {
	line := s.Before().Lines().Text()
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Compare orders valid spans by path, then by position.
func (s Span) Compare(other Span) int {
	return cmp.Or(cmp.Compare(s.File.Path, other.File.Path), cmp.Compare(s.Start, other.Start), cmp.Compare(s.End, other.End))
}
