package cxx

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/features"
	"backendlint/model/patterns"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// A generated name resolves whether or not the file that uses it asks for its section, so that to
// leave a guard out is one mistake.

// Origin says what declares a generated name. It is zero for one that a macro or a list of LLVM's declares.
type Origin struct {
	Section
	Root *td.Root // nil for a name that starts with the name of no Target def
	// At is the #include that brings in a feature's field or getter.
	At source.Span
}

// Origin returns nil unless o IsGenerated.
func (o *Object) Origin() *Origin {
	if o == nil {
		return nil
	}
	return o.origin
}

// generated is what the records give to C++. It is read when a name is first found nowhere else,
// and so must look no name up.
type generated struct {
	targets    []*target
	unknown    error              // why there are no records
	namespaces map[string]*Object // by path
	entries    map[string][]*entry
}

// target is the records of one root.
type target struct {
	*td.Root
	name string
	// homes holds the namespaces that the records of a class name, for the classes that have one.
	homes         map[string][]string
	nodeNamespace string
	tuples        func() map[string]bool
	operandNames  func() map[string]bool
	mnemonics     func() map[string]bool
	inlineNodes   func() map[string]*tdscan.Record
}

func (p *Program) readGenerated() *generated {
	g := &generated{namespaces: map[string]*Object{}, entries: map[string][]*entry{}}
	if p.Backend.Name == "" {
		return g
	}
	var roots []*td.Root
	roots, g.unknown = td.Roots(p.Backend)
	for _, root := range roots {
		t := &target{Root: root, name: p.Backend.Name, homes: map[string][]string{}}
		if def := root.Target(); def != nil {
			t.name = p.meantName(def.Name(), roots)
		}
		t.tuples, t.operandNames = sync.OnceValue(t.findTuples), sync.OnceValue(t.findOperandNames)
		t.mnemonics = sync.OnceValue(t.findMnemonics)
		t.inlineNodes = sync.OnceValue(func() map[string]*tdscan.Record { return t.findInlineNodes(p.Backend) })
		g.targets = append(g.targets, t)
		g.namespace(p, inLLVMs(t.name))
		for _, class := range []string{"Register", "RegisterClass", "SubRegIndex", "Instruction"} {
			for _, record := range root.Own(class) {
				name, state := record.Text("Namespace")
				if name == "" && class == "Instruction" && record.Anonymous() {
					continue
				} else if name == "" && class == "Instruction" {
					name = t.name // TableGen refuses it, and that is one mistake
				}
				if state == tdscan.Present && name != "TargetOpcode" && !slices.Contains(t.homes[class], name) {
					t.homes[class] = append(t.homes[class], name)
					g.namespace(p, inLLVMs(name))
				}
			}
		}
		(&entryWriter{program: p, generated: g, target: t}).writeAll()
	}
	return g
}

// meantName returns the name of a Target def or, if C++ takes every generated class to have another, that one.
func (p *Program) meantName(name string, roots []*td.Root) string {
	var stems []string
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			if decl.Kind != cppscan.ClassDecl || !decl.HasBases() {
				continue
			}
			for _, base := range decl.Class().Bases {
				if named, stem := splitTargetName(base.Name.Base()); named != nil && len(p.own[base.Name.Base()]) == 0 {
					stems = append(stems, stem)
				}
			}
		}
	}
	// A backend that is only an MC layer so far has no such class.
	initializes := func(file *cppscan.File) bool { return spells(file, "Init"+p.Backend.Name+"MCRegisterInfo") }
	if len(stems) == 0 && name != p.Backend.Name && slices.ContainsFunc(p.Files, initializes) {
		stems = []string{p.Backend.Name}
	}
	if slices.Contains(stems, name) || name == p.Backend.Name && len(stems) < 2 {
		return name
	}
	stems = slices.DeleteFunc(stems, func(stem string) bool {
		return slices.ContainsFunc(roots, func(root *td.Root) bool { return root.Target() != nil && root.Target().Name() == stem })
	})
	if slices.Contains(stems, p.Backend.Name) && len(roots) == 1 {
		return p.Backend.Name
	}
	return append(stems, name)[0]
}

