package cxx

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/cxx"
	"backendlint/rules"
)

var wrongArgumentCount = &rules.Rule{
	ID:    "wrong-argument-count",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A call has a number of arguments that no overload takes",
		Finds: "A call of a function, a method, a lambda, a pointer such as a `CCAssignFn *`, or a macro outside functions, " +
			"or a construction, also by `make_unique` or a `Register…` template, " +
			"with too many or too few arguments. Default arguments, packs and inherited constructors count. " +
			"A variable whose class template lacks an argument is reported too. " +
			"The types of the arguments are not checked, nor is a method of an object whose type is not known.",
		Stage:       rules.Compile,
		Consequence: "Each call is a compile error.",
		Says: []string{
			"no matching function for call to", "too few arguments to function", "too many arguments to function", "no match for call to",
			"no matching member function for call to", "no matching constructor for initialization of",
			"too few template arguments for", "wrong number of template arguments",
		},
		Cure: "Pass what one of the overloads in the finding takes. `--fix` does for a few functions of LLVM's, such as `getMemcpy`.",
		Example: rules.Example{
			File: "MyISAISelLowering.cpp",
			Bad:  "StackSize, DL);\n\n  for",
			Good: "StackSize, 0, DL);\n\n  for",
		},
	},
	Run: func(pass *rules.Pass) error {
		if _, err := pass.Backend.NeedLLVM(); err != nil {
			return err
		}
		reportNodes(pass, checkArgumentCount, cppscan.Call, cppscan.New, cppscan.Var)
		for _, decl := range compiledDecls(pass) {
			if decl.Kind != cppscan.MacroDecl {
				continue
			}
			if finding := checkMacroCall(cxx.Of(pass.Backend), decl.NameSpan); finding != nil {
				pass.Report(*finding)
			}
		}
		return nil
	},
}

func checkArgumentCount(p *cxx.Program, node *cppscan.Node) *diag.Finding {
	if finding := checkTemplateArguments(p, node); finding != nil {
		return finding
	}
	if constructions := constructionsAt(p, node); len(constructions) > 0 {
		for _, c := range constructions {
			if overloads := constructorsOf(c.class); len(overloads) > 0 && c.by != nil && !takesAny(overloads, c.by) &&
				isConstructorCall(p, c) &&
				(c.class.IsOwn() || p.Unseen(node.Tree.Decl.File) == nil) {
				return countFinding(c.class.String(), node, c.by, overloads)
			}
		}
		return nil
	}
	if node.Kind != cppscan.Call || node.Is(cppscan.Initializer|cppscan.Braced) {
		return nil
	}
	callee := node.Child(0)
	if lambda := cxx.LambdaOf(callee); lambda != nil && callee.Local.Type.Base() == "auto" {
		return checkLambdaCall(p, node, lambda)
	}
	overloads := p.ObjectsOf(callee)
	if len(overloads) == 1 && overloads[0].Record.IsA("CallingConv") {
		return checkCallByType(p, node, aliasedFunction(p, "llvm::CCAssignFn", node.Tree.Decl)) // the type that TableGen gives it
	}
	if variable := p.ObjectOf(callee).Var(); variable != nil && len(node.Tree.Scoped) == 0 {
		return checkCallByType(p, node, aliasedFunction(p, variable.Type, variable.Tree.Decl))
	}
	if len(overloads) == 0 || takesAny(overloads, node) || hasUnknownCount(p, node) || p.IsMacro(node.Ident(), node.Tree.Decl.File) {
		return nil
	}
	first := overloads[0]
	if first.Scope == nil || mayHaveOtherOverloads(p, first) {
		return nil
	}
	if first.Scope.Kind == cxx.Namespace {
		// The arguments may bring in the overloads of other namespaces.
		for _, decl := range slices.Concat(p.Declared(first.Name), p.InClasses(first.Name)) {
			if (decl.Parent == nil || decl.Is(cppscan.Friend)) && decl.Kind != cppscan.ClassDecl &&
				p.Declares(decl).Takes(len(node.Args())) &&
				(callee.Text.IsIdentifier() || decl.Kind == cppscan.UsingDecl) && (decl.Scope == "" || decl.Kind == cppscan.UsingDecl) {
				return nil
			}
		}
		if hasNamesake, _ := p.MayGenerateDefinition(first); hasNamesake && !first.IsGenerated() {
			return nil
		}
		if isLibraryName(first.Name) || strings.HasPrefix(first.Name, "operator") || p.Unseen(node.Tree.Decl.File) != nil ||
			callee.Text.Scope() == "" && mayBeInherited(p, node.Tree.Decl, first.Name) {
			return nil
		}
	}
	finding := countFinding(first.String(), node, node, overloads)
	if !first.IsOwn() {
		finding.Fix = updateCall(node, overloads)
	}
	return finding
}

