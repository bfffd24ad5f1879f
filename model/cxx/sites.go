package cxx

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/features"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// site is a place where declarations come in that no header holds: the #include of a generated
// file or of a list such as TargetOpcodes.def, or the call of a macro.
type site struct {
	file      *cppscan.File
	span      source.Span
	in        *cppscan.Decl // the declaration around it, or nil
	namespace string

	include   *cppscan.Include // nil for a macro
	path      string           // of the included file, if it exists
	step      *build.Step      // that writes it otherwise
	generator string           // that it is meant to come from

	spliced cell[*spliced]
}

// spliced is the declarations at a site.
type spliced struct {
	decls   map[string][]*cppscan.Decl
	defines map[string]bool // the functions with a body, methods too
	records map[string]*tdscan.Record
	isWhole bool
}

type siteIndex struct {
	all         []*site // the own includes of generated files
	inLLVM      []*site // LLVM's lists in its own namespace, which lookup leaves out: they give little but forward declarations
	inDecl      map[*cppscan.Decl][]*site
	inNamespace map[string][]*site
}

func (p *Program) findSites() *siteIndex {
	index := &siteIndex{inDecl: map[*cppscan.Decl][]*site{}, inNamespace: map[string][]*site{}}
	for _, u := range p.loaded {
		for i := range u.file.Includes {
			include := &u.file.Includes[i]
			// A header is read as a file of its own, unless it is included in a class.
			if path.Ext(include.Path) == "" || model.IsCppHeader(include.Path) && (!u.own || u.paths[i] == "" || !isInClass(u.file, include)) {
				continue
			}
			s := &site{file: u.file, span: include.Span, in: u.file.DeclAt(include.Span), namespace: u.pathOf(include.Namespace), include: include}
			if s.path = u.paths[i]; s.path == "" && u.own && !IsLLVMHeader(include.Path) && p.Backend.Name != "" {
				s.step, s.generator = build.Of(p.Backend).StepFor(include.Path), GeneratorOf(p.Backend, *include)
				index.all = append(index.all, s)
			}
			if _, known := llvmLists[include.Path]; known && s.in == nil {
				s.namespace = cmp.Or(llvmLists[include.Path].namespace, s.namespace)
			} else if !u.own && s.in == nil && (s.namespace == "" || s.namespace == "llvm") {
				index.inLLVM = append(index.inLLVM, s)
				continue
			}
			index.add(s)
		}
		for _, decl := range u.file.Decls {
			isMacro := func(name string) bool {
				return u.file.Macro(name, decl.Span.End) != nil || u.own && p.Macros(name) != nil
			}
			isCall := decl.Kind == cppscan.MacroDecl || u.own && decl.NameSpan.Start == decl.Span.Start && isMacro(decl.Name)
			if isCall && (u.own || decl.Parent != nil) {
				index.add(&site{file: u.file, span: decl.Span, in: decl.Parent, namespace: u.pathOf(decl.Namespace)})
			} else if slices.ContainsFunc(decl.Enumerators, isMacro) {
				index.add(&site{file: u.file, span: withinBraces(decl.Span), in: decl, namespace: u.pathOf(decl.Namespace)})
			}
		}
	}
	return index
}

func isInClass(file *cppscan.File, include *cppscan.Include) bool {
	decl := file.DeclAt(include.Span)
	return decl != nil && decl.Kind == cppscan.ClassDecl
}

func withinBraces(span source.Span) source.Span {
	start := strings.Index(span.Text(), "{") + 1
	return span.File.Span(span.Start+start, span.Start+max(start, strings.LastIndex(span.Text(), "}")))
}

func (index *siteIndex) add(s *site) {
	if s.in != nil {
		index.inDecl[s.in] = append(index.inDecl[s.in], s)
	}
	switch isPlainEnum := s.in != nil && s.in.Kind == cppscan.EnumDecl && !s.in.Is(cppscan.Scoped); {
	case isPlainEnum && s.in.Parent != nil:
		index.inDecl[s.in.Parent] = append(index.inDecl[s.in.Parent], s)
	case isPlainEnum || s.in == nil:
		index.inNamespace[s.namespace] = append(index.inNamespace[s.namespace], s)
	}
}

