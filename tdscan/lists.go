package tdscan

import (
	"fmt"
	"slices"
)

func listOperators() []operator {
	one, two := []typeKind{listKind}, []typeKind{listKind, listKind}
	sized := []typeKind{listKind | stringKind | dagKind}
	elementType := func(_ *typ, args []expr) *typ { return args[0].info().typ.elementType() }
	return []operator{
		{name: "!listconcat", takes: two, variadic: true, gives: joinedType, apply: func(c applied) value { return joinLists(c, c.args) }},
		{name: "!listremove", takes: two, gives: likeArg(0), apply: onList(removeAll)},
		{name: "!listsplat", takes: []typeKind{anyKind, numberKinds}, apply: splat,
			gives: func(_ *typ, args []expr) *typ { return listOf(args[0].info().typ) }},
		{name: "!listflatten", takes: one, gives: flattenedType, apply: onList(func(c applied, list *listValue) value {
			if len(list.elements) == 0 || !c.e.typeOf(list.elements[0]).is(listKind) {
				return list
			}
			return joinLists(c, list.elements)
		})},
		{name: "!head", takes: one, gives: elementType, apply: onFullList(func(_ applied, list *listValue) value { return list.elements[0] })},
		{name: "!tail", takes: one, gives: likeArg(0),
			apply: onFullList(func(c applied, list *listValue) value { return c.e.newList(c.node, list.elements[1:]) })},
		{name: "!size", takes: sized, gives: always(intType), apply: onLength(func(length int) value { return intValue(length) })},
		{name: "!empty", takes: sized, gives: always(intType), apply: onLength(func(length int) value { return boolInt(length == 0) })},
		{name: "!range", takes: []typeKind{numberKinds | listKind, numberKinds, numberKinds}, optional: 2, gives: always(intType.list),
			apply: rangeUpTo},
	}
}

func joinedType(_ *typ, args []expr) *typ {
	t := anyListType
	for _, arg := range args {
		if t, _ = join(t, arg.info().typ); t == nil {
			return anyListType
		}
	}
	return t
}

func flattenedType(_ *typ, args []expr) *typ {
	t := args[0].info().typ
	if t.elementType().is(listKind) {
		return t.element
	}
	return t
}

func onList(apply func(applied, *listValue) value) func(applied) value {
	return func(c applied) value {
		if list, ok := c.args[0].(*listValue); ok {
			return apply(c, list)
		}
		return nil
	}
}

// onFullList leaves an empty list unresolved. That is an error only if a field ends up with it.
func onFullList(apply func(applied, *listValue) value) func(applied) value {
	return onList(func(c applied, list *listValue) value {
		if len(list.elements) == 0 {
			return nil
		}
		return apply(c, list)
	})
}

func onLength(apply func(length int) value) func(applied) value {
	return func(c applied) value {
		switch v := c.args[0].(type) {
		case *listValue:
			return apply(len(v.elements))
		case *dagValue:
			return apply(len(v.args))
		case *stringValue:
			return apply(len(v.text))
		}
		return nil
	}
}

func joinLists(c applied, lists []value) value {
	total, longest := 0, emptyList
	for _, v := range lists {
		list, ok := v.(*listValue)
		if !ok {
			return nil
		}
		if total += len(list.elements); len(list.elements) > len(longest.elements) {
			longest = list
		}
	}
	if total == len(longest.elements) {
		return longest
	}
	if why := c.e.reserve(c.node, uint64(total)); why != nil { //nolint:gosec // a sum of lengths
		return why
	}
	elements := make([]value, 0, total)
	for _, v := range lists {
		if list, ok := v.(*listValue); ok {
			elements = append(elements, list.elements...)
		}
	}
	return c.e.newList(c.node, elements)
}

func removeAll(c applied, list *listValue) value {
	unwanted, ok := c.args[1].(*listValue)
	if !ok {
		return nil
	}
	if why := c.e.spend(c.node, len(list.elements)*len(unwanted.elements)); why != nil {
		return why
	}
	return c.e.newList(c.node, slices.DeleteFunc(slices.Clone(list.elements), func(v value) bool {
		return slices.ContainsFunc(unwanted.elements, func(other value) bool {
			sign, ok := compare(v, other)
			return ok && sign == 0
		})
	}))
}

func splat(c applied) value {
	count, ok := asInt(c.args[1])
	if !ok {
		return nil
	}
	if count < 0 {
		return c.bad(fmt.Sprintf("!listsplat is given the count %d", count), "!listsplat count")
	}
	if why := c.e.reserve(c.node, uint64(count)); why != nil {
		return why
	}
	return c.e.newList(c.node, slices.Repeat(c.args[:1], int(count)))
}

func rangeUpTo(c applied) value {
	start, hasStart := asInt(c.args[0])
	if list, ok := c.args[0].(*listValue); ok {
		start, hasStart = int64(len(list.elements)), true
	}
	end, hasEnd := c.intArg(1, start)
	step, hasStep := c.intArg(2, 1)
	if len(c.args) == 1 {
		start = 0
	}
	switch {
	case !hasStart || !hasEnd || !hasStep:
		return nil
	case step == 0:
		return c.bad("the step of !range is 0", "Step of !range can't be 0")
	case start == end || start < end != (step > 0):
		return emptyList
	}
	return sequence(c, start, step, (distance(start, end)-1)/distance(0, step))
}

func rangeThrough(c applied) value {
	start, hasStart := asInt(c.args[0])
	end, hasEnd := asInt(c.args[1])
	switch {
	case !hasStart || !hasEnd:
		return nil
	case start > end:
		return sequence(c, start, -1, distance(start, end))
	}
	return sequence(c, start, 1, distance(start, end))
}

func distance(a, b int64) uint64 { return uint64(max(a, b) - min(a, b)) } //nolint:gosec // wrapping gives the right answer

// sequence returns start and the results of taking steps from it.
func sequence(c applied, start, step int64, steps uint64) value {
	if why := c.e.reserve(c.node, min(steps, MaxElements)+1); why != nil {
		return why
	}
	elements := make([]value, steps+1)
	for i := range elements {
		elements[i] = intValue(start + int64(i)*step)
	}
	return c.e.newList(c.node, elements)
}

func pick(list, index value) value {
	if list, ok := list.(*listValue); ok {
		if i, ok := asInt(index); ok && i >= 0 && i < int64(len(list.elements)) {
			return list.elements[i]
		}
	}
	return nil
}

func elementAt(c applied) value { return pick(c.args[0], c.args[1]) }

func elementsAt(c applied) value {
	var elements []value
	for i, arg := range c.args[1:] {
		indexes := c.args[i+1 : i+2]
		if list, ok := arg.(*listValue); ok {
			indexes = list.elements
		}
		if why := c.e.spend(c.node, len(indexes)); why != nil {
			return why
		}
		for _, index := range indexes {
			element := pick(c.args[0], index)
			if element == nil {
				return nil
			}
			elements = append(elements, element)
		}
	}
	return c.e.newList(c.node, elements)
}
