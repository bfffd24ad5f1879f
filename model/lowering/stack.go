package lowering

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// FreeStackPointer is a stack pointer that is not reserved.
type FreeStackPointer struct {
	Name     cppscan.Spelling // as the backend writes it
	NamedAt  source.Span      // in setStackPointerRegisterToSaveRestore
	Reserver *cppscan.Function
	Class    *tdscan.Record // an allocatable class that holds it; nil if none is known to
}

// FreeStackPointerOf returns nil when getReservedRegs names the stack pointer.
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
		if reserved, err := reserves(c, reservers, set, register); reserved || err != nil {
			return nil, err
		}
		return &FreeStackPointer{Name: names[i].Text, NamedAt: names[i].Span, Reserver: reservers[0], Class: allocatableClassOf(c, set, register)}, nil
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

// reserves follows getReservedRegs into its helpers.
func reserves(c *code.Code, reservers []*cppscan.Function, set *td.Root, register *tdscan.Record) (bool, error) {
	var doubt error
	for _, reserver := range reservers {
		trace := c.Trace(reserver, nil)
		doubt = cmp.Or(doubt, trace.Incomplete)
		for _, result := range c.Enter(reserver).Returns() {
			if !result.IsLocal() && result.Ident() != "BitVector" && len(result.Callees(nil)) == 0 {
				doubt = cmp.Or(doubt, c.Unclear(result.Span, "these registers are reserved elsewhere"))
			}
		}
		for _, step := range trace.Steps {
			argument, isReservation := reservation(step)
			if !isReservation || isOptional(step) {
				continue
			}
			values, _ := valuesOf(argument)
			for _, value := range throughGetters(c, values) {
				switch record := set.Record(value.Ident()); {
				case record == register || step.Ident() == "markSuperRegs" && record.IsA("Register") && contains(register, record):
					return true, nil
				case record.IsA("Register") || value.Kind == cppscan.Call && len(c.Definitions(value.Ident())) > 0:
				case mayReach(step, set, register):
					doubt = cmp.Or(doubt, c.Unclear(step.Span, "it is not clear which registers this reserves"))
				}
			}
		}
	}
	return false, doubt
}

// isOptional reports whether a step of getReservedRegs itself depends on the function, the subtarget
// or the user's flags, as the reservation of a stack pointer cannot.
func isOptional(step code.Expr) bool {
	return step.Frame.Call.Node == nil && slices.ContainsFunc(step.Guards(), func(guard code.Expr) bool {
		inLoop := guard.Enclosing(cppscan.Loop) != nil || guard.Enclosing(cppscan.RangeLoop) != nil
		return guard.Kind == cppscan.If && len(guard.Children) == 2 && (!inLoop || strings.Contains(guard.Child(0).Ident(), "Reserved"))
	})
}

// mayReach is false for a loop that counts up from named registers, none of which leads to register.
func mayReach(step code.Expr, set *td.Root, register *tdscan.Record) bool {
	loop := step.Enclosing(cppscan.Loop)
	if loop == nil {
		return true
	}
	family, number := splitNumber(register.Name())
	named := false
	for name := range loop.OfKind(cppscan.Name) {
		if start := set.Record(name.Ident()); start.IsA("Register") {
			startFamily, startNumber := splitNumber(start.Name())
			if named = true; startFamily == family && startNumber <= number || contains(start, register) || contains(register, start) ||
				name.Parent.Text != "+" {
				return true
			}
		}
	}
	return !named
}

func splitNumber(name string) (family string, number int) {
	family = strings.TrimRight(name, "0123456789")
	number, _ = strconv.Atoi(name[len(family):])
	return family, number
}

// reservation returns the register that a step reserves. That is an Other node for a range or a whole set.
func reservation(step code.Expr) (register code.Expr, ok bool) {
	unclear := step.Child(-1)
	switch name := step.Ident(); {
	case step.Kind == cppscan.Assign && step.Child(0).Kind == cppscan.Index:
		return step.Child(0).Child(1), true
	case step.Kind == cppscan.Assign:
		return unclear, step.Text == "|="
	case step.Kind == cppscan.Var:
		value := step.Child(0)
		isForeign := value.Kind == cppscan.Call && value.Ident() != "getNumRegs" && len(value.Callees(nil)) == 0
		return unclear, step.Type.Base() == "BitVector" && (len(step.Children) > 1 || isForeign)
	case name == "set" && len(step.Args()) == 1:
		return step.Arg(0), true
	case name == "markSuperRegs":
		return step.Arg(1), true
	case name == "set" || name == "flip" || name == "setBitsInMask" || name == "setBitsNotInMask":
		return unclear, true
	case step.Kind == cppscan.Call && name != "checkAllSuperRegsMarked" && len(step.Callees(nil)) == 0:
		return unclear, passesSet(step)
	}
	return unclear, false
}

// passesSet reports whether a call is given a variable that its function returns.
func passesSet(call code.Expr) bool {
	return slices.ContainsFunc(call.Frame.Returns(), func(result code.Expr) bool {
		return result.Kind == cppscan.Name && slices.ContainsFunc(call.Args(), func(arg *cppscan.Node) bool { return arg.Text == result.Text })
	})
}

// contains reports whether inner is outer, or one of its sub-registers or aliases.
func contains(outer, inner *tdscan.Record) bool {
	parts, _ := outer.Defs("SubRegs")
	aliases, _ := outer.Defs("Aliases")
	return outer == inner || slices.Contains(aliases, inner) || slices.ContainsFunc(parts, func(part *tdscan.Record) bool { return contains(part, inner) })
}

// allocatableClassOf returns a class that lowering gives to a type, and from which the allocator may take register.
func allocatableClassOf(c *code.Code, set *td.Root, register *tdscan.Record) *tdscan.Record {
	for _, class := range set.Derived("RegisterClass") {
		allocatable, _ := class.Bool("isAllocatable")
		if orders, _ := class.List("AltOrders"); !allocatable || len(orders) > 0 || !c.Mentions(class.Name()+"RegClass") {
			continue
		}
		if members, _ := set.Members(class); len(members) > 1 && slices.Contains(members, register.Name()) {
			return class
		}
	}
	return nil
}
