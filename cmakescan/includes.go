package cmakescan

import (
	"regexp"
	"slices"
	"strings"
)

// The ways in which a folder gets onto an include path.

func (in *interpreter) includeDirectories(call Call) {
	in.addIncludeDirs(in.dir.resolveAll(call.given(without(call.Args, "BEFORE", "AFTER", "SYSTEM"))), Has(call.Args, "BEFORE") == Yes)
}

func (in *interpreter) addIncludeDirs(dirs []Path, before bool) {
	in.spend(len(in.dir.IncludeDirs))
	if before {
		in.dir.IncludeDirs = slices.Concat(dirs, in.dir.IncludeDirs)
	} else {
		in.dir.IncludeDirs = slices.Concat(in.dir.IncludeDirs, dirs)
	}
}

func (in *interpreter) addCompileOptions(call Call) {
	in.spend(len(in.dir.FlagDirs))
	in.dir.FlagDirs = slices.Concat(in.dir.FlagDirs, in.flagDirs(call.given(call.Args)))
}

// includeFlag matches a flag with its folder, which runs up to the next flag.
var includeFlag = regexp.MustCompile(`^(?:SHELL:)?(?:[-/]I|-isystem|-iquote|-idirafter)\s*(.*)$`)

// nextFlag matches the start of a flag in a line of them, or of text that is not known.
var nextFlag = regexp.MustCompile(`\s+(-|/I|\x00)`)

// flagDirs returns the folders that compiler flags put on the include path.
func (in *interpreter) flagDirs(words []Word) []Path {
	var dirs []Path
	for i, word := range words {
		for flag := range strings.SplitSeq(nextFlag.ReplaceAllString(word.Text, "\n$1"), "\n") {
			match := includeFlag.FindStringSubmatch(strings.TrimSpace(flag))
			switch {
			case match == nil:
			case match[1] != "":
				dirs = append(dirs, in.dir.Resolve(word.with(strings.Trim(match[1], `"'`))))
			case flag == word.Text && i+1 < len(words):
				dirs = append(dirs, in.dir.Resolve(words[i+1]))
			default:
				dirs = append(dirs, Path{Word: word.with(unknownText)})
			}
		}
	}
	return dirs
}

// addTargetIncludes models target_include_directories() and target_compile_options().
func (in *interpreter) addTargetIncludes(call Call) {
	scopes, _ := Keywords{
		Options: []string{"SYSTEM", "BEFORE", "AFTER"}, Multiple: []string{"PRIVATE", "PUBLIC", "INTERFACE"},
	}.parse(call.given(elements(call.Args[1:])))
	dirs := in.dir.resolveAll
	if call.Command.Name == "target_compile_options" {
		if dirs = in.flagDirs; len(dirs(elements(call.Args[1:]))) == 0 {
			return
		}
	}
	for _, library := range in.named(call) {
		library.IncludeDirs = slices.Concat(library.IncludeDirs, dirs(scopes["PRIVATE"]), dirs(scopes["PUBLIC"]))
		library.ExportedDirs = slices.Concat(library.ExportedDirs, dirs(scopes["PUBLIC"]), dirs(scopes["INTERFACE"]))
	}
}

// IncludeDirs returns where the compiler looks for a library's includes: the folders of its own
// folder, its own, and those that the libraries which it links export.
func (p *Project) IncludeDirs(library *Library) []Path {
	dirs := slices.Concat(library.Dir.Own, library.Dir.IncludeDirs, library.IncludeDirs, library.Dir.FlagDirs)
	reached := []*Library{library}
	for i := 0; i < len(reached); i++ {
		names := Texts(reached[i].LinkLibraries)
		for _, component := range reached[i].LinkComponents {
			names = append(names, "LLVM"+component.Text)
		}
		for _, name := range names {
			if linked := p.Library(name); linked != nil && !slices.Contains(reached, linked) {
				reached, dirs = append(reached, linked), append(dirs, linked.ExportedDirs...)
			}
		}
	}
	return dirs
}
