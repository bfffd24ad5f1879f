package machine

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/flow"
)

// Creation is a virtual register or a block that the root of a walk creates.
type Creation struct {
	*flow.Step
	IsBlock bool
	// Uses holds the calls that may get it, as their object or an argument, in the order of execution. Entered calls are left out.
	Uses []Use
	// IsStored says that it is put where the walk does not follow it, and IsReturned that the root's caller gets it.
	IsStored, IsReturned bool

	// MayBeReplaced says that the walk changes some operand in place, after the first of Uses.
	MayBeReplaced bool

	holders []*cppscan.Node // the locals that it has been in
}

// Use is a call that gets a Creation.
type Use struct {
	*flow.Step
	// Position is that of the argument, or -1 for the object of a method.
	Position int
	// IsSure says that the argument can be nothing else.
	IsSure bool
	// IsDef says whether the call makes all of a register the result of an instruction. It is No only for a plain read by one.
	IsDef flow.Answer
}

// Value returns the register or the block.
func (c *Creation) Value() *flow.Value { return c.Result.One().Origin() }

// IsFollowed reports whether Uses has every use in the root. The walk forgets a local that a loop assigns.
func (c *Creation) IsFollowed() bool {
	for node := range c.Frame.Program.Nodes(c.Node.Tree.Decl) {
		if node.Kind == cppscan.Label || node.Kind == cppscan.Assign && slices.Contains(c.holders, node.Child(0).Local) &&
			node.EnclosingLoop() != nil && !node.EnclosingLoop().Span.Contains(node.Child(0).Local.Span) {
			return false
		}
	}
	return !c.IsStored
}

// noteCreations adds a step to the creations that it makes or gets.
func (w *walker) noteCreations(step *flow.Step) {
	if step.Node.Kind == cppscan.Call && step.Node.Tree.Decl == w.root.Decl {
		if name := step.Node.Ident(); name == "createVirtualRegister" || name == "CreateMachineBasicBlock" {
			if w.created == nil {
				w.created = map[*flow.Step]*Creation{}
			}
			w.created[step] = &Creation{Step: step, IsBlock: name == "CreateMachineBasicBlock"}
			w.creations = append(w.creations, w.created[step])
			return
		}
	}
	if w.created == nil {
		return
	}
	if step.Node.Kind == cppscan.Call {
		w.noteUses(step, -1, step.Receiver, false)
		if name := step.Node.Ident(); isOperandSetter(name) || name == "substituteRegister" {
			for _, c := range w.creations {
				c.MayBeReplaced = c.MayBeReplaced || len(c.Uses) > 0
			}
		}
	}
	for i, arg := range step.Args {
		w.noteUses(step, i, arg, false)
	}
}

func (w *walker) noteUses(step *flow.Step, position int, values flow.Values, isInList bool) {
	for _, v := range values {
		for _, element := range v.Elements {
			w.noteUses(step, position, element, true)
		}
		c := w.created[v.Origin().From]
		switch node := step.Node; {
		case c == nil:
		case isInList, node.Kind == cppscan.Assign && node.Child(0).Local == nil, node.Kind == cppscan.New,
			node.Kind == cppscan.Var && !step.Result.Has(v), node.Kind == cppscan.Assign && node.Child(0).Local.Is(cppscan.Parameter) &&
				strings.HasSuffix(string(node.Child(0).Local.Type), "&"):
			c.IsStored = true
		case node.Kind == cppscan.Assign:
			c.holders = append(c.holders, node.Child(0).Local)
		case node.Kind == cppscan.Var:
			c.holders = append(c.holders, node)
		case node.Kind == cppscan.Return:
			c.IsReturned = c.IsReturned || step.Frame.Call == nil
		case !step.Entered:
			c.Uses = append(c.Uses, Use{Step: step, Position: position, IsSure: len(values) == 1, IsDef: w.defines(step, position)})
		}
	}
}

// defines says whether a call makes its argument the result of an instruction.
func (w *walker) defines(step *flow.Step, position int) flow.Answer {
	switch name := step.Node.Ident(); {
	case w.forms[step.Node] == BuildMI && position == w.descArgument(step)+1, name == "addDef" && len(step.Args) < 3:
		return flow.Yes
	case name != "addReg" && name != "addUse" || position != 0:
	case len(step.Args) == 1:
		return flow.No
	case len(step.Args) == 2 && w.hasFlag(step.Args[1], "Undef") == flow.No:
		return w.hasFlag(step.Args[1], "Define")
	}
	return flow.Maybe
}
