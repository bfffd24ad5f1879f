package names

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/headers"
)

// generatedScopes are namespaces that TableGen nests in the target's.
var generatedScopes = []string{"OpName", "OpTypes", "Sched"}

func (n *Names) isMissing(ref cppscan.Reference) bool { return n.mayBeLLVMs(ref) && n.isAbsent(ref) }

// mayBeLLVMs is the part of isMissing that reads nothing.
func (n *Names) mayBeLLVMs(ref cppscan.Reference) bool {
	switch ref.Kind {
	case cppscan.MemberReference:
		return n.isForLLVM(ref)
	case cppscan.MethodReference:
		// The standard library's methods have no capitals.
		return !n.ownHas(ref.Name, cppscan.Bare) && ref.Name != strings.ToLower(ref.Name)
	}
	return !n.ownHas(ref.Name, cppscan.Introduced|cppscan.Declared|cppscan.InMacro) && ref.Name != strings.ToLower(ref.Name) &&
		!isConstantStyle(ref.Name) && !n.isTargets(ref.Name)
}

func (n *Names) isAbsent(ref cppscan.Reference) bool {
	switch ref.Kind {
	case cppscan.MemberReference:
		return n.lacksMember(ref)
	case cppscan.MethodReference:
		// A definition with no declaration is another mistake.
		return n.isNowhere(ref) && len(code.Of(n.backend).Named(ref.Name)) == 0
	}
	return n.isNowhere(ref)
}

// isMissingBase is isMissing for a base class, which needs more than a forward declaration.
func (n *Names) isMissingBase(ref cppscan.Reference) bool {
	const defines = cppscan.Defined | cppscan.Aliased
	name := ref.Name
	if n.ownHas(name, defines|cppscan.InMacro) || isConstantStyle(name) || name == strings.ToLower(name) || len(n.reach.Namesakes(name)) > 0 ||
		strings.Contains(strings.ReplaceAll(name, "CodeGen", ""), "Gen") {
		return false
	}
	for range n.reach.With(name, defines) {
		return false
	}
	isForward := func(decl *cppscan.Decl) bool { return decl.Kind == cppscan.ForwardDecl }
	if n.ownHas(name, cppscan.Introduced) && !slices.ContainsFunc(code.Of(n.backend).Named(name), isForward) {
		return false // a template parameter
	}
	return len(n.usesOf(ref)) > 0 && n.declaring(name, defines|cppscan.InMacro) == nil && !n.InRecords(name) && !n.mayBePasted(name) && !n.isMacroArgument(name) &&
		(slices.ContainsFunc(renames, func(r rename) bool { return r.old == name }) || n.seesEverything(name))
}

// mayBeFeature reports whether TableGen writes the subtarget's fields and getters, and its records
// could paste this one together.
func (n *Names) mayBeFeature(name string) bool {
	field := capitalize(name)
	return n.ownHas("GET_SUBTARGETINFO_MACRO", cppscan.Mentioned) && (strings.HasPrefix(field, "Has") || n.startsWithString(field, cppscan.Quoted))
}

func (n *Names) recordsMayPaste(name string) bool {
	return n.startsWithString(name, cppscan.QuotedPrefix)
}

// startsWithString reports whether name is a string of the records, followed by a capital or a digit.
func (n *Names) startsWithString(name string, role cppscan.Role) bool {
	for i := 2; i < len(name); i++ {
		if name[i] <= 'Z' && anyHas(n.records(), name[:i], role) {
			return true
		}
	}
	return false
}

