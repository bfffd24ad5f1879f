package machine

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/rules"
)

var wrongBranchHook = &rules.Rule{
	ID:    "wrong-branch-hook",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "analyzeBranch or insertBranch does not keep to what the other is told",
		Finds: "An `analyzeBranch` that recognizes a conditional branch and never adds to `Cond`, or never gives its block. An " +
			"`insertBranch` that reads more of `Cond` than `analyzeBranch` ever adds. And one that, with no condition, with one, or " +
			"with one and a second block, builds no branch of the right kind to each block.",
		Stage:       rules.CodeGen,
		Consequence: "`-verify-machineinstrs` refuses the function. Without it, block placement silently drops or redirects branches.",
		Says: []string{
			"MBB exits via conditional branch/branch but there's no condition!", "MBB exits via conditional branch/fall-through but …",
			"MBB exits via unconditional branch but …", "MBB exits via unconditional fall-through but …", "MBB has unexpected successors",
		},
		Cure: "`TBB` is where the conditional branch goes, or the only jump. `FBB` is where the jump after it goes. `Cond` holds all " +
			"that `insertBranch` needs to build the conditional branch again.",
		Example: rules.Example{File: instrInfoFile, Bad: "", Good: "    Cond.push_back(Next->getOperand(0));\n"},
	},
	Run: onRegisters(func(p *rules.Pass, r *machine.Registers) error {
		analyzers, inserters := r.Hooks("TargetInstrInfo", "analyzeBranch"), r.Hooks("TargetInstrInfo", "insertBranch")
		if len(analyzers) != 1 || len(inserters) != 1 || len(analyzers[0].Params) < 4 || len(inserters[0].Params) < 4 {
			return nil
		}
		if flow.Walk(r.Program, analyzers[0], flow.Options{Enter: flow.Small}).Result.Truth() == flow.Yes {
			return nil // it never answers, so LLVM leaves the branches as they are
		}
		most, err := checkAnalyzer(p, r, analyzers[0])
		if err != nil || len(p.Findings) > 0 {
			return err
		}
		return checkInserter(p, r, inserters[0], most)
	}),
}

// The positions of the parameters of both hooks.
const (
	takenParam = iota + 1
	otherParam
	conditionParam
)

func reportBranch(p *rules.Pass, hook *cppscan.Function, at source.Span, problem, help string) {
	report(p, diag.Finding{
		Subject:     hook.Name,
		Message:     hook.Name + " " + problem,
		At:          diag.Label{Span: at},
		Consequence: "llc would drop or redirect branches as it lays out the blocks",
		Help:        help,
	})
}

// checkAnalyzer returns how many operands the hook adds to Cond at most, or -1 if they cannot be counted.
func checkAnalyzer(p *rules.Pass, r *machine.Registers, hook *cppscan.Function) (int, error) {
	if r.Program.Body(hook).Partial {
		return 0, r.Program.Unclear(hook.NameSpan, "part of "+hook.Name+" could not be read")
	}
	condition, taken := hook.Params[conditionParam].Var, hook.Params[takenParam].Var
	pushes, isCounted := 0, true
	for _, use := range usesOf(r.Program, hook, conditionParam) {
		switch method := use.Parent.Ident(); {
		case use.Parent.Kind == cppscan.Member && slices.Contains([]string{"clear", "empty", "size"}, method):
		case use.Parent.Kind == cppscan.Member && method == "push_back":
			pushes++
			isCounted = isCounted && use.EnclosingLoop() == nil
		case use.Parent.Kind != cppscan.Index:
			isCounted = false
		}
	}
	trace := flow.Walk(r.Program, hook, flow.Options{Enter: flow.Small})
	for _, step := range trace.Steps {
		branches := r.Expanding(step.When)
		if len(branches) == 0 || slices.ContainsFunc(branches, func(d *machine.Desc) bool { return !isConditional(d) }) {
			continue
		}
		switch {
		case assigns(step, taken) && pushes == 0 && isCounted:
			reportBranch(p, hook, step.Node.Span,
				fmt.Sprintf("gives the block of %s, and adds nothing to %s", branches[0].Name(), condition.Text),
				"add the operands that insertBranch needs")
		case step.Calls("push_back") && isParameter(step.Receiver.One(), condition) && !mayGiveBlock(trace, step, taken):
			reportBranch(p, hook, step.Node.Span, fmt.Sprintf("gives the condition of %s, and not its block", branches[0].Name()),
				"assign the block to "+string(taken.Text))
		}
	}
	if !isCounted || pushes == 0 {
		return -1, nil
	}
	return pushes, nil
}

