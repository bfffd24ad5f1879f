package build

import (
	"path/filepath"
	"slices"

	"backendlint/cmakescan"
)

// IncludePath returns the source folders in which the backend's `#include`s are looked up, after the
// folder of the including file. It always has the backend's own folder: that CMake may fail to add
// it is one mistake, not one for each include. LLVM's include folder comes last.
func (b *Build) IncludePath() []string {
	var paths []cmakescan.Path
	for _, library := range b.Libraries {
		// A library's own folder is on no other's path.
		paths = append(paths, b.Project.IncludeDirs(library)[len(library.Dir.Own):]...)
	}
	return b.searchPath(paths, "include")
}

// IncludePathOf is IncludePath for one library.
func (b *Build) IncludePathOf(library *Library) []string {
	return b.searchPath(b.Project.IncludeDirs(library), "include")
}

// TableGenPath is IncludePath for the `include`s of a step. With a nil step, it is the usual path.
func (b *Build) TableGenPath(step *Step) []string {
	if step == nil {
		return b.searchPath(nil, "include", "lib/Target")
	}
	return b.searchPath(step.IncludeDirs, "include", "lib/Target")
}

func (b *Build) searchPath(paths []cmakescan.Path, ofLLVM ...string) []string {
	var last []string
	if llvm := b.Backend.LLVM; llvm != nil {
		for _, name := range ofLLVM {
			for _, root := range []string{llvm.Overlay, llvm.Root} {
				if dir := filepath.Join(root, filepath.FromSlash(name)); root != "" && llvm.FS.IsDir(dir) {
					last = append(last, dir)
				}
			}
		}
	}
	var dirs []string
	for _, path := range append(slices.Clip(paths), cmakescan.Path{Name: b.Backend.Dir}) {
		if path.Name != "" && !path.Built && !slices.Contains(dirs, path.Name) && !slices.Contains(last, path.Name) {
			dirs = append(dirs, path.Name)
		}
	}
	return append(dirs, last...)
}

// StepFor returns the step whose output an #include names, or nil.
func (b *Build) StepFor(include string) *Step {
	for _, step := range b.Steps {
		if step.Output.Name != "" && filepath.Base(step.Output.Name) == filepath.Base(include) {
			return step
		}
	}
	return nil
}

// MayGenerate reports whether some command may write a file of that name.
func (b *Build) MayGenerate(path string) bool {
	return b.StepFor(path) != nil || slices.ContainsFunc(b.Project.Generated, func(output cmakescan.Path) bool {
		return filepath.Base(output.Word.Text) == filepath.Base(path)
	})
}

// GeneratedTD returns the name of a .td file that the build writes, such as by configure_file(), or "".
func (b *Build) GeneratedTD() string {
	for _, output := range b.Project.Generated {
		if filepath.Ext(output.Name) == ".td" && !b.Backend.FS.IsFile(output.Name) && !b.Backend.FS.IsFile(output.Word.Text) {
			return filepath.Base(output.Name)
		}
	}
	return ""
}
