package mutation

import (
	"path/filepath"
	"regexp"
	"strings"

	"backendlint/internal/source"
	"backendlint/model"
)

const (
	topList  = "CMakeLists.txt"
	infoList = "TargetInfo/CMakeLists.txt"
	descList = "MCTargetDesc/CMakeLists.txt"
)

// inList returns a mutation's Make for one replacement in a file. <T> stands for the target's name,
// and ^ and $ match at each line.
func inList(name, pattern, template string) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant {
		return Replace(b, b.Path(name), "(?m)"+strings.ReplaceAll(pattern, "<T>", b.Name), strings.ReplaceAll(template, "<T>", b.Name))
	}
}

// anywhere lets the finding be in any file.
func anywhere(mutate func(*model.Backend) *Mutant) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant { return mutate(b).ExpectIn("") }
}

func readsLLVMBuild(b *model.Backend) bool {
	return b.FS.IsFile(b.LLVM.Path("lib/Target/LLVMBuild.txt"))
}

// byEra picks the mutation for an LLVM that reads LLVMBuild.txt, or the one for an LLVM that does not.
func byEra(old, modern func(*model.Backend) *Mutant) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant {
		mutate := modern
		if readsLLVMBuild(b) {
			mutate = old
		}
		if mutate == nil {
			return nil
		}
		return mutate(b)
	}
}

// unlink drops a component from the library of a folder, if a source there matches use.
func unlink(folder, component, use string) func(*model.Backend) *Mutant {
	drop := func(name, key string) func(*model.Backend) *Mutant {
		return inList(folder+name, `(^\s*`+key+`(?:\s+[\w=]+)*?)\s+`+component+`\b`, "$1")
	}
	return func(b *model.Backend) *Mutant {
		if !b.InTree || ReplaceIn(b, folder+"*.cpp", use, "") == nil {
			return nil
		}
		return byEra(drop("LLVMBuild.txt", "required_libraries"), drop(topList, "LINK_COMPONENTS"))(b).ExpectIn(b.Path(folder + topList))
	}
}

// moveLine moves the first match of pattern to the end of the top list, or before the first match of before.
func moveLine(pattern, before string) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant {
		return Rewrite(b, b.Path(topList), func(text string) string {
			line := regexp.MustCompile("(?m)" + pattern).FindString(text)
			if line == "" {
				return text
			}
			text = strings.Replace(text, line, "", 1) + "\n"
			at := len(text)
			if before != "" {
				at = regexp.MustCompile("(?m)" + before).FindStringIndex(text)[0]
			}
			return text[:at] + line + "\n" + text[at:]
		})
	}
}

// sharingIncludes keeps a mutation to the backends whose MCTargetDesc relies on add_llvm_target's include path.
func sharingIncludes(mutate func(*model.Backend) *Mutant) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant {
		if ReplaceIn(b, "{.,MCTargetDesc}/"+topList, "include_directories", "") != nil ||
			ReplaceIn(b, "MCTargetDesc/*", `#include "\w+Gen\w+\.inc"`, "") == nil {
			return nil
		}
		return mutate(b)
	}
}

// including keeps a mutation to the backends whose sources include a generated file.
func including(kind string, mutate func(*model.Backend) *Mutant) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant {
		if ReplaceIn(b, "**/*.cpp", `(?m)^#include "`+b.Name+"Gen"+kind+`\.inc"`, "") == nil {
			return nil
		}
		return mutate(b)
	}
}

func renameFile(from, to string) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant {
		file, err := b.FS.Read(b.Path(from))
		if err != nil {
			return nil
		}
		return Write(b.Path(to), file.Text).And(&Mutant{Overlay: source.Overlay{file.Path: nil}})
	}
}

