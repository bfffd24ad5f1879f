package cmakescan

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/internal/source"
)

// MaxSteps bounds the work of one Run. A step is a command, a word, or a few bytes of text.
const MaxSteps = 1_000_000

// MaxLibraries bounds the libraries of one Run. LLVM has about a hundred outside its backends.
const MaxLibraries = 400

const (
	bytesPerStep     = 16
	variablesPerStep = 4
	stepsPerEvent    = 20 // for what is recorded, and so costs memory and searching
)

// Config says what to run.
type Config struct {
	FS *source.FS
	// Top is the folder to start in, and Focus the one of interest: Top, or one below it. Focus is
	// run even if Top does not get to it, and no folder off the way to it is entered.
	Top, Focus string
	// Folders lists further folders in Focus to run, parents first, if no add_subdirectory() does.
	Folders []string
	// Skip, if set, names more folders not to enter.
	Skip func(dir string) bool
	// Variables are set at the start. Each value is a CMake list.
	Variables map[string]string
	// LLVM holds the variables that find_package(LLVM) sets. Focus has them too, unless its own list looks for LLVM.
	LLVM map[string]string
	// Modules is the folder of LLVM's own modules. They are modelled, not run.
	Modules string
	// Keywords are those that this LLVM's llvm_add_library takes, beside the usual ones.
	Keywords Keywords
	// TrustCase saves listing each folder to learn in which case its list is named.
	TrustCase bool
}

// Run interprets a project. It reads files and runs nothing.
func Run(config Config) *Project {
	in := &interpreter{
		Config: config, project: &Project{}, steps: MaxSteps, scopes: []scope{{}, {}}, cache: scope{},
		routines: map[string]statement{}, scripts: map[string]*Script{},
	}
	for _, name := range []string{"LLVM_TARGET_DEFINITIONS", "LLVM_OPTIONAL_SOURCES", "LLVM_LINK_COMPONENTS",
		"LLVM_COMMON_DEPENDS", "LLVM_TABLEGEN_FLAGS", "TABLEGEN_OUTPUT", "CMAKE_MODULE_PATH"} {
		in.scope()[name] = value{}
	}
	for name, text := range config.Variables {
		in.setText(name, Word{}, text)
	}
	in.enter(config.Top, Yes)
	for _, path := range slices.Concat([]string{config.Focus}, config.Folders) {
		if in.project.Directory(path) == nil {
			in.enterUnnamed(path)
		}
	}
	return in.project
}

type interpreter struct {
	Config
	project  *Project
	routines map[string]statement // functions and macros
	scripts  map[string]*Script

	dir       *Directory
	scopes    []scope
	cache     scope
	macroArgs map[string][]Word
	undecided int // how many undecided conditions are open
	repeated  int // how many calls and loops are open
	depth     int
	steps     int // that are left
	order     int
}

func (in *interpreter) spend(steps int) { in.steps -= steps }

// enterUnnamed runs a folder as if the nearest folder above it ended by adding it.
func (in *interpreter) enterUnnamed(path string) {
	in.dir = nil
	for above := path; in.dir == nil && above != filepath.Dir(above); {
		above = filepath.Dir(above)
		in.dir = in.project.Directory(above)
	}
	if in.dir != nil {
		in.scopes = []scope{{}, maps.Clone(in.dir.variables)}
	}
	in.enter(path, No)
}

func (in *interpreter) enter(path string, added Answer) {
	dir := &Directory{Path: path, Parent: in.dir, Added: added, Script: in.list(path)}
	if in.dir != nil {
		dir.IncludeDirs, dir.FlagDirs = slices.Clone(in.dir.IncludeDirs), slices.Clone(in.dir.FlagDirs)
		in.spend(len(dir.IncludeDirs) + len(dir.FlagDirs))
	}
	outer, undecided, repeated, macroArgs := in.dir, in.undecided, in.repeated, in.macroArgs
	if path == in.Focus { // whoever lints it builds it
		dir.Parent, dir.Added, in.undecided = nil, Yes, 0
		if dir.Script == nil || len(slices.Collect(dir.Script.Calls("find_package"))) == 0 {
			in.findLLVM()
		}
	}
	in.project.Directories = append(in.project.Directories, dir)
	in.dir, in.repeated, in.macroArgs = dir, 0, nil
	in.pushScope()
	in.setText("CMAKE_CURRENT_SOURCE_DIR", Word{}, filepath.ToSlash(path))
	in.setText("CMAKE_CURRENT_BINARY_DIR", Word{}, BuildDir(path))
	if dir.Script != nil {
		in.runScript(dir.Script)
	}
	if in.truth(Word{Text: "CMAKE_INCLUDE_CURRENT_DIR"}) != No {
		dir.Own = []Path{{Name: path, Built: true}, {Name: path}}
	}
	dir.FlagDirs = append(dir.FlagDirs, in.flagDirs(in.own("CMAKE_CXX_FLAGS"))...)
	dir.variables = in.popScope()
	in.dir, in.undecided, in.repeated, in.macroArgs = outer, undecided, repeated, macroArgs
}

// ListIn returns the path of a folder's CMakeLists.txt, in whatever case it is named, or "".
func ListIn(fs *source.FS, dir string) string {
	entries, _ := fs.List(dir)
	path := ""
	for _, entry := range entries {
		if !entry.IsDir && (entry.Name == ListName || path == "" && strings.EqualFold(entry.Name, ListName)) {
			path = filepath.Join(dir, entry.Name)
		}
	}
	return path
}

