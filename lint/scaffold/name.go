package scaffold

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"backendlint/model"
	"backendlint/model/arch"
	"backendlint/model/code"
	"backendlint/model/headers"
)

// reservedWords cannot be an enumerator: the keywords of C++, and what compilers define as macros.
const reservedWords = `alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const
consteval constexpr constinit const_cast continue decltype default delete do double dynamic_cast else enum errno explicit export
extern false float for friend goto if inline int linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq
private protected public register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct
switch template this thread_local throw true try typedef typeid typename union unix unsigned using virtual void volatile while
xor xor_eq llvm std`

// checkName refuses a name that would not compile, or that would lead llc to another target.
func (t *Target) checkName(workspace *model.Workspace) error {
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("%s cannot be a target's name: %s", t.Name, fmt.Sprintf(format, args...))
	}
	if !regexp.MustCompile(`^[A-Za-z]\w*$`).MatchString(t.Name) {
		return refuse("use letters, digits and underscores, and start with a letter")
	}
	if slices.Contains(strings.Fields(reservedWords), t.Arch) {
		return refuse("its architecture would be %s, which is reserved in C++", t.Arch)
	}
	// The name becomes a namespace in llvm, and the start of each class's name.
	taken := regexp.MustCompile(`(?m)^(?:class|struct) (?:LLVM_\w+ )?(` + t.Name + `(?:InstrInfo|TargetMachine)?) [:{]`)
	for header := range headers.LibraryOf(t.LLVM).Containing(" " + t.Name) {
		if match := taken.FindStringSubmatch(header.Text()); match != nil {
			return refuse("%s has a class %s", header.Name, match[1])
		}
	}
	tt, err := t.triple()
	if err != nil {
		return err
	}
	for _, listing := range tt.Listings() {
		for _, other := range tt.Arches() {
			if listing.ByName && other != t.Arch && slices.Contains(tt.Names(listing, other), t.Arch) {
				return refuse("Triple takes %s to mean %s", t.Arch, other)
			}
		}
	}
	if !tt.Has(t.Arch) {
		header, err := code.LLVMFile(t.LLVM, tt.Enum.Span.File.Path)
		if err == nil && len(slices.Collect(header.Uses(t.Arch))) > 0 {
			return refuse("Triple.h already uses the name %s", t.Arch)
		}
		return err
	}
	// An architecture that no backend registers is free, such as one left by an earlier try.
	others, _ := workspace.Find(t.LLVM.Path("lib/Target"), model.Options{}) // fails when there is none
	for _, other := range others {
		if slices.ContainsFunc(arch.Named(other.Fresh()), func(a *arch.Arch) bool { return a.Name == t.Arch }) {
			return refuse("%s registers Triple::%s", other.Name, t.Arch)
		}
	}
	return nil
}
