// Package arch gathers what a backend and its LLVM each say about one architecture: its data
// layout, its width and its byte order.
package arch

import (
	"slices"
	"strings"
	"sync"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/flow"
	"backendlint/model/startup"
	"backendlint/model/triple"
)

// Arch is one registered target, as `llc -mtriple=<Name>` meets it.
type Arch struct {
	Name   string // the enumerator of Triple::ArchType; "" for a target that has none
	Target startup.TargetObject
	Triple *triple.Triple // nil without an LLVM

	backend *model.Backend
	layouts func() ([]*flow.Step, error)
	layout  func() (pointerBits, littleEndian *flow.Value)
	asmInfo func() *flow.Trace
}

// Of returns an Arch for each Target that the backend registers.
func Of(b *model.Backend) []*Arch {
	arches, _ := find(b)
	return arches
}

// Named is Of with each enumerator once, and without the targets that have none.
func Named(b *model.Backend) []*Arch {
	var named []*Arch
	for _, a := range Of(b) {
		if a.Name != "" && !slices.ContainsFunc(named, func(other *Arch) bool { return other.Name == a.Name }) {
			named = append(named, a)
		}
	}
	return named
}

var find = model.PerBackend(func(b *model.Backend) ([]*Arch, error) {
	t, _ := triple.Of(b)
	var arches []*Arch
	for _, target := range startup.RegistryOf(b).Targets {
		a := &Arch{Name: target.Arch.Base(), Target: target, Triple: t, backend: b}
		a.layouts, a.layout, a.asmInfo = sync.OnceValues(a.traceLayouts), sync.OnceValues(a.agreedLayout), sync.OnceValue(a.traceAsmInfo)
		arches = append(arches, a)
	}
	return arches, nil
})

// Registered is the label that ties a finding in Triple to the backend.
func (a *Arch) Registered() diag.Label {
	return diag.Label{Span: a.Target.Span, Text: "registered here"}
}

// IsBorrowed reports whether the architecture is named after neither the backend nor the target.
func (a *Arch) IsBorrowed() bool {
	return !resemble(a.Name, a.backend.Name) && !resemble(a.Name, a.Target.Name)
}

func resemble(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// Misspells returns the enumerator that was meant, when Triple lacks this one and has a near one
// that is named after the backend and that nothing else registers.
func (a *Arch) Misspells() (string, bool) {
	if a.Triple.Has(a.Name) {
		return "", false
	}
	candidates := slices.DeleteFunc(a.Triple.Arches(), func(name string) bool {
		return !strings.EqualFold(name, a.Name) && !strings.EqualFold(name, a.backend.Name) ||
			slices.ContainsFunc(Of(a.backend), func(other *Arch) bool { return other.Name == name })
	})
	return diag.Nearest(a.Name, slices.Values(candidates))
}

// Given answers what code asks of this architecture's bare triple. It is nil for a target that has none.
func (a *Arch) Given() flow.Given {
	if a.Name == "" {
		return nil
	}
	return a.Triple.Given(a.Name)
}

// HasIntrinsics reports whether the LLVM defines intrinsics under the backend's name.
func HasIntrinsics(b *model.Backend) bool {
	return b.LLVM != nil && b.FS.IsFile(b.LLVM.Path("include/llvm/IR/Intrinsics"+b.Name+".td"))
}

// MarchNames returns the names that Triple maps to this architecture for -march.
func (a *Arch) MarchNames() ([]string, error) {
	if a.Target.Name == a.Name && (a.Triple == nil || a.Triple.NoSources != nil) {
		return []string{a.Name}, nil
	}
	t, err := triple.Of(a.backend)
	if err != nil {
		return nil, err
	}
	listing := t.Listing("getArchTypeForLLVMName")
	if listing == nil {
		return nil, t.NoSources
	}
	return t.Names(listing, a.Name), nil
}
