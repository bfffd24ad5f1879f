package features

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/datalayout"
)

// DataLayoutOf returns what an LLVM's data layout parser takes. Without an LLVM, that is what any takes.
func DataLayoutOf(l *model.LLVM) datalayout.Dialect {
	if l == nil {
		return datalayout.Lenient
	}
	dialect, _ := dataLayoutOf(l)
	return dialect
}

var dataLayoutOf = model.PerLLVM(func(l *model.LLVM) (datalayout.Dialect, error) {
	read := func(name string) string {
		if file, err := l.FS.Read(l.Path(name)); err == nil {
			return file.Text
		}
		return ""
	}
	// Each specification came with a member to hold it, and an installation has the header too.
	members, parser := slices.Collect(cppscan.Names(read("include/llvm/IR/DataLayout.h"))), cppscan.Strings(read("lib/IR/DataLayout.cpp"))
	has := func(member string) bool { return slices.Contains(members, member) }
	if !has("ManglingMode") {
		return datalayout.Lenient, nil
	}
	dialect := datalayout.Dialect{
		Specifiers: "eEpivfanSAms", Manglings: "eomwx", Strict: has("parsePrimitiveSpec"),
		NamedAddressSpaces: has("AddrSpaceName"), ElementAlignedVectors: has("VectorsAreElementAligned"),
	}
	for _, added := range []struct {
		member, letters string
		to              *string
	}{
		{"ProgramAddrSpace", "P", &dialect.Specifiers}, {"FunctionPtrAlign", "F", &dialect.Specifiers},
		{"DefaultGlobalsAddrSpace", "G", &dialect.Specifiers}, {"MM_XCOFF", "a", &dialect.Manglings}, {"MM_GOFF", "l", &dialect.Manglings},
		{"HasExternalState", "eu", &dialect.PointerFlags}, {"NullPtrValue", "zo", &dialect.PointerFlags},
	} {
		if has(added.member) {
			*added.to += added.letters
		}
	}
	dialect.ByteAlignedI8 = dialect.Strict || strings.Contains(parser, "i8 must be naturally aligned")
	dialect.IndexWithinPointer = dialect.Strict || strings.Contains(parser, "Index width cannot be larger")
	for _, letter := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" {
		if strings.Contains(parser, whole(string(letter))) {
			dialect.Letters += string(letter)
		}
	}
	return dialect, nil
})