// checkTemplateArguments finds a variable whose class template is given too few arguments.
func checkTemplateArguments(p *cxx.Program, variable *cppscan.Node) *diag.Finding {
	if variable.Kind != cppscan.Var || !strings.Contains(string(variable.Type), "<") {
		return nil
	}
	t := p.TypeOf(variable)
	if t.Class() == nil || t.Object.Decl == nil || len(t.Written) == 0 || t.Name != variable.Type.Base() {
		return nil
	}
	required := t.Object.Decl.RequiredTemplateArgs()
	for _, other := range p.Declared(t.Name) { // any declaration may give the defaults
		if other.Is(cppscan.Template) && !other.Is(cppscan.Specialization) {
			required = min(required, other.RequiredTemplateArgs())
		}
	}
	if len(t.Written) >= required || p.Unseen(variable.Tree.Decl.File) != nil ||
		slices.ContainsFunc(t.Written, func(arg cppscan.Spelling) bool {
			_, isName := arg.Split()
			return !isName || p.IsMacro(arg.Base(), variable.Tree.Decl.File)
		}) {
		return nil
	}
	return &diag.Finding{
		Subject:     t.Name + "<>",
		Message:     fmt.Sprintf("%s is given %s, and needs %d", t.Name, diag.Plural(len(t.Written), "template argument"), required),
		At:          diag.Label{Span: cppscan.TokenAfter(variable.Span.Before())},
		Related:     []diag.Label{{Span: t.Object.Span(), Text: "declared here"}},
		Consequence: "the compiler would stop: too few template arguments for " + t.Name,
		Help:        "write " + t.Name + "<" + strings.Join(t.Object.Decl.TemplateParams()[:required], ", ") + ">",
	}
}

// changedCalls lists the functions of LLVM's that lost a parameter, or gained one for which every old caller passes the same.
var changedCalls = map[string]struct {
	oldCount, position int
	added              string // empty if the argument goes
}{
	"evaluateAsRelocatable": {3, 2, ""},
	"createELFStreamer":     {5, 4, ""},
	"isSafeToMove":          {2, 0, ""},
	"getMemcpy":             {11, 8, "/*CI=*/nullptr"},
	"getMemmove":            {10, 7, "/*CI=*/nullptr"},
}

func updateCall(call *cppscan.Node, overloads []*cxx.Object) []diag.Edit {
	change, args := changedCalls[call.Ident()], call.Args()
	takes := func(count int) bool {
		return slices.ContainsFunc(overloads, func(o *cxx.Object) bool { return o.Takes(count) })
	}
	if change.oldCount == 0 || change.oldCount != len(args) || call.Is(cppscan.Expanded) {
		return nil
	}
	arg := args[change.position].Span
	before, after := cppscan.TokenBefore(arg), cppscan.TokenAfter(arg)
	switch {
	case change.added != "" && takes(len(args)+1) && before.Text() == ",":
		return []diag.Edit{{Span: before.After(), Text: " " + change.added + ","}}
	case change.added != "" || !takes(len(args)-1) || args[change.position].Kind != cppscan.Name:
	case before.Text() == "," && after.Text() == ")":
		return []diag.Edit{{Span: before.To(arg)}}
	case before.Text() == "(" && after.Text() == ",":
		return []diag.Edit{{Span: before.After().To(cppscan.TokenAfter(after).Before())}}
	}
	return nil
}

// mayHaveOtherOverloads allows for specializations, for a `using` of what was not found, and for macros.
func mayHaveOtherOverloads(p *cxx.Program, function *cxx.Object) bool {
	scope := function.Scope
	isUsing := func(decl *cppscan.Decl) bool { return decl.Kind == cppscan.UsingDecl }
	switch {
	case function.IsGenerated() && function.Origin().Generator != "":
		return false
	case p.HasGeneratedOverload(scope, function.Name):
		return true
	case scope.Kind != cxx.Class:
		return p.MayDeclare(scope, function.Name) != nil
	}
	return scope.Decl == nil || scope.UnknownAncestor() != nil &&
		(scope.Decl.InTemplate() || slices.ContainsFunc(scope.OwnMembers(function.Name), isUsing)) ||
		len(scope.Decl.File.IncludesIn(scope.Decl.BodySpan)) > 0 && p.MayDeclare(scope, function.Name) != nil
}

func takesAny(overloads []*cxx.Object, call *cppscan.Node) bool {
	return slices.ContainsFunc(overloads, func(o *cxx.Object) bool { return o.Takes(len(call.Args())) })
}

