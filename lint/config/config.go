// Package config reads .backendlint.yaml.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint/catalog"
	"backendlint/model"
)

// FileName is the name that Find looks for.
const FileName = ".backendlint.yaml"

const otherFileName = ".backendlint.yml"

const version = 1

// Config is one file's settings. The zero Config changes nothing.
type Config struct {
	Path     string // of the file
	LLVM     string // absolute, or model.NoLLVM
	Baseline string // absolute
	Name     string
	Select   []string
	Ignore   []string
	Levels   map[string]diag.Level
	Exclude  []string // globs, relative to the file
}

// Find returns the settings of the nearest file at or above an absolute path.
func Find(files *source.FS, path string) (Config, error) {
	for dir := path; ; dir = filepath.Dir(dir) {
		file, err := readIn(files, dir)
		switch {
		case err == nil:
			return parse(file)
		case !errors.Is(err, fs.ErrNotExist):
			return Config{}, err
		case dir == filepath.Dir(dir):
			return Config{}, nil
		}
	}
}

func readIn(files *source.FS, dir string) (*source.File, error) {
	file, err := files.Read(filepath.Join(dir, FileName))
	other, otherErr := files.Read(filepath.Join(dir, otherFileName))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return other, otherErr
	case otherErr == nil:
		return nil, fmt.Errorf("%s has both %s and %s; keep one", dir, FileName, otherFileName)
	}
	return file, err
}

// IsSettings reports whether path has a name that Find looks for.
func IsSettings(path string) bool {
	return filepath.Base(path) == FileName || filepath.Base(path) == otherFileName
}

// CheckExceptions returns an error if a pattern that starts with "!" matches nothing, and so takes
// nothing back in. The absolute paths in known spare a search of the disk.
func (c Config) CheckExceptions(known []string) error {
	for _, pattern := range c.Exclude {
		glob, negated := strings.CutPrefix(pattern, "!")
		if !negated || slices.ContainsFunc(known, Config{Path: c.Path, Exclude: []string{glob}}.Excludes) {
			continue
		}
		base, rest := doublestar.SplitPattern(path.Clean(glob))
		dir := os.DirFS(filepath.Join(filepath.Dir(c.Path), filepath.FromSlash(base)))
		stop := func(string, fs.DirEntry) error { return fs.SkipAll }
		if !errors.Is(doublestar.GlobWalk(dir, rest, stop, doublestar.WithNoFollow()), fs.SkipAll) {
			return fmt.Errorf("%s: %q in exclude matches nothing; globs are relative to this file", c.Path, pattern)
		}
	}
	return nil
}

// Excludes reports whether the last pattern that matches an absolute path, or a folder above it,
// excludes it. One that starts with "!" takes it back in.
func (c Config) Excludes(abs string) bool {
	rel, err := filepath.Rel(filepath.Dir(c.Path), abs)
	if err != nil {
		return false
	}
	for _, pattern := range slices.Backward(c.Exclude) {
		glob, negated := strings.CutPrefix(pattern, "!")
		if doublestar.MatchUnvalidated(path.Join(glob, "**"), filepath.ToSlash(rel)) {
			return !negated
		}
	}
	return false
}

func parse(file *source.File) (Config, error) {
	var settings map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(file.Text), &settings); err != nil {
		return Config{}, fmt.Errorf("%s: %s", file.Path, oneLine(err))
	}
	c := Config{Path: file.Path}
	readers := map[string]func(*yaml.Node) error{
		"version":  readVersion,
		"llvm":     c.readLLVM,
		"baseline": func(n *yaml.Node) error { return c.readPath(n, &c.Baseline) },
		"name":     func(n *yaml.Node) error { return n.Decode(&c.Name) },
		"select":   func(n *yaml.Node) error { return readRules(n, &c.Select) },
		"ignore":   func(n *yaml.Node) error { return readRules(n, &c.Ignore) },
		"levels":   c.readLevels,
		"exclude":  c.readExclude,
	}
	// Backwards, so that a later version is named as such before any key that it adds.
	keys := slices.Sorted(maps.Keys(settings))
	slices.Reverse(keys)
	for _, key := range keys {
		value := settings[key]
		var err error
		if read, ok := readers[key]; ok {
			err = read(&value)
		} else {
			err = diag.NoSuch("key", key, slices.Sorted(maps.Keys(readers)))
		}
		if err != nil {
			return Config{}, fmt.Errorf("%s:%d: %s", file.Path, value.Line, oneLine(err))
		}
	}
	return c, nil
}

func readVersion(node *yaml.Node) error {
	if node.Value != fmt.Sprint(version) {
		return fmt.Errorf("this backendlint reads version %d of the file, not %q", version, node.Value)
	}
	return nil
}

func (c *Config) readLLVM(node *yaml.Node) error {
	if node.Value == model.NoLLVM {
		return node.Decode(&c.LLVM)
	}
	return c.readPath(node, &c.LLVM)
}

func (c *Config) readPath(node *yaml.Node, path *string) error {
	if err := node.Decode(path); err != nil || *path == "" {
		return err
	}
	if *path = filepath.Clean(*path); !filepath.IsAbs(*path) {
		*path = filepath.Join(filepath.Dir(c.Path), *path)
	}
	return nil
}

func readRules(node *yaml.Node, ids *[]string) error {
	if err := readList(node, ids); err != nil {
		return err
	}
	_, err := catalog.Select(*ids, nil)
	return err
}

func readList(node *yaml.Node, list *[]string) error {
	for _, item := range node.Content {
		if item.Style&yaml.TaggedStyle != 0 {
			return fmt.Errorf("put %s in quotes: YAML takes it for a tag", item.Tag)
		}
	}
	if node.Decode(list) != nil {
		return errors.New("expected a list, such as [first, second]")
	}
	return nil
}

func (c *Config) readLevels(node *yaml.Node) error {
	var names map[string]string
	if node.Decode(&names) != nil {
		return errors.New("expected a level for each rule, such as {pic-without-support: error}")
	}
	levels := map[string]diag.Level{"note": diag.Note, "warning": diag.Warning, "error": diag.Error}
	c.Levels = map[string]diag.Level{}
	for _, id := range slices.Sorted(maps.Keys(names)) {
		if _, err := catalog.Lookup(id); err != nil {
			return err
		}
		if c.Levels[id] = levels[names[id]]; c.Levels[id] == 0 {
			return diag.NoSuch("level", names[id], slices.Sorted(maps.Keys(levels)))
		}
	}
	return nil
}

func (c *Config) readExclude(node *yaml.Node) error {
	if err := readList(node, &c.Exclude); err != nil {
		return err
	}
	for _, pattern := range c.Exclude {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a valid glob", pattern)
		}
	}
	return nil
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }
