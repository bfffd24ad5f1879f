package generated

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/build"
	"backendlint/tdscan"
)

// The generators whose output is modelled.
const (
	asmMatcher       = "gen-asm-matcher"
	asmWriter        = "gen-asm-writer"
	callingConv      = "gen-callingconv"
	codeEmitter      = "gen-emitter"
	dagISel          = "gen-dag-isel"
	disassembler     = "gen-disassembler"
	globalISel       = "gen-global-isel"
	instrInfo        = "gen-instr-info"
	nodeInfo         = "gen-sd-node-info"
	registerBank     = "gen-register-bank"
	registerInfo     = "gen-register-info"
	searchableTables = "gen-searchable-tables"
	subtargetInfo    = "gen-subtarget"
)

// section says what one part of a generated file is for. Whether an LLVM has it, its emitters tell.
type section struct {
	generator string
	guard     string // empty for what no guard encloses
	holds     string // for messages; <T> is the target's name
	// uses finds code that needs it in its own unit; links, code that needs it in any.
	uses, links []probe
	// usedBy and linkedBy say the same of other sections of the file, by their guards.
	usedBy, linkedBy []string
	// defines says that it holds definitions with external linkage, which one unit alone may have.
	defines bool
	// needs names a class of records without which it holds nothing.
	needs string
}

// probe returns a place in a file that needs a section, or the zero Span.
type probe func(*Target, *cppscan.File) source.Span

const featureClass = "SubtargetFeature"

