package tdscan

import (
	"cmp"
	"fmt"
	"slices"

	"backendlint/tdscan/syntax"
)

func (e *evaluator) bindSpecial(n syntax.Node, nodes []syntax.Node, s *scope) expr {
	name, count := n.First().Text(), len(nodes)
	switch {
	case name == "!if" && count == 3:
		return e.bindChoice(n, e.bindAll(nodes[:1], s), nodes[1:], s)
	case name == "!cond" && count > 0 && count%2 == 0:
		var conditions []expr
		var results []syntax.Node
		for pair := range slices.Chunk(nodes, 2) {
			conditions, results = append(conditions, e.bind(pair[0], s)), append(results, pair[1])
		}
		return e.bindChoice(n, conditions, results, s)
	case name == "!switch" && count > 2 && count%2 == 0:
		key := e.bind(nodes[0], s)
		var conditions []expr
		var results []syntax.Node
		for pair := range slices.Chunk(nodes[1:count-1], 2) {
			conditions = append(conditions, e.operate(operators["!eq"], pair[0], bitType, key, e.bind(pair[0], s)))
			results = append(results, pair[1])
		}
		return e.bindChoice(n, conditions, append(results, nodes[count-1]), s)
	case name == "!foldl" && count == 5:
		return e.bindLoop(n, e.bind(nodes[0], s), nodes[1], nodes[2:4], nodes[4], s)
	case (name == "!foreach" || name == "!filter" || name == "!sort") && count == 3:
		return e.bindLoop(n, nil, nodes[1], nodes[:1], nodes[2], s)
	}
	return e.wrongCount(s, n, count)
}

// choice is !if, !cond or !switch. If it has one result more than conditions, that is the default.
type choice struct {
	static
	conditions, results []expr
	isIf                bool
	node                syntax.Node
}

func (e *evaluator) bindChoice(n syntax.Node, conditions []expr, resultNodes []syntax.Node, s *scope) expr {
	x := &choice{conditions: conditions, results: e.bindAll(resultNodes, s), isIf: n.First().Text() == "!if", node: n}
	t, failed := e.common(s, x.results, resultNodes, "inconsistent types")
	if failed != nil {
		return failed
	}
	x.static = static{t, staticOf(nil, conditions).usesName || staticOf(nil, x.results).usesName}
	for i, condition := range conditions {
		c, ok := condition.(*constant)
		if !ok {
			return x
		}
		number, ok := asInt(c.value)
		if !ok {
			return e.fold(x, x.results...)
		}
		if number != 0 {
			return e.chosen(x, i)
		}
	}
	if len(x.results) > len(conditions) {
		return e.chosen(x, len(conditions))
	}
	return x
}

func (e *evaluator) chosen(x *choice, i int) expr {
	if x.isIf || !x.typ.holdsNumbers() {
		return x.results[i]
	}
	return e.fold(x, x.results[i])
}

func (x *choice) eval(e *evaluator, f *frame) value {
	chosen := len(x.conditions)
	e.steps += chosen
	for i, condition := range x.conditions {
		v := condition.eval(e, f)
		number, ok := asInt(v)
		if !ok {
			return x.undecided(e, f, v)
		}
		if number != 0 {
			chosen = i
			break
		}
	}
	if chosen == len(x.results) {
		return e.fail(x.node, Problem{Kind: BadValue, Subject: "!cond", Message: "no condition of this !cond is true",
			Tblgen: "does not have any true condition in"})
	}
	v := x.results[chosen].eval(e, f)
	if x.isIf {
		return v
	}
	return e.convert(v, target{x.typ, "!cond", x.node})
}

func (x *choice) undecided(e *evaluator, f *frame, condition value) value {
	const maxUndecided = 4 // recursion may rely on the condition to end
	if !x.isIf || e.quiet >= maxUndecided || isUnknown(condition) {
		return e.newResidual(x.node, x.typ, x.node.First().Text()+"(", "", ", ...)", condition)
	}
	e.quiet++
	defer func() { e.quiet-- }()
	branch := func(result expr) value {
		v := result.eval(e, f)
		if ref, ok := result.(*fieldRef); ok && ref.typ.is(bitsKind) && f.record != e.symbolic {
			return cmp.Or(e.field(f.record, ref.sym), v) // unset bits stay references only in a bits value
		}
		return v
	}
	return e.newResidual(x.node, x.typ, "!if(", ", ", ")", condition, branch(x.results[0]), branch(x.results[1]))
}

// loop is !foreach, !filter, !sort or !foldl. Its variables are the accumulator, if it has one,
// and the element.
type loop struct {
	static
	owner
	start, over, body expr
	node              syntax.Node
}

