package generated

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/tdscan"
)

// maxFlowDepth bounds the variables, helpers and callers that the name of a CPU is followed through.
const maxFlowDepth = 8

// UnknownCPU is a name that the backend falls back on, and that no Processor record has.
type UnknownCPU struct {
	Name  string
	Uses  []source.Span // the literals
	Known []string
}

// UnknownCPUs follows the CPU that is given to the generated code back to the literals that it may be.
func (m *Model) UnknownCPUs() ([]*UnknownCPU, error) {
	var all []*UnknownCPU
	for _, t := range m.Targets {
		known, isWhole := t.processors()
		for _, literal := range t.defaultCPUs() {
			name := string(literal.Text)
			if name == "" || name == "help" || slices.Contains(known, name) || t.count(name, 1) > 0 && len(t.Derived("ProcessorAlias")) > 0 {
				continue
			}
			if err := t.Incomplete(); err != nil {
				return all, err
			} else if !isWhole {
				return all, model.Unknownf("the name of some Processor is not known")
			}
			i := slices.IndexFunc(all, func(cpu *UnknownCPU) bool { return cpu.Name == name })
			if i < 0 {
				i, all = len(all), append(all, &UnknownCPU{Name: name, Known: known})
			}
			if !slices.Contains(all[i].Uses, literal.Span) {
				all[i].Uses = append(all[i].Uses, literal.Span)
			}
		}
	}
	return all, nil
}

func (t *Target) processors() (names []string, isWhole bool) {
	isWhole = true
	for _, processor := range t.Derived("Processor") {
		name, state := processor.Text("Name")
		names, isWhole = append(names, name), isWhole && state == tdscan.Present
	}
	return names, isWhole
}

func (t *Target) defaultCPUs() []*cppscan.Node {
	if !t.Feeds(subtargetInfo) {
		return nil
	}
	f := &flow{model: t.model}
	f.arguments(t.spell("create<T>MCSubtargetInfoImpl"), "", 1, 0)
	f.arguments(t.spell("<T>GenSubtargetInfo"), "", 1, 0)
	// With no features, the generated method does nothing.
	if u, request := t.included(subtargetInfo, "GET_SUBTARGETINFO_TARGET_DESC"); u != nil && len(t.Derived(featureClass)) > 0 {
		f.arguments(ParseFeatures, expanded(t.Name+"Subtarget", request), 0, 0)
	}
	return f.literals
}

// flow collects the string literals that an argument may be, whatever the order of the statements.
type flow struct {
	model    *Model
	literals []*cppscan.Node
	seen     []*cppscan.Node
}

// arguments follows one argument of each call of a function, in the methods of a class or, for "", anywhere.
func (f *flow) arguments(callee, class string, index, depth int) {
	for _, decl := range f.model.callers(callee) {
		if !decl.BodySpan.Valid() || class != "" && decl.Owner() != class || decl.Function() == nil ||
			!slices.Contains(f.model.certain, decl.File) || !isCode(decl.File, decl.Span) {
			continue
		}
		function := decl.Function()
		roots := function.Initializers
		if !slices.ContainsFunc(roots, func(root *cppscan.Node) bool { return root.Mentions(callee) }) {
			roots = []*cppscan.Node{function.Body().Node}
		}
		for _, root := range roots {
			for call := range root.OfKind(cppscan.Call) {
				if call.Ident() == callee {
					f.follow(f.model.code.Enter(function).At(call).Arg(index), depth)
				}
			}
		}
	}
}

func (f *flow) follow(e code.Expr, depth int) {
	if depth > maxFlowDepth || slices.Contains(f.seen, e.Node) {
		return
	}
	f.seen = append(f.seen, e.Node)
	switch e.Kind {
	case cppscan.String:
		if !e.Frame.Function.File.IsConditional(e.Span) {
			f.literals = append(f.literals, e.Node)
		}
	case cppscan.Ternary:
		f.follow(e.Child(1), depth)
		f.follow(e.Child(2), depth)
	case cppscan.Name:
		f.variable(e, depth+1)
	case cppscan.Call:
		f.call(e, depth+1)
	}
}

func (f *flow) call(e code.Expr, depth int) {
	switch name := e.Ident(); {
	case (name == "string" || name == "StringRef") && len(e.Args()) == 1:
		f.follow(e.Arg(0), depth)
	case name == "str" && e.Node.Child(0).Kind == cppscan.Member:
		f.follow(e.Child(0).Child(0), depth)
	default:
		for _, frame := range e.Callees(nil) {
			for _, value := range frame.Returns() {
				f.follow(value, depth)
			}
		}
	}
}

// variable follows what a function assigns to a name. A literal that the function also compares
// the name with may be replaced before it is used, so it does not count.
func (f *flow) variable(e code.Expr, depth int) {
	start := len(f.literals)
	var compared []cppscan.Spelling
	function := e.Frame.Function
	if e.Enclosing(cppscan.Block) != nil {
		for node := range function.Body().All() {
			isTarget := node.Child(0).Kind == cppscan.Name && node.Child(0).Text == e.Text
			switch {
			case node.Kind == cppscan.Var && node.Text == e.Text && len(node.Children) == 1:
				f.follow(e.Frame.At(node.Child(0)), depth)
			case node.Kind == cppscan.Assign && node.Text == "=" && isTarget && node.Span.Start < e.Span.Start:
				f.follow(e.Frame.At(node.Child(1)), depth)
			case node.Kind == cppscan.Assign && node.Text == "+=" && isTarget:
				f.literals = f.literals[:start]
				return
			case node.Kind == cppscan.Binary && node.Text == "==" && node.Child(1).Kind == cppscan.String:
				compared = append(compared, node.Child(1).Text)
			}
		}
	}
	if i := slices.IndexFunc(function.Params, func(param cppscan.Param) bool { return param.Name == string(e.Text) }); i >= 0 {
		if call := e.Frame.Call; call.Node != nil {
			f.follow(call.Arg(i), depth)
		} else if owner := function.Owner(); owner != "" && owner != function.Name {
			f.arguments(function.Name, owner, i, depth)
		}
	}
	kept := slices.DeleteFunc(f.literals[start:], func(literal *cppscan.Node) bool { return slices.Contains(compared, literal.Text) })
	f.literals = f.literals[:start+len(kept)]
}
