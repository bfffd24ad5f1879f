package scaffold

import "testing"

// An LLVM may need any mix of the ports, so each must fit the templates whatever came before.
func TestEveryPortFitsTheTemplates(t *testing.T) {
	together, err := newDraft()
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range ports {
		alone, _ := newDraft()
		for _, d := range []draft{alone, together} {
			if err := d.apply(p.changes...); err != nil {
				t.Error(err)
			}
		}
	}
}
