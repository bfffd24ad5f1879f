package tdscan

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/tdscan/syntax"
)

// statement is one that makes records, ready to run any number of times.
type statement interface {
	run(e *evaluator, f *frame, via *expansion)
}

// The functions here bind statements into a list, for a multiclass or a loop.
// Given no list, they run each at once, so that the next one sees its records.

func (e *evaluator) emit(into *[]statement, st statement, s *scope, at syntax.Node) {
	if into != nil {
		*into = append(*into, st)
		return
	}
	if s.unit.user {
		e.culprit = at
	}
	e.clock = len(e.records)
	st.run(e, e.top, nil)
	e.clock, e.culprit = len(e.records), syntax.Node{}
}

func (e *evaluator) bindUnit(u *unit, s *scope, into *[]statement) {
	tree := u.tree()
	e.reportSyntax(tree)
	outer := s.unit
	s.unit = u
	e.bindBlock(tree.Root(), s, into)
	s.unit = outer
}

var inDoubt = &unknown{"a syntax error around it leaves its meaning in doubt"}

func (e *evaluator) bindBlock(block syntax.Node, s *scope, into *[]statement) {
	damage := s.damage
	if block.Has(syntax.Broken) {
		s.damage, e.incomplete = inDoubt, true
	}
	for n := range block.Children() {
		if e.halted == nil {
			e.bindStatement(n, s, into)
		}
	}
	s.damage = damage
}

func (e *evaluator) bindNested(block syntax.Node, s scope) []statement {
	statements := []statement{}
	e.bindBlock(block, &s, &statements)
	return statements
}

func (e *evaluator) bindStatement(n syntax.Node, s *scope, into *[]statement) {
	switch n.Kind() {
	case syntax.Include:
		if u := s.unit.included(n.First().Span()); u != nil {
			e.bindUnit(u, s, into)
		} else {
			e.blind, e.incomplete = &unknown{"the file " + n.First().Text() + " could not be included"}, true
		}
	case syntax.Class, syntax.Multiclass, syntax.Defset:
		e.bindDefinition(n, s, into)
	case syntax.Def:
		e.bindDef(n, s, into)
	case syntax.Defm:
		e.emit(into, e.bindDefm(n, s), s, n)
	case syntax.LetIn:
		e.bindLetIn(n, s, into)
	case syntax.Foreach:
		e.emit(into, e.bindForeach(n, s), s, n)
	case syntax.If:
		e.noteKeyword(s, n)
		st := &ifStatement{node: n, condition: e.bind(n.First(), s), then: e.bindNested(n.Child(1), s.nested())}
		if otherwise := n.Child(2); otherwise.OK() {
			st.otherwise = e.bindNested(otherwise, s.nested())
		}
		e.emit(into, st, s, n)
	case syntax.Assert:
		e.emit(into, e.bindAssert(n, s), s, n)
	case syntax.Defvar:
		e.bindDefvar(n, s)
	case syntax.Deftype:
		e.noteKeyword(s, n)
		e.symbol(n.First().Text()).alias = e.bindType(n.Child(1), s)
	case syntax.Dump:
		e.noteKeyword(s, n)
		e.bind(n.First(), s)
	default:
		if n.Has(syntax.Broken) {
			s.damage = inDoubt
		}
		e.emit(into, lostStatement{n}, s, n)
	}
}

func (e *evaluator) noteKeyword(s *scope, n syntax.Node) {
	if s.unit.user {
		keyword := word.FindString(n.Text())
		e.noteUse(s, keyword, n.File().Span(n.Span().Start, n.Span().Start+len(keyword)))
	}
}

func (e *evaluator) bindDefinition(n syntax.Node, s *scope, into *[]statement) {
	switch {
	case n.Kind() == syntax.Defset:
		e.bindDefset(n, s, into)
	case into != nil: // only through an include
		e.mistake(s, n.First(), Problem{Kind: Syntax, Subject: n.First().Text(),
			Message: n.First().Text() + " cannot be defined inside a multiclass or a loop", Tblgen: "is not allowed inside"})
		e.lose(n)
	case n.Kind() == syntax.Class:
		e.defineClass(n, s)
	default:
		e.defineMulticlass(n, s)
	}
}

