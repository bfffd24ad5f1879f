package wiring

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
	"backendlint/model/build"
	"backendlint/model/code"
	"backendlint/model/features"
	"backendlint/model/units"
)

// linkNeed is a component that a library does not link, with one use that needs it.
type linkNeed struct {
	Component string
	Own       *build.Library // set when the component is the backend's
	What      string         // the name that is used
	At        source.Span
}

// unlinkedNeeds returns what a unit uses out of line and does not link. It reads only headers of
// components that are not linked: those that the backend includes itself, and a few pervasive ones.
func unlinkedNeeds(b *build.Build, unit *units.Unit) ([]linkNeed, error) {
	if unit.IsProgram() || cmakescan.Has(unit.Args, "MODULE") == build.Yes { // a plugin takes LLVM from the tool that loads it
		return nil, nil
	}
	if !unit.IsLLVMs() {
		return nil, model.Unknownf("%s is declared with %s, so what it links is up to the project", unit.Name, unit.Command.Name)
	}
	if slices.ContainsFunc(unit.LinkComponents, func(w cmakescan.Word) bool { return !w.Known() }) {
		return nil, model.Unknownf("some of what %s links is not known", unit.Name)
	}
	llvm, err := b.Backend.NeedLLVM()
	if err != nil {
		return nil, err
	}
	components, err := build.ComponentsOf(llvm)
	if err = cmp.Or(err, b.Doubt(unit.Dir.Path)); err != nil {
		return nil, err
	}
	cmake, _ := features.CMakeOf(llvm)
	if _, described := b.DescriptionOf(unit.Library); cmake.LLVMBuild && (!described || slices.ContainsFunc(b.LLVMBuilds, func(f *cmakescan.LLVMBuild) bool { return len(f.Errors) > 0 })) {
		return nil, model.Unknownf("no readable LLVMBuild.txt says what %s links", unit.Name)
	}
	return unlinked(b, unit, components), nil
}

