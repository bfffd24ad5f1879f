package toolchain

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
)

// ArchFolder is where lld keeps a file for each ELF machine.
const ArchFolder = "ELF/Arch"

// LLD is a backend's side of lld.
type LLD struct {
	// Chooser is the function of Target.cpp that picks the machine's TargetInfo.
	Chooser *Dispatcher
	// Files holds the backend's files in ELF/Arch: those that the Chooser leads to, or else its namesake.
	Files []*cppscan.File
	// Undefined holds the Chooser's calls, for the backend's machines, of functions that no file defines.
	Undefined []*cppscan.Node
}

// LLDOf returns nil when lld has neither a file named after the backend nor a case for one of its machines.
func LLDOf(b *model.Backend) (*LLD, error) { return lldOf(b) }

var lldOf = model.PerBackend(func(b *model.Backend) (*LLD, error) {
	if !b.IsInCheckout() || len(b.LLVM.ProjectFiles(model.LLD, ArchFolder)) == 0 || ELFOf(b) == nil {
		return nil, nil
	}
	chooser, err := DispatcherIn(b, b.LLVM.ProjectFile(model.LLD, "ELF/Target.cpp"), IsMachine, "setTarget", "getTarget")
	if err != nil {
		return nil, err
	}
	lld := &LLD{Chooser: chooser}
	for _, machine := range ELFOf(b).Machines {
		arm, _ := chooser.Arm(machine.Ident())
		for _, statement := range NodesOf(arm, cppscan.Return) {
			call := statement.Child(0)
			if call.Kind != cppscan.Call {
				continue
			}
			if file := findDefinition(b, b.LLVM.ProjectFiles(model.LLD, ArchFolder), call.Ident()); file == nil {
				lld.Undefined = append(lld.Undefined, call)
			} else if !slices.Contains(lld.Files, file) {
				lld.Files = append(lld.Files, file)
			}
		}
	}
	if namesake := Scan(b, FileNamed(b, model.LLD, ArchFolder, ".cpp", b.Name)); namesake != nil && len(lld.Files) == 0 {
		lld.Files = append(lld.Files, namesake)
	}
	if len(lld.Files)+len(lld.Undefined) == 0 {
		return nil, nil
	}
	return lld, nil
})
