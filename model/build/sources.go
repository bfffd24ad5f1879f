package build

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

// Absent is a source that a library lists and that does not exist.
type Absent struct {
	Library *Library
	Source  cmakescan.Path
	Meant   string // the unlisted file that it is a misspelling of, or ""
	// MeantRefused says that LLVM's check of the folder stumbles on that file first.
	MeantRefused bool
}

// Unlisted is a source that no library lists.
type Unlisted struct {
	Path    string
	Library *Library // the one that it belongs in
	// Refused says that LLVM's check of the folder stops CMake.
	Refused bool
	// Needed is a use, in a compiled file, of something that only this file defines.
	Needed string
	// Later is the library that lists the file after the check has run, or nil.
	Later *Library
}

// SourceFaults is where the lists and the folders disagree.
type SourceFaults struct {
	Absent   []Absent
	Unlisted []Unlisted
}

// SourceFaultsOf compares a backend's lists with its folders.
func SourceFaultsOf(b *model.Backend) SourceFaults {
	faults, _ := sourceFaults(b)
	return faults
}

var sourceFaults = model.PerBackend(func(backend *model.Backend) (SourceFaults, error) {
	b := Of(backend)
	var faults SourceFaults
	var unlisted []string
	for _, path := range backend.Files() {
		if (model.IsCppSource(path) || filepath.Ext(path) == ".c") && len(b.listed[path]) == 0 {
			unlisted = append(unlisted, path)
		}
	}
	for _, library := range b.Libraries {
		for _, path := range library.Sources {
			if name := b.SourceFile(path); b.isAtHand(name) && !backend.FS.IsFile(name) && !backend.FS.IsDir(name) && !b.mayGenerate(name) {
				meant := meantFile(name, unlisted)
				unlisted = slices.DeleteFunc(unlisted, func(other string) bool { return other == meant })
				faults.Absent = append(faults.Absent, Absent{library, path, meant, refuses(library, meant)})
			}
		}
	}
	listless := b.Listless()
	for _, path := range unlisted {
		if compiled, _ := b.Compiled(path); compiled == No && !slices.Contains(listless, filepath.Dir(path)) {
			if fault, ok := b.judgeUnlisted(path); ok {
				faults.Unlisted = append(faults.Unlisted, fault)
			}
		}
	}
	faults.Unlisted = append(faults.Unlisted, b.listedTooLate()...)
	return faults, nil
})

// isAtHand reports whether path would be here if it existed: a backend may be checked out apart
// from the folders around it.
func (b *Build) isAtHand(path string) bool {
	return b.backend.Owns(path) || b.backend.InTree && source.Within(b.backend.LLVM.Root, path)
}

// mayGenerate reports whether some command may write a file of that name.
func (b *Build) mayGenerate(path string) bool {
	return b.StepFor(path) != nil || slices.ContainsFunc(b.Project.Generated, func(output cmakescan.Path) bool {
		return filepath.Base(output.Word.Text) == filepath.Base(path)
	})
}

