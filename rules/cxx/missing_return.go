package cxx

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/rules"
)

var missingReturn = &rules.Rule{
	ID:    "missing-return",
	Level: diag.Warning,
	Doc: rules.Doc{
		Summary: "A function with a result runs off its end",
		Finds: "A function that something calls, whose result is not `void`, and whose body is empty or ends in a plain statement " +
			"that is reached. A body that ends in an `if`, a `switch` or a loop counts only if it has no `return` at all. " +
			"A lambda counts if its result is written, it is called, and it ends in a plain statement.",
		Stage:       rules.CodeGen,
		Consequence: "The compiler only warns. llc then crashes, or runs on into whatever code follows the function.",
		Says:        []string{"no return statement in function returning non-void", "non-void function does not return a value"},
		Cure:        "Return the result. In a stub, call `llvm_unreachable`.",
		Example:     rules.Example{File: "MyISARegisterInfo.cpp", Bad: "", Good: "  return Reserved;\n"},
	},
	Run: func(pass *rules.Pass) error {
		pass.SkipPartWithoutLLVM()
		p := cxx.Of(pass.Backend)
		codes, _ := codeOfFiles(pass.Backend)
		for _, decl := range compiledDecls(pass) {
			f := decl.Function()
			if f == nil || !f.BodySpan.Valid() || f.Is(cppscan.Template) {
				continue
			}
			if !f.Is(cppscan.NoReturn) && runsOffItsEnd(p, f, f.Result, p.Body(f).Node) {
				pass.Report(lacksReturn(decl.QualifiedName(), f.NameSpan, f.Result))
			}
			for lambda := range codes[decl].ofKinds([]cppscan.Kind{cppscan.Lambda}) {
				if body := lambda.Child(len(lambda.Children) - 1); runsOffItsEnd(p, f, lambda.Type, body) {
					pass.Report(lacksReturn("a lambda in "+decl.QualifiedName(), lambda.Span.To(body.Span.Before()), lambda.Type))
				}
			}
		}
		return nil
	},
}

func lacksReturn(name string, at source.Span, result cppscan.Spelling) diag.Finding {
	return diag.Finding{
		Subject:     name,
		Message:     name + " comes to its end without returning its " + string(result),
		At:          diag.Label{Span: at},
		Consequence: "it compiles with a warning, and llc would crash when it gets there",
		Help:        "return the result, or call llvm_unreachable if the function is not written yet",
	}
}

// runsOffItsEnd reports whether something calls f, and control may come to the end of a body that owes a result: f's own, or a lambda's.
func runsOffItsEnd(p *cxx.Program, f *cppscan.Function, written cppscan.Spelling, body *cppscan.Node) bool {
	if written == "" || written == "void" {
		return false
	}
	whole := p.Body(f)
	statements := body.Children
	for len(statements) > 1 && isUndecidedAssert(p, statements[len(statements)-1]) {
		statements = statements[:len(statements)-1]
	}
	last := body.Child(max(len(statements)-1, 0))
	if last.Kind == cppscan.Return || whole.Partial || len(whole.Errors) > 0 || last.Kind == cppscan.Call && flow.Aborts(p, last) {
		return false
	}
	isPlain := last.Kind == cppscan.Call || last.Kind == cppscan.Assign || last.Kind == cppscan.Debug
	mayEndInReturn := !isPlain || cppscan.HasDirective(f.BodySpan) // under an #if, what follows a return may be the other branch
	for n := range body.All() {
		isMacro := n.Kind == cppscan.Name && n.Local == nil && n.Text != "assert" && flow.IsStatement(outermostCall(n)) &&
			(cppscan.IsMacroName(string(n.Text)) || p.IsMacro(string(n.Text), f.File))
		if isMacro || n.Kind == cppscan.Other || n.Kind == cppscan.Loop && len(n.Child(1).Children) == 0 ||
			n.Kind == cppscan.Return && mayEndInReturn {
			return false
		}
	}
	result := p.TypeNamed(written, f.Decl)
	if !result.IsKnown() || result.Is("void", "auto") && result.Pointers == 0 ||
		last.Kind == cppscan.Call && len(p.Callees(last)) == 0 || !flow.GraphOf(p.Backend).IsLive(f.Decl) {
		return false
	}
	trace := flow.Walk(p, f, flow.Options{Enter: func(callee *cppscan.Function) bool {
		return last.Kind == cppscan.Call && callee.Name == last.Ident()
	}})
	if !isPlain {
		return body == whole.Node && trace.Returns && trace.Incomplete == nil
	}
	i := slices.IndexFunc(trace.Steps, func(step *flow.Step) bool { return step.Node == last })
	return trace.Incomplete == nil && i >= 0 && !slices.ContainsFunc(trace.Steps[i:], func(step *flow.Step) bool { return step.Aborts })
}

func isUndecidedAssert(p *cxx.Program, statement *cppscan.Node) bool {
	return statement.Kind == cppscan.Call && statement.Ident() == "assert" && !flow.Aborts(p, statement)
}

// outermostCall returns the call of which a name is the callee, or else the name.
func outermostCall(name *cppscan.Node) *cppscan.Node {
	if name.Parent.Kind == cppscan.Call && name.Parent.Child(0) == name {
		return name.Parent
	}
	return name
}
