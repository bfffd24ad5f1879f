package headers

import (
	"path"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model"
)

// successors names the header that took the place of one, where their names differ or where
// another header has the old name. An entry counts only if this LLVM has the successor.
var successors = map[string]string{
	"llvm/ADT/Triple.h":                                 "llvm/TargetParser/Triple.h",
	"llvm/TargetParser/Triple.h":                        "llvm/ADT/Triple.h",
	"llvm/CodeGen/MachineValueType.h":                   "llvm/CodeGenTypes/MachineValueType.h",
	"llvm/CodeGen/LowLevelType.h":                       "llvm/CodeGenTypes/LowLevelType.h",
	"llvm/CodeGen/GlobalISel/GISelKnownBits.h":          "llvm/CodeGen/GlobalISel/GISelValueTracking.h",
	"llvm/CodeGen/GlobalISel/InstructionSelectorImpl.h": "llvm/CodeGen/GlobalISel/GIMatchTableExecutorImpl.h",
	"llvm/CodeGen/LiveIntervalAnalysis.h":               "llvm/CodeGen/LiveIntervals.h",
	"llvm/CodeGen/LiveStackAnalysis.h":                  "llvm/CodeGen/LiveStacks.h",
	"llvm/MC/MCFixedLenDisassembler.h":                  "llvm/MC/MCDecoderOps.h",
	"llvm/MC/MCFixupKindInfo.h":                         "llvm/MC/MCAsmBackend.h",
	"llvm/MC/MCFragment.h":                              "llvm/MC/MCSection.h",
	"llvm/MC/MCParser/MCAsmLexer.h":                     "llvm/MC/MCParser/AsmLexer.h",
	"llvm/PassManager.h":                                "llvm/IR/LegacyPassManager.h",
	"llvm/Support/ELF.h":                                "llvm/BinaryFormat/ELF.h",
	"llvm/Support/COFF.h":                               "llvm/BinaryFormat/COFF.h",
	"llvm/Support/MachO.h":                              "llvm/BinaryFormat/MachO.h",
	"llvm/Support/Dwarf.h":                              "llvm/BinaryFormat/Dwarf.h",
	"llvm/Support/LowLevelTypeImpl.h":                   "llvm/CodeGenTypes/LowLevelType.h",
}

// fates says what became of headers that have no one successor.
var fates = map[string]string{
	"llvm/ADT/Optional.h":   "use std::optional, from <optional>",
	"llvm/ADT/None.h":       "use std::nullopt, from <optional>",
	"llvm/Config/config.h":  "it is private to LLVM's build; llvm/Config/llvm-config.h is installed",
	"llvm/IR/CallSite.h":    "use CallBase, from llvm/IR/InstrTypes.h",
	"llvm/MC/MCAsmLayout.h": "MCAssembler took over the layout, and the hooks lost their MCAsmLayout parameter",
}

// locate looks for what a missing header has become.
func (in *Includes) locate(missing *Missing) {
	name := strings.ReplaceAll(missing.Name, `\`, "/")
	missing.Hint = fates[name]
	var candidates []string
	if !IsLLVMs(name) {
		candidates = in.ownNamesakes(name)
	}
	if llvm := in.backend.LLVM; llvm != nil && len(candidates) == 0 {
		library := LibraryOf(llvm)
		if successor, ok := successors[name]; ok && library.Has(successor) {
			missing.Now = successor
			return
		}
		candidates = library.namesakes(name)
	}
	if sameFolder := slices.DeleteFunc(slices.Clone(candidates), func(c string) bool { return !strings.EqualFold(c, name) }); len(sameFolder) > 0 {
		candidates = sameFolder
	}
	switch {
	case missing.Hint != "":
	// One of LLVM's in another folder and in another case is likely another header.
	case len(candidates) == 1 && (!IsLLVMs(name) || stem(candidates[0]) == stem(name) || strings.EqualFold(candidates[0], name)):
		missing.Now = candidates[0]
	case len(candidates) > 0:
		missing.Candidates = candidates
	default:
		missing.Candidates = in.likely(name)
	}
}

// ownNamesakes returns the backend's files that have the header's name in any case, as an
// #include would spell them.
func (in *Includes) ownNamesakes(name string) []string {
	return withBase(in.ownHeaders(), name)
}

func (in *Includes) ownHeaders() []string {
	var names []string
	for _, file := range in.backend.Files() {
		if in.files[file] != nil && !model.IsCppSource(file) {
			names = append(names, in.backend.Rel(file))
		}
	}
	return names
}

func (l *Library) namesakes(name string) []string { return withBase(l.names(), name) }

// withBase returns the names that end as name does, in any letter case and with any extension of a header.
func withBase(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(other string) bool {
		return !strings.EqualFold(stem(other), stem(name)) ||
			path.Ext(other) != path.Ext(name) && (!model.IsCppHeader(other) || !model.IsCppHeader(name))
	})
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// likely returns the header whose name is nearest, or else the one that defines the class that
// the missing one is named after.
func (in *Includes) likely(name string) []string {
	names := in.ownHeaders()
	if IsLLVMs(name) {
		names = LibraryOf(in.backend.LLVM).names()
	}
	stems := make([]string, len(names))
	for i, other := range names {
		stems[i] = stem(other)
	}
	if IsLLVMs(name) {
		for header := range LibraryOf(in.backend.LLVM).Containing(stem(name)) {
			if header.Has(cppscan.KeyOf(stem(name)), cppscan.Defined) {
				return []string{header.Name}
			}
		}
	}
	if nearest, ok := diag.Nearest(stem(name), slices.Values(stems)); ok {
		return []string{names[slices.Index(stems, nearest)]}
	}
	return nil
}
