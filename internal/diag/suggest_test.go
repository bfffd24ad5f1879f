package diag

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	candidates := slices.Values([]string{"Inst", "Size", "isBranch", "isBarrier"})
	for name, want := range map[string]string{"Isnt": "Inst", "inst": "Inst", "isBrnch": "isBranch", "Inst": "", "Port": ""} {
		if got, _ := Nearest(name, candidates); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
