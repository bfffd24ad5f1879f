package toolchain

import (
	"path/filepath"
	"slices"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/arch"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// TargetsFolder is where clang keeps a TargetInfo for each architecture.
const TargetsFolder = "lib/Basic/Targets"

// Clang is a backend's side of clang.
type Clang struct {
	// Allocator is AllocateTarget.
	Allocator *Dispatcher
	// Arches are those that the backend registers under its own name.
	Arches []*arch.Arch
	// Header declares the backend's TargetInfo. It is nil when the Allocator names a class that no header declares.
	Header *cppscan.File
	// Program returns the header, its source and that of the base class, with all that they include.
	Program func() *cxx.Program
}

// ClangOf returns nil when clang has neither a header named after the backend nor a case for one of its architectures.
func ClangOf(b *model.Backend) (*Clang, error) { return clangOf(b) }

var clangOf = model.PerBackend(func(b *model.Backend) (*Clang, error) {
	if !b.IsInCheckout() || len(b.LLVM.ProjectFiles(model.Clang, TargetsFolder)) == 0 {
		return nil, nil
	}
	c := &Clang{Arches: slices.DeleteFunc(slices.Clone(arch.Named(b)), (*arch.Arch).IsBorrowed)}
	c.Header = Scan(b, FileNamed(b, model.Clang, TargetsFolder, ".h", b.Name))
	if len(c.Arches) == 0 && c.Header == nil {
		return nil, nil
	}
	isArch := func(label cppscan.Spelling) bool { return label.Scope() == "Triple" }
	var err error
	if c.Allocator, err = DispatcherIn(b, b.LLVM.ProjectFile(model.Clang, TargetsFolder+".cpp"), isArch, "AllocateTarget"); err != nil {
		return nil, err
	}
	hasCase := false
	for _, a := range c.Arches {
		for _, class := range c.ClassesFor(a) {
			if hasCase = true; c.Header == nil {
				headers := slices.DeleteFunc(b.LLVM.ProjectFiles(model.Clang, TargetsFolder), model.IsCppSource)
				c.Header = findDefinition(b, headers, class.Name)
			}
		}
	}
	if c.Header == nil && !hasCase {
		return nil, nil
	}
	c.Program = sync.OnceValue(func() *cxx.Program { return c.load(b) })
	return c, nil
})

func (c *Clang) load(b *model.Backend) *cxx.Program {
	var paths []string
	if c.Header != nil {
		paths = append(paths, c.Header.Source.Path)
		if source := FileNamed(b, model.Clang, TargetsFolder, ".cpp", source.Stem(paths[0])); source != "" {
			paths = append(paths, source)
		}
	}
	// The base class is among the own files, so that flow enters its constructor.
	for _, name := range []string{"include/clang/Basic/TargetInfo.h", "lib/Basic/TargetInfo.cpp"} {
		if path := b.LLVM.ProjectFile(model.Clang, name); path != "" {
			paths = append(paths, path)
		}
	}
	clang := b.LLVM.ProjectDir(model.Clang)
	includePath := slices.Concat([]string{filepath.Join(clang, "include"), filepath.Join(clang, TargetsFolder)}, b.LLVM.IncludeDirs())
	return cxx.New(&model.Backend{Dir: clang, FS: b.FS, LLVM: b.LLVM}, paths, includePath)
}

// Allocation is a place where AllocateTarget makes a TargetInfo.
type Allocation struct {
	Name string // of the class, without the template of an operating system around it
	Node *cppscan.Node
}

// ClassesFor returns what AllocateTarget may make for an architecture. That for a bare triple comes first.
func (c *Clang) ClassesFor(a *arch.Arch) []Allocation {
	arm, _ := c.Allocator.Arm(a.Name)
	var bare, wrapped []Allocation
	for _, statement := range NodesOf(arm, cppscan.Return) {
		node := statement.Child(0)
		class := AllocatedType(node)
		switch args := class.Args(); {
		case class == "":
		case len(args) > 0:
			wrapped = append(wrapped, Allocation{args[0].Base(), node})
		default: // each case returns that for any other system last
			bare = slices.Insert(bare, 0, Allocation{class.Base(), node})
		}
	}
	return append(bare, wrapped...)
}

// Makes reports whether AllocateTarget makes a class, for any architecture.
func (c *Clang) Makes(class *cxx.Object) bool {
	return Reference(c.Allocator.Function, class.Name).Valid()
}

// AllocatedType returns the T of `new T(...)` or `make_unique<T>(...)`, or "".
func AllocatedType(node *cppscan.Node) cppscan.Spelling {
	if node.Kind == cppscan.New {
		return node.Text
	}
	if args := node.Child(0).Text.Args(); node.Kind == cppscan.Call && node.Ident() == "make_unique" && len(args) == 1 {
		return args[0]
	}
	return ""
}

// Classes returns the TargetInfo classes of the backend's header.
func (c *Clang) Classes() []*cxx.Object {
	return slices.DeleteFunc(slices.Clone(c.Program().Subclasses("TargetInfo")), func(class *cxx.Object) bool {
		return class.Decl.File != c.Header
	})
}

// LayoutCalls returns the calls of resetDataLayout in the backend's header and source.
func (c *Clang) LayoutCalls() []*cppscan.Node {
	var calls []*cppscan.Node
	for use := range c.Program().Uses("resetDataLayout") {
		if c.Header != nil && use.Parent.Kind == cppscan.Call && source.Stem(use.Span.File.Path) == source.Stem(c.Header.Source.Path) {
			calls = append(calls, use.Parent)
		}
	}
	return calls
}

// Layouts returns the data layouts that clang's copy of the target may set. It returns nil unless
// each is written out, so also where clang takes the layout from Triple.
func (c *Clang) Layouts() flow.Values {
	var layouts flow.Values
	for _, call := range c.LayoutCalls() {
		values := flow.Eval(c.Program(), call.Child(1), flow.Options{})
		if !values.All(flow.String) {
			return nil
		}
		layouts = append(layouts, values...)
	}
	return layouts
}
