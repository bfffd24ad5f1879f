package build

import (
	"backendlint/cmakescan"
	"backendlint/model"
)

// HidesSymbols reports whether LLVM's lib/Target compiles the backend with hidden visibility.
func HidesSymbols(b *model.Backend) (bool, error) {
	if Of(b).Project.FindsLLVM {
		return false, nil
	}
	llvm, err := b.NeedLLVM()
	if err != nil {
		return false, err
	}
	path, err := llvm.Find("lib/Target/" + cmakescan.ListName)
	script := scriptAt(llvm, path)
	if script == nil {
		return false, err
	}
	setting := script.Setting("CMAKE_CXX_VISIBILITY_PRESET")
	return setting != nil && setting.Text(1) == "hidden", nil
}
