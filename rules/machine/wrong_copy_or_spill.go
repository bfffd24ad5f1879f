package machine

import (
	"cmp"
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/tdscan"
)

var wrongCopyOrSpill = &rules.Rule{
	ID:    "wrong-copy-or-spill",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A hook that copies, spills or reloads a register does not do so for some class",
		Finds: "For each class that lowering gives to a type, `copyPhysReg`, `storeRegToStackSlot` and `loadRegFromStackSlot` are followed " +
			"with a register of that class. It reports a hook that aborts or builds nothing; one whose instruction cannot hold the " +
			"class; one that never reads its source, never writes its destination, or never names the slot; and a spill that loads, " +
			"a reload that stores, either if it is narrower than the class or has another offset than the other, and a copy that " +
			"loads or changes the value. A class that cannot be copied, by its `CopyCost`, is " +
			"left alone, and so are copies that a later pass picks out. Wrong code is an error.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts when it first has to copy or spill such a register, or silently loses the value.",
		Says: []string{
			"Impossible reg-to-reg copy", "Can't store this register to stack slot", "Can't load this register from stack slot",
		},
		Cure:    "Handle the class, with an instruction that moves the whole register.",
		Example: rules.Example{File: instrInfoFile, Bad: "get(MyISA::STH))", Good: "get(MyISA::STW))"},
	},
	Run: onRegisters(func(p *rules.Pass, r *machine.Registers) error {
		if !r.AllocatesRegisters() {
			return nil
		}
		for _, class := range r.Classes {
			allocatable, _ := class.Bool("isAllocatable")
			members := r.ISAOf(class).MemberRecords(class)
			if cost, _ := class.Int("CopyCost"); !allocatable || cost < 0 || len(members) < 2 {
				continue
			}
			for _, name := range []string{"copyPhysReg", "storeRegToStackSlot", "loadRegFromStackSlot"} {
				var moves []*move
				for _, hook := range r.Hooks("TargetInstrInfo", name) {
					moves = append(moves, newMove(r, hook, class))
				}
				// With one InstrInfo for each subtarget, a class may be for just some of them.
				isHandled := slices.ContainsFunc(moves, func(m *move) bool { return m.walk.Returns && len(m.walk.Visits) > 0 })
				for _, m := range moves {
					if !isHandled || m.walk.Returns && len(m.walk.Visits) > 0 {
						m.check(p)
					}
				}
			}
		}
		return nil
	}),
}

// move is one of the three hooks, called for a register of one class.
type move struct {
	*machine.Registers
	hook  *cppscan.Function
	class *tdscan.Record
	// source, target and slot are the parameters of the hook. It has two of them.
	source, target, slot *cppscan.Node
	walk                 *machine.Walk
}

func newMove(r *machine.Registers, hook *cppscan.Function, class *tdscan.Record) *move {
	m := &move{Registers: r, hook: hook, class: class}
	var registers []*cppscan.Node
	args := make([]flow.Values, len(hook.Params))
	for i, param := range hook.Params {
		switch t := r.Program.TypeOf(param.Var); {
		case t.Is("Register", "MCRegister", "unsigned"):
			registers = append(registers, param.Var)
		case t.Is("int"):
			m.slot = param.Var
		case t.Is("TargetRegisterClass"):
			args[i] = flow.Values{{Kind: flow.Symbol, Text: class.Name() + "RegClass"}}
		}
	}
	switch registers = append(registers, nil, nil); hook.Name {
	case "copyPhysReg":
		m.target, m.source = registers[0], registers[1]
	case "storeRegToStackSlot":
		m.source = registers[0]
	default:
		m.target = registers[0]
	}
	m.walk = r.Follow(hook, flow.Options{Args: args, Given: m.answer, Enter: r.Builds})
	return m
}

// answer tells the hook which classes hold its registers.
func (m *move) answer(step *flow.Step) (flow.Values, bool) {
	asked := m.RecordOf(step.Receiver.One())
	if !asked.IsA("RegisterClass") || len(step.Args) == 0 {
		return nil, false
	}
	ours, _ := m.ISAOf(m.class).Members(m.class)
	theirs, err := m.ISAOf(m.class).Members(asked)
	shared := len(slices.DeleteFunc(slices.Clone(ours), func(name string) bool { return !slices.Contains(theirs, name) }))
	isOurs := func(arg flow.Values) bool {
		return isParameter(arg.One(), m.source) || isParameter(arg.One(), m.target)
	}
	switch {
	case err != nil:
	case step.Calls("contains") && !slices.ContainsFunc(step.Args, func(arg flow.Values) bool { return !isOurs(arg) }),
		step.Calls("hasSubClassEq") && step.Arg(0).One().Text == m.class.Name()+"RegClass" && (shared == 0 || asked == m.class):
		return flow.Bool(shared > 0), shared == 0 || shared == len(ours)
	}
	return nil, false
}

