package tdscan

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
)

func numberOperators() []operator {
	two := []typeKind{numberKinds, numberKinds}
	arithmetic := func(name string, variadic bool, combine func(c applied, a, b int64) (int64, value)) operator {
		return operator{name: name, takes: two, variadic: variadic, gives: always(intType), apply: func(c applied) value {
			result, ok := asInt(c.args[0])
			for _, arg := range c.args[1:] {
				next, isInt := asInt(arg)
				if !ok || !isInt {
					return nil
				}
				var failure value
				if result, failure = combine(c, result, next); failure != nil {
					return failure
				}
			}
			return intValue(result)
		}}
	}
	total := func(name string, variadic bool, combine func(a, b int64) int64) operator {
		return arithmetic(name, variadic, func(_ applied, a, b int64) (int64, value) { return combine(a, b), nil })
	}
	shift := func(name string, by func(a, count int64) int64) operator {
		return arithmetic(name, false, func(c applied, a, b int64) (int64, value) {
			if c.e.dialect.limitsShifts && (b < 0 || b >= wordBits) {
				return 0, c.bad(fmt.Sprintf("%s cannot shift by %d", name, b), "Illegal operation: out of bounds shift")
			}
			return by(a, b&(wordBits-1)), nil // older versions shift as the processor does
		})
	}
	and, or := total("!and", true, func(a, b int64) int64 { return a & b }), total("!or", true, func(a, b int64) int64 { return a | b })
	and.decides, or.decides = func(first int64) bool { return first == 0 }, func(first int64) bool { return first == -1 }
	comparison := func(name string, kinds typeKind, holds func(sign int) bool) operator {
		return operator{name: name, takes: []typeKind{kinds, kinds}, gives: always(bitType), apply: func(c applied) value {
			if sign, ok := compare(c.args[0], c.args[1]); ok {
				return bitValue(holds(sign))
			}
			return nil
		}}
	}
	const ordered = numberKinds | stringKind
	return []operator{
		and, or,
		total("!add", true, func(a, b int64) int64 { return a + b }),
		total("!mul", true, func(a, b int64) int64 { return a * b }),
		total("!xor", true, func(a, b int64) int64 { return a ^ b }),
		total("!sub", false, func(a, b int64) int64 { return a - b }),
		shift("!shl", func(a, b int64) int64 { return a << b }),
		shift("!sra", func(a, b int64) int64 { return a >> b }),
		shift("!srl", func(a, b int64) int64 { return int64(uint64(a) >> b) }), //nolint:gosec // a logical shift
		arithmetic("!div", false, func(c applied, a, b int64) (int64, value) {
			if b == 0 || a == math.MinInt64 && b == -1 {
				return 0, c.bad(fmt.Sprintf("!div cannot divide %d by %d", a, b), "Illegal operation")
			}
			return a / b, nil
		}),
		{name: "!not", takes: two[:1], gives: always(intType), apply: func(c applied) value {
			if number, ok := asInt(c.args[0]); ok {
				return boolInt(number == 0)
			}
			return nil
		}},
		{name: "!logtwo", takes: two[:1], gives: always(intType), apply: logTwo},
		comparison("!eq", ordered|recordKind, func(sign int) bool { return sign == 0 }),
		comparison("!ne", ordered|recordKind, func(sign int) bool { return sign != 0 }),
		comparison("!lt", ordered, func(sign int) bool { return sign < 0 }),
		comparison("!le", ordered, func(sign int) bool { return sign <= 0 }),
		comparison("!gt", ordered, func(sign int) bool { return sign > 0 }),
		comparison("!ge", ordered, func(sign int) bool { return sign >= 0 }),
	}
}

func logTwo(c applied) value {
	number, ok := asInt(c.args[0])
	switch {
	case !ok:
		return nil
	case number <= 0:
		return c.bad(fmt.Sprintf("!logtwo needs a positive number, not %d", number), "Illegal operation: logtwo is undefined")
	}
	return intValue(bits.Len64(uint64(number)) - 1)
}

// compare orders numbers and strings. Records are only equal or not.
func compare(a, b value) (sign int, ok bool) {
	switch a := a.(type) {
	case *stringValue:
		if b, ok := b.(*stringValue); ok {
			return strings.Compare(a.text, b.text), true
		}
		return 0, false
	case *Record:
		b, ok := b.(*Record)
		if a == b {
			return 0, true
		}
		return 1, ok
	}
	x, isInt := asInt(a)
	y, bothInts := asInt(b)
	return cmp.Compare(x, y), isInt && bothInts
}

func stringOperators() []operator {
	// onStrings makes an operator whose first count arguments are strings.
	onStrings := func(count int, apply func(c applied, first *stringValue, second string) value) func(applied) value {
		return func(c applied) value {
			first, ok := c.args[0].(*stringValue)
			last, alsoLast := c.args[count-1].(*stringValue)
			if !ok || !alsoLast {
				return nil
			}
			return apply(c, first, last.text)
		}
	}
	changeCase := func(name string, from, to byte) operator {
		return operator{name: name, takes: []typeKind{stringKind}, gives: always(stringType),
			apply: onStrings(1, func(_ applied, s *stringValue, _ string) value {
				changed := []byte(s.text)
				for i, c := range changed {
					if c-from <= 'z'-'a' {
						changed[i] = c - from + to
					}
				}
				return newString(string(changed))
			})}
	}
	two := []typeKind{stringKind, stringKind}
	return []operator{
		changeCase("!tolower", 'A', 'a'), changeCase("!toupper", 'a', 'A'),
		{name: "!strconcat", takes: two, variadic: true, gives: always(stringType),
			apply: func(c applied) value { return concatenate(c, c.args, "") }},
		{name: "!substr", takes: []typeKind{stringKind, numberKinds, numberKinds}, optional: 1, gives: always(stringType),
			apply: onStrings(1, substring)},
		{name: "!find", takes: []typeKind{stringKind, stringKind, numberKinds}, optional: 1, gives: always(intType), apply: onStrings(2, find)},
		{name: "!match", takes: two, gives: always(bitType), apply: onStrings(2, func(c applied, s *stringValue, pattern string) value {
			matcher, failure := compileRegexp(c, pattern)
			if failure != nil {
				return failure
			}
			return bitValue(matcher.MatchString(s.text))
		})},
		{name: "!subst", takes: []typeKind{anyKind, anyKind, anyKind}, gives: likeArg(2), apply: substitute},
		{name: "!interleave", takes: []typeKind{listKind, stringKind}, gives: always(stringType), apply: interleave},
		{name: "!repr", takes: []typeKind{anyKind}, gives: always(stringType), apply: represent},
	}
}

