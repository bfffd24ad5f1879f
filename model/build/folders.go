package build

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/features"
)

// roles maps each folder whose library LLVM's tools link by name to the end of that name.
var roles = map[string]string{
	".": "CodeGen", "TargetInfo": "Info", "MCTargetDesc": "Desc", "AsmParser": "AsmParser", "Disassembler": "Disassembler", "MCA": "TargetMCA",
}

// ForTree reports whether the backend is built as a part of LLVM, whose conventions then bind it.
func (b *Build) ForTree() bool {
	if b.backend.InTree {
		return true
	}
	return !b.Project.FindsLLVM && (len(b.Libraries) == 0 || slices.ContainsFunc(b.Libraries, (*Library).IsLLVMs))
}

// Unadded is a folder with a library that no add_subdirectory() names.
type Unadded struct {
	Dir     *cmakescan.Directory
	Library *Library
	// Needed says that the build fails without it.
	Needed bool
	// Meant is the add_subdirectory() of a folder that does not exist, which was meant for this one.
	Meant *cmakescan.Subdirectory
}

func (b *Build) findUnadded() []Unadded {
	var found []Unadded
	for _, dir := range b.Project.Directories {
		i := slices.IndexFunc(b.Libraries, func(l *Library) bool { return source.Within(dir.Path, l.Dir.Path) && !l.IsProgram() })
		if dir.Added != No || i < 0 {
			continue
		}
		library := b.Libraries[i]
		hasRole := b.IsRoleFolder(dir.Path)
		linked := slices.ContainsFunc(b.Libraries, func(user *Library) bool {
			return user.Dir.Reached() == Yes && b.Links(user, library) == Yes
		})
		if meant := b.absentSubdirectoryLike(dir.Path); hasRole || linked || meant != nil || library.IsLLVMs() {
			found = append(found, Unadded{dir, library, hasRole && b.ForTree() || linked || meant != nil, meant})
		}
	}
	return found
}

func (b *Build) absentSubdirectoryLike(dir string) *cmakescan.Subdirectory {
	for _, added := range b.Project.Subdirectories {
		if path := added.Path.Name; filepath.Dir(path) == filepath.Dir(dir) && !b.backend.FS.IsDir(path) {
			written, actual := filepath.Base(path), filepath.Base(dir)
			if isNear(written, actual) || strings.HasSuffix(actual, written) || strings.HasSuffix(written, actual) {
				return added
			}
		}
	}
	return nil
}

// Live says whether a folder is built, or has to be: leaving it out is one mistake, which hides no other.
func (b *Build) Live(dir *cmakescan.Directory) Answer {
	live := Yes
	for ; dir != nil; dir = dir.Parent {
		if !slices.ContainsFunc(b.Unadded, func(u Unadded) bool { return u.Dir == dir && u.Needed }) {
			live = min(live, dir.Added)
		}
	}
	return live
}

// Runs is Live for a call, and for the words of it that are in question.
func (b *Build) Runs(call cmakescan.Call, words ...cmakescan.Word) Answer {
	maybe := call.Maybe || slices.ContainsFunc(words, func(w cmakescan.Word) bool { return w.Maybe })
	return min(b.Live(call.Dir), certainty(maybe))
}

// Subdirectories returns the add_subdirectory() calls of the backend's own lists.
func (b *Build) Subdirectories() []*cmakescan.Subdirectory {
	return slices.DeleteFunc(slices.Clone(b.Project.Subdirectories), func(s *cmakescan.Subdirectory) bool {
		return !b.backend.Owns(s.Dir.Path) || s.Path.Name == "" || s.Path.Built
	})
}

// Listless returns the folders that must have a CMakeLists.txt and have none in any case: those that
// are added, and those that LLVM knows by name and that hold sources which no library lists.
func (b *Build) Listless() []string {
	if b.lacksTopList() {
		return []string{b.backend.Dir}
	}
	var dirs []string
	for _, added := range b.Subdirectories() {
		if b.backend.FS.IsDir(added.Path.Name) {
			dirs = append(dirs, added.Path.Name)
		}
	}
	for _, path := range b.backend.Files() {
		dir := filepath.Dir(path)
		if role := roles[b.backend.Rel(dir)]; (role == "Info" || role == "Desc") && model.IsCppSource(path) && !b.mayCompileIn(dir) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return cmakescan.ListIn(b.backend.FS, dir) != "" })
}

