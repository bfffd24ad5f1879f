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
)

// Need is a component that a library does not link, with one use that needs it.
type Need struct {
	Component string
	Own       *Library // set when the component is the backend's
	What      string   // the name that is used
	At        source.Span
}

// Unlinked returns what a unit uses out of line and does not link. It looks only at the headers that
// the backend includes itself, and only at those of components that are not linked.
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
	features, _ := FeaturesOf(llvm)
	if _, described := b.DescriptionOf(unit.Library); features.LLVMBuild && (!described || b.hasBrokenDescription()) {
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
	seen := map[string]bool{}
	for _, inclusion := range unit.Inclusions {
		var need Need
		key := cmp.Or(inclusion.Found, inclusion.Path)
		if inclusion.Maybe || seen[key] && inclusion.Step == nil {
			continue
		}
		seen[key] = true
		if provider := b.providerOf(inclusion); provider != nil {
			if provider.Library != unit.Library && lacks(provider.Component(), "") && b.Links(unit.Library, provider.Library) == No {
				need = b.needOfOwn(unit, inclusion, provider)
			}
		} else if component := components.ownerOf(b.backend.LLVM, inclusion.Path); component != nil && lacks(component.Name, component.Alias) {
			need = b.needOfLLVM(unit, inclusion, component)
		}
		if need.At.Valid() {
			needs = append(needs, need)
		}
	}
	if lacks("Support", "") {
		needs = append(needs, b.needOfABICheck(unit)...)
	}
	return needs
}

// tables pairs the guards of generated code with those of the tables that the code refers to.
var tables = map[string]string{
	"GET_REGINFO_TARGET_DESC": "GET_REGINFO_MC_DESC",
	"GET_INSTRINFO_CTOR_DTOR": "GET_INSTRINFO_MC_DESC",
	"GET_SUBTARGETINFO_CTOR":  "GET_SUBTARGETINFO_MC_DESC",
}

// providerOf returns the backend's unit that defines what an included file declares, or nil.
func (b *Build) providerOf(inclusion Inclusion) *Unit {
	for _, unit := range Units(b.backend) {
		if inclusion.Found != "" && filepath.Dir(inclusion.Found) == unit.Dir.Path {
			return unit
		}
		for _, guard := range inclusion.Defined {
			if table := tables[guard.Name]; table != "" && inclusion.Step != nil && slices.ContainsFunc(unit.Inclusions, func(other Inclusion) bool {
				return other.Step == inclusion.Step && slices.ContainsFunc(other.Defined, func(m *cppscan.Macro) bool { return m.Name == table })
			}) {
				return unit
			}
		}
	}
	return nil
}

func (b *Build) needOfOwn(unit *Unit, inclusion Inclusion, provider *Unit) Need {
	need := Need{Component: provider.Component(), Own: provider.Library, What: inclusion.Path, At: inclusion.Span}
	if inclusion.Step == nil {
		need.What, need.At = "", source.Span{}
		if header := code.Of(b.backend).File(inclusion.Found); header != nil {
			// An overload of the same name may be defined in another library.
			elsewhere := func(owner, name string) bool {
				return slices.ContainsFunc(code.Of(b.backend).Named(name), func(decl *cppscan.Decl) bool {
					return decl.BodySpan.Valid() && decl.Kind == cppscan.FunctionDecl && !slices.Contains(provider.Files, decl.File) &&
						(owner == "" || decl.Owner() == owner)
				})
			}
			need.What, need.At = newExports(header, provider.Files).firstUse(unit, elsewhere)
		}
	}
	return need
}

func (b *Build) needOfLLVM(unit *Unit, inclusion Inclusion, component *Component) Need {
	llvm := b.backend.LLVM
	header, err := code.LLVMFile(llvm, filepath.Join(llvm.IncludeDir(), inclusion.Path))
	if err != nil {
		return Need{}
	}
	shadowed := func(owner, name string) bool {
		return slices.ContainsFunc(code.Of(b.backend).Named(cmp.Or(owner, name)), func(decl *cppscan.Decl) bool { return decl.Kind != cppscan.ForwardDecl })
	}
	// The header alone is enough to rule most uses out; only then is its source worth reading.
	what, at := newExports(header, nil).firstUse(unit, shadowed)
	if at.Valid() && component.Dir != "" {
		stem := strings.TrimSuffix(path.Base(inclusion.Path), ".h")
		definitions, err := code.LLVMFile(llvm, filepath.Join(component.Dir, stem+".cpp"))
		if err != nil {
			return Need{}
		}
		what, at = newExports(header, []*cppscan.File{definitions}).firstUse(unit, shadowed)
	}
	return Need{Component: cmp.Or(component.Alias, component.Name), What: what, At: at}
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

// ownerOf returns the component that most likely implements one of LLVM's headers, or nil.
func (c *Components) ownerOf(llvm *model.LLVM, header string) *Component {
	name, ok := strings.CutPrefix(header, "llvm/")
	if !ok {
		return nil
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
