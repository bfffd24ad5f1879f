package fix

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/natefinch/atomic"

	"backendlint/internal/source"
)

// Paths returns the files that the plan changes or creates.
func (p *Plan) Paths() []string { return slices.Sorted(maps.Keys(p.Overlay)) }

// Write puts the whole plan on the disk, or none of it: with any error, every file is as it was.
// A signal that would end the process is such an error.
func (p *Plan) Write() []error {
	if failures := p.Obstacles(); len(failures) > 0 {
		return failures
	}
	texts := map[string]string{}
	for path, file := range p.Overlay {
		texts[path] = file.Text
	}
	if err := writeAll(texts); err != nil {
		return []error{err}
	}
	return nil
}

// Obstacles returns the errors of Write that can be known without writing.
func (p *Plan) Obstacles() []error {
	var failures []error
	for _, path := range p.Paths() {
		if err := p.verify(path); err != nil {
			failures = append(failures, notWritten(path, err))
		}
	}
	return failures
}

func notWritten(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path is that of a temporary file
	}
	return fmt.Errorf("%s was not written: %w", path, err)
}

func (p *Plan) verify(path string) error {
	if !p.base.IsFile(path) {
		if _, err := os.Lstat(path); err == nil {
			return fs.ErrExist
		}
		return nil
	}
	before, err := p.base.Read(path)
	if err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	now, err := os.ReadFile(path)
	if err == nil && string(now) != before.Text {
		return errors.New("it changed after it was read; run again")
	}
	return err
}

// Replace makes the file at an absolute path hold text, atomically. It keeps its mode, owner and symlinks.
func Replace(path, text string) error { return writeAll(map[string]string{path: text}) }

// Create writes a new file and the folders above it. It never overwrites.
func Create(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// move is a file, or a whole new folder, that is ready under a hidden name beside its place.
type move struct {
	staged, target string
	backup         string // a copy of the file that it replaces, if any
}

// writeAll writes everything under hidden names first, so that only renames are left, and those
// can be undone. New files come last: a run that is killed outright can then be run again.
func writeAll(texts map[string]string) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)

	var changed, created []move
	defer func() {
		for _, m := range slices.Concat(changed, created) {
			_ = errors.Join(os.RemoveAll(m.staged), os.RemoveAll(m.backup))
		}
	}()
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		target := source.RealPath(path) // a symlink stays one
		var err error
		if top := firstAbsent(target); top == "" {
			m := move{hiddenBeside(target), target, hiddenBeside(target)}
			changed, err = append(changed, m), m.stageChange(texts[path])
		} else {
			i := slices.IndexFunc(created, func(m move) bool { return m.target == top })
			if i < 0 {
				i, created = len(created), append(created, move{staged: hiddenBeside(top), target: top})
			}
			err = Create(created[i].staged+strings.TrimPrefix(target, top), texts[path])
		}
		if err != nil {
			return notWritten(path, err)
		}
	}
	if len(signals) > 0 {
		return errors.New("interrupted, so nothing was written")
	}
	return commit(slices.Concat(changed, created))
}

func commit(moves []move) error {
	for i, m := range moves {
		if err := atomic.ReplaceFile(m.staged, m.target); err != nil {
			err = notWritten(m.target, err)
			for _, done := range moves[:i] {
				err = errors.Join(err, done.undo())
			}
			return err
		}
	}
	return nil
}

func (m move) stageChange(text string) error {
	info, err := os.Stat(m.target)
	if err != nil {
		return err
	}
	old, err := os.ReadFile(m.target)
	if err != nil {
		return err
	}
	for path, text := range map[string]string{m.staged: text, m.backup: string(old)} {
		if err := os.WriteFile(path, []byte(text), info.Mode().Perm()); err != nil {
			return err
		}
		keepOwner(path, info)
		if err := os.Chmod(path, info.Mode()); err != nil {
			return err
		}
	}
	return nil
}

func (m move) undo() error {
	if m.backup == "" {
		return atomic.ReplaceFile(m.target, m.staged)
	}
	return atomic.ReplaceFile(m.backup, m.target)
}

// firstAbsent returns the outermost part of path that does not exist, or "".
func firstAbsent(path string) string {
	absent := ""
	for ; path != filepath.Dir(path); absent, path = path, filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
	}
	return absent
}

func hiddenBeside(path string) string {
	return filepath.Join(filepath.Dir(path), ".backendlint-"+rand.Text())
}
