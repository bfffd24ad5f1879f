// Package triple reads an LLVM's Triple: which architectures exist, which functions list them,
// and what those functions answer for one.
package triple

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/memo"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

// Triple is Triple.h and, in a source tree, Triple.cpp and TargetDataLayout.cpp.
type Triple struct {
	Enum *cppscan.Enum // ArchType
	// NoSources is the unknown that says why there are no functions; nil in a source tree.
	NoSources error

	code     *code.Code
	arches   map[string]bool
	listings []*Listing
	answers  memo.Map[[2]string, []code.Outcome]
}

// Of returns the Triple of the backend's LLVM.
func Of(b *model.Backend) (*Triple, error) {
	llvm, err := b.NeedLLVM()
	if err != nil {
		return nil, err
	}
	return read(llvm)
}

var read = model.PerLLVM(func(llvm *model.LLVM) (*Triple, error) {
	header, err := code.FindLLVMFile(llvm, "include/llvm/TargetParser/Triple.h", "include/llvm/ADT/Triple.h")
	if err != nil {
		return nil, err
	}
	t := &Triple{code: code.Among(llvm, header), arches: map[string]bool{}}
	enums := header.Enums("ArchType")
	if len(enums) == 0 || enums[0].Partial {
		return nil, model.Unreadable(whereEnumBreaks(header, enums), "enum ArchType could not be read")
	}
	t.Enum = enums[0]
	for _, enumerator := range t.Enum.Enumerators {
		t.arches[enumerator.Name] = enumerator.Value == nil || enumerator.Value.Kind != cppscan.Name
	}
	main, err := code.FindLLVMFile(llvm, "lib/TargetParser/Triple.cpp", "lib/Support/Triple.cpp")
	if t.NoSources = err; err != nil {
		return t, nil
	}
	t.code.Files = append(t.code.Files, main)
	if layouts, err := code.FindLLVMFile(llvm, "lib/TargetParser/TargetDataLayout.cpp"); err == nil {
		t.code.Files = append(t.code.Files, layouts)
	}
	if t.NoSources = t.code.Damaged(); t.NoSources == nil {
		t.findListings()
	}
	return t, nil
})

func whereEnumBreaks(header *cppscan.File, enums []*cppscan.Enum) source.Span {
	if header.Damage != nil {
		return header.Damage.Span
	}
	if len(enums) == 0 {
		return header.Source.Top()
	}
	for word := range header.Words(enums[0].NameSpan.After().To(enums[0].Span.After())) {
		if next := cppscan.TokenAfter(word).Text(); next != "," && next != "=" && next != "}" {
			return word
		}
	}
	return enums[0].NameSpan
}

// Has reports whether ArchType has an enumerator.
func (t *Triple) Has(arch string) bool {
	_, ok := t.arches[arch]
	return ok
}

// IsAlias reports whether an enumerator only gives another one a second name.
func (t *Triple) IsAlias(arch string) bool { return t.Has(arch) && !t.arches[arch] }

// Arches returns the enumerators that are no aliases, in order.
func (t *Triple) Arches() []string {
	var names []string
	for _, enumerator := range t.Enum.Enumerators {
		if t.arches[enumerator.Name] {
			names = append(names, enumerator.Name)
		}
	}
	return names
}

// Listing is a function that goes through the architectures, in a switch or by their names.
type Listing struct {
	*cppscan.Function
	// ByName says that it maps a string to an architecture.
	ByName bool

	cases, named map[string]bool
}

// Listings returns the functions that list architectures, in source order.
func (t *Triple) Listings() []*Listing { return t.listings }

// findListings reads words only, so a backend that is wired in costs no parse.
func (t *Triple) findListings() {
	for _, file := range t.code.Files[1:] {
		for _, decl := range file.Decls {
			if decl.Kind != cppscan.FunctionDecl || !decl.BodySpan.Valid() {
				continue
			}
			listing, isSwitch, isStringSwitch := &Listing{cases: map[string]bool{}, named: map[string]bool{}}, false, false
			inLabel := false
			for word := range file.Words(decl.BodySpan) {
				switch text := word.Text(); text {
				case "case":
					inLabel = true
				case "llvm", "Triple", "ArchType":
				default:
					listing.named[text] = true
					listing.cases[text] = listing.cases[text] || inLabel
					isSwitch = isSwitch || inLabel && t.arches[text]
					isStringSwitch, inLabel = isStringSwitch || text == "StringSwitch", false
				}
			}
			// A parser of a few names is a helper, such as the one for ARM's.
			listing.ByName = isStringSwitch && 2*t.count(listing.named) > len(t.arches)
			if (isSwitch || listing.ByName) && decl.Function() != nil {
				listing.Function = decl.Function()
				t.listings = append(t.listings, listing)
			}
		}
	}
}

