package cxx

import (
	"cmp"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/names"
	"backendlint/rules"
)

var missingName = &rules.Rule{
	ID:    "missing-name",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A base class, type, scope, enumerator or method that this LLVM does not have",
		Finds: "A base class, a type, a `Scope::Name` or a called method that neither the backend nor any header of this LLVM " +
			"declares, such as `LLVMTargetMachine`, `CodeGenOpt::Level`, `Optional` or `ISD::ADDCARRY`. One finding " +
			"stands for all uses of a name. Names that TableGen or a macro could make, such as `Intrinsic::…`, are not checked, " +
			"and neither is a name that LLVM has in a header which the backend does not include.",
		Stage:       rules.Compile,
		Consequence: "Each use is a compile error. A missing base class makes every `override` in the class another.",
		Says: []string{
			"expected class-name before", "has not been declared", "does not name a type", "is not a member of",
			"was not declared in this scope", "has no member named", "invalid use of incomplete type",
		},
		Cure: "Use the name that took its place. `--fix` does, where the new name can stand wherever the old one did.",
		Example: rules.Example{
			File: "MyISATargetMachine.h",
			Bad:  "class MyISATargetMachine : public LLVMTargetMachine {",
			Good: "class MyISATargetMachine : public CodeGenTargetMachineImpl {",
		},
	},
	Run: func(pass *rules.Pass) error {
		all, err := names.Of(pass.Backend)
		if err != nil {
			return err
		}
		for _, missing := range all.Missing {
			pass.Report(nameFinding(missing))
		}
		skipAll(pass, all.Unchecked)
		return nil
	},
}

func nameFinding(missing *names.Missing) diag.Finding {
	finding := diag.Finding{
		Subject:     missing.Spelling(),
		Message:     "neither this LLVM nor the backend declares " + missing.Spelling(),
		At:          diag.Label{Span: missing.Uses[0]},
		Related:     otherUses(missing.Uses),
		Consequence: "the compiler would stop: '" + missing.Name + "' has not been declared",
		Help:        cmp.Or(missing.Hint, "see what this LLVM's own backends use in its place"),
	}
	switch {
	case missing.Kind == cppscan.MemberReference:
		finding.Message = "this LLVM has no " + missing.Spelling()
		finding.Consequence = "the compiler would stop: '" + missing.Name + "' is not a member of '" + missing.Scope + "'"
	case missing.Kind == cppscan.MethodReference:
		finding.Message = "no class of this LLVM or the backend has a method " + missing.Name
		finding.Consequence = "the compiler would stop: has no member named '" + missing.Name + "'"
	case missing.IsBase:
		finding.Message = "neither this LLVM nor the backend defines the base class " + missing.Name
		finding.Consequence = "the compiler would stop: expected class-name"
	}
	if missing.Now == "" {
		return finding
	}
	for _, use := range missing.Uses {
		finding.Fix = append(finding.Fix, diag.Edit{Span: use, Text: missing.Replacement(use)})
	}
	if missing.Header != "" {
		finding.Help += ", from " + missing.Header
		for _, place := range missing.NeedHeader {
			finding.Fix = append(finding.Fix, diag.Edit{Span: place, Text: "#include " + missing.Header + "\n"})
		}
	}
	return finding
}