// constructorsOf leaves out copying and moving. It returns nothing for a class whose constructors are not all known, or that
// declares none and may be an aggregate.
func constructorsOf(class *cxx.Object) []*cxx.Object {
	if class == nil || !class.IsGenerated() && (class.IsForward() || class.Decl == nil || class.Decl.File.Damage != nil ||
		class.Decl.Is(cppscan.Template) && class.UnknownAncestor() != nil || len(class.Decl.File.IncludesIn(class.Decl.BodySpan)) > 0 &&
		!class.IsOwn()) {
		return nil
	}
	inherits := slices.ContainsFunc(class.OwnMembers(class.Name), func(decl *cppscan.Decl) bool { return decl.Kind == cppscan.UsingDecl })
	if inherits && class.UnknownAncestor() != nil || !class.IsGenerated() &&
		slices.ContainsFunc(class.Decl.Members, func(decl *cppscan.Decl) bool {
			return decl.Kind == cppscan.MacroDecl || decl.Kind == cppscan.UsingDecl && decl.Name != decl.Qualifier &&
				len(class.Members(decl.Name)) != 0 &&
				class.Member(decl.Name).Kind == cxx.Class
		}) {
		return nil
	}
	constructors := slices.DeleteFunc(class.Constructors(), func(o *cxx.Object) bool {
		f := o.Function()
		return f != nil && (f.Is(cppscan.Deleted) || len(f.Params) == 1 && f.Params[0].Type.Base() == f.Name &&
			f.Params[0].Type[len(f.Params[0].Type)-1] == '&')
	})
	if !slices.ContainsFunc(constructors, func(o *cxx.Object) bool { return o.Decl == nil || !o.Decl.Is(cppscan.Defaulted) }) {
		return nil
	}
	return constructors
}

// isConstructorCall reports whether the arguments of a construction go to one of the constructors that a class declares.
func isConstructorCall(p *cxx.Program, c construction) bool {
	node, decl := c.by, c.by.Tree.Decl
	if node.Kind == cppscan.Var && !node.Is(cppscan.Direct) &&
		(len(node.Children) > 0 || node.Parent == nil || node.Is(cppscan.Parameter)) ||
		node.Kind == cppscan.Var && node.Is(cppscan.Direct) && len(node.Children) == 0 || node.Is(cppscan.Braced) {
		return false
	}
	isBase := node.Is(cppscan.Initializer) && p.ClassOf(decl) != c.class && p.TypeOf(node.Child(0)) == nil
	inherits := slices.ContainsFunc(c.class.OwnMembers(c.class.Name),
		func(decl *cppscan.Decl) bool { return decl.Kind == cppscan.UsingDecl })
	return !isBase && (!inherits || len(node.Args()) > 0) && !hasUnknownCount(p, node) && !mayCopy(p, c.class, node.Args())
}

// mayCopy reports whether a lone argument may be an object of the class.
func mayCopy(p *cxx.Program, class *cxx.Object, args []*cppscan.Node) bool {
	if len(args) != 1 {
		return false
	}
	t := p.TypeOf(args[0])
	if t.Class() == nil || t.Pointers > 0 {
		return !t.IsKnown()
	}
	return t.Class().Inherits(class) || t.Class().UnknownAncestor() != nil && t.Class().IsOwn() || t.Class().IsForward() ||
		slices.ContainsFunc(append(ancestors(t.Class()), t.Class()), func(other *cxx.Object) bool {
			return other.Decl != nil && slices.ContainsFunc(other.Decl.Members, func(member *cppscan.Decl) bool {
				return member.Is(cppscan.Conversion)
			})
		})
}

// hasUnknownCount reports whether a pack, a macro, an #if or a template's brackets could change the count of arguments.
func hasUnknownCount(p *cxx.Program, call *cppscan.Node) bool {
	return cppscan.HasDirective(call.Span) || slices.ContainsFunc(call.Args(), func(arg *cppscan.Node) bool {
		for node := range arg.All() {
			if node.Kind == cppscan.Other && (node == arg || node.CalledBy() != nil) {
				return true
			}
		}
		return arg.Kind == cppscan.Binary && arg.Text == "<" || arg.Ident() != "" && p.IsMacro(arg.Ident(), call.Tree.Decl.File) &&
			!arg.Is(cppscan.Expanded)
	})
}

// checkMacroCall counts the arguments of a macro that has one definition, and a fixed number of parameters.
func checkMacroCall(p *cxx.Program, name source.Span) *diag.Finding {
	file, definitions := p.Syntax(name.File), p.Macros(name.Text())
	if len(definitions) != 1 || !p.IsMacro(name.Text(), file) || p.Unseen(file) != nil {
		return nil
	}
	macro, args := definitions[0], file.MacroArgs(name)
	if len(macro.Params) == 0 || len(args) == 0 || len(args) == len(macro.Params) || slices.Contains(macro.Params, "__VA_ARGS__") ||
		cppscan.HasDirective(name.To(args[len(args)-1])) {
		return nil
	}
	return &diag.Finding{
		Subject:     macro.Name,
		Message:     fmt.Sprintf("the macro %s is given %s, and takes %d", macro.Name, diag.Plural(len(args), "argument"), len(macro.Params)),
		At:          diag.Label{Span: name},
		Related:     []diag.Label{{Span: macro.NameSpan, Text: "defined here"}},
		Consequence: "the compiler would stop: wrong number of arguments for the macro",
		Help:        "write " + macro.Name + "(" + strings.Join(macro.Params, ", ") + ")",
	}
}

