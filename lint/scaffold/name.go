package scaffold

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/arch"
	"backendlint/model/build"
	"backendlint/model/cxx"
	"backendlint/model/toolchain"
	"backendlint/model/triple"
)

// reservedWords are the keywords of C++, and the namespaces and types that every file sees.
const reservedWords = `alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const
consteval constexpr constinit const_cast continue decltype default delete do double dynamic_cast else enum explicit export
extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq
private protected public register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct
switch template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile while
xor xor_eq llvm clang std FILE DIR size_t ptrdiff_t`

// systemMacros are the names that a compiler and the C library's headers define, as seen on Linux.
// They are the macros without parameters that `g++ -dM -E` lists for bits/stdc++.h, sys/types.h and unistd.h.
//
//go:embed system_macros.txt
var systemMacros string

// buildNames are targets or folders that CMake, LLVM's build or the project has, beside LLVM's components.
const buildNames = "all clean driver build engine help install native nativecodegen test llc opt lli"

var identifier = regexp.MustCompile(`^[A-Za-z]\w*$`)

// checkName refuses a name that would not build, or that would lead llc to another target.
func (t *Target) checkName(workspace *model.Workspace) error {
	if !identifier.MatchString(t.Name) {
		return t.refuse("use letters, digits and underscores, and start with a letter")
	}
	words := []string{t.Name} // a namespace
	if t.Project == "" {
		words = append(words, t.Arch) // an enumerator
	}
	for _, word := range words {
		if slices.Contains(strings.Fields(reservedWords), word) {
			return t.refuse("%s is reserved in C++", word)
		}
		if slices.Contains(strings.Fields(systemMacros), word) {
			return t.refuse("%s is a macro of the compiler or the C library", word)
		}
	}
	if err := cmp.Or(t.checkDeclarations(words), t.checkBuildNames()); err != nil || t.Project != "" {
		return err
	}
	return t.checkArch(workspace)
}

func (t *Target) refuse(format string, args ...any) error {
	return fmt.Errorf("%s cannot be a target's name: %s", t.Name, fmt.Sprintf(format, args...))
}

// checkDeclarations refuses a name if LLVM declares what the backend would, or if a word is a macro.
func (t *Target) checkDeclarations(words []string) error {
	d, err := newDraft()
	if err != nil {
		return err
	}
	declared, macros := []string{t.Name, t.Name + "ISD"}, []string{}
	for name, text := range d {
		if !model.IsCppSource(name) && !model.IsCppHeader(name) || strings.HasPrefix(name, "clang/") {
			continue
		}
		file := cppscan.Scan(source.NewFile(name, text))
		for _, decl := range file.Decls {
			if decl.Kind == cppscan.ClassDecl {
				declared = append(declared, t.rename(decl.Name))
			}
		}
		for _, macro := range file.Macros {
			macros = append(macros, macro.Name)
		}
	}
	slices.Sort(declared)

	// Only a header that has the text can declare the name.
	llvm := cxx.OfLLVM(t.LLVM, slices.DeleteFunc(t.LLVM.CppFiles("include/llvm", headerDepth), func(path string) bool {
		return !slices.ContainsFunc(slices.Concat(words, declared), func(name string) bool { return t.hasWord(path, name) })
	})...)
	for _, word := range words {
		if llvm.DefinesMacro(word) || slices.Contains(macros, word) {
			return t.refuse("%s is a macro", word)
		}
	}
	for _, name := range declared {
		if taken := llvm.Global(cppscan.Spelling(name)); taken != nil {
			return t.refuse("LLVM already declares %s", name)
		}
	}
	return nil
}

const headerDepth = 5

func (t *Target) hasWord(path, word string) bool {
	if file, err := t.LLVM.FS.Read(path); err == nil {
		for range cppscan.WholeWords(file.Text, word) {
			return true
		}
	}
	return false
}

// checkBuildNames refuses a name whose CMake target or libraries exist. An installation's own backends count.
func (t *Target) checkBuildNames() error {
	if slices.Contains(strings.Fields(buildNames), t.Arch) {
		return t.refuse("the build already uses the name %s", t.Arch)
	}
	components, err := build.ComponentsOf(t.LLVM)
	if err != nil {
		return err
	}
	for _, suffix := range []string{"", "AsmParser", "CodeGen", "Desc", "Disassembler", "Info"} {
		if components.Find(t.Name+suffix) != nil {
			return t.refuse("LLVM has a component %s", t.Name+suffix)
		}
	}
	return nil
}

// checkArch refuses an architecture that the tree's Triple already has a use for.
func (t *Target) checkArch(workspace *model.Workspace) error {
	tt, err := triple.Of(t.backend())
	if err != nil {
		return err
	}
	for _, listing := range tt.Listings() {
		for _, other := range tt.Arches() {
			if listing.ByName && other != t.Arch && slices.Contains(tt.Names(listing, other), t.Arch) {
				return t.refuse("Triple takes %s to mean %s", t.Arch, other)
			}
		}
	}
	if !tt.Has(t.Arch) {
		if cxx.OfLLVM(t.LLVM, tt.Enum.Span.File.Path).Global("Triple").Member(t.Arch) != nil {
			return t.refuse("Triple already has a member %s", t.Arch)
		}
		return t.checkToolchainNames()
	}
	// An architecture that no backend registers is free, such as one left by an earlier try.
	others, _ := workspace.Find(t.LLVM.Path("lib/Target"), model.Options{}) // fails when there is none
	for _, other := range others {
		if slices.ContainsFunc(arch.Named(other.Fresh()), func(a *arch.Arch) bool { return a.Name == t.Arch }) {
			return t.refuse("%s registers Triple::%s", other.Name, t.Arch)
		}
	}
	return nil
}

// checkToolchainNames refuses a name whose ELF machine or class in clang serves another architecture.
func (t *Target) checkToolchainNames() error {
	machine, class := t.rename("EM_MYISA"), t.rename("MyISATargetInfo")
	objects := t.LLVM.Path("include/llvm/Object/ELFObjectFile.h")
	if getArch, err := toolchain.DispatcherIn(t.backend(), objects, toolchain.IsMachine, "getArch"); err == nil {
		if toolchain.ArmOf(getArch.Switches[0], machine) != nil {
			return t.refuse("%s is the ELF machine of another architecture", machine)
		}
	}
	for _, path := range t.LLVM.ProjectFiles(model.Clang, "lib/Basic/Targets") {
		if t.hasWord(path, class) && len(toolchain.Scan(t.backend(), path).Classes(class)) > 0 {
			return t.refuse("clang already declares %s", class)
		}
	}
	return nil
}
