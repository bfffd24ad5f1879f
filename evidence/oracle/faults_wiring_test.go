package oracle

import (
	"slices"

	"backendlint/evidence/fixture"
	"backendlint/rules"
)

const (
	topList  = "CMakeLists.txt"
	descList = "MCTargetDesc/CMakeLists.txt"
	infoList = "TargetInfo/CMakeLists.txt"

	groupLine   = "add_llvm_component_group(MyISA)\n"
	publicLine  = "add_public_tablegen_target(MyISACommonTableGen)\n"
	callingLine = "tablegen(LLVM MyISAGenCallingConv.inc -gen-callingconv)\n"
	folderLines = "add_subdirectory(AsmParser)\nadd_subdirectory(Disassembler)\nadd_subdirectory(MCTargetDesc)\n" +
		"add_subdirectory(TargetInfo)\n"
	addToClause  = "\n  ADD_TO_COMPONENT\n  MyISA\n"
	targetOpener = "add_llvm_target(MyISACodeGen"
)

// moveBefore puts some lines of the top list before others.
func moveBefore(lines, before string) []fixture.Edit {
	return edits(replace(topList, lines, ""), replace(topList, before, lines+before))
}

// passInSubfolder has a source in a folder with no list, which LLVM does not check.
var passInSubfolder = edits(
	rename("MyISAExpandPseudo.cpp", "Passes/MyISAExpandPseudo.cpp"),
	replace(topList, "  MyISAExpandPseudo.cpp", "  Passes/MyISAExpandPseudo.cpp"),
)

