package cxx

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
)

// difference is how a function's signature departs from the one that it should have.
type difference struct {
	mine, theirs *cppscan.Function
	// extra and lacking hold the parameters that only mine has, and only theirs.
	extra, lacking []cppscan.Param
	// kept gives, for each parameter of theirs, the position of the same in mine, or -1.
	kept            []int
	isConst, result bool // these differ
}

func (d *difference) size() int { return len(d.extra) + len(d.lacking) }

// nearest returns the difference from the candidate that a function is closest to, or nil.
func nearest(p *cxx.Program, function *cppscan.Decl, candidates []*cppscan.Decl) *difference {
	var best *difference
	for _, candidate := range candidates {
		if function.Function() == nil || candidate.Function() == nil {
			continue
		}
		if d := differenceOf(p, function.Function(), candidate.Function()); best == nil || d.size() < best.size() {
			best = d
		}
	}
	return best
}

// differenceOf aligns the parameters on their longest common subsequence. Equal names break a tie.
func differenceOf(p *cxx.Program, mine, theirs *cppscan.Function) *difference {
	d := &difference{mine: mine, theirs: theirs, isConst: mine.Const != theirs.Const, result: resultConflicts(p, mine, theirs, true)}
	a, b := mine.Params, theirs.Params
	score := func(i, j int) int {
		switch {
		case p.CompareTypes(a[i].Type, mine.Decl, b[j].Type, theirs.Decl) != cxx.Same:
			return 0
		case strings.EqualFold(a[i].Name, b[j].Name):
			return len(a) + 2
		}
		return len(a) + 1
	}
	best := make([][]int, len(a)+1) // of a[i:] and b[j:]
	for i := len(a); i >= 0; i-- {
		best[i] = make([]int, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+score(i, j))
		}
	}
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch {
		case i < len(a) && j < len(b) && score(i, j) > 0 && best[i][j] == best[i+1][j+1]+score(i, j):
			d.kept, i, j = append(d.kept, i), i+1, j+1
		case j == len(b) || i < len(a) && best[i+1][j] >= best[i][j+1]:
			d.extra, i = append(d.extra, a[i]), i+1
		default:
			d.lacking, d.kept, j = append(d.lacking, b[j]), append(d.kept, -1), j+1
		}
	}
	return d
}

// resultConflicts reports whether two functions surely return different types. If covariant, one may
// return a pointer or a reference to another class.
func resultConflicts(p *cxx.Program, f, g *cppscan.Function, covariant bool) bool {
	if f.Result == "" || g.Result == "" {
		return f.Result != g.Result && !f.Is(cppscan.Conversion)
	}
	if p.CompareTypes(f.Result, f.Decl, g.Result, g.Decl) != cxx.Different {
		return false
	}
	a, b := p.TypeNamed(f.Result, f.Decl), p.TypeNamed(g.Result, g.Decl)
	return !covariant || a.Class() == nil || b.Class() == nil || a.Pointers != b.Pointers || a.Ref != b.Ref || a.Pointers == 0 && !a.Ref
}

// describe says in a few words how the user's signature departs from the other.
func (d *difference) describe() string {
	var parts []string
	if d.mine.Name != d.theirs.Name {
		parts = append(parts, "is not spelt "+d.theirs.Name)
	}
	switch {
	case len(d.extra) > 0 && len(d.lacking) > 0:
		parts = append(parts, "takes "+types(d.extra)+" in place of "+types(d.lacking))
	case len(d.extra) > 0:
		parts = append(parts, "has an extra "+types(d.extra))
	case len(d.lacking) > 0:
		parts = append(parts, "lacks "+types(d.lacking))
	}
	if d.isConst && d.mine.Const {
		parts = append(parts, "is const")
	} else if d.isConst {
		parts = append(parts, "is not const")
	}
	if d.result {
		parts = append(parts, "returns "+cmp.Or(readable(d.mine.Result), "nothing")+", not "+readable(d.theirs.Result))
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

// argumentList is parameterList for a caller, with the parameters that have defaults in square brackets.
func argumentList(params []cppscan.Param) string {
	required := slices.IndexFunc(params, func(param cppscan.Param) bool { return param.HasDefault })
	if required < 0 {
		return parameterList(params)
	}
	optional := "[" + strings.TrimSuffix(parameterList(params[required:])[1:], ")") + "])"
	if required == 0 {
		return "(" + optional
	}
	return strings.TrimSuffix(parameterList(params[:required]), ")") + ", " + optional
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
func (d *difference) mark(other string) (mine diag.Label, theirs []diag.Label) {
	mine = diag.Label{Span: d.mine.NameSpan}
	if len(d.extra) > 0 {
		mine = diag.Label{Span: d.extra[0].Span, Text: "not in " + other}
	}
	for _, param := range d.lacking[:min(len(d.lacking), maxRelated)] {
		theirs = append(theirs, diag.Label{Span: param.Span, Text: "only in " + other})
	}
	if len(theirs) == 0 {
		theirs = []diag.Label{{Span: d.theirs.NameSpan, Text: other}}
	}
	return mine, theirs
}

// sideBySide shows two signatures, one above the other.
func (d *difference) sideBySide() string {
	return "\n  yours: " + signature(d.mine) + "\n  to be: " + signature(d.theirs)
}
