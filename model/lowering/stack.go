package lowering

import (
	"cmp"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// FreeStackPointer is a stack pointer that the register allocator may hand out.
type FreeStackPointer struct {
	Name     cppscan.Spelling // as the backend writes it
	NamedAt  source.Span      // in setStackPointerRegisterToSaveRestore
	Reserver *cppscan.Function
	Class    *tdscan.Record // an allocatable class that holds it
}

// FreeStackPointerOf returns nil when getReservedRegs names the stack pointer, or no class holds it.
func FreeStackPointerOf(b *model.Backend) (*FreeStackPointer, error) {
	c := code.Of(b)
	reservers := c.Definitions("getReservedRegs")
	lowerings := Of(b)
	if len(reservers) == 0 || len(lowerings) == 0 {
		return nil, nil
	}
	for _, l := range lowerings {
		for _, argument := range l.Actions().stack {
			names, _ := valuesOf(argument)
			if free, err := freeStackPointer(c, reservers, names); free != nil || err != nil {
				return free, err
			}
		}
	}
	return nil, nil
}

func freeStackPointer(c *code.Code, reservers []*cppscan.Function, names []code.Expr) (*FreeStackPointer, error) {
	names = throughGetters(c, names)
	for _, name := range names {
		if slices.ContainsFunc(reservers, func(f *cppscan.Function) bool { return code.Says(f.Decl, name.Ident()) }) {
			return nil, nil
		}
	}
	i := slices.IndexFunc(names, func(name code.Expr) bool { return name.Kind == cppscan.Name && name.Text.Scope() != "" })
	if i < 0 {
		return nil, c.Unclear(reservers[0].NameSpan, "it is not clear which register is the stack pointer")
	}
	sets, err := td.Roots(c.Backend)
	if err != nil {
		return nil, err
	}
	for _, set := range sets {
		register := set.Record(names[i].Ident())
		if !register.IsA("Register") {
			continue
		}
		reserved, doubt := reservedBy(c, reservers, set)
		if slices.ContainsFunc(reserved, func(other *tdscan.Record) bool { return contains(other, register) || contains(register, other) }) {
			return nil, nil
		}
		class, err := allocatableClassOf(c, set, register)
		if class == nil {
			return nil, err
		}
		if doubt != nil {
			return nil, doubt
		}
		return &FreeStackPointer{Name: names[i].Text, NamedAt: names[i].Span, Reserver: reservers[0], Class: class}, nil
	}
	return nil, nil
}

// throughGetters adds what the backend's getters among names return, and what is assigned to the fields that they return.
func throughGetters(c *code.Code, names []code.Expr) []code.Expr {
	const limit = 32
	for i := 0; i < len(names) && len(names) < limit; i++ {
		switch name := names[i]; {
		case name.Kind == cppscan.Call:
			for _, getter := range c.Definitions(name.Ident()) {
				for _, result := range c.Enter(getter).Returns() {
					names = append(names, result.Values()...)
				}
			}
		case name.Kind == cppscan.Name && name.Text.Scope() == "" && name.Frame.Function != nil:
			for _, constructor := range c.Constructors(name.Frame.Function.Owner()) {
				for assign := range constructor.Body().OfKind(cppscan.Assign) {
					if assign.Child(0).Text == name.Text {
						names = append(names, c.Enter(constructor).At(assign.Child(1)).Values()...)
					}
				}
			}
		}
	}
	return names
}

// reservedBy returns the registers that getReservedRegs and its helpers name, and an unknown if they reserve others too.
func reservedBy(c *code.Code, reservers []*cppscan.Function, set *td.Root) (reserved []*tdscan.Record, doubt error) {
	for _, reserver := range reservers {
		trace := c.Trace(reserver, nil)
		doubt = cmp.Or(doubt, trace.Incomplete)
		for _, step := range trace.Steps {
			register, reserves := reservation(step)
			if !reserves {
				continue
			}
			values, _ := valuesOf(register)
			for _, value := range throughGetters(c, values) {
				if record := set.Record(value.Ident()); record.IsA("Register") {
					reserved = append(reserved, record)
				} else if value.Kind != cppscan.Call || len(c.Definitions(value.Ident())) == 0 {
					doubt = cmp.Or(doubt, c.Unclear(step.Span, "it is not clear which registers this reserves"))
				}
			}
		}
	}
	return reserved, doubt
}

// reservation returns the register that a step reserves. That is an Other node for a range or a whole set.
func reservation(step code.Expr) (register code.Expr, reserves bool) {
	unclear := step.Child(-1)
	switch name := step.Ident(); {
	case step.Kind == cppscan.Assign && step.Child(0).Kind == cppscan.Index:
		return step.Child(0).Child(1), true
	case step.Kind == cppscan.Assign:
		return unclear, step.Text == "|="
	case step.Kind == cppscan.Var:
		return unclear, step.Type.Base() == "BitVector" && (len(step.Children) > 1 || step.Child(0).Kind == cppscan.Call && step.Child(0).Ident() != "getNumRegs" && len(step.Child(0).Callees(nil)) == 0)
	case name == "set" && len(step.Args()) == 1:
		return step.Arg(0), true
	case name == "markSuperRegs":
		return step.Arg(1), true
	case name == "set" || name == "flip" || name == "setBitsInMask" || name == "setBitsNotInMask":
		return unclear, true
	}
	return unclear, false
}

// contains reports whether inner is outer, or one of its sub-registers or aliases.
func contains(outer, inner *tdscan.Record) bool {
	parts, _ := outer.Defs("SubRegs")
	aliases, _ := outer.Defs("Aliases")
	return outer == inner || slices.Contains(aliases, inner) || slices.ContainsFunc(parts, func(part *tdscan.Record) bool { return contains(part, inner) })
}

// allocatableClassOf returns a class that lowering gives to a type, and from which the allocator may take register.
func allocatableClassOf(c *code.Code, set *td.Root, register *tdscan.Record) (*tdscan.Record, error) {
	for _, class := range set.Derived("RegisterClass") {
		allocatable, _ := class.Bool("isAllocatable")
		if orders, _ := class.List("AltOrders"); !allocatable || len(orders) > 0 || !c.Mentions(class.Name()+"RegClass") {
			continue
		}
		members, err := set.Members(class)
		if err != nil {
			return nil, err
		}
		if len(members) > 1 && slices.Contains(members, register.Name()) {
			return class, nil
		}
	}
	return nil, nil
}
