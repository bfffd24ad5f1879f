package generated

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/code"
	"backendlint/tdscan"
)

// ParseFeatures is the generated method that sets a subtarget's fields from -mcpu and -mattr.
const ParseFeatures = "ParseSubtargetFeatures"

const fieldsGuard = "GET_SUBTARGETINFO_MACRO"

// fieldOf returns the record's field that names a feature's C++ field, which LLVM has renamed, and its value.
func fieldOf(feature *tdscan.Record) (field, name string) {
	if field = "FieldName"; feature.Field(field).State() == tdscan.Absent {
		field = "Attribute"
	}
	return field, text(feature, field)
}

// isFlag reports whether GET_SUBTARGETINFO_MACRO is called for a feature.
func isFlag(feature *tdscan.Record) bool {
	_, name := fieldOf(feature)
	value := text(feature, "Value")
	return name != "" && !strings.Contains(name, "[") && (value == "true" || value == "false")
}

// featureMacros returns the #includes by which a class, or a base of it, has TableGen write its fields or getters.
func (m *Model) featureMacros(class *cppscan.Class) []cppscan.Include {
	var includes []cppscan.Include
	for _, name := range m.code.Lineage(class.Name) {
		if ancestor := m.code.Class(name); ancestor != nil {
			includes = append(includes, ancestor.File.IncludesIn(ancestor.BodySpan)...)
		}
	}
	return slices.DeleteFunc(includes, func(include cppscan.Include) bool { return len(include.Defined) == 0 })
}

// generatedGetters maps each getter that TableGen may write into a class to its field.
func (t *Target) generatedGetters(class *cppscan.Class) map[string]string {
	getters := map[string]string{}
	if class != nil && len(t.model.featureMacros(class)) > 0 {
		for _, feature := range t.Derived(featureClass) {
			if _, field := fieldOf(feature); isFlag(feature) {
				getters[strings.ToLower(field[:1])+field[1:]] = field
			}
		}
	}
	return getters
}

// Subtarget is the class whose fields a target's features set.
type Subtarget struct {
	*cppscan.Class
	Constructors []*cppscan.Function

	target *Target
	fields map[string]bool
	// parsers holds ParseFeatures, and the class's methods that lead to it.
	parsers []string
	// readers maps each field, and each getter of one, to the field.
	readers func() map[string]string
}

// Subtargets returns those that have features, and a compiled ParseSubtargetFeatures to set them.
func (m *Model) Subtargets() []*Subtarget {
	var all []*Subtarget
	for _, t := range m.Targets {
		u, request := t.included(subtargetInfo, "GET_SUBTARGETINFO_TARGET_DESC")
		if u == nil {
			continue
		}
		class := m.code.Class(expanded(t.Name+"Subtarget", request))
		if class == nil {
			continue
		}
		s := &Subtarget{Class: class, target: t, fields: map[string]bool{}, parsers: []string{ParseFeatures}}
		s.readers = sync.OnceValue(s.findReaders)
		for _, feature := range t.Derived(featureClass) {
			if _, name := fieldOf(feature); leadingName(name) != "" {
				s.fields[leadingName(name)] = true
			}
		}
		s.Constructors = slices.DeleteFunc(m.code.Methods(class.Name, class.Name), func(f *cppscan.Function) bool { return !isCode(f.File, f.Span) })
		for i := 0; i < len(s.parsers); i++ {
			for _, caller := range m.callers(s.parsers[i]) {
				if caller.Owner() == class.Name && caller.Name != class.Name && !slices.Contains(s.parsers, caller.Name) {
					s.parsers = append(s.parsers, caller.Name)
				}
			}
		}
		if len(s.fields) > 0 && len(s.Constructors) > 0 {
			all = append(all, s)
		}
	}
	return all
}

// callers returns the declarations that use a name other than as their own. It parses nothing.
func (m *Model) callers(name string) []*cppscan.Decl {
	var decls []*cppscan.Decl
	for file, use := range m.code.Uses(name) {
		if decl := file.DeclAt(use); decl != nil && decl.NameSpan != use {
			decls = append(decls, decl)
		}
	}
	return decls
}

// Unparsed returns a field that is read although nothing ever calls ParseSubtargetFeatures, or "".
// Helper is a method that would call it, and that nothing calls either.
func (s *Subtarget) Unparsed() (field, helper string, err error) {
	m := s.target.model
	for _, parser := range s.parsers {
		if slices.ContainsFunc(m.callers(parser), func(caller *cppscan.Decl) bool { return !slices.Contains(s.parsers, caller.Name) }) ||
			slices.ContainsFunc(m.code.Named(parser), func(decl *cppscan.Decl) bool { return decl.Is(cppscan.Override) }) {
			return "", "", nil
		}
		if err := m.code.MayHide(parser); err != nil {
			return "", "", err
		}
	}
	if len(s.parsers) > 1 {
		helper = s.parsers[len(s.parsers)-1]
	}
	for _, field := range slices.Sorted(maps.Keys(s.fields)) {
		if s.matters(field) {
			return field, helper, nil
		}
	}
	return "", "", nil
}

// matters reports whether a field depends on the parse alone, and something outside the class reads it.
func (s *Subtarget) matters(field string) bool {
	isOutside := func(caller *cppscan.Decl) bool { return caller.Owner() != s.Name }
	for reader, read := range s.readers() {
		if read == field && (slices.ContainsFunc(s.target.model.callers(reader), isOutside) || reader != field && s.target.count(reader, 1) > 0) {
			return !s.isSetByHand(field)
		}
	}
	return false
}

// isAssigned reports whether a method of the class assigns to a member.
func (s *Subtarget) isAssigned(member string) bool {
	for file, use := range s.target.model.code.Uses(member) {
		decl, after := file.DeclAt(use), cppscan.TokenAfter(use)
		if decl != nil && decl.Owner() == s.Name && decl.BodySpan.Contains(use) && after.Text() == "=" && cppscan.TokenAfter(after).Text() != "=" {
			return true
		}
	}
	return false
}

// isSetByHand reports whether the class gives a field a value that is no constant, so that it does not depend on the parse alone.
func (s *Subtarget) isSetByHand(field string) bool {
	for file, use := range s.target.model.code.Uses(field) {
		decl, after := file.DeclAt(use), cppscan.TokenAfter(use)
		if decl == nil || decl.Owner() != s.Name || decl.Kind != cppscan.FunctionDecl || !slices.Contains([]string{"=", "(", "{"}, after.Text()) {
			continue
		}
		value := cppscan.TokenAfter(after)
		isConstant := slices.Contains([]string{"false", "0", ")", "}", "="}, value.Text()) ||
			value.Text() != "true" && slices.Contains([]string{";", ")"}, cppscan.TokenAfter(value).Text()) && !isParameter(decl, value.Text())
		if !isConstant {
			return true
		}
	}
	return false
}

func isParameter(decl *cppscan.Decl, name string) bool {
	function := decl.Function()
	return function == nil || slices.ContainsFunc(function.Params, func(param cppscan.Param) bool { return param.Name == name })
}

func (s *Subtarget) findReaders() map[string]string {
	readers := s.target.generatedGetters(s.Class)
	for field := range s.fields {
		readers[field] = field
	}
	for _, member := range s.Members {
		if member.Kind != cppscan.FunctionDecl || !member.BodySpan.Valid() || member.Name == s.Name || slices.Contains(s.parsers, member.Name) {
			continue
		}
		for word := range s.File.Words(member.BodySpan) {
			if field := readers[word.Text()]; field != "" && readers[member.Name] == "" {
				readers[member.Name] = field
			}
		}
	}
	return readers
}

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
