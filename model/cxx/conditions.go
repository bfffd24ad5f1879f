package cxx

import (
	"slices"

	"backendlint/cppscan"
)

// configuration holds the own macros that have one meaning wherever they are defined, such as those of a MyISAConfig.h.
// It decides the #if lines that ask for nothing else. A macro that no file defines may come from a flag, and decides nothing.
type configuration struct {
	byPath map[string]*unit
	macros map[string]*cppscan.Macro // nil for one that has several meanings
}

// decideConditions returns the own units, each read again if its macros decide an #if.
func (p *Program) decideConditions(units []*unit) []*unit {
	c := configuration{map[string]*unit{}, map[string]*cppscan.Macro{}}
	for _, u := range units {
		c.byPath[u.file.Source.Path] = u
		for _, name := range u.file.Undefined {
			c.macros[name] = nil
		}
		for _, macro := range u.file.Macros {
			_, again := c.macros[macro.Name]
			if c.macros[macro.Name] = macro; again || macro.IsDefault || u.file.IsConditional(macro.Span) {
				c.macros[macro.Name] = nil
			}
		}
	}
	decided := slices.Clone(units)
	for i, u := range units {
		file := u.file
		for truths := c.truths(u, file); len(truths) > 0; truths = c.truths(u, file) { // a branch that was passed over may hold more
			file = file.Deciding(truths)
		}
		if file != u.file {
			decided[i] = p.newLinkedUnit(file, true)
		}
	}
	return decided
}

func (c configuration) truths(u *unit, file *cppscan.File) map[int]bool {
	truths := map[int]bool{}
	for _, condition := range file.Conditions {
		expression := condition.Expression(func(name string) *cppscan.Macro {
			if macro := c.macros[name]; macro != nil && c.defines(u, macro, condition.Span.Start, map[*unit]bool{}) {
				return macro
			}
			return nil
		})
		if expression == nil {
			continue
		}
		if n, ok := (resolver{}).constant(expression, nil, nil); ok {
			truths[condition.Span.Start] = n != 0
		}
	}
	return truths
}

// defines reports whether a unit is sure to have defined a macro before an offset, by itself or through its includes.
func (c configuration) defines(u *unit, macro *cppscan.Macro, before int, seen map[*unit]bool) bool {
	if seen[u] = true; macro.Span.File == u.file.Source {
		return macro.Span.Start < before
	}
	for i, include := range u.file.Includes {
		if header := c.byPath[u.paths[i]]; header != nil && !seen[header] && include.Span.Start < before &&
			!u.file.IsConditional(include.Span) && c.defines(header, macro, len(header.file.Source.Text), seen) {
			return true
		}
	}
	return false
}
