package flow

import (
	"sync"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/cxx"
)

// constant returns the value of a variable that never changes, or else an Opaque one that stands for it.
func (w *walker) constant(o *cxx.Object, at *cppscan.Node) Values {
	if o == nil {
		return w.opaque(at)
	}
	if values, ok := w.constants[o]; ok {
		return w.refine(values)
	}
	w.constants[o] = Values{{Text: o.Name, Object: o, Node: at, id: w.newID()}}
	if isConstant(w.program, o) {
		variable, steps, before, frame, path := o.Var(), len(w.Steps), w.save(), w.frame, w.path
		if w.path = nil; o.Kind != cxx.Local {
			w.frame = w.outermost(o.Decl)
			w.frame.base, w.frame.depth = len(w.slots), frame.depth+1
		}
		if values := w.eval(variable.Child(0)); w.live && (o.Kind == cxx.Local || !values.All(Opaque)) {
			w.constants[o] = values
		}
		w.resume(before)
		w.Steps, w.frame, w.path = w.Steps[:steps], frame, path
	}
	return w.constants[o]
}

// isConstant reports whether a variable has one value, which nothing assigns again.
func isConstant(p *cxx.Program, o *cxx.Object) bool {
	if o == nil || o.Decl != nil && o.Decl.Parent != nil && !o.Decl.Is(cppscan.Static) {
		return false
	}
	variable := o.Var()
	if variable == nil || len(variable.Children) != 1 || variable.Kind != cppscan.Var || variable.Is(cppscan.Parameter) {
		return false
	}
	t := o.Type()
	if variable.Is(cppscan.Direct) && !t.IsScalar() && !isWrapper(t) {
		return false
	}
	if name, _ := variable.Type.Split(); name.Const && (name.Pointers == 0 || o.Kind != cxx.Local || variable.Is(cppscan.Persistent)) {
		return true
	}
	if o.Kind == cxx.Local || !o.IsOwn() {
		return false
	}
	for use := range p.Uses(o.Name) {
		parent := use.Parent
		if parent != nil && parent.Child(0) == use && (parent.Kind == cppscan.Assign || parent.Kind == cppscan.Unary) && p.ObjectOf(use) == o {
			return false
		}
	}
	return t.IsScalar() || isWrapper(t)
}

// integer returns the value of an Int or of an enumerator.
func (v *Value) integer() (int64, bool) {
	if v.Kind != Symbol || v.Object == nil || v.Object.Kind != cxx.Enumerator || v.Object.Decl == nil {
		return v.Int, v.Kind == Int
	}
	n, ok := enumValues(v.Object.Scope)[v.Text]
	return n, ok
}

var enumCache = model.PerBackend(func(*model.Backend) (*enums, error) { return &enums{values: map[*cxx.Object]map[string]int64{}}, nil })

type enums struct {
	mu     sync.RWMutex
	values map[*cxx.Object]map[string]int64
}

// enumValues returns the enumerators whose value can be worked out.
func enumValues(enum *cxx.Object) map[string]int64 {
	cache, _ := enumCache(enum.Program().Backend)
	cache.mu.RLock()
	values := cache.values[enum]
	cache.mu.RUnlock()
	if values == nil {
		values = countEnum(enum, 0)
		cache.mu.Lock()
		cache.values[enum] = values
		cache.mu.Unlock()
	}
	return values
}

func countEnum(enum *cxx.Object, depth int) map[string]int64 {
	values, parsed := map[string]int64{}, enum.Decl.Enum()
	next, known := int64(0), true
	for _, enumerator := range parsed.Enumerators {
		if enumerator.Value != nil {
			next, known = enumExpression(enum, enumerator.Value, values, depth)
		} else if parsed.Partial {
			known = false // enumerators that we do not see may stand before it
		}
		if known {
			values[enumerator.Name] = next
		}
		next++
	}
	return values
}

// enumExpression needs no walker, which would ask for the very values that are being counted.
func enumExpression(enum *cxx.Object, e *cppscan.Node, earlier map[string]int64, depth int) (int64, bool) {
	switch e = e.Uncast(); e.Kind {
	case cppscan.Name:
		if n, ok := earlier[string(e.Text)]; ok {
			return n, true
		}
		if o := enum.Program().ObjectOf(e); o != nil && o.Kind == cxx.Enumerator && o.Decl != nil && o.Scope != enum && depth < 4 {
			n, ok := countEnum(o.Scope, depth+1)[o.Name]
			return n, ok
		}
	case cppscan.Unary:
		if n, ok := enumExpression(enum, e.Child(0), earlier, depth); ok {
			return unaryArithmetic(string(e.Text), n)
		}
	case cppscan.Binary:
		left, ok := enumExpression(enum, e.Child(0), earlier, depth)
		if right, alsoOK := enumExpression(enum, e.Child(1), earlier, depth); ok && alsoOK {
			return arithmetic(string(e.Text), left, right)
		}
	}
	return e.Int()
}

// equals compares two values, if that can be done.
func (v *Value) equals(other *Value) (equal, known bool) {
	if v.Same(other) {
		return true, true
	}
	if v.Kind == String && other.Kind == String {
		return false, true
	}
	a, isInt := v.integer()
	b, otherIsInt := other.integer()
	switch {
	case isInt && otherIsInt:
		return a == b, (a < 0) == (b < 0) || uint32(a) != uint32(b) // ~0U may be written either way
	case v.Kind == Symbol && other.Kind == Symbol:
		return false, !v.isAlias() && !other.isAlias()
	}
	return false, isInt && a == 0 && other.isNeverNull() || otherIsInt && b == 0 && v.isNeverNull()
}

// isAlias reports whether v is an enumerator that is written with a value, which may be another's.
func (v *Value) isAlias() bool {
	if v.Object == nil || v.Object.Kind != cxx.Enumerator || v.Object.Decl == nil {
		return false
	}
	for _, enumerator := range v.Object.Decl.Enum().Enumerators {
		if enumerator.Name == v.Text {
			return enumerator.Value != nil && enumerator.Value.Kind == cppscan.Name && v.Object.Program().ObjectOf(enumerator.Value).IsIn(v.Object.Scope)
		}
	}
	return false
}

func (v *Value) isNeverNull() bool {
	o := v.Object
	return v.Kind == String || v.Kind == Lambda || v.Kind == Symbol && o != nil &&
		(o.Kind != cxx.Enumerator || o.Record != nil && o.Record.InUser() && (o.Record.IsA("Instruction") || o.Record.IsA("Register")))
}