// checkCallByType counts the arguments of a callee of which only the function type is known. That may be nil.
func checkCallByType(p *cxx.Program, call *cppscan.Node, f *cppscan.Function) *diag.Finding {
	if f == nil || f.Variadic || len(f.Params) == len(call.Args()) || hasUnknownCount(p, call) {
		return nil
	}
	return &diag.Finding{
		Subject:     call.Ident(),
		Message:     fmt.Sprintf("%s is given %s, and takes %d", call.Ident(), diag.Plural(len(call.Args()), "argument"), len(f.Params)),
		At:          diag.Label{Span: call.Child(0).Span},
		Consequence: "the compiler would stop: no matching function for call to '" + call.Ident() + "'",
		Help:        "call\n  " + call.Ident() + parameterList(f.Params),
	}
}

func checkLambdaCall(p *cxx.Program, call, lambda *cppscan.Node) *diag.Finding {
	params, required := lambda.Children[:len(lambda.Children)-1], 0
	for _, param := range params {
		written := string(cppscan.Spell(param.Span.Text()))
		if strings.Contains(written, "...") {
			return nil
		}
		if !strings.Contains(written, "=") {
			required++
		}
	}
	if given := len(call.Args()); given >= required && given <= len(params) || hasUnknownCount(p, call) {
		return nil
	}
	return &diag.Finding{
		Subject:     call.Tree.Decl.QualifiedName() + ": " + call.Ident(),
		Message:     fmt.Sprintf("%s is given %s, and takes %d", call.Ident(), diag.Plural(len(call.Args()), "argument"), len(params)),
		At:          diag.Label{Span: call.Child(0).Span},
		Related:     []diag.Label{{Span: cppscan.TokenAfter(lambda.Span.Before()), Text: "the lambda"}},
		Consequence: "the compiler would stop: no match for call to the lambda",
		Help:        "pass what the lambda takes",
	}
}

func countFinding(name string, at, call *cppscan.Node, overloads []*cxx.Object) *diag.Finding {
	span := cppscan.TokenAfter(at.Span.Before())
	if callee := at.Child(0).Span; at.Kind == cppscan.Call {
		if span = callee; strings.HasSuffix(callee.Text(), at.Ident()) {
			span.Start = span.End - len(at.Ident())
		}
	}
	return &diag.Finding{
		Subject:     name,
		Message:     fmt.Sprintf("%s is given %s, and takes %s", name, diag.Plural(len(call.Args()), "argument"), countsOf(overloads)),
		At:          diag.Label{Span: span},
		Related:     labelOverloads(overloads),
		Consequence: "the compiler would stop: no matching function for call to '" + name + "'",
		Help:        "call" + listOverloads(overloads[0].Name, overloads),
	}
}

// countsOf says how many arguments the overloads take: "1 or 3 to 5".
func countsOf(overloads []*cxx.Object) string {
	var counts []string
	for _, o := range overloads {
		if text := countOf(o.Function()); !slices.Contains(counts, text) {
			counts = append(counts, text)
		}
	}
	slices.Sort(counts)
	return strings.Join(counts, " or ")
}

func countOf(f *cppscan.Function) string {
	required := slices.IndexFunc(f.Params, func(param cppscan.Param) bool { return param.HasDefault })
	switch {
	case f.Variadic:
		return fmt.Sprint(max(len(f.Params)-1, 0), " and up")
	case required >= 0:
		return fmt.Sprint(required, " to ", len(f.Params))
	}
	return fmt.Sprint(len(f.Params))
}

func listOverloads(name string, overloads []*cxx.Object) string {
	var text strings.Builder
	for _, o := range overloads {
		if f := o.Function(); f != nil {
			text.WriteString("\n  " + name + argumentList(f.Params))
		}
	}
	return text.String()
}

func labelOverloads(overloads []*cxx.Object) []diag.Label {
	var labels []diag.Label
	for _, o := range overloads[:min(len(overloads), maxRelated)] {
		if !o.IsGenerated() && !o.Scope.IsGenerated() && o.Function() != nil {
			labels = append(labels, diag.Label{Span: o.Decl.NameSpan, Text: "takes " + countOf(o.Function())})
		}
	}
	return labels
}
