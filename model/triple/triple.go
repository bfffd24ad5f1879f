// Package triple reads an LLVM's Triple: which architectures exist, which functions list them,
// and what those functions answer for one.
package triple

import (
	"cmp"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/memo"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// Triple is Triple.h and, in a source tree, Triple.cpp and TargetDataLayout.cpp.
type Triple struct {
	Enum *cppscan.Enum // ArchType
	// NoSources is the unknown that says why there are no functions; nil in a source tree.
	NoSources error

	program    *cxx.Program // Triple.h is its first file
	arches     map[string]bool
	listings   func() []*Listing
	dataLayout func() *cxx.Program
	traces     memo.Map[[2]string, *flow.Trace]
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
	path, err := llvm.Find("include/llvm/TargetParser/Triple.h", "include/llvm/ADT/Triple.h")
	if err != nil {
		return nil, err
	}
	paths := []string{path}
	t := &Triple{arches: map[string]bool{}}
	if path, t.NoSources = llvm.Find("lib/TargetParser/Triple.cpp", "lib/Support/Triple.cpp"); t.NoSources == nil {
		paths = append(paths, path)
		if layouts, err := llvm.Find("lib/TargetParser/TargetDataLayout.cpp"); err == nil {
			paths = append(paths, layouts)
		}
	}
	t.program, t.listings = cxx.OfLLVM(llvm, paths...), sync.OnceValue(t.findListings)
	t.dataLayout = sync.OnceValue(func() *cxx.Program { return cxx.OfLLVM(llvm, llvm.Path("lib/IR/DataLayout.cpp")) })
	header := t.program.File(paths[0])
	if t.NoSources = cmp.Or(t.NoSources, t.program.Damaged()); header == nil {
		return nil, t.program.Damaged()
	}
	enums := header.Enums("ArchType")
	if len(enums) == 0 || enums[0].Partial {
		return nil, model.Unreadable(whereEnumBreaks(header, enums), "enum ArchType could not be read")
	}
	t.Enum = enums[0]
	for _, enumerator := range t.Enum.Enumerators {
		t.arches[enumerator.Name] = enumerator.Value == nil || enumerator.Value.Kind != cppscan.Name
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
