package machine

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model/flow"
)

// maxPaths is the most lists of operands that are kept for one opcode. With more, the list is open.
const maxPaths = 64

// edit changes the operands of an instruction, if its condition holds.
type edit struct {
	step     *flow.Step
	order    int // of the step in its walk
	when     *flow.Condition
	kind     editKind
	operands []Operand
	// copied is set for copies, and for an append in a loop over the operands of another instruction.
	copied *copied
}

type editKind uint8

const (
	appends   editKind = iota
	copies             // appends the operands of an instruction
	removes            // one operand
	clears             // all operands
	changes            // the kind or the flags of some operand
	retypes            // gives another opcode
	ends               // the same or a clear, after the site: what follows is another instruction's
	repeats            // appends in a loop
	opens              // adds operands that cannot be counted
	mayAppend          // other code gets hold of the instruction
	scrambles          // anything
)

// history is what happens to the operands of the instruction that one site makes, whichever its opcode.
type history struct {
	*walker
	site  *flow.Step
	order int
	start OperandList
	edits []guardedEdit
	// aborts holds the conditions of each call that aborts among the edits.
	aborts [][]guard
	// shared holds the lists once they are known, for the opcodes that no edit can tell apart.
	shared        []OperandList
	isConditional bool
}

// guardedEdit is an edit with those of its conditions that do not hold at the site already, the outermost first.
type guardedEdit struct {
	edit
	conditions []guard
}

// guard is a condition, with the side of an `if` that it leads to, if that is known.
type guard struct {
	*flow.Condition
	side side
	// testsFlag says that it tests a local which is set under the conditions before it.
	testsFlag bool
}

// guardsOf returns the conditions under which a step runs that do not hold at the site already, the outermost first.
func (h *history) guardsOf(step *flow.Step, when *flow.Condition) []guard {
	var guards []guard
	for c := range when.Since(h.site.When) {
		guards = append(guards, guard{c, sideOf(c, step, h.site), testsFlag(c) && c.Outer != h.site.When})
	}
	for i := range guards { // the innermost is the last part of its test
		guards[i].side.isWhole = i == 0 || guards[i-1].side.test != guards[i].side.test || guards[i-1].side.frame != guards[i].side.frame
	}
	slices.Reverse(guards)
	return guards
}

func (w *walker) historyOf(site *flow.Step, start OperandList, edits []edit) *history {
	h := &history{walker: w, site: site, order: w.order, start: start, edits: make([]guardedEdit, 0, len(edits))}
	hasAppended := false
	for _, e := range edits {
		isLater := e.order > h.order
		if e.when != site.When && (site.When.Excludes(e.when) || e.step != nil && flow.AreExclusive(site, e.step, isLater)) ||
			e.kind == retypes && e.step == site {
			continue
		}
		if isLater && (e.kind == retypes || e.kind == clears && hasAppended) {
			e.kind = ends
		}
		hasAppended = hasAppended || isLater && e.kind == appends
		guarded := guardedEdit{e, h.guardsOf(e.step, e.when)}
		if i := slices.IndexFunc(guarded.conditions, isRepetition); i >= 0 && !h.allowForLoop(&guarded, i) {
			continue
		}
		h.edits = append(h.edits, guarded)
		h.isConditional = h.isConditional || len(guarded.conditions) > 0 || guarded.kind == copies
	}
	if h.isConditional {
		// The arm that aborts may be the last of a choice, a few steps after the last edit.
		const slack = 8
		for _, abort := range w.aborts {
			if abort.order > h.order && abort.order < h.edits[len(h.edits)-1].order+slack && !site.When.Excludes(abort.when) &&
				!flow.AreExclusive(site, abort.step, true) {
				h.aborts = append(h.aborts, h.guardsOf(abort.step, abort.when))
			}
		}
	}
	return h
}

// allowForLoop turns an edit under a loop, which is its i-th condition, into one for all rounds. It reports false if that adds nothing.
func (h *history) allowForLoop(e *guardedEdit, i int) bool {
	switch {
	case e.kind == removes || e.kind == clears:
		e.kind = scrambles
	case e.kind != appends || allImplicit(e.operands):
		return true
	case e.copied != nil && e.copied.isImplicit:
		return false
	case e.copied != nil && e.copied.loop == e.conditions[i].Node && len(e.operands) == 1 && h.addsOneEachRound(e, i):
		e.kind = copies
	default:
		e.kind = repeats
	}
	// The test of a counted loop stands just outside it.
	loop := e.conditions[i].Node
	e.conditions = slices.DeleteFunc(e.conditions[:i], func(c guard) bool { return c.Node != nil && loop.Span.Contains(c.Node.Span) })
	return true
}

