package oracle

import "backendlint/rules"

func conflict(ours, theirs string) string {
	return "\n<<<<<<< HEAD\n" + ours + "\n=======\n" + theirs + "\n>>>>>>> upstream\n"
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
		Name:  "heading-underlined-in-a-comment",
		Edits: edits(replace(asmInfoSource, "CodePointerSize = 4;", "/*\nPointer\n=======\n*/\nCodePointerSize = 4;")),
	},
})
