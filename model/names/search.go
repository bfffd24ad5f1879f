package names

import (
	"path"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/headers"
)

// maxBaseDepth bounds the search through base classes, which ends a cycle of names.
const maxBaseDepth = 8

// generatedScopes are namespaces that TableGen nests in the target's.
var generatedScopes = []string{"OpName", "OpTypes", "Sched"}

// spelledOutIn names the .td file that spells out every name of a generated header of LLVM's.
var spelledOutIn = map[string]string{
	"llvm/CodeGen/GenVT.inc": "llvm/CodeGen/ValueTypes.td",
	"llvm/IR/Attributes.inc": "llvm/IR/Attributes.td",
}

// scope is one body of a class, enum or namespace of LLVM's.
type scope struct {
	header *headers.Header
	cppscan.Region
}

func (n *Names) isMissing(ref cppscan.Reference) bool {
	switch ref.Kind {
	case cppscan.MemberReference:
		return n.isForLLVM(ref) && n.lacksMember(ref.Scope, ref.Name)
	case cppscan.MethodReference:
		// The standard library's methods have no capitals.
		return ref.Name != strings.ToLower(ref.Name) && !n.ownHas(ref.Name, cppscan.Bare) && n.isNowhere(ref)
	}
	return ref.Name != "std" && ref.Name != "llvm" && !isConstantStyle(ref.Name) && !n.ownHas(ref.Name, cppscan.Introduced|cppscan.Declared|cppscan.InMacro) &&
		!n.isTargets(ref.Name) && n.isNowhere(ref)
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
	return len(n.usesOf(ref)) > 0 && n.declaring(name, defines|cppscan.InMacro) == nil && !n.InRecords(name) && !n.mayBePasted(name) && n.seesEverything(name)
}

// mayBeFeature reports whether TableGen writes the subtarget's fields and getters, and its records could
// paste this one together from a string of theirs.
func (n *Names) mayBeFeature(name string) bool {
	if !n.ownHas("GET_SUBTARGETINFO_MACRO", cppscan.Mentioned) {
		return false
	}
	capitalized := capitalize(name)
	for i := 2; i < len(name); i++ {
		if name[i] <= 'Z' && (anyHas(n.records(), name[:i], cppscan.Quoted) || anyHas(n.records(), capitalized[:i], cppscan.Quoted)) {
			return true
		}
	}
	return strings.HasPrefix(capitalized, "Has")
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
		if name == "std" || slices.Contains(generatedScopes, name) || n.isTargets(name) || n.isOwnScope(name) {
			return false
		}
	}
	return ref.Name != "operator" && ref.Name != "template" && ref.Scope != "Triple" && ref.Scope != "ArchType" &&
		!n.ownHas(ref.Name, cppscan.InMacro)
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
	if n.InRecords(name) || n.mayBePasted(name) || n.mayBeGenerated(name) || len(n.usesOf(ref)) == 0 {
		return false
	}
	return n.declaring(name, cppscan.Mentioned) == nil && n.seesEverything(name)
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
		n.isRecordName(name) || n.isRecordName(capitalize(name))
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

func isList(name string) bool { return path.Ext(name) != ".h" && path.Ext(name) != "" }

// listMayHold reports whether a .def or .inc file of LLVM's may declare name.
func (n *Names) listMayHold(list, name string, depth int) bool {
	header := n.reach.Header(list)
	if header == nil {
		records, known := spelledOutIn[list]
		if !known || name == strings.ToUpper(name) {
			return true
		}
		if header = n.reach.Header(records); header == nil {
			return true
		}
		return header.Has(cppscan.KeyOf(name), cppscan.Mentioned) || header.Has(cppscan.KeyOf("foreach"), cppscan.Mentioned) ||
			header.Has(cppscan.KeyOf("defm"), cppscan.Mentioned) || n.mayBeGenerated(name)
	}
	return depth == 0 || header.Has(cppscan.KeyOf(name), cppscan.Mentioned) ||
		slices.ContainsFunc(header.Stems(name), func(stem string) bool { return header.Has(cppscan.KeyOf(stem), cppscan.Mentioned) }) ||
		slices.ContainsFunc(header.Includes, func(include cppscan.Word) bool {
			return isList(include.Text) && n.listMayHold(n.beside(header, include.Text), name, depth-1)
		})
}

// beside resolves an #include of a header of LLVM's.
func (n *Names) beside(header *headers.Header, include string) string {
	if headers.IsLLVMs(include) {
		return include
	}
	return path.Join(path.Dir(header.Name), include)
}

