package build

import (
	"slices"
	"strings"
)

type convention struct{ ending, guard, generator string }

// conventions pairs the customary ending of an .inc file, and the start of its guards, with its generator.
// It says what a file is for; whether an LLVM has the generator is for package features.
var conventions = []convention{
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

// CustomaryName returns the name that a target customarily gives to a generator's output, or "".
func CustomaryName(target, generator string) string {
	if i := slices.IndexFunc(conventions, func(c convention) bool { return c.generator == generator }); i >= 0 {
		return target + "Gen" + conventions[i].ending + ".inc"
	}
	return ""
}

// GeneratorByGuard returns the generator whose output a macro customarily selects a part of, or "".
func GeneratorByGuard(macro string) string {
	for _, convention := range conventions {
		if convention.guard != "" && strings.HasPrefix(macro, convention.guard) {
			return convention.generator
		}
	}
	return ""
}

// IsCustomary reports whether a generator is one whose file and guards have customary names.
func IsCustomary(generator string) bool {
	return slices.ContainsFunc(conventions, func(c convention) bool { return c.generator == generator })
}