func capitalize(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// isConstantStyle matches the names of macros, and of TableGen's registers and tables.
func isConstantStyle(name string) bool {
	return name == strings.ToUpper(name) || strings.Contains(name, "_")
}

// isTargets matches the names that TableGen, or another library of this target, builds from the target's.
func (n *Names) isTargets(name string) bool {
	return strings.Contains(strings.ToLower(name), strings.ToLower(n.backend.Name))
}

// isForLLVM reports whether only LLVM can declare a Scope::Name. The Triple's have rules of their own.
func (n *Names) isForLLVM(ref cppscan.Reference) bool {
	for _, name := range []string{ref.Root, ref.Scope} {
		if name == "std" || slices.Contains(generatedScopes, name) || n.isOwnScope(name) || isNamedForATarget(name) || n.isTargets(name) {
			return false
		}
	}
	return ref.Name != "operator" && ref.Name != "template" && ref.Scope != "Triple" && ref.Scope != "ArchType" &&
		!n.ownHas(ref.Name, cppscan.InMacro)
}

// isNamedForATarget matches the scopes that TableGen names after a target's namespace, such as SPISD.
func isNamedForATarget(scope string) bool {
	return scope != "ISD" && strings.HasSuffix(scope, "ISD") || strings.HasSuffix(scope, "_MC")
}

// isOwnScope counts a forward declaration as LLVM's when the name is a header's.
func (n *Names) isOwnScope(name string) bool {
	return n.ownHas(name, cppscan.Defined|cppscan.Aliased) || n.ownHas(name, cppscan.Introduced) && len(n.reach.Namesakes(name)) == 0
}

// isNowhere reports whether no header has the word in its code, and nothing could make it.
func (n *Names) isNowhere(ref cppscan.Reference) bool {
	name := ref.Name
	if len(n.reach.Namesakes(name)) > 0 || n.isQuickly(name) || n.mayBeFeature(name) {
		return false
	}
	for range n.reach.With(name, cppscan.Mentioned) {
		return false
	}
	if n.InRecords(name) || n.recordsMayPaste(name) || n.mayBePasted(name) || n.mayBeGenerated(name) || len(n.usesOf(ref)) == 0 || n.isMacroArgument(name) {
		return false
	}
	return n.declaring(name, cppscan.Mentioned) == nil && n.seesEverything(name)
}

// isMacroArgument reports whether name stands alone among the arguments of a macro, which may declare it.
func (n *Names) isMacroArgument(name string) bool {
	for _, use := range code.Of(n.backend).Uses(name) {
		before, after := cppscan.TokenBefore(use).Text(), cppscan.TokenAfter(use).Text()
		callee, _, _ := strings.Cut(strings.TrimSpace(use.Lines().Text()), "(")
		if (before == "(" || before == ",") && (after == ")" || after == ",") && cppscan.IsMacroName(callee) {
			return true
		}
	}
	return false
}

func (n *Names) seesEverything(name string) bool {
	if n.includes.Foreign {
		n.Unchecked = append(n.Unchecked, model.Unknownf("%s may be declared in a header that was not found", name))
	}
	return !n.includes.Foreign
}

// isQuickly finds what needs no header read: a word in those read so far, or a name that a record gives.
func (n *Names) isQuickly(name string) bool {
	key := cppscan.KeyOf(name)
	return slices.ContainsFunc(n.reach.Loaded(), func(header *headers.Header) bool { return header.Has(key, cppscan.Mentioned) }) ||
		n.isRecordName(name) || n.isRecordName(capitalize(name)) ||
		slices.ContainsFunc(n.reach.Loaded(), func(header *headers.Header) bool { return n.pastes(header, name) })
}

func (n *Names) isRecordName(name string) bool {
	return anyHas(n.records(), name, cppscan.Quoted|cppscan.Declared)
}

func (n *Names) mayBeGenerated(name string) bool {
	may, err := headers.GeneratorOf(n.reach.LLVM).MayWrite(name)
	if err != nil {
		n.Unchecked = append(n.Unchecked, err)
	}
	return may || err != nil
}

// mayBePasted reports whether a macro, of the backend or of an included header, could make name.
func (n *Names) mayBePasted(name string) bool {
	for _, skim := range n.own {
		if slices.ContainsFunc(skim.Stems(name), func(stem string) bool { return n.ownHas(stem, cppscan.Mentioned) || n.isRecordName(stem) }) {
			return true
		}
	}
	for header := range n.reach.Included {
		if n.pastes(header, name) {
			return true
		}
	}
	return false
}

// pastes reports whether the header's macros could make name from a word of its own, of a list
// that it includes, or of the backend.
func (n *Names) pastes(header *headers.Header, name string) bool {
	return slices.ContainsFunc(header.Stems(name), func(stem string) bool {
		return header.Has(cppscan.KeyOf(stem), cppscan.Mentioned) || slices.ContainsFunc(header.Includes, func(include cppscan.Word) bool {
			return isList(include.Text) && n.listMayHold(include.Text, stem, maxBaseDepth)
		})
	})
}

// isRetired is isMissing for a name of the table of renames, in an LLVM that has its successor. It
// is stricter, since another thing may have the same name: cl::Optional is not llvm::Optional.
func (n *Names) isRetired(ref, successor cppscan.Reference) bool {
	word, roles := ref.Name, cppscan.Global
	switch {
	case ref.Scope != "":
		word, roles = ref.Scope, cppscan.Defined|cppscan.Aliased
		if n.isOwnScope(word) {
			return false
		}
	case n.isOwnVersion(word):
		return false
	case ref.Kind == cppscan.MethodReference:
		roles = cppscan.Declared
	}
	if len(n.usesOf(ref)) == 0 {
		return false
	}
	for range n.reach.With(word, roles) {
		return ref.Scope != "" && n.isMissing(ref)
	}
	if n.isRecordName(word) || n.declaring(word, roles) != nil {
		return false
	}
	_, succeeded := n.home(successor)
	return succeeded
}

// isOwnVersion reports whether the backend declares a retired name for itself.
func (n *Names) isOwnVersion(word string) bool {
	if word != capitalize(word) {
		// To a skim, a call at the start of a block looks like a declaration.
		return n.ownHas(word, cppscan.InMacro) || len(code.Of(n.backend).Named(word)) > 0
	}
	return n.ownHas(word, cppscan.Defined|cppscan.Aliased) || n.ownHas(word, cppscan.Declared) && !n.ownHas(word, cppscan.Introduced)
}

// declaring returns the first of all of LLVM's headers that has word in one of the roles, or nil.
func (n *Names) declaring(word string, roles cppscan.Role) *headers.Header {
	for header := range n.reach.Anywhere(word, roles) {
		return header
	}
	return nil
}