// addsOneEachRound holds for an append that is sure to run. The lowering to an MCInst may also leave out the implicit operands.
func (h *history) addsOneEachRound(e *guardedEdit, i int) bool {
	isLowering := h.forms[h.site.Node] == MCInst && e.copied.isMachineInstr
	return !slices.ContainsFunc(e.conditions[i+1:], func(c guard) bool { return isRepetition(c) || !c.Assumed && !isLowering })
}

// lists applies the edits on each path that leads through the site, with an opcode that comes there under a condition.
func (h *history) lists(opcodeWhen *flow.Condition) []OperandList {
	if h.dependsOn(opcodeWhen) {
		first := path{OperandList: h.start, when: h.site.When.And(opcodeWhen)}
		for inner := range opcodeWhen.Since(h.site.When) {
			first.chosen = &choice{&guard{Condition: inner}, true, first.chosen}
		}
		return h.follow(first)
	}
	if h.shared == nil {
		h.shared = h.follow(path{OperandList: h.start, when: h.site.When})
	}
	return h.shared
}

// dependsOn reports whether the condition under which an opcode comes to the site can tell anything of an edit.
func (h *history) dependsOn(opcodeWhen *flow.Condition) bool {
	if opcodeWhen == nil || !h.isConditional {
		return false
	}
	for c := range opcodeWhen.Since(h.site.When) {
		isAbout := func(g guard) bool {
			return g.Condition == c || g.Subject != nil && c.Subject != nil && g.Subject.Same(c.Subject)
		}
		for i := range h.edits {
			if h.edits[i].kind == copies || slices.ContainsFunc(h.edits[i].conditions, isAbout) {
				return true
			}
		}
	}
	return false
}

func (h *history) follow(first path) []OperandList {
	first.Explicit = append(make([]Operand, 0, len(first.Explicit)+min(len(h.edits), 8)), first.Explicit...)
	paths, next := h.buffers[0][:0], h.buffers[1]
	paths = append(paths, first)
	defer func() { h.buffers = [2][]path{paths, next} }()
	for i := range h.edits {
		e := &h.edits[i]
		next = next[:0]
		for _, p := range paths {
			if p.hasEnded || e.kind == mayAppend && p.MayGrow || (e.kind == opens || e.kind == repeats) && p.IsOpen && p.copyOf == nil {
				next = append(next, p)
			} else {
				next = h.split(next, p, e.conditions, &e.edit)
			}
		}
		if paths, next = next, paths; len(paths) > maxPaths {
			break
		}
	}
	if len(paths) > 1 && len(paths) <= maxPaths {
		paths = slices.DeleteFunc(paths, func(p path) bool { return slices.ContainsFunc(h.aborts, p.meets) })
	}
	if len(paths) == 0 || len(paths) > maxPaths {
		return []OperandList{{IsOpen: true}}
	}
	lists := make([]OperandList, len(paths))
	for i, p := range paths {
		lists[i] = p.OperandList
	}
	return lists
}

// path is one way through the conditions under which an instruction is changed. It owns the room after its Explicit.
type path struct {
	OperandList
	when *flow.Condition
	// chosen holds the answers to the conditions that were not decided.
	chosen *choice
	// isEdited says that operands have changed since the site.
	isEdited, hasEnded bool
}

type choice struct {
	*guard
	holds   bool
	earlier *choice
}

func (p *path) decides(c *guard) (holds, known bool) {
	for made := p.chosen; made != nil; made = made.earlier {
		switch {
		case made.Condition == c.Condition:
			return made.holds, true
		case c.side.test == nil || made.side.test != c.side.test || made.side.frame != c.side.frame || made.side.isThen == c.side.isThen:
		case !made.holds: // the other side has been ruled out
			return true, true
		case made.side.isWhole:
			return false, true
		}
	}
	return p.when.Decides(c.Condition)
}

// meets reports whether all of some conditions are known to hold on the path.
func (p *path) meets(conditions []guard) bool {
	return !slices.ContainsFunc(conditions, func(c guard) bool {
		holds, known := p.decides(&c)
		return !c.Assumed && (!known || !holds) || known && !holds
	})
}