func (e *evaluator) bindLoop(n syntax.Node, start expr, overNode syntax.Node, names []syntax.Node, bodyNode syntax.Node, s *scope) expr {
	name := n.First().Text()
	x := &loop{start: start, over: e.bind(overNode, s), node: n}
	over := x.over.info().typ
	types := []*typ{over.elementType()}
	switch {
	case isFailed(x.over):
		return x.over
	case over.is(dagKind) && name == "!foreach":
	case !over.mayBe(listKind):
		return e.wrongType(s, overNode, fmt.Sprintf("%s needs a list, but %s is %s", name, clip(overNode.Text()), over), name+" must have a list")
	case start != nil:
		types = []*typ{start.info().typ, over.elementType()}
	}
	inner := s.nested()
	inner.owner = &x.owner
	for i, variable := range names {
		if variable.Kind() != syntax.Ident {
			return e.failed(e.noteUnknown(variable.Span(), name+" has no plain name for its variable, a form that is not evaluated"))
		}
		sym := e.symbol(variable.Text())
		inner.define(sym, x.declare(sym, types[i], variable))
	}
	x.body = e.bind(bodyNode, &inner)
	x.static = staticOf(over, []expr{x.start, x.over, x.body})
	switch {
	case start != nil:
		x.typ, _ = join(start.info().typ, x.body.info().typ)
	case name == "!foreach" && !over.is(dagKind):
		x.typ = listOf(x.body.info().typ)
	}
	if e.isClosed(bodyNode, s) {
		return e.fold(x, x.start, x.over)
	}
	return x
}

// isClosed reports whether n needs nothing from s but constants, and so has one value.
func (e *evaluator) isClosed(n syntax.Node, s *scope) bool {
	switch n.Kind() {
	case syntax.Ident:
		if sym := e.symbols[n.Text()]; sym != nil {
			x := e.local(s, sym)
			_, isConstant := x.(*constant)
			return x == nil || isConstant
		}
		op := operators[n.Text()]
		return n.Text() != "NAME" && (op == nil || !op.late && op.name != "!cast")
	case syntax.Select:
		return e.isClosed(n.First(), s)
	case syntax.Ref:
		if class := e.class(n.First().Text()); class == nil || class.body.state != bound {
			return false
		}
	}
	for child := range n.Children() {
		if !e.isClosed(child, s) {
			return false
		}
	}
	return true
}

func (x *loop) eval(e *evaluator, f *frame) value {
	over := x.over.eval(e, f)
	name := x.node.First().Text()
	inner := &frame{owner: &x.owner, up: f, record: f.record, clock: f.clock, vars: make([]value, x.size)}
	each := func(element value) value {
		if why := e.spend(x.node, 1); why != nil {
			return why
		}
		inner.vars[x.size-1] = element
		return x.body.eval(e, inner)
	}
	var result value
	switch over := over.(type) {
	case *dagValue:
		result = e.mapDag(x.node, over, each)
	case *listValue:
		if x.start == nil {
			result = e.mapList(x.node, name, over.elements, each)
			break
		}
		result = x.start.eval(e, f)
		for _, element := range over.elements {
			inner.vars[0] = result
			result = each(element)
		}
	}
	if result == nil {
		return e.newResidual(x.node, x.typ, name+"(..., ", "", ", ...)", over)
	}
	return result
}

func (e *evaluator) mapDag(at syntax.Node, dag *dagValue, each func(value) value) value {
	mapped := dagValue{operator: each(dag.operator), name: dag.name, names: dag.names, args: make([]value, len(dag.args))}
	for i, arg := range dag.args {
		if nested, ok := arg.(*dagValue); ok {
			mapped.args[i] = e.mapDag(at, nested, each)
		} else {
			mapped.args[i] = each(arg)
		}
	}
	return e.newDag(at, mapped)
}

func (e *evaluator) mapList(at syntax.Node, name string, elements []value, each func(value) value) value {
	results := make([]value, len(elements))
	for i, element := range elements {
		if results[i] = each(element); isUnknown(results[i]) {
			return results[i]
		}
	}
	switch name {
	case "!filter":
		kept := results[:0]
		for i, result := range results {
			number, ok := asInt(result)
			if !ok {
				return nil
			}
			if number != 0 {
				kept = append(kept, elements[i])
			}
		}
		results = kept
	case "!sort":
		order, ordered := make([]int, len(elements)), true
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int {
			sign, ok := compare(results[a], results[b])
			ordered = ordered && ok
			return sign
		})
		if !ordered {
			return nil
		}
		for i, from := range order {
			results[i] = elements[from]
		}
	}
	return e.newList(at, results)
}
