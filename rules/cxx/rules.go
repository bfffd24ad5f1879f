// Package cxx holds the rules about C++ that disagrees with LLVM's headers.
package cxx

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/classes"
	"backendlint/model/headers"
	"backendlint/rules"
)

// Rules lists the rules of this area.
var Rules = []*rules.Rule{
	missingHeader,
	missingName,
	failedOverride,
	hookNotOverridden,
	unimplementedPureVirtual,
	baseConstructorArguments,
	undefinedMember,
	undeclaredMember,
	unbalancedFile,
}

// reportAll reports each fault that the class model found, and skips what it could not check.
func reportAll[T any](pass *rules.Pass, found classes.Found[T], describe func(T) diag.Finding) error {
	for _, fault := range found.Faults {
		pass.Report(describe(fault))
	}
	skipAll(pass, found.Unchecked)
	return nil
}

// skipAll records the reasons, and with them the files of which it is unknown whether they are compiled.
func skipAll(pass *rules.Pass, reasons []error) {
	for _, reason := range slices.Concat(reasons, headers.Of(pass.Backend).Undecided) {
		pass.Skip(reason)
	}
}

// maxRelated bounds the other places that a finding shows.
const maxRelated = 3

// otherUses labels the first few of the uses after the first.
func otherUses(uses []source.Span) []diag.Label {
	var labels []diag.Label
	for _, use := range uses[1:min(len(uses), 1+maxRelated)] {
		labels = append(labels, diag.Label{Span: use, Text: "and here"})
	}
	if more := len(uses) - 1 - maxRelated; more > 0 {
		labels[len(labels)-1].Text = fmt.Sprintf("and here, and in %s", count(more, "more place"))
	}
	return labels
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// qualified returns Class::member.
func qualified(member *cppscan.Decl) string { return member.Owner() + "::" + member.Name }
