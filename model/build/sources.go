package build

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
)

// SourceFile returns the file that a library's source stands for, or "" if that is not known.
// CMake adds the extension to a name that has none.
func (b *Build) SourceFile(path cmakescan.Path) string {
	if path.Name == "" || path.Built {
		return ""
	}
	if !model.IsCppSource(path.Name) && !b.Backend.FS.IsFile(path.Name) {
		for _, extension := range []string{".c", ".cc", ".cpp", ".cxx", ".h"} {
			if b.Backend.FS.IsFile(path.Name + extension) {
				return path.Name + extension
			}
		}
	}
	return path.Name
}

// Compiled says whether a source file is compiled, and into which library. The library is nil when
// none lists the file, and is set, with the answer No, when it is in a folder that is never added.
func (b *Build) Compiled(path string) (Answer, *Library) {
	var best listing
	for _, entry := range b.listed[path] {
		if best.library == nil || entry.answer > best.answer {
			best = entry
		}
	}
	if best.answer == No && !b.IsInCopy(path) && (b.Doubt(filepath.Dir(path)) != nil || b.HasUnknownSources(path)) {
		return Maybe, best.library
	}
	return best.answer, best.library
}

// HasUnknownSources reports whether a library in or above the folder of path has a source whose name is not known.
func (b *Build) HasUnknownSources(path string) bool {
	return slices.ContainsFunc(b.Project.Libraries, func(library *Library) bool {
		return source.Within(library.Dir.Path, path) && slices.ContainsFunc(library.Sources, func(path cmakescan.Path) bool {
			return path.Name == "" && !strings.HasPrefix(path.Word.Text, "$<TARGET_OBJECTS:")
		})
	})
}

// UnknownSources returns an unknown if it cannot be told of every file whether it is compiled.
func (b *Build) UnknownSources() error {
	for _, library := range b.Libraries {
		if b.HasUnknownSources(library.Dir.Path) {
			return model.Unknownf("some sources of %s are not known", library.Name)
		}
	}
	return b.AnyDoubt()
}

// LacksSource reports whether CMake lists a source that is absent, generated or outside the
// backend. Such a file may define anything.
func (b *Build) LacksSource() bool {
	return b.foreign != nil || slices.ContainsFunc(b.Libraries, func(library *Library) bool {
		return slices.ContainsFunc(library.Sources, func(path cmakescan.Path) bool {
			file := b.SourceFile(path)
			return file != "" && !model.IsCppHeader(file) && (!b.Backend.Owns(file) || !b.Backend.FS.IsFile(file))
		})
	})
}

// IsAtHand reports whether path would be here if it existed: a backend may be checked out apart
// from the folders around it.
func (b *Build) IsAtHand(path string) bool {
	return b.Backend.Owns(path) || b.Backend.InTree && source.Within(b.Backend.LLVM.Root, path)
}

// Absent is a source that a library lists and that does not exist.
type Absent struct {
	Library *Library
	Source  cmakescan.Path
	// Meant holds the unlisted files that it may be a misspelling of.
	Meant []string
}

// Unlisted is a source that no library lists.
type Unlisted struct {
	Path    string
	Library *Library // the one that it belongs in
}

func (b *Build) compareSources() {
	unlisted := slices.DeleteFunc(slices.Clone(b.Backend.Files()), func(path string) bool {
		return !model.IsCppSource(path) && filepath.Ext(path) != ".c" || len(b.listed[path]) > 0 || b.IsInCopy(path)
	})
	for _, library := range b.Libraries {
		for _, path := range library.Sources {
			if name := b.SourceFile(path); b.IsAtHand(name) && !b.Backend.FS.IsFile(name) && !b.Backend.FS.IsDir(name) && !b.MayGenerate(name) {
				meant := meantFiles(name, unlisted)
				unlisted = slices.DeleteFunc(unlisted, func(other string) bool { return slices.Contains(meant, other) })
				b.Absent = append(b.Absent, Absent{library, path, meant})
			}
		}
	}
	listless := b.Listless()
	for _, path := range unlisted {
		if compiled, _ := b.Compiled(path); compiled == No && !slices.Contains(listless, filepath.Dir(path)) {
			if library := b.homeOf(path); library != nil {
				b.Unlisted = append(b.Unlisted, Unlisted{path, library})
			}
		}
	}
}

// meantFiles returns those of candidates that are the absent file moved, with another extension, or misspelt.
func meantFiles(absent string, candidates []string) []string {
	where := func(is func(path string) bool) []string {
		return slices.DeleteFunc(slices.Clone(candidates), func(path string) bool { return !is(path) })
	}
	if namesakes := where(func(path string) bool { return source.Stem(path) == source.Stem(absent) }); len(namesakes) > 0 {
		return namesakes
	}
	beside := map[string]string{}
	for _, path := range where(func(path string) bool { return filepath.Dir(path) == filepath.Dir(absent) }) {
		beside[source.Stem(path)] = path
	}
	if near, ok := diag.Nearest(source.Stem(absent), maps.Keys(beside)); ok {
		return []string{beside[near]}
	}
	return where(func(path string) bool {
		isLonger := strings.HasSuffix(source.Stem(path), source.Stem(absent)) || IsBackupName(path, absent)
		return beside[source.Stem(path)] == path && (isLonger || strings.HasSuffix(source.Stem(absent), source.Stem(path)))
	})
}

// IsBackupName reports whether path is named as a backup of original is: with a tail such as "_old", " copy" or "2".
func IsBackupName(path, original string) bool {
	tail, ok := strings.CutPrefix(source.Stem(path), source.Stem(original))
	return ok && tail != "" && !unicode.IsLetter(rune(tail[0]))
}

// homeOf returns the library that an unlisted file belongs in, or nil if it is left out on purpose.
func (b *Build) homeOf(path string) *Library {
	var home *Library
	dir := filepath.Dir(path)
	for _, library := range b.Libraries {
		if MustList(library, path) {
			return library
		}
		if isOptional(library, path) {
			return nil
		}
		hasSibling := slices.ContainsFunc(library.Sources, func(p cmakescan.Path) bool { return filepath.Dir(p.Name) == dir })
		namedAsOurs := strings.HasPrefix(filepath.Base(path), b.Backend.Name) && library.Dir.Path == filepath.Dir(dir) &&
			b.Project.Directory(dir) == nil
		if hasSibling || namedAsOurs && home == nil {
			home = library
		}
	}
	return home
}

// MustList reports whether llvm_check_source_file_list, run for a library, wants path listed.
func MustList(library *Library, path string) bool {
	extension := filepath.Ext(path)
	return library.IsLLVMs() && !library.Partial && library.Dir.Path == filepath.Dir(path) &&
		(extension == ".cpp" || extension == ".c") && !isOptional(library, path)
}

func isOptional(library *Library, path string) bool {
	return slices.ContainsFunc(library.Optional, func(w cmakescan.Word) bool {
		return !w.Known() || filepath.Base(w.Text) == filepath.Base(path)
	})
}
