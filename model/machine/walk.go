package machine

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/flow"
)

// Walk is what one function, with the helpers that were entered, does with instructions.
type Walk struct {
	*flow.Trace
	// Visits and Reads are in the order of execution.
	Visits []*Visit
	Reads  []*Read
	// Creations is empty unless the walk is whole.
	Creations []*Creation
}

// draft is an instruction with the changes that a walk has seen made to it.
type draft struct {
	value *flow.Value
	edits []edit
	// isStored says that a variable has held it, so that a builder which was not followed may be this one.
	isStored bool
}

// walker reads the steps of one trace.
type walker struct {
	*Code
	root    *cppscan.Function
	made    map[*flow.Step]*draft // by the step that gave the instruction
	drafts  []*draft              // the same, in order
	foreign []*draft              // instructions that were made elsewhere
	// written holds the condition under which each constant was first put in a variable, passed or returned.
	written map[*cppscan.Node]*flow.Step
	// touched holds the makers of the operands on which a setter has been called.
	touched map[*flow.Step]bool
	// ranges holds the last run of each call that gives the operands of an instruction, or their number.
	ranges map[*cppscan.Node]*flow.Step
	// aborts holds the calls that never return.
	aborts []edit
	// memory holds the memory operands that are given to what each site makes.
	memory map[*flow.Step][]MemoryOperand
	// created has the creations, by their steps.
	created   map[*flow.Step]*Creation
	creations []*Creation
	// buffers are for the paths of one history after another.
	buffers [2][]path
	// order is the position of the step that is being read.
	order int
	// infers says to work out the opcodes that the walk has not seen named.
	infers bool
}

// Follow walks one function. Without an Enter in the options, it enters the helpers that tell more of an instruction.
func (c *Code) Follow(function *cppscan.Function, options flow.Options) *Walk {
	return c.interpret(function, flow.Walk(c.Program, function, c.complete(options)), false)
}

// complete adds to some options what every walk of instructions needs.
func (c *Code) complete(options flow.Options) flow.Options {
	if enter := options.Enter; enter != nil {
		options.Enter, options.EnterAt = nil, func(s *flow.Step, f *cppscan.Function) bool { return enter(f) || c.isWorthEntering(s, f) }
	} else if options.EnterAt == nil {
		options.EnterAt = c.isWorthEntering
	}
	given := options.Given
	var asked []*flow.Step
	options.Given = func(step *flow.Step) (flow.Values, bool) {
		if given != nil {
			if values, ok := given(step); ok {
				return values, true
			}
		}
		if !c.isFixedForFunction(step) {
			return c.answer(step)
		}
		for _, earlier := range asked {
			if earlier.Node.Ident() == step.Node.Ident() && len(earlier.Result) > 0 {
				return flow.Values{earlier.Result[0].Origin()}, earlier.Result[0].Origin().From == earlier
			}
		}
		asked = append(asked, step)
		return nil, false
	}
	return options
}

// isFixedForFunction reports whether a step asks a predicate of the MachineFunctionInfo, such as the mode of the function.
func (c *Code) isFixedForFunction(step *flow.Step) bool {
	name := step.Node.Ident()
	return step.Node.Kind == cppscan.Call && len(step.Args) == 0 && strings.HasPrefix(name, "is") &&
		c.Program.ReceiverOfCall(step.Node).DerivesFrom("MachineFunctionInfo")
}

// interpret reads from a trace what is done with instructions.
func (c *Code) interpret(function *cppscan.Function, trace *flow.Trace, infers bool) *Walk {
	walk := &Walk{Trace: trace}
	w := &walker{
		Code: c, root: function, infers: infers, made: map[*flow.Step]*draft{}, written: map[*cppscan.Node]*flow.Step{},
		touched: map[*flow.Step]bool{}, ranges: map[*cppscan.Node]*flow.Step{},
	}
	var sites []int
	for i, step := range walk.Steps {
		w.order = i
		w.noteConstants(step)
		w.noteCreations(step)
		if step.Node.Kind == cppscan.Call && c.forms[step.Node] != 0 {
			sites = append(sites, i)
		}
		if read := w.read(step); read != nil {
			walk.Reads = append(walk.Reads, read)
		}
		w.apply(step)
	}
	if walk.Incomplete == nil {
		walk.Creations = w.creations
	} else {
		for _, d := range w.drafts {
			d.edits = append(d.edits, edit{kind: scrambles})
		}
	}
	for _, w.order = range sites {
		if visit := w.visit(walk.Steps[w.order]); visit != nil {
			walk.Visits = append(walk.Visits, visit)
		}
	}
	return walk
}

