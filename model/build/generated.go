package build

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/features"
)

// Questions that join the tablegen steps with the #includes of their outputs.

// Missing is an #include of an .inc file that nothing makes.
type Missing struct {
	Inclusion
	// Like is a step whose output it was meant to name, or nil.
	Like *Step
	// LikeIsWrong says that the name to change is the step's.
	LikeIsWrong bool
}

// Ungenerated returns one #include for each .inc file that neither exists nor is made.
func Ungenerated(backend *model.Backend) []Missing {
	b := Of(backend)
	if b.lacksTopList() {
		return nil
	}
	var missing []Missing
	for _, unit := range Units(backend) {
		for _, inclusion := range unit.Inclusions {
			if !b.isUngenerated(inclusion) {
				continue
			}
			inclusion.Maybe = inclusion.Maybe || b.Runs(unit.Call) != Yes || b.mayComeFromOutside(unit, inclusion)
			i := slices.IndexFunc(missing, func(m Missing) bool { return m.Path == inclusion.Path })
			if i < 0 {
				missing = append(missing, b.pair(inclusion))
			} else if missing[i].Maybe && !inclusion.Maybe {
				missing[i] = b.pair(inclusion)
			}
		}
	}
	return missing
}

// mayComeFromOutside reports whether a part of the project that is not run may provide a file.
func (b *Build) mayComeFromOutside(unit *Unit, inclusion Inclusion) bool {
	if strings.HasPrefix(filepath.Base(inclusion.Path), b.backend.Name+"Gen") {
		return !b.ForTree() && len(b.Steps) == 0 && b.Project.Directories[0] != b.Top
	}
	return slices.ContainsFunc(searchedBy(unit.Library), func(dir cmakescan.Path) bool {
		return dir.Name == "" || dir.Built && !b.backend.Owns(dir.Name)
	})
}

// pair looks for the step that an #include was meant for. The target's name is left out of the
// comparison, since it would make any two of its files look alike.
func (b *Build) pair(inclusion Inclusion) Missing {
	parts := func(path string) (prefix, kind string) {
		prefix, kind, _ = strings.Cut(strings.TrimSuffix(filepath.Base(path), ".inc"), "Gen")
		return prefix, kind
	}
	prefix, kind := parts(inclusion.Path)
	for _, step := range b.Steps {
		output := filepath.Base(step.Output.Name)
		stepPrefix, stepKind := parts(output)
		unused := len(UsesOf(b.backend, step)) == 0
		sameGenerator := step.Generator() == inclusion.Generator() && step.Generator() != ""
		isOwn := prefix == b.backend.Name && GeneratorByName(inclusion.Path) != ""
		near := isNear(kind, stepKind) && strings.TrimRight(kind, "0123456789") != strings.TrimRight(stepKind, "0123456789")
		switch {
		case unused && sameGenerator && (stepPrefix != prefix || GeneratorByName(output) == ""):
			return Missing{inclusion, step, isOwn || stepPrefix != b.backend.Name}
		case strings.EqualFold(output, inclusion.Path), kind == stepKind && isNear(prefix, stepPrefix) && !isOwn,
			prefix == stepPrefix && (near || sameGenerator) && GeneratorByName(inclusion.Path) == "" && GeneratorByName(output) != "":
			return Missing{inclusion, step, false}
		}
	}
	return Missing{Inclusion: inclusion}
}

func isNear(a, b string) bool {
	_, near := diag.Nearest(a, slices.Values([]string{b}))
	return near
}

// AddStep returns the edit that adds a tablegen() line for an #include, beside the steps for files
// of the same prefix. It returns nil if this LLVM lacks the generator, or the place is not clear.
func (b *Build) AddStep(inclusion Inclusion, line string) []diag.Edit {
	if llvm := b.backend.LLVM; llvm != nil {
		if known, err := features.TableGenOf(llvm).HasOption(inclusion.Generator()); !known && err == nil {
			return nil
		}
	}
	prefix, _, _ := strings.Cut(inclusion.Path, "Gen")
	var anchor *Step
	for _, step := range b.Steps {
		output := filepath.Base(step.Output.Name)
		if !strings.HasPrefix(output, prefix+"Gen") || step.Maybe {
			continue
		}
		if anchor != nil && step.Root.Name != anchor.Root.Name {
			break
		}
		if anchor == nil || output < inclusion.Path {
			anchor = step
		}
	}
	switch {
	case anchor == nil || GeneratorByName(inclusion.Path) == "":
		return nil
	case inclusion.Path < filepath.Base(anchor.Output.Name):
		return anchor.LineBefore(line)
	}
	return anchor.LineAfter(line)
}

// Misuse returns an #include of a step's output that wants another generator, and that generator.
func Misuse(b *model.Backend, step *Step) (Inclusion, string) {
	uses := slices.DeleteFunc(UsesOf(b, step), func(use Inclusion) bool { return use.Maybe })
	generator := step.Generator()
	byGuards := func(use Inclusion) bool { return generator != "" && use.GeneratorByGuards() == generator }
	unclear := slices.ContainsFunc(step.Args, func(w cmakescan.Word) bool { return !w.Sure() }) || step.Args[0].Text != "LLVM" ||
		generator == "" && len(step.Flags) > 0
	if len(uses) == 0 || unclear || generator != "" && GeneratorByName(step.Output.Name) == generator || slices.ContainsFunc(uses, byGuards) {
		return Inclusion{}, ""
	}
	for _, use := range uses {
		// Searchable tables make up their guards, and a fork's own generator may write anything.
		customary := slices.ContainsFunc(conventions, func(c convention) bool { return c.generator == generator })
		if wanted := use.Generator(); wanted != "" && (generator == "" || customary && (generator != "gen-searchable-tables" || GeneratorByName(use.Path) != "")) {
			return use, wanted
		}
	}
	return Inclusion{}, ""
}

