package code

import (
	"slices"
	"strconv"

	"backendlint/cppscan"
	"backendlint/internal/source"
)

// The limits of one evaluation, past which its answer is unknown.
const (
	maxPaths     = 128
	maxPathSteps = 20_000
)

// ValueKind is the type of a Value.
type ValueKind uint8

// The kinds of value. A bool is the Int 0 or 1.
const (
	Unknown ValueKind = iota
	Int
	String
	Symbol // an enumerator, or any other qualified constant, by its last name
)

// Value is what an expression comes to on one path.
type Value struct {
	Kind ValueKind
	Text string
	Int  int64
	At   source.Span // where it is written; for a string that is pieced together, its first piece
}

// Bool returns the Value of a truth.
func Bool(truth bool) Value {
	if truth {
		return Value{Kind: Int, Int: 1}
	}
	return Value{Kind: Int}
}

// Outcome is how one path through some code ends.
type Outcome struct {
	Value  Value
	Aborts *cppscan.Node    // the llvm_unreachable or report_fatal_error that it meets, if any
	Fields map[string]Value // what it assigned to names that are not its own
}

// Evaluator runs the small functions that compute a constant: a data layout, a relocation model,
// a property of a triple. Where it cannot decide a condition, it takes both ways.
type Evaluator struct {
	// Given lets the caller say what a Name or a Call is worth, before the evaluator tries.
	Given func(Expr, *Path) (Value, bool)
}

// Explore returns the outcome of each path through run, or nil if there are too many.
func (ev Evaluator) Explore(run func(*Path) Value) []Outcome {
	var outcomes []Outcome
	for choices := []bool{}; len(outcomes) < maxPaths; {
		p := &Path{Evaluator: ev, choices: choices, decided: map[string]bool{}, fields: map[string]Value{}, locals: map[*Frame]map[string]Value{}}
		value := run(p)
		if p.steps > maxPathSteps {
			return nil
		}
		outcomes = append(outcomes, Outcome{Value: value, Aborts: p.aborts, Fields: p.fields})
		// The next path repeats this one up to its last `true`, and there goes the other way.
		for choices = p.choices; len(choices) > 0 && !choices[len(choices)-1]; {
			choices = choices[:len(choices)-1]
		}
		if len(choices) == 0 {
			return outcomes
		}
		choices[len(choices)-1] = false
	}
	return nil
}

// Agreed returns the value on which every outcome agrees, or an Unknown one.
func Agreed(outcomes []Outcome, of func(Outcome) Value) Value {
	var agreed Value
	for i, outcome := range outcomes {
		value := of(outcome)
		if outcome.Aborts != nil || i > 0 && !value.equals(agreed) {
			return Value{}
		}
		agreed = value
	}
	return agreed
}

// Returned is the part of an outcome that Agreed is usually asked about.
func Returned(outcome Outcome) Value { return outcome.Value }

func (v Value) equals(other Value) bool {
	return v.Kind == other.Kind && v.Text == other.Text && v.Int == other.Int
}

// Path is one run of an Evaluator.
type Path struct {
	Evaluator
	choices []bool
	chosen  int
	decided map[string]bool // by a condition's text, so that one asked twice has one answer
	locals  map[*Frame]map[string]Value
	fields  map[string]Value
	aborts  *cppscan.Node
	steps   int
}

// Eval returns the value of an expression.
func (p *Path) Eval(e Expr) Value {
	if p.steps++; p.steps > maxPathSteps {
		return Value{}
	}
	if (e.Kind == cppscan.Name || e.Kind == cppscan.Call) && p.Given != nil {
		if value, ok := p.Given(e, p); ok {
			return value
		}
	}
	switch e.Kind {
	case cppscan.String:
		return Value{Kind: String, Text: string(e.Text), At: e.Span}
	case cppscan.Number:
		if n, ok := e.Int(); ok {
			return Value{Kind: Int, Int: n, At: e.Span}
		}
	case cppscan.Name:
		return p.name(e)
	case cppscan.Cast:
		return p.Eval(e.Child(0))
	case cppscan.Ternary:
		if p.test(e.Child(0)) {
			return p.Eval(e.Child(1))
		}
		return p.Eval(e.Child(2))
	case cppscan.Unary:
		if e.Text == "!" {
			return Bool(!p.test(e.Child(0)))
		}
	case cppscan.Binary:
		return p.binary(e)
	case cppscan.Assign:
		return p.assign(e.Child(0), string(e.Text), p.Eval(e.Child(1)))
	case cppscan.Call:
		return p.call(e)
	}
	return Value{}
}

// test decides a condition, by choice if it must.
func (p *Path) test(condition Expr) bool {
	if value := p.Eval(condition); value.Kind == Int {
		return value.Int != 0
	}
	return p.choose(condition.Span.Text())
}

func (p *Path) choose(question string) bool {
	answer, asked := p.decided[question]
	if !asked {
		if p.chosen == len(p.choices) {
			p.choices = append(p.choices, true)
		}
		answer = p.choices[p.chosen]
		p.chosen++
		p.decided[question] = answer
	}
	return answer
}