// lacksMember reports whether LLVM has the scope, and name is in no body of it.
func (n *Names) lacksMember(owner, name string) bool {
	if n.mayHold(owner, name, false, maxBaseDepth) || n.isRecordScope(owner) || len(n.usesOf(cppscan.Reference{Kind: cppscan.MemberReference, Scope: owner, Name: name})) == 0 {
		return false
	}
	// An alias in some class may stand for another scope of the same name.
	for range n.reach.With(owner, cppscan.Aliased) {
		for range n.reach.With(name, cppscan.Mentioned) {
			return false
		}
	}
	return !n.mayHold(owner, name, true, maxBaseDepth)
}

// isRecordScope reports whether a record may name the scope: as its Namespace, or as an enum.
func (n *Names) isRecordScope(name string) bool {
	key := cppscan.KeyOf(name)
	return slices.ContainsFunc(n.records(), func(skim *cppscan.Skim) bool {
		return skim.Has(key, cppscan.Quoted) && !slices.Contains([]string{"MVT", "ISD"}, name) || skim.Has(key, cppscan.Declared)
	})
}

// mayHold reports whether a scope may have the member. A scope that is not found may have any.
func (n *Names) mayHold(owner, name string, everywhere bool, depth int) bool {
	if slices.ContainsFunc(n.bodies[owner], func(s scope) bool { return s.header.Holds(s.Region, name) }) {
		return true
	}
	if depth == 0 || len(n.bodies[owner]) == 0 && len(n.reach.Namesakes(owner)) == 0 && n.isRecordScope(owner) {
		return true
	}
	search := n.reach.With
	if everywhere {
		search = n.reach.Anywhere
	}
	found := false
	for header := range search(owner, cppscan.Defined|cppscan.Aliased) {
		if !found && !header.Has(cppscan.KeyOf(owner), cppscan.Defined) {
			return true
		}
		for _, region := range header.Regions {
			if region.Name != owner {
				continue
			}
			body := scope{header, region}
			if found = true; !slices.ContainsFunc(n.bodies[owner], func(s scope) bool { return s.Span == region.Span }) {
				n.bodies[owner] = append(n.bodies[owner], body)
			}
			if name == owner || n.bodyMayHold(body, name) || slices.ContainsFunc(region.Bases, func(base string) bool {
				return base != owner && (base == name || n.mayHold(base, name, everywhere && region.Namespace, depth-1))
			}) {
				return true
			}
		}
	}
	return !found
}

func (n *Names) bodyMayHold(body scope, name string) bool {
	header := body.header
	if header.Holds(body.Region, name) || header.Has(cppscan.KeyOf(name), cppscan.InMacro) {
		return true
	}
	stems := append(header.Stems(name), name)
	return slices.ContainsFunc(stems[:len(stems)-1], func(stem string) bool { return header.Holds(body.Region, stem) }) ||
		slices.ContainsFunc(header.Includes, func(include cppscan.Word) bool {
			// A generated file may open a namespace again, from anywhere in the header.
			inside := include.Offset > body.Span.Start && include.Offset < body.Span.End || body.Namespace && isList(include.Text)
			return inside && slices.ContainsFunc(stems, func(stem string) bool {
				return n.listMayHold(n.beside(header, include.Text), stem, maxBaseDepth)
			})
		})
}

// isRetired is isMissing for a name of the table of renames. It is stricter, since another thing
// may have the same name: cl::Optional is not llvm::Optional.
func (n *Names) isRetired(ref cppscan.Reference) bool {
	word, roles := ref.Name, cppscan.Global
	switch {
	case ref.Scope != "":
		word, roles = ref.Scope, cppscan.Defined|cppscan.Aliased
		if n.isOwnScope(word) {
			return false
		}
	case n.ownHas(word, cppscan.Defined|cppscan.Aliased), n.ownHas(word, cppscan.Declared) && !n.ownHas(word, cppscan.Introduced):
		return false
	case ref.Kind == cppscan.MethodReference:
		roles = cppscan.Declared
	}
	for range n.reach.With(word, roles) {
		return ref.Scope != "" && n.isMissing(ref)
	}
	return !n.isRecordName(word) && len(n.usesOf(ref)) > 0 && n.declaring(word, roles) == nil
}

// declaring returns the first of all of LLVM's headers that has word in one of the roles, or nil.
func (n *Names) declaring(word string, roles cppscan.Role) *headers.Header {
	for header := range n.reach.Anywhere(word, roles) {
		return header
	}
	return nil
}
