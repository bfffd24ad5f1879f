package tdscan

import (
	"cmp"
	"fmt"
	"strconv"

	"backendlint/internal/diag"
	"backendlint/tdscan/syntax"
)

// expansion is a defm or a foreach in the middle of making records.
type expansion struct {
	node      syntax.Node
	outer     *expansion
	body      *body // what a defm lays over its records, if anything
	env       *frame
	firstName string     // of the outermost defm
	layer     *expansion // the nearest with a body, this one included
}

func (x *expansion) layers() *expansion {
	if x == nil {
		return nil
	}
	return x.layer
}

func newExpansion(n syntax.Node, outer *expansion, b *body, env *frame) *expansion {
	x := &expansion{node: n, outer: outer, body: b, env: env, layer: outer.layers()}
	if outer != nil {
		x.firstName = outer.firstName
	}
	if b != nil {
		x.layer = x
	}
	return x
}

func (e *evaluator) runAll(statements []statement, f *frame, via *expansion) {
	for _, st := range statements {
		if e.halted == nil {
			st.run(e, f, via)
		}
	}
}

// lostStatement is text with a syntax error.
type lostStatement struct{ node syntax.Node }

func (st lostStatement) run(e *evaluator, f *frame, _ *expansion) { e.abandon(st.node, f) }

// abandon notes that the statement n makes none of its records.
func (e *evaluator) abandon(n syntax.Node, f *frame) {
	if !e.abandoned[n] {
		e.abandoned[n] = true
		e.lose(n)
	}
	for ; f != nil; f = f.up {
		if f.call != nil { // a multiclass, whose NAME follows its parameters
			if name, ok := f.vars[len(f.call.args)].(*stringValue); ok && len(e.lost) < maxLost {
				e.lost = append(e.lost, name.text)
			} else {
				e.blind = inDoubt
			}
		}
	}
}

const maxLost = 10_000

// needed checks a value that a statement cannot run without.
func (e *evaluator) needed(ok bool, v value, n, at syntax.Node, f *frame, tblgen string) bool {
	if ok {
		return true
	}
	if !isUnknown(v) {
		e.fail(at, Problem{Kind: BadValue, Subject: clip(at.Text()), Tblgen: tblgen,
			Message: fmt.Sprintf("%s is %s, which cannot be used here", clip(at.Text()), brief(v))})
	}
	e.abandon(n, f)
	return false
}

const anonymousPrefix = "anonymous_"

func (e *evaluator) nextAnonymous() string {
	e.anonymous++
	return anonymousPrefix + strconv.Itoa(e.anonymous-1)
}

func (o objectName) eval(e *evaluator, f *frame, n syntax.Node) (string, bool) {
	var name string
	if o.name == nil {
		name = e.nextAnonymous()
	} else {
		v := o.name.eval(e, f)
		text, ok := v.(*stringValue)
		if !e.needed(ok, v, n, n.First(), f, "Record name") {
			return "", false
		}
		name = text.text
	}
	if o.prefix != nil {
		prefix, _ := e.toText(o.prefix.eval(e, f))
		name = prefix + name
	}
	return name, true
}

type defStatement struct {
	objectName
	body *body
}

func (st *defStatement) run(e *evaluator, f *frame, via *expansion) {
	if st.name == nil {
		e.define(st.body, "", f, via)
	} else if name, ok := st.eval(e, f, st.body.node); ok {
		e.define(st.body, name, f, via)
	}
}

func (e *evaluator) newRecord(at syntax.Node, b *body, env *frame) (*Record, *unknown) {
	if len(e.records)+len(e.inline) >= MaxRecords && e.halted == nil {
		e.halt(at, "the number of records", MaxRecords)
	}
	if why := e.spend(at, 1); why != nil {
		return nil, why
	}
	r := e.recordSlab.new()
	r.e, r.body, r.env = e, b, env
	e.place(r)
	return r, nil
}

// define makes an anonymous record if name is empty.
func (e *evaluator) define(b *body, name string, env *frame, via *expansion) {
	r, why := e.newRecord(b.node, b, env)
	if why != nil {
		return
	}
	r.name, r.via, r.index = name, via, len(e.records)
	r.inUser = b.scope.unit.user || e.culprit.OK()
	if r.anonymous = name == ""; r.anonymous {
		r.name = e.nextAnonymous()
	} else if first := e.defs[name]; first != nil {
		e.incomplete = true
		if b.scope.damage == nil {
			e.redefined(r, first)
		}
		return
	} else {
		e.defs[name] = r
	}
	b.uses++
	e.records = append(e.records, r)
	for _, set := range e.defsets {
		set.records = append(set.records, r)
		if !r.typ().fits(set.element) {
			e.fail(r.site(), Problem{
				Kind: TypeMismatch, Subject: r.label(), Tblgen: "adding record of incompatible type",
				Message: fmt.Sprintf("%s is in a defset of %s, but is %s", r.label(), set.element, r.typ()),
			})
		}
	}
}

