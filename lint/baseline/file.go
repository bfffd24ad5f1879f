package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gofrs/flock"

	"backendlint/internal/source"
	"backendlint/lint/fix"
)

// version 2 added members. Version 1 is still read.
const version = 2

type document struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// Read loads a baseline. The error for an absent file is fs.ErrNotExist.
func Read(path string) ([]Entry, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; --write-baseline creates it", path, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	var saved document
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte(source.BOM)), &saved)
	if saved.Version > version {
		return nil, fmt.Errorf("%s: this backendlint reads a baseline up to version %d, not %d", path, version, saved.Version)
	}
	if err != nil || saved.Version < 1 {
		return nil, fmt.Errorf("%s is not a baseline: %w", path, cmp.Or(err, errors.New("it has no version")))
	}
	return saved.Findings, nil
}

// IsBaseline tells a baseline from any other file, a JSON report included.
func IsBaseline(path string) bool {
	entries, err := Read(path)
	return err == nil && slices.ContainsFunc(entries, func(e Entry) bool { return e.Count > 0 })
}

// Update replaces the entries of a baseline, which may be absent, with what change makes of them.
// Updates by several processes take turns.
func Update(path string, change func([]Entry) []Entry) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	path = source.RealPath(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	lock := lockFor(path)
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("%s cannot be locked: %w", path, err)
	}
	defer lock.Close()
	entries, err := Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := json.MarshalIndent(document{version, merge(change(entries))}, "", "  ")
	if err != nil {
		return err
	}
	return fix.Replace(path, string(text)+"\n")
}

// lockFor does not lock the file itself, which is replaced. Windows cannot lock a folder.
func lockFor(path string) *flock.Flock {
	if runtime.GOOS == "windows" {
		return flock.New(filepath.Join(os.TempDir(), "backendlint-baseline.lock"))
	}
	return flock.New(filepath.Dir(path), flock.SetFlag(os.O_RDONLY))
}

// merge adds up equal entries and puts them in a fixed order, so that the file makes small diffs.
func merge(entries []Entry) []Entry {
	compare := func(x, y Entry) int {
		return cmp.Or(cmp.Compare(x.Backend, y.Backend), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Subject, y.Subject),
			slices.Compare(x.Members, y.Members))
	}
	merged := []Entry{}
	for _, entry := range slices.SortedFunc(slices.Values(entries), compare) {
		entry.Count = max(entry.Count, 1)
		if last := len(merged) - 1; last >= 0 && compare(merged[last], entry) == 0 {
			merged[last].Count += entry.Count
		} else {
			merged = append(merged, entry)
		}
	}
	return merged
}