var _ = register("wiring", []Fault{
	{
		Name:  "parenthesis-not-closed",
		Edits: edits(replace(topList, "-gen-dag-isel)", "-gen-dag-isel")),
		Want:  want("cmake-syntax-error", topList, "-gen-dag-isel"),
	}, {
		Name:  "if-not-closed",
		Edits: edits(replace(topList, folderLines, "if(TRUE)\n"+folderLines)),
		Want:  want("cmake-syntax-error", topList, "if(TRUE)"),
	}, {
		Name:  "cpp-comment-in-cmake",
		Edits: edits(replace(infoList, "add_llvm_component_library", "// The registry entry.\nadd_llvm_component_library")),
		Want:  want("cmake-syntax-error", infoList, "// The registry"),
	}, {
		Name:  "path-with-a-backslash",
		Edits: edits(replace(topList, folderLines, "include_directories(..\\Shared)\n"+folderLines)),
		Want:  want("cmake-syntax-error", topList, "include_directories"),
		Says:  "Invalid character escape",
	}, {
		Name:  "variable-not-closed",
		Edits: edits(replace(topList, folderLines, "include_directories(${CMAKE_CURRENT_SOURCE_DIR/MCTargetDesc)\n"+folderLines)),
		Want:  want("cmake-syntax-error", topList, "include_directories"),
		Says:  "unterminated variable reference",
	}, {
		Name:  "top-list-commented-out",
		Edits: edits(replace(topList, groupLine, "#[[\n"+groupLine), replace(topList, folderLines, folderLines+"]]\n")),
		Want:  want("missing-cmakelists", topList, ""),
	}, {
		Name:  "folder-list-commented-out",
		Edits: edits(remove(infoList), create(infoList, "# add_llvm_component_library(LLVMMyISAInfo MyISATargetInfo.cpp)\n")),
		Want:  want("missing-cmakelists", infoList, "LLVMMyISAInfo"),
		Stage: rules.Link,
	}, {
		Name: "source-added-afterwards",
		Edits: edits(replace(topList, "  MyISASubtarget.cpp\n", ""),
			replace(topList, folderLines, folderLines+"target_sources(LLVMMyISACodeGen PRIVATE MyISASubtarget.cpp)\n")),
		Want: want("unlisted-source-file", topList, "target_sources"),
	}, {
		Name:  "source-without-its-extension",
		Edits: edits(replace(topList, "MyISASubtarget.cpp", "MyISASubtarget")),
		Want:  want("unlisted-source-file", topList, "MyISASubtarget"),
	}, {
		Name:  "one-file-generated-twice",
		Edits: edits(replace(topList, callingLine, callingLine+"tablegen(LLVM MyISAGenCallingConv.inc -gen-fast-isel)\n")),
		Want:  want("duplicate-tablegen-output", topList, "-gen-fast-isel"),
	}, {
		Name:      "line-copied-from-another-backend",
		Edits:     edits(replace(topList, callingLine, callingLine+"tablegen(LLVM X86GenCallingConv.inc -gen-callingconv)\n")),
		Want:      want("misnamed-tablegen-output", topList, "X86Gen"),
		Unchanged: true,
	}, {
		Name:  "included-file-named-after-another-backend",
		Edits: edits(replace(topList, "MyISAGenCallingConv", "X86GenCallingConv")),
		Want:  want("ungenerated-include", topList, "X86Gen"),
	}, {
		Name:  "command-misspelt",
		Edits: edits(replace(topList, "add_public_tablegen_target", "add_public_tablegen_targets")),
		Want:  want("unknown-cmake-command", topList, "add_public_tablegen_targets"),
	}, {
		Name:  "keyword-taken-for-a-source",
		Edits: edits(replace(descList, "LINK_COMPONENTS", "LINK_COMPONENT")),
		Want:  want("unknown-cmake-keyword", descList, "LINK_COMPONENT"),
	}, {
		Name:  "keyword-taken-for-a-component",
		Edits: edits(replace(infoList, "ADD_TO_COMPONENT", "ADD_TO_COMPONENTS")),
		Want:  want("unknown-cmake-keyword", infoList, "ADD_TO_COMPONENTS"),
	}, {
		Name:  "list-in-the-wrong-case",
		Edits: edits(rename(descList, "MCTargetDesc/CMakelists.txt")),
		Want:  want("missing-cmakelists", "MCTargetDesc/CMakelists.txt", "add_llvm_component_library"),
	}, {
		Name:  "added-folder-has-no-list",
		Edits: edits(remove(infoList)),
		Want:  want("missing-cmakelists", topList, "add_subdirectory(TargetInfo)"),
	}, {
		Name:  "subdirectory-not-written-yet",
		Edits: edits(replace(topList, folderLines, "add_subdirectory(MCA)\n"+folderLines)),
		Want:  want("missing-subdirectory", topList, "MCA"),
	}, {
		Name:  "subdirectory-misspelt",
		Edits: edits(replace(topList, "(MCTargetDesc)", "(MCTargetDescs)")),
		Want:  want("missing-subdirectory", topList, "MCTargetDescs"),
	}, {
		Name:  "subdirectory-added-twice",
		Edits: edits(replace(topList, folderLines, folderLines+"add_subdirectory(TargetInfo) # again\n")),
		Want:  want("missing-subdirectory", topList, "again"),
	}, {
		Name:  "folder-never-added",
		Edits: edits(replace(topList, "add_subdirectory(MCTargetDesc)\n", "")),
		Want:  want("unadded-subdirectory", topList, "add_subdirectory(TargetInfo)"),
		Says:  "cannot find -lLLVMMyISADesc",
	}, {
		Name:  "source-in-another-case",
		Edits: edits(replace(topList, "MyISASubtarget.cpp", "MyISASubTarget.cpp")),
		Want:  want("missing-source-file", topList, "MyISASubTarget.cpp"),
	}, {
		Name:  "source-not-written-yet",
		Edits: edits(replace(descList, "  MyISAInstPrinter.cpp\n", "  MyISAInstPrinter.cpp\n  MyISATargetStreamer.cpp\n")),
		Want:  want("missing-source-file", descList, "MyISATargetStreamer.cpp"),
	}, {
		Name:  "source-not-listed",
		Edits: edits(replace(topList, "  MyISAFrameLowering.cpp\n", "")),
		Want:  want("unlisted-source-file", topList, targetOpener),
		Says:  "source file MyISAFrameLowering.cpp",
	}, {
		Name:  "source-of-a-subfolder-not-listed",
		Base:  passInSubfolder,
		Edits: edits(replace(topList, "  Passes/MyISAExpandPseudo.cpp\n", "")),
		Want:  want("unlisted-source-file", topList, targetOpener),
		Stage: rules.Link,
	}, {
		Name: "two-libraries-in-a-folder",
		Edits: edits(create("TargetInfo/Extra.cpp", "int myISAExtra;\n"),
			replace(infoList, "  MyISA\n  )\n", "  MyISA\n  )\nadd_llvm_component_library(LLVMMyISAExtra Extra.cpp ADD_TO_COMPONENT MyISA)\n")),
		Want: want("unlisted-source-file", infoList, "LLVMMyISAInfo"),
	}, {
		Name:  "library-prefixed-twice",
		Edits: edits(replace(topList, targetOpener, "add_llvm_target(LLVMMyISACodeGen")),
		Want:  want("misnamed-library", topList, "LLVMMyISACodeGen"),
		Stage: rules.Configure,
	}, {
		Name:  "library-named-after-its-folder",
		Edits: edits(replace(descList, "LLVMMyISADesc", "LLVMMyISAMCTargetDesc")),
		Want:  want("misnamed-library", descList, "LLVMMyISAMCTargetDesc"),
	}, {
		Name:  "plain-library-with-add-to-component",
		Edits: edits(replace(infoList, "add_llvm_component_library", "add_llvm_library")),
		Want:  want("not-a-component-library", infoList, "add_llvm_library"),
	}, {
		Name:  "plain-library",
		Edits: edits(replace(infoList, "add_llvm_component_library", "add_llvm_library"), replace(infoList, addToClause, "")),
		Want:  want("not-a-component-library", infoList, "add_llvm_library"),
		Stage: rules.Silent,
	}, {
		Name:  "no-add-to-component",
		Edits: edits(replace(topList, addToClause, "")),
		Want:  want("missing-add-to-component", topList, targetOpener),
		Stage: rules.Silent,
	}, {
		Name:  "added-to-another-component",
		Edits: edits(replace(descList, addToClause, "\n  ADD_TO_COMPONENT\n  Myisa\n")),
		Want:  want("missing-add-to-component", descList, "Myisa"),
		Says:  "could not find TARGET Myisa",
	}, {
		Name:  "no-component-group",
		Edits: edits(replace(topList, groupLine, "")),
		Want:  want("missing-add-to-component", topList, targetOpener),
	}, {
		Name:  "component-group-misnamed",
		Edits: edits(replace(topList, groupLine, "add_llvm_component_group(MYISA)\n")),
		Want:  want("missing-add-to-component", topList, "MYISA"),
	}, {
		Name:  "component-group-late",
		Edits: moveBefore(groupLine, folderLines),
		Want:  want("missing-add-to-component", topList, "add_llvm_component_group"),
	}, {
		Name:  "component-with-prefix",
		Edits: edits(replace(topList, "  SelectionDAG\n", "  LLVMSelectionDAG\n")),
		Want:  want("unknown-link-component", topList, "LLVMSelectionDAG"),
		Says:  "-lLLVMLLVMSelectionDAG",
	}, {
		Name:  "component-misspelt",
		Edits: edits(replace(topList, "  AsmPrinter\n", "  AsmPrinters\n")),
		Want:  want("unknown-link-component", topList, "AsmPrinters"),
	}, {
		Name:  "own-component-does-not-exist",
		Edits: edits(replace(descList, "  MyISAInfo\n", "  MyISAAsmPrinter\n  MyISAInfo\n")),
		Want:  want("unknown-link-component", descList, "MyISAAsmPrinter"),
	}, {
		Name:    "selection-dag-not-linked",
		Edits:   edits(replace(topList, "  SelectionDAG\n", "")),
		Want:    want("unlinked-component", topList, targetOpener),
		Variant: Variant{Shared: true},
	}, {
		Name:    "mc-not-linked-for-the-registry",
		Edits:   edits(replace(infoList, "  MC\n", "")),
		Want:    want("unlinked-component", infoList, "LLVMMyISAInfo"),
		Says:    "TargetRegistry::RegisterTarget",
		Variant: Variant{Shared: true},
	}, {
		Name:    "own-library-not-linked",
		Edits:   edits(replace(descList, "  MyISAInfo\n", "")),
		Want:    want("unlinked-component", descList, "LLVMMyISADesc"),
		Says:    "getTheMyISATarget",
		Variant: Variant{Shared: true},
	}, {
		Name:  "codegen-without-add-llvm-target",
		Edits: edits(replace(topList, targetOpener, "add_llvm_component_library(LLVMMyISACodeGen")),
		Want:  want("include-path-not-set", topList, "add_llvm_component_library"),
	}, {
		Name:  "folders-before-add-llvm-target",
		Edits: moveBefore(folderLines, targetOpener),
		Want:  want("include-path-not-set", topList, "add_subdirectory(AsmParser)"),
	}, {
		Name:  "root-not-set",
		Edits: edits(replace(topList, "set(LLVM_TARGET_DEFINITIONS MyISA.td)\n", "")),
		Want:  want("wrong-tablegen-root", topList, "MyISAGenAsmMatcher.inc"),
	}, {
		Name:  "root-does-not-exist",
		Edits: edits(replace(topList, "MyISA.td", "MyIsa.td")),
		Want:  want("wrong-tablegen-root", topList, "MyIsa.td"),
	}, {
		Name:  "root-is-a-part",
		Edits: edits(replace(topList, "MyISA.td", "MyISARegisterInfo.td")),
		Want:  want("wrong-tablegen-root", topList, "MyISARegisterInfo.td"),
	}, {
		Name:  "generator-misspelt",
		Edits: edits(replace(topList, "-gen-callingconv", "-gen-calling-conv")),
		Want:  want("unknown-tablegen-flag", topList, "-gen-calling-conv"),
	}, {
		Name:  "flag-of-an-old-llvm",
		Edits: edits(replace(topList, "-gen-emitter", "-gen-emitter -mc-emitter")),
		Want:  want("unknown-tablegen-flag", topList, "-mc-emitter"),
	}, {
		Name:  "generator-of-another-file",
		Edits: edits(replace(topList, "-gen-callingconv", "-gen-register-info")),
		Want:  want("wrong-tablegen-flag", topList, "MyISAGenCallingConv.inc"),
	}, {
		Name:  "no-tablegen-line",
		Edits: edits(replace(topList, callingLine, "")),
		Want:  want("ungenerated-include", "MyISAISelLowering.cpp", "MyISAGenCallingConv.inc"),
	}, {
		Name:  "output-misspelt",
		Edits: edits(replace(topList, "MyISAGenDAGISel.inc", "MyISAGenISelDAG.inc")),
		Want:  want("ungenerated-include", topList, "MyISAGenISelDAG.inc"),
	}, {
		Name:  "include-misspelt",
		Edits: edits(replace("MCTargetDesc/MyISAInstPrinter.cpp", "MyISAGenAsmWriter.inc", "MyISAGenASMWriter.inc")),
		Want:  want("ungenerated-include", "MCTargetDesc/MyISAInstPrinter.cpp", "MyISAGenASMWriter.inc"),
	}, {
		Name:  "no-public-tablegen-target",
		Edits: edits(replace(topList, publicLine, "")),
		Want:  want("missing-tablegen-dependency", topList, "MyISAGenSubtargetInfo.inc"),
	}, {
		Name:  "tablegen-after-the-public-target",
		Edits: moveBefore(callingLine, targetOpener),
		Want:  want("missing-tablegen-dependency", topList, "add_public_tablegen_target"),
	}, {
		Name:  "public-target-last",
		Edits: edits(replace(topList, publicLine, ""), replace(topList, folderLines, folderLines+publicLine)),
		Want:  want("missing-tablegen-dependency", topList, "add_public_tablegen_target"),
	}, {
		Name:  "dependency-on-no-target",
		Edits: edits(replace(descList, "  MyISA\n  )\n", "  MyISA\n  )\nadd_dependencies(LLVMMyISADesc MyISATableGen)\n")),
		Want:  want("missing-tablegen-dependency", descList, "MyISATableGen"),
		Stage: rules.Configure,
	}, {
		Name: "llvmbuild-holds-a-link",
		Edits: edits(replace(descList, "  MyISAInfo\n", ""), create("MCTargetDesc/LLVMBuild.txt",
			"[component_0]\ntype = Library\nname = MyISADesc\nparent = MyISA\nrequired_libraries = MC MyISAInfo Support\n")),
		Want:    want("stale-llvmbuild", "MCTargetDesc/LLVMBuild.txt", "MyISAInfo"),
		Variant: Variant{Shared: true},
	}, {
		Name:  "llvmbuild-left-over",
		Edits: edits(create("LLVMBuild.txt", "[common]\nsubdirectories = Nowhere\n")),
		Want:  want("stale-llvmbuild", "LLVMBuild.txt", "[common]"),
		Stage: rules.Silent, Unchanged: true,
	}, {
		Name:   "target-in-no-list",
		Edits:  edits(replace("../../../CMakeLists.txt", "  MyISA\n", "")),
		Want:   want("unlisted-target", "../../../CMakeLists.txt", "LLVM_ALL_TARGETS"),
		InTree: "the loop over LLVM_TARGETS_TO_BUILD in llvm/CMakeLists.txt",
	}, {
		Name:   "target-listed-in-another-case",
		Edits:  edits(replace("../../../CMakeLists.txt", "  MyISA\n", "  MYISA\n")),
		Want:   want("unlisted-target", "../../../CMakeLists.txt", "MYISA"),
		InTree: "the loop over LLVM_TARGETS_TO_BUILD in llvm/lib/Target/CMakeLists.txt",
	}, {
		Name: "printer-includes-codegen",
		Edits: edits(replace("MCTargetDesc/MyISAInstPrinter.cpp", "#include \"MyISAMCTargetDesc.h\"\n",
			"#include \"MyISAMCTargetDesc.h\"\n#include \"llvm/CodeGen/Register.h\"\n")),
		Want:      want("mc-includes-codegen", "MCTargetDesc/MyISAInstPrinter.cpp", "llvm/CodeGen/Register.h"),
		Unchanged: true,
	},

	// Other correct ways to write the same build.
	{
		Name:  "one-tablegen-line-twice",
		Edits: edits(replace(topList, callingLine, callingLine+callingLine)),
	}, {
		Name: "sources-in-the-cache",
		Edits: edits(replace(topList, "  MyISASubtarget.cpp\n  MyISATargetMachine.cpp\n", "  ${more}\n"), replace(topList, targetOpener,
			"set(more MyISASubtarget.cpp CACHE INTERNAL \"\")\nset(more ${more} MyISATargetMachine.cpp CACHE STRING \"\" FORCE)\n"+targetOpener)),
	}, {
		Name: "a-line-for-an-older-llvm",
		Edits: edits(replace(topList, publicLine,
			"if(LLVM_VERSION_MAJOR LESS 12)\n  tablegen(LLVM MyISAGenIntrinsics.inc -gen-tgt-intrinsic)\nendif()\n"+publicLine)),
	}, {
		Name: "include-path-in-flags",
		Edits: slices.Concat(moveBefore(folderLines, targetOpener), edits(replace(topList, publicLine,
			publicLine+"string(APPEND CMAKE_CXX_FLAGS \" -I${CMAKE_CURRENT_SOURCE_DIR} -I${CMAKE_CURRENT_BINARY_DIR}\")\n"))),
	}, {
		Name: "source-of-a-subfolder-added-afterwards",
		Base: passInSubfolder,
		Edits: edits(replace(topList, "  Passes/MyISAExpandPseudo.cpp\n", ""),
			replace(topList, folderLines, folderLines+"target_sources(LLVMMyISACodeGen PRIVATE Passes/MyISAExpandPseudo.cpp)\n")),
	}, {
		Name: "sources-by-glob",
		Edits: edits(replace(infoList, "add_llvm_component_library(LLVMMyISAInfo\n  MyISATargetInfo.cpp",
			"file(GLOB found CONFIGURE_DEPENDS *.cpp)\nadd_llvm_component_library(LLVMMyISAInfo\n  ${found}")),
	}, {
		Name: "tablegen-through-a-macro",
		Edits: edits(replace(topList, callingLine, `macro(generate kind flag)
  string(TOLOWER "${flag}" lower)
  tablegen(LLVM MyISAGen${kind}.inc -gen-${lower})
endmacro()
foreach(kind IN ITEMS CallingConv)
  generate(${kind} ${kind})
endforeach()
`)),
	}, {
		Name: "library-through-a-function",
		Edits: edits(create("cmake/Part.cmake", `function(add_part name)
  cmake_parse_arguments(PART "" "" "LINK_COMPONENTS" ${ARGN})
  add_llvm_component_library(${name} ${PART_UNPARSED_ARGUMENTS}
    LINK_COMPONENTS ${PART_LINK_COMPONENTS} ADD_TO_COMPONENT MyISA)
endfunction()
`), replace(topList, folderLines, "include(cmake/Part.cmake)\n"+folderLines),
			replace(infoList, "add_llvm_component_library", "add_part"), replace(infoList, addToClause, "")),
	}, {
		Name: "components-in-a-variable-and-in-lower-case",
		Edits: edits(replace(infoList, "  LINK_COMPONENTS\n  MC\n  Support\n", ""),
			replace(infoList, "add_llvm_component_library", "set(LLVM_LINK_COMPONENTS mc support)\nADD_LLVM_COMPONENT_LIBRARY ")),
	}, {
		Name: "optional-and-hidden-sources",
		Edits: edits(create("Draft.cpp", "int draft;\n"), create(".#Backup.cpp", "int backup;\n"),
			replace(topList, targetOpener, "set(LLVM_OPTIONAL_SOURCES Draft.cpp)\n"+targetOpener)),
	}, {
		Name: "source-under-an-option",
		Edits: edits(replace(topList, "  MyISAExpandPseudo.cpp\n", "  ${passes}\n"),
			replace(topList, targetOpener, "option(MYISA_PASSES \"\" ON)\nif(MYISA_PASSES)\n  list(APPEND passes MyISAExpandPseudo.cpp)\n"+
				"endif()\n"+targetOpener)),
	}, {
		Name:  "source-in-a-subfolder",
		Edits: passInSubfolder,
	}, {
		Name: "generated-source",
		Edits: edits(replace(infoList, "add_llvm_component_library(LLVMMyISAInfo\n",
			"add_custom_command(OUTPUT Stamp.cpp COMMAND ${CMAKE_COMMAND} -E touch Stamp.cpp)\nadd_llvm_component_library(LLVMMyISAInfo "+
				"Stamp.cpp\n")),
	}, {
		Name: "folders-first-with-their-own-include-path",
		Edits: slices.Concat(moveBefore(folderLines, targetOpener),
			edits(replace(topList, publicLine, publicLine+"include_directories(${CMAKE_CURRENT_BINARY_DIR} .)\n"))),
	}, {
		// CodeGen waits for the generated files through Desc, which it links.
		Name:  "public-target-between-library-and-folders",
		Edits: moveBefore(publicLine, folderLines),
	}, {
		Name: "dependencies-by-hand",
		Edits: edits(replace(topList, publicLine, "add_custom_target(MyISATables DEPENDS ${TABLEGEN_OUTPUT})\n"),
			replace(topList, folderLines, folderLines+"add_dependencies(LLVMMyISADesc MyISATables)\n")),
	}, {
		Name: "brackets-quotes-and-a-bom",
		Edits: edits(replace(topList, groupLine, "\ufeff#[[ add_subdirectory(Nowhere)\n]]\nadd_llvm_component_group([=[MyISA]=])\n"),
			replace(topList, "  MyISAInstrInfo.cpp\n  MyISARegisterInfo.cpp", "  \"MyISAInstrInfo.cpp;MyISARegisterInfo.cpp\" # caf\xe9")),
	},
})
