package generated

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/headers"
	"backendlint/tdscan"
	"backendlint/tdscan/syntax"
)

// Need is a C++ name that generated code uses because a record gives it, and that nothing declares.
type Need struct {
	Name string
	Kind NeedKind
	// Field of Record gives the name. Field is empty when TableGen makes the name up from the record's.
	Record *tdscan.Record
	Field  string
	// User is the instruction or the pattern that brings Record into the generated code. It may be nil.
	User *tdscan.Record
	// Host is the class that should have the member. It is nil for a name outside any class.
	Host *cppscan.Class
	// Request is the #include that would fail to compile.
	Request Request
	// Header defines the class that is needed, and is not included. It may be nil.
	Header  *cppscan.File
	Nearest string
	// Declaration is set for a method that is declared and never defined.
	Declaration *cppscan.Decl
	// Params is how many parameters the generated definition of a Member has, if Declaration has another number.
	Params int
}

// NeedKind is what a needed name should be, as a message calls it.
type NeedKind string

// The kinds of name.
const (
	Method   NeedKind = "method"
	Function NeedKind = "function"
	Field    NeedKind = "field"
	Opcode   NeedKind = "opcode"
	Class    NeedKind = "class"
	// Member is a method that the generated file defines, and that the class has to declare.
	Member NeedKind = "declaration of"
)

// Where returns the place in the user's files that is most to blame.
func (n *Need) Where() source.Span {
	switch {
	case n.Kind == Class:
		return n.Request.Span
	case n.Params > 0:
		return n.Declaration.NameSpan
	case n.Kind == Member:
		return n.Host.NameSpan
	case n.Record.InUser() && n.Field != "":
		return n.Record.Where(n.Field)
	case n.Record.InUser():
		return n.Record.Span()
	case n.Host != nil:
		return n.Host.NameSpan
	}
	return n.Request.Span
}

// IsSpelt reports whether the user's record has the name in so many words.
func (n *Need) IsSpelt() bool { return strings.Contains(n.Where().Text(), n.Name) }

// needs collects what one target's generated code lacks.
type needs struct {
	*Target
	found   []*Need
	unknown error
	absent  map[wanted]bool
}

type wanted struct {
	host *cppscan.Class
	name string
}

// Needs returns the names that the generated code would use in vain. The error is an unknown, for
// those that could not be told.
func (m *Model) Needs() (found []*Need, unknown error) {
	for _, t := range m.Targets {
		n := &needs{Target: t, absent: map[wanted]bool{}}
		for _, check := range []func(){n.printer, n.encoder, n.decoder, n.parser, n.selector, n.subtarget, n.conventions, n.frameLowering} {
			check()
		}
		if found = append(found, n.found...); n.unknown != nil {
			unknown = n.unknown
		}
	}
	return found, unknown
}

// included returns the first request for a section in a unit of which everything can be seen.
func (t *Target) included(generator, guard string) (*unit, Request) {
	units, requests := t.compiled(generator, guard)
	if i := slices.IndexFunc(units, func(u *unit) bool { return !u.open }); i >= 0 {
		return units[i], requests[i]
	}
	return nil, Request{}
}

// host returns the class whose members a generated file defines. It notes the need if there is none.
func (n *needs) host(name string, request Request, record *tdscan.Record, field string) *cppscan.Class {
	c := n.model.code
	name = expanded(name, request)
	if class := c.Class(name); class != nil {
		return class
	}
	isForward := func(decl *cppscan.Decl) bool { return decl.Kind == cppscan.ForwardDecl }
	if !slices.ContainsFunc(c.Named(name), func(decl *cppscan.Decl) bool { return !isForward(decl) }) && !n.model.mayBeSpliced(name) {
		n.add(&Need{Name: name, Kind: Class, Record: record, Field: field, Request: request})
	}
	return nil
}

// expanded returns what a name stands for in a generated file: a macro may rename a class for it.
func expanded(name string, request Request) string {
	if macro := request.From.Macro(name, request.Span.Start); macro != nil {
		return macro.Expand(nil)
	}
	return name
}

// members checks that a class declares the methods that a generated file defines for it.
func (n *needs) members(host *cppscan.Class, request Request, names ...string) {
	for _, name := range names {
		if len(host.MembersNamed(name)) > 0 || n.model.mayBeSpliced(name) || n.model.isUnparsed(name) {
			continue
		}
		if defines, _ := n.model.emitter.MayWrite(name); defines {
			n.add(&Need{Name: name, Kind: Member, Record: n.Def, Host: host, Request: request})
		}
	}
}

