package diag

import (
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that name is most likely a misspelling of, if any is close.
// Letter case costs nothing, and ties go to the first in alphabetical order.
func Nearest(name string, candidates iter.Seq[string]) (string, bool) {
	folded := strings.ToLower(name)
	best, bestDistance := "", min(len(name)/3, 3)
	for candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(folded, strings.ToLower(candidate))
		if distance == 2 && swapsTwoLetters(folded, strings.ToLower(candidate)) {
			distance = 1
		}
		if distance < bestDistance || distance == bestDistance && (best == "" || candidate < best) {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

func swapsTwoLetters(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// IsNear reports whether name is likely a misspelling of other.
func IsNear(name, other string) bool {
	_, near := Nearest(name, slices.Values([]string{other}))
	return near
}
