package model

import (
	"sync"
	"sync/atomic"

	"backendlint/internal/memo"
	"backendlint/internal/source"
)

// facts holds what has been derived from a backend or an LLVM, by the identity of its deriver.
type facts struct{ memo.Map[any, any] }

// PerBackend makes derive run at most once for each backend, when a rule first asks.
// Rules run side by side, so what derive returns must be safe for concurrent use.
//
// In an editor, the result is kept until something changes that was read through the Backend that
// derive was given, be it later. So it must read through no other.
func PerBackend[T any](derive func(*Backend) (T, error)) func(*Backend) (T, error) {
	key := new(byte)
	return func(b *Backend) (T, error) { return Remember(b, key, derive) }
}

// PerLLVM is PerBackend for what the backends of one LLVM share. In an editor, all of these are
// kept until something changes that was read through the LLVM's FS.
func PerLLVM[T any](derive func(*LLVM) (T, error)) func(*LLVM) (T, error) {
	key := new(byte)
	return func(l *LLVM) (T, error) {
		value, err := l.facts.Get(key, func() (any, error) { return derive(l) })
		typed, _ := value.(T)
		return typed, err
	}
}

// Remember is PerBackend with a key of the caller's, which must always go with the same derive.
func Remember[K comparable, T any](b *Backend, key K, derive func(*Backend) (T, error)) (T, error) {
	var value any
	var err error
	if b.asker == nil {
		value, err = b.facts.Get(key, func() (any, error) { return derive(b) })
	} else {
		c := b.asker.ask(key)
		value, err = c.result.Get(struct{}{}, func() (any, error) { return derive(b.onBehalfOf(c)) })
	}
	typed, _ := value.(T)
	return typed, err
}

// Forget makes the next Remember derive again. It is for a result that nothing was derived from.
func Forget[K comparable](b *Backend, key K) {
	if b.facts.Forget(key); b.asker != nil {
		b.asker.graph.cells.Delete(key)
	}
}

// graph holds the facts of a backend across edits, and what each depends on.
type graph struct{ cells sync.Map } // of *cell

// cell is one fact of a graph.
type cell struct {
	graph      *graph
	result     memo.Map[struct{}, any]
	read       source.Trace
	asked      sync.Map // the set of the cells that it depends on
	asksOthers atomic.Bool
}

// ask returns the cell of a fact, on which c now depends.
func (c *cell) ask(key any) *cell {
	found, ok := c.graph.cells.Load(key)
	if !ok {
		found, _ = c.graph.cells.LoadOrStore(key, &cell{graph: c.graph})
	}
	if _, known := c.asked.Load(found); !known {
		c.asked.Store(found, true)
		c.asksOthers.Store(true)
	}
	return found.(*cell)
}

// isCache reports whether the fact depends on nothing. Then it is an empty map that its askers
// fill, and is only as fresh as they are.
func (c *cell) isCache() bool { return !c.asksOthers.Load() && c.read.IsEmpty() }

func (b *Backend) onBehalfOf(c *cell) *Backend {
	return &Backend{Name: b.Name, Dir: b.Dir, FS: b.FS.Traced(&c.read), LLVM: b.LLVM, InTree: b.InTree, asker: c}
}

// invalidate drops each fact that depends on a changed path. outside stands for the askers that are no fact.
func (g *graph) invalidate(changed []string, outside *cell) {
	dependents := map[*cell][]*cell{}
	stale := []*cell{outside}
	link := func(c *cell) {
		for other := range c.asked.Range {
			other := other.(*cell)
			if dependents[other] = append(dependents[other], c); other.isCache() {
				dependents[c] = append(dependents[c], other)
			}
		}
	}
	link(outside)
	for _, c := range g.cells.Range {
		c := c.(*cell)
		if link(c); c.read.HasAny(changed) {
			stale = append(stale, c)
		}
	}
	isStale := map[*cell]bool{}
	for i := 0; i < len(stale); i++ {
		if c := stale[i]; !isStale[c] {
			isStale[c], stale = true, append(stale, dependents[c]...)
		}
	}
	for key, c := range g.cells.Range {
		if isStale[c.(*cell)] {
			g.cells.Delete(key)
		}
	}
	outside.asked.Clear()
}
