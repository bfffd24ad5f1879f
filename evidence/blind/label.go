package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// label is what the real toolchain does with a backend.
type label struct {
	// Stage is the group in which the slip is counted, such as "a generator refuses".
	Stage string
	// Says is the first error, with the tool that printed it.
	Says string
}

// accepted is the stage of a slip that nothing refuses. It may still be a mistake.
const accepted = "accepted"

// remembered returns the label that compute gave for this key in an earlier run, or else calls it.
func remembered(key string, compute func() (label, error)) (label, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return label{}, err
	}
	path := filepath.Join(dir, "backendlint-blind", fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
	var l label
	if stored, err := os.ReadFile(path); err == nil && json.Unmarshal(stored, &l) == nil {
		return l, nil
	}
	if l, err = compute(); err != nil {
		return l, err
	}
	stored, _ := json.Marshal(l)
	return l, writeFile(path, string(stored))
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}
