package lowering

import (
	"math/big"
	"slices"

	"backendlint/cppscan"
	"backendlint/model/arch"
	"backendlint/model/datalayout"
	"backendlint/model/flow"
	"backendlint/tdscan"
)

// Target is a Lowering on one CPU, as `llc -mtriple=ARCH -mcpu=CPU` has it. The Targets of one
// Family share what they work out, so they are not safe for concurrent use.
type Target struct {
	*Family
	CPU  string
	Arch *arch.Arch // nil if the backend registers none

	subtarget   *subtarget
	pointer     Type
	actions     *cpuActions
	actionReads *big.Int
	// hasActionReads is the last of reads to which actionReads was added.
	hasActionReads *big.Int
	// reads holds the fields that the computation under way has read.
	reads, scratch *big.Int
	differences    map[*subtarget]*big.Int
}

type tripleQuestion struct {
	arch   *arch.Arch
	method string
}

// triple remembers what the methods of Triple say, since every CPU asks the same.
func (t *Target) triple() flow.Given {
	if t.Arch == nil {
		return nil
	}
	given := t.Arch.Given()
	return func(s *flow.Step) (flow.Values, bool) {
		if s.Node.Kind != cppscan.Call || len(s.Args) > 0 || !s.Frame.Program.ReceiverOfCall(s.Node).Is("Triple") {
			return given(s)
		}
		question := tripleQuestion{t.Arch, s.Node.Ident()}
		answer, ok := t.tripleAnswers[question]
		if !ok {
			if answer, ok = given(s); ok {
				t.tripleAnswers[question] = answer
			}
		}
		return answer, ok
	}
}

// Given answers what C++ asks of the subtarget and the triple, in an ordinary function.
func (t *Target) Given() flow.Given {
	return firstOf(t.subtarget.given(t.noteRead), ordinaryFunction, givenTypes(t.pointer), t.triple())
}

func ordinaryFunction(s *flow.Step) (flow.Values, bool) {
	return flow.Bool(false), s.Calls("hasFnAttribute", "hasOptSize", "hasMinSize", "shouldOptForSize", "optForSize", "optForMinSize") ||
		s.Calls("useEmulatedTLS") && !s.Frame.Program.IsUsed("EmulatedTLS")
}

// Actions returns what the constructor says of scalar types on this CPU.
func (t *Target) Actions() *Actions {
	if t.actions == nil {
		if t.idle == nil {
			t.idle = t.Lowering.Actions().idleStatements()
		}
		outer := t.reads
		t.reads = new(big.Int)
		t.actions = t.allActions.Get(t, struct{}{}, func() *cpuActions {
			actions := t.readActions(t.Given(), t.pointer, t.idle)
			return &cpuActions{actions, actions.Word(), map[Key][]*Setting{}}
		})
		t.actionReads, t.reads = t.reads, outer
	}
	if t.hasActionReads != t.reads {
		t.hasActionReads = t.reads.Or(t.reads, t.actionReads)
	}
	return t.actions.Actions
}

// Settings returns one setting for each action that a cell may have, the last to be set first.
func (t *Target) Settings(key Key) []*Setting {
	actions := t.Actions()
	if known, ok := t.actions.settings[key]; ok {
		return known
	}
	deciding, isDecided := actions.Deciding(key)
	if !isDecided {
		deciding = append(deciding, &Setting{Key: key, Action: t.defaults.action(key)})
	}
	var distinct []*Setting
	for _, setting := range deciding {
		if !slices.ContainsFunc(distinct, func(other *Setting) bool { return other.Action == setting.Action }) {
			distinct = append(distinct, setting)
		}
	}
	t.actions.settings[key] = distinct
	return distinct
}

// HasRegisters reports whether a type is legal.
func (t *Target) HasRegisters(of Type) flow.Answer { return t.Actions().HasRegisters(of) }