func (in *interpreter) list(dir string) *Script {
	path := filepath.Join(dir, ListName)
	if !in.TrustCase {
		if path = ListIn(in.FS, dir); path == "" {
			return nil
		}
	}
	script := in.load(path)
	if script == nil && !in.TrustCase {
		return &Script{File: source.NewFile(path, ""), unreadable: true}
	}
	return script
}

func (in *interpreter) load(path string) *Script {
	script, ok := in.scripts[path]
	if !ok {
		if file, err := in.FS.Read(path); err == nil {
			script = Parse(file)
			in.project.Scripts = append(in.project.Scripts, script)
		}
		in.scripts[path] = script
	}
	return script
}

func (in *interpreter) runScript(script *Script) {
	name := filepath.Base(script.File.Path)
	if script.unreadable {
		in.doubtAt(Call{Dir: in.dir}, script.File.Span(0, 0), name+" cannot be read")
	}
	if len(script.Errors) > 0 {
		in.doubtAt(Call{Dir: in.dir}, script.Errors[0].At, name+" has a syntax error")
		// What recovery made of it is a guess.
		in.undecided++
		defer func() { in.undecided-- }()
	}
	file, dir := in.get("CMAKE_CURRENT_LIST_FILE"), in.get("CMAKE_CURRENT_LIST_DIR")
	in.setText("CMAKE_CURRENT_LIST_FILE", Word{}, filepath.ToSlash(script.File.Path))
	in.setText("CMAKE_CURRENT_LIST_DIR", Word{}, filepath.ToSlash(filepath.Dir(script.File.Path)))
	in.run(script.body)
	in.scope()["CMAKE_CURRENT_LIST_FILE"], in.scope()["CMAKE_CURRENT_LIST_DIR"] = file, dir
}

func (in *interpreter) doubt(call Call, why string) { in.doubtAt(call, call.Command.NameSpan, why) }

func (in *interpreter) doubtAt(call Call, at source.Span, why string) {
	in.spend(stepsPerEvent)
	in.project.Doubts = append(in.project.Doubts, Doubt{Call: call, At: at, Why: why})
}

// giveUp ends the run.
func (in *interpreter) giveUp(command *Command, why string) {
	if in.project.Stopped == nil {
		in.steps = 0
		in.project.Stopped = &Doubt{At: command.NameSpan, Why: why}
	}
}

func (in *interpreter) call(command *Command) Call {
	in.order++
	return Call{Command: command, Args: in.expand(command), Dir: in.dir, Order: in.order,
		Maybe: in.undecided > 0, Direct: in.repeated == 0}
}

// nested runs a call, an include or a folder.
func (in *interpreter) nested(command *Command, run func()) {
	if in.depth == MaxNesting {
		in.giveUp(command, fmt.Sprintf("calls, includes and folders are nested deeper than the limit of %d", MaxNesting))
		return
	}
	in.depth++
	run()
	in.depth--
}

func (in *interpreter) addSubdirectory(call Call) {
	path := in.dir.Resolve(call.Args[0])
	in.spend(stepsPerEvent + len(in.project.Directories)/bytesPerStep)
	in.project.Subdirectories = append(in.project.Subdirectories, &Subdirectory{call, path})
	switch {
	case path.Name == "" || path.Built:
		in.doubt(call, "add_subdirectory() names a folder that is not known")
	case !source.Within(in.Focus, path.Name) && !source.Within(path.Name, in.Focus), in.Skip != nil && in.Skip(path.Name):
		if source.Within(in.Focus, in.dir.Path) && in.Skip == nil {
			in.doubt(call, "add_subdirectory() names a folder elsewhere")
		}
	case in.project.Directory(path.Name) == nil && (in.TrustCase || ListIn(in.FS, path.Name) != ""):
		added, undecided := Yes, in.undecided
		if call.Maybe || path.Word.Maybe {
			added, in.undecided = Maybe, undecided+1
		}
		in.nested(call.Command, func() { in.enter(path.Name, added) })
		in.undecided = undecided
	}
}

func (in *interpreter) include(call Call) {
	name := call.Args[0]
	isModule := name.Known() && !strings.ContainsAny(name.Text, "/.")
	candidates := []Word{name}
	if isModule {
		candidates = nil
		for _, dir := range in.own("CMAKE_MODULE_PATH") {
			candidates = append(candidates, dir.with(dir.Text+"/"+name.Text+".cmake"))
		}
	}
	for _, path := range in.dir.resolveAll(candidates) {
		switch {
		case path.Name == "" || path.Built:
		case in.isPackageModule(path.Name):
			if !isModule {
				return
			}
		case in.load(path.Name) != nil:
			in.nested(call.Command, func() { in.runScript(in.load(path.Name)) })
			return
		}
	}
	// CMake's and LLVM's modules only define things.
	if !isModule && Has(call.Args, "OPTIONAL") != Yes || !name.Known() {
		in.doubt(call, "include() names a file that is not known")
	}
}

// isPackageModule reports whether a file is among the modules of LLVM, or of another installed package.
func (in *interpreter) isPackageModule(path string) bool {
	dir := filepath.Dir(path)
	if in.Modules != "" && source.Within(in.Modules, path) || in.FS.IsFile(filepath.Join(dir, "AddLLVM.cmake")) {
		return true
	}
	entries, _ := in.FS.List(dir)
	return !source.Within(in.Top, path) &&
		slices.ContainsFunc(entries, func(entry source.Entry) bool { return strings.HasSuffix(entry.Name, "Config.cmake") })
}
