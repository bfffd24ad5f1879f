package source

import (
	"strings"
	"testing"
)

func TestConflictsResolveToEitherSide(t *testing.T) {
	for text, want := range map[string][2]string{
		"<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\nz\n":                     {"a\nz\n", "b\nz\n"},
		"<<<<<<< HEAD\r\na\r\n||||||| base\r\no\r\n=======\r\n>>>>>>> x":  {"a\r\n", ""},
		"<<<<<<<\na\n=======\nb\n>>>>>>>\n":                               {"a\n", "b\n"},
		"a\n>>>>>>> upstream\n":                                           {"a\n", "a\n"},
		"Title\n=======\n>>>>>>>\n<<<<<<<< x\n <<<<<<< y\nA<B<C>>>>>>> d": {},
	} {
		for shift := range markerLength {
			before := strings.Repeat("\n", shift)
			file := NewFile("f", before+text)
			if want == [2]string{} {
				if found := file.Conflicts(); found != nil {
					t.Errorf("%q: got %v", text, found)
				}
				continue
			}
			ours, theirs := file.Resolved(func(c Conflict) Span { return c.Ours }), file.Resolved(func(c Conflict) Span { return c.Theirs })
			if ours.Text != before+want[0] || theirs.Text != before+want[1] {
				t.Errorf("%q: got %q and %q", text, ours.Text, theirs.Text)
			}
		}
	}
}
