package cxx

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/rules"
)

var syntaxError = &rules.Rule{
	ID:    "syntax-error",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "C++ that does not parse",
		Finds: "A missing `;`, a parenthesis without its partner, an `else` without an `if`, a function without a result type, " +
			"a misspelt keyword or directive, an unclosed string, and two tokens that can never follow each other. " +
			"Anything else that does not parse, and an error beside a macro or an `#if`, counts as a skipped check. " +
			"The other rules do not look into a function that has a syntax error.",
		Stage:       rules.Compile,
		Consequence: "The file fails to compile.",
		Says: []string{
			"expected ';'", "expected ',' or ';' before", "expected ')'", "expected primary-expression before",
			"'else' without a previous 'if'",
			"expected unqualified-id", "expected expression", "extraneous ')' before ';'",
			"invalid preprocessing directive", "macro name must be an identifier", "missing terminating",
			"a type specifier is required for all declarations",
		},
		Cure: "Mend the line. `--fix` adds a missing `;`.",
		Example: rules.Example{
			File: "MyISARegisterInfo.cpp",
			Bad:  "Reserved.set(MyISA::R0)",
			Good: "Reserved.set(MyISA::R0);",
		},
	},
	Run: func(pass *rules.Pass) error {
		p, inDecl := cxx.Of(pass.Backend), map[string]int{}
		var last *cppscan.Decl
		decls := compiledDecls(pass)
		collect(pass.Backend, func(decl *cppscan.Decl, _ func(struct{})) { p.Code(decl) }) // parses on all cores
		var lexical []source.Span
		for _, file := range compiledFiles(pass) {
			for i, diagnosis := range file.LexicalErrors() {
				lexical = append(lexical, diagnosis.Span)
				pass.Report(lexicalFinding(fmt.Sprint(pass.Backend.Rel(file.Source.Path), " ", i+1), file, &diagnosis))
			}
		}
		for _, decl := range decls {
			diagnosis, unread := diagnose(p, decl)
			if slices.ContainsFunc(lexical, decl.Span.Contains) {
				continue
			}
			switch {
			case diagnosis != nil && (last == nil || cppscan.TokenAfter(last.Span).Start != decl.Span.Start || last.File != decl.File):
				subject := pass.Backend.Rel(decl.File.Source.Path) + ": " + decl.QualifiedName()
				if inDecl[subject]++; inDecl[subject] > 1 {
					subject += fmt.Sprint(" ", inDecl[subject])
				}
				pass.Report(syntaxFinding(subject, decl, diagnosis))
			case diagnosis == nil && unread.Valid():
				pass.Skip(model.Unreadable(unread, "this C++ could not be parsed"))
			}
			if diagnosis != nil && !decl.BodySpan.Valid() {
				last = decl // the next piece may be the rest of this one
			}
		}
		return nil
	},
}

// diagnose returns the syntax error of a declaration if that is sure, or else the place that did not parse.
func diagnose(p *cxx.Program, decl *cppscan.Decl) (*cppscan.Diagnosis, source.Span) {
	isMacro := func(word string) bool {
		return isOpaqueMacro(p, word, decl.File) || cppscan.IsMacroName(word) && isLibraryName(word) && word != "NULL" && word[0] != 'U' &&
			word[0] != 'I'
	}
	diagnosis, errs := decl.Diagnose(isMacro), decl.Errors()
	if f := decl.Function(); diagnosis == nil && f != nil && f.BodySpan.Valid() {
		if errs = p.Body(f).Errors; len(errs) > 0 {
			diagnosis = errs[0].Diagnose(isMacro)
		}
		// The branches of an #if are read one after the other, so only a ; that is missing before them all is sure.
		if diagnosis != nil && cppscan.HasDirective(f.BodySpan) &&
			(diagnosis.Insert == "" || cppscan.HasDirective(f.BodySpan.Before().To(cppscan.TokenAfter(diagnosis.Span)))) {
			diagnosis = nil
		}
	}
	if diagnosis == nil && (len(errs) == 0 || decl.Parent == nil) {
		diagnosis = lacksResult(p, decl)
	}
	if diagnosis != nil && (p.Unseen(decl.File) != nil && p.Backend.LLVM != nil || mayBorrowBrackets(p, decl.File)) {
		return nil, diagnosis.Span
	}
	if len(errs) > 0 {
		return diagnosis, errs[0].Span
	}
	return diagnosis, source.Span{}
}

