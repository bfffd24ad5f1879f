// Package td evaluates a backend's TableGen as its build would, and offers the views of the records
// that several areas need.
//
// Every entry point has three answers: nothing and no error when the backend has no .td file, so
// that rules about records do not apply; an unknown; or the records. Even then some may be lost to
// a mistake: ask [Root.Incomplete] before calling a record missing.
package td

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/tdscan"
)

// Root is the records of one LLVM_TARGET_DEFINITIONS. It is safe for concurrent use.
type Root struct {
	*tdscan.Set
	File *source.File
	// Steps are the tablegen() lines that read File, and those whose own root File starts by
	// including. There are none when CMake names no root.
	Steps []*build.Step

	instructions func() []*Instruction
	first        func() *Instruction
	byRecord     func() map[*tdscan.Record]*Instruction
	sets         sets
}

// Roots returns the records of each root of the backend, the main one first.
func Roots(b *model.Backend) ([]*Root, error) { return rootsOf(b) }

var rootsOf = model.PerBackend(func(b *model.Backend) ([]*Root, error) {
	inputs, err := Inputs(b)
	if err != nil {
		return nil, err
	}
	inputs = withoutPrefixes(b, inputs)
	roots := make([]*Root, len(inputs))
	for i, input := range inputs {
		if roots[i], err = loadKept(b, i, input); err != nil {
			return nil, err
		}
	}
	return roots, nil
})

// PerRoot is model.PerBackend for each of the Roots.
func PerRoot[T any](derive func(*model.Backend, *Root) T) func(*model.Backend, *Root) T {
	type key struct {
		fact *byte
		root *Root
	}
	fact := new(byte)
	return func(b *model.Backend, root *Root) T {
		value, _ := model.Remember(b, key{fact, root}, func(b *model.Backend) (T, error) {
			_, _ = Roots(b) // so that the fact goes when they do
			return derive(b, root), nil
		})
		return value
	}
}

// Load evaluates an input by itself, and keeps nothing but the parsed files.
func Load(b *model.Backend, input Input) (*Root, error) {
	set, err := tdscan.NewCache(b.FS).Load(input.Options)
	return newRoot(b, input, set, err)
}

// loadKept is Load for Roots. In an editor, the records outlive an edit of CMake that leaves their input as it was.
func loadKept(b *model.Backend, index int, input Input) (*Root, error) {
	type key int
	type loaded struct {
		root, settings string
		set            *tdscan.Set
	}
	for {
		kept, err := model.Remember(b, key(index), func(b *model.Backend) (loaded, error) {
			set, err := tdscan.NewCache(b.FS).Load(input.Options)
			return loaded{input.Root, input.settings(), set}, err
		})
		if kept.root == input.Root && kept.settings == input.settings() {
			return newRoot(b, input, kept.set, err)
		}
		model.Forget(b, key(index))
	}
}

func newRoot(b *model.Backend, input Input, set *tdscan.Set, err error) (*Root, error) {
	if err != nil {
		return nil, model.Unknownf("%s cannot be read", b.Rel(input.Root))
	}
	for _, problem := range set.Problems() {
		if problem.Kind == tdscan.Limit {
			b.FS.Refuse(problem.Span, problem.Message)
		}
	}
	root := &Root{Set: set, File: set.Files()[0], Steps: input.Steps}
	root.sets.expanded = map[*tdscan.Record]expansion{}
	root.instructions = sync.OnceValue(root.findInstructions)
	root.byRecord, root.first = sync.OnceValue(root.indexInstructions), sync.OnceValue(root.findFirst)
	return root, nil
}

// OfLLVM evaluates one of LLVM's own roots, such as "llvm/IR/RuntimeLibcalls.td", once for all backends.
func OfLLVM(llvm *model.LLVM, include string) (*tdscan.Set, error) {
	loaded, _ := llvmRoots(llvm)
	return loaded.Get(include, func() (*tdscan.Set, error) {
		path, err := llvm.Find("include/" + include)
		if err != nil {
			return nil, err
		}
		set, err := tdscan.NewCache(llvm.FS).Load(tdscan.Options{Root: path, IncludeDirs: llvm.IncludeDirs(),
			IsUser: func(string) bool { return false }})
		if err != nil {
			return nil, model.Unknownf("%s cannot be read", include)
		}
		return set, nil
	})
}