func (e *evaluator) bindLetIn(n syntax.Node, s *scope, into *[]statement) {
	inner := s.nested()
	for item := range n.First().Children() {
		e.checkLetRange(item, s)
		e.checkHasType(item.Child(2), s)
		let := e.bindLet(item, s)
		let.value = s.share(nil, let.value, item)
		inner.lets = let.after(inner.lets)
	}
	// Without braces there is no new scope: an included file may define globals.
	if block := n.Child(1); block.Text()[0] != '{' {
		inner.outermost = s.outermost
	}
	e.bindBlock(n.Child(1), &inner, into)
}

// checkHasType is for a value whose place expects no type, as an enclosing let and a defvar do not.
func (e *evaluator) checkHasType(value syntax.Node, s *scope) {
	if value.Kind() == syntax.List && !value.First().OK() {
		e.mistake(s, value, Problem{
			Kind: TypeMismatch, Subject: "[]", Tblgen: "No type for list", Message: "an empty list needs a type here, as in []<Register>",
		})
	}
}

func (e *evaluator) checkLetRange(let syntax.Node, s *scope) {
	ranges := let.Child(1)
	if ranges.Kind() != syntax.Group || e.dialect.letRange == 0 || ranges.Text()[0] == e.dialect.letRange {
		return
	}
	name, inner := let.First().Text(), ranges.Text()[1:len(ranges.Text())-1]
	right := "<" + inner + ">"
	if e.dialect.letRange == '{' {
		right = "{" + inner + "}"
	}
	e.mistake(s, ranges, Problem{
		Kind: Syntax, Subject: name, Tblgen: "expected '=' in let expression", Suggestion: name + oneLine(right),
		Message: fmt.Sprintf("this LLVM does not take %s%s in a `let ... in`", name, clip(ranges.Text())),
		Fix:     []diag.Edit{{Span: ranges.Span(), Text: right}},
	})
}

type defset struct {
	element *typ
	records []value
}

func (e *evaluator) bindDefset(n syntax.Node, s *scope, into *[]statement) {
	e.noteKeyword(s, n)
	t := e.bindType(n.First(), s)
	set := &defset{element: t.elementType()}
	problems := len(e.problems) + len(e.unknowns)
	e.defsets = append(e.defsets, set)
	e.bindBlock(n.Child(2), s, into)
	e.defsets = e.defsets[:len(e.defsets)-1]
	members := e.newList(n, set.records)
	if e.incomplete && len(e.problems)+len(e.unknowns) > problems {
		members = &unknown{"the members of the defset " + n.Child(1).Text() + " are not all known"}
	}
	e.defineGlobal(s, n.Child(1), e.constant(members, t))
}

// objectName is the name of a def or a defm.
type objectName struct {
	name   expr      // nil if there is none
	prefix *variable // the NAME that goes before it, in a multiclass
}

func (e *evaluator) bindObjectName(n syntax.Node, s *scope) objectName {
	if n.Kind() == syntax.Empty {
		return objectName{prefix: s.name}
	}
	if !e.dialect.resolvesLate && s.name != nil {
		s = new(*s)
		s.define(s.name.sym, s.name)
	}
	name := objectName{name: e.bindName(n, s)}
	if name.name == unsetConstant {
		name.name = nil
	}
	_, isConstant := name.name.(*constant)
	if name.name == nil || !name.name.info().usesName && (isConstant || e.dialect.resolvesLate) {
		name.prefix = s.name
	}
	return name
}

func (e *evaluator) bindDef(n syntax.Node, s *scope, into *[]statement) {
	b := e.newBody(n, n.Child(1).First(), s)
	if name := n.First(); into == nil && name.Kind() == syntax.Ident && s.names == nil { // most of LLVM's
		e.define(b, name.Text(), e.top, nil)
		e.clock = len(e.records)
	} else {
		e.emit(into, &defStatement{e.bindObjectName(name, s), b}, s, n)
	}
	if s.unit.user { // last, because a def can mention itself
		e.bindBody(b)
	}
}

type multiclass struct {
	template
	node       syntax.Node
	scope      scope
	name       *variable
	firstName  *variable // NAME as old versions have it in values: that of the outermost defm
	statements []statement
	state      bindState
}

func (e *evaluator) defineMulticlass(n syntax.Node, s *scope) {
	sym := e.symbol(n.First().Text())
	if sym.multiclass != nil {
		e.duplicate(s, n.First(), "the multiclass", sym.multiclass.node.First().Span(), "multiclass '"+sym.name+"' already defined")
		return
	}
	sym.multiclass = &multiclass{node: n, scope: s.nested()}
	if problems := len(e.problems); s.unit.user {
		e.bindMulticlass(sym.multiclass)
		sym.multiclass.hasMistake = len(e.problems) > problems
	}
}

