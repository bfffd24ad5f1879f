package syntax

import (
	"sort"
	"strings"

	"backendlint/internal/source"
)

// Piece is a stretch of a file that is read between two directives.
type Piece struct {
	Span      source.Span
	Inclusion int // equal for the pieces of one inclusion of a file
}

// placedPiece is a Piece that starts at an offset of a spliced text.
type placedPiece struct {
	Piece
	offset int
}

// ParseSpliced reads pieces as one text, as llvm-tblgen does, so that a statement may begin in one file and end in another.
// Spans still lie in the real files. It returns nil if the text would be longer than a file may be.
func ParseSpliced(pieces []Piece) *Tree {
	var text strings.Builder
	placed := make([]placedPiece, len(pieces))
	for i, piece := range pieces {
		placed[i] = placedPiece{piece, text.Len()}
		text.WriteString(piece.Span.Text())
		if text.WriteByte('\n'); text.Len() > source.MaxFileSize {
			return nil
		}
	}
	tree := Parse(source.NewFile("", text.String()), nil)
	tree.pieces = placed
	for i, err := range tree.Errors {
		tree.Errors[i].Span = tree.span(err.Span.Start, err.Span.End)
	}
	for i, at := range tree.LeadingPastes {
		tree.LeadingPastes[i] = tree.span(at.Start, at.End)
	}
	return tree
}

// span returns the real place of a range of the text. One that ends in another file is cut where its own does.
func (t *Tree) span(start, end int) source.Span {
	if t.pieces == nil {
		return t.text.Span(start, end)
	}
	first := sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].offset > start }) - 1
	span := t.pieces[first].Span
	span.Start = t.pieces[first].locate(start)
	for _, piece := range t.pieces[first:] {
		if piece.offset > end {
			break
		}
		if piece.Inclusion == t.pieces[first].Inclusion {
			span.End = piece.locate(end)
		}
	}
	return span
}

func (p placedPiece) locate(offset int) int { return min(p.Span.Start+offset-p.offset, p.Span.End) }