// lacksResult finds a function with no result type that is not named after its class, as when the class has been renamed.
func lacksResult(p *cxx.Program, decl *cppscan.Decl) *cppscan.Diagnosis {
	if decl.Kind != cppscan.FunctionDecl || decl.Parent != nil && decl.Parent.Name == "" || decl.Is(cppscan.Friend|cppscan.Conversion) ||
		strings.TrimPrefix(decl.Name, "~") == decl.Owner() || cppscan.IsMacroName(decl.Name) || cppscan.HasDirective(decl.Span) &&
		decl.Parent != nil {
		return nil
	}
	first := cppscan.TokenAfter(decl.Span.Before())
	startsWithName := first.Start == decl.NameSpan.Start || first.Text() == string(decl.Scope) &&
		cppscan.TokenAfter(first).Text() == "::" &&
		cppscan.TokenAfter(cppscan.TokenAfter(first)).Start == decl.NameSpan.Start
	if !startsWithName && !slices.Contains([]string{"explicit", "virtual"}, cppscan.TokenBefore(decl.NameSpan).Text()) ||
		decl.Function() != nil && decl.Function().Result != "" || p.IsMacro(decl.Name, decl.File) || strings.HasPrefix(decl.Name, "_") ||
		decl.Name == "asm" {
		return nil
	}
	// The type may be a macro, a class that is defined just before, or in another branch of an #if.
	if i := slices.Index(decl.File.Decls, decl); i > 0 {
		if before := decl.File.Decls[i-1]; before.Kind == cppscan.MacroDecl || cppscan.TokenBefore(decl.Span).Text() == "}" &&
			(!before.BodySpan.Valid() || before.Parent != decl.Parent || before.Kind == cppscan.ClassDecl) {
			return nil
		}
	}
	if class := p.ClassOf(decl); decl.Scope != "" && (class == nil || class.Name == strings.TrimPrefix(decl.Name, "~")) {
		return nil
	}
	what := decl.Name + " has no result type"
	if decl.Owner() != "" {
		what += ", and its class is " + decl.Owner()
	}
	return &cppscan.Diagnosis{Span: decl.NameSpan, What: what}
}

// lexicalFinding hides the names that a lost #include or #define would have declared.
func lexicalFinding(subject string, file *cppscan.File, diagnosis *cppscan.Diagnosis) diag.Finding {
	finding := syntaxFinding(subject, nil, diagnosis)
	finding.Supersedes = []diag.Consequences{{
		Rules:  []string{missingName.ID, missingInclude.ID, unbalancedFile.ID},
		Within: diagnosis.Span.To(file.Source.Whole()),
	}}
	return finding
}

func syntaxFinding(subject string, decl *cppscan.Decl, diagnosis *cppscan.Diagnosis) diag.Finding {
	finding := diag.Finding{
		Subject:     subject,
		Message:     "syntax error: " + diagnosis.What,
		At:          diag.Label{Span: diagnosis.Span},
		Consequence: "the compiler would stop here, or a few tokens on",
		Help:        "look for a token or a line that was lost",
	}
	if diagnosis.Meant != "" {
		finding.Help = "did you mean " + diagnosis.Meant + "?"
	}
	if decl != nil && decl.Kind != cppscan.ClassDecl {
		finding.Supersedes = []diag.Consequences{{Within: decl.Span}}
	}
	if diagnosis.Insert != "" {
		finding.Consequence, finding.Help = "the compiler would stop: expected '"+diagnosis.Insert+"'", "add the "+diagnosis.Insert
		if word := diagnosis.Span.Text(); len(word) == 1 || !cppscan.IsMacroName(word) && cppscan.Spelling(word).IsIdentifier() {
			finding.Fix = []diag.Edit{{Span: diagnosis.Span.After(), Text: diagnosis.Insert}}
		}
	}
	return finding
}
