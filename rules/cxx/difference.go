package cxx

import (
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/classes"
)

// describe says in a few words how the user's signature departs from the other.
func describe(d *classes.Difference) string {
	var parts []string
	if d.Mine.Name != d.Theirs.Name {
		parts = append(parts, "is not spelt "+d.Theirs.Name)
	}
	switch {
	case len(d.Extra) > 0 && len(d.Lacking) > 0:
		parts = append(parts, "takes "+types(d.Extra)+" in place of "+types(d.Lacking))
	case len(d.Extra) > 0:
		parts = append(parts, "has an extra "+types(d.Extra))
	case len(d.Lacking) > 0:
		parts = append(parts, "lacks "+types(d.Lacking))
	}
	if d.Const && d.Mine.Const {
		parts = append(parts, "is const")
	} else if d.Const {
		parts = append(parts, "is not const")
	}
	if d.Result {
		parts = append(parts, "returns "+readable(d.Mine.Result)+", not "+readable(d.Theirs.Result))
	}
	if len(parts) == 0 {
		return "has another signature"
	}
	return strings.Join(parts, ", and ")
}

func types(params []cppscan.Param) string {
	list := make([]string, len(params))
	for i, param := range params {
		list[i] = readable(param.Type)
	}
	return "(" + strings.Join(list, ", ") + ")"
}

var spaced = strings.NewReplacer(",", ", ", "&&", " &&", "&", " &", "**", " **", "*", " *")

// readable writes a type in LLVM's style.
func readable(typ cppscan.Spelling) string { return spaced.Replace(string(typ)) }

func declare(typ cppscan.Spelling, name string) string {
	text := readable(typ)
	if strings.HasSuffix(text, "&") || strings.HasSuffix(text, "*") {
		return text + name
	}
	return strings.TrimSpace(text + " " + name)
}

func parameterList(params []cppscan.Param) string {
	list := make([]string, len(params))
	for i, param := range params {
		list[i] = declare(param.Type, param.Name)
	}
	return "(" + strings.Join(list, ", ") + ")"
}

// signature writes a method on one line, without specifiers and default arguments.
func signature(f *cppscan.Function) string {
	text := declare(f.Result, f.Name) + parameterList(f.Params)
	if f.Const {
		text += " const"
	}
	return text
}

// mark points at the first thing that differs, on the user's side and on the other.
func mark(d *classes.Difference, other string) (mine diag.Label, theirs []diag.Label) {
	mine = diag.Label{Span: d.Mine.NameSpan}
	if len(d.Extra) > 0 {
		mine = diag.Label{Span: d.Extra[0].Span, Text: "not in " + other}
	}
	for _, param := range d.Lacking[:min(len(d.Lacking), maxRelated)] {
		theirs = append(theirs, diag.Label{Span: param.Span, Text: "only in " + other})
	}
	if len(theirs) == 0 {
		theirs = []diag.Label{{Span: d.Theirs.NameSpan, Text: other}}
	}
	return mine, theirs
}

// sideBySide shows two signatures, one above the other.
func sideBySide(d *classes.Difference) string {
	return "\n  yours: " + signature(d.Mine) + "\n  to be: " + signature(d.Theirs)
}
