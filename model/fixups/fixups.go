// Package fixups answers questions about a backend's fixup kinds: their enum, the table that
// describes them, and the relocations that they become.
package fixups

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

// FirstKind is the number that LLVM leaves for a backend's first fixup.
const FirstKind = "FirstTargetFixupKind"

// Fixups is a backend's enum of fixup kinds.
type Fixups struct {
	Enum *cppscan.Enum
	// Kinds holds the enumerators that are numbered one by one from the first, without the marker that ends them.
	Kinds []cppscan.Enumerator

	code *code.Code
}

// Of returns nil for a backend that has no fixups of its own.
var Of = model.PerBackend(func(b *model.Backend) (*Fixups, error) {
	c := code.Of(b)
	var found []*cppscan.Enum
	for _, file := range c.Files {
		for _, decl := range file.Decls {
			if decl.Kind == cppscan.EnumDecl && isFixupEnum(decl) {
				found = append(found, decl.Enum())
			}
		}
	}
	switch {
	case len(found) == 0:
		return nil, nil
	case len(found) > 1:
		return nil, c.Unclear(found[1].Span, "there is more than one enum of fixups")
	case found[0].Partial || found[0].File.Damage != nil:
		return nil, c.Unclear(found[0].Span, "part of the enum of fixups could not be read")
	}
	return &Fixups{Enum: found[0], Kinds: kindsOf(found[0]), code: c}, nil
})

// isFixupEnum goes by name: some backends number their relocation specifiers from FirstKind too.
func isFixupEnum(decl *cppscan.Decl) bool {
	if code.Says(decl, "NumTargetFixupKinds", "LastTargetFixupKind") || decl.Name == "Fixups" {
		return true
	}
	if !code.Says(decl, FirstKind) || len(decl.Enum().Enumerators) == 0 {
		return false
	}
	return strings.Contains(strings.ToLower(decl.Name+decl.Enum().Enumerators[0].Name), "fixup")
}

func kindsOf(enum *cppscan.Enum) []cppscan.Enumerator {
	var kinds []cppscan.Enumerator
	for i, enumerator := range enum.Enumerators {
		if i > 0 && (enumerator.Value != nil && enumerator.Value.Ident() != FirstKind || isMarker(enum, enumerator.Name)) {
			break
		}
		kinds = append(kinds, enumerator)
	}
	return kinds
}

// isMarker reports whether an enumerator only counts those before it.
func isMarker(enum *cppscan.Enum, name string) bool {
	return name == "LastTargetFixupKind" || name == "NumTargetFixupKinds" || slices.ContainsFunc(enum.Enumerators, func(e cppscan.Enumerator) bool {
		return e.Value != nil && e.Value.Kind == cppscan.Binary && e.Value.Text == "-" && e.Value.Child(0).Ident() == name &&
			e.Value.Child(1).Ident() == FirstKind
	})
}

// StartsAtZero reports whether the kinds take the numbers of LLVM's generic fixups.
func (f *Fixups) StartsAtZero() bool {
	if len(f.Kinds) == 0 || slices.ContainsFunc(f.Kinds[1:], func(kind cppscan.Enumerator) bool { return kind.Value != nil }) {
		return false
	}
	if value := f.Kinds[0].Value; value != nil {
		if n, ok := value.Int(); !ok || n > 1 {
			return false
		}
	}
	// Code that adds FirstKind itself may number its kinds as it likes.
	for _, use := range f.code.Uses(FirstKind) {
		if cppscan.TokenAfter(use).Text() == "+" || code.Before(use).Text() == "+" {
			return false
		}
	}
	return true
}

// Emitted returns a place where a kind is chosen for an instruction, as opposed to tested for.
func (f *Fixups) Emitted(kind string) (source.Span, bool) {
	for file, use := range f.code.Uses(kind) {
		if decl := file.DeclAt(use); (decl == nil || decl != f.Enum.Decl) && !code.IsTested(use) && !isTableKey(decl) {
			return use, true
		}
	}
	return source.Span{}, false
}

func isTableKey(decl *cppscan.Decl) bool {
	return decl != nil && code.Says(decl, rowType) && decl.Name == "getFixupKindInfo"
}

// IsWhole reports whether only the marker follows Kinds, so that their number is the one that sizes the tables.
func (f *Fixups) IsWhole() bool {
	rest := f.Enum.Enumerators[len(f.Kinds):]
	return len(f.Kinds) > 0 && len(rest) > 0 && rest[0].Value == nil
}

// IsUsed reports whether anything but the enum names a kind.
func (f *Fixups) IsUsed(kind string) bool {
	for _, use := range f.code.Uses(kind) {
		if !f.Enum.Span.Contains(use) {
			return true
		}
	}
	return false
}
