package headers

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/code"
)

// Includes is what the #include lines of a backend's compiled files lead to.
type Includes struct {
	// Missing returns the headers that compiled code includes and that do not exist.
	Missing func() []*Missing
	// Unchecked holds the reasons why some includes could not be checked.
	Unchecked []error
	// Undecided says what may or may not be compiled: single files, or most of the backend.
	Undecided []error
	// Foreign says that compiled code includes a file that we cannot see and that is neither LLVM's,
	// TableGen's nor the standard library's. It may declare anything.
	Foreign bool

	backend    *model.Backend
	files      map[string]*cppscan.File
	compiled   map[*source.File]*cppscan.File
	searchPath []string
	missing    []*Missing
}

// Missing is a header that does not exist.
type Missing struct {
	Name string
	Uses []source.Span // each with its quotes
	// Now is the header to include instead, if there is one right answer.
	Now string
	// Candidates holds the likely ones when there is not.
	Candidates []string
	// Hint says what became of the header. It may be empty.
	Hint string
}

// Of follows the includes of every source that CMake compiles.
func Of(b *model.Backend) *Includes {
	includes, _ := includesOf(b)
	return includes
}

var includesOf = model.PerBackend(func(b *model.Backend) (*Includes, error) {
	c, built := code.Of(b), build.Of(b)
	in := &Includes{backend: b, files: map[string]*cppscan.File{}, compiled: map[*source.File]*cppscan.File{}, searchPath: built.IncludePath()}
	for _, file := range slices.Concat(c.Files, c.Fragments) {
		in.files[file.Source.Path] = file
	}
	for _, file := range c.Files {
		if !model.IsCppSource(file.Source.Path) {
			continue
		}
		// A backend that has no library yet is meant to compile all of its sources.
		switch answer, library := built.Compiled(file.Source.Path); {
		case answer == build.Yes:
			in.follow(file, library.Dir.Path)
		case len(built.Libraries) == 0 && built.Foreign() == nil:
			in.follow(file, filepath.Dir(file.Source.Path))
		case answer == build.Maybe:
			in.Undecided = append(in.Undecided, model.Unknownf("CMake may or may not compile %s", b.Rel(file.Source.Path)))
		}
	}
	if isMostlyConditional(c.Files) {
		in.Undecided = append(in.Undecided, model.Unknownf("most of the C++ is under an #if that its own file does not decide"))
	}
	in.Missing = sync.OnceValue(func() []*Missing {
		for _, missing := range in.missing {
			slices.SortFunc(missing.Uses, source.Span.Compare)
			in.locate(missing)
		}
		return in.missing
	})
	return in, nil
})

// Compiled reports whether the compiler is sure to see span: it is in a source that CMake compiles
// or a header that one includes, and under no undecided #if.
func (in *Includes) Compiled(span source.Span) bool {
	file := in.compiled[span.File]
	return file != nil && !file.IsConditional(span)
}

// Files returns the files that the compiler is sure to see, in the order of their paths.
func (in *Includes) Files() []*cppscan.File {
	c := code.Of(in.backend)
	return slices.DeleteFunc(slices.Concat(c.Files, c.Fragments), func(file *cppscan.File) bool { return in.compiled[file.Source] == nil })
}

// IsTableGens reports whether an #include names the output of TableGen.
func IsTableGens(name string) bool {
	return path.Ext(name) == ".inc" && !IsLLVMs(name) && strings.Contains(path.Base(name), "Gen")
}

