package build

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/tdscan/syntax"
)

// WrongRoot is an LLVM_TARGET_DEFINITIONS that is not set, or that names the wrong file. The steps'
// Root is then the file that was meant, where that can be told, so that nothing else stumbles on it.
type WrongRoot struct {
	Step    *Step          // the first that it spoils
	Written cmakescan.Path // its name is empty when the variable is not set
	Meant   string
}

// TableGenIncludes returns the names that a .td file includes, as they are written.
func TableGenIncludes(b *model.Backend, path string) []string {
	file, err := b.FS.Read(path)
	if err != nil {
		return nil
	}
	var names []string
	for _, directive := range syntax.Includes(file) {
		names = append(names, directive.Arg)
	}
	return names
}

// includedBy returns the names that a .td file includes, directly or through files of the backend.
func (b *Build) includedBy(path string) []string {
	names := TableGenIncludes(b.Backend, path)
	for i := 0; i < len(names) && !strings.HasPrefix(names[i], "llvm/"); i++ {
		for _, name := range TableGenIncludes(b.Backend, b.Backend.Path(names[i])) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (b *Build) standsAlone(path string) bool {
	return slices.ContainsFunc(b.includedBy(path), func(name string) bool { return strings.HasPrefix(name, "llvm/") })
}

func (b *Build) correctRoots() []WrongRoot {
	var faults []WrongRoot
	verdicts := map[string]*WrongRoot{}
	for _, step := range b.Steps {
		if step.RootSet == Maybe || step.RootSet == Yes && (step.Root.Name == "" || step.Root.Built) {
			continue
		}
		fault, judged := verdicts[step.Root.Name]
		if !judged {
			if fault = b.judgeRoot(step); fault != nil {
				faults = append(faults, *fault)
			}
			verdicts[step.Root.Name] = fault
		}
		if fault != nil && fault.Meant != "" {
			step.Root.Name = fault.Meant
		}
	}
	return faults
}

func (b *Build) judgeRoot(step *Step) *WrongRoot {
	written := step.Root.Name
	exists := written != "" && b.Backend.FS.IsFile(written)
	if exists && b.standsAlone(written) || !exists && written != "" && (b.MayGenerate(written) || !b.IsAtHand(written)) {
		return nil
	}
	var tops []string
	for _, path := range b.Backend.Files() {
		if filepath.Ext(path) == ".td" && filepath.Dir(path) == step.Dir.Path && b.standsAlone(path) {
			tops = append(tops, filepath.Base(path))
		}
	}
	if exists {
		// A file that includes nothing of LLVM's is at fault here only if a top file includes it.
		tops = slices.DeleteFunc(tops, func(top string) bool {
			return !slices.Contains(TableGenIncludes(b.Backend, filepath.Join(step.Dir.Path, top)), filepath.Base(written))
		})
		if len(tops) == 0 || GeneratorByName(step.Output.Name) == "" {
			return nil
		}
	}
	meant, near := diag.Nearest(filepath.Base(written), slices.Values(tops))
	switch {
	case near && !exists:
	case len(tops) == 1:
		meant = tops[0]
	case slices.Contains(tops, b.Backend.Name+".td"):
		meant = b.Backend.Name + ".td"
	default:
		return &WrongRoot{Step: step, Written: step.Root}
	}
	return &WrongRoot{step, step.Root, filepath.Join(step.Dir.Path, meant)}
}