func (e *evaluator) bindMulticlass(m *multiclass) {
	if m.state != unbound {
		return
	}
	m.state = underway
	s := &m.scope
	e.bindParams(&m.template, m.node.Child(1), s)
	m.name = m.declare(e.symbol("NAME"), stringType, m.node)
	m.name.usesName, s.name = true, m.name
	if s.define(m.name.sym, m.name); !e.dialect.resolvesLate {
		m.firstName = m.declare(m.name.sym, stringType, m.node)
		s.define(m.name.sym, m.firstName)
	}
	e.bindDefaults(&m.template, s)
	var statements []statement
	if parents := m.node.Child(2); parents.First().OK() {
		inherit := &defmStatement{objectName: objectName{name: m.name}, node: m.node}
		e.bindMulticlassCalls(inherit, parents.First(), s, false)
		statements = append(statements, inherit)
	}
	m.statements, m.state = slices.Concat(statements, e.bindNested(m.node.Child(3), s.nested())), bound
}

// bindMulticlassCalls returns the first of the classes that may follow the multiclasses.
func (e *evaluator) bindMulticlassCalls(st *defmStatement, ref syntax.Node, s *scope, isDefm bool) syntax.Node {
	typed := e.dialect.typesInheritedArguments || isDefm && e.dialect.typesArguments
	for first := true; ref.OK(); first, ref = false, ref.Next() {
		sym := e.symbol(ref.First().Text())
		if isDefm && !first && sym.class != nil {
			break
		}
		if sym.multiclass == nil {
			st.damage = e.undefinedClass(s, ref.First(), true)
			continue
		}
		c := multiclassCall{call{node: ref}, sym.multiclass}
		e.bindMulticlass(c.multiclass)
		e.bindArguments(&c.call, &c.multiclass.template, s, argumentChecks{typed: typed, complete: true})
		st.calls = append(st.calls, c)
	}
	return ref
}

func (e *evaluator) bindDefm(n syntax.Node, s *scope) statement {
	st := &defmStatement{objectName: e.bindObjectName(n.First(), s), node: n}
	classes := e.bindMulticlassCalls(st, n.Child(1).First(), s, true)
	if classes.OK() || s.lets != nil || s.damage != nil || st.damage != nil {
		if st.body = e.newBody(n, classes, s); st.damage != nil {
			st.body.spoil(st.damage) // the missing one may have been a class
		}
		if s.unit.user {
			e.bindBody(st.body)
		}
	}
	return st
}

func (e *evaluator) bindForeach(n syntax.Node, s *scope) statement {
	st := &foreachStatement{node: n}
	if over := n.Child(1); over.Kind() == syntax.Group {
		st.over = e.bindForeachRanges(over, s)
	} else {
		st.over = e.bind(over, s)
	}
	t := st.over.info().typ
	switch {
	case t.is(numberKinds):
		st.over, t = e.fold(&listExpr{static{typ: intType.list}, []expr{st.over}, n}, st.over), intType.list
	case !t.mayBe(listKind):
		st.over = e.wrongType(s, n.Child(1), fmt.Sprintf("foreach needs a list or a range, but %s is %s", clip(n.Child(1).Text()), t),
			"expected integer or bitrange")
	}
	inner, sym := s.nested(), e.symbol(n.First().Text())
	inner.owner, st.counter, sym.isCounter = &st.owner, sym, true
	inner.define(sym, st.declare(sym, t.elementType(), n.First()))
	st.statements = e.bindNested(n.Child(2), inner.nested())
	return st
}

func (e *evaluator) bindForeachRanges(group syntax.Node, s *scope) expr {
	var numbers []intValue
	why := e.bindRangeEnds(group, s, func(from, to int64) *unknown {
		why := e.reserve(group, uint64(len(numbers))+distance(from, to)+1)
		if why == nil {
			numbers = appendRange(numbers, intValue(from), intValue(to))
		}
		return why
	})
	if why != nil {
		return e.constant(why, intType.list)
	}
	elements := slices.Grow([]value(nil), len(numbers))
	for _, number := range numbers {
		elements = append(elements, number)
	}
	return e.constant(e.newList(group, elements), intType.list)
}

func (e *evaluator) bindAssert(n syntax.Node, s *scope) *assertion {
	e.noteKeyword(s, n)
	return &assertion{node: n.First(), condition: e.bind(n.First(), s), message: e.bind(n.Child(1), s)}
}
