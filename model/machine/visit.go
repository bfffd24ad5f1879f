package machine

import (
	"math"
	"slices"

	"backendlint/cppscan"
	"backendlint/model/flow"
)

// maxPaths is the most lists of operands that are kept for one opcode. With more, the list is open.
const maxPaths = 64

// visit works out the instructions that one step makes. It returns nil for a setOpcode on an instruction from elsewhere.
func (w *walker) visit(step *flow.Step) *Visit {
	v := &Visit{Step: step, Form: w.forms[step.Node], code: w.Code}
	outermost := step
	for outermost.Frame.Call != nil {
		outermost = outermost.Frame.Call
	}
	v.IsExhaustive = step.When.IsSureAfter(outermost.When)

	var (
		opcodes []held
		start   OperandList
		edits   []edit
	)
	switch name := step.Node.Ident(); name {
	case "BuildMI":
		at := w.descArgument(step)
		opcodes, edits = opcodesIn(step.Arg(at)), w.draftOf(step.Result.One().Origin()).edits
		if at == len(step.Args)-2 {
			result := step.Args[at+1]
			start = start.with(Operand{
				Kind: Register, IsDef: flow.Yes, Written: result, Values: w.trusted(result, step), Step: step, Node: step.Node.Child(at + 2),
			})
		}
	case "MCInstBuilder":
		opcodes, edits = alternatives(step.Arg(0)), w.draftOf(step.Result.One().Origin()).edits
	case "setOpcode":
		if !w.isNew(step.Receiver.One()) {
			return nil
		}
		opcodes, edits = alternatives(step.Arg(0)), w.draftOf(step.Receiver.One()).edits
	case "getMachineNode":
		opcodes, start = alternatives(step.Arg(0)), w.nodeOperands(step)
	case "SelectNodeTo":
		opcodes, start = alternatives(step.Arg(1)), w.nodeOperands(step)
	case "setDesc":
		opcodes = opcodesIn(step.Arg(0))
		start, edits = w.operandsBefore(step)
	}
	if slices.ContainsFunc(opcodes, func(opcode held) bool { return opcode.Kind == flow.Symbol }) {
		opcodes = slices.DeleteFunc(opcodes, func(opcode held) bool { return isPlaceholder(opcode.Value) })
	}
	history := historyOf(step, start, edits)
	v.Builds = make([]*Build, len(opcodes))
	for i, opcode := range opcodes {
		build := &Build{Visit: v, Opcode: opcode.Value, Desc: w.DescOf(w.RecordOf(opcode.Value))}
		if v.Builds[i] = build; build.Desc != nil {
			build.IsSure, build.Lists = w.isSure(opcode.Value, step), history.lists(opcode.when)
		}
	}
	return v
}

// isPlaceholder reports whether a value is what a variable holds until it is given an opcode: 0, -1 or nothing.
func isPlaceholder(v *flow.Value) bool {
	return v.Kind == flow.Int && (v.Int <= 0 || v.Int == math.MaxUint32) ||
		v.From != nil && v.From.Node.Kind == cppscan.Var && len(v.From.Args) == 0
}

// descArgument returns which argument of BuildMI is the MCInstrDesc. A destination may follow it.
func (w *walker) descArgument(step *flow.Step) int {
	const withoutPosition, withPosition = 2, 3
	if len(step.Args) <= withPosition || len(step.Args) == withPosition+1 &&
		(step.Arg(withoutPosition)[0].IsResultOf("get", "getDesc") || w.Program.TypeOf(step.Node.Child(withoutPosition+1)).Is("MCInstrDesc")) {
		return withoutPosition
	}
	return withPosition
}

func alternatives(values flow.Values) []held {
	all := make([]held, len(values))
	for i, v := range values {
		all[i] = held{v, v.Taken()}
	}
	return all
}

// opcodesIn looks through TII.get().
func opcodesIn(descs flow.Values) []held {
	var all []held
	for _, desc := range descs {
		if !desc.IsResultOf("get") || len(desc.Origin().From.Args) != 1 {
			all = append(all, held{desc, desc.When})
			continue
		}
		for _, opcode := range alternatives(desc.Origin().From.Args[0]) {
			all = append(all, held{opcode.Value, desc.When.And(opcode.when)})
		}
	}
	return all
}

// operandsBefore returns the operands that setDesc finds on its instruction, of which just the number is known, and the changes to them.
func (w *walker) operandsBefore(step *flow.Step) (OperandList, []edit) {
	instructions, count := instructionsIn(step.Receiver), -1
	if len(instructions) != 1 {
		return OperandList{IsOpen: true}, nil
	}
	instruction := instructions[0].Value
	for _, opcode := range w.OpcodesOf(instruction, step.When) {
		desc := w.DescOf(w.RecordOf(opcode))
		if desc == nil || desc.IsVariadic() || count >= 0 && count != len(desc.Operands) {
			return OperandList{IsOpen: true}, nil
		}
		count = len(desc.Operands)
	}
	// Another handle may be of the same instruction.
	isEditedElsewhere := slices.ContainsFunc(w.foreign, func(d *draft) bool {
		return !d.value.Same(instruction) && slices.ContainsFunc(d.edits,
			func(e edit) bool { return e.kind != changes && !e.when.Excludes(step.When) })
	})
	if count < 0 || w.isNew(instruction) || isEditedElsewhere {
		return OperandList{IsOpen: true}, nil
	}
	edits := slices.DeleteFunc(slices.Clone(w.draftOf(instruction).edits), func(e edit) bool { return e.step == step })
	if step.Frame.Call == nil && !w.Program.Declaration(w.root).IsVirtual() && instruction.From == nil {
		return OperandList{IsOpen: true}, nil // a caller may have begun with it, or go on
	}
	return OperandList{Explicit: slices.Repeat([]Operand{{IsDef: flow.Maybe, Step: step, Node: step.Node}}, count)}, edits
}