// TargetName returns the name that starts those of a root's generated classes. If the Target def
// is misnamed, it is the name that was meant, so that nothing else stumbles on the mistake.
func (p *Program) TargetName(root *td.Root) string {
	for _, t := range p.generated().targets {
		if t.Root == root {
			return t.name
		}
	}
	return ""
}

func inLLVMs(namespace string) string { return strings.TrimSuffix("llvm::"+namespace, "::") }

func (g *generated) namespace(p *Program, path string) *Object {
	if g.namespaces[path] == nil {
		if g.namespaces[path] = p.namespaces[path]; g.namespaces[path] == nil {
			i := strings.LastIndex(path, "::") // llvm is always there
			g.namespaces[path] = &Object{Kind: Namespace, Name: path[i+2:], Scope: g.namespace(p, path[:i]), path: path, program: p}
		}
	}
	return g.namespaces[path]
}

// IsRecordScope reports whether a namespace holds the enumerators of records, as MyISA and MyISAISD do.
func (p *Program) IsRecordScope(scope *Object) bool {
	if scope == nil || scope.Kind != Namespace || scope.Scope == nil || scope.Scope.path != "llvm" {
		return false
	}
	return slices.ContainsFunc(p.generated().targets, func(t *target) bool {
		for _, homes := range t.homes {
			if slices.Contains(homes, scope.Name) {
				return true
			}
		}
		return scope.Name == t.name || scope.Name == t.nodeNamespace || scope.Name != "ISD" && strings.HasSuffix(scope.Name, "ISD")
	})
}

// generatedNamesIn returns the names that the records give to a namespace.
func (p *Program) generatedNamesIn(namespace *Object) (names []string) {
	if namespace.Kind != Namespace || p.generated().namespaces[namespace.path] == nil {
		return nil
	}
	for name, entries := range p.generated().entries {
		if slices.ContainsFunc(entries, func(e *entry) bool { return e.namespace == namespace.path }) {
			names = append(names, name)
		}
	}
	for _, t := range p.generated().targets {
		add := func(name string) {
			if t.constant(namespace, name) != nil {
				names = append(names, name)
			}
		}
		for _, record := range t.Records() {
			if add(record.Name()); record.IsA("RegisterClass") {
				add(record.Name() + "RegClass")
				add(record.Name() + "RegClassID")
			}
		}
	}
	return names
}

func (t *target) isHome(namespace *Object, class string) bool {
	return slices.ContainsFunc(t.homes[class], func(home string) bool { return inLLVMs(home) == namespace.path })
}

func (t *target) findTuples() map[string]bool {
	names := map[string]bool{}
	for _, tuples := range t.Derived("RegisterTuples") {
		members, _ := t.Members(tuples) // mayDeclare allows for a failure
		for _, name := range members {
			names[name] = true
		}
	}
	return names
}

// isComposed reports whether a name joins those of classes and indices as TableGen does for the ones
// that it infers: GPR_with_lo_in_Low, hi_then_lo. Whether it does infer that one is not worked out.
func (t *target) isComposed(name string) bool {
	isPart := func(part string) bool {
		return t.Record(part).IsA("RegisterClass") || t.Record(part).IsA("SubRegIndex") || t.isComposed(part)
	}
	for i, c := range name {
		if c != '_' {
			continue
		}
		if first := t.Record(name[:i]); first.IsA("RegisterClass") || first.IsA("SubRegIndex") {
			for _, joint := range []string{"_with_", "_and_", "_in_", "_then_", "_"} {
				if rest, ok := strings.CutPrefix(name[i:], joint); ok && (joint != "_" || first.IsA("SubRegIndex")) && isPart(rest) {
					return true
				}
			}
		}
	}
	return false
}

