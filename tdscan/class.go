package tdscan

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

// Class is a TableGen class. Its methods accept a nil Class, which has nothing.
type Class struct {
	e         *evaluator
	name      string
	index     int
	body      *body
	typ       *typ
	ancestors []uint64 // a set of indexes, its own included
	lineage   int      // how many superclasses it has, counting repeats
	root      *Class   // its first superclass, or itself
	openBlock *block   // of a root: where the next record goes
}

// Name returns the name of c.
func (c *Class) Name() string {
	if c == nil {
		return ""
	}
	return c.name
}

// Span returns the name in c's definition.
func (c *Class) Span() source.Span {
	if c == nil {
		return source.Span{}
	}
	return c.body.node.First().Span()
}

// IsA reports whether c is the named class or derives from it.
func (c *Class) IsA(name string) bool { return c != nil && c.isA(c.e.class(name)) }

// HasField reports whether c declares or inherits the field.
func (c *Class) HasField(name string) bool {
	if c == nil {
		return false
	}
	c.e.lock()
	defer c.e.mu.Unlock()
	c.e.bindBody(c.body)
	return c.body.slot(c.e.symbol(name)).decl != nil
}

func (c *Class) isA(other *Class) bool {
	return other != nil && other.index/wordBits < len(c.ancestors) && c.ancestors[other.index/wordBits]>>(other.index%wordBits)&1 != 0
}

func (e *evaluator) class(name string) *Class { return e.classByName[name] }

func (e *evaluator) defineClass(n syntax.Node, s *scope) {
	sym := e.symbol(n.First().Text())
	class := sym.class
	if class == nil {
		class = &Class{e: e, name: sym.name, index: len(e.classes)}
		class.root = class
		class.typ = &typ{kind: recordKind, classes: []*Class{class}}
		class.body = &body{boundBody: e.boundSlab.new(), node: n, class: class, state: bound} // for a class that names itself as a parent
		class.ancestors = make([]uint64, class.index/wordBits+1)
		class.ancestors[class.index/wordBits] = 1 << (class.index % wordBits)
		sym.class, e.classByName[sym.name], e.classes = class, class, append(e.classes, class)
	} else if old := class.body.node; old.Child(1).First().OK() || old.Child(2).First().OK() || old.Child(3).First().OK() {
		e.duplicate(s, n.First(), "the class", class.Span(), "Class '"+sym.name+"' already defined")
		return
	}
	b := e.newBody(n, n.Child(2).First(), s)
	b.class = class
	for i := range b.parents {
		parent := b.parents[i].class
		if class.lineage += parent.lineage + 1; class.lineage > MaxSuperclasses {
			b.parents, class.lineage = nil, 0
			b.spoil(e.overLimit(n.First(), "the number of superclasses", MaxSuperclasses))
			e.incomplete = true
			break
		}
		if missing := len(parent.ancestors) - len(class.ancestors); missing > 0 {
			class.ancestors = append(class.ancestors, make([]uint64, missing)...)
		}
		for i, word := range parent.ancestors {
			class.ancestors[i] |= word
		}
	}
	if class.body = b; len(b.parents) > 0 {
		class.root = b.parents[0].class.root
	}
	if problems := len(e.problems); s.unit.user {
		e.bindBody(b)
		b.hasMistake = len(e.problems) > problems
	}
}

func (e *evaluator) duplicate(s *scope, name syntax.Node, what string, first source.Span, tblgen string) {
	p := Problem{Kind: Duplicate, Subject: name.Text(), Message: what + " " + name.Text() + " is already defined", Tblgen: tblgen}
	if first.Valid() {
		p.Related = []diag.Label{{Span: first, Text: "first defined here"}}
	}
	e.mistake(s, name, p)
}

// template is what a class and a multiclass have in common. Its parameters are its first variables.
type template struct {
	owner
	params []*variable
	// hasMistake says that its own text has one, which may be a lost parameter.
	hasMistake bool
}

func (e *evaluator) bindParams(t *template, group syntax.Node, s *scope) {
	s.owner = &t.owner
	for decl := range group.Children() {
		param := t.declare(e.symbol(decl.Child(1).Text()), e.bindType(decl.First(), s), decl)
		param.isParam = true
		t.params = append(t.params, param)
	}
}

