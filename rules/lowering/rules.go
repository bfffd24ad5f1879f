// Package lowering holds the rules about lowering and selection.
package lowering

import (
	"cmp"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/code"
	"backendlint/rules"
)

// Rules lists the rules of this area.
var Rules = []*rules.Rule{
	missingLoweringHook,
	customWithoutCase,
	caseWithoutCustom,
	expansionCycle,
	unselectedOperation,
	unselectedNode,
	missingNodeProperty,
	nodeEnumStart,
	wrongNodeName,
	callFramePseudos,
}

// report adds a finding once, since a backend's lowerings may share a base. Code that may never be
// compiled gives no error.
func report(p *rules.Pass, finding diag.Finding) {
	if slices.ContainsFunc(p.Findings, func(other diag.Finding) bool { return other.Subject == finding.Subject }) {
		return
	}
	at := finding.At.Span
	compiled, _ := build.Of(p.Backend).Compiled(at.File.Path)
	file := code.Of(p.Backend).File(at.File.Path)
	if model.IsCppSource(at.File.Path) && compiled == build.No || file != nil && file.IsConditional(at) {
		finding.Level = min(cmp.Or(finding.Level, p.Rule.Level), diag.Warning)
	}
	p.Report(finding)
}
