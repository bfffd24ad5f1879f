// Package baseline records the findings that a project has accepted for now, so that a run shows
// only new ones. It stores no line numbers and no paths of the checkout.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint/fix"
)

const version = 1

// Key is what a finding keeps when lines move.
type Key struct {
	Backend string `json:"backend"`
	Rule    string `json:"rule"`
	Subject string `json:"subject"`
}

// KeyOf returns the key of a finding, as it reads back from a file.
func KeyOf(f diag.Finding) Key { return Key{f.Backend, f.Rule, strings.ToValidUTF8(f.Subject, "?")} }

// Baseline counts the accepted findings by key.
type Baseline map[Key]int

type document struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

type entry struct {
	Key
	Count int `json:"count"`
}

// Read loads a baseline. The error for an absent file is fs.ErrNotExist.
func Read(path string) (Baseline, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; --write-baseline creates it", path, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	var saved document
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte(source.BOM)), &saved)
	if saved.Version > version {
		return nil, fmt.Errorf("%s: this backendlint reads version %d of a baseline, not %d", path, version, saved.Version)
	}
	if err != nil || saved.Version != version {
		return nil, fmt.Errorf("%s is not a baseline: %w", path, cmp.Or(err, errors.New("it has no version")))
	}
	baseline := Baseline{}
	for _, e := range saved.Findings {
		baseline[e.Key] += max(e.Count, 1)
	}
	return baseline, nil
}

// Take reports whether the baseline accepts a finding, and uses up one count if so.
func (b Baseline) Take(f diag.Finding) bool {
	key := KeyOf(f)
	if b[key] == 0 {
		return false
	}
	b[key]--
	return true
}

// Write saves the baseline in a fixed order, so that it makes small diffs.
func (b Baseline) Write(path string) error {
	saved := document{Version: version, Findings: []entry{}}
	for _, key := range slices.SortedFunc(maps.Keys(b), func(x, y Key) int {
		return cmp.Or(cmp.Compare(x.Backend, y.Backend), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Subject, y.Subject))
	}) {
		saved.Findings = append(saved.Findings, entry{key, b[key]})
	}
	text, err := json.MarshalIndent(saved, "", "  ")
	if err != nil {
		return err
	}
	if err := fix.Create(path, string(text)+"\n"); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return atomic.WriteFile(source.RealPath(path), strings.NewReader(string(text)+"\n"))
}
