package cmakescan

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/internal/source"
)

// ListName is the name of the file that CMake reads in each folder.
const ListName = "CMakeLists.txt"

// Project is what running a folder's CMakeLists.txt declares. Every list is in execution order.
type Project struct {
	Directories    []*Directory
	Scripts        []*Script
	Subdirectories []*Subdirectory
	Libraries      []*Library
	Groups         []*Group
	Steps          []*Step
	Targets        []*Target
	// Generated holds the outputs of commands other than tablegen().
	Generated []Path
	// Doubts are the places where something may happen that the rest of the project does not show.
	Doubts []Doubt
	// BadArguments are those that CMake refuses when it comes to expand them.
	BadArguments []BadArgument
	// Stopped says which limit ended the run early, or is nil.
	Stopped *Doubt
	// FindsLLVM says that find_package(LLVM) is called: the project is built outside LLVM's tree.
	FindsLLVM bool
}

// Directory is a folder whose list was run.
type Directory struct {
	Path string
	// Script is nil when the folder has no list. The name of its file may be in the wrong case.
	Script *Script
	Parent *Directory
	// Added is No for a folder that no add_subdirectory() names.
	Added Answer
	// IncludeDirs is the folder's include path when its list has ended.
	IncludeDirs []Path
	// FlagDirs is what compiler flags add to it. llvm-tblgen does not get these.
	FlagDirs []Path
	// Own is what CMAKE_INCLUDE_CURRENT_DIR adds, unless it is known to be off. It is not inherited.
	Own []Path

	variables scope // as its list left them
}

// Reached says whether CMake gets to the folder.
func (d *Directory) Reached() Answer {
	if d.Parent == nil {
		return d.Added
	}
	return min(d.Added, d.Parent.Reached())
}

// Call is one execution of a command.
type Call struct {
	Command *Command
	Args    []Word
	Dir     *Directory
	Order   int  // grows with time
	Maybe   bool // it runs under a condition that could not be decided
	// Direct says that the command is in no function, macro or loop, so that it runs once.
	Direct bool
}

// Subdirectory is an add_subdirectory().
type Subdirectory struct {
	Call
	Path Path
}

// Library is a target that compiles sources.
type Library struct {
	Call
	Name string // of the CMake target, such as LLVMMyISACodeGen
	// Sources are as CMake sees them: headers and misplaced words are among them.
	Sources []Path
	// Declared is Sources without what target_sources() adds. LLVM's check of the folder sees only these.
	Declared []Path
	// Optional is LLVM_OPTIONAL_SOURCES, and Partial is PARTIAL_SOURCES_INTENDED.
	Optional []Word
	Partial  bool
	// LinkComponents holds LINK_COMPONENTS and LLVM_LINK_COMPONENTS.
	LinkComponents []Word
	// LinkLibraries holds LINK_LIBS and what target_link_libraries() adds.
	LinkLibraries []Word
	// Depends holds DEPENDS, LLVM_COMMON_DEPENDS and what add_dependencies() adds.
	Depends []Word
	// AddTo and Alias are the values of ADD_TO_COMPONENT and COMPONENT_NAME, if given.
	AddTo, Alias []Word
	// IncludeDirs is what the library has beside those of its folder, and ExportedDirs what it gives those that link it.
	IncludeDirs, ExportedDirs []Path
	// Misspelt are words that CMake does not take for keywords. The rest is read as if it did.
	Misspelt []Misspelling

	otherNames []string // from add_library(... ALIAS ...)
}

// Misspelling is a word that was meant as Keyword.
type Misspelling struct {
	Word    Word
	Keyword string
}

// IsComponent reports whether LLVM counts the library among its components.
func (l *Library) IsComponent() bool {
	return l.Command.Name == "add_llvm_target" || l.Command.Name == "add_llvm_component_library"
}

// IsLLVMs reports whether one of LLVM's functions, which check the list of sources, made the library.
func (l *Library) IsLLVMs() bool { return strings.Contains(l.Command.Name, "llvm_") }