// parseSignature checks for the parameter that ParseSubtargetFeatures gained with -mtune.
func (n *needs) parseSignature(host *cppscan.Class, request Request) {
	declared := host.Methods(ParseFeatures)
	if len(declared) != 1 || len(host.MembersNamed(ParseFeatures)) != 1 || !isCode(host.File, declared[0].Span) {
		return
	}
	params := 2
	if tunes, err := n.model.emitter.MayWrite("TuneCPU"); err != nil {
		return
	} else if tunes {
		params++
	}
	if len(declared[0].Params) != params {
		n.add(&Need{Name: ParseFeatures, Kind: Member, Record: n.Def, Host: host, Request: request, Declaration: declared[0].Decl, Params: params})
	}
}

// lacks reports whether the backend has no such name for code in a class, or outside any, to use.
func (n *needs) lacks(host *cppscan.Class, name string) bool {
	if name == "" {
		return false
	}
	absent, seen := n.absent[wanted{host, name}]
	if !seen {
		absent = !n.model.declaresFor(host, name) || n.model.undefined(host, name) != nil
		n.absent[wanted{host, name}] = absent
	}
	return absent
}

func (m *Model) declaresFor(host *cppscan.Class, name string) bool {
	var lineage []string
	for _, decl := range m.code.Named(name) {
		owner := decl.Owner()
		if owner == "" || host != nil && owner == host.Name || decl.Parent == nil && m.code.Class(owner) == nil {
			return true
		}
		if lineage == nil && host != nil {
			lineage = m.code.Lineage(host.Name)
		}
		if slices.Contains(lineage, owner) {
			return true
		}
	}
	return m.mayBeSpliced(name) || m.isUnparsed(name)
}

// undefined returns the one declaration of a method that has no definition. If C++ calls it too, or a
// definition of the class's matches no declaration, the mistake is reported there.
func (m *Model) undefined(host *cppscan.Class, name string) *cppscan.Decl {
	decls := m.code.Named(name)
	if host == nil || len(decls) != 1 || decls[0].Parent != host.Decl || decls[0].Kind != cppscan.FunctionDecl || decls[0].BodySpan.Valid() ||
		decls[0].Is(cppscan.Virtual|cppscan.Override) || len(m.callers(name)) > 0 || m.mayBeSpliced(name) || m.mayLackSources() {
		return nil
	}
	for file, use := range m.code.Uses(host.Name) {
		if decl := file.DeclAt(use); decl != nil && decl.Qualifier == host.Name && len(host.MembersNamed(decl.Name)) == 0 {
			return nil
		}
	}
	return decls[0]
}

// isUnparsed reports whether a name stands in a declaration that could not be read.
func (m *Model) isUnparsed(name string) bool {
	for file := range m.code.Uses(name) {
		if file.Obscures(name) {
			return true
		}
	}
	return false
}

// llvmBases gives, for the classes that backends derive from, the further ones whose members they inherit.
var llvmBases = map[string][]string{
	"GenSubtargetInfo":  {"TargetSubtargetInfo", "MCSubtargetInfo"},
	"MCTargetAsmParser": {"MCAsmParserExtension"},
}

// llvmProvides reports whether a base class of LLVM's, or a header outside any class, may have the name.
func (m *Model) llvmProvides(host *cppscan.Class, name string) bool {
	reach, _ := headers.ReachOf(m.backend)
	var bases []string
	if host != nil {
		bases = m.code.Lineage(host.Name)
	}
	for i := 0; i < len(bases); i++ {
		if m.code.Class(bases[i]) != nil {
			continue
		}
		isKnown := false
		for suffix, further := range llvmBases {
			if strings.HasSuffix(bases[i], suffix) {
				bases, isKnown = append(bases, further...), strings.HasPrefix(suffix, "Gen")
			}
		}
		for header := range reach.With(bases[i], cppscan.Defined) {
			if isKnown = true; header.Has(cppscan.KeyOf(name), cppscan.Mentioned) {
				return true
			}
			break
		}
		if !isKnown {
			return true
		}
	}
	if host == nil {
		for range reach.With(name, cppscan.Global) {
			return true
		}
	}
	return false
}

// check notes a need if the name is missing. The text may be more than a name: see leadingName.
func (n *needs) check(need Need) {
	if need.Name = leadingName(need.Name); n.lacks(need.Host, need.Name) {
		n.absent[wanted{need.Host, need.Name}] = false // once is enough
		if need.Declaration = n.model.undefined(need.Host, need.Name); need.Declaration != nil {
			n.add(&need)
		} else if !n.model.llvmProvides(need.Host, need.Name) {
			need.Nearest = n.nearest(need)
			n.add(&need)
		}
	}
}

func (n *needs) add(need *Need) {
	if err := n.model.code.Damaged(); err != nil {
		n.unknown = err
	} else if !slices.ContainsFunc(n.found, func(other *Need) bool { return other.Name == need.Name }) {
		n.found = append(n.found, need)
	}
}

