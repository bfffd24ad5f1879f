package cxx

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/rules"
)

var omittedInitializer = &rules.Rule{
	ID:    "omitted-initializer",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A constructor leaves out a field that cannot be made without arguments",
		Finds: "A field that is a reference, or whose class has no default constructor, and that has no initializer in the class " +
			"or in a constructor's list. A port meets it when the `InstrInfo` comes to need the subtarget.",
		Stage:       rules.Compile,
		Consequence: "The constructor fails to compile.",
		Says: []string{
			"no matching function for call to", "uninitialized reference member", "must explicitly initialize the member",
			"must explicitly initialize the reference member",
		},
		Cure: "Add the field to the constructor's initializer list.",
		Example: rules.Example{
			File: "MyISASubtarget.cpp",
			Bad:  "(CPU, FS)) {}",
			Good: "(CPU, FS)), TLInfo(TM, *this) {}",
		},
	},
	Run: func(pass *rules.Pass) error {
		p := cxx.Of(pass.Backend)
		for _, constructor := range compiledConstructors(pass) {
			class := p.ClassOf(constructor.Decl)
			isField := func(call *cppscan.Node) bool {
				return p.ObjectOf(call.Child(0)) != nil && p.Constructs(call).Class() != class
			}
			// One that delegates, or names what is no member, says nothing of its fields.
			if !class.IsOwn() || class.IsForward() || slices.ContainsFunc(constructor.Initializers,
				func(call *cppscan.Node) bool { return !isField(call) }) ||
				cppscan.TokenAfter(class.Decl.Span.Before()).Text() == "union" {
				continue
			}
			for _, member := range class.Decl.Members {
				if member.Kind != cppscan.VariableDecl || member.Is(cppscan.Static) || member.File.IsConditional(member.Span) {
					continue
				}
				for _, field := range member.Variables() {
					if finding := checkOmitted(p, constructor, field); finding != nil {
						pass.Report(*finding)
					}
				}
			}
		}
		return nil
	},
}

func checkOmitted(p *cxx.Program, constructor *cppscan.Function, field *cppscan.Node) *diag.Finding {
	name, t := field.Ident(), p.TypeOf(field)
	if len(field.Children) > 0 || t == nil || t.Pointers > 0 && !t.Ref ||
		slices.ContainsFunc(constructor.Initializers, func(call *cppscan.Node) bool { return call.Ident() == name }) {
		return nil
	}
	why, help := "it is a reference", "add "+name+"(…) to the initializer list"
	if !t.Ref {
		takes := constructorsOf(t.Class())
		if len(takes) == 0 || slices.ContainsFunc(takes, func(o *cxx.Object) bool { return o.Takes(0) || o.Scope != t.Class() }) ||
			!t.Class().IsOwn() && p.Unseen(constructor.File) != nil {
			return nil
		}
		why, help = t.Name+" has no default constructor", "add it to the initializer list, as"+listOverloads(name, takes)
	}
	return &diag.Finding{
		Subject:     constructor.Name + ": " + name,
		Message:     "a constructor of " + constructor.Name + " leaves out " + name + ", and " + why,
		At:          diag.Label{Span: constructor.NameSpan},
		Related:     []diag.Label{{Span: p.ObjectOf(field).Span(), Text: "the field"}},
		Consequence: "the compiler would stop: the constructor must explicitly initialize the member '" + name + "'",
		Help:        help,
	}
}
