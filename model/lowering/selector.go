package lowering

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/memo"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/tdscan"
)

// Selector is the C++ around the backend's patterns.
type Selector struct {
	// Hooks holds the Select of each most derived SelectionDAGISel.
	Hooks []*Hook

	backend *model.Backend
	// code is all that the selectors may run, and rewriters what they run before they select.
	code, rewriters map[*cppscan.Decl]bool
	answers         memo.Map[string, bool]
}

// SelectorOf returns nil for a backend that has not begun its Select.
var SelectorOf = model.PerBackend(func(b *model.Backend) (*Selector, error) {
	p, s := cxx.Of(b), &Selector{backend: b}
	classes := p.Subclasses("SelectionDAGISel")
	var methods, rewriters []*cppscan.Decl
	for _, class := range cxx.Leaves(classes) {
		if hook := newHook(b, class, "Select"); hook.Function != nil {
			s.Hooks = append(s.Hooks, hook)
		}
		for _, function := range class.Methods("PreprocessISelDAG") {
			rewriters = append(rewriters, function.Decl)
		}
	}
	if len(s.Hooks) == 0 {
		return nil, nil
	}
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			if !decl.BodySpan.Valid() || decl.Kind != cppscan.FunctionDecl ||
				!slices.ContainsFunc(classes, func(c *cxx.Object) bool { return c.Name == decl.Owner() }) {
				continue
			}
			if methods = append(methods, decl); file.Damage != nil {
				return nil, p.Unclear(file.Damage.Span, file.Damage.What)
			}
		}
	}
	s.code, s.rewriters = flow.GraphOf(b).From(methods...), flow.GraphOf(b).From(rewriters...)
	return s, nil
})

// LooksAt reports whether the selector's C++ names one of the backend's opcodes, other than to create it.
func (s *Selector) LooksAt(opcode string) bool {
	return s.answers.Value(opcode, func() bool {
		scope, name, _ := strings.Cut(opcode, "::")
		return slices.ContainsFunc(usesOf(s.backend, scope, name), func(use *cppscan.Node) bool {
			p := cxx.Of(s.backend)
			return s.code[use.Tree.Decl] && !p.ClassOf(use.Tree.Decl).DerivesFrom("TargetLowering") &&
				(use.Parent == nil || !p.Calls(use.Parent, Creators...))
		})
	})
}

// Preprocesses reports whether PreprocessISelDAG picks out one of LLVM's operations.
func (s *Selector) Preprocesses(op string) bool {
	return len(s.rewriters) > 0 && s.answers.Value(op, func() bool {
		return slices.ContainsFunc(usesOf(s.backend, "ISD", op),
			func(use *cppscan.Node) bool { return s.rewriters[use.Tree.Decl] && IsTested(use) })
	})
}

// HasCase reports whether some Select may treat an opcode in a way of its own.
func (s *Selector) HasCase(op string) bool {
	return slices.ContainsFunc(s.Hooks, func(h *Hook) bool { return h.Dispatch(op).HasCase || h.Dispatch(op).Unknown != nil })
}

// ComplexFunction is the C++ behind a ComplexPattern.
type ComplexFunction struct {
	*cppscan.Function
	// Matched is the index of the parameter that is given the value. Results are the parameters that follow it.
	Matched int
	Results []cppscan.Param
}

// FunctionOf returns nil unless there is just one function that fits a ComplexPattern.
func (s *Selector) FunctionOf(pattern *tdscan.Record) *ComplexFunction {
	if found := s.FunctionsOf(pattern); len(found) == 1 {
		return found[0]
	}
	return nil
}

// FunctionsOf returns those that fit a ComplexPattern: several, if the selector has subclasses.
func (s *Selector) FunctionsOf(pattern *tdscan.Record) []*ComplexFunction {
	name, _ := pattern.Text("SelectFunc")
	count, _ := pattern.Int("NumOperands")
	var found []*ComplexFunction
	for _, function := range cxx.Of(s.backend).Definitions(cppscan.Spelling(name).Base()) {
		first := slices.IndexFunc(function.Params, isResult)
		if first > 0 && s.code[function.Decl] && len(slices.DeleteFunc(slices.Clone(function.Params), isInput)) == int(count) &&
			!slices.ContainsFunc(function.Params[first:first+int(count)], isInput) {
			found = append(found, &ComplexFunction{function, first - 1, function.Params[first : first+int(count)]})
		}
	}
	return found
}

func isResult(param cppscan.Param) bool {
	t, _ := param.Type.Split()
	return t.Ref && !t.Const && param.Type.Base() == "SDValue"
}

func isInput(param cppscan.Param) bool { return !isResult(param) }

func (s *Selector) runComplexPattern(pattern *tdscan.Record, n Node, subtarget flow.Given) flow.Answer {
	function := s.FunctionOf(pattern)
	if function == nil {
		return flow.Maybe
	}
	args, node := make([]flow.Values, function.Matched+1), &nodeAnswers{Node: n}
	if args[function.Matched] = theNode; n.Op == "" {
		args[function.Matched] = register(0, n.Type)
	}
	trace := flow.Walk(cxx.Of(s.backend), function.Function, flow.Options{
		Args: args, Given: firstOf(node.given, subtarget), Enter: func(f *cppscan.Function) bool { return f.Result == "bool" || flow.Small(f) },
	})
	if trace.Incomplete != nil {
		return flow.Maybe
	}
	return trace.Result.Truth()
}

// takes reports whether Select selects a node without the patterns.
func (s *Selector) takes(n Node, subtarget flow.Given) flow.Answer {
	answer := flow.No
	for _, h := range s.Hooks {
		switch dispatch := h.Dispatch(n.Op); {
		case dispatch.Unknown != nil, !dispatch.HasCase && dispatch.Ends == Lowers && !dispatch.isPartial:
			answer = max(answer, flow.Maybe)
		case dispatch.HasCase:
			if outcome := h.Run(n, subtarget, nil); outcome.Ends == Lowers && !outcome.isPartial && outcome.Unknown == nil {
				return flow.Yes
			} else if outcome.Ends != Declines || outcome.ChangesDAG() {
				answer = max(answer, flow.Maybe)
			}
		}
	}
	return answer
}
