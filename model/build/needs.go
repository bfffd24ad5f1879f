package build

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/features"
)

// Need is a component that a library does not link, with one use that needs it.
type Need struct {
	Component string
	Own       *Library // set when the component is the backend's
	What      string   // the name that is used
	At        source.Span
}

// Unlinked returns what a unit uses out of line and does not link. It reads only headers of
// components that are not linked: those that the backend includes itself, and a few pervasive ones.
func (b *Build) Unlinked(unit *Unit) ([]Need, error) {
	if !b.ForTree() || !unit.IsLLVMs() || unit.IsProgram() {
		return nil, nil
	}
	llvm, err := b.backend.NeedLLVM()
	if err != nil {
		return nil, err
	}
	components, err := ComponentsOf(llvm)
	if err = cmp.Or(err, b.Doubt(unit.Dir.Path)); err != nil {
		return nil, err
	}
	cmake, _ := features.CMakeOf(llvm)
	if _, described := b.DescriptionOf(unit.Library); cmake.LLVMBuild && (!described || b.hasBrokenDescription()) {
		return nil, nil // all that it should link is missing, for one reason
	}
	return b.unlinked(unit, components), nil
}

func (b *Build) unlinked(unit *Unit, components *Components) []Need {
	linked := b.linked(unit.Library)
	for i, word := range linked {
		if known, _ := b.IsComponent(word.Text); !known && word.Known() {
			linked[i].Text = b.MeantComponent(word.Text)
		}
	}
	if names(linked, "all", b.backend.Name) != No || cmakescan.Has(unit.LinkLibraries, "LLVM") != No {
		return nil
	}
	var needs []Need
	lacks := func(name, alias string) bool {
		return names(linked, name, alias) == No && !slices.ContainsFunc(needs, func(n Need) bool { return n.Component == name || n.Component == alias })
	}
	add := func(need Need) {
		if need.At.Valid() {
			needs = append(needs, need)
		}
	}
	headers := b.headersOf(unit)
	for _, provider := range Units(b.backend) {
		if provider != unit && b.Links(unit.Library, provider.Library) == No && lacks(provider.Component(), "") {
			add(b.needOfOwn(unit, headers, provider))
		}
	}
	for _, name := range llvmHeadersOf(unit) {
		if component := components.ownerOf(b.backend.LLVM, name); component != nil && lacks(component.Name, component.Alias) {
			add(b.needOfLLVM(unit, headers, name, component))
		}
	}
	if lacks("Target", "") {
		add(needOfTargetMachine(unit, headers))
	}
	if lacks("Support", "") {
		needs = append(needs, b.needOfABICheck(unit)...)
	}
	return needs
}

// tables pairs the guards of generated code with those of the tables that the code refers to.
var tables = []struct{ user, owner string }{
	{"GET_REGINFO_TARGET_DESC", "GET_REGINFO_MC_DESC"},
	{"GET_INSTRINFO_CTOR_DTOR", "GET_INSTRINFO_MC_DESC"},
	{"GET_SUBTARGETINFO_CTOR", "GET_SUBTARGETINFO_MC_DESC"},
}

// headersOf returns the backend's headers that a unit certainly includes.
func (b *Build) headersOf(unit *Unit) []*cppscan.File {
	var headers []*cppscan.File
	seen := map[string]bool{"": true}
	for _, inclusion := range unit.Inclusions {
		if !seen[inclusion.Found] && !inclusion.Maybe {
			seen[inclusion.Found] = true
			if header := code.Of(b.backend).File(inclusion.Found); header != nil {
				headers = append(headers, header)
			}
		}
	}
	return headers
}

// pervasive are headers that backends use without including them, since so many others do.
var pervasive = []string{
	"llvm/TargetParser/Triple.h", "llvm/Target/TargetMachine.h", "llvm/CodeGen/SelectionDAG.h", "llvm/MC/MCContext.h",
	"llvm/MC/MCSubtargetInfo.h", "llvm/IR/Function.h", "llvm/IR/DataLayout.h",
}

// llvmHeadersOf returns the headers of LLVM's whose declarations a unit may use.
func llvmHeadersOf(unit *Unit) []string {
	var names []string
	for _, inclusion := range unit.Inclusions {
		if !inclusion.Maybe && strings.HasPrefix(inclusion.Path, "llvm/") {
			names = append(names, inclusion.Path)
		}
	}
	slices.Sort(names)
	return append(slices.Compact(names), pervasive...)
}

// under returns the #include of a step's output under a guard, or nil.
func (u *Unit) under(guard string) *Inclusion {
	for i, inclusion := range u.Inclusions {
		if inclusion.Step != nil && !inclusion.Maybe && slices.ContainsFunc(inclusion.Defined, func(m *cppscan.Macro) bool { return m.Name == guard }) {
			return &u.Inclusions[i]
		}
	}
	return nil
}

