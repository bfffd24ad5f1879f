package startup

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

// Pass is a legacy pass that INITIALIZE_PASS makes known by name.
type Pass struct {
	Class string
	// Argument is its name on command lines; "" when it cannot be worked out.
	Argument string
	Span     source.Span // of the class's name in the macro
}

// Initializer returns the function that registers the pass.
func (p Pass) Initializer() string { return "initialize" + p.Class + "Pass" }

// Passes returns the backend's passes, those under an undecided #if aside.
func Passes(b *model.Backend) []Pass {
	passes, _ := findPasses(b)
	return passes
}

var findPasses = model.PerBackend(func(b *model.Backend) ([]Pass, error) {
	c := code.Of(b)
	var passes []Pass
	for _, macro := range []string{"INITIALIZE_PASS", "INITIALIZE_PASS_END"} {
		for file, use := range c.Uses(macro) {
			if args := file.MacroArgs(use); len(args) > 2 && file.MacroAt(use) == nil && !file.IsConditional(use) {
				passes = append(passes, Pass{Class: args[0].Text(), Argument: c.StringAt(file, args[1]), Span: args[0]})
			}
		}
	}
	return passes, nil
})

// IsInitialized reports whether anything calls the pass's initializer, another pass's dependency included.
func IsInitialized(b *model.Backend, pass Pass) bool {
	c := code.Of(b)
	for file, use := range c.Uses(pass.Initializer()) {
		if decl := file.DeclAt(use); decl == nil || decl.NameSpan != use {
			return true
		}
	}
	for file, use := range c.Uses("INITIALIZE_PASS_DEPENDENCY") {
		if args := file.MacroArgs(use); len(args) == 1 && args[0].Text() == pass.Class {
			return true
		}
	}
	return false
}

// IsInitializedAtStart reports whether an LLVMInitialize function calls the pass's initializer.
func IsInitializedAtStart(b *model.Backend, pass Pass) bool {
	return slices.ContainsFunc(Initializers(b), func(i *Initializer) bool {
		return i.Function != nil && code.Says(i.Function.Decl, pass.Initializer())
	})
}

// Options returns the place of each cl::opt's name, by that name.
func Options(b *model.Backend) map[string]source.Span {
	c := code.Of(b)
	options := map[string]source.Span{}
	for _, file := range c.Files {
		for use := range file.UsesIn("cl") {
			decl := file.DeclAt(use)
			if use.Text() != "opt" || decl == nil || decl.Kind != cppscan.FunctionDecl || use.Start > decl.NameSpan.Start || file.IsConditional(use) {
				continue
			}
			if args := file.MacroArgs(decl.NameSpan); len(args) > 0 {
				options[c.StringAt(file, args[0])] = args[0]
			}
		}
	}
	delete(options, "")
	return options
}
