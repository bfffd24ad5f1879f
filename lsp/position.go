package lsp

import (
	"path/filepath"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"backendlint/internal/source"
)

// document is an open file.
type document struct {
	uri     uri.URI
	version int32
	text    string
}

// documents holds the open files by path.
type documents map[string]document

func (d documents) texts() map[string]string {
	texts := make(map[string]string, len(d))
	for path, doc := range d {
		texts[path] = doc.text
	}
	return texts
}

// uriOf names a file as the editor does, if it has that file open, be it through a symlink.
func (d documents) uriOf(path string) uri.URI {
	if doc, ok := d[path]; ok {
		return doc.uri
	}
	for other, doc := range d {
		if filepath.Base(other) == filepath.Base(path) && source.RealPath(other) == source.RealPath(path) {
			return doc.uri
		}
	}
	return uri.File(path)
}

func (d documents) locate(span source.Span) protocol.Location {
	return protocol.Location{URI: d.uriOf(span.File.Path), Range: rangeOf(span)}
}

func pathOf(name uri.URI) (string, bool) { return filepath.Clean(name.FsPath()), name.IsFile() }

func rangeOf(span source.Span) protocol.Range {
	return protocol.Range{Start: positionOf(span.File, span.Start), End: positionOf(span.File, span.End)}
}

// positionOf counts columns in UTF-16 units, which every editor understands.
func positionOf(file *source.File, offset int) protocol.Position {
	number := file.Line(offset)
	line, column := file.LineSpan(number), 0
	for _, r := range file.Text[line.Start:min(max(offset, line.Start), line.End)] {
		column += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(number - 1), Character: uint32(column)}
}

func spanOf(file *source.File, r protocol.Range) source.Span {
	start := offsetOf(file, r.Start)
	return file.Span(start, max(start, offsetOf(file, r.End)))
}

// offsetOf takes a position past the end of its line, or of the file, for that end.
func offsetOf(file *source.File, position protocol.Position) int {
	if int(position.Line) >= file.LineCount() {
		return len(file.Text)
	}
	line, column := file.LineSpan(int(position.Line)+1), 0
	for i, r := range line.Text() {
		if column >= int(position.Character) {
			return line.Start + i
		}
		column += utf16.RuneLen(r)
	}
	return line.End
}
