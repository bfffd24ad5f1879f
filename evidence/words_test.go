package evidence

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// textSearches lists the functions of the model and the rules that may search raw source text, by what for.
// None decides a finding.
var textSearches = map[string][]string{
	"to spare a file the lexer or the parser, which then decides": {
		"model.declaresTarget", "model/cxx.mayHaveInlineNode", "model/cxx.mayMake", "model/features.mayHold", "model/features.stringified",
		"model/toolchain.findDefinition", "rules/toolchain.checkDriverInclude", "rules/wiring.isDefinedIn",
	},
	"to trim a declaration that the scanner has found, before it is parsed": {"model/cxx.implemented", "model/cxx.withinBraces"},
	"to point at a finding, or to word it": {
		"model/isa.findWord", "rules/generated.isSpelt", "rules/startup.locateSpec",
	},
	"to write a fix in the style of its file": {
		"model/triple.AddEnumerators", "rules/cxx.adoptSignature", "rules/cxx.rewriteParams", "rules/cxx.wrapSelector",
		"rules/startup.joinPredicate", "rules/toolchain.checkFormatName",
	},
}

var (
	// searchesArgument matches the functions that search their arguments, and searchesFile those that search a file by themselves.
	searchesArgument = regexp.MustCompile(`^(strings|bytes)\.(Contains|Index|LastIndex|Count|Cut$|Split)|Regexp\)\.(Match|Find)|cppscan\.WholeWords$`)
	searchesFile     = regexp.MustCompile(`source\.FS\)\.Holds$`)
)

func TestNoSearchOfSourceTextDecidesAFinding(t *testing.T) {
	config := &packages.Config{Mode: packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo}
	loaded, err := packages.Load(config, "backendlint/model/...", "backendlint/rules/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages do not load: ", err)
	}
	isListed := map[string]bool{}
	for _, names := range textSearches {
		for _, name := range names {
			isListed[name] = true
		}
	}
	seen := map[string]bool{}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			for _, decl := range file.Decls {
				name := strings.TrimPrefix(pkg.PkgPath, "backendlint/") + "." + nameOf(decl)
				for _, call := range searchesIn(pkg.TypesInfo, decl) {
					if seen[name] = true; !isListed[name] {
						t.Errorf("%s: %s searches source text, comments included; ask the lexer or the model", pkg.Fset.Position(call.Pos()), name)
					}
				}
			}
		}
	}
	for name := range isListed {
		if !seen[name] {
			t.Errorf("%s no longer searches source text; take it off the list", name)
		}
	}
}

func nameOf(decl ast.Decl) string {
	if function, ok := decl.(*ast.FuncDecl); ok {
		return function.Name.Name
	}
	for node := range ast.Preorder(decl) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// searchesIn returns the calls that search the text of a source.File or a source.Span, directly or through a local.
func searchesIn(info *types.Info, decl ast.Decl) (calls []*ast.CallExpr) {
	holdsText := map[types.Object]bool{}
	var isText func(ast.Expr) bool
	isText = func(expr ast.Expr) bool {
		switch expr := expr.(type) {
		case *ast.Ident:
			return holdsText[info.ObjectOf(expr)]
		case *ast.SelectorExpr:
			return expr.Sel.Name == "Text" && info.ObjectOf(expr.Sel).Pkg().Path() == "backendlint/internal/source"
		case *ast.SliceExpr:
			return isText(expr.X)
		case *ast.CallExpr: // Text() itself, or a trimmed or lowered copy
			callee := typeutil.StaticCallee(info, expr)
			return isText(expr.Fun) || callee != nil && callee.Pkg().Path() == "strings" && slices.ContainsFunc(expr.Args, isText)
		}
		return false
	}
	for node := range ast.Preorder(decl) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for i, value := range node.Rhs {
				if name, ok := node.Lhs[i].(*ast.Ident); ok && isText(value) {
					holdsText[info.ObjectOf(name)] = true
				}
			}
		case *ast.CallExpr:
			callee := typeutil.StaticCallee(info, node)
			if callee != nil && (searchesFile.MatchString(callee.FullName()) ||
				searchesArgument.MatchString(callee.FullName()) && isText(node.Args[0])) {
				calls = append(calls, node)
			}
		}
	}
	return calls
}