// meantFile returns the one of candidates that is the absent file misspelt, moved, or with another extension.
func meantFile(absent string, candidates []string) string {
	stem := func(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
	beside := map[string]string{}
	for _, candidate := range candidates {
		if stem(candidate) == stem(absent) {
			return candidate
		}
		if filepath.Dir(candidate) == filepath.Dir(absent) {
			beside[stem(candidate)] = candidate
		}
	}
	if near, ok := diag.Nearest(stem(absent), maps.Keys(beside)); ok {
		return beside[near]
	}
	for _, name := range slices.Sorted(maps.Keys(beside)) {
		if strings.HasSuffix(stem(absent), name) || strings.HasSuffix(name, stem(absent)) {
			return beside[name]
		}
	}
	return ""
}

// refuses reports whether llvm_check_source_file_list, run for a library, wants path listed.
func refuses(library *Library, path string) bool {
	extension := filepath.Ext(path)
	return library.IsLLVMs() && !library.Partial && library.Dir.Path == filepath.Dir(path) &&
		(extension == ".cpp" || extension == ".c") && !isOptional(library, path)
}

func isOptional(library *Library, path string) bool {
	return slices.ContainsFunc(library.Optional, func(w cmakescan.Word) bool {
		return !w.Known() || filepath.Base(w.Text) == filepath.Base(path)
	})
}

func (b *Build) judgeUnlisted(path string) (Unlisted, bool) {
	fault := Unlisted{Path: path}
	dir := filepath.Dir(path)
	for _, library := range b.Libraries {
		if cmakescan.Has(library.LinkComponents, filepath.Base(path)) == Yes {
			return fault, false // it is listed too far down, and is an unknown component there
		}
		if refuses(library, path) {
			fault.Library, fault.Refused = library, true
			return fault, true
		}
		if isOptional(library, path) {
			return fault, false
		}
		hasSibling := slices.ContainsFunc(library.Sources, func(p cmakescan.Path) bool { return filepath.Dir(p.Name) == dir })
		namedAsOurs := strings.HasPrefix(filepath.Base(path), b.backend.Name) && library.Dir.Path == filepath.Dir(dir) && b.Project.Directory(dir) == nil
		if hasSibling || namedAsOurs && fault.Library == nil {
			fault.Library = library
		}
	}
	file := code.Of(b.backend).File(path)
	if fault.Library == nil || file == nil || b.isIncluded(path) {
		return fault, false
	}
	fault.Needed = b.neededFrom(file)
	return fault, true
}

func (b *Build) isIncluded(path string) bool {
	return slices.ContainsFunc(code.Of(b.backend).Files, func(file *cppscan.File) bool {
		return slices.ContainsFunc(file.Includes, func(include cppscan.Include) bool { return filepath.Base(include.Path) == filepath.Base(path) })
	})
}

// neededFrom returns a function or constructor that only file defines and that the build cannot do without.
func (b *Build) neededFrom(file *cppscan.File) string {
	c := code.Of(b.backend)
	for _, decl := range file.Decls {
		isConstructor := decl.Qualifier == decl.Name
		if !isOutOfLine(decl) || decl.Qualifier != "" && decl.Qualifier != "llvm" && !isConstructor || len(c.Definitions(decl.Name)) != 1 {
			continue
		}
		if slices.Contains([]string{"Target", "TargetInfo", "TargetMC"}, strings.TrimPrefix(decl.Name, "LLVMInitialize"+b.backend.Name)) {
			return decl.Name
		}
		for user, use := range c.Uses(decl.Name) {
			if compiled, _ := b.Compiled(user.Source.Path); compiled == Yes && isEmitted(user, use) && isCalled(use, isConstructor) {
				return decl.Name
			}
		}
	}
	return ""
}

// listedTooLate finds files of a folder's second library, which the first one's check refuses.
func (b *Build) listedTooLate() []Unlisted {
	var faults []Unlisted
	for _, first := range b.Libraries {
		for _, later := range b.Libraries {
			if later.Dir != first.Dir || later.Order <= first.Order || first.Maybe || b.hasUnknownSources(first.Dir.Path) {
				continue
			}
			i := slices.IndexFunc(later.Sources, func(path cmakescan.Path) bool {
				return refuses(first, path.Name) && b.backend.FS.IsFile(path.Name) &&
					!slices.ContainsFunc(b.listed[path.Name], func(l listing) bool { return l.library.Dir == first.Dir && l.library.Order <= first.Order })
			})
			if i >= 0 {
				faults = append(faults, Unlisted{Path: later.Sources[i].Name, Library: first, Refused: true, Later: later})
				break
			}
		}
	}
	return faults
}

// sourcesOf returns the files that a library compiles once its list is put right.
func (b *Build) sourcesOf(library *Library) []*cppscan.File {
	var paths []string
	for _, path := range library.Sources {
		paths = append(paths, b.SourceFile(path))
	}
	faults := SourceFaultsOf(b.backend)
	for _, fault := range faults.Absent {
		if fault.Library == library {
			paths = append(paths, fault.Meant)
		}
	}
	for _, fault := range faults.Unlisted {
		if fault.Library == library && fault.Later == nil && (fault.Refused || fault.Needed != "") {
			paths = append(paths, fault.Path)
		}
	}
	var files []*cppscan.File
	for _, path := range paths {
		if file := code.Of(b.backend).File(path); file != nil && model.IsCppSource(path) {
			files = append(files, file)
		}
	}
	return files
}

// ListSource returns the edit that adds an unlisted file to its library, if the build needs it there.
func ListSource(b *model.Backend, path string) []diag.Edit {
	for _, fault := range SourceFaultsOf(b).Unlisted {
		if fault.Path != path || fault.Later != nil || !fault.Refused && fault.Needed == "" {
			continue
		}
		library := fault.Library
		name, err := filepath.Rel(library.Dir.Path, path)
		if err != nil || library.Dir.Script == nil {
			return nil
		}
		var list []cmakescan.Word
		for _, listed := range library.Sources {
			if listed.Word.Span.File == library.Dir.Script.File && model.IsCppSource(listed.Word.Text) {
				list = append(list, listed.Word)
			}
		}
		if edits := cmakescan.Insert(list, filepath.ToSlash(name)); edits != nil || !library.Direct {
			return edits
		}
		return []diag.Edit{{Span: library.Command.Args[0].Span.After(), Text: "\n" + library.Command.Span.Indent() + "  " + filepath.ToSlash(name)}}
	}
	return nil
}

// LacksSource reports whether CMake lists a source that is absent. That is one mistake, whatever
// the file would have defined.
func (b *Build) LacksSource() bool {
	for _, library := range b.Libraries {
		for _, path := range library.Sources {
			if file := b.SourceFile(path); file != "" && code.Of(b.backend).File(file) == nil && !model.IsCppHeader(file) {
				return true
			}
		}
	}
	return false
}
