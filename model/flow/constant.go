package flow

import (
	"backendlint/cppscan"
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
	if v.Kind == Symbol {
		return v.Object.Int()
	}
	return v.Int, v.Kind == Int
}

// equals compares two values, if that can be done.
func (v *Value) equals(other *Value) (equal, known bool) {
	if v.Same(other) {
		return true, true
	}
	if v.isRecord() && other.isRecord() { // the common case, in large switches
		return false, true
	}
	if v.Same(Nullopt[0]) && other.isConstant() {
		return other.Kind == Int && other.Int == 0, true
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
		return false, !v.Object.IsSynonym() && !other.Object.IsSynonym()
	}
	return false, isInt && a == 0 && other.isNeverNull() || otherIsInt && b == 0 && v.isNeverNull()
}

func (v *Value) isRecord() bool {
	return v.Kind == Symbol && v.Object != nil && v.Object.Record != nil && v.Object.Decl == nil
}

func (v *Value) isNeverNull() bool {
	o := v.Object
	return v.Kind == String || v.Kind == Lambda || v.Kind == Symbol && o != nil &&
		(o.Kind != cxx.Enumerator || o.Record != nil && o.Record.InUser() && (o.Record.IsA("Instruction") || o.Record.IsA("Register")))
}
