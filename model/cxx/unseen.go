package cxx

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/features"
	"backendlint/model/td"
	"backendlint/tdscan"
	"backendlint/tdscan/syntax"
)

// UnmodelledError is the unknown for a generated file of which nothing is known but its name.
type UnmodelledError struct{ error }

func (e UnmodelledError) Unwrap() error { return e.error }

// PrintedError says that the generator of an included file makes a name. Only its scope and its type are unknown.
type PrintedError struct{ error }

func (e PrintedError) Unwrap() error { return e.error }

// MayDeclare returns an unknown if something that lookup cannot see may declare a name in a
// namespace, an enum, or a class or its ancestors. Ask it, and MayHide, before calling a name undeclared.
func (p *Program) MayDeclare(scope *Object, name string) error {
	return p.settle(p.mayDeclare(scope, name, nil), name, nil)
}

// MayDeclareAt is MayDeclare for all the scopes in which an unqualified name at a node is looked up.
func (p *Program) MayDeclareAt(node *cppscan.Node, name string) error {
	return p.mayDeclareAt(placeOf(node), name)
}

// MayDeclareIn is MayDeclareAt for a name in a declaration, outside its code.
func (p *Program) MayDeclareIn(decl *cppscan.Decl, name string) error {
	return p.mayDeclareAt(place{decl: decl}, name)
}

func (p *Program) mayDeclareAt(at place, name string) error {
	r, u := p.resolver(), p.unitOf(at.decl.File)
	for _, s := range p.sites().inDecl[at.decl] {
		if at.decl.Kind != cppscan.ClassDecl && at.decl.Kind != cppscan.EnumDecl {
			if err := p.mayDeclareInCode(s, name); err != nil {
				return p.settle(err, name, u)
			}
		}
	}
	_, scopes := r.inBody(name, at, anything)
	for _, scope := range []*Object{p.ScopeOf(at.decl), r.lexicalNamespace(at.decl)} {
		for ; scope != nil && !slices.Contains(scopes, scope); scope = scope.Scope {
			scopes = append(append(scopes, scope), r.openedBy(u)[scope]...)
		}
	}
	for _, scope := range scopes {
		if err := p.mayDeclare(scope, name, u); err != nil {
			return p.settle(err, name, u)
		}
	}
	return nil
}

// mayDeclareInCode is for a file that is included in a function or in an initializer.
func (p *Program) mayDeclareInCode(s *site, name string) error {
	unclear := p.Unclear(s.span, name+" may be declared in what is included here")
	list, err := p.Backend.FS.Read(s.path)
	if s.path == "" || err != nil {
		return unclear
	}
	file := p.Syntax(list)
	if slices.ContainsFunc(file.Macros, func(macro *cppscan.Macro) bool { return macro.Name == name }) ||
		slices.ContainsFunc(file.Named(name), func(decl *cppscan.Decl) bool { return decl.Kind == cppscan.VariableDecl }) {
		return PrintedError{unclear}
	}
	return unclear
}