// answer gives the results of the library's functions that just hand on what is known.
func (c *Code) answer(step *flow.Step) (flow.Values, bool) {
	if step.Node.Kind != cppscan.Call {
		return nil, false
	}
	isMethod := step.Node.Child(0).Kind == cppscan.Member
	switch name := step.Node.Ident(); {
	case isMethod && returnsItsInstruction(name):
		return step.Receiver, anyInstruction(step.Receiver, c.isNew) || c.Program.ReceiverOfCall(step.Node).Is("MachineInstrBuilder")
	case isMethod && name == "getOpcode" && len(step.Receiver) > 0 && !slices.ContainsFunc(step.Receiver, isNoDesc):
		var opcodes flow.Values
		for _, opcode := range opcodesIn(step.Receiver) {
			known := *opcode.Value
			known.When, opcodes = opcode.when, append(opcodes, &known)
		}
		return opcodes, step.Calls("MCInstrDesc::getOpcode")
	case isMethod && name == "find":
		return rowsOf(step.Receiver)
	case !isMethod && (name == "find_if" || name == "lower_bound") && len(step.Args) > 0:
		if table := step.Args[0].One(); table.IsResultOf("begin") && len(table.From.Args) == 1 {
			return rowsOf(table.From.Args[0])
		}
		return rowsOf(step.Args[0])
	}
	return nil, false
}

// rowsOf returns the rows of a constant table, any of which a search may find.
func rowsOf(table flow.Values) (flow.Values, bool) {
	const maxRows = 64 // a larger table has instructions of many shapes, which its other columns tell apart
	var rows flow.Values
	for _, row := range table.One().Elements {
		rows = append(rows, row...)
	}
	return rows, len(rows) <= maxRows && rows.All(flow.List)
}

// FollowAll is Follow for a function with all the helpers that build instructions. It walks each function once.
func (c *Code) FollowAll(function *cppscan.Function) *Walk {
	return c.hooks.Value(function, func() *Walk { return c.Follow(function, flow.Options{Enter: c.Builds}) })
}

func (w *walker) noteConstants(step *flow.Step) {
	if !w.builders[w.root.Decl] && step.Node.Kind == cppscan.Call && !step.Entered {
		return // only an index can matter, which no other call hands on
	}
	for _, arg := range step.Args {
		for _, v := range arg {
			if v.Kind != flow.Opaque && v.Node != nil && step.Node.Span.Contains(v.Node.Span) {
				w.written[v.Node] = step
			}
		}
	}
}

// isSure reports whether a constant does come to a step: it is written there, or every path from where it is written leads there.
func (w *walker) isSure(v *flow.Value, step *flow.Step) bool {
	if v.Node != nil && step.Node.Span.Contains(v.Node.Span) && v.Origin() == v {
		return true
	}
	if v.Origin() != v { // a case label, or the like
		return isSureAfterTest(step.When, v.Origin())
	}
	source := w.written[v.Node]
	// A function that maps one opcode to another has more answers than any one caller can get.
	if source == nil || source.Node.Kind == cppscan.Return && source.Frame.Call != nil && !source.When.IsSureAfter(source.Frame.Call.When) {
		return false
	}
	return step.When.IsSureAfter(source.When.And(v.When))
}

// isSureAfterTest reports whether nothing else has been tested since conditions first confined a subject.
func isSureAfterTest(when *flow.Condition, subject *flow.Value) bool {
	isSure, isAlone := false, true
	for inner := range when.All() {
		isMerge := inner.Subject == nil && inner.Outer != nil && inner.Outer.Node == inner.Node &&
			(inner.Node.Kind == cppscan.Switch || inner.Node.Text == "||")
		switch {
		case inner.Subject != nil && inner.Subject.Same(subject):
			if inner.In {
				isSure = isAlone
			}
		case !inner.Assumed && !isMerge:
			isAlone = false
		}
	}
	return isSure
}

