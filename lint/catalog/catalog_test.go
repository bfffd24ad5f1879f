package catalog

import (
	"slices"
	"testing"
)

func TestIDsAreUnique(t *testing.T) {
	if ids := slices.Sorted(slices.Values(IDs())); len(slices.Compact(slices.Clone(ids))) != len(ids) {
		t.Errorf("an id is used twice: %v", ids)
	}
}

func TestSelect(t *testing.T) {
	chosen, err := Select([]string{"unused-suppression", "unknown-suppression"}, []string{"unused-suppression"})
	if err != nil || len(chosen) != 1 || chosen[0].ID != "unknown-suppression" {
		t.Errorf("got %v, %v", chosen, err)
	}
	if _, err := Select(nil, []string{"unused"}); err == nil {
		t.Error("an unknown id was accepted")
	}
}
