package cppscan

import (
	"slices"
	"strings"
	"testing"

	"backendlint/internal/source"
)

func TestUsesAreFoundOnceWhereverTheChunksEnd(t *testing.T) {
	const line = "int Needle, NeedleX, XNeedle; // Needle\n#define M Needle \"Needle\" /* Needle */ 1\n"
	for padding := range 300 {
		file := Scan(source.NewFile("a.cpp", strings.Repeat(" ", padding)+strings.Repeat(line, 7)))
		if uses := slices.Collect(file.Uses("Needle")); len(uses) != 14 {
			t.Fatalf("after %d spaces: %d uses", padding, len(uses))
		}
		if first := file.Decls[0].Span; !file.MentionsIn(first, "Needle") || file.MentionsIn(first, "M") {
			t.Fatalf("after %d spaces: the first declaration mentions Needle, and not M", padding)
		}
	}
}
