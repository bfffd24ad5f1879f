package machine

import (
	"cmp"
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/tdscan"
)

// Registers says which registers the allocator may hand out.
type Registers struct {
	*Code
	// Hook is getReservedRegs, or nil if the backend has none.
	Hook *cppscan.Function
	// Reservations are those of the registers that could be named.
	Reservations []Reservation
	// Doubt is an unknown if any other register may be reserved as well.
	Doubt error
	// Classes are those that lowering gives to a type.
	Classes []*tdscan.Record
}

// Reservation is a register that getReservedRegs sets.
type Reservation struct {
	Register *tdscan.Record
	Step     *flow.Step
	// IsSure says that every function has it reserved.
	IsSure bool
	// WithSupers says that its super-registers go with it, and WithAliases that all that overlaps it may.
	WithSupers, WithAliases bool
}

// RegistersOf returns nil for a backend without records.
func RegistersOf(b *model.Backend) (*Registers, error) { return registersOf(b) }

var registersOf = model.PerBackend(func(b *model.Backend) (*Registers, error) {
	c, err := Of(b)
	if c == nil {
		return nil, err
	}
	r := &Registers{Code: c}
	for _, hook := range c.Hooks("TargetRegisterInfo", "getReservedRegs") {
		r.Hook = cmp.Or(r.Hook, hook)
		r.readReservations(hook)
	}
	if r.Hook == nil {
		r.Doubt = model.Unknownf("there is no getReservedRegs")
	}
	for _, v := range c.Arguments("addRegisterClass", 1) {
		if class := c.RecordOf(v); class.IsA("RegisterClass") && !slices.Contains(r.Classes, class) {
			r.Classes = append(r.Classes, class)
		}
	}
	return r, nil
})

// Hooks returns the own definitions of a method that the most derived subclasses of one of LLVM's classes run.
func (c *Code) Hooks(base, name string) []*cppscan.Function {
	var hooks []*cppscan.Function
	for _, class := range cxx.Leaves(c.Program.Subclasses(base)) {
		for _, hook := range class.Methods(name) {
			if !slices.Contains(hooks, hook) {
				hooks = append(hooks, hook)
			}
		}
	}
	return hooks
}

// Arguments returns all that the backend passes to one of LLVM's functions at a position.
func (c *Code) Arguments(callee string, position int) flow.Values {
	var (
		all    flow.Values
		walked []*cppscan.Decl
	)
	for _, call := range c.Program.CallsOf(callee) {
		values := flow.Eval(c.Program, call.Child(position+1), flow.Options{Enter: flow.Small})
		decl := call.Tree.Decl
		if values.All(flow.Symbol) || decl.Function() == nil {
			all = append(all, values...)
			continue
		}
		for _, caller := range append([]*cppscan.Decl{decl}, flow.GraphOf(c.Program.Backend).Referrers(decl)...) {
			isOpen := caller == decl || slices.ContainsFunc(values,
				func(v *flow.Value) bool { return v.Object.Var() != nil && v.Object.Var().Is(cppscan.Parameter) })
			if !isOpen || slices.Contains(walked, caller) || caller.Function() == nil || !caller.BodySpan.Valid() {
				continue
			}
			walked = append(walked, caller)
			enter := func(f *cppscan.Function) bool { return f.Decl == decl || flow.Small(f) }
			for step := range flow.Walk(c.Program, caller.Function(), flow.Options{Enter: enter}).Calls(callee) {
				all = append(all, step.Arg(position)...)
			}
		}
	}
	return all
}

// IsReserved says whether getReservedRegs sets a register. It is Maybe if that depends on the function, or is not known.
func (r *Registers) IsReserved(register *tdscan.Record) flow.Answer {
	answer := flow.No
	if r.Doubt != nil {
		answer = flow.Maybe
	}
	for _, reservation := range r.Reservations {
		m := r.ISAOf(register)
		switch isSet := reservation.Register == register || reservation.WithSupers &&
			slices.Contains(m.Parts(register), reservation.Register); {
		case isSet && reservation.IsSure:
			return flow.Yes
		case isSet || reservation.WithAliases && m.Overlap(register, reservation.Register):
			answer = flow.Maybe
		}
	}
	return answer
}

// AllocatableClassOf returns one of Classes from which the allocator takes a register unless it is reserved, or nil.
func (r *Registers) AllocatableClassOf(register *tdscan.Record) *tdscan.Record {
	for _, class := range r.Classes {
		allocatable, _ := class.Bool("isAllocatable")
		orders, _ := class.List("AltOrders")
		if members, _ := r.ISAOf(class).Members(class); allocatable && len(orders) == 0 && len(members) > 1 &&
			slices.Contains(members, register.Name()) {
			return class
		}
	}
	return nil
}

