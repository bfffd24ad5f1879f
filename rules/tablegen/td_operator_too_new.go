package tablegen

import (
	"backendlint/internal/diag"
	"backendlint/model/features"
	"backendlint/model/td"
	"backendlint/rules"
)

var tdOperatorTooNew = &rules.Rule{
	ID:    "td-operator-too-new",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A .td file uses an operator that this LLVM does not have yet",
		Finds: "A bang operator or a keyword that is missing from this LLVM's `TGLexer.cpp`. An installation has no such file," +
			" so there the answer is unknown for a word that LLVM's own .td files do not use.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says:        []string{"unknown operator"},
		Cure:        "Write the value without it, or build against a newer LLVM.",
		Example: rules.Example{
			File: conventionsFile,
			Bad:  "CCAssignToReg<!sort(r, [R1, R2], r.AsmName)>",
			Good: "CCAssignToReg<[R1, R2]>",
		},
	},
	Run: func(p *rules.Pass) error {
		roots, err := td.Roots(p.Backend)
		for _, root := range roots {
			for _, use := range root.OperatorUses() {
				// An installation has no lexer to ask, so there only its own .td files tell, by using the word.
				if known, err := features.TableGenOf(p.Backend.LLVM).HasToken(use.Name); err != nil && !root.LLVMUses(use.Name) {
					p.Skip(err)
				} else if err == nil && !known {
					p.Report(diag.Finding{
						Subject:     use.Name,
						Message:     "this LLVM's TableGen does not have `" + use.Name + "`",
						At:          diag.Label{Span: use.Span, Text: "its first use"},
						Consequence: "llvm-tblgen would stop here",
						Help:        "write this without `" + use.Name + "`, or build against a newer LLVM",
					})
				}
			}
		}
		return err
	},
}
