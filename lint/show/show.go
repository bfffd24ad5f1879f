// Package show describes an instruction or a register as a manual would, and lays out the opcodes. Its types are the JSON of `show`.
package show

import (
	"errors"
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/isa"
	"backendlint/tdscan"
)

// Card is what is known of one record. Just one of Instruction and Register is set.
type Card struct {
	Name        string       `json:"name"`
	Defined     Place        `json:"defined"`
	Instruction *Instruction `json:"instruction,omitempty"`
	Register    *Register    `json:"register,omitempty"`
}

// Place is a line of a file.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Reader makes the cards of one backend.
type Reader struct {
	Backend *model.Backend
	// Path turns an absolute path into the one to show.
	Path func(string) string
}

func (r Reader) place(span source.Span) Place { return Place{r.Path(span.File.Path), span.Line()} }

func (r Reader) targets() ([]*isa.ISA, error) {
	all, err := isa.Of(r.Backend)
	if err == nil && len(all) == 0 {
		err = errors.New(r.Backend.Name + " has no TableGen records of a target")
	}
	return all, err
}

// Card describes the instruction or the register that has a def of this name.
func (r Reader) Card(name string) (*Card, error) {
	all, err := r.targets()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, m := range all {
		switch record := m.Record(name); {
		case m.Instruction(record) != nil:
			return &Card{Name: name, Defined: r.place(record.Span()), Instruction: r.instruction(m, m.Instruction(record))}, nil
		case record.IsA("Register"):
			return &Card{Name: name, Defined: r.place(record.Span()), Register: describeRegister(m, record)}, nil
		}
		names = slices.Concat(names, isa.Labels(m.Own("Instruction")), isa.Labels(m.Registers()))
	}
	if err := all[0].Incomplete(); err != nil {
		return nil, err
	}
	if near, ok := diag.Nearest(name, slices.Values(names)); ok {
		return nil, fmt.Errorf("%s has no instruction or register %q; did you mean %s?", r.Backend.Name, name, near)
	}
	return nil, fmt.Errorf("%s has no instruction or register %q", r.Backend.Name, name)
}

// defNames returns the names in a field that lists records, and never nil.
func defNames(record *tdscan.Record, field string) []string {
	records, _ := record.Defs(field)
	return isa.Labels(records)
}
