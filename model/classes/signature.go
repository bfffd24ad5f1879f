package classes

import (
	"slices"
	"strings"

	"backendlint/cppscan"
)

// likeness is the outcome of comparing two types or signatures. Greater is more alike.
type likeness int

const (
	different likeness = iota
	undecided
	same
)

// Difference is how a method's signature departs from the one that it should have.
type Difference struct {
	Mine, Theirs *cppscan.Function
	// Extra and Lacking hold the parameters that only Mine has, and only Theirs.
	Extra, Lacking []cppscan.Param
	Const, Result  bool // these differ
}

func (h *hierarchy) shape(decl *cppscan.Decl) string {
	shape, ok := h.shapes[decl]
	if !ok {
		shape = decl.Shape()
		h.shapes[decl] = shape
	}
	return shape
}

// match returns the candidate that has the parameters and constness of method, or else the first that may have.
func (h *hierarchy) match(method *cppscan.Decl, candidates []*cppscan.Decl) (*cppscan.Decl, likeness) {
	for _, candidate := range candidates {
		if h.shape(method) == h.shape(candidate) {
			return candidate, same
		}
	}
	var best *cppscan.Decl
	bestLikeness := different
	for _, candidate := range candidates {
		if l := h.compare(method, candidate); l > bestLikeness {
			best, bestLikeness = candidate, l
		}
	}
	return best, bestLikeness
}

func (h *hierarchy) compare(a, b *cppscan.Decl) likeness {
	f, g := a.Function(), b.Function()
	switch {
	case f == nil || g == nil || hasMacroParameters(f) || hasMacroParameters(g):
		return undecided
	case len(f.Params) != len(g.Params) || f.Const != g.Const || f.Variadic != g.Variadic:
		return different
	}
	result := same
	for i := 0; i < len(f.Params) && result != different; i++ {
		result = min(result, h.compareTypes(f.Params[i].Type, a, g.Params[i].Type, b))
	}
	return result
}

func hasMacroParameters(f *cppscan.Function) bool {
	return len(f.File.IncludesIn(f.Signature)) > 0 || strings.Contains(f.Signature.Text(), "#") ||
		slices.ContainsFunc(f.Params, func(p cppscan.Param) bool {
			return p.Name == "" && cppscan.IsMacroName(p.Type.Base()) && strings.Contains(p.Type.Base(), "_")
		})
}

// resultConflicts reports whether two methods surely return different types. An override may
// return a pointer or a reference to another class.
func (h *hierarchy) resultConflicts(a, b *cppscan.Decl, covariant bool) bool {
	if h.shape(a) == h.shape(b) || a.Function() == nil || b.Function() == nil {
		return false
	}
	mine, theirs := a.Function().Result, b.Function().Result
	if mine == "" || theirs == "" {
		return false
	}
	if last := mine[len(mine)-1]; covariant && (last == '*' || last == '&') && last == theirs[len(theirs)-1] &&
		!cppscan.IsBuiltinType(mine.Base()) && !cppscan.IsBuiltinType(theirs.Base()) {
		return false
	}
	return h.compareTypes(mine, a, theirs, b) == different
}

// nearest returns the difference from the candidate that method is closest to.
func (h *hierarchy) nearest(method *cppscan.Decl, candidates []*cppscan.Decl) *Difference {
	var best *Difference
	for _, candidate := range candidates {
		if method.Function() == nil || candidate.Function() == nil {
			continue
		}
		if d := h.difference(method.Function(), candidate.Function()); best == nil || d.size() < best.size() {
			best = d
		}
	}
	return best
}

func (d *Difference) size() int { return len(d.Extra) + len(d.Lacking) }

// difference aligns the parameters on their longest common subsequence.
func (h *hierarchy) difference(mine, theirs *cppscan.Function) *Difference {
	d := &Difference{Mine: mine, Theirs: theirs, Const: mine.Const != theirs.Const, Result: h.resultConflicts(mine.Decl, theirs.Decl, true)}
	a, b := mine.Params, theirs.Params
	agree := func(i, j int) bool { return h.compareTypes(a[i].Type, mine.Decl, b[j].Type, theirs.Decl) == same }
	common := make([][]int, len(a)+1) // of a[i:] and b[j:]
	for i := len(a); i >= 0; i-- {
		common[i] = make([]int, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if common[i][j] = max(common[i+1][j], common[i][j+1]); agree(i, j) {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch {
		case i < len(a) && j < len(b) && agree(i, j):
			i, j = i+1, j+1
		case j == len(b) || i < len(a) && common[i+1][j] >= common[i][j+1]:
			d.Extra, i = append(d.Extra, a[i]), i+1
		default:
			d.Lacking, j = append(d.Lacking, b[j]), j+1
		}
	}
	return d
}
