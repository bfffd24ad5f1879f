// Package catalog lists every rule that a user can name, and finds one by its id.
package catalog

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/lint/suppress"
	"backendlint/rules"
	"backendlint/rules/all"
)

// Areas returns the areas in the order of the manual.
func Areas() []all.Area {
	return append(slices.Clip(all.Areas), all.Area{Name: "suppress", Title: "Suppression comments", Rules: suppress.Rules})
}

// Rules returns every rule, area by area.
func Rules() []*rules.Rule {
	var list []*rules.Rule
	for _, area := range Areas() {
		list = append(list, area.Rules...)
	}
	return list
}

// IDs returns the id of every rule.
func IDs() []string {
	var ids []string
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

// Lookup returns the rule with this id, or an error that suggests one.
func Lookup(id string) (*rules.Rule, error) {
	ids := IDs()
	if i := slices.Index(ids, id); i >= 0 {
		return Rules()[i], nil
	}
	if near, ok := diag.Nearest(id, slices.Values(ids)); ok {
		return nil, fmt.Errorf("there is no rule %q; did you mean %s?", id, near)
	}
	return nil, fmt.Errorf("there is no rule %q; `backendlint rules` lists them", id)
}

// Select returns the rules in selected, or all when it is empty, without those in ignored.
func Select(selected, ignored []string) ([]*rules.Rule, error) {
	for _, id := range slices.Concat(selected, ignored) {
		if _, err := Lookup(id); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(Rules(), func(rule *rules.Rule) bool {
		return len(selected) > 0 && !slices.Contains(selected, rule.ID) || slices.Contains(ignored, rule.ID)
	}), nil
}