// follow reads a file's includes. home is the folder of the CMakeLists.txt that compiles it.
func (in *Includes) follow(file *cppscan.File, home string) {
	if in.compiled[file.Source] != nil {
		return
	}
	in.compiled[file.Source] = file
	for _, include := range file.Includes {
		if file.IsConditional(include.Span) || IsTableGens(include.Path) || include.Path == "" {
			continue
		}
		name := strings.ReplaceAll(include.Path, `\`, "/")
		if found := in.resolve(name, filepath.Dir(file.Source.Path), home); found == "" {
			in.judge(include, name, home)
		} else if next := in.files[found]; next != nil {
			in.follow(next, home)
		} else if llvm := in.backend.LLVM; llvm == nil || !source.Within(llvm.IncludeDir(), found) {
			in.Foreign = true
		}
	}
}

// isMostlyConditional tells a backend that is configured by macros from one with some #ifndef NDEBUG.
func isMostlyConditional(files []*cppscan.File) bool {
	all, conditional := 0, 0
	for _, file := range files {
		for _, decl := range file.Decls {
			if all++; file.IsConditional(decl.Span) {
				conditional++
			}
		}
	}
	return conditional*2 > all
}

func (in *Includes) resolve(name string, dirs ...string) string {
	if llvm := in.backend.LLVM; llvm != nil && IsLLVMs(name) && LibraryOf(llvm).Has(name) {
		return LibraryOf(llvm).Path(name)
	}
	if filepath.IsAbs(name) {
		return name
	}
	for _, dir := range append(dirs, in.searchPath...) {
		if file := filepath.Join(dir, filepath.FromSlash(name)); in.backend.FS.IsFile(file) {
			return file
		}
	}
	return ""
}

// judge decides what it means that an include was not found.
func (in *Includes) judge(include cppscan.Include, name, home string) {
	b := in.backend
	_, needsLLVM := b.NeedLLVM()
	switch {
	case IsLLVMs(name) && needsLLVM != nil:
		in.Unchecked = append(in.Unchecked, needsLLVM)
	case IsLLVMs(name) && in.mayBeAnotherPackages(name):
		in.Foreign, in.Unchecked = true, append(in.Unchecked, model.Unknownf("%s may hold the headers of another package", path.Dir(name)))
	case IsLLVMs(name):
		in.note(include)
	case isStandard(name):
	case include.Angled || path.Ext(name) == ".inc" || build.Of(b).StepFor(name) != nil || !in.looksOwn(name):
		in.Foreign = true
	default:
		// Where it is plain which header was meant, the mistake need hide nothing.
		if meant := in.ownNamesakes(name); len(meant) == 1 {
			in.follow(in.files[b.Path(meant[0])], home)
		} else {
			in.Foreign = true
		}
		if err := build.Of(b).AnyDoubt(); err != nil {
			in.Unchecked = append(in.Unchecked, err)
		} else if !build.Of(b).MayGenerate(name) {
			in.note(include)
		}
	}
}

// mayBeAnotherPackages reports whether a header under llvm/ may be one that something else installs there:
// the backend is built apart from LLVM, which has neither that folder nor a header of that name.
func (in *Includes) mayBeAnotherPackages(name string) bool {
	b := in.backend
	return !build.Of(b).ForTree() && !b.FS.IsDir(b.LLVM.Path("include/"+path.Dir(name))) && len(LibraryOf(b.LLVM).namesakes(name)) == 0
}

// looksOwn tells the backend's headers from those of a library on the system, or of a tree that
// the backend is not in.
func (in *Includes) looksOwn(name string) bool {
	b := in.backend
	if strings.HasPrefix(name, "../") && !b.InTree && len(in.ownNamesakes(name)) == 0 {
		return false
	}
	folder, _, nested := strings.Cut(name, "/")
	return strings.HasPrefix(strings.ToLower(path.Base(name)), strings.ToLower(b.Name)) || nested && b.FS.IsDir(b.Path(folder)) ||
		len(in.ownNamesakes(name)) > 0 || b.LLVM != nil && len(LibraryOf(b.LLVM).namesakes(name)) > 0
}

func (in *Includes) note(include cppscan.Include) {
	i := slices.IndexFunc(in.missing, func(m *Missing) bool { return m.Name == include.Path })
	if i < 0 {
		i, in.missing = len(in.missing), append(in.missing, &Missing{Name: include.Path})
	}
	in.missing[i].Uses = append(in.missing[i].Uses, include.Span)
}

var cHeaders = strings.Fields("assert ctype errno float inttypes limits math stdarg stdbool stddef stdint stdio stdlib string time")

func isStandard(name string) bool {
	return !strings.ContainsAny(name, "./") || slices.Contains(cHeaders, strings.TrimSuffix(name, ".h"))
}