// history is what happens to the operands of the instruction that one site makes, whichever its opcode.
type history struct {
	site  *flow.Step
	start OperandList
	edits []guardedEdit
	// shared holds the lists once they are known, for the opcodes that no condition of an edit can tell apart.
	shared        []OperandList
	hasConditions bool
}

// guardedEdit is an edit with those of its conditions that do not hold at the site already, the outermost first.
type guardedEdit struct {
	edit
	conditions []*flow.Condition
}

func historyOf(site *flow.Step, start OperandList, edits []edit) *history {
	h := &history{site: site, start: start}
	for _, e := range edits {
		if site.When.Excludes(e.when) {
			continue
		}
		conditions := slices.Collect(e.when.Since(site.When))
		slices.Reverse(conditions)
		switch {
		case !slices.ContainsFunc(conditions, isRepetition):
		case e.kind == removes:
			e.kind = scrambles
		case e.kind == appends && !allImplicit(e.operands):
			e.kind = opens
		}
		h.edits, h.hasConditions = append(h.edits, guardedEdit{e, conditions}), h.hasConditions || len(conditions) > 0
	}
	return h
}

// lists applies the edits on each path that leads through the site, with an opcode that comes there under a condition.
func (h *history) lists(opcodeWhen *flow.Condition) []OperandList {
	if opcodeWhen != nil && h.hasConditions {
		first := path{OperandList: h.start, when: h.site.When.And(opcodeWhen)}
		for inner := range opcodeWhen.Since(h.site.When) {
			first.chosen = append(first.chosen, choice{inner, true})
		}
		return h.follow(first)
	}
	if h.shared == nil {
		h.shared = h.follow(path{OperandList: h.start, when: h.site.When})
	}
	return h.shared
}

func (h *history) follow(first path) []OperandList {
	paths, next := []path{first}, []path(nil)
	for _, e := range h.edits {
		next = next[:0]
		for _, p := range paths {
			if e.kind == mayAppend && p.MayGrow || e.kind == opens && p.IsOpen {
				next = append(next, p)
			} else {
				next = p.split(next, e.conditions, e.edit)
			}
		}
		if paths, next = next, paths; len(paths) > maxPaths {
			return []OperandList{{IsOpen: true}}
		}
	}
	lists := make([]OperandList, len(paths))
	for i, p := range paths {
		lists[i] = p.OperandList
	}
	return lists
}

// path is one way through the conditions under which an instruction is changed.
type path struct {
	OperandList
	when *flow.Condition
	// chosen holds the answers to the conditions that were not decided.
	chosen []choice
}

type choice struct {
	condition *flow.Condition
	holds     bool
}

func (p path) decides(c *flow.Condition) (holds, known bool) {
	for _, made := range p.chosen {
		if made.condition == c {
			return made.holds, true
		}
	}
	return p.when.Decides(c)
}

func isRepetition(c *flow.Condition) bool {
	return c.Node != nil && (c.IsLoop() || c.Node.Kind == cppscan.Lambda || c.Node.Kind == cppscan.Label)
}

func allImplicit(operands []Operand) bool {
	return !slices.ContainsFunc(operands, func(o Operand) bool { return o.IsImplicit != flow.Yes })
}

// split appends to paths those on which the conditions hold, with the edit made, and those on which they do not.
func (p path) split(paths []path, conditions []*flow.Condition, e edit) []path {
	for i, c := range conditions {
		switch holds, known := p.decides(c); {
		case known && !holds:
			return append(paths, p)
		case known || c.Assumed:
		case e.kind != removes && allImplicit(e.operands): // it adds to no count, so it is taken to happen
		default:
			return p.choose(c, true).split(append(paths, p.choose(c, false)), conditions[i+1:], e)
		}
	}
	p.OperandList = e.applyTo(p.OperandList)
	return append(paths, p)
}

func (p path) choose(c *flow.Condition, holds bool) path {
	p.chosen, p.when = append(slices.Clip(p.chosen), choice{c, holds}), p.when.Assuming(c, holds)
	return p
}

func (e edit) applyTo(list OperandList) OperandList {
	switch e.kind {
	case appends:
		for _, operand := range e.operands {
			list = list.with(operand)
		}
	case opens:
		list.IsOpen = true
	case mayAppend:
		list.MayGrow = true
	case removes:
		at, ok := e.step.Arg(0).Int()
		if !ok || at < 0 || at >= int64(len(list.Explicit)) || list.IsOpen {
			return OperandList{IsOpen: true}
		}
		list.Explicit = slices.Delete(slices.Clone(list.Explicit), int(at), int(at)+1)
	case changes:
		list.Explicit = slices.Clone(list.Explicit)
		for i := range list.Explicit {
			list.Explicit[i] = Operand{IsDef: flow.Maybe, IsImplicit: flow.Maybe, Step: list.Explicit[i].Step, Node: list.Explicit[i].Node}
		}
	case scrambles:
		return OperandList{IsOpen: true}
	}
	return list
}
