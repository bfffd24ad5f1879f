package classes

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/names"
)

// typ is a type in the parts by which it is compared.
type typ struct {
	scope, name string
	args        []typ
	isConst     bool   // of the named type
	suffix      string // *, & and the const between them
	opaque      bool   // a form that we do not take apart, such as a function's type
	from        *cppscan.Decl
}

// builtinAliases holds the aliases of the standard library that are the same on every host of LLVM.
var builtinAliases = map[string]string{
	"uint8_t": "unsigned char", "int8_t": "signed char", "uint16_t": "unsigned short", "int16_t": "short",
	"uint32_t": "unsigned", "int32_t": "int",
}

// wideIntegers holds the types of which, depending on the host, any two of one sign may be the same.
var wideIntegers = map[string]string{
	"uint64_t": "unsigned", "size_t": "unsigned", "uintptr_t": "unsigned", "unsigned long": "unsigned", "unsigned long long": "unsigned",
	"int64_t": "signed", "ssize_t": "signed", "ptrdiff_t": "signed", "intptr_t": "signed", "long": "signed", "long long": "signed",
}

// standardClasses are classes, and not aliases, of namespace std.
var standardClasses = strings.Fields("optional unique_ptr shared_ptr vector pair tuple function string map set array list")

func parseType(spelling cppscan.Spelling, from *cppscan.Decl) typ {
	t := typ{scope: spelling.Scope(), name: spelling.Base(), from: from}
	var builtin []string
	depth := 0
	for _, token := range spelling.Tokens() {
		switch {
		case token == "<":
			depth++
		case token == ">":
			depth--
		case depth > 0:
		case token == "(" || token == "." || token == "auto" || token == "volatile":
			t.opaque = true
		case token == "*" || token == "&" || token == "const" && t.suffix != "":
			t.suffix += token
		case token == "[":
			t.suffix += "*"
		case token == "const":
			t.isConst = true
		case cppscan.IsBuiltinType(token):
			builtin = append(builtin, token)
		}
	}
	if t.opaque = t.opaque || t.name == "" || strings.Contains(string(spelling), ">::"); t.opaque {
		t.name = string(spelling)
		return t
	}
	for _, arg := range spelling.Args() {
		t.args = append(t.args, parseType(arg, from))
	}
	if alias, ok := builtinAliases[t.name]; ok {
		t.scope, t.name = "", alias
	} else if len(builtin) > 0 {
		t.name = builtinName(builtin)
	}
	return t
}

// builtinName gives each built-in type one spelling.
func builtinName(words []string) string {
	sign := ""
	if slices.Contains(words, "unsigned") {
		sign = "unsigned "
	} else if slices.Contains(words, "signed") && slices.Contains(words, "char") {
		sign = "signed "
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "int" || word == "signed" || word == "unsigned" })
	if name := strings.TrimSpace(sign + strings.Join(words, " ")); name != "" {
		return name
	}
	return "int"
}

// unqualified drops the const that does not count in a signature.
func (t typ) unqualified() typ {
	t.isConst = t.isConst && t.suffix != ""
	t.suffix = strings.TrimSuffix(t.suffix, "const")
	return t
}

func (t typ) isBuiltin() bool {
	word, _, _ := strings.Cut(t.name, " ")
	return cppscan.IsBuiltinType(word) || wideIntegers[t.name] != ""
}

// compareTypes compares the types of two parameters, each as it reads in its own declaration.
func (h *hierarchy) compareTypes(a cppscan.Spelling, inA *cppscan.Decl, b cppscan.Spelling, inB *cppscan.Decl) likeness {
	if a == b {
		return same
	}
	return h.alike(parseType(a, inA), parseType(b, inB), typ.unqualified, maxAliasDepth)
}

// alike takes equal names for equal types, whatever qualifies them.
func (h *hierarchy) alike(a, b typ, adjust func(typ) typ, depth int) likeness {
	if a.name != b.name {
		var knownA, knownB bool
		a, knownA = h.expand(a)
		b, knownB = h.expand(b)
		switch sign := wideIntegers[a.name]; {
		case a.name == b.name:
		case !knownA || !knownB || depth == 0:
			return undecided
		case sign == "" || sign != wideIntegers[b.name]:
			return different
		}
	}
	if a, b = adjust(a), adjust(b); a.isConst != b.isConst || a.suffix != b.suffix {
		return different
	}
	result := same
	if len(a.args) != len(b.args) {
		result = undecided // the rest may be defaults
	}
	for i := range min(len(a.args), len(b.args)) {
		result = min(result, h.alike(a.args[i], b.args[i], func(t typ) typ { return t }, depth-1))
	}
	return result
}

// expand replaces aliases, and names that this LLVM has renamed. It reports whether the result is
// surely no alias.
func (h *hierarchy) expand(t typ) (typ, bool) {
	for range maxAliasDepth {
		if t.opaque || t.scope == "std" && !t.isBuiltin() {
			return t, slices.Contains(standardClasses, t.name)
		}
		if t.isBuiltin() {
			return t, true
		}
		decl := h.lookup(t.scope, t.name, t.from)
		var inner typ
		switch {
		case decl == nil:
			missing := h.missing(t.scope, t.name)
			if missing == nil || missing.Now == "" {
				return t, missing == nil && h.isForwardDeclared(t)
			}
			inner = parseType(cppscan.Spelling(missing.Now), nil)
			inner.args = t.args
		case decl.Kind != cppscan.AliasDecl:
			return t, true
		case decl.Is(cppscan.Template) || decl.Alias() == "":
			return t, false
		default:
			inner = parseType(decl.Alias(), decl)
		}
		if inner.suffix == "" {
			inner.isConst = inner.isConst || t.isConst
		} else if t.isConst && strings.HasSuffix(inner.suffix, "*") {
			inner.suffix += "const"
		}
		inner.suffix += t.suffix
		t = inner
	}
	return t, false
}

// isForwardDeclared reports whether the file that uses a type says that it is a class.
func (h *hierarchy) isForwardDeclared(t typ) bool {
	return t.from != nil && t.scope == "" && !isTemplateParameter(t.name, t.from) &&
		slices.ContainsFunc(t.from.File.Named(t.name), func(decl *cppscan.Decl) bool { return decl.Kind == cppscan.ForwardDecl })
}

// usesMissingType reports whether a method's signature names a type that nothing declares, which
// is a mistake of its own.
func (h *hierarchy) usesMissingType(method *cppscan.Decl) bool {
	all, err := names.Of(h.backend)
	return err == nil && slices.ContainsFunc(all.Missing, func(missing *names.Missing) bool {
		return slices.ContainsFunc(missing.Uses, func(use source.Span) bool { return method.Span.Contains(use) && !method.BodySpan.Contains(use) })
	})
}