var sections = []*section{
	{generator: registerInfo, guard: "GET_REGINFO_ENUM", holds: "the enums of registers and register classes",
		uses: []probe{namesOf(registers, classIDs, subRegisters)}, usedBy: []string{"GET_REGINFO_MC_DESC", "GET_REGINFO_TARGET_DESC"}},
	{generator: registerInfo, guard: "GET_REGINFO_HEADER", holds: "the class <T>GenRegisterInfo and the register classes",
		uses: []probe{derives("<T>GenRegisterInfo"), namesOf(classes)}, usedBy: []string{"GET_REGINFO_TARGET_DESC"}},
	{generator: registerInfo, guard: "GET_REGINFO_MC_DESC", holds: "Init<T>MCRegisterInfo and the tables of registers", defines: true,
		uses: []probe{calls("Init<T>MCRegisterInfo")}, linkedBy: []string{"GET_REGINFO_TARGET_DESC"}},
	{generator: registerInfo, guard: "GET_REGINFO_TARGET_DESC", holds: "the members of <T>GenRegisterInfo", defines: true,
		links: []probe{constructs("<T>GenRegisterInfo")}},

	{generator: instrInfo, guard: "GET_INSTRINFO_ENUM", holds: "the enum of instructions", uses: []probe{namesOf(instructions)}},
	{generator: instrInfo, guard: "GET_INSTRINFO_HEADER", holds: "the class <T>GenInstrInfo",
		uses: []probe{derives("<T>GenInstrInfo")}, usedBy: []string{"GET_INSTRINFO_CTOR_DTOR"}},
	{generator: instrInfo, guard: "GET_INSTRINFO_MC_DESC", holds: "Init<T>MCInstrInfo and the tables of instructions", defines: true,
		uses: []probe{calls("Init<T>MCInstrInfo")}, linkedBy: []string{"GET_INSTRINFO_CTOR_DTOR"}},
	{generator: instrInfo, guard: "GET_INSTRINFO_CTOR_DTOR", holds: "the constructor of <T>GenInstrInfo", defines: true,
		links: []probe{constructs("<T>GenInstrInfo")}},
	{generator: instrInfo, guard: "GET_INSTRINFO_SCHED_ENUM", holds: "the enum of scheduling classes", uses: []probe{nested("Sched")}},
	{generator: instrInfo, guard: "GET_INSTRINFO_OPERAND_ENUM", holds: "the enum of operand names", uses: []probe{nested("OpName")}},
	{generator: instrInfo, guard: "GET_INSTRINFO_NAMED_OPS", holds: "getNamedOperandIdx", links: []probe{calls("getNamedOperandIdx")}},
	{generator: instrInfo, guard: "GET_INSTRMAP_INFO", holds: "the functions of the InstrMapping records", needs: "InstrMapping", defines: true,
		links: []probe{callsRecord("InstrMapping", nil)}},
	{generator: instrInfo, guard: "ENABLE_INSTR_PREDICATE_VERIFIER", holds: "<T>_MC::verifyInstructionPredicates", links: []probe{verifiesPredicates}},
	{generator: instrInfo, guard: "GET_INSTRINFO_MC_HELPER_DECLS", holds: "the declarations of <T>_MC", uses: []probe{verifiesPredicates}},

	{generator: subtargetInfo, guard: "GET_SUBTARGETINFO_ENUM", holds: "the enum of features", needs: featureClass,
		uses: []probe{namesOf(features)}, usedBy: []string{"GET_SUBTARGETINFO_MC_DESC", "GET_SUBTARGETINFO_TARGET_DESC"}},
	{generator: subtargetInfo, guard: "GET_SUBTARGETINFO_HEADER", holds: "the class <T>GenSubtargetInfo",
		uses: []probe{derives("<T>GenSubtargetInfo")}, usedBy: []string{"GET_SUBTARGETINFO_CTOR"}},
	{generator: subtargetInfo, guard: "GET_SUBTARGETINFO_MC_DESC", holds: "create<T>MCSubtargetInfoImpl and the tables of processors", defines: true,
		uses: []probe{calls("create<T>MCSubtargetInfoImpl")}, linkedBy: []string{"GET_SUBTARGETINFO_CTOR"}},
	{generator: subtargetInfo, guard: "GET_SUBTARGETINFO_CTOR", holds: "the constructor of <T>GenSubtargetInfo", defines: true,
		links: []probe{constructs("<T>GenSubtargetInfo")}},
	{generator: subtargetInfo, guard: "GET_SUBTARGETINFO_TARGET_DESC", holds: "<T>Subtarget::" + ParseFeatures, defines: true,
		links: []probe{calls(ParseFeatures)}},

	{generator: nodeInfo, guard: "GET_SDNODE_ENUM", holds: "the enum of nodes", uses: []probe{namesOf(nodes)}},
	{generator: nodeInfo, guard: "GET_SDNODE_DESC", holds: "<T>GenSDNodeInfo", uses: []probe{mentions("<T>GenSDNodeInfo")}},

	{generator: callingConv, guard: "GET_CALLING_CONV_IMPL", holds: "the functions of the calling conventions", uses: conventionUses, links: conventionLinks},
	{generator: callingConv, holds: "the functions of the calling conventions", uses: conventionUses, links: conventionLinks},

	{generator: asmMatcher, guard: "GET_ASSEMBLER_HEADER", holds: "the matcher's members of the parser", usedBy: []string{"GET_MATCHER_IMPLEMENTATION"}},
	{generator: asmMatcher, guard: "GET_MATCHER_IMPLEMENTATION", holds: "MatchInstructionImpl", links: []probe{calls("MatchInstructionImpl"), makesParser}},
	{generator: asmMatcher, guard: "GET_REGISTER_MATCHER", holds: "MatchRegisterName", uses: []probe{calls("MatchRegisterName"), calls("MatchRegisterAltName")}},
	{generator: asmMatcher, guard: "GET_SUBTARGET_FEATURE_NAME", holds: "getSubtargetFeatureName", uses: []probe{calls("getSubtargetFeatureName")}},
	{generator: asmMatcher, guard: "GET_MNEMONIC_SPELL_CHECKER", holds: "<T>MnemonicSpellCheck", uses: []probe{calls("<T>MnemonicSpellCheck")}},

	{generator: asmWriter, holds: "printInstruction and getRegisterName", defines: true, links: []probe{calls("printInstruction")}},
	{generator: asmWriter, guard: "PRINT_ALIAS_INSTR", holds: "printAliasInstr", links: []probe{calls("printAliasInstr")}},
	{generator: codeEmitter, holds: "getBinaryCodeForInstr", defines: true, links: []probe{calls("getBinaryCodeForInstr")}},
	{generator: codeEmitter, guard: "ENABLE_INSTR_PREDICATE_VERIFIER"},
	{generator: dagISel, holds: "SelectCode", uses: []probe{calls("SelectCode")}},
	{generator: disassembler, holds: "decodeInstruction", uses: []probe{calls("decodeInstruction")}},

	{generator: registerBank, guard: "GET_REGBANK_DECLARATIONS", holds: "the enum of register banks", needs: "RegisterBank", usedBy: []string{"GET_TARGET_REGBANK_IMPL"}},
	{generator: registerBank, guard: "GET_TARGET_REGBANK_CLASS", holds: "the members of <T>GenRegisterBankInfo", usedBy: []string{"GET_TARGET_REGBANK_IMPL"}},
	{generator: registerBank, guard: "GET_TARGET_REGBANK_IMPL", holds: "the constructor of <T>GenRegisterBankInfo", defines: true,
		links: []probe{constructs("<T>GenRegisterBankInfo")}},

	{generator: globalISel, guard: "GET_GLOBALISEL_IMPL", holds: "selectImpl", links: []probe{calls("selectImpl")}},
	{generator: globalISel, guard: "GET_GLOBALISEL_PREDICATE_BITSET", holds: "PredicateBitset", usedBy: []string{"GET_GLOBALISEL_IMPL"}},
	{generator: globalISel, guard: "GET_GLOBALISEL_PREDICATES_DECL", holds: "the selector's members for predicates", usedBy: []string{"GET_GLOBALISEL_IMPL"}},
	{generator: globalISel, guard: "GET_GLOBALISEL_TEMPORARIES_DECL", holds: "the selector's members for its state", usedBy: []string{"GET_GLOBALISEL_IMPL"}},
	{generator: globalISel, guard: "GET_GLOBALISEL_TEMPORARIES_INIT", holds: "the initializers of the selector's state", linkedBy: []string{"GET_GLOBALISEL_IMPL"}},
}

