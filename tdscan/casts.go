package tdscan

import (
	"fmt"
	"maps"
	"slices"

	"backendlint/internal/diag"
)

func recordOperators() []operator {
	anything := []typeKind{anyKind}
	return []operator{
		{name: "!cast", typed: true, takes: anything, gives: asGiven, apply: cast},
		{name: "!isa", typed: true, takes: anything, gives: always(intType), apply: isA},
		{name: "!exists", typed: true, late: true, takes: []typeKind{stringKind}, gives: always(intType), apply: exists},
		{name: "!instances", typed: true, late: true, takes: []typeKind{stringKind}, optional: 1, apply: instances,
			gives: func(given *typ, _ []expr) *typ { return listOf(given) }},
		{name: "!initialized", takes: anything, gives: always(intType), apply: func(c applied) value {
			if !isConcrete(c.args[0]) {
				return nil
			}
			return boolInt(c.args[0] != unset)
		}},
	}
}

func cast(c applied) value {
	v := c.args[0]
	if name, ok := v.(*stringValue); ok && c.given.kind == recordKind {
		return castByName(c, name.text)
	}
	if _, isString := v.(*stringValue); !isString && c.given == stringType {
		if text, ok := c.e.toText(v); ok {
			return newString(text)
		}
	}
	if !c.e.typeOf(v).fits(c.given) {
		return nil
	}
	return c.e.convert(v, target{c.given, "!cast", c.node})
}

func castByName(c applied, name string) value {
	e := c.e
	r := e.recordNamed(name)
	p := Problem{Kind: UndefinedName, Subject: name, Tblgen: "Undefined reference to record: '" + name + "'"}
	switch user := c.frame.record; {
	case r == nil:
		if why := e.excuse(name); why != nil {
			return why
		}
		// One misspelt part gives another name for each record that the text makes.
		if key := (problemKey{kind: UndefinedName, span: c.node.Span()}); e.userFiles[c.node.File()] && !e.loaded && e.quiet == 0 {
			if e.reported[key] {
				return &unknown{"!cast looks for " + name + ", which is not defined"}
			}
			e.reported[key] = true
		}
		p.Message, p.Suggestion = fmt.Sprintf("!cast looks for %s, which is not defined", clip(name)), e.suggest(name, maps.Keys(e.defs))
	case user != nil && user.instance == nil && r.instance == nil && r.index > user.index && e.dialect.resolvesLate:
		p.Message = fmt.Sprintf("!cast looks for %s, which is defined only after %s", name, user.label())
		p.Related = []diag.Label{{Span: r.Span(), Text: "defined here"}}
	case !r.typ().fits(c.given) && e.dialect.resolvesLate:
		p.Kind, p.Tblgen = TypeMismatch, "Expected type '"+c.given.String()+"'"
		p.Message = fmt.Sprintf("!cast expects %s to be a %s, but it is %s", name, c.given, r.typ())
	default:
		return r
	}
	return e.fail(c.node, p)
}

func isA(c applied) value {
	t := c.e.typeOf(c.args[0])
	if r, ok := c.args[0].(*Record); ok && t == nil {
		return &unknown{"the superclasses of " + r.label() + " are not known"}
	}
	if t == nil || isResidual(c.args[0]) {
		return nil
	}
	return boolInt(t.fits(c.given))
}

// visible returns how many records are defined, as seen from the operation.
func (c applied) visible() int {
	if c.frame.record == nil && c.e.running {
		return c.e.clock
	}
	return c.frame.clock
}

func exists(c applied) value {
	name, ok := c.args[0].(*stringValue)
	if !ok {
		return nil
	}
	r := c.e.recordNamed(name.text)
	if r == nil {
		if why := c.e.excuse(name.text); why != nil {
			return why
		}
	}
	return boolInt(r != nil && r.index < c.visible() && r.typ().fits(c.given))
}

func instances(c applied) value {
	if !slices.ContainsFunc(c.given.classes, func(class *Class) bool { return c.e.userFiles[class.Span().File] }) {
		c.e.missed("", true) // it would list deferred records too
	}
	pattern := ""
	if len(c.args) > 0 {
		given, ok := c.args[0].(*stringValue)
		if !ok {
			return nil
		}
		pattern = given.text
	}
	matcher, failure := compileRegexp(c, pattern)
	if failure != nil {
		return failure
	}
	if why := c.e.spend(c.node, len(c.e.records)); why != nil {
		return why
	}
	var found []*Record
	for _, r := range c.e.records[:min(c.visible(), len(c.e.records))] {
		if r != c.frame.record && r.typ().fits(c.given) && (pattern == "" || matcher.MatchString(r.name)) {
			found = append(found, r)
		}
	}
	slices.SortFunc(found, func(a, b *Record) int { return compareNumeric(a.name, b.name) })
	elements := make([]value, len(found))
	for i, r := range found {
		elements[i] = r
	}
	return c.e.newList(c.node, elements)
}

// compareNumeric orders names as LLVM does, with R2 before R10.
func compareNumeric(a, b string) int {
	digits := func(text string) (count int) {
		for count < len(text) && '0' <= text[count] && text[count] <= '9' {
			count++
		}
		return count
	}
	for i := range min(len(a), len(b)) {
		if runA, runB := digits(a[i:]), digits(b[i:]); runA > 0 && runB > 0 && runA != runB {
			return runA - runB
		}
		if a[i] != b[i] {
			return int(a[i]) - int(b[i])
		}
	}
	return len(a) - len(b)
}
