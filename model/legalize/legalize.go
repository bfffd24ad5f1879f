// Package legalize predicts what llc would do with an IR construct on one CPU: how LLVM legalizes
// its types and operations, what the backend's lowering makes of it, and what selects the rest.
//
// It models the paths that scalar operations on values in registers take through LLVM's legalizers.
// The oracle holds it to the real llc. Where the backend's C++ is beyond it, the verdict is Unknown.
package legalize

import (
	"cmp"
	"slices"

	"backendlint/internal/source"
	"backendlint/model/flow"
	"backendlint/model/lowering"
)

// Verdict says whether llc compiles something. A greater one is worse.
type Verdict uint8

// The verdicts.
const (
	Works Verdict = iota
	Unknown
	Fails
)

func (v Verdict) String() string { return [...]string{"works", "unknown", "fails"}[v] }

// Means is how something that works is compiled. A greater one costs more.
type Means uint8

// The means.
const (
	Instruction Means = iota
	Expansion
	Libcall
)

func (m Means) String() string { return [...]string{"instruction", "expansion", "libcall"}[m] }

// Step is what becomes of one node. Steps are shared, and must not be changed.
type Step struct {
	Node lowering.Node
	// How is what is done with it: "Expand", "promoted to i32", "Legal and no pattern".
	How     string
	At      source.Span // the backend's line that decides that, if there is one
	Verdict Verdict
	Means   Means
	// Problem is set if this very step fails. Its Verdict is only Unknown if it rests on a guess.
	Problem Problem
	// Message is the backend's own, for Refused and Aborted.
	Message string
	// Needs are the steps that it leads to.
	Needs []*Step

	isGuess bool // a choice on the way was not certain, so no failure under it is
}

// Problem is why a step fails.
type Problem uint8

// The problems.
const (
	Unselected  Problem = iota + 1 // no pattern and no C++ takes the node
	NoLibcall                      // the node is a libcall that is not set
	Aborted                        // a hook has no case for it
	Refused                        // a hook has a case that reports an error
	NoExpansion                    // LLVM cannot expand it as it is told to
)

// Chains returns a path from s to each distinct step that fails for certain.
func (s *Step) Chains() [][]*Step {
	var chains [][]*Step
	seen := map[*Step]bool{}
	var visit func(path []*Step)
	visit = func(path []*Step) {
		step := path[len(path)-1]
		if step.Verdict != Fails || seen[step] {
			return
		}
		if seen[step] = true; step.Problem != 0 {
			chains = append(chains, slices.Clone(path))
		}
		for _, need := range step.Needs {
			visit(append(path, need))
		}
	}
	visit([]*Step{s})
	return chains
}

// Doubt returns a path from s to a step that is unknown, or nil.
func (s *Step) Doubt() []*Step {
	if s.Verdict != Unknown {
		return nil
	}
	if i := slices.IndexFunc(s.Needs, func(need *Step) bool { return need.Verdict == Unknown }); i >= 0 {
		return append([]*Step{s}, s.Needs[i].Doubt()...)
	}
	return []*Step{s}
}

// Legalizer follows nodes for one lowering on one CPU. It is not safe for concurrent use.
type Legalizer struct {
	*lowering.Target
	// CPUs are those for which Survey found all constructs to go the same way, Target's own first.
	CPUs []string

	steps map[lowering.Node]*Step
	// isLazy leaves a hook unread if nothing that it can do would lead to a gap. Only the gaps of such a Legalizer can be trusted.
	isLazy bool
	// createsGap is whether some operation that a hook may create has a gap. It is Maybe until that is asked.
	createsGap flow.Answer
	current    *Step
	candidates map[candidateKey][]candidate // may be shared within a Family
}

// usualSteps is about how many the constructs come to.
const usualSteps = 800

// New returns a Legalizer that has followed nothing yet.
func New(target *lowering.Target) *Legalizer {
	return &Legalizer{
		Target: target, createsGap: flow.Maybe,
		steps: make(map[lowering.Node]*Step, usualSteps), candidates: map[candidateKey][]candidate{},
	}
}