// trusted returns values, unless they come from a caller and the step may be on a path that is not for them.
func (w *walker) trusted(values flow.Values, step *flow.Step) flow.Values {
	if step.Frame.Call != nil && slices.ContainsFunc(values, func(v *flow.Value) bool {
		if v.IsResultOf("createVirtualRegister") {
			return v.Origin().From.Frame != step.Frame
		}
		return v.Kind != flow.Opaque && !w.isSure(v, step)
	}) {
		return nil
	}
	return values
}

// draftOf returns the draft of an instruction, which it starts if need be.
func (w *walker) draftOf(instruction *flow.Value) *draft {
	if w.isNew(instruction) {
		if w.made[instruction.From] == nil {
			w.made[instruction.From] = &draft{value: instruction}
			w.drafts = append(w.drafts, w.made[instruction.From])
		}
		return w.made[instruction.From]
	}
	i := slices.IndexFunc(w.foreign, func(d *draft) bool { return d.value.Same(instruction) })
	if i < 0 {
		i, w.foreign = len(w.foreign), append(w.foreign, &draft{value: instruction})
	}
	return w.foreign[i]
}

// apply notes what one step does to instructions.
func (w *walker) apply(step *flow.Step) {
	node := step.Node
	switch node.Kind {
	case cppscan.Var, cppscan.Assign:
		target := node.Child(0)
		w.eachNew(step.Arg(0), func(d *draft) {
			if d.isStored = true; node.Kind == cppscan.Assign &&
				(target.Local == nil || target.Local.Is(cppscan.Parameter) && step.Frame.Call == nil) {
				d.edits = append(d.edits, edit{step: step, order: w.order, when: step.When, kind: mayAppend})
			}
		})
	case cppscan.Return:
		switch result := w.root.Result.Base(); {
		case step.Frame.Call != nil:
		case result == "MachineInstrBuilder" || result == "MCInstBuilder":
			w.edit(step, step.Result, edit{kind: opens})
		case !w.Program.Declaration(w.root).IsVirtual():
			w.edit(step, step.Result.Flat(), edit{kind: mayAppend})
		}
	case cppscan.Call:
		switch name := node.Ident(); {
		case (name == "BuildMI" || name == "MCInstBuilder") && w.forms[node] != 0:
			w.draftOf(step.Result.One().Origin())
		case name == "addMemOperand" || name == "setMemRefs" || name == "cloneMemRefs" || name == "setNodeMemRefs":
			w.noteMemoryOperand(step)
		case step.Aborts:
			w.aborts = append(w.aborts, edit{step: step, order: w.order, when: step.When})
		case isRangeOfOperands(name):
			w.ranges[node] = step
		case !step.Entered && name != "move" && !w.applyMethod(step):
			w.passOver(step)
		}
	}
}

func (w *walker) eachNew(values flow.Values, visit func(*draft)) {
	anyInstruction(values, func(v *flow.Value) bool {
		if w.isNew(v) {
			visit(w.draftOf(v))
		}
		return false
	})
}

func (w *walker) edit(step *flow.Step, target flow.Values, e edit) {
	held := instructionsIn(target)
	for _, h := range held {
		d := w.draftOf(h.Value)
		if e.step, e.order, e.when = step, w.order, step.When; len(held) > 1 { // with one, the step is sure to be about that
			e.when = step.When.And(h.when)
		}
		d.edits = append(d.edits, e)
	}
}