// IsProgram reports whether the target is an executable.
func (l *Library) IsProgram() bool {
	return strings.HasSuffix(l.Command.Name, "_executable") || strings.HasSuffix(l.Command.Name, "_tool")
}

// Component returns the name by which LINK_COMPONENTS names the library.
func (l *Library) Component() string { return strings.TrimPrefix(l.Name, "LLVM") }

// Group is an add_llvm_component_group().
type Group struct {
	Call
	Name           Word
	LinkComponents []Word
}

// Step is a tablegen().
type Step struct {
	Call
	Output Path // in the build folder
	// Root is LLVM_TARGET_DEFINITIONS. Its name is empty when that is not set or not known.
	Root Path
	// RootSet says whether LLVM_TARGET_DEFINITIONS has a value.
	RootSet Answer
	// Action is the -gen-… flag. Its text is empty when there is none.
	Action Word
	// Flags holds the other arguments, -D and -I aside.
	Flags       []Word
	Macros      []Word
	IncludeDirs []Path
}

// Generator returns the action without its dashes, such as "gen-instr-info".
func (s *Step) Generator() string { return strings.TrimLeft(s.Action.Text, "-") }

// Target is an add_public_tablegen_target() or an add_custom_target().
type Target struct {
	Call
	Name Word
	// Depends names other targets, and Files the files that it has built.
	Depends []Word
	Files   []Path
}

// Doubt is a command whose effect is not known.
type Doubt struct {
	Call // its Command is nil for a syntax error
	At   source.Span
	Why  string
	// Undefined says that the command is neither CMake's, nor modelled, nor defined by the project.
	Undefined bool
}

// BadArgument is an argument with a wrong escape or variable reference.
type BadArgument struct {
	Call
	SyntaxError
}

// Path is a file or folder that a word names.
type Path struct {
	Word Word
	// Name is absolute and clean, or empty when the word is not known.
	Name string
	// Built says that the path is not Name itself but its twin in the build folder.
	Built bool
}

// buildRoot is put before a source folder to name its build folder.
const buildRoot = "/<build>/"

// BuildDir returns the value that CMAKE_CURRENT_BINARY_DIR has in dir.
func BuildDir(dir string) string { return buildRoot + filepath.ToSlash(dir) }

func isAbsolute(text string) bool { return strings.HasPrefix(text, "/") || filepath.IsAbs(text) }

// Resolve returns the path that word names in the folder.
func (d *Directory) Resolve(word Word) Path {
	text := word.Text
	if inner, ok := strings.CutPrefix(text, "$<BUILD_INTERFACE:"); ok {
		text = strings.TrimSuffix(inner, ">")
	}
	if !known(text) {
		return Path{Word: word}
	}
	text, built := strings.CutPrefix(text, buildRoot)
	if !isAbsolute(text) {
		return Path{Word: word, Name: filepath.Join(d.Path, text)}
	}
	return Path{Word: word, Name: filepath.Clean(text), Built: built}
}

func (d *Directory) resolveAll(words []Word) []Path {
	paths := make([]Path, len(words))
	for i, word := range words {
		paths[i] = d.Resolve(word)
	}
	return paths
}

// resolveOutput is Resolve for a word that is relative to the build folder.
func (d *Directory) resolveOutput(word Word) Path {
	path := d.Resolve(word)
	path.Built = path.Built || !isAbsolute(word.Text)
	return path
}

// Library returns the library of that name, or nil.
func (p *Project) Library(name string) *Library {
	for _, library := range p.Libraries {
		if library.Name == name || slices.Contains(library.otherNames, name) {
			return library
		}
	}
	return nil
}

// Directory returns the folder at path, or nil if its list was not run.
func (p *Project) Directory(path string) *Directory {
	for _, dir := range p.Directories {
		if dir.Path == path {
			return dir
		}
	}
	return nil
}

// IsDamaged reports whether a call is in a file with a syntax error, and so may not be what was meant.
func (p *Project) IsDamaged(call Call) bool {
	return call.Command != nil && slices.ContainsFunc(p.Scripts, func(script *Script) bool {
		return script.File == call.Command.Span.File && len(script.Errors) > 0
	})
}
