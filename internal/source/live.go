package source

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Live is a view that follows an editor's buffers and the disk. A file that does not change stays
// the same *File, and so keeps what was parsed from it.
type Live struct {
	FS *FS

	buffers map[string]string // by real path

	mu     sync.Mutex
	stamps map[stampKey]fs.FileInfo // of what FS holds, from just before it was read; nil if it was absent
}

type stampKey struct {
	path     string
	isListed bool
}

// NewLive returns a view of the disk, with no buffers yet.
func NewLive() *Live {
	l := &Live{FS: NewFS(), stamps: map[stampKey]fs.FileInfo{}}
	l.FS.live = l
	return l
}

// Stale returns the paths that may have changed on disk since they were read. It is safe for concurrent use.
func (l *Live) Stale() []string {
	l.mu.Lock()
	stamps := maps.Clone(l.stamps)
	l.mu.Unlock()
	var paths []string
	for key, then := range stamps {
		now, _ := os.Stat(key.path)
		isSame := then == nil && now == nil ||
			then != nil && now != nil && os.SameFile(then, now) && then.Size() == now.Size() && then.ModTime().Equal(now.ModTime())
		if !isSame {
			paths = append(paths, key.path)
		}
	}
	return paths
}

// Update takes the texts of all open buffers, by path, and looks again at the stale paths. It returns
// the files and folders that now read differently. Nothing else may use the view meanwhile.
func (l *Live) Update(buffers map[string]string, stale []string) (changed []string) {
	before := l.buffers
	l.buffers = make(map[string]string, len(buffers))
	for path, text := range buffers {
		l.buffers[RealPath(path)] = text
	}
	suspects := map[string]bool{}
	for _, path := range stale {
		suspects[path] = true
	}
	for _, some := range []map[string]string{before, l.buffers} {
		for path := range some {
			old, wasOpen := before[path]
			text, isOpen := l.buffers[path]
			if wasOpen != isOpen {
				l.addAliases(suspects, filepath.Dir(path)) // it may not be saved yet
			}
			if wasOpen != isOpen || old != text {
				l.addAliases(suspects, path)
			}
		}
	}
	for path := range suspects {
		if fileChanged, folderChanged := l.rereadFile(path), l.rereadFolder(path); fileChanged || folderChanged {
			changed = append(changed, path)
		}
	}
	return changed
}

// addAliases adds the paths, through symlinks too, by which a real path was read.
func (l *Live) addAliases(paths map[string]bool, target string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	name := separator + filepath.Base(target)
	for key := range l.stamps {
		if strings.HasSuffix(key.path, name) && RealPath(key.path) == target {
			paths[key.path] = true
		}
	}
}

func (l *Live) holds(key stampKey) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, ok := l.stamps[key]
	return ok
}

func (l *Live) rereadFile(path string) (changed bool) {
	if !l.holds(stampKey{path, false}) {
		return false
	}
	old, oldErr := l.FS.Read(path)
	if now, err := l.read(path); err == nil && oldErr == nil && now.Text == old.Text {
		return false
	}
	l.FS.files.Forget(path)
	l.FS.forgetNotes(path)
	return true
}

func (l *Live) rereadFolder(dir string) (changed bool) {
	if !l.holds(stampKey{dir, true}) {
		return false
	}
	// An editor's swap files and backups come and go, and no check looks at them.
	visible := func(entries []Entry) []Entry {
		return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Name[0] == '.' || strings.HasSuffix(e.Name, "~") })
	}
	old, oldErr := l.FS.List(dir)
	if now, err := l.list(dir); err == nil && oldErr == nil && slices.Equal(visible(now), visible(old)) {
		return false
	}
	l.FS.folders.Forget(dir)
	l.FS.forgetNotes(dir)
	return true
}

func (l *Live) stamp(key stampKey) {
	info, _ := os.Stat(key.path)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stamps[key] = info
}

func (l *Live) read(path string) (*File, error) {
	l.stamp(stampKey{path, false})
	saved, err := readDisk(path)
	for target, text := range l.buffers {
		if filepath.Base(target) != filepath.Base(path) || RealPath(path) != target {
			continue
		}
		if len(text) > MaxFileSize {
			return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxFileSize>>20)
		}
		// Editors hide the mark, and save it again.
		if err == nil && strings.HasPrefix(saved.Text, BOM) && !strings.HasPrefix(text, BOM) {
			text = BOM + text
		}
		return NewFile(path, text), nil
	}
	return saved, err
}

func (l *Live) list(dir string) ([]Entry, error) {
	l.stamp(stampKey{dir, true})
	entries, err := listDisk(dir)
	target := RealPath(dir)
	for path := range l.buffers {
		if err != nil || filepath.Dir(path) != target {
			continue
		}
		if i, found := search(entries, filepath.Base(path)); !found {
			entries = slices.Insert(entries, i, Entry{Name: filepath.Base(path)})
		}
	}
	return entries, err
}

// forgetNotes drops what was noted when path was read.
func (s *FS) forgetNotes(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conflicted, path)
	s.failures = slices.DeleteFunc(s.failures, func(err *fs.PathError) bool { return err.Path == path })
}
