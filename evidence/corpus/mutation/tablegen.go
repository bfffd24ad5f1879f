package mutation

import (
	"regexp"
	"strings"

	"backendlint/model"
)

// Files that most backends have.
const (
	formatsTD      = "*InstrFormats.td"
	instructionsTD = "*InstrInfo.td"
	registersTD    = "*RegisterInfo.td"
	conventionsTD  = "*CallingConv.td"
)

// tablegenMutations make the mistakes that rules/tablegen finds.
var tablegenMutations = []Mutation{
	{"td-syntax-error", "drop a semicolon", inTD(formatsTD, `(\n\s*let Namespace\s*= "\w+");`, "$1")},
	{"td-byte-order-mark", "add one", inTD(registersTD, `^`, "\ufeff")},
	{"td-bad-include", "misspell it", inTD("*.td", `(\ninclude "\w+)RegisterInfo\.td"`, `${1}RegistersInfo.td"`)},
	{"td-undefined-name", "misspell a class", inTD(registersTD, `(\ndef \w+\s*:\s*)RegisterClass<`, "${1}RegClass<")},
	{"td-unknown-field", "misspell a flag", inTD(instructionsTD, `(\n\s*let[^\n/]* )isTerminator\b`, "${1}isTerminater")},
	{"td-template-arguments", "drop a register's name", inTD(registersTD, `(\nclass [^{;]*:\s*Register)<\w+>`, "$1")},
	{"td-duplicate-definition", "repeat a register", inTD(registersTD, `\n\s*def \w+\s*:[^\n{]*Dwarf[^\n{]*;`, "$0$0")},
	{"td-bad-value", "give a flag a string", inTD(instructionsTD, `(\n\s*let[^\n/]* isTerminator\s*= )1`, `$1"yes"`)},
	{"td-failed-assert", "assert what is false", func(b *model.Backend) *Mutant {
		return when(lexes(b, "assert"), inTD(registersTD, `$`, "\nassert !eq(1, 2), \"no\";\n")(b))
	}},
	{"td-operator-too-new", "use !range", func(b *model.Backend) *Mutant {
		return when(!lexes(b, "range"), inTD(registersTD, `$`, "\ndef Numbers { list<int> All = !range(4); }\n")(b))
	}},

	{"missing-target-def", "delete it", generated("gen-instr-info", "*.td", `(?s)\ndef \w+\s*: Target\s*\{.*?\n\}`, "")},
	{"missing-instruction-namespace", "drop it", generated("gen-dag-isel", formatsTD, `(\n\s*)let Namespace\s*= "\w+";`, "$1")},
	{"pointer-operands-not-remapped", "drop it", inTD("*.td", `\ndefm\s*: RemapAllTargetPseudoPointerOperands<\w+>;`, "")},
	{"malformed-operand-list", "write ins for outs",
		generated("gen-instr-info", instructionsTD, `(\ndef \w+\s*:[^;{/]*?)\(outs `, "$1(ins ")},
	{"unknown-operand", "misspell one", generated("gen-asm-writer", instructionsTD, `(\ndef \w+\s*:[^;{/"]*?\(ins [^;{/"]*"[^"\n#{]*\$\w+)`,
		"${1}x")},
	{"field-without-operand", "add a field", func(b *model.Backend) *Mutant {
		byName := !holds(b, b.LLVM.Path("include/llvm/Target/Target.td"), "PositionallyEncoded")
		return when(byName, generated("gen-emitter", formatsTD, placedField, "${1}bits<1> extra; let Inst{$3} = extra;")(b))
	}},
	{"sequence-past-last-register", "go on to 999", inTD(registersTD, `(\n[^/\n]*\(sequence "\w+%u", *\d+, *)\d+\)`, "${1}999)")},
	{"bad-register-class", "write ins for add", inTD(registersTD, `(\ndef \w+\s*:\s*RegisterClass<[^;(]*\()add`, "${1}ins")},
	{"bad-constraint", "drop the spaces", generated("gen-instr-info", instructionsTD, `(\n *let [^\n/]*Constraints = "\$\w+) = `, "$1=")},
	{"malformed-asm-string", "add a stray $",
		generated("gen-asm-writer", instructionsTD, `(\ndef \w+\s*:[^;{/"]*?\(ins [^;{/"]*"[^"\n#{]*\$\w+)`, "$1 $$ ")},
	{"bad-alias", "add an argument", generated("gen-asm-matcher", "*.td", `(\ndef\s*: InstAlias<"[^"]*",\s*\(\w+ [^()]*)\)`, "$1, 0)")},
	{"bad-pseudo-expansion", "rename an operand",
		generated("gen-pseudo-lowering", "*.td", `(PseudoInstExpansion<\(\w+ [^()>]*:\$\w+)`, "${1}x")},
	{"unset-field", "unset a flag", generated("gen-instr-info", formatsTD, `(\n *let TSFlags\{\d+\}\s*= )\w+;`, "$1?;")},
	{"bad-subtarget-record", "repeat a processor", func(b *model.Backend) *Mutant {
		refuses := holds(b, b.LLVM.Path("utils/TableGen/Common/Utils.cpp"), "is already defined")
		return when(refuses, inTD("*.td", `\ndef\s*: Proc\w*<"\w+",[^;]*;`, "$0$0")(b))
	}},
	{"incomplete-schedule", "claim a complete model", inTD("*Schedule*.td", `(\n *let CompleteModel *= *)(0|false)`, "${1}1")},
	{"bad-schedule", "misspell a regex", inTD("*Sched*.td", `(\ndef *: InstRW<[^;]*\(instregex "\^?)`, "${1}Qq")},
	{"bad-field-value", "make a ComplexPattern commutative",
		generated("gen-dag-isel", "*.td", `(\ndef \w+\s*: ComplexPattern<[^;\]]*\],\s*\[)\]`, "${1}SDNPCommutative]")},
	{"bad-compress-pattern", "rename an operand",
		generated("gen-compress-inst-emitter", "*.td", `(\ndef\s*: CompressPat<\([^()]*\),\s*\(\w+ \w+:\$\w+)`, "${1}x")},
	{"bad-combine-rule", "misspell the combiner", func(b *model.Backend) *Mutant {
		return Replace(b, b.Path("CMakeLists.txt"), `(-combiners="?\w+)`, "${1}x")
	}},
	{"ambiguous-fast-isel-pattern", "copy a pattern", generated("gen-fast-isel", instructionsTD,
		`\ndef *: \w*Pat *<\((?:add|sub|mul|and|or|xor) \w+:\$\w+, \w+:\$\w+\),\s*\(\w+ (?:\w+:)?\$\w+, (?:\w+:)?\$\w+\)>[^;]*;`, "$0$0")},
	{"bad-table", "misspell a row", generated("gen-instr-info", "*.td", `(\n *let RowFields *= *\["\w+)`, "${1}x")},
	{"nothing-to-generate", "generate banks", func(b *model.Backend) *Mutant {
		step := "tablegen(LLVM GenRegisterBank.inc -gen-register-bank)\n$0"
		crashes := holds(b, b.LLVM.Path("utils/TableGen/RegisterBankEmitter.cpp"), "RegClass2RegBank")
		return when(crashes && runs(b, "gen-instr-info") && !runs(b, "gen-register-bank"),
			Replace(b, b.Path("CMakeLists.txt"), `add_public_tablegen_target`, step).ExpectIn(""))
	}},
	{"undecodable-operand", "add an operand", func(b *model.Backend) *Mutant {
		refuses := holds(b, b.LLVM.Path("utils/TableGen/DecoderEmitter.cpp"), "could not find field") &&
			!holds(b, b.Path("CMakeLists.txt"), "ignore-non-decodable")
		return when(refuses, generated("gen-disassembler", instructionsTD, `(\ndef (?:NOP|RET)\w*\s*:[^;{/]*?\(ins)\)`,
			"$1 i32imm:$$extra)")(b))
	}},
	{"overlapping-encodings", "copy an instruction with a bit left open", func(b *model.Backend) *Mutant {
		copies := "\n${1}${2}_A$3 { let Inst{31} = ?; }\n${1}${2}_B$3 { let Inst{30} = ?; }"
		isWide := ReplaceIn(b, formatsTD, `Inst\{31-\d+\}\s*= op`, "") != nil
		return when(isWide, generated("gen-disassembler", instructionsTD, `\n(def )(\w+)(\s*: \w+<\s*0[bx][^;{]*);`, copies)(b))
	}},

	{"value-too-wide", "make an opcode huge",
		func(b *model.Backend) *Mutant {
			return when(encodes(b), inTD(instructionsTD, `(\n\s*defm? (?:ADD|AND|XOR)\w*\s*: \w+<[^;{(]*?)0[bx][\da-fA-F]+`, "${1}4096")(b))
		}},
	{"operand-not-encoded", "drop the register fields", encoded(formatsTD, placedField, "$1")},
	{"operand-not-printed", "drop the last register", encoded(instructionsTD, `(\n[^/\n]*\$r\w+), \$r[sbct]\w*"`, `$1"`)},
	{"overlapping-fields", "bury the register fields", encoded(formatsTD, placedField, "$0 let Inst{$2-$3} = 0;")},
	{"duplicate-encoding", "copy an instruction", func(b *model.Backend) *Mutant {
		return when(decodes(b), inTD(instructionsTD, `\n(def )(\w+)(\s*: \w+<\s*0[bx][^;{]*;)`, "$0\n${1}${2}_COPY$3")(b))
	}},
	{"wrong-instruction-size", "halve it", generated("gen-emitter", formatsTD, `(\n\s*let Size\s*= )4;`, "${1}2;")},
	{"duplicate-register-encoding", "drop HWEncoding", func(b *model.Backend) *Mutant {
		reads := ReplaceIn(b, "MCTargetDesc/*CodeEmitter.cpp", `getEncodingValue`, "") != nil
		return when(reads, inEvery(b, registersTD, `let HWEncoding(\{[\d -]+\})?\s*= [^;\n]*;`, ""))
	}},
	{"duplicate-register-name", "name two alike",
		generated("gen-asm-writer", registersTD, `(\n\s*def \w+\s*: \w+<\s*5,\s*"[rR]?)5"`, `${1}4"`)},
	{"duplicate-dwarf-number", "number two alike", inTD(registersTD, `DwarfRegNum<\[5\]>`, "DwarfRegNum<[4]>")},
	{"bad-subregister-index", "move one far out", inTD(registersTD, `(\n\s*def \w+\s*: SubRegIndex<\d+)>`, "$1, 4096>")},
	{"unmarked-return", "drop every isReturn", withoutFlag("isReturn", `(?i)\[\(\w*ret\w*\)\]`)},
	{"unmarked-branch", "clear isTerminator", func(b *model.Backend) *Mutant {
		return inEvery(b, instructionsTD, `(\n\s*let (?:isBarrier *= *1, *)?isBranch *= *1,(?: *isBarrier *= *1,)? *isTerminator *= *)1`,
			"${1}0")
	}},
	{"unmarked-call", "drop every isCall", withoutFlag("isCall", `(?i)\(\w*(call|link) \w+:`)},
	{"missing-barrier", "drop every isBarrier", withoutFlag("isBarrier", `\(br bb:`)},
	{"conditional-barrier", "make every branch one", func(b *model.Backend) *Mutant {
		conditional := ReplaceIn(b, instructionsTD, `(?i)\(\w*br\w*(cc|cond) `, "") != nil
		return when(conditional, inEvery(b, "*.td", `(\n\s*let )(isBranch *= *1,(?: *(?:isTerminator|hasDelaySlot) *= *1,?)+\s*in)`,
			"${1}isBarrier = 1, $2"))
	}},
	{"link-register-not-clobbered", "drop it from Defs", func(b *model.Backend) *Mutant {
		isSaved := ReplaceIn(b, conventionsTD, `CalleeSavedRegs<[^>]*\b(RA|LR)\b`, "") != nil
		return when(isSaved, inEvery(b, "*Instr*.td", `Defs\s*= \[(RA|LR)\]`, "Defs = []<Register>"))
	}},
	{"no-stack-fallback", "drop the stack", func(b *model.Backend) *Mutant {
		direct := ReplaceIn(b, "*ISelLowering.cpp", `AnalyzeFormalArguments\(\w+, CC_\w+\)`, "") != nil
		custom := ReplaceIn(b, conventionsTD, `CCCustom<|CustomCallingConv`, "") != nil
		direct = direct && ReplaceIn(b, conventionsTD, `def CC_[^;]*CCAssignToReg`, "") != nil
		return when(direct && !custom, inEvery(b, conventionsTD, `CCAssignToStack<[^>]*>`, "CCIfInReg<CCPromoteToType<i32>>"))
	}},
	{"result-register-callee-saved", "save it", func(b *model.Backend) *Mutant {
		for _, path := range Glob(b, conventionsTD) {
			file, err := b.FS.Read(path)
			if err != nil || ReplaceIn(b, "*RegisterInfo.cpp", `\n  return \w+_SaveList;`, "") == nil {
				return nil
			}
			if result := firstResultRegister.FindStringSubmatch(file.Text); result != nil {
				return ReplaceAll(b, path, `(CalleeSavedRegs<\s*)(\([^>]*)>`, "$1(add "+result[1]+", $2)>")
			}
		}
		return nil
	}},
}

