package model

import "fmt"

// UnknownError is the third answer beside present and absent: the model cannot tell.
type UnknownError struct {
	Why    string
	Enable string // what the user can do about it; may be empty
}

func (e *UnknownError) Error() string { return e.Why }

// Unknownf returns an unknown that the user can do nothing about.
func Unknownf(format string, args ...any) error {
	return &UnknownError{Why: fmt.Sprintf(format, args...)}
}
