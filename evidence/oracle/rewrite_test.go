package oracle

import (
	"flag"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"backendlint/cppscan"
	"backendlint/evidence/fixture"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint/fix"
	"backendlint/model"
)

var rewriteSeed = flag.Uint64("seed", 1, "the seed that picks half of the functions for each rewrite")

// everyFunction is the seed that picks all, so that no rule passes by luck.
const everyFunction = 0

// A rule's answer follows from what the C++ means, so it survives any rewrite that keeps the meaning.
func TestRewritesChangeNoFinding(t *testing.T) {
	t.Run("all", func(t *testing.T) { checkRewrites(t, everyFunction) })
	t.Run("half", func(t *testing.T) { checkRewrites(t, *rewriteSeed) })
}

func checkRewrites(t *testing.T, seed uint64) {
	for _, area := range slices.Sorted(maps.Keys(table)) {
		for _, fault := range table[area] {
			t.Run(area+"/"+fault.Name, func(t *testing.T) {
				t.Parallel()
				tree := rewritten(fixture.New(t, slices.Concat(fault.Base, fault.Edits)...), fault.Name, seed)
				result, wanted, found := lintMiniature(t, tree), map[string]bool{}, map[string]bool{}
				for _, w := range fault.Want {
					wanted[w.Rule] = true
				}
				for _, finding := range result.Findings {
					if found[finding.Rule] = true; !wanted[finding.Rule] && finding.Level > diag.Note {
						t.Errorf("unexpected %s", result.describe(finding))
					}
				}
				for rule := range wanted {
					if !found[rule] {
						t.Errorf("%s is lost%s", rule, result.skipsOf(rule))
					}
				}
			})
		}
	}
}

func TestRewritesKeepTheMeaning(t *testing.T) {
	reference := fixture.New(t)
	tree := rewritten(reference, "", *rewriteSeed)
	for _, mark := range []string{"TOPIC", "Alias", "extracted", "Wrapped", misleadingMessage} {
		if !slices.ContainsFunc(slices.Collect(maps.Values(tree.Backend())), func(text string) bool { return strings.Contains(text, mark) }) {
			t.Errorf("no rewrite wrote %s", mark)
		}
	}
	checkWorks(t, require(t, toolchain), tree, Variant{})
}

// rewriter makes one kind of rewrite in some of a backend's functions.
type rewriter struct {
	random *rand.Rand
	files  []*cppscan.File
	made   int
}

func rewritten(tree fixture.Tree, name string, seed uint64) fixture.Tree {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	r := &rewriter{random: rand.New(rand.NewPCG(seed, hash.Sum64()))}
	tree = maps.Clone(tree)
	for _, rewrite := range []func(*cppscan.Function) []diag.Edit{r.rewordStrings, r.aliasTypes, r.renameLocals, r.wrapInLambda,
		r.extractHelper} {
		overlay := source.Overlay{}
		r.files = nil
		for _, path := range slices.Sorted(maps.Keys(tree)) {
			if strings.HasPrefix(path, fixture.BackendDir+"/") && (model.IsCppSource(path) || model.IsCppHeader(path)) {
				overlay.Set("/"+path, tree[path])
				r.files = append(r.files, cppscan.Scan(overlay["/"+path]))
			}
		}
		var changes []diag.Finding
		for _, file := range r.files {
			for _, decl := range file.Decls {
				if f := decl.Function(); f != nil && isPlain(f) && (seed == everyFunction || r.random.IntN(2) == 0) {
					changes = append(changes, diag.Finding{Fix: rewrite(f)})
				}
			}
		}
		changed, _ := fix.Apply(source.NewFS().With(overlay), changes)
		for path, file := range changed {
			tree[path[1:]] = file.Text
		}
	}
	return tree
}

// isPlain reports whether a function has a body that we see whole, with no macro of its own and no directive.
func isPlain(f *cppscan.Function) bool {
	if !f.BodySpan.Valid() || f.File.Damage != nil || f.Body().Partial || f.Is(cppscan.Template) || strings.Contains(f.Span.Text(), "\n#") {
		return false
	}
	for node := range f.Body().All() {
		if node.Is(cppscan.Expanded) && node.Kind != cppscan.String {
			return false
		}
	}
	return true
}

func (r *rewriter) fresh(stem string) string {
	r.made++
	return fmt.Sprintf("%s%d", stem, r.made)
}

const misleadingMessage = `"varargs, PIC, isCall or initAsmInfo"`

func (r *rewriter) rewordStrings(f *cppscan.Function) (edits []diag.Edit) {
	for text := range f.Body().OfKind(cppscan.String) {
		if callee := text.Parent.Ident(); slices.Contains([]string{"report_fatal_error", "llvm_unreachable", "reportError", "Error"}, callee) {
			edits = append(edits, diag.Edit{Span: text.Span, Text: misleadingMessage})
		}
	}
	return edits
}

