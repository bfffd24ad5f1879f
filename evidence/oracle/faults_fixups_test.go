package oracle

import "backendlint/rules"

var _ = register("fixups", []Fault{
	{
		Name:    "fixup-rows-swapped",
		Edits:   edits(replace(asmBackend, branchRow+jumpRow, jumpRow+branchRow)),
		Want:    want("fixup-table-mismatch", asmBackend, "fixup_myisa_jump24"),
		Variant: Variant{IR: localJumps},
	},
	{
		Name:    "fixup-row-missing",
		Edits:   edits(replace(asmBackend, jumpRow, "")),
		Want:    want("fixup-table-mismatch", asmBackend, "Infos["),
		Stage:   rules.CodeGen,
		Variant: Variant{IR: localJumps},
	},
	{
		Name:  "fixup-row-too-many",
		Edits: edits(replace(asmBackend, jumpRow, jumpRow+"      {\"fixup_myisa_got16\", 0, 16, 0},\n")),
		Want:  want("fixup-table-mismatch", asmBackend, "fixup_myisa_got16"),
		Stage: rules.Compile,
	},
	{
		Name:  "fixup-enum-from-zero",
		Edits: edits(replace(fixupKinds, "fixup_myisa_hi16 = FirstTargetFixupKind,", "fixup_myisa_hi16,")),
		Want:  want("fixup-enum-start", fixupKinds, "fixup_myisa_hi16"),
		Stage: rules.Compile,
	},
	{
		Name:  "address-with-no-relocation",
		Edits: edits(replace(objectWriter, "  case MyISA::fixup_myisa_lo16:\n    return R_MYISA_LO16;\n", "")),
		Want:  want("fixup-without-relocation", objectWriter, "::getRelocType"),
	},
	{
		Name:  "call-with-no-relocation",
		Edits: edits(replace(objectWriter, "  case MyISA::fixup_myisa_jump24:\n    return R_MYISA_JUMP24;\n", "")),
		Want:  want("fixup-without-relocation", objectWriter, "::getRelocType"),
	},

	{
		Name:  "harmless-fixup-rows-under-other-names",
		Edits: edits(replaceAll(asmBackend, "{\"fixup_myisa_", "{\"")),
	},
	{
		Name:  "harmless-local-branch-with-no-relocation",
		Edits: edits(replace(objectWriter, "  case MyISA::fixup_myisa_branch16:\n    return R_MYISA_BRANCH16;\n", "")),
	},
})
