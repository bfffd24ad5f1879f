package startup

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

// relocModelArg is the position of the relocation model among the arguments of LLVM's constructor.
const relocModelArg = 6

// DefaultRelocModels returns the relocation models that the backend's target machines may take,
// for some triple, when the user names none.
func DefaultRelocModels(b *model.Backend) []code.Value {
	var models []code.Value
	for _, machine := range code.Of(b).Leaves(Machines(b)) {
		call, ok := BaseCall(b, machine)
		if !ok {
			continue
		}
		for _, outcome := range (code.Evaluator{Given: withNoModel}).Explore(func(path *code.Path) code.Value { return path.Eval(call.Arg(relocModelArg)) }) {
			if outcome.Value.Kind == code.Symbol && outcome.Aborts == nil {
				models = append(models, outcome.Value)
			}
		}
	}
	return models
}

// withNoModel makes the optional relocation model empty. It then differs from every model.
func withNoModel(e code.Expr, path *code.Path) (code.Value, bool) {
	if isOptionalModel(e) {
		if e.Parent != nil && e.Parent.Kind == cppscan.Binary && (e.Parent.Text == "==" || e.Parent.Text == "!=") {
			return code.Value{Kind: code.Symbol, Text: "nullopt"}, true
		}
		return code.Bool(false), true
	}
	if callee := e.Child(0); e.Kind == cppscan.Call && callee.Kind == cppscan.Member && isOptionalModel(callee.Child(0)) {
		switch e.Ident() {
		case "has_value", "hasValue":
			return code.Bool(false), true
		case "value_or", "getValueOr":
			return path.Eval(e.Arg(0)), true
		}
	}
	return code.Value{}, false
}

func isOptionalModel(e code.Expr) bool {
	args := e.ParamType().Args()
	return len(args) == 1 && args[0].Base() == "Model" && args[0].Scope() == "Reloc"
}

// GlobalLowering returns where a global becomes an address in an object file, if anywhere.
// A virtual ISA, which allocates no registers, keeps globals as names.
func GlobalLowering(b *model.Backend) (source.Span, bool) {
	c := code.Of(b)
	if c.Mentions("createTargetRegisterAllocator") {
		return source.Span{}, false
	}
	var found source.Span
	for _, word := range []string{"getTargetGlobalAddress", "G_GLOBAL_VALUE"} {
		for file, use := range c.Uses(word) {
			// A call names its callee through the same function, and takes no address.
			decl := file.DeclAt(use)
			if decl == nil || strings.Contains(decl.Name, "Call") {
				continue
			}
			if strings.Contains(decl.Name, "Global") {
				return use, true
			}
			if !found.Valid() {
				found = use
			}
		}
	}
	return found, found.Valid()
}

// SupportsPIC reports whether anything in code generation depends on the relocation model, or
// makes addresses in a way that needs none: through a GOT, or relative to the PC or to a section.
func SupportsPIC(b *model.Backend) bool {
	c := code.Of(b)
	for _, word := range []string{"isPositionIndependent", "getRelocationModel", "shouldAssumeDSOLocal", "isDSOLocal"} {
		for file := range c.Uses(word) {
			if !strings.Contains(filepath.Base(file.Source.Path), "ObjectFile") { // sections are not addresses
				return true
			}
		}
		if tableGenSays(b, word) {
			return true
		}
	}
	if slices.ContainsFunc(append(c.FunctionsUsing("FK_SecRel_8"), c.FunctionsUsing("FK_SecRel_4")...), func(f *cppscan.Function) bool {
		return slices.Contains(c.Lineage(f.Owner()), "MCCodeEmitter")
	}) {
		return true
	}
	for _, word := range []string{"getTargetGlobalAddress", "G_GLOBAL_VALUE"} {
		for _, function := range c.FunctionsUsing(word) {
			if !strings.Contains(function.Name, "Call") && isRelative(c, function) {
				return true
			}
		}
	}
	return false
}

// isRelative looks at the names in a function that lowers a global, and in the functions that use it.
func isRelative(c *code.Code, lowering *cppscan.Function) bool {
	for _, function := range append(c.FunctionsUsing(lowering.Name), lowering) {
		if function.Name == "LowerOperation" && function != lowering {
			continue
		}
		for word := range function.File.Words(function.Span) {
			name := word.Text()
			if slices.ContainsFunc([]string{"GOT", "PIC", "AUIPC", "ADRP"}, func(mark string) bool { return strings.Contains(name, mark) }) ||
				strings.Contains(strings.ReplaceAll(strings.ToLower(name), "_", ""), "pcrel") {
				return true
			}
		}
	}
	return false
}

// tableGenSays looks for a word in the C++ that .td files quote, in predicates and fragments alike.
func tableGenSays(b *model.Backend, word string) bool {
	for _, path := range b.Files() {
		if filepath.Ext(path) != ".td" {
			continue
		}
		file, err := b.FS.Read(path)
		if err != nil || !strings.Contains(file.Text, word) {
			continue
		}
		for line := range strings.Lines(file.Text) {
			if uncommented, _, _ := strings.Cut(line, "//"); strings.Contains(uncommented, word) {
				return true
			}
		}
	}
	return false
}
