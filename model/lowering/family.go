package lowering

import (
	"cmp"
	"math/big"
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/arch"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/patterns"
	"backendlint/model/startup"
	"backendlint/model/td"
	"backendlint/tdscan"
)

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
		Args: args, Given: a.Given(),
		Enter: func(g *cppscan.Function) bool { return flow.Small(g) || class.Inherits(f.program.ClassOf(g.Decl)) },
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
