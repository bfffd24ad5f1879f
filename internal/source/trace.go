package source

import "sync"

// Trace records the files and folders that were asked for, whether or not they exist.
// The zero Trace is ready to use.
type Trace struct {
	mu    sync.Mutex
	paths map[string]struct{}
}

// Traced returns the same view as s, which also records into trace.
func (s *FS) Traced(trace *Trace) *FS { return &FS{s.store, trace} }

func (t *Trace) add(path string) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.paths == nil {
		t.paths = map[string]struct{}{}
	}
	t.paths[path] = struct{}{}
}

// IsEmpty reports whether nothing was asked for.
func (t *Trace) IsEmpty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.paths) == 0
}

// HasAny reports whether one of paths was asked for.
func (t *Trace) HasAny(paths []string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, path := range paths {
		if _, ok := t.paths[path]; ok {
			return true
		}
	}
	return false
}
