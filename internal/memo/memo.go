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
	cells map[K]*cell[V]
}

// cell is sync.OnceValues, but does not keep its function, which can so stay on the caller's stack.
type cell[V any] struct {
	once  sync.Once
	value V
	err   error
	cause any // of a panic, which every caller then meets
}

// Get returns the result for key, calling compute if no earlier Get has.
// compute may ask for other keys, but never for its own.
func (m *Map[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	c := m.cells[key]
	if c == nil {
		if m.cells == nil {
			m.cells = map[K]*cell[V]{}
		}
		c = new(cell[V])
		m.cells[key] = c
	}
	m.mu.Unlock()
	c.once.Do(func() {
		defer func() {
			if c.cause = recover(); c.cause != nil {
				panic(c.cause) // here, to keep the stack that led to it
			}
		}()
		c.value, c.err = compute()
	})
	if c.cause != nil {
		panic(c.cause)
	}
	return c.value, c.err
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