func (p *Path) name(e Expr) Value {
	name := string(e.Text)
	if name == "true" || name == "false" {
		value := Bool(name == "true")
		value.At = e.Span
		return value
	}
	if value, ok := p.locals[e.Frame][name]; ok {
		return value
	}
	if local, ok := e.local(); ok {
		if local.Node == nil || local.Kind == cppscan.Var || local.Kind == cppscan.RangeLoop {
			return Value{}
		}
		return p.Eval(local)
	}
	if value, ok := p.fields[name]; ok {
		return value
	}
	if values := e.global(); values != nil {
		return p.Eval(values[0])
	}
	if e.Text.Scope() != "" {
		return Value{Kind: Symbol, Text: e.Ident(), At: e.Span}
	}
	if macro := e.Frame.code.Macro(name, e.Frame.file, e.Span.Start); macro != nil && !macro.TakesArgs {
		return p.Eval(e.Frame.At(cppscan.ParseExpansion(macro.Expand(nil), e.Span).Child(0)))
	}
	return Value{}
}

func (p *Path) binary(e Expr) Value {
	switch e.Text {
	case "&&":
		return Bool(p.test(e.Child(0)) && p.test(e.Child(1)))
	case "||":
		return Bool(p.test(e.Child(0)) || p.test(e.Child(1)))
	}
	left, right := p.Eval(e.Child(0)), p.Eval(e.Child(1))
	switch {
	case left.Kind == Unknown || left.Kind != right.Kind:
		return Value{}
	case e.Text == "==" || e.Text == "!=":
		return Bool(left.equals(right) == (e.Text == "=="))
	case e.Text == "+":
		return add(left, right)
	}
	return Value{}
}

func add(left, right Value) Value {
	if left.Kind != right.Kind || left.Kind == Symbol {
		return Value{}
	}
	if left.Kind == String && left.Text == "" {
		return right
	}
	left.Text, left.Int = left.Text+right.Text, left.Int+right.Int
	return left
}

func (p *Path) assign(target Expr, operator string, value Value) Value {
	if operator == "+=" {
		value = add(p.Eval(target), value)
	} else if operator != "=" {
		value = Value{}
	}
	if target.IsLocal() {
		p.setLocal(target.Frame, string(target.Text), value)
	} else {
		p.fields[target.Ident()] = value
	}
	return value
}

func (p *Path) setLocal(frame *Frame, name string, value Value) {
	if p.locals[frame] == nil {
		p.locals[frame] = map[string]Value{}
	}
	p.locals[frame][name] = value
}

func (p *Path) call(e Expr) Value {
	callee := e.Child(0)
	switch name := e.Ident(); {
	case name == "llvm_unreachable" || name == "report_fatal_error":
		p.aborts = e.Node
		return Value{}
	case name == "assert":
		return Value{}
	case len(e.Args()) == 1 && slices.Contains([]string{"string", "StringRef", "Twine", "static_cast", "move"}, name):
		return p.Eval(e.Arg(0))
	case name == "to_string" || name == "utostr":
		if value := p.Eval(e.Arg(0)); value.Kind == Int {
			return Value{Kind: String, Text: strconv.FormatInt(value.Int, 10), At: e.Span}
		}
	case callee.Kind == cppscan.Member && (name == "str" || name == "c_str"):
		return p.Eval(callee.Child(0))
	case callee.Kind == cppscan.Member && name == "append" && len(e.Args()) == 1:
		return p.assign(callee.Child(0), "+=", p.Eval(e.Arg(0)))
	}
	if frames := e.Callees(nil); len(frames) == 1 && frames[0].lambda == nil {
		value := p.Run(frames[0])
		for i, param := range frames[0].Function.Params {
			if i < len(e.Args()) && isOutParam(param.Type) {
				p.forget(e.Arg(i))
			}
		}
		return value
	}
	if e.Parent != nil && e.Parent.Kind == cppscan.Block { // called for its effect, which we do not know
		for node := range e.OfKind(cppscan.Name) {
			p.forget(e.Frame.At(node))
		}
	}
	return Value{}
}

func isOutParam(typ cppscan.Spelling) bool {
	tokens := typ.Tokens()
	return slices.Contains(tokens, "&") && !slices.Contains(tokens, "const")
}

func (p *Path) forget(variable Expr) {
	if _, ok := p.locals[variable.Frame][string(variable.Text)]; ok {
		p.setLocal(variable.Frame, string(variable.Text), Value{})
	}
}

// StringAt returns the string that some text of a file stands for: literals, and macros that are
// literals. It returns "" for anything else, and parses nothing.
func (c *Code) StringAt(file *cppscan.File, text source.Span) string {
	value, _ := c.joinStrings(file, text.Start, cppscan.Spell(text.Text()), 0)
	return value
}

func (c *Code) joinStrings(file *cppscan.File, offset int, text cppscan.Spelling, depth int) (string, bool) {
	joined := ""
	for _, token := range text.Tokens() {
		piece, err := strconv.Unquote(token)
		if err != nil {
			macro, ok := c.Macro(token, file, offset), false
			if macro != nil && depth < maxCallDepth {
				piece, ok = c.joinStrings(file, offset, cppscan.Spell(macro.Expand(nil)), depth+1)
			}
			if !ok {
				return "", false
			}
		}
		joined += piece
	}
	return joined, true
}
