package build

import (
	"backendlint/cmakescan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/features"
)

// TargetLists is how an LLVM tree lists its targets.
type TargetLists struct {
	Core, Experimental []cmakescan.Word
	At                 source.Span // where LLVM_ALL_TARGETS is set
}

// TargetListsOf reads the top CMakeLists.txt of a source tree.
var TargetListsOf = model.PerLLVM(func(l *model.LLVM) (TargetLists, error) {
	script := features.Script(l, l.Path(cmakescan.ListName))
	if script == nil || script.Setting("LLVM_ALL_TARGETS") == nil {
		return TargetLists{}, model.Unknownf("this LLVM's CMakeLists.txt does not set LLVM_ALL_TARGETS")
	}
	lists := TargetLists{At: script.Setting("LLVM_ALL_TARGETS").Args[0].Span}
	for _, command := range script.Commands {
		first := 0
		if command.Name == "list" && command.Text(0) == "APPEND" {
			first = 1
		} else if command.Name != "set" {
			continue
		}
		switch command.Text(first) {
		case "LLVM_ALL_TARGETS":
			lists.Core = append(lists.Core, command.Literals()[first+1:]...)
		case "LLVM_ALL_EXPERIMENTAL_TARGETS":
			lists.Experimental = append(lists.Experimental, command.Literals()[first+1:]...)
		}
	}
	return lists, nil
})

// TargetsDescription returns a source tree's lib/Target/LLVMBuild.txt.
var TargetsDescription = model.PerLLVM(func(l *model.LLVM) (*cmakescan.LLVMBuild, error) {
	path, err := l.Find("lib/Target/" + cmakescan.LLVMBuildName)
	if err != nil {
		return nil, err
	}
	file, err := l.FS.Read(path)
	if err != nil {
		return nil, err
	}
	return cmakescan.ParseLLVMBuild(file), nil
})