// applyMethod reports whether a step is a method of a builder, an instruction or an operand that changes operands.
func (w *walker) applyMethod(step *flow.Step) bool {
	if step.Node.Child(0).Kind != cppscan.Member {
		return false
	}
	method := step.Node.Ident()
	_, adds := adders[method]
	switch {
	case adds && w.isInstruction(step):
		e := edit{kind: opens}
		if operands, ok := w.added(step); ok {
			e = edit{kind: appends, operands: operands, copied: w.copiedAround(step)}
		}
		w.edit(step, step.Receiver, e)
		if e.kind == opens || !allImplicit(e.operands) {
			w.allowForStranger(step)
		}
	case method == "removeOperand" || method == "RemoveOperand", method == "erase" && len(step.Args) == 1 && w.isInstruction(step):
		w.edit(step, step.Receiver, edit{kind: removes})
	case (method == "setDesc" || method == "setOpcode") && w.isInstruction(step):
		w.edit(step, step.Receiver, edit{kind: retypes})
	case method == "clear" && w.isInstruction(step):
		w.edit(step, step.Receiver, edit{kind: clears})
	case (method == "insert" || method == "erase" || method == "setOperands" || method == "eraseFromParent") && w.isInstruction(step):
		w.edit(step, step.Receiver, edit{kind: scrambles})
	case isOperandSetter(method):
		for _, operand := range step.Receiver {
			if w.touched[operand.From] = true; operand.IsResultOf("getOperand") {
				w.edit(step, operand.Origin().From.Receiver, edit{kind: changes})
			}
		}
	case w.Program.ReceiverOfCall(step.Node).Is("MachineInstrBuilder") && w.Program.ObjectOf(step.Node.Child(0)) == nil:
		w.edit(step, step.Receiver, edit{kind: opens}) // it may be an adder that is misspelt, or that of a fork
		return false
	default:
		return false
	}
	return true
}

func isOperandSetter(method string) bool {
	return strings.HasPrefix(method, "ChangeTo") ||
		slices.Contains([]string{"setIsDef", "setIsUse", "setImplicit", "setReg", "setImm"}, method)
}

// isInstruction reports whether a method is called on an instruction or its builder.
func (w *walker) isInstruction(step *flow.Step) bool {
	if class := w.Program.ReceiverOfCall(step.Node); class != nil {
		return class.DerivesFrom("MachineInstrBuilder", "MCInstBuilder", "MachineInstr", "MCInst")
	}
	return step.Node.Ident() != "add" && adders[step.Node.Ident()] != Any ||
		step.Node.Ident() == "addOperand" || anyInstruction(step.Receiver, w.isNew)
}

// allowForStranger allows for an instruction that was not followed, and gets an operand, to be one of the new ones.
func (w *walker) allowForStranger(step *flow.Step) {
	if !anyInstruction(step.Receiver, func(v *flow.Value) bool {
		isParameter := v.From == nil && v.Node != nil && v.Node.Is(cppscan.Parameter)
		return !w.isNew(v) && !isParameter && !v.IsResultOf("buildInstr", "buildInstrNoInsert")
	}) {
		return
	}
	isLostBuilder := !step.Calls("addOperand") && !w.wrapsInstruction(step.Receiver)
	e := edit{step: step, order: w.order, when: step.When, kind: mayAppend}
	if isLostBuilder {
		e.kind = opens
	}
	for _, d := range w.drafts {
		isRepeated := len(d.edits) > 0 && d.edits[len(d.edits)-1].kind == e.kind && d.edits[len(d.edits)-1].when == e.when
		if (!isLostBuilder || d.isStored) && !isRepeated {
			d.edits = append(d.edits, e)
		}
	}
}

// wrapsInstruction reports whether a builder was put around an existing instruction.
func (w *walker) wrapsInstruction(builder flow.Values) bool {
	from := builder.One().From
	return from != nil && w.Program.Constructs(from.Node).Is("MachineInstrBuilder")
}

// passOver allows for what a callee that was not entered may do to the instructions that it is given.
func (w *walker) passOver(step *flow.Step) {
	for i, arg := range step.Args {
		anyInstruction(arg, func(v *flow.Value) bool {
			switch isNew := w.isNew(v); {
			case isNew && w.calleeMayEdit(step.Node, i, w.mayEdit):
				w.edit(step, flow.Values{v}, edit{kind: opens})
			case isNew && step.Calls("push_back", "emplace_back"):
				w.edit(step, flow.Values{v}, edit{kind: mayAppend})
			case !isNew && w.mayBeInstruction(step.Node.Child(i+1)) && w.calleeMayEdit(step.Node, i, w.mayEdit):
				w.edit(step, flow.Values{v}, edit{kind: scrambles})
			}
			return false
		})
	}
}

// mayBeInstruction is false for an argument whose type shows that it gives no hold of an instruction.
func (w *walker) mayBeInstruction(arg *cppscan.Node) bool {
	t := w.Program.TypeOf(arg)
	return t == nil || t.Is("MachineInstr", "MCInst", "MachineInstrBuilder", "MachineInstrBundleIterator", "ilist_iterator") &&
		(!t.Const || t.Is("MachineInstrBuilder"))
}
