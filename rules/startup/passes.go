package startup

import (
	"iter"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// legacyPass is a pass that INITIALIZE_PASS makes known by name.
type legacyPass struct {
	class source.Span
	// argument is its name on command lines; "" when it cannot be worked out.
	argument string
}

// initializer returns the name of the function that registers the pass.
func (l legacyPass) initializer() string { return "initialize" + l.class.Text() + "Pass" }

// macroCalls yields the arguments of each call, outside functions, of one of LLVM's macros.
func macroCalls(p *cxx.Program, names ...string) iter.Seq2[*cppscan.Decl, []source.Span] {
	return func(yield func(*cppscan.Decl, []source.Span) bool) {
		for _, file := range p.Files {
			for _, decl := range file.Decls {
				if decl.Kind == cppscan.MacroDecl && slices.Contains(names, decl.Name) {
					if args := file.MacroArgs(decl.NameSpan); len(args) > 0 && !yield(decl, args) {
						return
					}
				}
			}
		}
	}
}

// legacyPasses returns the backend's passes, those under an undecided #if aside.
func legacyPasses(p *cxx.Program) []legacyPass {
	var passes []legacyPass
	for decl, args := range macroCalls(p, "INITIALIZE_PASS", "INITIALIZE_PASS_END") {
		if len(args) > 2 && !decl.File.IsConditional(decl.Span) {
			passes = append(passes, legacyPass{args[0], stringOf(p, decl.ParseExpression(args[1]))})
		}
	}
	return passes
}

func stringOf(p *cxx.Program, node *cppscan.Node) string {
	if value := flow.Eval(p, node, flow.Options{}).One(); value.Kind == flow.String {
		return value.Text
	}
	return ""
}