// findInlineNodes returns the SDNodes that are written inside patterns, with no def.
func (t *target) findInlineNodes(b *model.Backend) map[string]*tdscan.Record {
	nodes := map[string]*tdscan.Record{}
	for _, pattern := range patterns.Of(b, t.Root).All {
		for _, tree := range pattern.Sources {
			for node := range tree.All() {
				if name, ok := strings.CutPrefix(node.Opcode, t.nodeNamespace+"::"); ok {
					nodes[name] = node.Record
				}
			}
		}
	}
	return nodes
}

func (t *target) findOperandNames() map[string]bool {
	names := map[string]bool{}
	for _, inst := range t.Instructions() {
		if inst.Is("UseNamedOperandTable") {
			operands, _ := inst.Operands()
			for _, operand := range operands {
				names[operand.Name] = true
			}
		}
	}
	return names
}

// generatedIn returns what TableGen, an included list or a macro declares in a namespace, a class or an enum.
func (r resolver) generatedIn(scope *Object, name string) []*Object {
	if scope.Kind == Enum && scope.IsGenerated() {
		return r.generatedIn(scope.Scope, name)
	}
	if objects := r.splicedIn(scope, name); objects != nil {
		return objects
	}
	if r.Backend.Name == "" || scope.Kind != Namespace && scope.generatedBase == "" && !scope.IsOwn() {
		return nil
	}
	if o := r.namedAfterTarget(scope, name); o != nil {
		return []*Object{o}
	}
	g := r.generated()
	if nested := g.namespaces[scope.qualify(name)]; nested != nil && scope.Kind == Namespace {
		return []*Object{nested}
	}
	var found *entry
	for _, e := range g.entriesFor(name) {
		if r.isIn(e, scope) {
			found = found.or(e)
		}
	}
	if found == nil && scope.generatedBase != "" {
		return r.implemented(scope, name)
	} else if found == nil {
		for _, t := range g.targets {
			found = found.or(t.constant(scope, name))
		}
	}
	if found == nil {
		return nil
	}
	return []*Object{r.objectOf(found, scope, name)}
}

// or chooses between the entries of two roots that share their records: the one whose file is generated, or else e. Either may be nil.
func (e *entry) or(other *entry) *entry {
	isGenerated := func(e *entry) bool { return e != nil && e.Root != nil && e.Root.Feeds(e.Generator) }
	if e == nil || isGenerated(other) && !isGenerated(e) {
		return other
	}
	return e
}

// DecoderTables starts the names of the disassembler's tables. Every such name resolves.
const DecoderTables = "DecoderTable"

func (g *generated) entriesFor(name string) []*entry {
	if strings.HasPrefix(name, DecoderTables) {
		return g.entries[DecoderTables]
	}
	return g.entries[name]
}