func unlinked(b *build.Build, unit *units.Unit, components *build.Components) []linkNeed {
	linked := b.Linked(unit.Library)
	for i, word := range linked {
		if known, _ := b.IsComponent(word.Text); !known && word.Known() {
			linked[i].Text = meantComponent(b, word.Text)
		}
	}
	if build.Names(linked, "all", b.Backend.Name) != build.No || cmakescan.Has(unit.LinkLibraries, "LLVM") != build.No {
		return nil
	}
	var needs []linkNeed
	lacks := func(name, alias string) bool {
		return build.Names(linked, name, alias) == build.No && !slices.ContainsFunc(needs, func(n linkNeed) bool { return n.Component == name || n.Component == alias })
	}
	add := func(need linkNeed) {
		if need.At.Valid() {
			needs = append(needs, need)
		}
	}
	headers := headersOf(b, unit)
	for _, provider := range units.Of(b.Backend) {
		if provider != unit && b.Links(unit.Library, provider.Library) == build.No && lacks(provider.Component(), "") {
			add(needOfOwn(b, unit, headers, provider))
		}
	}
	for _, name := range llvmHeadersOf(unit) {
		if component := ownerOf(components, b.Backend.LLVM, name); component != nil && lacks(component.Name, component.Alias) {
			add(needOfLLVM(b, unit, headers, name, component))
		}
	}
	if lacks("Target", "") {
		add(needOfTargetMachine(unit, headers))
	}
	if lacks("Support", "") {
		needs = append(needs, needOfABICheck(b, unit)...)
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
func headersOf(b *build.Build, unit *units.Unit) []*cppscan.File {
	var headers []*cppscan.File
	seen := map[string]bool{"": true}
	for _, inclusion := range unit.Inclusions {
		if !seen[inclusion.Found] && !inclusion.Maybe {
			seen[inclusion.Found] = true
			if header := code.Of(b.Backend).File(inclusion.Found); header != nil {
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
func llvmHeadersOf(unit *units.Unit) []string {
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
func under(u *units.Unit, guard string) *units.Inclusion {
	for i, inclusion := range u.Inclusions {
		if inclusion.Step != nil && !inclusion.Maybe && slices.ContainsFunc(inclusion.Defined, func(m *cppscan.Macro) bool { return m.Name == guard }) {
			return &u.Inclusions[i]
		}
	}
	return nil
}

func needOfOwn(b *build.Build, unit *units.Unit, headers []*cppscan.File, provider *units.Unit) linkNeed {
	need := linkNeed{Component: provider.Component(), Own: provider.Library}
	for _, table := range tables {
		if user, owner := under(unit, table.user), under(provider, table.owner); user != nil && owner != nil && user.Step == owner.Step {
			need.What, need.At = "the table behind "+table.user, user.Span
			return need
		}
	}
	// An overload of the same name may be defined in another library.
	elsewhere := func(owner, name string) bool {
		return slices.ContainsFunc(code.Of(b.Backend).Named(name), func(decl *cppscan.Decl) bool {
			return decl.BodySpan.Valid() && decl.Kind == cppscan.FunctionDecl && !slices.Contains(provider.Files, decl.File) &&
				(owner == "" || decl.Owner() == owner)
		})
	}
	for _, header := range headers {
		// What TargetInfo defines is declared anywhere.
		if filepath.Dir(header.Source.Path) == provider.Dir.Path || provider.Dir.Path == b.Backend.Path("TargetInfo") {
			if need.What, need.At = newExports(header, provider.Files).firstUse(unit, headers, elsewhere); need.At.Valid() {
				break
			}
		}
	}
	return need
}

func needOfLLVM(b *build.Build, unit *units.Unit, headers []*cppscan.File, name string, component *build.Component) linkNeed {
	llvm, stem := b.Backend.LLVM, strings.TrimSuffix(path.Base(name), ".h")
	if slices.Contains(pervasive, name) && !slices.ContainsFunc(unit.Files, func(file *cppscan.File) bool { return file.Mentions(stem) }) {
		return linkNeed{}
	}
	header, err := code.LLVMFile(llvm, filepath.Join(llvm.IncludeDir(), name))
	if err != nil {
		return linkNeed{}
	}
	shadowed := func(owner, name string) bool {
		return slices.ContainsFunc(code.Of(b.Backend).Named(cmp.Or(owner, name)), func(decl *cppscan.Decl) bool {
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
	return linkNeed{Component: cmp.Or(component.Alias, component.Name), What: what, At: at}
}

// needOfTargetMachine finds a target machine, whose table refers to Target through whatever base it has.
func needOfTargetMachine(unit *units.Unit, headers []*cppscan.File) linkNeed {
	for _, header := range headers {
		for _, base := range []string{"CodeGenTargetMachineImpl", "LLVMTargetMachine"} {
			for use := range header.Uses(base) {
				if heir := header.DeclAt(use); heir != nil && heir.Kind == cppscan.ClassDecl && !heir.BodySpan.Contains(use) && definesMethodOf(unit, heir.Name) {
					return linkNeed{Component: "Target", What: "TargetMachine", At: use}
				}
			}
		}
	}
	return linkNeed{}
}

// needOfABICheck finds an #include that leads to abi-breaking.h, which refers to a variable of Support.
func needOfABICheck(b *build.Build, unit *units.Unit) []linkNeed {
	llvm := b.Backend.LLVM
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
			return []linkNeed{{Component: "Support", What: "the ABI check in " + inclusion.Path, At: inclusion.Span}}
		}
	}
	return nil
}

// headerHomes names the folders of headers that are not named as the component that implements them.
var headerHomes = map[string]string{"ADT": "Support", "IR": "Core", "Utils": "TransformUtils"}

func isUmbrella(header string) bool { return path.Dir(header) == "llvm/Transforms" }

// ownerOf returns the component that most likely implements one of LLVM's headers, or nil.
func ownerOf(c *build.Components, llvm *model.LLVM, header string) *build.Component {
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