// placedField matches the let that puts a register into Inst: what precedes it, the two ends, and the name.
const placedField = `(\n\s*)let Inst\{(\d+) ?- ?(\d+)\}\s*= ([rR][a-z]\d?);`

var firstResultRegister = regexp.MustCompile(`def RetCC\w*\s*: CallingConv<\[[^;]*?CCIfType<\[[\w, ]+\],\s*CCAssignToReg<\[(\w+)`)

// inTD makes a mistake whose finding may be in any file, since a class passes it on.
func inTD(glob, pattern, template string) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant {
		return when(runs(b, "gen-register-info"), replaceInOwn(b, glob, pattern, template).ExpectIn(""))
	}
}

// replaceInOwn prefers the file that is named after the backend to those of its extensions.
func replaceInOwn(b *model.Backend, glob, pattern, template string) *Mutant {
	if mutant := ReplaceIn(b, b.Name+strings.TrimPrefix(glob, "*"), pattern, template); mutant != nil {
		return mutant
	}
	return ReplaceIn(b, glob, pattern, template)
}

// generated is inTD for a mistake that matters only when a generator runs.
func generated(generator, glob, pattern, template string) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant { return when(runs(b, generator), inTD(glob, pattern, template)(b)) }
}

// encoded makes a mistake at every match, since the first may be in a format that nothing uses.
func encoded(glob, pattern, template string) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant {
		return when(encodes(b), inEvery(b, glob, pattern, template))
	}
}

