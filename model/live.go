package model

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"backendlint/internal/source"
)

// kept is what a workspace for an editor holds between runs.
type kept struct {
	mu       sync.Mutex
	backends map[string]*Backend      // by folder
	llvmRead map[string]*source.Trace // by root
}

// NewLiveWorkspace returns a workspace whose backends and LLVMs keep their facts from run to run,
// until Invalidate is told of a change that bears on them.
func NewLiveWorkspace(files *source.FS) *Workspace {
	return &Workspace{FS: files, kept: &kept{backends: map[string]*Backend{}, llvmRead: map[string]*source.Trace{}}}
}

// Invalidate drops the facts that depend on any of these files and folders. Nothing may use the workspace meanwhile.
func (w *Workspace) Invalidate(changed []string) {
	if len(changed) == 0 {
		return
	}
	for root, read := range w.kept.llvmRead {
		if !read.HasAny(changed) {
			continue
		}
		delete(w.kept.llvmRead, root)
		for _, key := range w.llvms.Keys() {
			if llvmRoot, _, _ := strings.Cut(key, "\x00"); llvmRoot == root { // an overlay's root may follow
				w.llvms.Forget(key)
			}
		}
		maps.DeleteFunc(w.kept.backends, func(_ string, b *Backend) bool { return b.LLVM != nil && b.LLVM.Root == root })
	}
	for _, b := range w.kept.backends {
		b.asker.graph.invalidate(changed, b.asker)
	}
}

// Retain frees the facts of every backend but those in dirs.
func (w *Workspace) Retain(dirs []string) {
	w.kept.mu.Lock()
	defer w.kept.mu.Unlock()
	maps.DeleteFunc(w.kept.backends, func(dir string, _ *Backend) bool { return !slices.Contains(dirs, dir) })
}

// keep returns the backend of an earlier run that equals b, or else b as one that will be kept.
func (k *kept) keep(b *Backend) *Backend {
	if k == nil {
		return b
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if old := k.backends[b.Dir]; old != nil && old.Name == b.Name && old.LLVM == b.LLVM && old.InTree == b.InTree {
		return old
	}
	k.backends[b.Dir] = b.onBehalfOf(&cell{graph: new(graph)})
	return k.backends[b.Dir]
}

// llvmFS returns the view through which the LLVM at root reads.
func (w *Workspace) llvmFS(root string) *source.FS {
	if w.kept == nil {
		return w.FS
	}
	w.kept.mu.Lock()
	defer w.kept.mu.Unlock()
	w.kept.llvmRead[root] = new(source.Trace)
	return w.FS.Traced(w.kept.llvmRead[root])
}