func (r *rewriter) aliasTypes(f *cppscan.Function) (edits []diag.Edit) {
	for variable := range f.Body().OfKind(cppscan.Var) {
		written, block := string(variable.Type), variable.Parent
		isAlone := !slices.ContainsFunc(block.Children, func(other *cppscan.Node) bool {
			return other != variable &&
				other.Span == variable.Span
		})
		if block.Kind == cppscan.Block && isAlone && written != "auto" &&
			strings.HasPrefix(variable.Span.Text(), written+" "+string(variable.Text)) {
			alias := r.fresh("Alias")
			span := variable.Span.File.Span(variable.Span.Start, variable.Span.Start+len(written))
			edits = append(edits, diag.Edit{Span: span, Text: fmt.Sprintf("using %s = %s; %[1]s", alias, written)})
		}
	}
	return edits
}

var misleadingNames = []string{"TOPIC", "GOT_PCRel", "IsVarArg", "isCall", "RegMask", "Reserved", "SP", "Custom", "Offset"}

func (r *rewriter) renameLocals(f *cppscan.Function) (edits []diag.Edit) {
	isLocal := map[string]bool{}
	for _, param := range f.Params {
		isLocal[param.Name] = true
	}
	for variable := range f.Body().OfKind(cppscan.Var) {
		isLocal[string(variable.Text)] = true
	}
	for _, root := range append(slices.Clone(f.Initializers), f.Body().Node) {
		for node := range root.All() {
			if (node.Kind == cppscan.Name || node.Kind == cppscan.Member) && (node.Local == nil || node.Local.Kind == cppscan.LocalType) {
				for _, word := range node.Text.Tokens() {
					delete(isLocal, word)
				}
			}
			for _, word := range node.Type.Tokens() {
				delete(isLocal, word)
			}
		}
	}
	for _, param := range f.Params {
		delete(isLocal, param.Type.Base())
	}
	renamed := map[string]string{}
	for word := range f.File.Words(f.NameSpan.After().To(f.Span.After())) {
		if name := word.Text(); isLocal[name] {
			if renamed[name] == "" {
				renamed[name] = r.fresh(misleadingNames[r.random.IntN(len(misleadingNames))])
			}
			edits = append(edits, diag.Edit{Span: word, Text: renamed[name]})
		}
	}
	return edits
}

func resultOf(f *cppscan.Function) string {
	if f.Result == "" {
		return "void"
	}
	return string(f.Result)
}

func (r *rewriter) wrapInLambda(f *cppscan.Function) []diag.Edit {
	if f.Is(cppscan.Conversion) || f.Result == "auto" {
		return nil
	}
	call := "return Wrapped();"
	if f.Result == "" {
		call = "Wrapped();"
	}
	return []diag.Edit{
		{Span: f.BodySpan.Before(), Text: "{\n  auto Wrapped = [&]() -> " + resultOf(f) + " "},
		{Span: f.BodySpan.After(), Text: ";\n  " + call + "\n}"},
	}
}

// extractHelper moves the body of a free function, or of a method that is defined out of line, into a new one.
func (r *rewriter) extractHelper(f *cppscan.Function) []diag.Edit {
	var params, args []string
	for _, param := range f.Params {
		arg := param.Name
		if param.Type.Base() == "unique_ptr" || strings.HasSuffix(string(param.Type), "&&") {
			arg = "std::move(" + arg + ")"
		}
		if param.Name != "" {
			params, args = append(params, string(param.Type)+" "+param.Name), append(args, arg)
		}
	}
	name := r.fresh("extracted")
	signature, call := name+"("+strings.Join(params, ", ")+")", name+"("+strings.Join(args, ", ")+");"
	if f.Const {
		signature += " const"
	}
	if f.Result != "" {
		call = "return " + call
	}
	forwarding := diag.Edit{Span: f.BodySpan, Text: "{ " + call + " }"}
	switch class := r.classOf(f); {
	case f.Parent != nil || f.Variadic || strings.HasPrefix(f.Name, "operator") || f.Result == "auto" || isFriend(f):
	case f.Qualifier == "" || f.Qualifier == "llvm":
		helper := "static " + resultOf(f) + " " + signature + " " + f.BodySpan.Text() + "\n"
		if !f.Is(cppscan.ExternC) || strings.HasPrefix(f.Span.Text(), "extern") {
			return []diag.Edit{{Span: f.Span.Before(), Text: helper}, forwarding}
		}
	case class != nil:
		forwarding.Text += "\n" + resultOf(f) + " " + f.Qualifier + "::" + signature + " " + f.BodySpan.Text()
		end := class.BodySpan.File.Span(class.BodySpan.End-1, class.BodySpan.End-1)
		return []diag.Edit{forwarding, {Span: end, Text: "  " + resultOf(f) + " " + signature + ";\n"}}
	}
	return nil
}

// isFriend reports whether a function has access that its helper would lack.
func isFriend(f *cppscan.Function) bool {
	return slices.ContainsFunc(f.File.Decls, func(decl *cppscan.Decl) bool { return decl.Name == f.Name && decl.Is(cppscan.Friend) })
}

// classOf returns the class that declares an out-of-line method, unless the method is static.
func (r *rewriter) classOf(f *cppscan.Function) *cppscan.Class {
	for _, file := range r.files {
		for _, class := range file.Classes(f.Qualifier) {
			if members := class.MembersNamed(f.Name); file.Damage == nil && len(members) > 0 && !members[0].Is(cppscan.Static) {
				return class
			}
		}
	}
	return nil
}