// encodes reports whether the generated encoder is used, so that encodings matter.
func encodes(b *model.Backend) bool {
	return runs(b, "gen-emitter") && matchesIn(b, "**/*.cpp", `getBinaryCodeForInstr\(`)
}

// selected puts text before the def whose pattern starts with a node.
func selected(node, text string) func(*model.Backend) *Mutant {
	return generated("gen-dag-isel", instructionsTD, `(\n\s*)(def \w+\s*:[^;{]*\[\(`+node+`)`, "${1}"+text+"$2")
}

// withoutFlag clears a flag everywhere, in a backend that has a pattern for such an instruction.
func withoutFlag(flag, pattern string) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant {
		return when(ReplaceIn(b, instructionsTD, pattern, "") != nil, inEvery(b, "*.td", flag+`\s*=\s*(1|true)`, flag+" = 0"))
	}
}

// inEvery is inEach for a backend that runs TableGen, with the finding in any file.
func inEvery(b *model.Backend, glob, pattern, template string) *Mutant {
	return when(runs(b, "gen-instr-info"), inEach(b, glob, pattern, template).ExpectIn(""))
}

func runs(b *model.Backend, generator string) bool {
	return holds(b, b.Path("CMakeLists.txt"), "-"+generator)
}

func lexes(b *model.Backend, word string) bool {
	return holds(b, b.LLVM.Path("lib/TableGen/TGLexer.cpp"), `"`+word+`"`)
}

func when(applies bool, mutant *Mutant) *Mutant {
	if !applies {
		return nil
	}
	return mutant
}

// decodes is encodes for the decoder.
func decodes(b *model.Backend) bool {
	return runs(b, "gen-disassembler") && matchesIn(b, "**/*.cpp", `decodeInstruction\(`)
}