func (r *Registers) readReservations(hook *cppscan.Function) {
	p := r.Program
	trace := flow.Walk(p, hook, flow.Options{EnterAt: func(_ *flow.Step, f *cppscan.Function) bool {
		return f.Result.Base() == "BitVector" || flow.Small(f) && f.Result != "bool" ||
			slices.ContainsFunc(f.Params, func(param cppscan.Param) bool { return param.Type.Base() == "BitVector" })
	}})
	r.Doubt = cmp.Or(r.Doubt, trace.Incomplete)
	doubt := func(at *cppscan.Node) {
		r.Doubt = cmp.Or(r.Doubt, p.Unclear(at.Span, "it is not clear which registers this reserves"))
	}
	for _, set := range trace.Result {
		if set.From == nil || !p.Constructs(set.From.Node).Is("BitVector") {
			doubt(cmp.Or(set.Node, p.Body(hook).Node))
		}
	}
	first := len(r.Reservations)
	for _, step := range trace.Steps {
		node := step.Node
		var registers flow.Values
		switch isOnSet := p.ReceiverOfCall(node).Is("BitVector"); {
		case step.Entered:
		case node.Kind == cppscan.Assign && node.Child(0).Kind == cppscan.Index && step.Receiver.One().From != nil:
			registers = step.Receiver.One().From.Arg(0)
		case node.Kind == cppscan.Assign && node.Text == "|=" && p.TypeOf(node.Child(0)).Is("BitVector"),
			p.Constructs(node).Is("BitVector") && len(step.Args) > 1 && !isZero(step.Args[1]):
			doubt(node)
		case node.Kind != cppscan.Call:
		case step.Calls("markSuperRegs"):
			registers = step.Arg(1)
		case isOnSet && step.Calls("set") && len(step.Args) == 1:
			registers = step.Arg(0)
		case isOnSet && step.Calls("reset") && step.When.IsSure():
			r.Reservations = append(r.Reservations[:first], slices.DeleteFunc(r.Reservations[first:], func(earlier Reservation) bool {
				return earlier.Register == r.RecordOf(step.Arg(0).One())
			})...)
		case isOnSet && step.Calls("set", "flip", "setBitsInMask", "setBitsNotInMask"),
			!step.Calls("checkAllSuperRegsMarked", "assert") &&
				slices.ContainsFunc(node.Args(), func(arg *cppscan.Node) bool { return p.TypeOf(arg).Is("BitVector") }):
			doubt(node)
		}
		for _, v := range registers {
			reservation := Reservation{Step: step, IsSure: step.When.IsSure(), WithSupers: step.Calls("markSuperRegs")}
			if !r.reserve(v, reservation, trace) && !isUserChoice(step.When) {
				doubt(node)
			}
		}
	}
}

// reserve adds the registers that a value stands for. It reports false if they are not known.
func (r *Registers) reserve(v *flow.Value, reservation Reservation, trace *flow.Trace) bool {
	v = v.Origin()
	if record := r.RecordOf(v); record.IsA("Register") || record.IsA("RegisterClass") {
		registers := []*tdscan.Record{record}
		if record.IsA("RegisterClass") {
			registers = r.ISAOf(record).MemberRecords(record)
		}
		for _, reservation.Register = range registers {
			r.Reservations = append(r.Reservations, reservation)
		}
		return true
	}
	var sources flow.Values
	switch from := cmp.Or(v.From, declarationOf(v, reservation.Step, trace)); {
	case from == nil:
	case from.Node.Kind == cppscan.Binary && from.Node.Text == "+" && r.RecordOf(from.Arg(0).One()).IsA("Register"):
		return r.reserveNeighbours(r.RecordOf(from.Arg(0).One()), reservation)
	case from.Node.Kind == cppscan.RangeLoop:
		when := reservation.Step.When
		sources = from.Receiver
		reservation.IsSure = !reservation.WithAliases && len(sources) == 1 && r.RecordOf(sources[0]) != nil && when != nil &&
			when.Node == from.Node && when.Outer.IsSure()
	case from.Calls("subregs", "subregs_inclusive", "superregs", "superregs_inclusive", "sub_and_superregs_inclusive", "getSubReg"),
		r.Program.Constructs(from.Node).Is("MCSubRegIterator", "MCSuperRegIterator", "MCRegAliasIterator"):
		sources, reservation.WithAliases = from.Arg(0), true
	}
	return len(sources) > 0 && !slices.ContainsFunc(sources, func(source *flow.Value) bool { return !r.reserve(source, reservation, trace) })
}

// reserveNeighbours allows for `X::R8 + N`, which may be any register that is in a class with the first.
func (r *Registers) reserveNeighbours(first *tdscan.Record, reservation Reservation) bool {
	m := r.ISAOf(first)
	reservation.IsSure = false
	if slices.ContainsFunc(r.Reservations, func(other Reservation) bool { return other.Step.Node == reservation.Step.Node }) {
		return true // an earlier round of the loop has added them
	}
	before := len(r.Reservations)
	for _, class := range m.Own("RegisterClass") {
		members := m.MemberRecords(class)
		if !slices.Contains(members, first) {
			continue
		}
		for _, reservation.Register = range members {
			r.Reservations = append(r.Reservations, reservation)
		}
	}
	return len(r.Reservations) > before
}

// declarationOf returns the step that declared the variable of a loop, whose value the loop has made Opaque.
func declarationOf(v *flow.Value, use *flow.Step, trace *flow.Trace) *flow.Step {
	for _, step := range slices.Backward(trace.Steps[:slices.Index(trace.Steps, use)]) {
		if v.Node != nil && step.Node == v.Node.Local {
			return step
		}
	}
	return nil
}

// isUserChoice reports whether a reservation is made only for the registers that a test picks, as for -ffixed-r5.
func isUserChoice(when *flow.Condition) bool {
	for inner := range when.All() {
		if !inner.Assumed {
			from := cmp.Or(inner.Subject, &flow.Value{}).From
			return from != nil && from.Node.Kind == cppscan.Call && len(from.Args) == 1 && from.Args[0].All(flow.Opaque) &&
				from.Frame.Program.ReceiverOfCall(from.Node).DerivesFrom("TargetSubtargetInfo")
		}
	}
	return false
}
