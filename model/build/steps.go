package build

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model"
)

// conventions pairs the customary ending of an .inc file, and the start of its guards, with its generator.
// It says what a file is for; whether an LLVM has the generator is for HasOption.
var conventions = []struct{ ending, guard, generator string }{
	{"AsmMatcher", "GET_MATCHER_IMPLEMENTATION", "gen-asm-matcher"},
	{"AsmWriter", "PRINT_ALIAS_INSTR", "gen-asm-writer"},
	{"CallingConv", "GET_CALLING_CONV_", "gen-callingconv"},
	{"CompressInstEmitter", "GEN_COMPRESS_INSTR", "gen-compress-inst-emitter"},
	{"DAGISel", "GET_DAGISEL_", "gen-dag-isel"},
	{"DFAPacketizer", "", "gen-dfa-packetizer"},
	{"DisassemblerTables", "", "gen-disassembler"},
	{"FastISel", "", "gen-fast-isel"},
	{"GlobalISel", "GET_GLOBALISEL_", "gen-global-isel"},
	{"InstrInfo", "GET_INSTRINFO_", "gen-instr-info"},
	{"MCCodeEmitter", "", "gen-emitter"},
	{"MCPseudoLowering", "", "gen-pseudo-lowering"},
	{"MacroFusion", "", "gen-macro-fusion-pred"},
	{"RegisterBank", "GET_REGBANK_", "gen-register-bank"},
	{"RegisterInfo", "GET_REGINFO_", "gen-register-info"},
	{"SDNodeInfo", "GET_SDNODE_", "gen-sd-node-info"},
	{"SearchableTables", "", "gen-searchable-tables"},
	{"SubtargetInfo", "GET_SUBTARGETINFO_", "gen-subtarget"},
}

// GeneratorByName returns the generator that a file of that name customarily comes from, or "".
func GeneratorByName(path string) string {
	for _, convention := range conventions {
		if strings.HasSuffix(path, "Gen"+convention.ending+".inc") {
			return convention.generator
		}
	}
	return ""
}

// GeneratorByGuards returns the generator whose guards are defined for the #include, or "".
func (i Inclusion) GeneratorByGuards() string {
	for _, macro := range i.Defined {
		for _, convention := range conventions {
			if convention.guard != "" && strings.HasPrefix(macro.Name, convention.guard) {
				return convention.generator
			}
		}
	}
	return ""
}

// Generator returns the generator that the #include appears to want, or "".
func (i Inclusion) Generator() string { return cmp.Or(GeneratorByName(i.Path), i.GeneratorByGuards()) }

// IsUngenerated reports whether the #include names an .inc file that neither exists nor is made.
func (b *Build) IsUngenerated(i Inclusion) bool {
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

// RootFault is an LLVM_TARGET_DEFINITIONS that is not set, or that names the wrong file. The steps'
// Root is then the file that was meant, where that can be told, so that nothing else stumbles on it.
type RootFault struct {
	Step    *Step          // the first that it spoils
	Written cmakescan.Path // its name is empty when the variable is not set
	Meant   string
}

// tdInclude is enough to tell the top file from one that it includes.
var tdInclude = regexp.MustCompile(`^include\s*"([^"\n]+)"`)

func (b *Build) tdIncludes(path string) []string {
	file, err := b.backend.FS.Read(path)
	if err != nil {
		return nil
	}
	var names []string
	for text := file.Text; strings.Contains(text, "include"); text = text[1:] {
		text = text[strings.Index(text, "include"):]
		if match := tdInclude.FindStringSubmatch(text); match != nil {
			names = append(names, match[1])
		}
	}
	return names
}

// includedBy returns the names that a .td file includes, directly or through files of the backend.
func (b *Build) includedBy(path string) []string {
	names := b.tdIncludes(path)
	for i := 0; i < len(names) && !strings.HasPrefix(names[i], "llvm/"); i++ {
		for _, name := range b.tdIncludes(b.backend.Path(names[i])) {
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

func (b *Build) correctRoots() []RootFault {
	var faults []RootFault
	verdicts := map[string]*RootFault{}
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

func (b *Build) judgeRoot(step *Step) *RootFault {
	written := step.Root.Name
	exists := written != "" && b.backend.FS.IsFile(written)
	if exists && b.standsAlone(written) || !exists && written != "" && b.mayGenerate(written) {
		return nil
	}
	var tops []string
	for _, path := range b.backend.Files() {
		if filepath.Ext(path) == ".td" && filepath.Dir(path) == step.Dir.Path && b.standsAlone(path) {
			tops = append(tops, filepath.Base(path))
		}
	}
	if exists {
		// A file that includes nothing of LLVM's is at fault here only if a top file includes it.
		tops = slices.DeleteFunc(tops, func(top string) bool {
			return !slices.Contains(b.tdIncludes(filepath.Join(step.Dir.Path, top)), filepath.Base(written))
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
	case slices.Contains(tops, b.backend.Name+".td"):
		meant = b.backend.Name + ".td"
	default:
		return &RootFault{Step: step, Written: step.Root}
	}
	return &RootFault{step, step.Root, filepath.Join(step.Dir.Path, meant)}
}