// bindDefaults makes each parameter visible in turn.
func (e *evaluator) bindDefaults(t *template, s *scope) {
	for _, param := range t.params {
		if s.definesInBlock(param.sym) {
			e.duplicate(s, param.node.Child(1), "the template argument", source.Span{},
				"template argument with the same name has already been defined")
		}
		if n := param.node.Child(2); n.OK() {
			param.init = e.coerce(s, e.bind(n, s), target{param.typ, param.sym.name, n}, nil)
		}
		s.define(param.sym, param)
	}
}

// call is a mention of a class or a multiclass, with its arguments.
type call struct {
	node  syntax.Node
	class *Class
	body  *body  // the class as it was then: it may only have been declared
	args  []expr // by parameter; nil where the default applies
}

// bindArguments checks the arguments of c against t.
func (e *evaluator) bindArguments(c *call, t *template, s *scope, checks argumentChecks) {
	name := c.node.First().Text()
	c.args = e.exprSlab.take(len(t.params))
	wrong := func(at syntax.Node, p Problem) {
		p.Kind, p.Subject = TemplateArguments, name
		failed := e.constant(&unknown{p.Message}, nil)
		if !t.hasMistake || c.node.Len()-1 < len(t.params) {
			failed = e.constant(e.mistake(s, at, p), nil)
		}
		for i := range c.args {
			c.args[i] = failed
		}
	}
	given, count, named := c.node.Len()-1, 0, false
	if given > len(t.params) {
		wrong(c.node, Problem{
			Message: fmt.Sprintf("%s takes %s, but is given %d", name, plural(len(t.params), "template argument"), given),
			Tblgen:  "Too many template arguments",
		})
		return
	}
	for n := c.node.Child(1); n.OK(); n, count = n.Next(), count+1 {
		index, valueNode := count, n
		if n.Kind() == syntax.NamedArg {
			named, valueNode = true, n.Child(1)
			index = slices.IndexFunc(t.params, func(p *variable) bool { return p.sym.name == n.First().Text() })
		} else if named {
			wrong(n, Problem{Message: "an argument of " + name + " without a name follows a named one",
				Tblgen: "Positional argument should be put before named argument"})
			return
		}
		if index < 0 {
			wrong(n.First(), Problem{
				Message: name + " has no template argument " + n.First().Text(), Tblgen: "Argument \"" + n.First().Text() + "\" doesn't exist",
				Suggestion: e.suggest(n.First().Text(), e.symbolsWhere(func(sym *symbol) bool {
					return slices.ContainsFunc(t.params, func(p *variable) bool { return p.sym == sym })
				})),
			})
			return
		}
		param := t.params[index]
		if c.args[index] != nil {
			wrong(n, Problem{Message: "the argument " + param.sym.name + " of " + name + " is given twice",
				Tblgen: "We can only specify the template argument"})
			return
		}
		if c.args[index] = e.bind(valueNode, s); checks.typed {
			wasSound := !isFailed(c.args[index])
			// An argument of the wrong type is often one that is out of place, and then so are those after it.
			if c.args[index] = e.coerce(s, c.args[index], target{param.typ, param.sym.name, valueNode}, param); wasSound && isFailed(c.args[index]) {
				for i := index + 1; i < len(c.args); i++ {
					c.args[i] = c.args[index]
				}
				return
			}
		}
	}
	for i, param := range t.params {
		if c.args[i] == nil && !param.hasDefault() && checks.complete {
			wrong(c.node, Problem{
				Message: fmt.Sprintf("%s is not given its template argument `%s %s`", name, param.typ, param.sym.name),
				Tblgen:  "value not specified for template argument",
				Related: []diag.Label{{Span: param.node.Span().FirstLine(), Text: "declared here, with no default"}},
			})
			return
		}
	}
}

// argumentChecks is what llvm-tblgen does with the arguments in one kind of place.
type argumentChecks struct{ typed, complete bool }

// hasDefault is false for a default of `?`, as in llvm-tblgen.
func (v *variable) hasDefault() bool {
	n := v.node.Child(2)
	return n.OK() && n.Kind() != syntax.Unset
}

// argument returns the text that c gives to param.
func (c *call) argument(param *variable) syntax.Node {
	for i, n := 0, c.node.Child(1); n.OK(); i, n = i+1, n.Next() {
		if n.Kind() != syntax.NamedArg && i == param.index {
			return n
		}
		if n.Kind() == syntax.NamedArg && n.First().Text() == param.sym.name {
			return n.Child(1)
		}
	}
	return c.node
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