// Compile follows a construct, in a function that takes arguments and returns.
func (l *Legalizer) Compile(c Construct) *Step {
	return l.step(lowering.Node{Op: c.ID}, func() {
		c.build(l)
		l.hook("LowerReturn")
		l.current.isGuess = l.current.isGuess || l.Actions().Incomplete != nil
		if name, _ := c.Name(); l.current.Verdict == Fails && irNames[name] != nil && l.HasPassThatNames(irNames[name]...) {
			l.giveUp("a pass over the IR may rewrite it")
		}
	})
}

// step runs follow once for a node, with a fresh current step. A node that leads to itself, as a
// Custom one may, is taken to end some time.
func (l *Legalizer) step(n lowering.Node, follow func()) *Step {
	if step := l.steps[n]; step != nil {
		return step
	}
	step, outer := &Step{Node: n}, l.current
	l.steps[n], l.current = step, step
	follow()
	if l.current = outer; step.isGuess {
		step.Verdict = min(step.Verdict, Unknown)
	}
	return step
}

// need makes the current step depend on a node.
func (l *Legalizer) need(n lowering.Node) {
	l.depend(l.step(n, func() {
		if !l.legalizeTypes(n) {
			l.legalizeOperation(n)
		}
	}))
}

func (l *Legalizer) depend(need *Step) {
	step := l.current
	if need != step && !slices.Contains(step.Needs, need) {
		step.Needs = append(step.Needs, need)
		step.Verdict, step.Means = max(step.Verdict, need.Verdict), max(step.Means, need.Means)
	}
}

// ops is need for some operations on registers of one type.
func (l *Legalizer) ops(t lowering.Type, ops ...string) {
	for _, op := range ops {
		l.need(lowering.Node{Op: op, Type: t})
	}
}

// constant needs a constant in a register.
func (l *Legalizer) constant(t lowering.Type, value int64) {
	l.need(lowering.Node{Op: "Constant", Type: t, Value: lowBits(value, t)})
}

// byMask needs an operation whose second operand is a constant which may not fit an immediate.
func (l *Legalizer) byMask(t lowering.Type, op string, mask int64) {
	l.need(lowering.Node{Op: op, Type: t, Operand: "Constant", Value: lowBits(mask, t)})
}

func lowBits(value int64, t lowering.Type) int64 { return value & (1<<min(t.Bits(), 64) - 1) }

// byConstant is ops with a small constant as the second operand.
func (l *Legalizer) byConstant(t lowering.Type, ops ...string) {
	for _, op := range ops {
		l.need(lowering.Node{Op: op, Type: t, Operand: "Constant"})
	}
}

func (l *Legalizer) describe(means Means, how string) {
	l.current.Means = max(l.current.Means, means)
	if l.current.How == "" {
		l.current.How = how
	} else {
		l.current.How += ", " + how
	}
}

func (l *Legalizer) fail(problem Problem, how string) {
	l.describe(Instruction, how)
	l.current.Problem, l.current.Verdict = problem, Fails
}

func (l *Legalizer) giveUp(why string) {
	l.describe(Instruction, why)
	l.current.Verdict, l.current.isGuess = max(l.current.Verdict, Unknown), true
}

// action returns the likeliest action. If there may be another, no failure of the current step is certain.
func (l *Legalizer) action(key lowering.Key) lowering.Action {
	settings := l.Settings(key)
	l.current.isGuess = l.current.isGuess || len(settings) > 1
	return settings[0].Action
}

// has reports whether a type is legal, and an operation has one of the actions for it.
func (l *Legalizer) has(op string, t lowering.Type, actions ...lowering.Action) bool {
	return (t == lowering.Other || l.isLegalType(t)) && slices.Contains(actions, l.action(lowering.Key{Op: op, Type: t}))
}

func (l *Legalizer) isLegal(op string, t lowering.Type) bool { return l.has(op, t, lowering.Legal) }

func (l *Legalizer) isLegalOrCustom(op string, t lowering.Type) bool {
	return l.has(op, t, lowering.Legal, lowering.Custom)
}

func (l *Legalizer) isNative(op string, t lowering.Type) bool {
	return l.has(op, t, lowering.Legal, lowering.Custom, lowering.Promote)
}

