package build

import (
	"backendlint/cmakescan"
	"backendlint/model"
)

// HidesSymbols reports whether an LLVM's lib/Target compiles its backends with hidden visibility.
func HidesSymbols(l *model.LLVM) bool {
	script := scriptAt(l, l.Path("lib/Target/"+cmakescan.ListName))
	if script == nil {
		return false
	}
	setting := script.Setting("CMAKE_CXX_VISIBILITY_PRESET")
	return setting != nil && setting.Text(1) == "hidden"
}

// FindsLLVM reports whether the backend is a project of its own, which lib/Target's settings do not reach.
func (b *Build) FindsLLVM() bool {
	for _, script := range b.Project.Scripts {
		for call := range script.Calls("find_package") {
			if call.Text(0) == "LLVM" {
				return true
			}
		}
	}
	return false
}
