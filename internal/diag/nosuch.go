package diag

import (
	"fmt"
	"slices"
	"strings"
)

// NoSuch is the error for a name that the user gave and that is none of the known ones of its kind.
func NoSuch(kind, name string, known []string) error {
	if near, ok := Nearest(name, slices.Values(known)); ok {
		return fmt.Errorf("there is no %s %q; did you mean %s?", kind, name, near)
	}
	return fmt.Errorf("there is no %s %q; use one of %s", kind, name, strings.Join(known, ", "))
}