func (m *move) check(p *rules.Pass) {
	if m.walk.Incomplete != nil {
		p.Skip(m.walk.Incomplete)
		return
	}
	finding := diag.Finding{Subject: m.hook.Name, Members: []string{m.class.Name()}, At: diag.Label{Span: m.hook.NameSpan}}
	class := m.class.Name()
	if m.slot == nil && len(m.walk.Visits) == 0 && m.isCopiedByPass() {
		return
	}
	if abort := m.walk.Abort(); abort != nil {
		finding.Subject += " aborts"
		finding.Message, finding.At.Span = fmt.Sprintf("%s aborts for a register of %s", m.hook.Name, class), abort.Node.Child(0).Span
		finding.Related = []diag.Label{{Span: m.class.Span(), Text: "the allocator hands out these registers"}}
		finding.Consequence, finding.Help = "llc would abort when it first needs that", "add a case for "+class+"RegClass"
		report(p, finding)
		return
	}
	problem, b := m.problem()
	if problem == "" {
		return
	}
	finding.Level, finding.Message = diag.Error, m.hook.Name+" "+problem
	finding.Consequence, finding.Help = "llc would silently lose the value of the register", "build an instruction that moves all of a "+class
	if b != nil {
		finding.At.Span, finding.Related = placeOf(b), recordLabel(b.Desc)
	}
	report(p, finding)
}

// isCopiedByPass reports whether a pass after register allocation may replace the copies of the class by itself.
func (m *move) isCopiedByPass() bool {
	for _, function := range m.Expanders() {
		if m.Reaches(function, "MachineInstr::isCopy") != nil && slices.ContainsFunc(m.Classes, func(class *tdscan.Record) bool {
			return !m.cannotHold(class) && isUsedFrom(m.Registers, function, class.Name()+"RegClass")
		}) {
			return true
		}
	}
	return false
}

// problem returns what is wrong with a hook that builds at most one instruction, or "".
func (m *move) problem() (string, *machine.Build) {
	visits := m.walk.Visits
	if len(visits) == 0 && !slices.ContainsFunc(m.walk.Steps, func(s *flow.Step) bool {
		return s.Node.Kind == cppscan.Call && !s.Entered &&
			slices.ContainsFunc(s.Args, func(arg flow.Values) bool { return isParameter(arg.One(), m.hook.Params[0].Var) })
	}) {
		return "builds no instruction for a register of " + m.class.Name(), nil
	}
	if len(visits) != 1 || len(visits[0].Builds) != 1 || !visits[0].When.IsSure() {
		return "", nil
	}
	b := visits[0].Builds[0]
	if !b.IsRight() || len(b.Lists) != 1 || slices.ContainsFunc(b.Lists[0].Explicit,
		func(o machine.Operand) bool { return o.Kind == machine.Any }) {
		return "", nil
	}
	find := func(param *cppscan.Node, isDef flow.Answer) int {
		return slices.IndexFunc(slices.Concat(b.Lists[0].Explicit, b.Lists[0].Implicit), func(o machine.Operand) bool {
			return (o.IsDef == isDef || o.IsDef == flow.Maybe) && o.Kind != machine.Immediate &&
				(o.Values == nil || slices.ContainsFunc(o.Values, func(v *flow.Value) bool {
					return isParameter(v, param) || v.Origin().From != nil
				}))
		})
	}
	name := b.Desc.Name()
	for _, role := range []struct {
		param *cppscan.Node
		isDef flow.Answer
		verb  string
	}{{m.target, flow.Yes, "write"}, {m.source, flow.No, "read"}, {m.slot, flow.No, "name"}} {
		if role.param == nil {
			continue
		}
		i := find(role.param, role.isDef)
		if i < 0 {
			return fmt.Sprintf("builds %s, which does not %s %s", name, role.verb, role.param.Text), b
		}
		if role.param != m.slot && i < len(b.Desc.Operands) && isParameter(b.Lists[0].Explicit[i].Values.One(), role.param) &&
			m.isOnlyHook() && m.cannotHold(b.Desc.Operands[i].Class) {
			return fmt.Sprintf("builds %s for a register of %s, which its $%s cannot hold", name, m.class.Name(), b.Desc.Operands[i].Name), b
		}
	}
	if m.slot != nil {
		return cmp.Or(m.accessProblem(b.Desc), m.offsetProblem(b)), b
	}
	return m.copyProblem(b), b
}