func (index *siteIndex) of(scope *Object) []*site {
	if scope.Kind == Namespace {
		return index.inNamespace[scope.path]
	}
	return index.inDecl[scope.Decl]
}

// GeneratorOf returns the generator whose output an #include means: by the file's name, by its
// step, or by its guards. It returns "" if none of them tells.
func GeneratorOf(b *model.Backend, include cppscan.Include) string {
	generator := build.GeneratorByName(include.Path)
	if step := build.Of(b).StepFor(include.Path); step != nil {
		generator = cmp.Or(generator, step.Generator())
	}
	for _, macro := range include.Defined {
		generator = cmp.Or(generator, build.GeneratorByGuard(macro.Name))
	}
	return generator
}

// isFor reports whether a site may include a section. A nil root stands for any.
func (s *site) isFor(section Section, root *td.Root) bool {
	if s.generator != section.Generator && (s.step == nil || s.step.Generator() != section.Generator) ||
		root != nil && s.step != nil && !slices.Contains(root.Steps, s.step) {
		return false
	}
	definitions := strings.TrimSuffix(section.Guard, "_DECL") + "_IMPL" // of a searchable table
	return section.Guard == "" || s.file.Macro(section.Guard, s.span.Start) != nil || s.file.Macro(definitions, s.span.Start) != nil
}

func (s *site) isIn(scope *Object) bool {
	return slices.Contains(scope.program.sites().of(scope), s)
}

// splicedIn returns what the lists, the macros and LLVM's own generated files declare in a scope.
func (r resolver) splicedIn(scope *Object, name string) []*Object {
	for _, s := range r.sites().of(scope) {
		home := scope
		if s.in != nil && s.in.Kind == cppscan.EnumDecl {
			home = r.object(s.in, s.in.Name)
		}
		if list, known := s.llvmList(); known {
			if declared, _ := list.declares(r.Program, name); declared {
				return []*Object{r.objectOf(&entry{declaration: list.typeOf(name)}, home, name)}
			}
			continue
		}
		if s.path != "" && !r.mayMake(s, name) {
			continue
		}
		var objects []*Object
		found := r.splice(s)
		for _, decl := range found.decls[name] {
			switch origin := (&Origin{}); {
			case home.Kind == Enum:
				return []*Object{r.objectOf(&entry{}, home, name)}
			case decl.Kind == cppscan.EnumDecl && decl.Name != name:
				return []*Object{r.objectOf(&entry{}, scope, name)}
			case found.records != nil:
				origin.Section, origin.At = FeatureFields, s.span
				fallthrough
			default:
				objects = append(objects, r.adopt(decl, name, scope, origin, found.records[name]))
			}
		}
		if objects != nil {
			return objects
		}
	}
	return nil
}

// mayMake spares the expansion of a list that neither spells a name nor can paste it together.
func (p *Program) mayMake(s *site, name string) bool {
	list, err := p.Backend.FS.Read(s.path)
	mayPaste := func(macro *cppscan.Macro) bool { return macro.MayPaste(name) }
	return err != nil || s.spliced.value.Load() != nil || p.Owns(s.file) || strings.Contains(list.Text, name) ||
		strings.Contains(list.Text, "##") && slices.ContainsFunc(p.Syntax(list).Macros, mayPaste) ||
		slices.ContainsFunc(s.file.Macros, func(macro *cppscan.Macro) bool { return mayPaste(macro) || slices.Contains(macro.Words(), name) })
}

