package oracle

import (
	"backendlint/evidence/fixture"
	"backendlint/rules"
)

func conflict(ours, theirs string) string {
	return "\n<<<<<<< HEAD\n" + ours + "\n=======\n" + theirs + "\n>>>>>>> upstream\n"
}

// renamedCode gives every library and initializer another name.
func renamedCode() []fixture.Edit {
	var list []fixture.Edit
	for _, file := range []string{
		"TargetInfo/MyISATargetInfo.cpp", "MyISATargetMachine.cpp", "MyISAAsmPrinter.cpp", "MCTargetDesc/MyISAMCTargetDesc.cpp",
		"AsmParser/MyISAAsmParser.cpp", "Disassembler/MyISADisassembler.cpp",
	} {
		list = append(list, replaceAll(file, "MyISA", "Other"))
	}
	for _, folder := range []string{".", "TargetInfo", "MCTargetDesc", "AsmParser", "Disassembler"} {
		list = append(list, replaceAll(folder+"/CMakeLists.txt", "MyISA", "Other"))
	}
	return list
}

var _ = register("files", []Fault{
	{
		Name:  "conflict-in-cxx",
		Edits: edits(replace(asmInfoSource, "CodePointerSize = 4;", conflict("CodePointerSize = 4;", "CodePointerSize = 8;"))),
		Want:  want("merge-conflict", asmInfoSource, "<<<<<<<"),
	},
	{
		Name:  "conflict-in-tablegen",
		Edits: edits(replace("MyISAInstrFormats.td", "let Size = 4;", conflict("let Size = 4;", "let Size = 2;"))),
		Want:  want("merge-conflict", "MyISAInstrFormats.td", "<<<<<<<"),
		Stage: rules.TableGen,
	},
	{
		Name:  "conflict-in-cmake",
		Edits: edits(replace("CMakeLists.txt", "add_subdirectory(TargetInfo)", conflict("add_subdirectory(TargetInfo)", ""))),
		Want:  want("merge-conflict", "CMakeLists.txt", "<<<<<<<"),
		Stage: rules.Configure,
	},
	{
		Name:   "code-of-another-name",
		Edits:  renamedCode(),
		Want:   want("misnamed-folder", "CMakeLists.txt", "add_llvm_component_group"),
		InTree: "llvm_expand_pseudo_components",
	},
	{
		Name:  "heading-underlined-in-a-comment",
		Edits: edits(replace(asmInfoSource, "CodePointerSize = 4;", "/*\nPointer\n=======\n*/\nCodePointerSize = 4;")),
	},
})