// Pointer returns the type of a pointer. Where the data layout is not known, it is taken to be the Word.
func (t *Target) Pointer() Type {
	if t.pointer != "" {
		return t.pointer
	}
	t.Actions()
	return t.actions.word
}

// PromotedType returns the type that Promote leads to, or "".
func (t *Target) PromotedType(op string, from Type) Type {
	if to, ok := t.Actions().promotions[Key{Op: op, Type: from}]; ok {
		return map[bool]Type{true: to}[to != AnyType]
	}
	for _, to := range slices.Concat(Integers, Floats) {
		if to.IsFloat() == from.IsFloat() && to.Bits() > from.Bits() && t.HasRegisters(to) == flow.Yes &&
			t.Settings(Key{Op: op, Type: to})[0].Action != Promote {
			return to
		}
	}
	return ""
}

// Holds evaluates Predicate records, and reports whether they all hold.
func (t *Target) Holds(predicates ...*tdscan.Record) flow.Answer {
	answer := flow.Yes
	for _, predicate := range predicates {
		answer = min(answer, t.predicates.Get(t, predicate, func() flow.Answer {
			condition, state := predicate.Text("CondString")
			if state == tdscan.Present && condition == "" {
				return flow.Yes
			} else if t.subtargets.class == nil {
				return flow.Maybe
			}
			class := t.subtargets.class.String()
			params := "const " + class + " *Subtarget, const " + class + " *STI"
			return flow.EvalText(t.program, params, condition, flow.Options{Given: t.Given(), Enter: flow.Small}).Truth()
		}))
		if answer == flow.No {
			break
		}
	}
	return answer
}

// Accepts runs the PredicateCode or the ImmediateCode of a fragment on a node.
func (t *Target) Accepts(code string, n Node) flow.Answer {
	return t.answers.Get(t, question{code, n}, func() flow.Answer {
		params := "SDNode *N, SDValue Op, int64_t Imm"
		if t.subtargets.class != nil {
			params += ", const " + t.subtargets.class.String() + " *Subtarget"
		}
		node, args := &nodeAnswers{Node: n}, []flow.Values{theNode, theNode, nil}
		if n.Value != 0 {
			args[2] = flow.Number(n.SignedValue())
		}
		return flow.EvalText(t.program, params, "[&] {"+code+"\n}()", flow.Options{
			Args: args, Given: firstOf(node.given, t.Given()), Enter: flow.Small,
		}).Truth()
	})
}

// Takes runs the function of a ComplexPattern on a node, or on a value in a register if that has no Op.
func (t *Target) Takes(pattern *tdscan.Record, n Node) flow.Answer {
	return t.answers.Get(t, question{pattern.Name(), n}, func() flow.Answer {
		if t.Selector == nil {
			return flow.Maybe
		}
		return t.Selector.runComplexPattern(pattern, n, t.Given())
	})
}

// Lower returns what LowerOperation or ReplaceNodeResults does with a node.
func (t *Target) Lower(hook *Hook, n Node) *Outcome {
	if n.Op != "LOAD" {
		n.Mode = ""
	}
	n.Value = 0
	return t.outcomes.Get(t, question{hook.Name, n}, func() *Outcome { return hook.Run(n, t.Given(), nil) })
}

// SelectsByHand reports whether Select takes a node without the patterns.
func (t *Target) SelectsByHand(n Node) flow.Answer {
	if t.Selector == nil {
		return flow.Maybe
	}
	if !t.Selector.HasCase(n.Op) {
		return t.Selector.takes(n, nil)
	}
	return t.answers.Get(t, question{"Select", n}, func() flow.Answer { return t.Selector.takes(n, t.Given()) })
}

// MayRewrite reports whether C++ other than Select may replace a node that legalization has left.
func (t *Target) MayRewrite(n Node) bool {
	if n.IsTarget() {
		return t.Combiner.Dispatch(n.Op).HasCase || t.Operation.Dispatch(n.Op).HasCase || t.Selector != nil && t.Selector.LooksAt(n.Op)
	}
	return t.Selector != nil && t.Selector.Preprocesses(n.Op) || t.mayCombine(n)
}

