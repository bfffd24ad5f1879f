package generated

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/generated"
	"backendlint/model/isa"
	"backendlint/tdscan"
)

// subtarget is the class whose fields a target's features set.
type subtarget struct {
	*cxx.Object
	model        *generated.Model
	target       *generated.Target
	graph        *flow.Graph
	constructors []*cppscan.Function
	fields       []*featureField
	// parsing holds the declarations that lead to ParseSubtargetFeatures.
	parsing map[*cppscan.Decl]bool
}

// featureField is a field that a feature sets.
type featureField struct {
	*cxx.Object
	feature *tdscan.Record
	// reads holds the uses of its value, and of a getter that TableGen writes for it.
	reads []*cppscan.Node
	// writes holds each Assign to it, and each Call of an initializer list.
	writes []*cppscan.Node
	getter string // that TableGen writes, or ""
}

// subtargets returns those that have features, a constructor, and a compiled ParseSubtargetFeatures.
var subtargets = model.PerBackend(func(b *model.Backend) ([]*subtarget, error) {
	m, err := generated.Of(b)
	if m == nil {
		return nil, err
	}
	var all []*subtarget
	for _, t := range m.Targets {
		s := &subtarget{Object: t.Subtarget(), model: m, target: t}
		if s.Object == nil {
			continue
		}
		s.constructors = slices.DeleteFunc(s.Methods(s.Name), func(f *cppscan.Function) bool { return !m.IsCertain(f.File, f.Span) })
		for _, feature := range t.Derived("SubtargetFeature") {
			s.addField(feature)
		}
		if len(s.fields) > 0 && len(s.constructors) > 0 {
			s.graph = flow.GraphOf(b)
			s.parsing = s.graph.To(slices.Collect(m.Uses(generated.ParseFeatures))...)
			all = append(all, s)
		}
	}
	return all, m.Damaged()
})

func (s *subtarget) addField(feature *tdscan.Record) {
	name, _ := cxx.FieldOf(feature)
	field := &featureField{Object: s.Member(isa.LeadingName(name)), feature: feature}
	if field.Object == nil || field.Kind != cxx.Variable || s.fieldOf(field.Object) != nil {
		return
	}
	for use := range s.model.Uses(field.Name) {
		switch parent := use.Parent; {
		case s.model.ObjectOf(use) != field.Object:
		case parent != nil && parent.Child(0) == use && (parent.Kind == cppscan.Assign || parent.Is(cppscan.Initializer)):
			field.writes = append(field.writes, parent)
		default:
			field.reads = append(field.reads, use)
		}
	}
	if getter := s.Member(cxx.GetterOf(field.Name)); getter.IsGenerated() && getter.Kind == cxx.Function {
		field.getter = getter.Name
		for use := range s.model.Uses(getter.Name) {
			if s.model.ObjectOf(use) == getter {
				field.reads = append(field.reads, use)
			}
		}
	}
	s.fields = append(s.fields, field)
}

func (s *subtarget) fieldOf(o *cxx.Object) *featureField {
	if i := slices.IndexFunc(s.fields, func(field *featureField) bool { return field.Object == o }); i >= 0 {
		return s.fields[i]
	}
	return nil
}

func (s *subtarget) has(decl *cppscan.Decl) bool { return s.Inherits(s.model.ClassOf(decl)) }

// isRead reports whether something outside the class reads a field: C++, or the condition of a Predicate.
func (s *subtarget) isRead(field *featureField) bool {
	getters := []string{field.Name, field.getter}
	for decl := range s.graph.To(field.reads...) {
		if !s.has(decl) || s.model.Declares(decl).IsVirtual() {
			return true
		}
		getters = append(getters, decl.Name)
	}
	return slices.ContainsFunc(s.target.Own("Predicate"), func(predicate *tdscan.Record) bool {
		return slices.ContainsFunc(s.model.Condition(predicate, s.Name), func(node *cppscan.Node) bool {
			return node.Kind == cppscan.Member && slices.Contains(getters, node.Ident())
		})
	})
}

// isSetByHand reports whether C++ gives a field a value that is no constant and no option, so that it does not depend on the parse alone.
func (field *featureField) isSetByHand(p *cxx.Program) bool {
	return slices.ContainsFunc(field.writes, func(write *cppscan.Node) bool {
		if len(write.Children) < 2 {
			return false
		}
		values := flow.Eval(p, write.Child(1), flow.Options{})
		o := values.One().Object
		isOption := o != nil && o.Kind == cxx.Variable && o.Scope != nil && o.Scope.Kind == cxx.Namespace
		return !isOption && !values.All(flow.Symbol) && (!values.All(flow.Int) || write.Child(1).Text == "true" || len(values) > 1)
	})
}

// parse is a call that leads to ParseSubtargetFeatures, at its place in the order of construction.
type parse struct {
	call    *cppscan.Node
	carrier string // the member whose initializer has it; "" for the body
	offset  int    // of the carrier's declaration; past the class for the body
}

// parsesOf returns the first and the last parse of a constructor. Their calls are nil if that is not known.
func (s *subtarget) parsesOf(constructor *cppscan.Function) (first, last parse) {
	for _, root := range s.model.Code(constructor.Decl) {
		for call := range root.OfKind(cppscan.Call) {
			if call.Ident() != generated.ParseFeatures &&
				!slices.ContainsFunc(s.model.Program.Targets(call, nil), func(f *cppscan.Function) bool {
					return s.parsing[f.Decl] && s.has(f.Decl)
				}) {
				continue
			}
			found := parse{call: call, offset: s.Decl.Span.End}
			if root.Is(cppscan.Initializer) {
				member := s.initialized(root)
				if member == nil {
					return parse{}, parse{}
				}
				found.carrier, found.offset = member.Name, member.Decl.Span.Start
			}
			if first.call == nil || found.offset < first.offset {
				first = found
			}
			if found.offset >= last.offset {
				last = found
			}
		}
	}
	return first, last
}

// initialized returns the class's own field that an entry of an initializer list is for, or nil.
func (s *subtarget) initialized(initializer *cppscan.Node) *cxx.Object {
	if o := s.model.ObjectOf(initializer.Child(0)); o.IsOwn() && o.Kind == cxx.Variable && o.Scope == s.Object {
		return o
	}
	return nil
}