// testsFlag reports whether a condition is `if (Flag)` or `if (!Flag)`, and follows one that is written before it and
// encloses nothing of it. Those are the conditions under which the flag got its value.
func testsFlag(c *flow.Condition) bool {
	if c.Subject != nil || c.Node == nil || c.Node.Kind != cppscan.Name || c.Node.Local == nil || c.Outer == nil || c.Outer.Node == nil {
		return false
	}
	setter := c.Outer.Node
	for setter.Parent != nil && setter.Kind != cppscan.If && setter.Kind != cppscan.Switch {
		setter = setter.Parent
	}
	return setter.Tree == c.Node.Tree && setter.Span.End <= c.Node.Span.Start && setter.Span.Start > c.Node.Local.Span.Start
}

func isRepetition(c guard) bool {
	return c.Node != nil && (c.IsLoop() || c.Node.Kind == cppscan.Lambda || c.Node.Kind == cppscan.Label)
}

func allImplicit(operands []Operand) bool {
	return !slices.ContainsFunc(operands, func(o Operand) bool { return o.IsImplicit != flow.Yes })
}

// split appends to paths those on which the conditions hold, with the edit made, and those on which they do not.
func (h *history) split(paths []path, p path, conditions []guard, e *edit) []path {
	for i := range conditions {
		c := &conditions[i]
		switch holds, known := p.decides(c); {
		case known && !holds:
			return append(paths, p)
		case known || c.Assumed:
		case e.kind == appends && allImplicit(e.operands), e.kind == mayAppend, e.kind == retypes, e.kind == scrambles,
			e.kind == changes && h.forms[h.site.Node] == SetDesc: // the path without it would tell no more
		default:
			without := p.choose(c, false)
			without.isUnlikely = without.isUnlikely || c.testsFlag
			without.Explicit = slices.Clip(without.Explicit)
			return h.split(append(paths, without), p.choose(c, true), conditions[i+1:], e)
		}
	}
	if e.kind == ends && !p.isEdited && h.forms[h.site.Node] != BuildMI {
		return paths // the site's opcode is overwritten before it matters
	}
	h.change(&p, e)
	return append(paths, p)
}

func (p path) choose(c *guard, holds bool) path {
	if p.chosen = (&choice{c, holds, p.chosen}); c.Subject != nil {
		p.when = p.when.Assuming(c.Condition, holds)
	}
	return p
}

func (h *history) change(p *path, e *edit) {
	if e.step != nil && !p.IsOpen && e.kind >= repeats {
		p.lostAt = e.step.Node
	}
	p.isEdited = p.isEdited || e.order > h.order
	switch e.kind {
	case appends:
		for _, operand := range e.operands {
			p.add(operand)
		}
	case copies:
		h.copyOperands(p, e)
	case removes:
		p.remove(e.step)
	case clears:
		p.OperandList = OperandList{}
	case changes:
		p.Explicit = slices.Clone(p.Explicit)
		for i, operand := range p.Explicit {
			p.Explicit[i] = Operand{IsDef: flow.Maybe, IsImplicit: flow.Maybe, Step: operand.Step, Node: operand.Node}
		}
	case retypes, ends:
		p.IsTentative, p.hasEnded = p.IsTentative || e.kind == ends || h.forms[h.site.Node] == SetDesc, e.kind == ends
	case repeats, opens:
		p.endsInLoop = e.kind == repeats && !p.IsOpen
		p.IsOpen, p.copyOf = true, nil
	case mayAppend:
		p.MayGrow = true
	case scrambles:
		p.OperandList = OperandList{IsOpen: true, lostAt: p.lostAt}
	}
}

func (l *OperandList) add(operand Operand) {
	switch {
	case operand.IsImplicit == flow.Yes:
		l.Implicit = append(slices.Clip(l.Implicit), operand)
	case l.IsOpen:
		l.copyOf = nil
	default:
		l.Explicit = append(l.Explicit, operand)
	}
}

// remove takes out the operand that a step names. Which one that is does not matter if nothing is known of any.
func (l *OperandList) remove(step *flow.Step) {
	at, isKnown := step.Arg(0).Int()
	if !isKnown && !slices.ContainsFunc(l.Explicit, func(o Operand) bool { return o.Kind != Any }) {
		at, isKnown, l.IsTentative = 0, true, true // it may be an implicit one
	}
	switch {
	case isKnown && at >= 0 && at < int64(len(l.Explicit)) && !l.IsOpen:
		l.Explicit = slices.Delete(slices.Clone(l.Explicit), int(at), int(at)+1)
	case isKnown && at >= 0 && !l.IsOpen:
		l.IsTentative = true
	case l.IsOpen:
		*l = OperandList{IsOpen: true, lostAt: l.lostAt}
	default:
		*l = OperandList{IsOpen: true, lostAt: step.Node}
	}
}