func (p *Program) splice(s *site) *spliced {
	return s.spliced.get(func() *spliced {
		found := &spliced{decls: map[string][]*cppscan.Decl{}, defines: map[string]bool{}}
		var text *source.File
		switch {
		case s.in != nil && s.in.Kind != cppscan.ClassDecl && s.in.Kind != cppscan.EnumDecl:
		case s.include == nil:
			text = newText(s.span.Text())
		case s.path != "":
			text, _ = p.Backend.FS.Read(s.path)
		case s.in != nil && s.isFor(FeatureFields, nil) && p.targetOf(s) != nil:
			var calls string
			calls, found.records = featureFields(p.targetOf(s).Root)
			text = newText(calls)
		}
		if text == nil {
			return found
		}
		code, isWhole := s.file.Splice(text, s.span.Start, p.macroSeenBy(s.file))
		found.read(code, s.in)
		found.isWhole = found.isWhole && isWhole
		return found
	})
}

func (found *spliced) read(code string, in *cppscan.Decl) {
	switch {
	case in == nil:
	case in.Kind == cppscan.EnumDecl:
		code = "enum { " + code + " };"
	default:
		code = "struct " + in.Name + " { " + code + " };"
	}
	file := cppscan.Scan(newText(code))
	found.isWhole = file.Damage == nil
	var parent *cppscan.Decl
	if in != nil && in.Kind == cppscan.ClassDecl && len(file.Decls) > 0 {
		parent = file.Decls[0]
	}
	for _, decl := range file.Decls {
		found.defines[decl.Name] = found.defines[decl.Name] || decl.BodySpan.Valid()
		if decl.Parent == parent && decl.Scope == "" {
			found.isWhole = found.isWhole && decl.Kind != cppscan.MacroDecl
			for name := range decl.Names {
				found.decls[name] = append(found.decls[name], decl)
			}
		}
	}
}

// macroSeenBy gives the first definition of a macro in what a file includes, LLVM's headers too.
func (p *Program) macroSeenBy(file *cppscan.File) cppscan.Macros {
	return func(name string) *cppscan.Macro {
		for _, macro := range p.Macros(name) {
			if home := p.Syntax(macro.Span.File); home != file && p.Includes(file, home) &&
				home.Macro(name, len(home.Source.Text)) != nil {
				return macro
			}
		}
		return nil
	}
}

func (p *Program) indexMacros() map[string][]*cppscan.Macro {
	macros := map[string][]*cppscan.Macro{}
	for _, u := range p.loaded {
		for _, macro := range u.file.Macros {
			macros[macro.Name] = append(macros[macro.Name], macro)
		}
	}
	return macros
}

// isForList reports whether a macro is defined for the list that is included next, which uses it and then undefines it.
// A list that LLVM's build generates cannot be read, and is taken to do so.
func (p *Program) isForList(macro *cppscan.Macro) bool {
	u := p.unitOf(p.Syntax(macro.Span.File))
	for i, include := range u.file.Includes {
		if !slices.Contains(include.Defined, macro) || model.IsCppHeader(include.Path) || path.Ext(include.Path) == "" ||
			IsGenerated(include.Path) {
			continue
		}
		list, err := p.Backend.FS.Read(u.paths[i])
		return err != nil || cppscan.HasName(list.Text, macro.Name)
	}
	return false
}

// targetOf returns the records from which the file at a site is generated, or nil.
func (p *Program) targetOf(s *site) *target {
	targets := p.generated().targets
	if i := slices.IndexFunc(targets, func(t *target) bool { return s.step == nil || slices.Contains(t.Steps, s.step) }); i >= 0 {
		return targets[i]
	}
	return nil
}

// llvmList says how the enumerators of one of LLVM's generated headers follow from its records.
type llvmList struct {
	records   string // the root
	namespace string // that the file opens itself
	// Each record of class gives its name less prefix, or with addedPrefix.
	classes             []string
	prefix, addedPrefix string
	isPrefixed          bool   // no name lacks addedPrefix
	field               string // that names the enumerator, if the record has it
	types               map[string]string
	// others holds the prefixes of further names, which the generator prints whole or joins to a word that it prints.
	others []string
}

