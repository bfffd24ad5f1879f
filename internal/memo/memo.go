// Package memo computes each value once and shares it between goroutines.
package memo

import (
	"maps"
	"slices"
	"sync"
)

// Map remembers one result for each key. The zero value is ready to use.
type Map[K comparable, V any] struct {
	mu    sync.Mutex
	cells map[K]func() (V, error)
}

// Get returns the result for key, calling compute if no earlier Get has.
// compute may ask for other keys, but never for its own.
func (m *Map[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	cell, ok := m.cells[key]
	if !ok {
		if m.cells == nil {
			m.cells = map[K]func() (V, error){}
		}
		cell = sync.OnceValues(compute)
		m.cells[key] = cell
	}
	m.mu.Unlock()
	return cell()
}

// Value is Get for a computation that cannot fail.
func (m *Map[K, V]) Value(key K, compute func() V) V {
	value, _ := m.Get(key, func() (V, error) { return compute(), nil })
	return value
}

// Forget makes the next Get of key compute again.
func (m *Map[K, V]) Forget(key K) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.cells, key)
}

// Clear is Forget for every key.
func (m *Map[K, V]) Clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cells = nil
}

// Keys returns the keys that have been asked for so far, in no order.
func (m *Map[K, V]) Keys() []K {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Keys(m.cells))
}