func (b *Build) needOfOwn(unit *Unit, headers []*cppscan.File, provider *Unit) Need {
	need := Need{Component: provider.Component(), Own: provider.Library}
	for _, table := range tables {
		if user, owner := unit.under(table.user), provider.under(table.owner); user != nil && owner != nil && user.Step == owner.Step {
			need.What, need.At = "the table behind "+table.user, user.Span
			return need
		}
	}
	// An overload of the same name may be defined in another library.
	elsewhere := func(owner, name string) bool {
		return slices.ContainsFunc(code.Of(b.backend).Named(name), func(decl *cppscan.Decl) bool {
			return decl.BodySpan.Valid() && decl.Kind == cppscan.FunctionDecl && !slices.Contains(provider.Files, decl.File) &&
				(owner == "" || decl.Owner() == owner)
		})
	}
	for _, header := range headers {
		// What TargetInfo defines is declared anywhere.
		if filepath.Dir(header.Source.Path) == provider.Dir.Path || provider.Dir.Path == b.backend.Path("TargetInfo") {
			if need.What, need.At = newExports(header, provider.Files).firstUse(unit, headers, elsewhere); need.At.Valid() {
				break
			}
		}
	}
	return need
}

func (b *Build) needOfLLVM(unit *Unit, headers []*cppscan.File, name string, component *Component) Need {
	llvm, stem := b.backend.LLVM, strings.TrimSuffix(path.Base(name), ".h")
	if slices.Contains(pervasive, name) && !slices.ContainsFunc(unit.Files, func(file *cppscan.File) bool { return file.Mentions(stem) }) {
		return Need{}
	}
	header, err := code.LLVMFile(llvm, filepath.Join(llvm.IncludeDir(), name))
	if err != nil {
		return Need{}
	}
	shadowed := func(owner, name string) bool {
		return slices.ContainsFunc(code.Of(b.backend).Named(cmp.Or(owner, name)), func(decl *cppscan.Decl) bool {
			// A field named as a class makes only `Class(...)` unclear.
			return decl.Kind != cppscan.ForwardDecl && (decl.Kind != cppscan.VariableDecl || owner == "" || owner == name)
		})
	}
	// The header alone is enough to rule most uses out; only then is its source worth reading.
	what, at := newExports(header, nil).firstUse(unit, headers, shadowed)
	if at.Valid() && component.Dir != "" {
		definitions := []*cppscan.File{}
		for _, path := range llvm.CppFiles(llvm.Rel(component.Dir), 0) {
			// A header such as Transforms/Scalar.h declares what many files define.
			if filepath.Base(path) == stem+".cpp" || isUmbrella(name) && fileHolds(llvm, path, what) {
				if file, err := code.LLVMFile(llvm, path); err == nil {
					definitions = append(definitions, file)
				}
			}
		}
		what, at = newExports(header, definitions).firstUse(unit, headers, shadowed)
	}
	return Need{Component: cmp.Or(component.Alias, component.Name), What: what, At: at}
}

// needOfTargetMachine finds a target machine, whose table refers to Target through whatever base it has.
func needOfTargetMachine(unit *Unit, headers []*cppscan.File) Need {
	for _, header := range headers {
		for _, base := range []string{"CodeGenTargetMachineImpl", "LLVMTargetMachine"} {
			for use := range header.Uses(base) {
				if heir := header.DeclAt(use); heir != nil && heir.Kind == cppscan.ClassDecl && !heir.BodySpan.Contains(use) && unit.definesMethodOf(heir.Name) {
					return Need{Component: "Target", What: "TargetMachine", At: use}
				}
			}
		}
	}
	return Need{}
}

// needOfABICheck finds an #include that leads to abi-breaking.h, which refers to a variable of Support.
func (b *Build) needOfABICheck(unit *Unit) []Need {
	llvm := b.backend.LLVM
	seen := map[string]bool{}
	var leads func(name string) bool
	leads = func(name string) bool {
		if seen[name] || !strings.HasPrefix(name, "llvm/") {
			return false
		}
		seen[name] = true
		header, err := code.LLVMFile(llvm, filepath.Join(llvm.IncludeDir(), name))
		return name == "llvm/Config/abi-breaking.h" ||
			err == nil && slices.ContainsFunc(header.Includes, func(include cppscan.Include) bool { return leads(include.Path) })
	}
	for _, inclusion := range unit.Inclusions {
		if !inclusion.Maybe && leads(inclusion.Path) {
			return []Need{{Component: "Support", What: "the ABI check in " + inclusion.Path, At: inclusion.Span}}
		}
	}
	return nil
}

// headerHomes names the folders of headers that are not named as the component that implements them.
var headerHomes = map[string]string{"ADT": "Support", "IR": "Core", "Utils": "TransformUtils"}

func isUmbrella(header string) bool { return path.Dir(header) == "llvm/Transforms" }

// ownerOf returns the component that most likely implements one of LLVM's headers, or nil.
func (c *Components) ownerOf(llvm *model.LLVM, header string) *Component {
	name, ok := strings.CutPrefix(header, "llvm/")
	if !ok {
		return nil
	}
	if isUmbrella(header) && !llvm.Installed {
		name = strings.TrimSuffix(name, ".h") + "/"
	}
	folder := path.Base(path.Dir(name))
	owner := c.Find(cmp.Or(headerHomes[folder], folder))
	if owner == nil || !llvm.Installed && folder != "ADT" && owner.Dir != llvm.Path("lib/"+path.Dir(name)) {
		return nil
	}
	// llvm/CodeGen has the headers of SelectionDAG and AsmPrinter too.
	for _, part := range []string{"SelectionDAG", "AsmPrinter"} {
		if folder == "CodeGen" && strings.HasPrefix(path.Base(name), part) {
			return c.Find(part)
		}
	}
	return owner
}

func fileHolds(l *model.LLVM, path, text string) bool {
	holds, _ := l.FS.Holds(path, text)
	return holds
}
