package generated

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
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
