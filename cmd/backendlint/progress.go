package main

import (
	"fmt"
	"io"
	"os"

	"github.com/mattn/go-isatty"
)

// terminalProgress returns what counts off backends on stderr, or nil when that is no terminal.
func terminalProgress(stderr io.Writer) func(done, total int) {
	if !isatty.IsTerminal(os.Stderr.Fd()) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	const eraseLine = "\r\x1b[K"
	return func(done, total int) {
		if done < total {
			fmt.Fprintf(stderr, "%sChecked %d of %d backends", eraseLine, done, total)
		} else if total > 1 {
			fmt.Fprint(stderr, eraseLine)
		}
	}
}