func (t *Target) mayCombine(n Node) bool {
	isRegistered := func(call *flow.Step) bool {
		return slices.ContainsFunc(call.Arg(0).Flat(), func(op *flow.Value) bool { return op.Kind != flow.Symbol || op.Text == n.Op })
	}
	if n.Op == "LOAD" || n.Op == "STORE" { // what combines these only improves on them
		return false
	}
	if !t.Combiner.Dispatch(n.Op).HasCase || !slices.ContainsFunc(t.Actions().Calls("setTargetDAGCombine"), isRegistered) {
		return false
	}
	return n.Operand != "" || !slices.Contains(arithmetic, n.Op) ||
		t.answers.Get(t, question{t.Combiner.Name, n}, func() flow.Answer { return flow.If(t.Combiner.Passes(n, t.Given())) }) == flow.No
}

// Convention returns what LowerReturn does in an ordinary function, LowerFormalArguments in a
// variadic one, or LowerCall with a libcall.
func (t *Target) Convention(hook string) *Outcome {
	return t.outcomes.Get(t, question{code: hook}, func() *Outcome {
		outcome := &Outcome{Hook: hook, HasCase: true}
		if trace := t.WalkConvention(hook, "ExternalSymbolSDNode", t.Given()); trace != nil {
			outcome.read(trace)
			outcome.Creates = append(outcome.Creates, withListedSymbols(trace, outcome.Creates)...)
		} else if lacks, err := Lacks(t.Backend, t.Class, hook); lacks {
			outcome.Ends, outcome.HasCase, outcome.Message = Aborts, false, "Not Implemented"
		} else {
			outcome.Unknown = err
		}
		return outcome
	})
}

// MaxAtomicBits returns the size of the widest atomic operation that AtomicExpand leaves to the backend.
func (t *Target) MaxAtomicBits() (bits int64, isKnown bool) {
	calls := t.Actions().Calls("setMaxAtomicSizeInBitsSupported")
	if len(calls) == 0 {
		return max(0, t.defaults.maxAtomicBits), t.defaults.maxAtomicBits >= 0
	}
	last := calls[len(calls)-1]
	bits, isKnown = last.Arg(0).Int()
	return bits, isKnown && last.When.IsSure()
}

// LimitsJumpTables reports whether the backend has a say in which switch gets a table.
func (t *Target) LimitsJumpTables() bool {
	return t.Overrides("areJTsAllowed", "getMinimumJumpTableEntries", "isSuitableForJumpTable") ||
		len(t.Actions().Calls("setMinimumJumpTableEntries")) > 0
}

// AddsPass reports whether live code creates one of LLVM's passes, by the function that does.
func (l *Lowering) AddsPass(creators ...string) bool {
	return slices.ContainsFunc(l.program.CallsOf(creators...),
		func(call *cppscan.Node) bool { return flow.GraphOf(l.Backend).IsLive(call.Tree.Decl) })
}

// HasPassThatNames reports whether one of the backend's own passes over IR leads to one of LLVM's names.
func (l *Lowering) HasPassThatNames(names ...string) bool {
	var uses []*cppscan.Node
	for _, name := range names {
		uses = slices.AppendSeq(uses, l.program.Uses(name))
	}
	for decl := range flow.GraphOf(l.Backend).To(uses...) {
		if decl.Name == "runOnModule" || decl.Name == "runOnFunction" {
			return true
		}
	}
	return false
}

// HasStackSpace reports whether the stack is in an address space of its own, as on a GPU.
func (t *Target) HasStackSpace() bool {
	if t.Arch == nil {
		return false
	}
	layouts, _ := t.Arch.Layouts()
	return slices.ContainsFunc(layouts, func(text *flow.Value) bool {
		layout, _ := datalayout.Lenient.Parse(text.Text)
		return layout.StackSpace != 0
	})
}
