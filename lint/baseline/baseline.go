// Package baseline records the findings that a project has accepted for now, so that a run shows
// only new ones. It stores no line numbers and no paths of the checkout.
package baseline

import (
	"slices"
	"strings"

	"backendlint/internal/diag"
)

// Entry is one accepted finding, or several that read the same.
type Entry struct {
	Backend string `json:"backend"`
	Rule    string `json:"rule"`
	Subject string `json:"subject"`
	// Members are those of a merged finding. With any, Subject is only for the reader.
	Members []string `json:"members,omitempty"`
	Count   int      `json:"count"`
}

// EntriesOf returns an entry for each finding, as it reads back from a file.
func EntriesOf(findings []diag.Finding) []Entry {
	entries := make([]Entry, len(findings))
	for i, f := range findings {
		entries[i] = Entry{Backend: f.Backend, Rule: f.Rule, Subject: asSaved(f.Subject), Count: 1}
		for _, member := range f.Members {
			entries[i].Members = append(entries[i].Members, asSaved(member))
		}
		slices.Sort(entries[i].Members)
		entries[i].Members = slices.Compact(entries[i].Members)
	}
	return entries
}

func asSaved(name string) string { return strings.ToValidUTF8(name, "?") }

// key is one name by which an entry knows a finding.
type key struct{ backend, rule, name string }

func (e Entry) keys() []key {
	if len(e.Members) == 0 {
		return []key{{e.Backend, e.Rule, e.Subject}}
	}
	keys := make([]key, len(e.Members))
	for i, member := range e.Members {
		keys[i] = key{e.Backend, e.Rule, member}
	}
	return keys
}

// Matcher tells accepted findings from new ones.
type Matcher struct {
	entries []Entry
	left    map[key]int
	// bySubject holds the entries that list no members, such as those of version 1.
	bySubject, matched map[key]bool
}

// NewMatcher returns a matcher that accepts what entries record.
func NewMatcher(entries []Entry) *Matcher {
	m := &Matcher{entries: entries, left: map[key]int{}, bySubject: map[key]bool{}, matched: map[key]bool{}}
	for _, entry := range entries {
		for _, k := range entry.keys() {
			m.left[k] += max(entry.Count, 1)
			m.bySubject[k] = m.bySubject[k] || len(entry.Members) == 0
		}
	}
	return m
}

// Take reports whether a finding is accepted, and uses up one count if so. A merged finding is
// accepted when all of its members are. If only some are, added holds the others.
func (m *Matcher) Take(f diag.Finding) (accepted bool, added []string) {
	keys := EntriesOf([]diag.Finding{f})[0].keys()
	for _, k := range keys {
		if m.matched[k] = true; m.left[k] == 0 {
			added = append(added, k.name)
		}
	}
	if whole := (key{f.Backend, f.Rule, asSaved(f.Subject)}); len(added) > 0 && m.bySubject[whole] && m.left[whole] > 0 {
		keys, added, m.matched[whole] = []key{whole}, nil, true
	}
	switch len(added) {
	case 0:
		for _, k := range keys {
			m.left[k]--
		}
		return true, nil
	case len(keys):
		return false, nil
	}
	return false, added
}

// Unmatched returns the entries that no finding so far had a part in.
func (m *Matcher) Unmatched() []Entry {
	return slices.DeleteFunc(slices.Clone(m.entries), func(e Entry) bool {
		return slices.ContainsFunc(e.keys(), func(k key) bool { return m.matched[k] })
	})
}