func (t *Triple) count(words map[string]bool) int {
	n := 0
	for word, present := range words {
		if present && t.arches[word] {
			n++
		}
	}
	return n
}

// Listing returns the listing called name, or nil.
func (t *Triple) Listing(name string) *Listing {
	if i := slices.IndexFunc(t.listings, func(l *Listing) bool { return l.Name == name }); i >= 0 {
		return t.listings[i]
	}
	return nil
}

// Lists reports whether the function has a case for arch or, if it goes by name, whether it or a
// helper that it calls can return arch.
func (t *Triple) Lists(l *Listing, arch string) bool {
	if !l.ByName {
		return l.cases[arch]
	}
	if l.named[arch] {
		return true
	}
	for word := range l.named {
		for _, helper := range l.File.Named(word) {
			if helper.BodySpan.Valid() && helper != l.Decl && code.Says(helper, arch) {
				return true
			}
		}
	}
	return false
}

// MisspeltScope returns the qualifier of arch in the function, if it is a slip for Triple.
func (t *Triple) MisspeltScope(l *Listing, arch string) (source.Span, bool) {
	for word := range l.named {
		if _, near := diag.Nearest(word, slices.Values([]string{"Triple"})); !near || len(t.code.Named(word)) > 0 {
			continue
		}
		for name := range l.File.UsesIn(word) {
			if name.Text() == arch && l.Span.Contains(name) {
				return l.File.Source.Span(strings.LastIndex(l.File.Source.Text[:name.Start], word), name.End), true
			}
		}
	}
	return source.Span{}, false
}

// Gap is what happens to an architecture that a switch has no case for.
type Gap struct {
	// Aborts is the message of the llvm_unreachable that it then meets; "" if it meets none.
	Aborts string
	// Unhandled says that the switch has no default, so the compiler warns.
	Unhandled bool
}

// GapFor works out a Gap by running the function.
func (t *Triple) GapFor(l *Listing, arch string) (Gap, error) {
	// A switch over a few architectures picks out special cases; only one over most can lack one.
	if !l.named["llvm_unreachable"] && l.named["default"] && 2*t.count(l.cases) < len(t.arches) || 4*t.count(l.cases) < len(t.arches) && !l.named["UnknownArch"] {
		return Gap{}, nil
	}
	statement, err := t.Switch(l)
	if statement == nil {
		return Gap{}, err
	}
	gap := Gap{Unhandled: !slices.ContainsFunc(statement.Arms(), func(arm cppscan.Arm) bool { return arm.Default != nil })}
	outcomes := t.Ask(arch, l.Name)
	if len(outcomes) > 0 && !slices.ContainsFunc(outcomes, func(o code.Outcome) bool { return o.Aborts == nil || !l.Span.Contains(o.Aborts.Span) }) {
		gap.Aborts = string(outcomes[0].Aborts.Child(1).Text)
	}
	return gap, nil
}

// Switch returns the function's outermost switch over architectures, or nil if it has none.
func (t *Triple) Switch(l *Listing) (*cppscan.Node, error) {
	body := l.Body()
	if body.Partial {
		return nil, model.Unreadable(l.NameSpan, "part of "+l.Name+" could not be read")
	}
	for _, statement := range body.Children {
		if statement.Kind != cppscan.Switch {
			continue
		}
		for _, child := range statement.Child(1).Children {
			if child.Kind != cppscan.Default && child.Kind != cppscan.Case && cppscan.IsMacroName(child.Ident()) && child.Ident() != "LLVM_FALLTHROUGH" {
				return nil, t.code.Unclear(child.Span, "a macro may hold cases of "+l.Name)
			}
		}
		if slices.ContainsFunc(statement.Child(1).Children, func(n *cppscan.Node) bool { return n.Kind == cppscan.Case && t.arches[n.Child(0).Ident()] }) {
			return statement, nil
		}
	}
	return nil, nil
}

// Place returns where to report that the function lacks an architecture.
func (t *Triple) Place(l *Listing) source.Span {
	if statement, _ := t.Switch(l); statement != nil && !l.ByName {
		head := statement.Span.To(cppscan.TokenAfter(statement.Child(0).Span))
		if head.Line() == head.After().Line() {
			return head
		}
	}
	return l.NameSpan
}

// Names returns the strings that a listing by name maps to arch.
func (t *Triple) Names(l *Listing, arch string) []string {
	var names []string
	for call := range l.Body().OfKind(cppscan.Call) {
		args := call.Args()
		if len(args) < 2 || args[len(args)-1].Ident() != arch {
			continue
		}
		for _, arg := range args {
			for literal := range arg.OfKind(cppscan.String) {
				names = append(names, string(literal.Text))
			}
		}
	}
	return names
}
