package model

import (
	"fmt"
	"path/filepath"

	"backendlint/internal/source"
)

// UnknownError is the third answer beside present and absent: the model cannot tell.
type UnknownError struct {
	Why    string
	Enable string // what the user can do about it; may be empty
	// Unread is set when the cause is a place in a file that does not parse.
	Unread source.Span
}

func (e *UnknownError) Error() string { return e.Why }

// Unknownf returns an unknown that the user can do nothing about.
func Unknownf(format string, args ...any) error {
	return &UnknownError{Why: fmt.Sprintf(format, args...)}
}

// Unreadable returns the unknown for a file that cannot be read whole, from a place on. The
// summary names that place, so it is for what looks like a syntax error.
func Unreadable(at source.Span, why string) error {
	return &UnknownError{Why: fmt.Sprintf("%s:%d: %s", filepath.Base(at.File.Path), at.Line(), why), Unread: at}
}