// constant finds the names of which there are too many to list beforehand.
func (t *target) constant(namespace *Object, name string) *entry {
	if namespace.Kind != Namespace || namespace.Scope == nil {
		return nil
	}
	made := func(section Section, record *tdscan.Record) *entry {
		return &entry{Origin: Origin{Section: section, Root: t.Root}, record: record}
	}
	class, isClass := strings.CutSuffix(name, "RegClass")
	classOfID, isID := strings.CutSuffix(name, "RegClassID")
	switch record := t.Record(name); {
	case record.IsA("Instruction") && t.isHome(namespace, "Instruction"):
		return made(InstructionEnum, record)
	case record.IsA("Register") && t.isHome(namespace, "Register"), record.IsA("SubRegIndex") && t.isHome(namespace, "SubRegIndex"):
		return made(RegisterEnum, record)
	case isID && t.Record(classOfID).IsA("RegisterClass") && t.isHome(namespace, "Register"):
		return made(RegisterEnum, t.Record(classOfID))
	case isClass && t.Record(class).IsA("RegisterClass") && t.isHome(namespace, "RegisterClass"):
		e := made(RegisterHeader, t.Record(class))
		e.declaration = "const TargetRegisterClass $;"
		return e
	case namespace.Name == "OpName" && t.isHome(namespace.Scope, "Instruction") && t.operandNames()[name]:
		return made(Section{InstrInfo, "GET_INSTRINFO_OPERAND_ENUM"}, nil)
	case namespace.Name == "Sched" && t.isHome(namespace.Scope, "Instruction") && record.IsA("InstrItinClass"):
		return made(Section{InstrInfo, "GET_INSTRINFO_SCHED_ENUM"}, record)
	case namespace.Name == t.nodeNamespace && t.inlineNodes()[name] != nil:
		return made(NodeEnum, t.inlineNodes()[name])
	case namespace.path == "llvm" || !t.isHome(namespace, "Register"):
	case isClass && t.isComposed(class):
		e := made(RegisterHeader, nil)
		e.declaration = "const TargetRegisterClass $;"
		return e
	case t.tuples()[name] || t.isComposed(classOfID):
		return made(RegisterEnum, nil)
	}
	return nil
}

// targetNamed is a class or a function in llvm whose name holds that of the Target def.
type targetNamed struct {
	prefix, suffix string
	section        Section
	base           string // of a class
	landmark       string // a piece of a class's constructor, by which to find it in llvm-tblgen
}

var targetNames = []targetNamed{
	{"", "GenRegisterInfo", RegisterHeader, "TargetRegisterInfo", "(unsigned RA, unsigned D = "},
	{"", "GenInstrInfo", Section{InstrInfo, "GET_INSTRINFO_HEADER"}, "TargetInstrInfo", "CFSetupOpcode = "},
	{"", "GenSubtargetInfo", Section{SubtargetInfo, "GET_SUBTARGETINFO_HEADER"}, "TargetSubtargetInfo", ""},
	{prefix: "Init", suffix: "MCRegisterInfo", section: Section{RegisterInfo, "GET_REGINFO_MC_DESC"}},
	{prefix: "Init", suffix: "MCInstrInfo", section: Section{InstrInfo, "GET_INSTRINFO_MC_DESC"}},
	{prefix: "create", suffix: "MCSubtargetInfoImpl", section: Section{SubtargetInfo, "GET_SUBTARGETINFO_MC_DESC"}},
}

func splitTargetName(name string) (*targetNamed, string) {
	for i, named := range targetNames {
		if len(name) > len(named.prefix)+len(named.suffix) && strings.HasSuffix(name, named.suffix) &&
			strings.HasPrefix(name, named.prefix) {
			return &targetNames[i], name[len(named.prefix) : len(name)-len(named.suffix)]
		}
	}
	return nil, ""
}

// TargetName returns the X of a generated XGenInstrInfo, InitXMCInstrInfo and their kin, or "".
// They resolve with any X, so that to misname the Target def is one mistake.
func (o *Object) TargetName() string {
	if !o.IsGenerated() {
		return ""
	}
	_, name := splitTargetName(o.Name)
	return name
}

func (r resolver) namedAfterTarget(scope *Object, name string) *Object {
	named, stem := splitTargetName(name)
	if named == nil || scope.path != "llvm" {
		return nil
	}
	var e *entry
	for _, t := range r.generated().targets {
		if t.name == stem {
			e = e.or(&entry{Origin: Origin{Section: named.section, Root: t.Root}})
		}
	}
	e = e.or(&entry{Origin: Origin{Section: named.section}})
	switch named.suffix {
	case "MCRegisterInfo":
		e.declaration = "void $(MCRegisterInfo *RI, unsigned RA, unsigned DwarfFlavour = 0, unsigned EHFlavour = 0, unsigned PC = 0);"
	case "MCInstrInfo":
		e.declaration = "void $(MCInstrInfo *II);"
	case "MCSubtargetInfoImpl":
		e.declaration = "MCSubtargetInfo *$" + cmp.Or(r.subtargetParams(), "(...)") + ";"
	default:
		return r.objects.get(objectKey{scope: scope, name: name}, func() *Object {
			return &Object{Kind: Class, Name: name, Scope: scope, generatedBase: named.base, origin: &e.Origin, program: r.Program}
		})
	}
	return r.objectOf(e, scope, name)
}