func (l *Legalizer) isLegalType(t lowering.Type) bool {
	answer := l.HasRegisters(t)
	if answer == flow.Maybe && !l.current.isGuess {
		l.giveUp("it is not known whether " + string(t) + " has registers")
	}
	return answer == flow.Yes
}

// each follows every action that a key may have. Unless they agree, the verdict is Unknown.
func (l *Legalizer) each(key lowering.Key, follow func(lowering.Action)) {
	settings, step := l.Settings(key), l.current
	if len(settings) == 1 {
		step.At = cmp.Or(settings[0].At, step.At)
		follow(settings[0].Action)
		return
	}
	best := Fails
	for _, setting := range settings {
		l.current = &Step{Node: step.Node, At: setting.At}
		if follow(setting.Action); l.current.isGuess {
			l.current.Verdict = min(l.current.Verdict, Unknown)
		}
		choice := l.current
		l.current, best = step, min(best, choice.Verdict)
		l.depend(choice)
	}
	l.describe(Instruction, "its action is not certain")
	step.isGuess = step.isGuess || best != Fails
}

func (l *Legalizer) libcall(name string) {
	switch l.HasLibcall(name) {
	case flow.No:
		l.fail(NoLibcall, "the libcall "+name+" is not set")
	case flow.Maybe:
		l.giveUp("it is not known whether the libcall " + name + " is set")
	default:
		l.describe(Libcall, "a libcall")
		l.hook("LowerCall")
	}
}

// hook depends on what one of the hooks for calls and returns creates.
func (l *Legalizer) hook(name string) {
	if l.maySkipHook(func() {}) {
		return
	}
	step := l.step(lowering.Node{Op: name}, func() { l.follow(l.Convention(name)) })
	if step.Verdict != Works {
		l.depend(step)
	}
}

// custom hands a node to a hook, and runs otherwise if the hook leaves the node to LLVM.
func (l *Legalizer) custom(hook *lowering.Hook, n lowering.Node, otherwise func()) {
	l.describe(Instruction, "Custom")
	if l.maySkipHook(otherwise) {
		return
	}
	switch outcome := l.Lower(hook, n); outcome.Ends {
	case lowering.Declines:
		otherwise()
	case lowering.Keeps:
		l.current.isGuess = l.current.isGuess || outcome.ChangesDAG()
		l.selectNode(n)
	default:
		l.current.Means = max(l.current.Means, Expansion)
		l.follow(outcome)
	}
}

// follow depends on what some C++ creates.
func (l *Legalizer) follow(outcome *lowering.Outcome) {
	switch {
	case outcome.IsAssertion:
		l.current.At = outcome.At
		l.giveUp("it fails an assertion, if llc has them")
		return
	case outcome.Ends == lowering.Aborts:
		l.current.At, l.current.Message = cmp.Or(outcome.At, l.current.At), outcome.Message
		if outcome.HasCase {
			l.fail(Refused, "the backend refuses it")
		} else {
			l.fail(Aborted, outcome.Hook+" has no case for it")
		}
		return
	case outcome.Unknown != nil:
		l.giveUp(outcome.Unknown.Error())
	}
	for call := range outcome.Calls("LowerToTLSEmulatedModel") {
		if call.When.IsSure() {
			l.address("GlobalAddress")
			l.hook("LowerCall")
		}
	}
	for _, created := range outcome.Creates {
		if created.Op == l.current.Node.Op || !created.IsTarget() && created.Type.IsScalar() && l.HasRegisters(created.Type) != flow.Yes {
			continue // the node again, or a step of type legalization, which is followed no further
		}
		step := l.step(created.Node, func() {
			if l.current.At = created.At; created.IsTarget() {
				l.selectNode(created.Node)
			} else {
				l.legalizeOperation(created.Node)
			}
		})
		switch {
		case created.IsSure || step.Verdict == Works:
			l.depend(step)
		// Where a pattern exists, the code may test what its predicates do.
		case step.Verdict == Fails && (!created.IsTarget() || len(l.candidatesFor(created.Node)) == 0):
			l.depend(&Step{Node: created.Node, How: "created on some paths", At: created.At, Verdict: Unknown, Needs: []*Step{step}})
		}
	}
}
