package cxx

import (
	"backendlint/internal/diag"
	"backendlint/model/headers"
	"backendlint/rules"
)

var unbalancedFile = &rules.Rule{
	ID:    "unbalanced-file",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "The braces or the #if lines of a C++ file do not pair up",
		Finds: "A brace that is never closed or closes nothing, and an `#if` or `#endif` without its partner, in a file that is " +
			"compiled. Nothing is reported where a macro, a branch of an `#if` or another file could supply the partner. " +
			"Until the file is mended, the other rules skip what it may hide.",
		Stage:       rules.Compile,
		Consequence: "The compiler fails, often far from the cause: in the next file, or at the end of the input.",
		Says:        []string{"expected '}' at end of input", "expected declaration before '}' token", "unterminated #if", "#endif without #if"},
		Cure:        "Add or remove the brace or the directive.",
		Example: rules.Example{
			File: "MyISATargetMachine.cpp",
			Bad:  "  initAsmInfo();\n",
			Good: "  initAsmInfo();\n}",
		},
	},
	Run: func(pass *rules.Pass) error {
		b := pass.Backend
		damaged, unchecked := headers.Of(b).Damaged()
		for _, damage := range damaged {
			file := b.Rel(damage.Span.File.Path)
			pass.Report(diag.Finding{
				Subject:     file,
				Message:     "in " + file + ", " + damage.What,
				At:          diag.Label{Span: damage.Span},
				Consequence: "the compiler would stop, often far from here",
				Help:        "add its partner, or remove it",
			})
		}
		skipAll(pass, unchecked)
		return nil
	},
}