// subtargetParams returns those of the generated subtarget, which gained one with -mtune, or "".
func (p *Program) subtargetParams() string {
	if p.Backend.LLVM == nil {
		return ""
	}
	tunes, err := features.TableGenOf(p.Backend.LLVM).MayWrite(SubtargetInfo, "TuneCPU")
	switch {
	case err != nil:
		return ""
	case tunes:
		return "(const Triple &TT, StringRef CPU, StringRef TuneCPU, StringRef FS)"
	}
	return "(const Triple &TT, StringRef CPU, StringRef FS)"
}

// generatedConstructors returns that of a <T>Gen… class, as this LLVM's generator prints it, or none.
func (r resolver) generatedConstructors(class *Object) []*Object {
	named, _ := splitTargetName(class.Name)
	if r.Backend.LLVM == nil {
		return nil
	}
	constructor := r.objects.get(objectKey{scope: class, name: constructorKey}, func() *Object {
		params := features.TableGenOf(r.Backend.LLVM).ConstructorParams(named.section.Generator, named.base, named.landmark)
		if params == "" && named.section.Generator == SubtargetInfo {
			params = r.subtargetParams()
		}
		if params == "" {
			return nil
		}
		return r.declare(class.Name+params+";", class, class.Name, class.origin, nil)
	})
	if constructor == nil {
		return nil
	}
	return []*Object{constructor}
}

// implemented returns a <T>Gen… class's override of a pure virtual method. Its other overrides add nothing to a lookup.
func (r resolver) implemented(class *Object, name string) []*Object {
	inherited := (&meaning{objects: r.basesOf(class)[0].Class().Members(name)}).first()
	if inherited.Function() == nil || !inherited.Decl.Is(cppscan.Pure) || r.Backend.LLVM == nil {
		return nil
	}
	if writes, err := features.TableGenOf(r.Backend.LLVM).MayWrite(class.origin.Generator, name); !writes && err == nil {
		return nil
	}
	signature, _, _ := strings.Cut(inherited.Function().Signature.Text(), "= 0")
	return []*Object{r.objectOf(&entry{Origin: *class.origin, declaration: signature + " override;"}, class, name)}
}

func (r resolver) objectOf(e *entry, scope *Object, name string) *Object {
	return r.objects.get(objectKey{scope: scope, name: name}, func() *Object {
		if e.declaration == "" {
			return &Object{Kind: Enumerator, Name: name, Scope: scope, Record: e.record, origin: &e.Origin, program: r.Program}
		}
		return r.declare(strings.ReplaceAll(e.declaration, "$", name), scope, name, &e.Origin, e.record)
	})
}

// declare returns the object that a piece of generated C++ declares.
func (r resolver) declare(text string, scope *Object, name string, origin *Origin, record *tdscan.Record) *Object {
	if scope.Kind == Class {
		text = "struct " + scope.Name + " { " + text + " };"
	}
	decls := cppscan.Scan(newText(text)).Decls
	return r.adopt(decls[len(decls)-1], name, scope, origin, record)
}

// adopt makes a declaration that stands in no file a member of scope.
func (r resolver) adopt(decl *cppscan.Decl, name string, scope *Object, origin *Origin, record *tdscan.Record) *Object {
	return r.objectFor(decl, name, func() *Object {
		o := r.newObject(decl, name, scope)
		o.origin, o.Record = origin, record
		return o
	})
}

func newText(text string) *source.File { return source.NewFile("", text) }
