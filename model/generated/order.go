package generated

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/code"
)

// Late is a member that is built before the features are parsed and reads one, or a feature's
// field that is built afterwards and so loses its value.
type Late struct {
	Member string
	At     source.Span // the member's declaration
	Field  string
	// Read is where the member reads Field. It is the zero Span for a field that is reset.
	Read source.Span
	// Parse is the call that parses the features, and Carrier the member whose initializer has it; "" for the body.
	Parse   source.Span
	Carrier string
}

// Late returns the first member of each kind. Members are built in the order of their declarations.
func (s *Subtarget) Late() []Late {
	var late []Late
	for _, constructor := range s.Constructors {
		first, last := s.parses(constructor)
		if !first.call.Valid() {
			continue
		}
		for _, found := range []Late{s.earlyReader(constructor, first), s.resetField(constructor, last)} {
			if found.At.Valid() && !slices.ContainsFunc(late, func(other Late) bool { return other.At == found.At }) {
				late = append(late, found)
			}
		}
	}
	return late
}

// parse is a call that leads to ParseSubtargetFeatures, at its place in the order of construction.
type parse struct {
	call    source.Span
	carrier string
	offset  int // of the carrier's declaration; past the class for the constructor's body
}

func (s *Subtarget) parses(constructor *cppscan.Function) (first, last parse) {
	for word := range constructor.File.Words(constructor.Signature.After().To(constructor.Span.After())) {
		if !slices.Contains(s.parsers, word.Text()) {
			continue
		}
		p := parse{call: word, offset: s.BodySpan.End}
		if !constructor.BodySpan.Contains(word) {
			i := slices.IndexFunc(constructor.Initializers, func(initializer *cppscan.Node) bool { return initializer.Span.Contains(word) })
			if i < 0 || s.field(constructor.Initializers[i].Ident()) == nil {
				return parse{}, parse{}
			}
			p.carrier = constructor.Initializers[i].Ident()
			p.offset = s.field(p.carrier).Span.Start
		}
		if !first.call.Valid() || p.offset < first.offset {
			first = p
		}
		if p.offset >= last.offset {
			last = p
		}
	}
	return first, last
}

// field returns the class's own declaration of a data member, or nil.
func (s *Subtarget) field(name string) *cppscan.Decl {
	for _, decl := range s.MembersNamed(name) {
		if decl.Kind == cppscan.VariableDecl {
			return decl
		}
	}
	return nil
}

func (s *Subtarget) earlyReader(constructor *cppscan.Function, first parse) Late {
	for _, initializer := range constructor.Initializers {
		member := s.field(initializer.Ident())
		if member == nil || member.Span.Start >= first.offset || s.fields[initializer.Ident()] {
			continue
		}
		for _, place := range s.runBy(initializer, member) {
			for word := range s.target.model.code.File(place.File.Path).Words(place) {
				field := s.readers()[word.Text()]
				if field != "" && s.isOnSubtarget(word, constructor) && !s.isSetByHand(field) && !s.isAssigned(initializer.Ident()) {
					return Late{Member: initializer.Ident(), At: member.NameSpan, Field: field, Read: word, Parse: first.call, Carrier: first.carrier}
				}
			}
		}
	}
	return Late{}
}

// runBy returns the code that a member's initializer runs: its arguments and, if it is given the
// subtarget, the constructors of the member's class with the helpers that they call.
func (s *Subtarget) runBy(initializer *cppscan.Node, member *cppscan.Decl) []source.Span {
	c := s.target.model.code
	places := []source.Span{initializer.Child(0).Span.After().To(initializer.Span.After())}
	isGiven := func(arg *cppscan.Node) bool {
		return arg.Text == "this" || arg.Kind == cppscan.Unary && arg.Child(0).Text == "this"
	}
	variables := member.Variables()
	if len(variables) == 0 || strings.ContainsAny(string(variables[0].Type), "*&<") || !slices.ContainsFunc(initializer.Args(), isGiven) {
		return places
	}
	var functions []*cppscan.Function
	lineage := c.Lineage(variables[0].Type.Base())
	for _, class := range lineage {
		functions = append(functions, c.Methods(class, class)...)
	}
	for _, constructor := range functions {
		places = append(places, constructor.Signature.After().To(constructor.Span.After()))
		for _, helper := range s.helpersOf(constructor, lineage) {
			places = append(places, helper.BodySpan)
		}
	}
	return places
}

// helpersOf returns the class's own methods, and the file's functions, that a constructor calls directly.
func (s *Subtarget) helpersOf(constructor *cppscan.Function, lineage []string) []*cppscan.Decl {
	var helpers []*cppscan.Decl
	for word := range constructor.File.Words(constructor.Signature.After().To(constructor.Span.After())) {
		if before := cppscan.TokenBefore(word).Text(); cppscan.TokenAfter(word).Text() != "(" || before == "." || before == "->" {
			continue
		}
		for _, decl := range constructor.File.Named(word.Text()) {
			if decl.Kind == cppscan.FunctionDecl && decl.BodySpan.Valid() && (decl.Owner() == "" || slices.Contains(lineage, decl.Owner())) {
				helpers = append(helpers, decl)
			}
		}
	}
	return helpers
}

// isOnSubtarget reports whether a word that is named as a reader is one: in the subtarget's own
// constructor, on no other object; elsewhere, on something that the code calls a subtarget.
func (s *Subtarget) isOnSubtarget(word source.Span, constructor *cppscan.Function) bool {
	before := cppscan.TokenBefore(word)
	isMember := before.Text() == "." || before.Text() == "->"
	if constructor.Span.Contains(word) {
		return !isMember && !isParameter(constructor.Decl, word.Text())
	}
	c, object := s.target.model.code, cppscan.TokenBefore(before).Text()
	if !isMember {
		return false
	}
	function := c.File(word.File.Path).DeclAt(word).Function()
	if function == nil {
		return false
	}
	if i := slices.IndexFunc(function.Params, func(param cppscan.Param) bool { return param.Name == object }); i >= 0 {
		return strings.Contains(string(function.Params[i].Type), s.Name)
	}
	field := c.Member(function.Owner(), object)
	return field != nil && code.Says(field, s.Name)
}

func (s *Subtarget) resetField(constructor *cppscan.Function, last parse) Late {
	late := Late{Parse: last.call, Carrier: last.carrier}
	for _, member := range s.Members {
		if member.Kind != cppscan.VariableDecl || member.Span.Start <= last.offset || !s.fields[member.Name] || member.Is(cppscan.Static) {
			continue
		}
		after := cppscan.TokenAfter(member.NameSpan).Text()
		isListed := slices.ContainsFunc(constructor.Initializers, func(initializer *cppscan.Node) bool { return initializer.Ident() == member.Name })
		if (after == "=" || after == "{" || isListed) && s.matters(member.Name) {
			late.Member, late.Field, late.At = member.Name, member.Name, member.NameSpan
			return late
		}
	}
	for _, include := range s.File.IncludesIn(s.BodySpan) {
		for _, macro := range include.Defined {
			if macro.Name == fieldsGuard && include.Span.Start > last.offset && len(macro.Params) > 1 && strings.Contains(macro.Expand([]string{"field", "value"}), "field = value") {
				late.Member, late.At = fieldsGuard, macro.NameSpan
			}
		}
	}
	return late
}