// nearest returns a like name of the right kind that no record has.
func (n *needs) nearest(need Need) string {
	var decls []*cppscan.Decl
	if need.Host == nil {
		decls = need.Request.From.Decls
	} else {
		decls = need.Host.Members
	}
	var names []string
	for _, decl := range decls {
		if (decl.Kind == cppscan.VariableDecl) == (need.Kind == Field) {
			names = append(names, decl.Name)
		}
	}
	nearest, _ := diag.Nearest(need.Name, slices.Values(names))
	return nearest
}

// leadingName returns the name of `name`, `name<...>` or `name[...]`, and "" for any other C++.
func leadingName(code string) string {
	end := strings.IndexFunc(code, func(c rune) bool { return !isWordRune(c) })
	switch {
	case end < 0:
		return code
	case (code[end] == '<' || code[end] == '[') && !strings.Contains(code, ">::"):
		return code[:end]
	}
	return ""
}

func isWordRune(c rune) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// mayBeUsed is a quick test that spares the search for the users of a record that is named only where it is defined.
func (n *needs) mayBeUsed(record *tdscan.Record) bool {
	return !record.InUser() || record.Anonymous() || record.Span().Text() != record.Name() || n.count(record.Name(), 2) > 1
}

func (n *needs) subtarget() {
	u, request := n.included(subtargetInfo, "GET_SUBTARGETINFO_TARGET_DESC")
	if u == nil {
		return
	}
	host := n.host(n.Name+"Subtarget", request, n.Def, "")
	if host == nil {
		return
	}
	n.members(host, request, ParseFeatures)
	n.parseSignature(host, request)
	writesFields := len(n.model.featureMacros(host)) > 0
	for _, feature := range n.readBy(request, n.Derived(featureClass)) {
		if field, name := fieldOf(feature); !writesFields || !isFlag(feature) {
			n.check(Need{Name: name, Kind: Field, Record: feature, Field: field, Host: host, Request: request})
		}
	}
}

// conventions checks the custom functions. Every calling convention is emitted, used or not.
func (n *needs) conventions() {
	u, request := n.included(callingConv, "")
	if u == nil || n.model.offers(request.Step, "GET_CALLING_CONV_IMPL") && !n.asks(u, callingConv, "GET_CALLING_CONV_IMPL") ||
		n.asks(u, callingConv, "GET_CC_REGISTER_LISTS") {
		return
	}
	for _, convention := range n.readBy(request, n.Derived("CallingConv")) {
		actions, _ := convention.Defs("Actions")
		for _, action := range actions {
			for action.IsA("CCPredicateAction") {
				action, _ = action.Def("SubAction")
			}
			if delegate, _ := action.Def("CC"); action.IsA("CCDelegateTo") && is(delegate, "Custom") {
				n.check(Need{Name: delegate.Name(), Kind: Function, Record: delegate, User: convention, Request: request})
			} else if action.IsA("CCCustom") {
				n.check(Need{Name: text(action, "FuncName"), Kind: Function, Record: action, Field: "FuncName", User: convention, Request: request})
			}
		}
	}
}

// frameLowering checks the class that <T>GenRegisterInfo::getFrameLowering casts to, which must be complete.
func (n *needs) frameLowering() {
	u, request := n.included(registerInfo, "GET_REGINFO_TARGET_DESC")
	if u == nil {
		return
	}
	name := n.Name + "FrameLowering"
	isSeen := slices.ContainsFunc(n.model.code.Named(name), func(decl *cppscan.Decl) bool {
		_, isIncluded := u.files[decl.File]
		return isIncluded && decl.Kind != cppscan.ForwardDecl
	})
	if isSeen {
		return
	}
	if casts, _ := n.model.emitter.MayWrite("getFrameLowering"); !casts {
		return
	}
	if class := n.host(name, request, n.Def, ""); class != nil && class.Name == name {
		n.add(&Need{Name: name, Kind: Class, Record: n.Def, Request: request, Header: class.File})
	}
}

// readBy leaves out the records that a request's step does not read: those that a longer root adds to its own.
func (t *Target) readBy(request Request, records []*tdscan.Record) []*tdscan.Record {
	if request.Step.Root.Name == t.File.Path || !t.model.backend.FS.IsFile(request.Step.Root.Name) {
		return records
	}
	added := t.added()
	return slices.DeleteFunc(slices.Clone(records), func(record *tdscan.Record) bool { return added[record.Span().File] })
}

// addedFiles returns the root, and the files that it brings in after its first include.
func (t *Target) addedFiles() map[*source.File]bool {
	var later []string
	for _, directive := range syntax.Outline(t.File) {
		if directive.Word == "include" {
			later = append(later, "/"+directive.Arg)
		}
	}
	added, isLater := map[*source.File]bool{t.File: true}, false
	for _, file := range t.Files()[1:] {
		isLater = isLater || len(later) > 1 && slices.ContainsFunc(later[1:], func(name string) bool { return strings.HasSuffix(filepath.ToSlash(file.Path), name) })
		added[file] = isLater
	}
	return added
}