// Unawaited is a generated file that a library includes and does not wait for.
type Unawaited struct {
	Library *Library
	Use     Inclusion
	// NeverMade says that no other library waits for it either.
	NeverMade bool
}

// Unawaited returns one for each such pair of library and step.
func (b *Build) Unawaited() []Unawaited {
	var found []Unawaited
	for _, unit := range Units(b.backend) {
		seen := map[*Step]bool{}
		for _, use := range unit.Inclusions {
			if use.Step == nil || use.Maybe || seen[use.Step] {
				continue
			}
			seen[use.Step] = true
			if !b.Awaits(unit.Library, use.Step) && b.Runs(unit.Call) == Yes {
				made := slices.ContainsFunc(b.Project.Libraries, func(other *Library) bool { return b.Awaits(other, use.Step) }) ||
					slices.ContainsFunc(b.Project.Targets, func(t *cmakescan.Target) bool { return cmakescan.Has(t.Args, "ALL") != No })
				found = append(found, Unawaited{unit.Library, use, !made})
			}
		}
	}
	return found
}

// TableGenTargets returns the backend's add_public_tablegen_target() calls.
func (b *Build) TableGenTargets() []*cmakescan.Target {
	return slices.DeleteFunc(slices.Clone(b.Project.Targets), func(t *cmakescan.Target) bool {
		return t.Command.Name != "add_public_tablegen_target" || !b.backend.Owns(t.Dir.Path)
	})
}

// LastStep returns a folder's last step, and whether all of its libraries and subfolders come after it.
func (b *Build) LastStep(dir *cmakescan.Directory) (last *Step, inOrder bool) {
	for _, step := range b.Steps {
		if step.Dir == dir {
			last = step
		}
	}
	return last, !slices.ContainsFunc(b.Libraries, func(l *Library) bool { return source.Within(dir.Path, l.Dir.Path) && l.Order < last.Order })
}

// Dependency is a target that a library waits for.
type Dependency struct {
	Library *Library
	Word    cmakescan.Word
}

// DanglingDependencies returns the dependencies on a tablegen target of the backend's that does not exist.
func (b *Build) DanglingDependencies() []Dependency {
	var dangling []Dependency
	for _, library := range b.Libraries {
		for _, word := range library.Depends {
			ours := strings.HasSuffix(word.Text, "CommonTableGen") || strings.HasPrefix(word.Text, b.backend.Name) && strings.HasSuffix(word.Text, "TableGen")
			other, _ := strings.CutSuffix(word.Text, "CommonTableGen")
			if llvm := b.backend.LLVM; other != b.backend.Name && (llvm == nil || llvm.Installed || llvm.FS.IsDir(llvm.Path("lib/Target/"+other))) {
				ours = ours && strings.HasPrefix(word.Text, b.backend.Name)
			}
			if ours && word.Known() && !slices.ContainsFunc(b.Project.Targets, func(t *cmakescan.Target) bool { return t.Name.Text == word.Text || !t.Name.Known() }) {
				dangling = append(dangling, Dependency{library, word})
			}
		}
	}
	return dangling
}

// isUngenerated reports whether the #include names an .inc file that neither exists nor is made.
func (b *Build) isUngenerated(i Inclusion) bool {
	if i.Found != "" || i.Step != nil || filepath.Ext(i.Path) != ".inc" || strings.Contains(i.Path, "llvm/") || b.mayGenerate(i.Path) {
		return false
	}
	// One generator may split its output over files whose names continue that of the step's.
	return !slices.ContainsFunc(b.Steps, func(step *Step) bool {
		part, ok := strings.CutPrefix(i.Path, strings.TrimSuffix(filepath.Base(step.Output.Name), ".inc"))
		return ok && step.Generator() == "gen-register-info" && slices.Contains([]string{"Enums.inc", "Header.inc", "MCDesc.inc", "TargetDesc.inc"}, part)
	})
}

// UsesOf returns the #includes of a step's output.
func UsesOf(b *model.Backend, step *Step) []Inclusion {
	var uses []Inclusion
	for _, unit := range Units(b) {
		for _, inclusion := range unit.Inclusions {
			if inclusion.Step == step {
				uses = append(uses, inclusion)
			}
		}
	}
	return uses
}

// Awaits says whether the build makes a step's output before it compiles a library. A library also
// waits for whatever the libraries that it links wait for.
func (b *Build) Awaits(library *Library, step *Step) bool {
	seen := map[string]bool{}
	var awaits func(name string) bool
	isOutput := func(path cmakescan.Path) bool { return path.Name == "" || path.Name == step.Output.Name }
	awaitsAny := func(words []cmakescan.Word) bool {
		return slices.ContainsFunc(words, func(w cmakescan.Word) bool { return !w.Known() || awaits(w.Text) })
	}
	awaits = func(name string) bool {
		if seen[name] {
			return false
		}
		seen[name] = true
		for _, target := range b.Project.Targets {
			if target.Name.Text == name && (slices.ContainsFunc(target.Files, isOutput) || awaitsAny(target.Depends)) {
				return true
			}
		}
		return slices.ContainsFunc(b.Project.Libraries, func(l *Library) bool {
			return l.Name == name && (awaitsAny(l.Depends) || slices.ContainsFunc(l.Sources, isOutput) ||
				slices.ContainsFunc(b.Libraries, func(other *Library) bool { return b.Links(l, other) != No && awaits(other.Name) }))
		})
	}
	return awaits(library.Name)
}
