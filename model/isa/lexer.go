package isa

import (
	"slices"
	"strings"

	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/td"
)

// Understands reports whether this LLVM's TableGen has a bang operator or a keyword, as
// tdscan.OperatorUse names it. Its lexer tells; an installation has none, so there only its own
// .td files do, by using the word.
func Understands(b *model.Backend, root *td.Root, word string) (bool, error) {
	lexer, err := b.LLVM.Find("lib/TableGen/TGLexer.cpp")
	if err != nil {
		uses := func(file *source.File) bool {
			whole := file.Span(0, len(file.Text))
			return !root.InUserFile(whole) && findWord(whole, word).Valid()
		}
		if slices.ContainsFunc(root.Files(), uses) {
			return true, nil
		}
		return false, err
	}
	mode, isMode := strings.CutPrefix(word, "let ")
	if isMode {
		lexer = b.LLVM.Path("lib/TableGen/TGParser.cpp")
	}
	file, err := b.FS.Read(lexer)
	if err != nil {
		return false, model.Unknownf("%s cannot be read", b.LLVM.Rel(lexer))
	}
	return strings.Contains(file.Text, `"`+strings.TrimPrefix(mode, "!")+`"`), nil
}