// A convention with Entry has external linkage; the others are static.
var (
	conventionUses  = []probe{callsRecord("CallingConv", func(cc *tdscan.Record) bool { return !is(cc, "Entry") && !is(cc, "Custom") })}
	conventionLinks = []probe{callsRecord("CallingConv", func(cc *tdscan.Record) bool { return is(cc, "Entry") })}
)

// known returns the sections that have a guard.
func known(guard string) []*section {
	var found []*section
	for _, s := range sections {
		if s.guard == guard {
			found = append(found, s)
		}
	}
	return found
}

// listSections returns the sections of the files that the target's steps generate.
func (t *Target) listSections() []*section {
	all := slices.DeleteFunc(slices.Clone(sections), func(s *section) bool {
		return !t.Feeds(s.generator) || s.needs != "" && len(t.Derived(s.needs)) == 0
	})
	if t.Feeds(searchableTables) {
		all = append(all, t.tableSections()...)
	}
	return all
}

func (t *Target) tableSections() []*section {
	var all []*section
	add := func(name, suffix string, links ...probe) {
		all = append(all, &section{generator: searchableTables, guard: "GET_" + name + suffix, holds: "the table " + name + " and its lookups", links: links})
	}
	for _, enum := range t.Derived("GenericEnum") {
		add(enum.Name(), "_DECL")
	}
	for _, table := range t.Derived("GenericTable") {
		var lookups []probe
		if name := text(table, "PrimaryKeyName"); name != "" && table.Field("PrimaryKey").State() == tdscan.Present {
			lookups = append(lookups, calls(name))
		}
		for _, index := range t.Derived("SearchIndex") {
			if of, _ := index.Def("Table"); of == table {
				lookups = append(lookups, calls(index.Name()))
			}
		}
		add(table.Name(), "_DECL")
		add(table.Name(), "_IMPL", lookups...)
	}
	// The older form names its guards after a class of the entries.
	seen := map[string]bool{}
	for _, entry := range t.Derived("SearchableTable") {
		for _, class := range entry.Superclasses() {
			if !seen[class] {
				seen[class] = true
				add(strings.ToUpper(class), "_DECL")
				add(strings.ToUpper(class), "_IMPL")
			}
		}
	}
	return all
}

// spell puts the target's name in the place of <T>.
func (t *Target) spell(pattern string) string { return strings.ReplaceAll(pattern, "<T>", t.Name) }

func is(record *tdscan.Record, flag string) bool {
	set, _ := record.Bool(flag)
	return set
}

// namelessGenerators have no sections here, and write no constant that mayDerive does not allow for.
var namelessGenerators = []string{
	"gen-compress-inst-emitter", "gen-dfa-packetizer", "gen-exegesis", "gen-fast-isel", "gen-global-isel-combiner",
	"gen-macro-fusion-pred", "gen-pseudo-lowering", searchableTables,
}

// hasOwnGenerator reports whether the backend runs a generator that may write anything, as one that a fork has added.
func (m *Model) hasOwnGenerator() bool {
	return slices.ContainsFunc(build.Of(m.backend).Steps, func(step *build.Step) bool {
		generator := cmp.Or(build.GeneratorByName(step.Output.Name), step.Generator())
		return !slices.Contains(namelessGenerators, generator) && !slices.ContainsFunc(sections, func(s *section) bool { return s.generator == generator })
	})
}