func (b *Build) mayCompileIn(dir string) bool {
	return slices.ContainsFunc(b.backend.Files(), func(path string) bool {
		if filepath.Dir(path) != dir || !model.IsCppSource(path) {
			return false
		}
		compiled, library := b.Compiled(path)
		return compiled != No || library != nil
	})
}

// LacksFolder reports whether a folder that should declare a library is absent or has no list.
func (b *Build) LacksFolder() bool {
	return len(b.Listless()) > 0 || slices.ContainsFunc(b.Subdirectories(), func(s *cmakescan.Subdirectory) bool {
		return !b.backend.FS.IsDir(s.Path.Name) && !slices.ContainsFunc(b.Unadded, func(u Unadded) bool { return u.Meant == s })
	})
}

// ExpectedName returns the name under which LLVM looks for a library, if it has another and no
// library has that one. Otherwise it returns "".
func (b *Build) ExpectedName(library *Library) string {
	role, ok := roles[b.backend.Rel(library.Dir.Path)]
	if !ok || !b.ForTree() || !library.IsLLVMs() || library.IsProgram() || !library.Args[0].Known() {
		return ""
	}
	expected := "LLVM" + b.backend.Name + role
	for _, other := range b.Libraries {
		rival := other.Dir == library.Dir && other != library && other.IsLLVMs() && !other.IsProgram() && len(other.Sources) > len(library.Sources)
		if other.Name == expected || rival || role == "CodeGen" && other.Name == "LLVM"+b.backend.Name {
			return ""
		}
	}
	return expected
}

// HasRole reports whether a library is one of those that every backend names alike.
func (b *Build) HasRole(library *Library) bool {
	role, ok := strings.CutPrefix(library.Component(), b.backend.Name)
	return ok && slices.Contains([]string{"CodeGen", "Info", "Desc", "AsmParser", "AsmPrinter", "Disassembler", "TargetMCA", "Utils"}, role) ||
		b.ExpectedName(library) != ""
}

// IsRoleFolder reports whether dir is one that every backend names alike.
func (b *Build) IsRoleFolder(dir string) bool { return roles[b.backend.Rel(dir)] != "" }

// LastDeclaration returns the last library or add_subdirectory() of a folder that always runs.
func (b *Build) LastDeclaration(dir *cmakescan.Directory) (last cmakescan.Call, ok bool) {
	var calls []cmakescan.Call
	for _, library := range b.Libraries {
		calls = append(calls, library.Call)
	}
	for _, added := range b.Subdirectories() {
		calls = append(calls, added.Call)
	}
	for _, call := range calls {
		if call.Dir == dir && !call.Maybe && call.Order > last.Order {
			last = call
		}
	}
	return last, last.Command != nil
}

// lacksTopList is false for a backend that the project around it builds.
func (b *Build) lacksTopList() bool {
	return b.Top.Script == nil && !slices.ContainsFunc(b.Libraries, func(l *Library) bool { return !b.backend.Owns(l.Dir.Path) }) &&
		!slices.ContainsFunc(b.Project.Subdirectories, func(s *cmakescan.Subdirectory) bool {
			return !b.backend.Owns(s.Dir.Path) && b.backend.Owns(s.Path.Name) && s.Path.Name != b.backend.Dir
		})
}

// HidesSymbols reports whether LLVM's lib/Target compiles the backend with hidden visibility.
func HidesSymbols(b *model.Backend) (bool, error) {
	if !Of(b).ForTree() {
		return false, nil
	}
	llvm, err := b.NeedLLVM()
	if err != nil {
		return false, err
	}
	return features.HidesTargetSymbols(llvm)
}
