package lowering

import (
	"cmp"
	"math/big"
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/arch"
	"backendlint/model/cxx"
	"backendlint/model/datalayout"
	"backendlint/model/flow"
	"backendlint/model/patterns"
	"backendlint/model/startup"
	"backendlint/model/td"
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

// Family makes the Targets of one Lowering.
type Family struct {
	*Lowering
	Patterns *patterns.Set
	Selector *Selector // nil while the backend has no Select

	subtargets    *subtargets
	defaults      *defaults
	libcalls      map[*arch.Arch]*libcalls
	idle          map[*cppscan.Node]bool
	tripleAnswers map[tripleQuestion]flow.Values

	allActions  Shared[struct{}, *cpuActions]
	predicates  Shared[*tdscan.Record, flow.Answer]
	answers     Shared[question, flow.Answer]
	conventions Shared[struct{}, []*tdscan.Record]
	outcomes    Shared[question, *Outcome]
}

// question names a hook, or quotes C++, that is run on a node.
type question struct {
	code string
	Node
}

// cpuActions is the Actions of some CPUs, with what has been asked of them.
type cpuActions struct {
	*Actions
	word     Type
	settings map[Key][]*Setting
}

// NewFamily returns an unknown if the records cannot be had.
func NewFamily(l *Lowering) (*Family, error) {
	roots, err := td.Roots(l.Backend)
	if len(roots) == 0 {
		return nil, cmp.Or(err, model.Unknownf("the backend has no TableGen files, and so no patterns"))
	}
	class, root := l.subtargetClass(), roots[0]
	for _, other := range roots {
		if other.Target() != nil && class.DerivesFrom(other.Target().Name()+"GenSubtargetInfo") {
			root = other
			break
		}
	}
	f := &Family{
		Lowering: l, Patterns: patterns.Of(l.Backend, root), subtargets: newSubtargets(l.program, class, root), defaults: defaultsOf(l.Backend),
		libcalls: map[*arch.Arch]*libcalls{}, tripleAnswers: map[tripleQuestion]flow.Values{},
	}
	f.Selector, err = SelectorOf(l.Backend)
	return f, err
}

// subtargetClass returns the class that the constructor is given, or else the backend's only one.
func (l *Lowering) subtargetClass() *cxx.Object {
	leaves := cxx.Leaves(startup.Subtargets(l.Backend))
	for _, constructor := range l.Class.Methods(l.Class.Name) {
		for _, param := range constructor.Params {
			if class := l.program.TypeOf(param.Var).Class(); class.IsOwn() && class.DerivesFrom("TargetSubtargetInfo") {
				return class
			}
		}
	}
	if len(leaves) == 1 {
		return leaves[0]
	}
	return nil
}

// CPUs returns the names that -mcpu takes.
func (f *Family) CPUs() []string {
	var names []string
	for _, processor := range f.Patterns.Root.Derived("Processor") {
		if name, _ := processor.Text("Name"); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// SharesCPUsWith reports whether one list of processors serves two subtarget classes.
func (f *Family) SharesCPUsWith(other *Family) bool {
	return f.Patterns == other.Patterns && f.subtargets.class != other.subtargets.class
}

// Arches returns the architectures whose target machine makes this lowering's subtarget. It holds nil if there is none.
func (f *Family) Arches() []*arch.Arch {
	all := arch.Named(f.Backend)
	if len(all) == 0 {
		return []*arch.Arch{nil}
	}
	own := slices.DeleteFunc(slices.Clone(all), func(a *arch.Arch) bool {
		return f.subtargets.class == nil || !slices.ContainsFunc(startup.MachineOf(f.Backend, a.Target.Object).Methods("getSubtargetImpl"),
			func(getter *cppscan.Function) bool {
				return f.program.Declaration(getter).Type().Class() == f.subtargets.class || f.creates(getter)
			})
	})
	if len(own) == 0 {
		return all
	}
	return own
}

// creates reports whether a function names the subtarget's class as a template argument or a type, as make_unique and new do.
func (f *Family) creates(function *cppscan.Function) bool {
	for node := range f.program.Nodes(function.Decl) {
		names := append(node.Text.Args(), node.Text)
		if (node.Kind == cppscan.Name || node.Kind == cppscan.New) && slices.ContainsFunc(names, func(name cppscan.Spelling) bool {
			return name.Base() == f.subtargets.class.Name
		}) {
			return true
		}
	}
	return false
}

// Target returns nil if the backend refuses the CPU on this architecture, or gives it another lowering.
// The CPU "" is llc's default.
func (f *Family) Target(a *arch.Arch, cpu string) *Target {
	if cpu == "" {
		cpu = f.defaultCPU(a)
	}
	t := &Target{Family: f, Arch: a, reads: new(big.Int), scratch: new(big.Int), differences: map[*subtarget]*big.Int{}}
	if t.subtarget = f.subtargets.construct(t.triple(), cpu); t.subtarget == nil ||
		len(t.subtarget.made) > 0 && !slices.ContainsFunc(t.subtarget.made, f.Class.Inherits) {
		return nil
	}
	if t.CPU = t.subtarget.cpu; a != nil && a.PointerBits() > 0 {
		t.pointer = Integer(a.PointerBits())
	}
	// A CPU that cannot hold this architecture's pointers is meant for the other.
	if t.pointer != "" && !a.HasOneWidth() && t.HasRegisters(t.pointer) == flow.No {
		return nil
	}
	return t
}

// defaultCPU returns the CPU that the target machine takes when it is given none, or "".
func (f *Family) defaultCPU(a *arch.Arch) string {
	const cpuArgument = 3
	if a == nil {
		return ""
	}
	class := startup.MachineOf(f.Backend, a.Target.Object)
	if class == nil || class.Method(class.Name) == nil {
		return ""
	}
	constructor := class.Method(class.Name)
	args := make([]flow.Values, len(constructor.Params))
	for i, param := range constructor.Params {
		if param.Type.Base() == "StringRef" {
			args[i] = flow.Text("")
		}
	}
	cpu := ""
	flow.Walk(f.program, constructor, flow.Options{
		Args: args, Given: a.Given(), Enter: func(g *cppscan.Function) bool { return flow.Small(g) || class.Inherits(f.program.ClassOf(g.Decl)) },
		Stop: func(s *flow.Step) bool {
			isBase := startup.IsBaseCall(f.program, s.Node)
			if name := s.Arg(cpuArgument).One(); isBase && name.Kind == flow.String && f.subtargets.processors[name.Text] != nil {
				cpu = name.Text
			}
			return isBase
		},
	})
	return cpu
}

// Targets returns llc's default for each width of pointer, and then each CPU on the first architecture that takes it.
func (f *Family) Targets(cpus []string) []*Target {
	var targets []*Target
	var arches []*arch.Arch
	add := func(a *arch.Arch, cpu string) bool {
		t := f.Target(a, cpu)
		if t != nil && !slices.ContainsFunc(targets, func(other *Target) bool { return other.Arch == a && other.CPU == t.CPU }) {
			targets = append(targets, t)
		}
		return t != nil
	}
	for _, a := range f.Arches() {
		if !slices.ContainsFunc(arches, func(other *arch.Arch) bool { return other.PointerBits() == a.PointerBits() }) {
			arches = append(arches, a)
			add(a, "")
		}
	}
	for _, cpu := range cpus {
		_ = slices.ContainsFunc(arches, func(a *arch.Arch) bool { return add(a, cpu) })
	}
	return targets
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
		s.Calls("useEmulatedTLS") && !isUsed(s.Frame.Program, "EmulatedTLS")
}

func isUsed(p *cxx.Program, name string) bool {
	for range p.Uses(name) {
		return true
	}
	return false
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