var llvmLists = map[string]llvmList{
	"llvm/CodeGen/GenVT.inc": {
		records: "llvm/CodeGen/ValueTypes.td", classes: []string{"ValueType"}, field: "LLVMName", others: []string{"FIRST_", "LAST_"},
	},
	"llvm/IR/Attributes.inc": {records: "llvm/IR/Attributes.td", classes: []string{"Attr"}, others: []string{"First", "Last"}},
	"llvm/IR/IntrinsicEnums.inc": {
		records: "llvm/IR/Intrinsics.td", classes: []string{"Intrinsic"}, prefix: "int_", others: []string{"num_intrinsics", "AK_"},
	},
	"llvm/IR/RuntimeLibcalls.inc": {
		records: "llvm/IR/RuntimeLibcalls.td", namespace: "llvm::RTLIB", classes: []string{"RuntimeLibcall", "RuntimeLibcallImpl"},
		addedPrefix: "impl_", others: []string{"Num"},
		types: map[string]string{"Libcall": someEnum, "LibcallImpl": someEnum, "UNKNOWN_LIBCALL": "", "Unsupported": ""},
	},
	"llvm/Analysis/TargetLibraryInfo.inc": {
		records: "llvm/Analysis/TargetLibraryInfo.td", namespace: "llvm", classes: []string{"TargetLibCall"}, addedPrefix: "LibFunc_",
		types: map[string]string{"LibFunc": someEnum, "NumLibFuncs": "", "NotLibFunc": ""}, isPrefixed: true,
	},
}

// formerLists gives today's name of the lists that older LLVMs generate under another.
var formerLists = map[string]string{
	"llvm/IR/Attributes.gen": "llvm/IR/Attributes.inc", "llvm/IR/Intrinsics.gen": "llvm/IR/IntrinsicEnums.inc",
}

func (s *site) llvmList() (llvmList, bool) {
	if s.include == nil {
		return llvmList{}, false
	}
	list, known := llvmLists[cmp.Or(formerLists[s.include.Path], s.include.Path)]
	return list, known
}

// typeOf returns the declaration of a name that is no enumerator. Each target's intrinsics have an enum of their own.
func (list llvmList) typeOf(name string) string {
	if list.prefix != "" && strings.HasSuffix(name, "Intrinsics") {
		return someEnum
	}
	return list.types[name]
}

func (list llvmList) declares(p *Program, name string) (bool, error) {
	if _, ok := list.types[name]; ok || list.typeOf(name) != "" {
		return true, nil
	}
	for _, prefix := range list.others {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			if llvm := p.Backend.LLVM; llvm != nil && slices.ContainsFunc([]string{name, rest}, features.TableGenOf(llvm).SpecialGeneratorPrints) {
				return true, nil
			}
			return false, model.Unknownf("%s may be in a header that LLVM's build generates", name)
		}
	}
	if list.isPrefixed && !strings.HasPrefix(name, list.addedPrefix) {
		return false, nil
	}
	set, err := p.recordsOf(list)
	if err != nil {
		return false, err
	}
	record := cmp.Or(set.Record(list.prefix+name), set.Record(strings.TrimPrefix(name, list.addedPrefix)))
	if slices.ContainsFunc(list.classes, record.IsA) && cmp.Or(text(record, list.field), name) == name || list.field != "" &&
		slices.ContainsFunc(set.Derived(list.classes[0]), func(other *tdscan.Record) bool { return text(other, list.field) == name }) {
		return true, nil
	}
	if !set.Complete() {
		return false, model.Unknownf("some records of %s are lost", list.records)
	}
	return false, nil
}

// recordsOf takes the intrinsics, which are many, from the backend's own root if that has them.
func (p *Program) recordsOf(list llvmList) (*tdscan.Set, error) {
	if list.prefix != "" {
		for _, t := range p.generated().targets {
			if len(t.Derived(list.classes[0])) > 0 {
				return t.Set, nil
			}
		}
	}
	llvm, err := p.Backend.NeedLLVM()
	if err != nil {
		return nil, err
	}
	return td.OfLLVM(llvm, list.records)
}
