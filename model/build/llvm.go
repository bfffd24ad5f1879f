package build

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/memo"
	"backendlint/model"
)

// Features is what an LLVM's AddLLVM.cmake does.
type Features struct {
	// ComponentGroups says that add_llvm_component_library takes ADD_TO_COMPONENT.
	ComponentGroups bool
	// LLVMBuild says that libraries get their dependencies from LLVMBuild.txt.
	LLVMBuild bool

	libraryKeywords cmakescan.Keywords
	commands        []string
}

// FeaturesOf reads an LLVM's AddLLVM.cmake.
var FeaturesOf = model.PerLLVM(func(l *model.LLVM) (Features, error) {
	script := scriptAt(l, filepath.Join(l.ModulesDir(), "AddLLVM.cmake"))
	if script == nil {
		return Features{}, &model.UnknownError{Why: "this LLVM has no AddLLVM.cmake", Enable: "install LLVM's CMake files"}
	}
	return Features{
		ComponentGroups: cmakescan.KeywordsOf(script.Definition("add_llvm_component_library")).Has("ADD_TO_COMPONENT"),
		LLVMBuild: slices.ContainsFunc(slices.Collect(script.Calls("get_property")), func(c *cmakescan.Command) bool {
			return strings.HasPrefix(c.Text(3), "LLVMBUILD_LIB_DEPS_")
		}),
		commands:        routinesOf(script),
		libraryKeywords: cmakescan.KeywordsOf(script.Definition("llvm_add_library")),
	}, nil
})

var scripts = model.PerLLVM(func(*model.LLVM) (*memo.Map[string, *cmakescan.Script], error) {
	return new(memo.Map[string, *cmakescan.Script]), nil
})

// scriptAt parses one of LLVM's CMake files, once. It returns nil if there is none.
func scriptAt(l *model.LLVM, path string) *cmakescan.Script {
	parsed, _ := scripts(l)
	return parsed.Value(path, func() *cmakescan.Script {
		file, err := l.FS.Read(path)
		if err != nil {
			return nil
		}
		return cmakescan.Parse(file)
	})
}

// Version returns an LLVM's version, such as "22.1.0", or "". It is for display: no check compares it.
func Version(l *model.LLVM) string {
	paths := []string{l.Path("../cmake/Modules/LLVMVersion.cmake"), l.Path(cmakescan.ListName)}
	if l.Installed {
		paths = []string{filepath.Join(l.ModulesDir(), "LLVMConfig.cmake")}
	}
	for _, path := range paths {
		script := scriptAt(l, path)
		if script == nil || script.Setting("LLVM_VERSION_MAJOR") == nil {
			continue
		}
		part := func(name string) string {
			if setting := script.Setting("LLVM_VERSION_" + name); setting != nil {
				return setting.Text(1)
			}
			return ""
		}
		return strings.TrimRight(part("MAJOR")+"."+part("MINOR")+"."+part("PATCH"), ".") + part("SUFFIX")
	}
	return ""
}
