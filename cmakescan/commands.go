package cmakescan

import (
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// handler models a command that has at least minArgs arguments.
type handler struct {
	minArgs int
	run     func(*interpreter, Call)
}

var handlers map[string]handler

func init() { // not an initializer, which would refer to itself
	handlers = map[string]handler{
		"set":                    {1, (*interpreter).setCommand},
		"unset":                  {1, (*interpreter).setCommand},
		"list":                   {2, (*interpreter).listCommand},
		"string":                 {2, (*interpreter).stringCommand},
		"file":                   {2, (*interpreter).fileCommand},
		"get_filename_component": {3, (*interpreter).filenameComponent},
		"aux_source_directory":   {2, (*interpreter).auxSourceDirectory},
		"cmake_parse_arguments":  {4, (*interpreter).parseArgumentsCommand},
		"project":                {1, (*interpreter).projectCommand},
		"find_package":           {1, (*interpreter).findPackage},
		"include":                {1, (*interpreter).include},
		"add_subdirectory":       {1, (*interpreter).addSubdirectory},

		"add_library":                 {1, (*interpreter).addLibrary},
		"add_executable":              {1, (*interpreter).addLibrary},
		"add_custom_target":           {1, (*interpreter).addCustomTarget},
		"add_custom_command":          {1, (*interpreter).addCustomCommand},
		"configure_file":              {2, (*interpreter).configureFile},
		"add_dependencies":            {1, (*interpreter).addDependencies},
		"include_directories":         {0, (*interpreter).includeDirectories},
		"target_sources":              {1, (*interpreter).extendTarget},
		"target_link_libraries":       {1, (*interpreter).extendTarget},
		"target_include_directories":  {1, (*interpreter).addTargetIncludes},
		"target_compile_options":      {1, (*interpreter).addTargetIncludes},
		"add_compile_options":         {0, (*interpreter).addCompileOptions},
		"add_definitions":             {0, (*interpreter).addCompileOptions},
		"set_property":                {1, (*interpreter).setProperty},
		"set_target_properties":       {1, (*interpreter).setProperty},
		"set_directory_properties":    {1, (*interpreter).setProperty},
		"set_source_files_properties": {1, (*interpreter).setProperty},

		"add_llvm_target":                 {1, (*interpreter).addLLVMLibrary},
		"add_llvm_component_library":      {1, (*interpreter).addLLVMLibrary},
		"add_llvm_library":                {1, (*interpreter).addLLVMLibrary},
		"llvm_add_library":                {1, (*interpreter).addLLVMLibrary},
		"add_llvm_executable":             {1, (*interpreter).addLLVMLibrary},
		"add_llvm_tool":                   {1, (*interpreter).addLLVMLibrary},
		"add_llvm_component_group":        {1, (*interpreter).addComponentGroup},
		"tablegen":                        {2, (*interpreter).tablegen},
		"add_public_tablegen_target":      {1, (*interpreter).addPublicTablegenTarget},
		"llvm_map_components_to_libnames": {1, (*interpreter).mapComponents},
	}
}

// inert are CMake's commands that neither declare nor set anything that is modelled.
var inert = strings.Fields(`add_compile_definitions add_link_options add_test
	cmake_minimum_required cmake_policy define_property enable_language enable_testing export include_guard
	include_regular_expression install link_directories mark_as_advanced message remove_definitions
	set_tests_properties source_group target_compile_definitions target_compile_features
	target_link_directories target_link_options target_precompile_headers variable_watch`)

// setters are CMake's commands that do nothing but set variables that their arguments name.
var setters = strings.Fields(`build_command cmake_host_system_information cmake_path execute_process find_file
	find_library find_path find_program get_cmake_property get_directory_property get_property
	get_source_file_property get_target_property get_test_property math option separate_arguments site_name
	try_compile try_run`)

// unmodelled are CMake's other commands.
var unmodelled = strings.Fields(`cmake_file_api cmake_instrumentation cmake_language cmake_pkg_config
	create_test_sourcelist exec_program fltk_wrap_ui include_external_msproject install_files install_programs
	install_targets link_libraries load_cache make_directory qt_wrap_cpp qt_wrap_ui remove subdirs write_file`)

// Commands yields the names of CMake's commands, and of LLVM's that are modelled.
func Commands() iter.Seq[string] {
	return slices.Values(slices.Concat(slices.Collect(maps.Keys(handlers)), inert, setters, unmodelled, blockCommands))
}

func (in *interpreter) invoke(call Call) flow {
	name := call.Command.Name
	handler, modelled := handlers[name]
	routine, defined := in.routines[name]
	switch {
	case modelled && len(call.Args) >= handler.minArgs:
		handler.run(in, call)
	case modelled:
		in.doubt(call, name+"() has too few arguments")
	case defined:
		return in.callRoutine(routine, call)
	case slices.Contains(inert, name):
	case slices.Contains(setters, name):
		in.forgetNamed(call.Args)
	default:
		in.forgetNamed(call.Args)
		in.doubt(call, name+"() is not modelled")
		in.project.Doubts[len(in.project.Doubts)-1].Undefined = !slices.Contains(unmodelled, name)
	}
	return flow{}
}

// forgetNamed makes unknown each variable that a command may have set.
func (in *interpreter) forgetNamed(args []Word) {
	for _, arg := range args {
		if isVariableName(arg.Text) {
			in.forget(arg.Text)
		}
	}
}

func (in *interpreter) setCommand(call Call) {
	name, args := call.Args[0].Text, call.Args[1:]
	if !call.Args[0].Sure() {
		in.doubt(call, "set() names a variable that is not known")
		return
	}
	if _, seen := in.lookup(name); !seen && len(args) > 0 {
		// In set(A ${A} b), A is being added to.
		args = slices.DeleteFunc(slices.Clone(args), func(w Word) bool { return w.Span.Valid() && w.Span.Text() == "${"+name+"}" })
	}
	if i := slices.IndexFunc(args, func(w Word) bool { return w.Text == "CACHE" }); i >= 0 {
		in.setCache(call, name, elements(args[:i]))
		return
	}
	target := in.scope()
	if last := len(args) - 1; last >= 0 && args[last].Text == "PARENT_SCOPE" {
		target, args = in.scopes[len(in.scopes)-2], args[:last]
	}
	target[name] = value{words: elements(args), defined: answer(len(args) > 0)}
}

// setCache sets an entry that every folder and function sees, unless a variable of that name hides it.
func (in *interpreter) setCache(call Call, name string, words []Word) {
	old, cached := in.cache[name]
	entry := value{words: words, defined: Yes}
	forced := Has(call.Args, "FORCE") == Yes || Has(call.Args, "INTERNAL") == Yes
	switch {
	case call.Command.Name == "unset":
		entry = value{}
	case !forced && cached:
		return
	case !forced: // only a default
		entry.words = doubted(words)
	}
	if call.Maybe {
		entry = in.merge(entry, old)
	}
	in.cache[name] = entry
	// Whether the variable goes on hiding the entry depends on the policy CMP0126.
	if variable, hides := in.scope()[name]; hides && variable.defined == No {
		delete(in.scope(), name)
	} else if hides && forced {
		in.scope()[name] = in.merge(variable, entry)
	}
}

func (in *interpreter) projectCommand(call Call) {
	in.set("PROJECT_NAME", call.Args[0])
	for _, prefix := range []string{"PROJECT", call.Args[0].Text} {
		in.setText(prefix+"_SOURCE_DIR", Word{}, filepath.ToSlash(in.dir.Path))
		in.setText(prefix+"_BINARY_DIR", Word{}, BuildDir(in.dir.Path))
	}
}

func (in *interpreter) findPackage(call Call) {
	in.project.FindsLLVM = in.project.FindsLLVM || slices.Contains([]string{"LLVM", "Clang", "MLIR"}, call.Args[0].Text)
	in.findLLVM()
}

func (in *interpreter) findLLVM() {
	for name, text := range in.LLVM {
		in.cache[name] = value{words: Word{Text: text}.appendElements(nil), defined: Yes}
	}
}

// Keywords are what a function gives to cmake_parse_arguments.
type Keywords struct{ Options, Single, Multiple []string }

// Has reports whether text is one of the keywords.
func (k Keywords) Has(text string) bool {
	return slices.Contains(k.Options, text) || slices.Contains(k.Single, text) || slices.Contains(k.Multiple, text)
}

// KeywordsOf returns the keywords of a function, given its definition.
func KeywordsOf(definition []*Command) Keywords {
	for _, command := range definition {
		if command.Name == "cmake_parse_arguments" {
			first := 1
			if command.Text(0) == "PARSE_ARGV" {
				first = 3
			}
			list := func(i int) []string { return Texts(Word{Text: command.Text(first + i)}.appendElements(nil)) }
			return Keywords{list(0), list(1), list(2)}
		}
	}
	return Keywords{}
}

// parse is cmake_parse_arguments. An option maps to the keyword itself.
func (k Keywords) parse(args []Word) (values map[string][]Word, rest []Word) {
	values = map[string][]Word{}
	rest = make([]Word, 0, len(args))
	current := ""
	for _, arg := range args {
		isKeyword := !strings.Contains(arg.Text, ".") && k.Has(arg.Text)
		switch {
		case isKeyword && slices.Contains(k.Options, arg.Text):
			values[arg.Text], current = []Word{arg}, ""
		case isKeyword:
			current = arg.Text
		case current == "":
			rest = append(rest, arg)
		case slices.Contains(k.Single, current):
			values[current], current = []Word{arg}, ""
		default:
			values[current] = append(values[current], arg)
		}
	}
	return values, rest
}

func (in *interpreter) parseArgumentsCommand(call Call) {
	args := call.Args
	if args[0].Text == "PARSE_ARGV" {
		given := in.get("ARGV").words
		skip, ok := index(args[1].Text, len(given)+1)
		if !ok || len(args) < 6 {
			return
		}
		args = slices.Concat(args[2:6], given[skip:])
	}
	list := func(i int) []string { return Texts(args[i].appendElements(nil)) }
	keywords, prefix, given := Keywords{list(1), list(2), list(3)}, args[0].Text+"_", elements(args[4:])
	values, rest := keywords.parse(given)
	values["UNPARSED_ARGUMENTS"] = rest
	for _, keyword := range slices.Concat(keywords.Single, keywords.Multiple, []string{"UNPARSED_ARGUMENTS"}) {
		in.scope()[prefix+keyword] = value{words: values[keyword], defined: answer(len(values[keyword]) > 0)}
	}
	for _, option := range keywords.Options {
		in.set(prefix+option, Word{Text: [...]string{No: "FALSE", Maybe: unknownText, Yes: "TRUE"}[Has(given, option)]})
	}
}
