package generated

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/generated"
	"backendlint/rules"
)

var featuresParsedLate = &rules.Rule{
	ID:    "features-parsed-late",
	Level: diag.Warning,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "The order of the subtarget's members loses its features",
		Finds: "A member of the subtarget whose constructor reads a feature, and that is built before `ParseSubtargetFeatures` runs; " +
			"or a feature's field that has an initializer, and is built after. Members are built in the order of their declarations, " +
			"not in that of the constructor's list.",
		Stage:       rules.Silent,
		Consequence: "The feature is off, for that member or for all, whatever `-mcpu` and `-mattr` say.",
		Cure:        "Declare the features' fields first, then the member whose initializer parses them, then those that read them.",
		Example: rules.Example{
			File: "MyISASubtarget.h",
			Bad:  "MyISAInstrInfo InstrInfo;\n  bool HasMul = false;",
			Good: "bool HasMul = false;\n\n  MyISAInstrInfo InstrInfo;",
		},
	},
	Run: withSubtargets(func(p *rules.Pass, s *subtarget) {
		for _, constructor := range s.constructors {
			first, last := s.parsesOf(constructor)
			if first.call == nil {
				continue
			}
			for _, finding := range []diag.Finding{s.readsEarly(constructor, first), s.resetsField(constructor, last)} {
				if finding.Message != "" && !slices.ContainsFunc(p.Findings, func(other diag.Finding) bool {
					return other.Subject == finding.Subject
				}) {
					p.Report(finding)
				}
			}
		}
	}),
}

func (s *subtarget) describeLate(member string, at source.Span, parsed parse) diag.Finding {
	return diag.Finding{
		Subject: s.Name + "::" + member,
		At:      diag.Label{Span: at},
		Related: []diag.Label{{Span: parsed.call.Child(0).Span, Text: "the features are parsed here"}},
	}
}

// readsEarly finds the first member that is built before the features are parsed, and reads one.
func (s *subtarget) readsEarly(constructor *cppscan.Function, first parse) diag.Finding {
	for _, initializer := range constructor.Initializers {
		member := s.initialized(initializer)
		if member == nil || member.Decl.Span.Start >= first.offset || s.fieldOf(member) != nil {
			continue
		}
		field, read := s.firstRead(initializer)
		if field == nil || s.isAssigned(member) {
			continue
		}
		finding := s.describeLate(member.Name, member.Span(), first)
		finding.Message = member.Name + " reads " + field.Name + " while it is built, before " + generated.ParseFeatures + " has run"
		finding.Related = append(finding.Related, diag.Label{Span: read.Span, Text: "read here"})
		finding.Consequence = "llc would set " + member.Name + " up as if the feature were off, with no message"
		finding.Help = "parse the features in the initializer of `" + member.Name + "`, through a method that returns `*this`"
		if first.carrier != "" {
			finding.Help = "declare `" + member.Name + "` after `" + first.carrier + "`"
		}
		return finding
	}
	return diag.Finding{}
}

// firstRead follows an initializer to a read of a field that depends on the parse alone. The node is the
// last on the way that lies outside the subtarget's getters.
func (s *subtarget) firstRead(initializer *cppscan.Node) (field *featureField, at *cppscan.Node) {
	p, fields := s.model.Program, map[*cppscan.Node]*featureField{}
	var reads []*cppscan.Node
	for _, field := range s.fields {
		for _, read := range field.reads {
			fields[read], reads = field, append(reads, read)
		}
	}
	reading := s.graph.To(reads...)
	flow.Eval(p, initializer, flow.Options{
		Enter: func(f *cppscan.Function) bool { return field == nil && reading[f.Decl] },
		Given: func(step *flow.Step) (flow.Values, bool) {
			read := fields[step.Node]
			if step.Node.Kind == cppscan.Call {
				read = fields[step.Node.Child(0)]
			}
			if field == nil && read != nil && !read.isSetByHand(p) {
				for step.Frame.Call != nil && s.has(step.Node.Tree.Decl) {
					step = step.Frame.Call
				}
				field, at = read, step.Node
			}
			return nil, false
		},
	})
	return field, at
}

// isAssigned reports whether a member gets another value after it is built.
func (s *subtarget) isAssigned(member *cxx.Object) bool {
	for use := range s.model.Uses(member.Name) {
		if use.Parent != nil && use.Parent.Kind == cppscan.Assign && use.Parent.Child(0) == use && s.model.ObjectOf(use) == member {
			return true
		}
	}
	return false
}

// resetsField finds the first field of a feature that is built after the parse, and so loses its value.
func (s *subtarget) resetsField(constructor *cppscan.Function, last parse) (finding diag.Finding) {
	for _, field := range s.fields {
		name, what, at := field.Name, field.Name, field.Span()
		if field.IsGenerated() {
			name, what, at = cxx.FeatureFields.Guard, "each field of "+cxx.FeatureFields.Guard, field.Origin().At
		}
		isListed := slices.ContainsFunc(field.writes, func(write *cppscan.Node) bool {
			return slices.Contains(constructor.Initializers, write)
		})
		if field.Scope != s.Object || at.Start <= last.offset || finding.Message != "" && at.Start >= finding.At.Span.Start ||
			field.Var() == nil ||
			field.Decl.Is(cppscan.Static) || len(field.Var().Children) == 0 && !isListed || !s.isRead(field) ||
			field.isSetByHand(s.model.Program) {
			continue
		}
		finding = s.describeLate(name, at, last)
		finding.Message = what + " is declared after " + last.carrier + ", so its initializer undoes " + generated.ParseFeatures
		finding.Consequence = "llc would ignore -mcpu and -mattr for it, with no message"
		finding.Help = "declare it before `" + last.carrier + "`"
	}
	return finding
}
