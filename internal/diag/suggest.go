package diag

import (
	"iter"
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
		if distance < bestDistance || distance == bestDistance && (best == "" || candidate < best) {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}