func compileRegexp(c applied, pattern string) (*regexp.Regexp, value) {
	if matcher := c.e.regexps[pattern]; matcher != nil {
		return matcher, nil
	}
	matcher, err := regexp.CompilePOSIX(pattern)
	if err != nil { // LLVM's dialect has more, such as back references
		return nil, c.e.noteUnknown(c.node.Span(), fmt.Sprintf("the regular expression %q is not understood", pattern))
	}
	c.e.regexps[pattern] = matcher
	return matcher, nil
}

// toText returns v as !cast<string> does, if it can.
func (e *evaluator) toText(v value) (string, bool) {
	switch v := v.(type) {
	case *stringValue:
		return v.text, true
	case *Record:
		return e.nameOf(v), true
	}
	number, ok := asInt(v)
	return strconv.FormatInt(number, 10), ok
}

func concatenate(c applied, parts []value, separator string) value {
	texts, size, isCode := make([]string, 0, 8), 0, false
	var only *stringValue // the result, if all others are empty
	for _, part := range parts {
		text, ok := c.e.toText(part)
		if !ok {
			return nil
		}
		if s, ok := part.(*stringValue); ok {
			if isCode = isCode || s.isCode; text != "" {
				only = s
			}
		}
		texts, size = append(texts, text), size+len(text)+len(separator)
	}
	if only != nil && size == len(only.text) && isCode == only.isCode {
		return only
	}
	if why := c.e.reserveText(c.node, size); why != nil {
		return why
	}
	return &stringValue{strings.Join(texts, separator), isCode}
}

func pasteStrings(c applied) value { return concatenate(c, c.args, "") }

func interleave(c applied) value {
	list, isList := c.args[0].(*listValue)
	separator, isString := c.args[1].(*stringValue)
	if !isList || !isString {
		return nil
	}
	return concatenate(c, list.elements, separator.text)
}

func startOutside(c applied, start int64, text string) value {
	if start >= 0 && start <= int64(len(text)) {
		return nil
	}
	return c.bad(fmt.Sprintf("%s starts at %d, outside a string of %s", c.name, start, plural(len(text), "byte")),
		c.name+" start position is out of range")
}

func substring(c applied, s *stringValue, _ string) value {
	start, hasStart := c.intArg(1, 0)
	length, hasLength := c.intArg(2, math.MaxInt64)
	if !hasStart || !hasLength {
		return nil
	}
	if failure := startOutside(c, start, s.text); failure != nil {
		return failure
	}
	if length < 0 {
		return c.bad(fmt.Sprintf("!substr is given the length %d", length), "!substr length must be nonnegative")
	}
	rest := s.text[start:]
	return &stringValue{rest[:min(length, int64(len(rest)))], s.isCode}
}

func find(c applied, s *stringValue, sought string) value {
	start, ok := c.intArg(2, 0)
	if !ok {
		return nil
	}
	if failure := startOutside(c, start, s.text); failure != nil {
		return failure
	}
	if i := strings.Index(s.text[start:], sought); i >= 0 {
		return intValue(start + int64(i))
	}
	return intValue(-1)
}

func substitute(c applied) value {
	old, isOld := c.args[0].(*stringValue)
	replacement, isNew := c.args[1].(*stringValue)
	if in, ok := c.args[2].(*stringValue); ok && isOld && isNew {
		if why := c.e.reserveText(c.node, len(in.text)+strings.Count(in.text, old.text)*len(replacement.text)); why != nil {
			return why
		}
		return newString(strings.ReplaceAll(in.text, old.text, replacement.text))
	}
	for _, arg := range c.args {
		if _, ok := arg.(*Record); !ok {
			return nil
		}
	}
	if c.args[0] == c.args[2] {
		return c.args[1]
	}
	return c.args[2]
}

func represent(c applied) value {
	r, isRecord := c.args[0].(*Record)
	if !isRecord {
		if !isConcrete(c.args[0]) {
			return nil
		}
		return newString(printed(c.args[0]))
	}
	text := c.e.nameOf(r) + " {"
	if names := classNames(r.lineage()); len(names) > 0 {
		text += "\t// " + strings.Join(names, " ")
	}
	var declaredAsField, others string
	for _, decl := range c.e.fieldsOf(r) {
		v, typeName := c.e.field(r, decl.sym), decl.typ.String()
		if s, ok := v.(*stringValue); ok && s.isCode {
			typeName = "code"
		}
		if isUnknown(v) {
			return v
		}
		if line := typeName + " " + decl.sym.name + " = " + printed(v) + ";\n"; decl.hasFieldKeyword() {
			declaredAsField += "  field " + line
		} else {
			others += "  " + line
		}
	}
	text += "\n" + declaredAsField + others + "}\n"
	if why := c.e.reserveText(c.node, len(text)); why != nil {
		return why
	}
	return newString(text)
}
