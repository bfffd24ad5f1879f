// Package datalayout reads LLVM's data layout strings.
package datalayout

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// Layout is what rules need of a data layout.
type Layout struct {
	BigEndian   bool
	PointerBits int // in address space 0
}

// SpecError is a specification that LLVM refuses.
type SpecError struct {
	Spec string
	Why  string
	// Letter is set when the only fault is a letter that we do not know, which a newer LLVM might.
	Letter byte
}

func (e *SpecError) Error() string { return fmt.Sprintf("%q %s", e.Spec, e.Why) }

// Parse refuses only what every LLVM since 5 refuses.
func Parse(text string) (Layout, *SpecError) {
	layout := Layout{PointerBits: 64}
	if text == "" {
		return layout, nil
	}
	for spec := range strings.SplitSeq(text, "-") {
		if spec == "" {
			return layout, &SpecError{Spec: "-", Why: "has no specification on one side"}
		}
		if why, letter := layout.apply(spec); why != "" {
			return layout, &SpecError{Spec: spec, Why: why, Letter: letter}
		}
	}
	return layout, nil
}

func (l *Layout) apply(spec string) (why string, letter byte) {
	fields := strings.Split(spec[1:], ":")
	switch spec[0] {
	case 'e', 'E':
		l.BigEndian = spec[0] == 'E'
		if len(fields) == 1 && len(spec) > 1 {
			return "runs on after the byte order: a - is missing", 0
		}
	case 'm':
		if len(spec) != len("m:e") || spec[1] != ':' {
			return "is not of the form m:<letter>", 0
		}
		if !strings.ContainsAny(spec[2:], "elmoxwa") {
			return "names no mangling", spec[2]
		}
	case 'p':
		return l.pointer(fields), 0
	case 'i', 'f', 'v', 'a':
		if spec == "ve" {
			break
		}
		if _, ok := number(fields[0]); !ok && (spec[0] != 'a' || fields[0] != "") {
			return "has no size", 0
		}
		return checkAlignments(fields[1:], spec[0] == 'a'), 0
	case 'n':
		if fields[0] == "i" {
			fields = fields[1:]
		}
		return checkNumbers(fields), 0
	case 'S':
		return checkAlignments(fields, true), 0
	case 'P', 'G', 'A', 'F', 's':
	default:
		return "starts with no known specifier", spec[0]
	}
	return "", 0
}

func (l *Layout) pointer(fields []string) string {
	if len(fields) < 3 {
		return "needs a size and an alignment"
	}
	size, ok := number(fields[1])
	if !ok || size == 0 {
		return "has no pointer size"
	}
	if fields[0] == "" || fields[0] == "0" {
		l.PointerBits = size
	}
	return checkAlignments(fields[2:min(len(fields), 4)], false)
}

func checkNumbers(fields []string) string {
	for _, field := range fields {
		if _, ok := number(field); !ok {
			return fmt.Sprintf("has %q where a number belongs", field)
		}
	}
	return ""
}

// checkAlignments takes the ABI alignment and, if there is one, the preferred alignment.
func checkAlignments(fields []string, mayBeZero bool) string {
	if len(fields) == 0 {
		return "has no alignment"
	}
	if why := checkNumbers(fields); why != "" {
		return why
	}
	abi, _ := number(fields[0])
	for _, field := range fields[:min(len(fields), 2)] {
		switch alignment, _ := number(field); {
		case alignment == 0 && mayBeZero:
		case alignment%8 != 0 || bits.OnesCount(uint(alignment)) != 1:
			return fmt.Sprintf("aligns to %d bits, which is no power of two of bytes", alignment)
		case alignment < abi:
			return "prefers an alignment below its ABI alignment"
		}
	}
	return ""
}

func number(field string) (int, bool) {
	value, err := strconv.ParseUint(field, 10, 31)
	return int(value), err == nil
}
