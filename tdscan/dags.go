package tdscan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func dagOperators() []operator {
	const key = numberKinds | stringKind
	givesDag := always(dagType)
	getOperator := func(given *typ, _ []expr) *typ { return cmp.Or(given, recordType) }
	return []operator{
		{name: "!con", takes: []typeKind{dagKind, dagKind}, variadic: true, gives: givesDag, apply: joinDags},
		{name: "!dag", takes: []typeKind{anyKind, listKind, listKind}, gives: givesDag, apply: buildDag},
		{name: "!getdagop", takes: []typeKind{dagKind}, gives: getOperator,
			apply: onDag(func(_ applied, dag dagValue) value { return dag.operator })},
		{name: "!getdagopname", takes: []typeKind{dagKind}, gives: always(stringType),
			apply: onDag(func(_ applied, dag dagValue) value { return nameOrUnset(dag.name) })},
		{name: "!setdagop", takes: []typeKind{dagKind, recordKind}, gives: givesDag, apply: onDag(func(c applied, dag dagValue) value {
			if _, ok := c.args[1].(*Record); !ok {
				return nil
			}
			dag.operator, dag.name = c.args[1], ""
			return c.e.newDag(c.node, dag)
		})},
		{name: "!setdagopname", takes: []typeKind{dagKind, stringKind}, gives: givesDag, apply: onDag(func(c applied, dag dagValue) value {
			name, ok := c.args[1].(*stringValue)
			if !ok {
				return nil
			}
			dag.name = dagName(name)
			return c.e.newDag(c.node, dag)
		})},
		{name: "!getdagarg", typed: true, takes: []typeKind{dagKind, key}, gives: asGiven,
			apply: onDagArg(func(c applied, dag dagValue, i int) value {
				if !c.e.typeOf(dag.args[i]).fits(c.given) {
					return unset
				}
				return dag.args[i]
			})},
		{name: "!getdagname", takes: []typeKind{dagKind, numberKinds}, gives: always(stringType),
			apply: onDagArg(func(_ applied, dag dagValue, i int) value {
				return nameOrUnset(dag.argName(i))
			})},
		{name: "!setdagarg", takes: []typeKind{dagKind, key, anyKind}, gives: givesDag,
			apply: onDagArg(func(c applied, dag dagValue, i int) value {
				dag.args = slices.Clone(dag.args)
				dag.args[i] = c.args[2]
				return c.e.newDag(c.node, dag)
			})},
		{name: "!setdagname", takes: []typeKind{dagKind, key, stringKind}, gives: givesDag,
			apply: onDagArg(func(c applied, dag dagValue, i int) value {
				dag.names = dag.appendNames(nil)
				dag.names[i] = ""
				if name, ok := c.args[2].(*stringValue); ok {
					dag.names[i] = dagName(name)
				}
				return c.e.newDag(c.node, dag)
			})},
	}
}

func nameOrUnset(name string) value {
	if name == "" {
		return unset
	}
	return newString(spelt(name))
}

// emptyName stands for the name "", which differs from none. No file holds a NUL.
const emptyName = "\x00"

func dagName(name *stringValue) string { return cmp.Or(name.text, emptyName) }

func spelt(name string) string { return strings.TrimPrefix(name, emptyName) }

func (d *dagValue) appendNames(names []string) []string {
	for i := range d.args {
		names = append(names, d.argName(i))
	}
	return names
}

// onDag hands apply a copy of the dag, which shares its slices.
func onDag(apply func(applied, dagValue) value) func(applied) value {
	return func(c applied) value {
		if dag, ok := c.args[0].(*dagValue); ok {
			return apply(c, *dag)
		}
		return nil
	}
}

// onDagArg finds the argument that the second operand numbers or names.
func onDagArg(apply func(c applied, dag dagValue, i int) value) func(applied) value {
	return onDag(func(c applied, dag dagValue) value {
		i, ok := asInt(c.args[1])
		if name, isName := c.args[1].(*stringValue); isName {
			i, ok = int64(slices.Index(dag.names, dagName(name))), true
		}
		switch {
		case !ok:
			return nil
		case i < 0 || i >= int64(len(dag.args)):
			return c.bad(fmt.Sprintf("%s has no argument %s", brief(&dag), brief(c.args[1])), c.name)
		}
		return apply(c, dag, int(i))
	})
}

func joinDags(c applied) value {
	joined, total := dagValue{operator: unset}, 0
	for _, arg := range c.args {
		dag, ok := arg.(*dagValue)
		switch {
		case !ok || isResidual(dag.operator):
			return nil
		case joined.operator == unset:
			joined.operator = dag.operator
		case dag.operator != unset && dag.operator != joined.operator:
			return c.bad(fmt.Sprintf("!con joins dags whose operators differ: %s and %s", brief(joined.operator), brief(dag.operator)),
				"Concatenated Dag operators do not match")
		}
		joined.name, total = cmp.Or(joined.name, dag.name), total+len(dag.args)
	}
	if why := c.e.reserve(c.node, uint64(total)); why != nil { //nolint:gosec // a sum of lengths
		return why
	}
	joined.args, joined.names = make([]value, 0, total), make([]string, 0, total)
	for _, arg := range c.args {
		if dag, ok := arg.(*dagValue); ok {
			joined.args, joined.names = append(joined.args, dag.args...), dag.appendNames(joined.names)
		}
	}
	return c.e.newDag(c.node, joined)
}

func buildDag(c applied) value {
	dag := dagValue{operator: c.args[0]}
	args, hasArgs := c.args[1].(*listValue)
	names, hasNames := c.args[2].(*listValue)
	switch {
	case hasArgs && (c.args[2] == unset || hasNames && len(names.elements) == len(args.elements)):
		dag.args = args.elements
	case hasNames && c.args[1] == unset:
		dag.args = slices.Repeat([]value{unset}, len(names.elements))
	default:
		return nil
	}
	if hasNames {
		dag.names = make([]string, len(dag.args))
		for i, name := range names.elements {
			if name, ok := name.(*stringValue); ok {
				dag.names[i] = dagName(name)
			} else if names.elements[i] != unset {
				return nil
			}
		}
	}
	return c.e.newDag(c.node, dag)
}
