package cxx

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/cxx"
	"backendlint/rules"
)

var undefinedFunction = &rules.Rule{
	ID:    "undefined-function",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A free function is declared and used, but never defined",
		Finds: "A function that the backend declares and uses, and that no file defines. Often the definition is there, but lacks " +
			"`llvm::` or has other parameters, and so is another function. An `initialize…Pass` needs its `INITIALIZE_PASS`.",
		Stage:       rules.Link,
		Consequence: "llc fails to link.",
		Says:        []string{"undefined reference to", "undefined symbol:", "used but never defined"},
		Cure:        "Define the function in the namespace of its declaration. `--fix` adds a missing `llvm::`.",
		Example: rules.Example{
			File: "MCTargetDesc/MyISAMCCodeEmitter.cpp",
			Bad:  "*createMyISAMCCodeEmitter(",
			Good: "*llvm::createMyISAMCCodeEmitter(",
		},
	},
	Run: func(pass *rules.Pass) error {
		p, reported := cxx.Of(pass.Backend), map[string]bool{}
		for _, decl := range compiledDecls(pass) {
			if decl.Parent != nil || decl.Scope != "" || !needsDefinition(decl) || decl.Is(cppscan.ExternC) || reported[decl.Name] ||
				strings.HasPrefix(decl.Name, "operator") || decl.Function() == nil || isDefined(p, decl) {
				continue
			}
			use := linkedUse(p, decl)
			if !use.Valid() {
				continue
			}
			hidden, err := mayBeDefinedOutOfSight(p, decl)
			other := nearest(p, decl, slices.DeleteFunc(slices.Clone(p.Named(decl.Name)), func(other *cppscan.Decl) bool {
				return !other.BodySpan.Valid() || p.ClassOf(other) != nil
			}))
			isPrivate := decl.Is(cppscan.Static) || decl.Anonymous ||
				build.Of(pass.Backend).ForTree() && strings.Contains(strings.ToLower(decl.Name), strings.ToLower(pass.Backend.Name))
			switch {
			case err != nil:
				pass.Skip(err)
			case hidden:
			case other == nil && !isPrivate:
				pass.Skip(model.Unknownf("another library may define %s", decl.Name))
			default:
				reported[decl.Name] = true
				pass.Report(functionFinding(p, decl, use, other))
			}
		}
		return nil
	},
}

// isDefined reports whether a free function has a definition, or is one that LLVM declares too.
func isDefined(p *cxx.Program, function *cppscan.Decl) bool {
	for _, param := range function.Function().Params {
		if named := p.Lookup(param.Type, function); len(named) > 0 && named[0].Kind > cxx.TemplateParam {
			return true // `Option X(Value);` is a variable
		}
	}
	return slices.ContainsFunc(slices.Concat(p.Declared(function.Name), p.Named(function.Name)), func(other *cppscan.Decl) bool {
		return !p.Owns(other.File) || other.BodySpan.Valid() && p.ScopeOf(other) == p.ScopeOf(function) &&
			p.CompareSignatures(other.Function(), function.Function()) != cxx.Different
	}) || slices.ContainsFunc(p.MacroCalls(), func(call *cppscan.Decl) bool {
		return strings.HasPrefix(call.Name, "INITIALIZE_") && call.Name != "INITIALIZE_PASS_DEPENDENCY" &&
			slices.ContainsFunc(call.File.MacroArgs(call.NameSpan), func(arg source.Span) bool {
				return "initialize"+arg.Text()+"Pass" == function.Name
			})
	})
}

// functionFinding takes the difference from the definition that has the function's name, if there is one.
func functionFinding(p *cxx.Program, function *cppscan.Decl, use source.Span, other *difference) diag.Finding {
	finding := diag.Finding{
		Subject:     function.Name,
		Message:     function.Name + " is declared and used, but never defined",
		At:          diag.Label{Span: function.NameSpan},
		Related:     []diag.Label{{Span: use, Text: "used here"}},
		Consequence: "the linker would stop: undefined reference to " + function.Name,
		Help:        "write the definition",
	}
	class, isInitializer := strings.CutPrefix(strings.TrimSuffix(function.Name, "Pass"), "initialize")
	switch {
	case other == nil && isInitializer && strings.HasSuffix(function.Name, "Pass"):
		finding.Help = "define it with INITIALIZE_PASS(" + class + ", …), beside the class"
	case other == nil:
	case other.size() > 0:
		finding.Related = append(finding.Related, diag.Label{Span: other.theirs.NameSpan, Text: "this defines an overload"})
		finding.Help = "make the declaration and the definition agree" + other.sideBySide()
	default:
		definition := other.theirs.Decl
		finding.Related = append(finding.Related, diag.Label{Span: definition.NameSpan,
			Text: "this defines a function of another namespace"})
		finding.Help = "define it as " + function.Namespace + "::" + function.Name
		if definition.Namespace == "" && definition.Scope == "" && !definition.Anonymous && !definition.Is(cppscan.Static) &&
			p.Includes(definition.File, function.File) {
			finding.Fix = []diag.Edit{{Span: definition.NameSpan.Before(), Text: function.Namespace + "::"}}
		}
	}
	return finding
}