func (e *evaluator) redefined(r, first *Record) {
	if !r.inUser && first.inUser {
		r, first = first, r
	}
	p := Problem{
		Kind: Duplicate, Span: r.Span(), Subject: r.name, Message: "the def " + r.name + " is already defined",
		Tblgen:  "def already exists: " + r.name,
		Related: []diag.Label{{Span: first.Span(), Text: "also defined here"}},
	}
	// A file or a loop that is run twice repeats all its defs.
	if key := (problemKey{kind: Duplicate, span: p.Span.File.Span(0, 0), subject: "again"}); p.Span == first.Span() {
		if e.reported[key] {
			return
		}
		e.reported[key], p.Related = true, nil
		p.Message = "the def " + r.name + " is defined twice by this one statement"
	}
	e.report(p)
}

type multiclassCall struct {
	call
	multiclass *multiclass
}

type defmStatement struct {
	objectName
	node   syntax.Node
	calls  []multiclassCall
	body   *body
	damage *unknown // one of its multiclasses is undefined
}

func (st *defmStatement) run(e *evaluator, f *frame, via *expansion) {
	name, ok := st.eval(e, f, st.node)
	if !ok {
		return
	}
	if st.damage != nil {
		e.abandon(st.node, f)
		e.lost = append(e.lost, name)
	}
	if e.descend(st.node) != nil {
		e.halted = &unknown{"a multiclass expands itself without end"}
		e.incomplete = true
		return
	}
	if st.node.Kind() == syntax.Defm {
		via = newExpansion(st.node, via, st.body, f)
		via.firstName = cmp.Or(via.firstName, name)
	}
	for i := range st.calls {
		c := &st.calls[i]
		inner := e.newFrame(&c.multiclass.owner, e.top, nil, e.clock)
		inner.call, inner.caller = &c.call, f
		e.store(inner, c.multiclass.name.index, newString(name))
		if first := c.multiclass.firstName; first != nil {
			e.store(inner, first.index, newString(via.firstName))
		}
		e.runAll(c.multiclass.statements, inner, via)
	}
	e.depth--
}

type foreachStatement struct {
	owner
	node       syntax.Node
	over       expr
	statements []statement
}

func (st *foreachStatement) run(e *evaluator, f *frame, via *expansion) {
	v := st.over.eval(e, f)
	list, ok := v.(*listValue)
	if !e.needed(ok, v, st.node, st.node.Child(1), f, "attempting to loop over") {
		return
	}
	inDefm := via != nil && via.insideDefm()
	via = newExpansion(st.node, via, nil, f)
	for _, element := range list.elements {
		if e.spend(st.node, 1) != nil {
			return
		}
		if !inDefm { // the records of a defm appear all at once, at its end
			e.clock = len(e.records)
		}
		inner := e.newFrame(&st.owner, f, nil, e.clock)
		e.store(inner, 0, element)
		e.runAll(st.statements, inner, via)
	}
}

func (x *expansion) insideDefm() bool {
	return x != nil && (x.node.Kind() == syntax.Defm || x.outer.insideDefm())
}

type ifStatement struct {
	node            syntax.Node
	condition       expr
	then, otherwise []statement
}

func (st *ifStatement) run(e *evaluator, f *frame, via *expansion) {
	v := st.condition.eval(e, f)
	number, ok := asInt(v)
	switch {
	case !e.needed(ok, v, st.node, st.node.First(), f, "unable to resolve if condition"):
	case number != 0:
		e.runAll(st.then, f, via)
	default:
		e.runAll(st.otherwise, f, via)
	}
}

type assertion struct {
	node               syntax.Node
	condition, message expr
}

func (st *assertion) run(e *evaluator, f *frame, _ *expansion) {
	if !e.culprit.OK() { // LLVM's own hold
		return
	}
	if number, ok := asInt(st.condition.eval(e, f)); ok && number == 0 {
		message, _ := e.toText(st.message.eval(e, f))
		e.fail(st.node, Problem{Kind: FailedAssert, Subject: clip(st.node.Text()), Message: "an assertion fails: " + oneLine(message),
			Tblgen: "assertion failed"})
	}
}
