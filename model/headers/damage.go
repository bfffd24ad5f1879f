package headers

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/code"
)

// Damaged returns the first break in the structure of each compiled file, where the compiler is
// sure to refuse it. For the others, it returns why that is not known.
func (in *Includes) Damaged() (certain []*cppscan.Damage, unchecked []error) {
	c := code.Of(in.backend)
	for _, file := range in.Files() {
		damage := file.Damage
		switch {
		case damage == nil || damage.PastLimit || slices.Contains(c.Fragments, file) && !strings.HasPrefix(damage.Span.Text(), "#"):
		case strings.HasPrefix(damage.Span.Text(), "#"):
			certain = append(certain, damage)
		case file.BracesDependOnPreprocessor() || mayLendBraces(c, file):
			unchecked = append(unchecked, c.Unclear(damage.Span, damage.What+", unless the preprocessor mends it"))
		default:
			certain = append(certain, damage)
		}
	}
	return certain, unchecked
}

// mayLendBraces reports whether a fragment that file includes, or a macro that it uses, is itself unbalanced.
func mayLendBraces(c *code.Code, file *cppscan.File) bool {
	return slices.ContainsFunc(c.Fragments, func(fragment *cppscan.File) bool { return fragment.Damage != nil }) ||
		slices.ContainsFunc(c.Files, func(header *cppscan.File) bool {
			return model.IsCppHeader(header.Source.Path) && slices.ContainsFunc(header.Macros, func(macro *cppscan.Macro) bool {
				text := macro.Span.Text()
				return strings.Count(text, "{") != strings.Count(text, "}") && file.Mentions(macro.Name)
			})
		})
}
