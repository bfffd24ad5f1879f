package lowering

import (
	"regexp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

// selector is the backend's instruction selection: its patterns, and the C++ around them.
type selector struct {
	code    *code.Code
	backend *model.Backend
	files   []*cppscan.File
	// tested holds LLVM's operations that Select, or a helper of it, picks out.
	tested map[string]bool
}

// selectorOf returns nil for a backend that has not begun its Select.
var selectorOf = model.PerBackend(func(b *model.Backend) (*selector, error) {
	c := code.Of(b)
	s := &selector{code: c, backend: b, tested: map[string]bool{}}
	var classes []string
	for _, class := range c.Subclasses("SelectionDAGISel") {
		classes = append(classes, class.Name)
	}
	if !slices.ContainsFunc(classes, func(class string) bool { return len(c.Methods(class, "Select")) > 0 }) {
		return nil, nil
	}
	for _, file := range c.Files {
		if !slices.ContainsFunc(classes, file.Mentions) || !slices.ContainsFunc(file.Decls, func(decl *cppscan.Decl) bool {
			return decl.BodySpan.Valid() && slices.Contains(classes, decl.Owner())
		}) {
			continue
		}
		if file.Damage != nil {
			return nil, c.Unclear(file.Damage.Span, file.Damage.What)
		}
		s.files = append(s.files, file)
		for op := range file.UsesIn("ISD") {
			if !s.tested[op.Text()] && code.IsTested(op) && !isOperandMatcher(file.DeclAt(op)) {
				s.tested[op.Text()] = true
			}
		}
	}
	return s, nil
})

// selectionOf returns the selector with its patterns, or neither.
func selectionOf(b *model.Backend) (*selector, *patterns, error) {
	s, err := selectorOf(b)
	if s == nil {
		return nil, nil, err
	}
	p, err := patternsOf(b)
	return s, p, err
}

// isOperandMatcher tells a ComplexPattern's function, which looks at an operand and selects nothing,
// by its results: references to SDValue.
func isOperandMatcher(decl *cppscan.Decl) bool {
	if decl == nil || !decl.BodySpan.Valid() {
		return false
	}
	head := cppscan.Spell(decl.Span.To(decl.BodySpan.Before()).Text())
	return strings.Contains(strings.ReplaceAll(string(head), "const SDValue&", ""), "SDValue&")
}

// selects reports whether anything selects one of LLVM's operations; narrow may be "".
func (s *selector) selects(op Operation, narrow Type) (bool, error) {
	if s.tested[op.Name] || op.Expands && s.combines(op.Name) {
		return true, nil
	}
	p, err := patternsOf(s.backend)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(p.roots["ISD::"+op.Name], func(m match) bool { return narrow == "" || m.narrow == "" || m.narrow == narrow }) {
		return true, nil
	}
	return false, p.doubt
}

// combines reports whether the backend's combiner has a case for an operation, and so may replace it.
func (s *selector) combines(op string) bool {
	return slices.ContainsFunc(s.code.Named("PerformDAGCombine"), func(decl *cppscan.Decl) bool { return code.Says(decl, op) })
}

// Selects reports whether a pattern or the selector's C++ takes an operation. So it does, for all
// that can be said, in a backend that has no selector yet.
func Selects(b *model.Backend, op Operation) (bool, error) {
	s, err := selectorOf(b)
	if s == nil {
		return err == nil, err
	}
	return s.selects(op, "")
}

// Unselected is a node that the backend creates and nothing selects.
type Unselected struct {
	Name    string // "MyISAISD::CALL"
	Created Creation
	// Record is the name of its SDNode; it is invalid if there is none.
	Record source.Span
	// EndsEveryFunction says that it is the only node that LowerReturn names.
	EndsEveryFunction bool
}

// UnselectedNodes also covers the two nodes that bracket a call, which LLVM leaves to the backend.
func UnselectedNodes(b *model.Backend) ([]Unselected, error) {
	s, p, err := selectionOf(b)
	if p == nil {
		return nil, err
	}
	var found []Unselected
	for _, node := range NodesOf(b).All {
		if p.matches(node.String()) || s.takes(node) {
			continue
		}
		record := p.node(node.String())
		if !node.Declared.Valid() && (record == nil || !GeneratesNodes(b)) {
			continue // the C++ does not compile
		}
		created := node.Created()
		if i := slices.IndexFunc(created, s.mayRun); i >= 0 {
			unselected := Unselected{Name: node.String(), Created: created[i]}
			unselected.EndsEveryFunction = created[i].In.Name == "LowerReturn" && !HasGlobalISel(b) && len(NodesOf(b).namedIn(created[i].In)) == 1
			if record != nil {
				unselected.Record = record.Span()
			}
			found = append(found, unselected)
		}
	}
	for _, op := range []string{"CALLSEQ_START", "CALLSEQ_END"} {
		if created, ok := bracket(s.code, op); ok && !p.matches("ISD::"+op) && !s.tested[op] {
			found = append(found, Unselected{Name: "ISD::" + op, Created: created})
		}
	}
	if len(found) > 0 && p.doubt != nil {
		return nil, p.doubt
	}
	return found, nil
}

// bracket returns a place that creates CALLSEQ_START or CALLSEQ_END.
func bracket(c *code.Code, op string) (Creation, bool) {
	for file, use := range c.Uses("get" + op) {
		if decl := file.DeclAt(use); decl != nil {
			return Creation{At: use, In: decl}, true
		}
	}
	return Creation{}, false
}

// rewriter matches the hooks that replace nodes, and the functions that they are split into.
var rewriter = regexp.MustCompile(`DAGCombine$|^[Ll]ower.*Operation|^Replace.*NodeResults`)

// calls reports whether the selector names a function that is no method.
func (s *selector) calls(function *cppscan.Decl) bool {
	return function.Owner() == "" && slices.ContainsFunc(s.files, func(file *cppscan.File) bool { return file.Mentions(function.Name) })
}

// takes reports whether C++ may select a node, or replace it before selection.
func (s *selector) takes(node *Node) bool {
	for _, u := range node.uses {
		decl := u.file.DeclAt(u.at)
		switch {
		case slices.Contains(s.files, u.file) && !slices.Contains(creators, code.CalledWith(u.at)):
			return true
		case decl != nil && code.IsTested(u.at) && (rewriter.MatchString(decl.Name) || s.calls(decl)):
			return true
		}
	}
	// Inside its namespace, or through a macro, a node needs no scope.
	for file, use := range s.code.Uses(node.Name) {
		if cppscan.TokenBefore(use).Text() == "::" || !code.IsTested(use) && !cppscan.IsMacroName(code.CalledWith(use)) {
			continue
		}
		if decl := file.DeclAt(use); slices.Contains(s.files, file) || decl != nil && s.calls(decl) {
			return true
		}
	}
	return false
}

// mayRun is false for a function that nothing calls and that overrides nothing.
func (s *selector) mayRun(created Creation) bool {
	decls := s.code.Named(created.In.Name)
	for _, use := range s.code.Uses(created.In.Name) {
		if !slices.ContainsFunc(decls, func(decl *cppscan.Decl) bool {
			return decl.NameSpan == use && !decl.Is(cppscan.Override|cppscan.Virtual)
		}) {
			return true
		}
	}
	return slices.Contains([]string{"LowerOperation", "LowerReturn", "LowerCall", "LowerFormalArguments", "Select"}, created.In.Name)
}