// Feeds reports whether CMake runs any of the generators, such as "gen-emitter", on r.
func (r *Root) Feeds(generators ...string) bool { return r.Step(generators...) != nil }

// Step returns the first step that runs one of the generators on r, or nil.
func (r *Root) Step(generators ...string) *build.Step {
	for _, step := range r.Steps {
		if slices.Contains(generators, step.Generator()) {
			return step
		}
	}
	return nil
}

// Incomplete returns an unknown if records may be missing, because of a mistake or a limit.
func (r *Root) Incomplete() error {
	if r.Complete() {
		return nil
	}
	if problems := r.Problems(); len(problems) > 0 {
		return &model.UnknownError{Why: "some TableGen records are lost: " + problems[0].Message, Enable: "correct that first"}
	}
	if unknowns := r.Unknowns(); len(unknowns) > 0 {
		return model.Unknownf("some TableGen records are lost: %s", unknowns[0].Why)
	}
	return model.Unknownf("some records of %s are lost", filepath.Base(r.File.Path))
}

// Spoiling returns the problems after which some field may not be known. A file is read in spite of a byte order mark, or of the
// wrong letter case in its name.
func (r *Root) Spoiling() []tdscan.Problem {
	return slices.DeleteFunc(slices.Clone(r.Problems()), func(p tdscan.Problem) bool {
		return r.Complete() && (p.Kind == tdscan.BOM || p.Kind == tdscan.MissingInclude)
	})
}

// LacksOnlyIntrinsics reports whether all that is not known is intrinsics that this LLVM does not define, as when it lacks the
// author's patch. That spoils only the patterns which select them.
func (r *Root) LacksOnlyIntrinsics() bool {
	isOther := func(p tdscan.Problem) bool {
		return p.Kind != tdscan.UndefinedName || !strings.HasPrefix(p.Subject, "int_")
	}
	return r.Complete() && len(r.Unknowns()) == 0 && len(r.Spoiling()) > 0 && !slices.ContainsFunc(r.Spoiling(), isOther)
}

// Own returns the backend's own records of a class, in order of definition.
func (r *Root) Own(class string) []*tdscan.Record {
	derived := r.Derived(class)
	own := slices.Grow([]*tdscan.Record(nil), len(derived))
	for _, record := range derived {
		if record.InUser() {
			own = append(own, record)
		}
	}
	return own
}

// Target returns the def that names the generated classes, or nil unless there is exactly one.
func (r *Root) Target() *tdscan.Record {
	if targets := r.Derived("Target"); len(targets) == 1 {
		return targets[0]
	}
	return nil
}

// First returns the instruction that gets the backend's first opcode, or nil: pseudos come
// first, and then the order is by name.
func (r *Root) First() *Instruction { return r.first() }

func (r *Root) findFirst() *Instruction {
	var first *Instruction
	firstIsPseudo := false
	for _, inst := range r.Instructions() {
		isPseudo := inst.Is("isPseudo")
		if first == nil || isPseudo && !firstIsPseudo || isPseudo == firstIsPseudo && inst.Name() < first.Name() {
			first, firstIsPseudo = inst, isPseudo
		}
	}
	return first
}

// Namespace returns the namespace of the generated opcodes, which is that of First.
// It is empty when that is not set or not known.
func (r *Root) Namespace() string {
	first := r.First()
	if first == nil {
		return ""
	}
	namespace, _ := first.Text("Namespace")
	return namespace
}

// Registers returns the registers that have a def. [Root.Members] also knows those that tuples make.
func (r *Root) Registers() []*tdscan.Record { return r.Derived("Register") }

// RegisterClasses returns the register classes that have a def.
func (r *Root) RegisterClasses() []*tdscan.Record { return r.Derived("RegisterClass") }
