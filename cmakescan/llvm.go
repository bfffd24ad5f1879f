package cmakescan

import (
	"slices"
	"strings"

	"backendlint/internal/diag"
)

// The models of LLVM's functions. A library's arguments pass through three of them, and each takes
// out its own keywords, so that a word after ADD_TO_COMPONENT's value continues the list before it.
var (
	componentKeywords = Keywords{Single: []string{"COMPONENT_NAME", "ADD_TO_COMPONENT"}}
	libraryKeywords   = Keywords{
		Options: strings.Fields(`MODULE SHARED STATIC OBJECT DISABLE_LLVM_LINK_LLVM_DYLIB SONAME NO_INSTALL_RPATH COMPONENT_LIB
			IGNORE_EXTERNALIZE_DEBUGINFO SUPPORT_PLUGINS EXPORT_SYMBOLS GENERATE_DRIVER`),
		Single:   strings.Fields("OUTPUT_NAME PLUGIN_TOOL ENTITLEMENTS BUNDLE_PATH"),
		Multiple: strings.Fields("ADDITIONAL_HEADERS DEPENDS LINK_COMPONENTS LINK_LIBS OBJLIBS"),
	}
	wrapperOptions = strings.Fields("SHARED BUILDTREE_ONLY MODULE INSTALL_WITH_TOOLCHAIN NO_EXPORT")
	sourceKeywords = Keywords{Options: []string{"PARTIAL_SOURCES_INTENDED"}, Multiple: []string{"ADDITIONAL_HEADER_DIRS"}}
	// longKeywords are unlike the name of any source or component, so that a near miss means one.
	longKeywords = strings.Fields(`ADD_TO_COMPONENT ADDITIONAL_HEADER_DIRS ADDITIONAL_HEADERS COMPONENT_NAME DEPENDS
		LINK_COMPONENTS LINK_LIBS PARTIAL_SOURCES_INTENDED`)
)

func (in *interpreter) addLLVMLibrary(call Call) {
	library := &Library{Call: call, Name: call.Args[0].Text, Optional: in.own("LLVM_OPTIONAL_SOURCES")}
	if call.Command.Name == "add_llvm_target" {
		library.Name = "LLVM" + library.Name
		here := Word{Span: call.Command.NameSpan, Maybe: call.Maybe}
		in.addIncludeDirs([]Path{{here, in.dir.Path, true}, {here, in.dir.Path, false}}, true)
	}
	keywords := Keywords{
		slices.Concat(libraryKeywords.Options, in.Keywords.Options),
		slices.Concat(libraryKeywords.Single, in.Keywords.Single),
		slices.Concat(libraryKeywords.Multiple, in.Keywords.Multiple),
	}
	args := without(call.Args[1:], wrapperOptions...)
	for i, arg := range args {
		if keyword, ok := meantKeyword(arg, keywords); ok {
			library.Misspelt = append(library.Misspelt, Misspelling{arg, keyword})
			args[i].Text = keyword
		}
	}
	component, args := componentKeywords.parse(args)
	values, args := keywords.parse(args)
	sources, args := sourceKeywords.parse(args)
	library.AddTo, library.Alias = component["ADD_TO_COMPONENT"], component["COMPONENT_NAME"]
	library.Sources = in.dir.resolveAll(args)
	library.Partial = sources["PARTIAL_SOURCES_INTENDED"] != nil || values["OBJLIBS"] != nil
	library.LinkComponents = slices.Concat(values["LINK_COMPONENTS"], in.own("LLVM_LINK_COMPONENTS"))
	library.LinkLibraries = without(values["LINK_LIBS"], "PUBLIC", "PRIVATE", "INTERFACE")
	library.Depends = slices.Concat(in.own("LLVM_COMMON_DEPENDS"), values["DEPENDS"])
	in.spend(len(library.LinkComponents) + len(library.Depends))
	in.declare(library)
}

func meantKeyword(word Word, keywords Keywords) (string, bool) {
	text := word.Text
	if len(text) < len("DEPEND") || strings.ContainsAny(text, "./") || !word.Known() || keywords.Has(text) ||
		slices.Contains(longKeywords, text) ||
		!strings.Contains(text, "_") && text != strings.ToUpper(text) && text != strings.ToLower(text) {
		return "", false
	}
	if text == "LLVM_LINK_COMPONENTS" {
		return "LINK_COMPONENTS", true
	}
	return diag.Nearest(text, slices.Values(longKeywords))
}

func (in *interpreter) addComponentGroup(call Call) {
	values, _ := Keywords{Options: []string{"HAS_JIT"}, Multiple: []string{"LINK_COMPONENTS"}}.parse(elements(call.Args[1:]))
	in.spend(stepsPerEvent)
	in.project.Groups = append(in.project.Groups, &Group{call, call.Args[0], values["LINK_COMPONENTS"]})
}

func (in *interpreter) tablegen(call Call) {
	step := &Step{Call: call, Output: in.dir.resolveOutput(call.Args[1])}
	switch root := in.get("LLVM_TARGET_DEFINITIONS").words; {
	case len(root) == 0:
		step.RootSet = No
	case len(root) == 1 && !root[0].Maybe:
		step.RootSet, step.Root = Yes, in.dir.Resolve(root[0])
	default:
		step.RootSet = Maybe
	}
	values, args := Keywords{Multiple: []string{"DEPENDS", "EXTRA_INCLUDES"}}.parse(elements(call.Args[2:]))
	args = append(args, in.own("LLVM_TABLEGEN_FLAGS")...)
	var flagged []Word
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case strings.HasPrefix(arg.Text, "-I"), strings.HasPrefix(arg.Text, "-D"):
			operand := arg.with(strings.TrimPrefix(arg.Text[2:], "="))
			if operand.Text == "" && i+1 < len(args) {
				i++
				operand = args[i]
			}
			if arg.Text[1] == 'I' {
				flagged = append(flagged, operand)
			} else {
				step.Macros = append(step.Macros, operand)
			}
		case step.Action.Text == "" && strings.HasPrefix(strings.TrimLeft(arg.Text, "-"), "gen-"):
			step.Action = arg
		default:
			step.Flags = append(step.Flags, arg)
		}
	}
	step.IncludeDirs = slices.Concat([]Path{{Name: in.dir.Path}}, in.dir.resolveAll(values["EXTRA_INCLUDES"]),
		in.dir.IncludeDirs, in.dir.resolveAll(flagged))
	in.spend(stepsPerEvent + len(step.IncludeDirs) + len(args))
	if step.Output.Name == "" {
		in.doubt(call, "the output of a tablegen() is not known")
	}
	in.project.Steps = append(in.project.Steps, step)
	in.set("TABLEGEN_OUTPUT", append(in.own("TABLEGEN_OUTPUT"), call.Args[1].with(BuildDir(in.dir.Path)+"/"+call.Args[1].Text))...)
}

func (in *interpreter) addPublicTablegenTarget(call Call) {
	common := in.own("LLVM_COMMON_DEPENDS")
	files := in.dir.resolveAll(in.own("TABLEGEN_OUTPUT"))
	in.spend(stepsPerEvent + len(files))
	in.project.Targets = append(in.project.Targets, &Target{Call: call, Name: call.Args[0], Depends: common, Files: files})
	in.set("LLVM_COMMON_DEPENDS", append(common, call.Args[0])...)
}

func (in *interpreter) mapComponents(call Call) {
	libraries := elements(call.Args[1:])
	for i, component := range libraries {
		libraries[i] = component.with("LLVM" + component.Text)
	}
	in.set(call.Args[0].Text, libraries...)
}
