package code

import (
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
)

// The functions here tell what a name is used for by the tokens around it, so that a function need
// not be parsed to learn it.

// Before returns the token before a name and its qualifiers.
func Before(name source.Span) source.Span {
	token := cppscan.TokenBefore(name)
	for token.Text() == "::" {
		token = cppscan.TokenBefore(cppscan.TokenBefore(token))
	}
	return token
}

// CalledWith returns the function whose first argument is a use of a name, or "".
func CalledWith(name source.Span) string {
	if before := Before(name); before.Text() == "(" {
		return cppscan.TokenBefore(before).Text()
	}
	return ""
}

// IsTested reports whether a use of a name is a case label or a side of a comparison.
func IsTested(name source.Span) bool {
	before := Before(name)
	left, right := name.File.Text[:before.End], name.File.Text[cppscan.TokenAfter(name).Start:]
	return before.Text() == "case" || strings.HasSuffix(left, "==") || strings.HasSuffix(left, "!=") ||
		strings.HasPrefix(right, "==") || strings.HasPrefix(right, "!=")
}
