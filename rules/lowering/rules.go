// Package lowering holds the rules about lowering and selection.
package lowering

import (
	"cmp"
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/patterns"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/tdscan"
)

// Rules lists the rules of this area.
var Rules = []*rules.Rule{
	missingLoweringHook,
	customWithoutCase,
	caseWithoutCustom,
	expansionCycle,
	ignoredAction,
	registerClassReplaced,
	unselectedOperation,
	unselectedNode,
	unmatchedSymbol,
	unsetLibcall,
	atomicsNotExpanded,
	resultsOnlyInRegisters,
	unassignedArgumentType,
	stackSlotTooSmall,
	dynamicStackNotSetUp,
	globalOffsetDropped,
	complexResultUnset,
	patternLacksPredicate,
	listReplacedByLet,
	patternForExpandedOperation,
	morphedNodeReplaced,
	misplacedSelectCode,
	missingNodeProperty,
	nodeEnumStart,
	wrongNodeName,
	callFramePseudos,
	incompleteGlobalISel,
}

// report adds a finding once, since a backend's lowerings may share a base. Code that may never be
// compiled gives no error.
func report(p *rules.Pass, finding diag.Finding) {
	if slices.ContainsFunc(p.Findings, func(other diag.Finding) bool { return other.Subject == finding.Subject }) {
		return
	}
	program, at := cxx.Of(p.Backend), finding.At.Span
	if program.File(at.File.Path) != nil && !program.IsCompiled(at) {
		finding.Level = min(cmp.Or(finding.Level, p.Rule.Level), diag.Warning)
	}
	p.Report(finding)
}

// allPatterns is the patterns of each root that has a selector, or of every root if none has.
type allPatterns []*patterns.Set

func patternSets(b *model.Backend) (allPatterns, error) {
	roots, err := td.Roots(b)
	if len(roots) == 0 {
		return nil, cmp.Or(err, model.Unknownf("the backend has no TableGen files, and so no patterns"))
	}
	selects := func(root *td.Root) bool { return root.Feeds(cxx.DAGISel, "gen-fast-isel", "gen-global-isel") }
	var sets allPatterns
	for _, root := range roots {
		if selects(root) || !slices.ContainsFunc(roots, selects) {
			sets = append(sets, patterns.Of(b, root))
		}
	}
	return sets, nil
}

func (sets allPatterns) rooted(opcode string) []patterns.Match {
	var matches []patterns.Match
	for _, set := range sets {
		matches = append(matches, set.Rooted(opcode)...)
	}
	return matches
}

func (sets allPatterns) holds(opcode string) bool {
	return slices.ContainsFunc(sets, func(set *patterns.Set) bool { return set.Holds(opcode) })
}

func (sets allPatterns) doubt() error {
	for _, set := range sets {
		if set.Doubt != nil {
			return set.Doubt
		}
	}
	return nil
}

func isSet(record *tdscan.Record, flag string) bool {
	set, _ := record.Bool(flag)
	return set
}

// anyAction reports whether match holds for some action of a calling convention, however it is nested.
func anyAction(record *tdscan.Record, match func(*tdscan.Record) bool) bool {
	seen := map[*tdscan.Record]bool{nil: true}
	var visit func(*tdscan.Record) bool
	visit = func(action *tdscan.Record) bool {
		if seen[action] {
			return false
		}
		seen[action] = true
		actions, _ := action.Defs("Actions")
		inner, _ := action.Def("SubAction")
		delegate, _ := action.Def("CC")
		return match(action) || slices.ContainsFunc(actions, visit) || visit(inner) || visit(delegate)
	}
	return visit(record)
}

// cpuList names some CPUs in a message.
func cpuList(cpus []string) string {
	const most = 3
	names := slices.Clone(cpus[:min(len(cpus), most)])
	for i, name := range names {
		names[i] = cmp.Or(name, "the default CPU")
	}
	if len(cpus) > most {
		names = append(names, fmt.Sprintf("%d more CPUs", len(cpus)-most))
	}
	return rules.List(names)
}

func cpuFlag(cpu string) string {
	if cpu == "" {
		return ""
	}
	return " -mcpu=" + cpu
}