// mayDeclare looks only at what the unit may see, unless that is nil.
func (p *Program) mayDeclare(scope *Object, name string, u *unit) error {
	switch {
	case scope == nil:
		return model.Unknownf("the scope of %s is not known", name)
	case scope.Kind == Namespace:
		return p.mayDeclareInNamespace(scope, name, u)
	case scope.Kind == Enum && scope.IsGenerated():
		return model.Unknownf("%s may be in the generated enum %s", name, scope)
	case scope.Kind == Enum:
		return p.mayDeclareAtSites(p.sites().of(scope), name, nil)
	case scope.Kind != Class:
		return model.Unknownf("the members of %s are not known", scope)
	}
	if p.MayGetFromTemplate(scope, name) {
		return model.Unknownf("%s may get %s from a template that is picked by its arguments", scope, name)
	}
	for _, ancestor := range scope.Lineage() {
		class := ancestor.Class()
		switch {
		case class == nil && p.isLibraryMixin(scope, ancestor):
		case class == nil || class.isForward() || class.Decl == nil && class.generatedBase == "":
			return model.Unknownf("the members of %s are not known", ancestor.Name)
		case class.generatedBase != "":
			if err := p.mayWrite(class.origin.Generator, name); err != nil {
				return err
			}
		default:
			if !class.IsOwn() && class.UnreadMember(name).Valid() {
				return model.Unknownf("%s may be declared in a part of %s that was not understood", name, class)
			}
			sites := p.sites().of(class)
			if name == class.Name && len(sites) > 0 && sites[0].include != nil {
				return p.Unclear(sites[0].span, "a constructor may be declared in what is included here")
			}
			if err := p.mayDeclareAtSites(sites, name, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// UnreadMember returns a place in a written class that may declare a name and was not understood. It is invalid if there is none.
func (o *Object) UnreadMember(name string) source.Span {
	if at := o.Decl.File.Unread(name, true); at.Valid() && o.Decl.Span.Contains(at) {
		return at
	}
	return source.Span{}
}

// MayGetFromTemplate reports whether a class may have a member from a specialization, or from a base that traits pick. We
// follow neither, so any template's member of that name will do. A specialization that derives from its argument may have any.
func (p *Program) MayGetFromTemplate(class *Object, name string) bool {
	derivesFromArgument := func(decl *cppscan.Decl) bool {
		return decl.Kind == cppscan.ClassDecl && slices.ContainsFunc(p.Declares(decl).Bases(), func(base *Type) bool {
			return base.Object != nil && base.Object.Kind == TemplateParam
		})
	}
	return slices.ContainsFunc(class.Lineage(), func(t *Type) bool {
		if t.Class().isSpecialized() && slices.ContainsFunc(p.declared[t.Object.Name], derivesFromArgument) {
			return name == strings.ToLower(name) || len(p.InClasses(name)) > 0
		}
		return (t.Class().isSpecialized() || p.isLibraryMixin(class, t)) &&
			slices.ContainsFunc(p.InClasses(name), func(decl *cppscan.Decl) bool { return decl.Parent.Is(cppscan.Template) })
	})
}

// IsDeclaredByList reports whether a list that a header of LLVM's includes declares a name in namespace llvm.
func (p *Program) IsDeclaredByList(name string) bool {
	return slices.ContainsFunc(p.sites().inLLVM, func(s *site) bool {
		if s.path == "" || !p.mayMake(s, name) {
			return false
		}
		found := p.splice(s)
		return len(found.decls[name]) > 0 || slices.ContainsFunc(s.include.Defined, func(macro *cppscan.Macro) bool {
			return macro.Pastes() && slices.ContainsFunc(macro.Words(), func(word string) bool { return strings.HasSuffix(name, word) })
		})
	})
}

// HasGeneratedOverload reports whether TableGen or a macro declares a name in a scope. Lookup shows those only in want of written ones.
func (p *Program) HasGeneratedOverload(scope *Object, name string) bool {
	return len(p.resolver().generatedIn(scope, name)) > 0
}

// isLibraryMixin reports whether a base that was not found is one that a template of LLVM's picks by traits. That is some other template.
func (p *Program) isLibraryMixin(class *Object, base *Type) bool {
	return base.Object == nil && !strings.HasPrefix(base.Name, "std::") && slices.ContainsFunc(class.Lineage(), func(t *Type) bool {
		return t.Class() != nil && t.Object.Decl != nil && !t.Object.IsOwn() && t.Object.Decl.Is(cppscan.Template) &&
			slices.ContainsFunc(t.Object.Bases(), func(other *Type) bool { return other.Name == base.Name })
	})
}

func (p *Program) mayDeclareInNamespace(scope *Object, name string, u *unit) error {
	if err := p.mayDeclareAtSites(p.sites().of(scope), name, u); err != nil {
		return err
	}
	isOpened := func(file *cppscan.File) bool { return slices.Contains(file.Namespaces, scope.path) }
	if scope.path != "" && p.generated().namespaces[scope.path] == nil && !slices.ContainsFunc(p.Files, isOpened) {
		return nil
	}
	// A generated file may open namespaces of its own.
	var unmodelled error
	for _, s := range p.sites().all {
		if s.in == nil && u.maySee(p, s) && (scope.path != "" || s.namespace == "") && !slices.Contains(closedGenerators, s.generator) {
			if err := p.mayDeclareAtSite(s, name); errors.As(err, &UnmodelledError{}) {
				unmodelled = err
			} else if err != nil {
				return err
			}
		}
	}
	for _, t := range p.generated().targets {
		if err := t.mayDeclare(p, scope, name); err != nil {
			return err
		}
	}
	if len(p.generated().targets) == 0 && len(p.sites().all) > 0 {
		return cmp.Or(p.generated().unknown, unmodelled)
	}
	return unmodelled
}

// closedGenerators declare names only where their file is included.
var closedGenerators = []string{
	combinerGenerator, combinerGenerator + "-matchtable", "gen-exegesis", SearchableTables, AsmMatcher, AsmWriter, CallingConv, Disassembler,
}

// maySee reports whether the compiler may have passed a site when it reads u. Any source may include a header.
func (u *unit) maySee(p *Program, s *site) bool {
	home := p.unitOf(s.file)
	if u == nil || !home.isSource || u.sees(home) {
		return true
	}
	first := slices.IndexFunc(home.includes, func(included *unit) bool { return included != nil && included.sees(u) })
	return !u.isSource && first >= 0 && (first >= len(s.file.Includes) || s.file.Includes[first].Span.Start >= s.span.Start || u.hasTemplates())
}

// hasTemplates reports whether some of a header's names may be looked up only where a template is used.
func (u *unit) hasTemplates() bool {
	return slices.ContainsFunc(u.file.Decls, func(decl *cppscan.Decl) bool { return decl.Is(cppscan.Template) })
}

func (p *Program) mayDeclareAtSites(sites []*site, name string, u *unit) error {
	for _, s := range sites {
		if u.maySee(p, s) {
			if err := p.mayDeclareAtSite(s, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// madeUp gives the prefixes of the names that a generator makes up, and that are not worked out.
var madeUp = map[string][]string{
	AsmMatcher:  {"MCK_", "Feature_", "CVT_", "AMFBS_", "Convert_", "MatchTable"},
	CodeEmitter: {"Feature_", "CEFBS_"},
	FastISel:    {"fastEmit_", "Predicate_"},
	GlobalISel:  {"Feature_", "GI"},
	InstrInfo:   {"Feature_", "CEFBS_"},
}

func (p *Program) mayDeclareAtSite(s *site, name string) error {
	if list, known := s.llvmList(); known {
		_, err := list.declares(p, name)
		return err
	}
	unclear := p.Unclear(s.span, name+" may be declared by what stands here")
	switch found := p.splice(s); {
	case found.isWhole && found.records != nil:
		return p.targetOf(s).Incomplete()
	case found.isWhole:
		return nil
	case s.include == nil && s.in == nil:
		// A macro that is not found declares names that are made of its arguments.
		for _, arg := range s.file.MacroArgs(s.file.DeclAt(s.span).NameSpan) {
			if strings.Contains(name, arg.Text()) {
				return unclear
			}
		}
		return nil
	case s.include != nil && slices.ContainsFunc(p.generated().targets, func(t *target) bool { return t.makesForTargetParser(s, name) }):
		return PrintedError{unclear}
	case s.include == nil || s.path != "" || s.generator == SubtargetInfo && s.in != nil:
		return unclear
	case !p.isModelled(s):
		return UnmodelledError{unclear}
	case p.targetOf(s) == nil:
		return cmp.Or(p.generated().unknown, unclear)
	case slices.ContainsFunc(madeUp[s.generator], func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		return unclear
	}
	t := p.targetOf(s)
	if s.generator == Disassembler && name == "Check" && p.Backend.LLVM != nil { // too short a word for mayWrite
		if prints, _ := features.TableGenOf(p.Backend.LLVM).HasMessage("bool Check("); prints {
			return PrintedError{unclear}
		}
	}
	if s.generator == AsmMatcher && strings.HasPrefix(name, "Match_") && t.hasInlineOperandClass() {
		return unclear
	}
	if s.generator == SearchableTables || s.generator == CallingConv || s.generator == AsmMatcher {
		if err := t.Incomplete(); err != nil {
			return err
		}
	}
	if s.generator == SearchableTables && strings.HasPrefix(name, "get") && strings.HasSuffix(name, "Str") && p.Backend.LLVM != nil {
		if prints, _ := features.TableGenOf(p.Backend.LLVM).Prints(s.generator, "Str(StringTable::Offset"); prints {
			return PrintedError{unclear}
		}
	}
	// The target's name is joined to what the generator prints, as in get<T>MCRegisterClass.
	afterTarget := strings.TrimPrefix(strings.TrimPrefix(name, "get"+t.name), t.name)
	return cmp.Or(p.mayWrite(s.generator, name), p.mayWrite(s.generator, afterTarget))
}

// leftToBackend holds the names that generators print, and that the backend has to declare.
var leftToBackend = strings.Fields(`printInstruction getRegisterName printAliasInstr printCustomAliasOperand printOperand
	getBinaryCodeForInstr getMachineOpValue lowerOperand lowerPseudoInstExpansion emitPseudoExpansionLowering
	ParseSubtargetFeatures Subtarget selectImpl FrameLowering InstructionSelector MCCodeEmitter AsmPrinter AsmParser MatchResultTy`)

// mayWrite allows for the names that a generator prints as they are.
func (p *Program) mayWrite(generator, name string) error {
	// A short word is some variable of the generator's by chance.
	const shortest = 8
	llvm, err := p.Backend.NeedLLVM()
	if err != nil || len(name) < shortest || slices.Contains(leftToBackend, name) {
		return err
	}
	writes, err := features.TableGenOf(llvm).MayWrite(generator, name)
	if writes {
		return PrintedError{model.Unknownf("-%s may declare %s", generator, name)}
	}
	return err
}

// mayDeclare allows for the records that are lost, and for the names that TableGen puts together.
func (t *target) mayDeclare(p *Program, scope *Object, name string) error {
	if scope.path == "llvm" && t.Record(strings.TrimSuffix(name, "Bits")).IsA("RegisterClass") {
		return PrintedError{model.Unknownf("%s may be the table of a register class", name)}
	}
	isSaved := strings.HasSuffix(name, "_SaveList") || strings.HasSuffix(name, "_RegMask")
	if p.generated().namespaces[scope.path] == nil || scope.path == "llvm" && !isSaved && !strings.HasPrefix(name, t.name) {
		return nil
	}
	if err := t.Incomplete(); err != nil {
		return err
	}
	unknown := model.Unknownf("TableGen may put the name %s::%s together", scope.Name, name)
	for _, problem := range t.Problems() {
		if problem.Subject != "" && (name == problem.Subject || strings.HasPrefix(name, problem.Subject+"RegClass") ||
			isSaved && strings.HasPrefix(name, problem.Subject+"_")) {
			return &model.UnknownError{Why: problem.Message, Enable: "correct that first"}
		}
	}
	switch {
	case scope.Name == t.nodeNamespace && t.mayHaveInlineNode(name), scope.Name == "Sched", scope.Name == "OpTypes",
		scope.Name == "OpName" && name == strings.ToUpper(name):
		return unknown
	case !t.isHome(scope, "Register") && !t.isHome(scope, "SubRegIndex") && !t.isHome(scope, "RegisterClass"):
		return nil
	case t.Record(name).IsA("RegisterClass") || t.mayBeLostTuple(name): // a set of register pressure may be named after a class
		return unknown
	}
	return nil
}

// hasInlineOperandClass reports whether some class of operands has no def. Such a one gives its
// Match_… code even if a later let replaces it, and then we do not see it.
func (t *target) hasInlineOperandClass() bool {
	return slices.ContainsFunc(OperandClasses(t.Root), (*tdscan.Record).Anonymous) ||
		slices.ContainsFunc(t.Instructions(), func(inst *td.Instruction) bool {
			operands, _ := inst.Operands()
			return slices.ContainsFunc(operands, func(operand td.Operand) bool {
				class, _ := operand.Type.Def("ParserMatchClass")
				return class != nil && class.Anonymous()
			})
		})
}

// mayHaveInlineNode allows for an SDNode that is written inside a pattern, with no def. Its opcode
// is a string of the user's, or starts with one that more is joined to.
func (t *target) mayHaveInlineNode(name string) bool {
	prefix := `"` + t.nodeNamespace + "::"
	for _, file := range t.Files() {
		if !strings.Contains(file.Text, prefix) { // spares the lexer
			continue
		}
		tokens := slices.Collect(syntax.Tokens(file.Whole()))
		for i := 2; i+1 < len(tokens); i++ {
			start, isOpcode := strings.CutPrefix(strings.TrimSuffix(tokens[i].Text(), `"`), prefix)
			isJoined := tokens[i+1].Text() == "#" || tokens[i-2].Text() == "!strconcat"
			if isOpcode && (start == name || isJoined && strings.HasPrefix(name, start)) {
				return true
			}
		}
	}
	return false
}

// mayBeLostTuple allows for the tuples of registers that could not be worked out.
func (t *target) mayBeLostTuple(name string) bool {
	return strings.Contains(name, "_") && slices.ContainsFunc(t.Derived("RegisterTuples"), func(tuples *tdscan.Record) bool {
		_, err := t.Members(tuples)
		return err != nil
	})
}

// MayGenerateDefinition reports whether a generated file may define a function that own code declares.
func (p *Program) MayGenerateDefinition(function *Object) (bool, error) {
	if len(p.generated().entries[function.Name]) > 0 {
		return true, nil
	}
	var unknown error
	for _, s := range p.sites().all {
		if !features.IsUsualGenerator(s.generator) && !slices.Contains(closedGenerators, s.generator) || p.targetOf(s) == nil {
			if p.generatorMakes(s, function.Name) {
				return true, nil
			}
			unknown = cmp.Or(unknown, p.Unclear(s.span, function.Name+" may be defined in what is included here"))
			continue
		}
		// A combiner's record names the method.
		for _, combiner := range p.targetOf(s).Derived("GICombiner") {
			if text(combiner, "CombineAllMethodName") == function.Name {
				return true, nil
			}
		}
		if defines, err := features.TableGenOf(p.Backend.LLVM).MayDefine(s.generator, function.Name); defines || err != nil {
			return defines, err
		}
	}
	return false, unknown
}

func spells(file *cppscan.File, word string) bool {
	for range file.Uses(word) {
		return true
	}
	return false
}

func hasInst(inst *td.Instruction) bool { return inst.Field("Inst").State() != tdscan.Absent }

// IsDefinedByMacro reports whether the call of a macro, or an included list, outside any class defines a function.
func (p *Program) IsDefinedByMacro(name string) bool {
	for _, sites := range p.sites().inNamespace {
		if slices.ContainsFunc(sites, func(s *site) bool { return p.Owns(s.file) && s.in == nil && p.splice(s).defines[name] }) {
			return true
		}
	}
	return false
}
