package tdscan

import (
	"fmt"
	"maps"
	"slices"

	"backendlint/internal/diag"
	"backendlint/tdscan/syntax"
)

// operator is a bang operator whose arguments are all evaluated first.
type operator struct {
	name string
	// takes lists what each argument may be. If variadic, the last one repeats.
	takes    []typeKind
	optional int // how many of them may be left out
	variadic bool
	typed    bool // it needs <Type>
	// gives returns the type of the result, from the <Type> and the arguments.
	gives func(given *typ, args []expr) *typ
	// apply returns nil if it cannot resolve args. It must not keep the slice.
	apply func(c applied) value
	// decides reports whether the first argument is the result, whatever the others are.
	decides func(first int64) bool
	// late is set if the result depends on which records are defined.
	late bool
}

// applied is an operation with the values of its arguments.
type applied struct {
	*operation
	e     *evaluator
	frame *frame
	args  []value
}

func (c applied) bad(message, tblgen string) value {
	return c.e.fail(c.node, Problem{Kind: BadValue, Subject: c.name, Message: message, Tblgen: tblgen})
}

func (c applied) intArg(i int, absent int64) (int64, bool) {
	if i >= len(c.args) {
		return absent, true
	}
	return asInt(c.args[i])
}

type operation struct {
	static
	*operator
	given *typ
	args  []expr
	node  syntax.Node
}

func (x *operation) eval(e *evaluator, f *frame) value {
	base := len(e.stack)
	e.steps += len(x.args)
	for i, arg := range x.args {
		v := arg.eval(e, f)
		if x.decides != nil && i < len(x.args)-1 {
			if number, ok := asInt(v); ok && x.decides(number) {
				e.stack = e.stack[:base]
				return intValue(number)
			}
		}
		e.stack = append(e.stack, v)
	}
	result := e.apply(x, f, e.stack[base:])
	e.stack = e.stack[:base]
	return result
}

func (e *evaluator) apply(x *operation, f *frame, args []value) value {
	if i := slices.IndexFunc(args, isUnknown); i >= 0 {
		return args[i]
	}
	if result := x.apply(applied{x, e, f, args}); result != nil {
		return result
	}
	name := x.name
	switch {
	case x.operator == listElement || x.operator == listSlice:
		return e.newResidual(x.node, x.typ, "", "[", "]", args...)
	case x.typed:
		name += "<" + x.given.String() + ">"
	case x.variadic && len(args) > 2:
		args = []value{args[0], e.apply(x, f, args[1:])}
	}
	return e.newResidual(x.node, x.typ, name+"(", ", ", ")", args...)
}

func (e *evaluator) operate(op *operator, n syntax.Node, t *typ, args ...expr) expr {
	return e.fold(&operation{static: staticOf(t, args), operator: op, args: args, node: n}, args...)
}

// specialForms are the operators that bind variables or evaluate only some arguments.
var specialForms = []string{"!if", "!cond", "!switch", "!foreach", "!filter", "!sort", "!foldl"}

func (e *evaluator) bindBang(n syntax.Node, s *scope) expr {
	name := n.First().Text()
	nodes := siblings(make([]syntax.Node, 0, 8), n.Child(1))
	var given *typ
	hasType := len(nodes) > 0 && nodes[0].Kind().IsType()
	if hasType {
		if nodes, given = nodes[1:], e.bindType(nodes[0], s); given == nil {
			return e.failed(&unknown{"the type given to " + name + " is not defined"})
		}
	}
	e.noteUse(s, name, n.First().Span())
	op := operators[name]
	switch {
	case slices.Contains(specialForms, name):
		return e.bindSpecial(n, nodes, s)
	case op == nil:
		return e.failed(e.unknownOperator(n.First()))
	case op.typed && !hasType:
		return e.misused(s, n, name+" needs a type, as in "+name+"<T>(...)", "expected type name for operator")
	case len(nodes) < len(op.takes)-op.optional || len(nodes) > len(op.takes) && !op.variadic:
		return e.wrongCount(s, n, len(nodes))
	}
	args := e.bindAll(nodes, s)
	for i, arg := range args {
		if isFailed(arg) {
			return arg
		}
		if t := arg.info().typ; !t.mayBe(op.takes[min(i, len(op.takes)-1)]) {
			return e.wrongType(s, nodes[i], fmt.Sprintf("%s cannot take %s, which is %s", name, clip(nodes[i].Text()), t), "expected")
		}
	}
	x := &operation{static: staticOf(op.gives(given, args), args), operator: op, given: given, args: args, node: n}
	switch {
	case op.late || e.castsToLaterDef(x):
		return x
	case name == "!isa" && args[0].info().typ.is(recordKind) && args[0].info().typ.fits(given):
		return e.integer(1)
	}
	return e.fold(x, args...)
}

func (e *evaluator) castsToLaterDef(x *operation) bool {
	if c, ok := x.args[0].(*constant); ok && x.name == "!cast" && x.given.is(recordKind) {
		name, isName := c.value.(*stringValue)
		return isName && e.defs[name.text] == nil
	}
	return false
}

// unknownOperator blames nobody: a newer LLVM may have it. OperatorUses lets a rule find out.
func (e *evaluator) unknownOperator(name syntax.Node) *unknown {
	why := "the operator " + name.Text() + " is not known"
	if nearest, ok := diag.Nearest(name.Text(), slices.Values(Operators())); ok {
		why += "; the nearest is " + nearest
	}
	return e.noteUnknown(name.Span(), why)
}

// Operators lists the bang operators that can be evaluated, each with its `!`.
func Operators() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(specialForms), maps.Keys(operators))))
}

func (e *evaluator) misused(s *scope, n syntax.Node, message, tblgen string) expr {
	return e.failed(e.mistake(s, n.First(), Problem{Kind: Syntax, Subject: n.First().Text(), Message: message, Tblgen: tblgen}))
}

func (e *evaluator) wrongCount(s *scope, n syntax.Node, count int) expr {
	return e.misused(s, n, n.First().Text()+" cannot take "+plural(count, "argument"), "expected")
}

func always(t *typ) func(*typ, []expr) *typ { return func(*typ, []expr) *typ { return t } }

func asGiven(given *typ, _ []expr) *typ { return given }

func likeArg(i int) func(*typ, []expr) *typ {
	return func(_ *typ, args []expr) *typ { return args[i].info().typ }
}

// The operators that are not written with a `!`.
var (
	paste       = &operator{name: "!strconcat", variadic: true, apply: pasteStrings}
	listElement = &operator{name: "[]", apply: elementAt}
	listSlice   = &operator{name: "[]", apply: elementsAt}
	closedRange = &operator{name: "!range", apply: rangeThrough}
)

var operators = map[string]*operator{}

func init() { //nolint:gochecknoinits // the table refers to code that reads it
	for _, group := range [][]operator{numberOperators(), stringOperators(), listOperators(), dagOperators(), recordOperators()} {
		for i := range group {
			operators[group[i].name] = &group[i]
		}
	}
	operators["!getop"], operators["!setop"] = operators["!getdagop"], operators["!setdagop"]
}
