package tdscan

import "backendlint/tdscan/syntax"

// symbol is a name, with all that it means at the top level. Defs, which are many, are kept apart.
type symbol struct {
	name       string
	class      *Class
	multiclass *multiclass
	alias      *typ
	global     expr      // a defvar or a defset
	def        *constant // the def of this name, once it has been mentioned
	id         int32
	isField    bool      // some body that is bound declares it
	isLost     bool      // text that could not be evaluated mentions it
	isCounter  bool      // some foreach has it as its variable
	field      *fieldRef // the last reference to it, for reuse
	noSlot     *slot
}

func (e *evaluator) symbol(name string) *symbol {
	sym := e.symbols[name]
	if sym == nil {
		sym = &symbol{name: name, id: int32(len(e.symbols))} //nolint:gosec // MaxSteps keeps them fewer
		e.symbols[name] = sym
	}
	return sym
}

// askedFor is symbol for the few names of fields that rules ask for again and again. The caller must not hold the lock.
func (e *evaluator) askedFor(name string) *symbol {
	hash := len(name)
	if name != "" {
		hash = hash*151 + int(name[0])*37 + int(name[len(name)/2])*11 + int(name[len(name)-1])
	}
	recent := &e.recent[hash%len(e.recent)]
	sym := recent.Load()
	if sym == nil || sym.name != name {
		e.mu.Lock()
		sym = e.symbol(name)
		e.mu.Unlock()
		recent.Store(sym)
	}
	return sym
}

func (s *symbol) mask() uint64 { return 1 << (s.id % wordBits) }

// scope is what a piece of text can see. A body keeps a copy, to be bound later.
type scope struct {
	unit   *unit
	names  *binding
	block  *binding // the part of names from outside the innermost block
	owner  *owner   // whose frame holds the variables declared here
	lets   *setter  // of the enclosing `let ... in`
	body   *body
	name   *variable // NAME of the enclosing multiclass
	damage *unknown  // a syntax error leaves the meaning of this text in doubt

	outermost bool
}

// binding is a link in a list of names, innermost first. One with a body stands for its fields.
type binding struct {
	sym   *symbol
	value expr
	body  *body
	outer *binding
}

func (s *scope) define(sym *symbol, value expr) {
	s.names = &binding{sym: sym, value: value, outer: s.names}
}

func (s *scope) nested() scope {
	inner := *s
	inner.block, inner.outermost = s.names, false
	return inner
}

func (s *scope) definesInBlock(sym *symbol) bool {
	for b := s.names; b != s.block; b = b.outer {
		if b.sym == sym {
			return true
		}
	}
	return false
}

// local returns what sym means in s, leaving aside globals and defs.
func (e *evaluator) local(s *scope, sym *symbol) expr {
	for b := s.names; b != nil; b = b.outer {
		if b.sym == sym {
			return b.value
		}
		if b.body != nil && sym.isField {
			if t := b.body.findSlot(sym); t.decl != nil {
				if sym.field == nil || sym.field.typ != t.decl.typ {
					sym.field = &fieldRef{static: static{typ: t.decl.typ}, sym: sym}
				}
				return sym.field
			}
		}
	}
	return nil
}

// owner is a construct that has a frame each time it runs: a class, def, multiclass or loop.
type owner struct {
	size    int
	counter *symbol // the variable of a foreach
}

// variable is a template argument, a defvar, or the variable of a loop.
type variable struct {
	static
	sym     *symbol
	owner   *owner
	index   int
	init    expr // a defvar's value or an argument's default
	isParam bool
	node    syntax.Node
}

func (o *owner) declare(sym *symbol, t *typ, node syntax.Node) *variable {
	o.size++
	return &variable{static: static{typ: t}, sym: sym, owner: o, index: o.size - 1, node: node}
}

// share returns an expression that computes x once for each frame of the scope's owner.
func (s *scope) share(sym *symbol, x expr, node syntax.Node) expr {
	switch x.(type) {
	case *constant, *variable:
		return x
	}
	v := s.owner.declare(sym, nil, node)
	v.static, v.init = *x.info(), x
	return v
}

// frame holds the variables of one run of an owner. Each is computed when first read.
type frame struct {
	owner  *owner
	up     *frame // the frame of the enclosing text
	vars   []value
	record *Record
	call   *call  // what supplies the template arguments
	caller *frame // and the frame in which it does
	// The frames made for the parents of this body, as a list.
	firstParent, sibling *frame
	clock                int // how many records are defined, as !exists sees it
	isScratch            bool
}

func (e *evaluator) newFrame(o *owner, up *frame, r *Record, clock int) *frame {
	f := e.frameSlab.new()
	f.owner, f.up, f.record, f.clock = o, up, r, clock
	return f
}

func (f *frame) of(o *owner) *frame {
	for f.owner != o {
		f = f.up
	}
	return f
}

func (e *evaluator) store(f *frame, index int, v value) {
	if index >= len(f.vars) { // the top frame grows as statements are read
		size := f.owner.size
		if len(f.vars) > 0 {
			size *= 2
		}
		var vars []value
		if f.isScratch {
			vars = e.scratchValues.take(size)
		} else {
			vars = e.valueSlab.take(size)
		}
		copy(vars, f.vars)
		f.vars = vars
	}
	f.vars[index] = v
}

func (v *variable) eval(e *evaluator, f *frame) value {
	f = f.of(v.owner)
	// What is kept was computed with the record's fields known. The arguments of an instance were not.
	afresh := e.symbolic != nil && f.record == e.symbolic && (f.call != nil || v.init != nil && !v.isParam)
	if !afresh && v.index < len(f.vars) && f.vars[v.index] != nil {
		return f.vars[v.index]
	}
	x, in := v.source(f)
	switch x := x.(type) { // not worth keeping
	case *constant:
		return x.value
	case *variable:
		return x.eval(e, in)
	}
	if why := e.descend(v.node); why != nil {
		return why
	}
	result := x.eval(e, in)
	e.depth--
	if !afresh {
		e.store(f, v.index, result)
	}
	return result
}

// source returns the expression that gives v its value in its frame f, and where that runs.
func (v *variable) source(f *frame) (expr, *frame) {
	if v.isParam && f.call != nil && f.call.args[v.index] != nil {
		return f.call.args[v.index], f.caller
	}
	if v.init == nil {
		return unsetConstant, f
	}
	return v.init, f
}