// wiringMutations make the mistakes that rules/wiring finds.
var wiringMutations = []Mutation{
	{"cmake-syntax-error", "drop a parenthesis", inList(topList, `^(tablegen\(.*)\)`, "$1")},
	{"cmake-syntax-error", "leave a quotation mark open", inList(infoList, `^\s+(\w+\.cpp)`, ` "$1`)},
	{"unknown-cmake-command", "misspell add_subdirectory", inList(topList, `^add_subdirectory`, "add_subdirectroy")},
	{"unknown-cmake-command", "use a component group too early",
		byEra(inList(topList, `^add_llvm_target`, "add_llvm_component_group(<T>)\n$0"), nil)},
	{"unknown-cmake-keyword", "misspell LINK_COMPONENTS", inList(topList, `^\s*LINK_COMPONENTS`, "  LINK_COMPONENT")},
	{"unknown-cmake-keyword", "use ADD_TO_COMPONENT too early", byEra(inList(infoList, `^\s+\w+\.cpp`, "$0 ADD_TO_COMPONENT <T>"), nil)},

	{"missing-cmakelists", "change the case of the name", renameFile(descList, "MCTargetDesc/CMakelists.txt")},
	{"missing-cmakelists", "delete TargetInfo's", func(b *model.Backend) *Mutant { return Delete(b, b.Path(infoList)) }},
	{"missing-cmakelists", "delete the top one", func(b *model.Backend) *Mutant { return Delete(b, b.Path(topList)) }},
	{"missing-cmakelists", "comment the top one out", inList(topList, `(?s)\A.*\z`, "#[==[\n$0\n]==]\n")},
	{"missing-subdirectory", "misspell TargetInfo", inList(topList, `^add_subdirectory\(TargetInfo`, "add_subdirectory(Targetinfo")},
	{"missing-subdirectory", "add a folder that is not there",
		inList(topList, `^add_subdirectory\(TargetInfo\)`, "$0\nadd_subdirectory(Peephole)")},
	{"unadded-subdirectory", "drop TargetInfo", inList(topList, `^add_subdirectory\(TargetInfo\)`, "")},
	{"unadded-subdirectory", "drop Disassembler", inList(topList, `^add_subdirectory\(Disassembler\)`, "")},
	{"missing-source-file", "change the case of a source", inList(topList, `^(\s+\w+)TargetMachine\.cpp`, "${1}Targetmachine.cpp")},
	{"missing-source-file", "list a source that is not there", inList(infoList, `^\s+\w+\.cpp`, "$0\n  Unwritten.cpp")},
	{"unlisted-source-file", "drop a source", inList(topList, `^\s+\w+(RegisterInfo|ISelLowering)\.cpp`, "")},
	{"unlisted-source-file", "write a source", func(b *model.Backend) *Mutant {
		if !b.FS.IsFile(b.Path(infoList)) {
			return nil
		}
		return Write(b.Path("TargetInfo/Fresh.cpp"), "int fresh;\n").ExpectIn(b.Path(infoList))
	}},

	{"misnamed-library", "drop CodeGen's capital",
		inTree("lib/Target/<T>/"+topList, `^add_llvm_target\(<T>CodeGen`, "add_llvm_target(<T>Codegen")},
	{"misnamed-library", "name Info after its folder", inTree("lib/Target/<T>/"+infoList, `LLVM<T>Info`, "LLVM<T>TargetInfo")},
	{"not-a-component-library", "use add_llvm_library", byEra(nil, inList(descList, `^add_llvm_component_library`, "add_llvm_library"))},
	{"missing-add-to-component", "drop it from CodeGen", inList(topList, `^\s*ADD_TO_COMPONENT\s+\w+`, "")},
	{"missing-add-to-component", "drop it from TargetInfo", inList(infoList, `^\s*ADD_TO_COMPONENT\s+\w+`, "")},
	{"missing-add-to-component", "name another target", inList(descList, `^(\s*ADD_TO_COMPONENT\s+)\w+`, "${1}ARM")},
	{"missing-add-to-component", "drop the group", inList(topList, `^add_llvm_component_group\(.*\)`, "")},
	{"unknown-link-component", "prefix Support", inList(topList, `^\s+Support\b`, "  LLVMSupport")},
	{"unknown-link-component", "misspell Info", inList(topList, `^\s+<T>Info\s*$`, "  <T>TargetInfo")},
	{"unlinked-component", "drop SelectionDAG", unlink("", "SelectionDAG", `public SelectionDAGISel\b`)},
	{"unlinked-component", "drop AsmPrinter", unlink("", "AsmPrinter", `RegisterAsmPrinter`)},
	{"unlinked-component", "drop CodeGen", unlink("", "CodeGen", `public TargetPassConfig\b`)},
	{"unlinked-component", "drop Desc", unlink("", "<T>Desc", `#define GET_REGINFO_TARGET_DESC`)},
	{"unlinked-component", "drop Info", unlink("", "<T>Info", `getThe\w+Target\(`)},
	{"unlinked-component", "drop MC from Desc", unlink("MCTargetDesc/", "MC", `public MC\w+`)},
	{"unlinked-component", "drop MCParser", unlink("AsmParser/", "MCParser", `public MCTargetAsmParser\b`)},
	{"unlinked-component", "drop Support", unlink("", "Support", `report_fatal_error`)},

	{"include-path-not-set", "add MCTargetDesc first", sharingIncludes(moveLine(`^add_subdirectory\(MCTargetDesc\)`, `^add_llvm_target`))},
	{"include-path-not-set", "do without add_llvm_target", sharingIncludes(byEra(
		inList(topList, `^add_llvm_target\(`, "add_llvm_library(LLVM"),
		inList(topList, `^add_llvm_target\(`, "add_llvm_component_library(LLVM")))},
	{"wrong-tablegen-root", "leave it unset", including("InstrInfo", inList(topList, `^set\(LLVM_TARGET_DEFINITIONS .*\)`, ""))},
	{"wrong-tablegen-root", "misspell it", inList(topList, `^(set\(LLVM_TARGET_DEFINITIONS \w+)\.td`, "${1}s.td")},
	{"wrong-tablegen-root", "name a part", inList(topList, `^(set\(LLVM_TARGET_DEFINITIONS <T>)\.td`, "${1}RegisterInfo.td")},
	{"unknown-tablegen-flag", "misspell a generator", inList(topList, `^(tablegen.*)-gen-subtarget`, "$1-gen-subtarget-info")},
	{"unknown-tablegen-flag", "add an option", inList(topList, `^tablegen.*-gen-instr-info`, "$0 -no-such-option")},
	{"wrong-tablegen-flag", "generate registers as instructions",
		including("InstrInfo", inList(topList, `^(tablegen.*)-gen-instr-info`, "$1-gen-register-info"))},
	{"wrong-tablegen-flag", "generate the matcher as the writer",
		including("AsmWriter", inList(topList, `^(tablegen.*)-gen-asm-writer`, "$1-gen-asm-matcher"))},
	{"duplicate-tablegen-output", "copy a line and change only its flag",
		inList(topList, `^(tablegen.*)-gen-instr-info.*`, "$0\n$1-gen-emitter)")},
	{"misnamed-tablegen-output", "copy a line of another backend",
		inList(topList, `^tablegen.*-gen-instr-info.*`, "$0\ntablegen(LLVM OtherGenFastISel.inc -gen-fast-isel)")},
	{"ungenerated-include", "drop a line", including("DAGISel", anywhere(inList(topList, `^tablegen.*GenDAGISel.*`, "")))},
	{"ungenerated-include", "misspell an output",
		including("SubtargetInfo", inList(topList, `^(tablegen.*Gen)SubtargetInfo`, "${1}Subtarget"))},
	{"missing-tablegen-dependency", "drop the target", including("InstrInfo", inList(topList, `^add_public_tablegen_target.*`, ""))},
	{"missing-tablegen-dependency", "move a line below the target",
		including("InstrInfo", moveLine(`^tablegen.*GenInstrInfo.*\)`, `^add_llvm_target`))},

	{"stale-llvmbuild", "leave one behind", byEra(nil, func(b *model.Backend) *Mutant {
		if b.FS.IsFile(b.Path("TargetInfo/LLVMBuild.txt")) {
			return nil
		}
		return Write(b.Path("TargetInfo/LLVMBuild.txt"), "[component_0]\ntype = Library\nname = "+b.Name+"Info\nrequired_libraries = Support\n")
	})},
	{"stale-llvmbuild", "delete the top one", byEra(func(b *model.Backend) *Mutant { return Delete(b, b.Path("LLVMBuild.txt")) }, nil)},
	{"stale-llvmbuild", "delete TargetInfo's",
		byEra(func(b *model.Backend) *Mutant { return Delete(b, b.Path("TargetInfo/LLVMBuild.txt")) }, nil)},
	{"stale-llvmbuild", "drop a subdirectory", byEra(inList("LLVMBuild.txt", `^(subdirectories(?:\s+[\w=]+)*?)\s+MCTargetDesc`, "$1"), nil)},
	{"stale-llvmbuild", "misname the group", byEra(inList("LLVMBuild.txt", `^name = <T>\s*$`, "name = Other"), nil)},
	{"stale-llvmbuild", "misname a library", byEra(inList("TargetInfo/LLVMBuild.txt", `^name = <T>Info`, "name = <T>TargetInfo"), nil)},
	{"stale-llvmbuild", "misname a parent", byEra(inList("LLVMBuild.txt", `^parent = <T>\b`, "parent = Other"), nil)},
	{"stale-llvmbuild", "misspell a requirement",
		byEra(inList("LLVMBuild.txt", `^(required_libraries(?:\s+[\w=]+)*?\s+)SelectionDAG`, "${1}SelectionDag"), nil)},
	{"stale-llvmbuild", "drop has_asmprinter", byEra(including("AsmWriter", inList("LLVMBuild.txt", `^has_asmprinter = 1`, "")), nil)},
	{"stale-llvmbuild", "drop the entry in lib/Target", byEra(inTree("lib/Target/LLVMBuild.txt", `^ <T>\s*$`, ""), nil)},

	{"unlisted-target", "drop it", inTree(topList, `^  <T>\s*$`, "")},
	{"mc-includes-codegen", "include MachineFunction.h in TargetInfo", func(b *model.Backend) *Mutant {
		if ReplaceIn(b, "TargetInfo/*.cpp", `#include "(\.\./)?`+b.Name+`(TargetMachine)?\.h"`, "") != nil { // it may have one already
			return nil
		}
		return ReplaceIn(b, "TargetInfo/*.cpp", `(?m)^#include .*\n`, "${0}#include \"llvm/CodeGen/MachineFunction.h\"\n")
	}},
}

// inTree is inList for a file of the tree that holds the backend.
func inTree(name, pattern, template string) func(*model.Backend) *Mutant {
	return func(b *model.Backend) *Mutant {
		rel, err := filepath.Rel(b.Dir, b.LLVM.Path(strings.ReplaceAll(name, "<T>", b.Name)))
		if err != nil || !b.InTree {
			return nil
		}
		return inList(rel, pattern, template)(b)
	}
}
