package tdscan

import (
	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

// dialect is what the user's llvm-tblgen does that older ones did not. Each trait is told by a
// name that entered its Record.h no earlier. Without that header we take it to be recent.
type dialect struct {
	// resolvesLate: fields must end up resolved, !cast checks types, NAME is no field, and every
	// def of a multiclass that does not mention NAME starts with it.
	resolvesLate bool
	// refusesLeadingPaste: a value cannot start with `#`.
	refusesLeadingPaste bool
	// typesArguments: arguments are checked and converted for defm and for instances inside values,
	// not only for superclasses.
	typesArguments bool
	// countsInstanceArguments: an instance inside a value must be given those that have no default.
	countsInstanceArguments bool
	// typesInheritedArguments: typesArguments holds for the parents of a multiclass too.
	typesInheritedArguments bool
	// limitsShifts: the count of !shl, !sra and !srl must be from 0 to 63.
	limitsShifts bool
	// letRange opens the range of bits in a `let ... in`: '<' or '{', or 0 if that is not known.
	letRange byte
}

// traitsIn holds which of the names that tell a trait are in a file of C++, whose comments and strings are like TableGen's.
var traitsIn = source.Parsed(func(file *source.File) map[string]bool {
	return syntax.TokensAmong(file, "isConcrete", "FK_TemplateArg", "AssertionInfo", "ArgumentInit", "INITIALIZED", "convertKnownBitsToInt",
		"SORT", "ParseOptionalBitList")
})

func (e *evaluator) detectDialect() dialect {
	header, err := e.findFile("llvm/TableGen/Record.h")
	has := func(word string) bool { return err != nil || traitsIn(header)[word] }
	return dialect{
		resolvesLate:            has("isConcrete"),
		refusesLeadingPaste:     has("FK_TemplateArg") && !e.options.AnyVersion,
		typesArguments:          has("AssertionInfo"),
		countsInstanceArguments: has("ArgumentInit"),
		typesInheritedArguments: has("INITIALIZED"),
		limitsShifts:            has("convertKnownBitsToInt"),
		letRange:                e.detectLetRange(has("SORT")),
	}
}

// detectLetRange asks the parser of a source tree. Of an installation it is known only that the change came after !sort.
func (e *evaluator) detectLetRange(hasSort bool) byte {
	parser, err := e.findFile("../lib/TableGen/TGParser.cpp")
	switch {
	case err == nil && traitsIn(parser)["ParseOptionalBitList"], !hasSort:
		return '<'
	case err == nil:
		return '{'
	}
	return 0
}