func isConditional(d *machine.Desc) bool {
	return d.Is("isBranch") && !d.Is("isBarrier") && !d.Is("isIndirectBranch")
}

// mayGiveBlock reports whether TBB may get the block of the instruction whose condition a step adds.
func mayGiveBlock(trace *flow.Trace, push *flow.Step, taken *cppscan.Node) bool {
	return slices.ContainsFunc(trace.Steps, func(step *flow.Step) bool {
		isAboutIt := assigns(step, taken) && step.Arg(0).One().Kind != flow.Int || lends(step, taken)
		return isAboutIt && !step.When.Excludes(push.When)
	})
}

func checkInserter(p *rules.Pass, r *machine.Registers, hook *cppscan.Function, mostOperands int) error {
	condition := hook.Params[conditionParam].Var
	for _, use := range usesOf(r.Program, hook, conditionParam) {
		index := use.Parent
		if n, ok := index.Child(1).Int(); ok && index.Kind == cppscan.Index && mostOperands >= 0 && n >= int64(mostOperands) {
			reportBranch(p, hook, index.Span, fmt.Sprintf("reads %s[%d], and analyzeBranch adds only %d", condition.Text, n, mostOperands),
				"count from 0")
			return nil
		}
	}
	taken, other := flow.Text("TBB"), flow.Text("FBB") // constants that are not null
	for _, c := range []struct {
		scene         string
		isConditional bool
		other         flow.Values
	}{{"with no condition", false, flow.Number(0)}, {"with a condition", true, flow.Number(0)}, {"with two blocks", true, other}} {
		if c.isConditional && mostOperands < 0 && r.Reaches(r.Hooks("TargetInstrInfo", "analyzeBranch")[0], "push_back") == nil {
			break
		}
		args := []flow.Values{takenParam: taken, otherParam: c.other, conditionParam: flow.ListOf()}
		if c.isConditional {
			args[conditionParam] = nil
		}
		walk := r.Follow(hook, flow.Options{Args: args, Enter: r.Builds, Given: func(step *flow.Step) (flow.Values, bool) {
			return flow.Bool(false), step.Calls("empty") && isParameter(step.Receiver.One(), condition)
		}})
		switch {
		case walk.Incomplete != nil:
			return walk.Incomplete
		case !walk.Returns, slices.ContainsFunc(walk.Visits, func(v *machine.Visit) bool { return v.Builds[0].IsWrong() }):
		case !mayBranch(walk, taken[0], c.isConditional):
			reportBranch(p, hook, hook.NameSpan, fmt.Sprintf("%s builds no %s to %s", c.scene, branchKind(c.isConditional),
				hook.Params[takenParam].Var.Text), "build it")
		case c.other[0] == other[0] && !mayBranch(walk, other[0], false):
			reportBranch(p, hook, hook.NameSpan, fmt.Sprintf("%s builds no jump to %s", c.scene, hook.Params[otherParam].Var.Text), "build it")
		}
	}
	return nil
}

func branchKind(isConditional bool) string {
	if isConditional {
		return "conditional branch"
	}
	return "jump"
}

// mayBranch reports whether a walk may build a branch to a block. A jump may be a conditional branch that is always taken,
// and a conditional branch may be one around a jump.
func mayBranch(walk *machine.Walk, block *flow.Value, needsCondition bool) bool {
	hasBlock, hasCondition := false, !needsCondition
	for _, visit := range walk.Visits {
		for _, b := range visit.Builds {
			hasCondition = hasCondition || b.Desc == nil || !b.Desc.Is("isBarrier") || len(b.Desc.Operands) > 1
		}
	}
	for _, step := range walk.Steps {
		hasBlock = hasBlock || step.Node.Kind == cppscan.Call && !step.Entered &&
			slices.ContainsFunc(step.Args, func(arg flow.Values) bool { return arg.Has(block) })
	}
	return hasBlock && hasCondition
}
