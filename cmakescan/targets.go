package cmakescan

import (
	"fmt"
	"slices"
	"strings"
)

// The models of CMake's own commands that declare or extend a target.

func without(words []Word, keywords ...string) []Word {
	return slices.DeleteFunc(elements(words), func(w Word) bool { return slices.Contains(keywords, w.Text) })
}

// given returns words as a call contributes them to something that exists without it.
func (c Call) given(words []Word) []Word {
	if c.Maybe {
		return doubted(words)
	}
	return words
}

func (in *interpreter) declare(library *Library) {
	if len(in.project.Libraries) == MaxLibraries {
		in.giveUp(library.Command, fmt.Sprintf("there are more libraries than the limit of %d", MaxLibraries))
		return
	}
	if !known(library.Name) || library.Args[0].Maybe {
		in.doubt(library.Call, "the name of a library is not known")
		library.Maybe = true
	}
	library.Declared = slices.Clip(library.Sources)
	in.project.Libraries = append(in.project.Libraries, library)
}

func (in *interpreter) addLibrary(call Call) {
	if len(call.Args) == 3 && call.Args[1].Text == "ALIAS" {
		if library := in.project.Library(call.Args[2].Text); library != nil {
			library.otherNames = append(library.otherNames, call.Args[0].Text)
		}
		return
	}
	if Has(call.Args, "IMPORTED") == Yes {
		return
	}
	sources := without(call.Args[1:], "STATIC", "SHARED", "MODULE", "OBJECT", "INTERFACE", "EXCLUDE_FROM_ALL", "WIN32", "MACOSX_BUNDLE")
	in.declare(&Library{Call: call, Name: call.Args[0].Text, Sources: in.dir.resolveAll(sources)})
}

// named returns the libraries that a command extends: under an undecided if(), there may be several.
func (in *interpreter) named(call Call) []*Library {
	name := call.Args[0]
	in.spend(len(in.project.Libraries) * len(call.Args) / variablesPerStep)
	if !name.Sure() {
		in.doubt(call, call.Command.Name+"() names a target that is not known")
	}
	return slices.DeleteFunc(slices.Clone(in.project.Libraries), func(l *Library) bool { return l.Name != name.Text || in.steps <= 0 })
}

func (in *interpreter) extendTarget(call Call) {
	words := call.given(without(call.Args[1:], "PUBLIC", "PRIVATE", "INTERFACE", "LINK_PUBLIC", "LINK_PRIVATE",
		"debug", "optimized", "general"))
	libraries := in.named(call)
	for _, library := range libraries {
		if call.Command.Name == "target_sources" {
			library.Sources = append(library.Sources, in.dir.resolveAll(words)...)
		} else {
			library.LinkLibraries = append(library.LinkLibraries, words...)
		}
	}
	if call.Command.Name == "target_sources" && (len(libraries) == 0 || Has(words, "FILE_SET") != No) {
		in.doubt(call, "target_sources() is not modelled in this form")
	}
}

func (in *interpreter) addDependencies(call Call) {
	words := call.given(elements(call.Args[1:]))
	for _, library := range in.named(call) {
		library.Depends = append(library.Depends, words...)
	}
	in.spend(len(in.project.Targets) * len(words) / variablesPerStep)
	for _, target := range in.project.Targets {
		if target.Name.Text == call.Args[0].Text && in.steps > 0 {
			target.Depends = append(target.Depends, words...)
		}
	}
}

var customKeywords = Keywords{
	Options:  strings.Fields("ALL APPEND VERBATIM USES_TERMINAL COMMAND_EXPAND_LISTS PRE_BUILD PRE_LINK POST_BUILD"),
	Single:   strings.Fields("COMMENT DEPFILE JOB_POOL MAIN_DEPENDENCY TARGET WORKING_DIRECTORY"),
	Multiple: strings.Fields("BYPRODUCTS COMMAND DEPENDS IMPLICIT_DEPENDS OUTPUT SOURCES"),
}

func (in *interpreter) addCustomTarget(call Call) {
	values, rest := customKeywords.parse(elements(call.Args[1:]))
	depends := slices.Concat(values["DEPENDS"], values["SOURCES"])
	in.spend(stepsPerEvent)
	in.project.Targets = append(in.project.Targets,
		&Target{Call: call, Name: call.Args[0], Depends: depends, Files: in.dir.resolveAll(depends)})
	in.generate(slices.Concat(values["BYPRODUCTS"], values["COMMAND"], rest))
}

func (in *interpreter) addCustomCommand(call Call) {
	values, _ := customKeywords.parse(elements(call.Args))
	in.generate(slices.Concat(values["OUTPUT"], values["BYPRODUCTS"]))
}

func (in *interpreter) configureFile(call Call) { in.generate(call.Args[1:2]) }

// generate records words that may name an output.
func (in *interpreter) generate(words []Word) {
	for _, word := range words {
		in.project.Generated = append(in.project.Generated, in.dir.resolveOutput(word))
	}
}

// setProperty has a doubt only about the properties that say what the rest of the model says.
func (in *interpreter) setProperty(call Call) {
	for _, arg := range call.Args {
		switch arg.Text {
		case "GENERATED":
			in.generate(call.Args)
		case "SOURCES", "INCLUDE_DIRECTORIES", "INTERFACE_INCLUDE_DIRECTORIES", "LINK_LIBRARIES", "LLVM_LINK_COMPONENTS",
			"OBJECT_DEPENDS", "HEADER_FILE_ONLY":
			in.doubt(call, "the property "+arg.Text+" is not modelled")
		case "COMPILE_FLAGS", "COMPILE_OPTIONS":
			if len(in.flagDirs(elements(call.Args))) > 0 {
				in.doubt(call, "the property "+arg.Text+" adds to the include path")
			}
		}
	}
}
