package model

import "backendlint/internal/memo"

// facts holds what has been derived from a backend or an LLVM, by the identity of its deriver.
type facts struct{ memo.Map[*byte, any] }

// PerBackend makes derive run at most once for each backend, when a rule first asks.
// Rules run side by side, so what derive returns must be safe for concurrent use.
func PerBackend[T any](derive func(*Backend) (T, error)) func(*Backend) (T, error) {
	return once(func(b *Backend) *facts { return &b.facts }, derive)
}

// PerLLVM is PerBackend for what the backends of one LLVM share.
func PerLLVM[T any](derive func(*LLVM) (T, error)) func(*LLVM) (T, error) {
	return once(func(l *LLVM) *facts { return &l.facts }, derive)
}

func once[Owner, T any](store func(Owner) *facts, derive func(Owner) (T, error)) func(Owner) (T, error) {
	key := new(byte)
	return func(owner Owner) (T, error) {
		value, err := store(owner).Get(key, func() (any, error) { return derive(owner) })
		typed, _ := value.(T)
		return typed, err
	}
}