// copyProblem judges a copy by the patterns of its instruction.
func (m *move) copyProblem(b *machine.Build) string {
	set := patterns.Of(m.Program.Backend, b.Desc.ISA.Root)
	if slices.ContainsFunc(set.Rooted("ISD::LOAD"), func(match patterns.Match) bool { return match.Record == b.Desc.Record }) {
		return fmt.Sprintf("builds %s, which loads from memory", b.Desc.Name())
	}
	var source, target *flow.Value
	for _, operand := range b.Lists[0].Explicit {
		if v := operand.Written.One(); isParameter(v, m.source) {
			source = v
		} else if isParameter(v, m.target) {
			target = v
		}
	}
	if source == nil || target == nil {
		return ""
	}
	state := m.NewState(source)
	original := state.Get(source)
	if state.Run(m.walk); state.Get(target).IsUnknown || state.Get(target) == original {
		return ""
	}
	return fmt.Sprintf("builds %s with operands that change the value", b.Desc.Name())
}

// offsetProblem reports a spill or a reload that starts inside its slot, when the other starts at 0.
func (m *move) offsetProblem(b *machine.Build) string {
	other := "storeRegToStackSlot"
	if m.source != nil {
		other = "loadRegFromStackSlot"
	}
	offset, ok := slotOffset(b)
	if !ok || offset == 0 || !m.isOnlyHook() {
		return ""
	}
	for _, hook := range m.Hooks("TargetInstrInfo", other) {
		if visits := newMove(m.Registers, hook, m.class).walk.Visits; len(visits) == 1 {
			if theirs, ok := slotOffset(visits[0].Builds[0]); ok && theirs == 0 {
				return fmt.Sprintf("builds %s with the offset %d, and %s has 0", b.Desc.Name(), offset, other)
			}
		}
	}
	return ""
}

// slotOffset returns the constant after the frame index, if that is the last operand.
func slotOffset(b *machine.Build) (int64, bool) {
	if len(b.Lists) != 1 {
		return 0, false
	}
	operands := b.Lists[0].Explicit
	if n := len(operands); n >= 2 && operands[n-2].Kind == machine.FrameIndex && operands[n-1].Kind == machine.Immediate {
		return operands[n-1].Written.Int()
	}
	return 0, false
}

// isOnlyHook is false with one InstrInfo for each subtarget, where a class may be for another.
func (m *move) isOnlyHook() bool { return len(m.Hooks("TargetInstrInfo", m.hook.Name)) == 1 }

// cannotHold reports whether an operand's class has no register that overlaps one of ours.
func (m *move) cannotHold(class *tdscan.Record) bool {
	target := m.ISAOf(m.class)
	theirs := target.MemberRecords(class)
	return len(theirs) > 0 && !slices.ContainsFunc(target.MemberRecords(m.class), func(ours *tdscan.Record) bool {
		return slices.ContainsFunc(theirs, func(their *tdscan.Record) bool { return target.Overlap(ours, their) })
	})
}

// accessProblem judges a spill or a reload by the pattern of its instruction.
func (m *move) accessProblem(desc *machine.Desc) string {
	wanted, other := "ISD::LOAD", "ISD::STORE"
	if m.source != nil {
		wanted, other = other, wanted
	}
	if m.ComputationOf(desc) != nil {
		return fmt.Sprintf("builds %s, which does not access memory", desc.Name())
	}
	set := patterns.Of(m.Program.Backend, desc.ISA.Root)
	isItsOwn := func(match patterns.Match) bool { return match.Record == desc.Record }
	if slices.ContainsFunc(set.Rooted(other), isItsOwn) {
		return fmt.Sprintf("builds %s, which goes the other way", desc.Name())
	}
	for _, match := range set.Rooted(wanted) {
		for _, check := range match.Source.Checks() {
			memory, _ := check.Record.Def("MemoryVT")
			bits, _ := memory.Int("Size")
			if isItsOwn(match) && memory != nil && bits < typeBits(m.class) {
				return fmt.Sprintf("builds %s, which moves %d of the %d bits of a %s", desc.Name(), bits, typeBits(m.class), m.class.Name())
			}
		}
	}
	return ""
}

// typeBits returns the size of the narrowest type of a class, or 0.
func typeBits(class *tdscan.Record) int64 {
	types, _ := class.Defs("RegTypes")
	var least int64
	for i, t := range types {
		if bits, _ := t.Int("Size"); i == 0 || bits < least {
			least = bits
		}
	}
	return least
}
