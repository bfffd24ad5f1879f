// Package support says which IR constructs llc would compile with a backend, and why not the others.
package support

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/arch"
	"backendlint/model/flow"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
)

// Request says which of a backend's targets is meant. An empty field leaves the choice to llc's default.
type Request struct {
	Arch, CPU string
	// GlobalISel asks for the legalizer's rules of a backend that has SelectionDAG too.
	GlobalISel bool
}

// Table is what becomes of each construct on one CPU.
type Table struct {
	Backend, Arch, CPU string
	IsGlobalISel       bool
	Rows               []Row
	Causes             []*Cause
}

// Row is one construct.
type Row struct {
	ID      string
	Verdict legalize.Verdict
	// Means is "instruction", "expansion" or "libcall" for one that works, and "refused" for one that the backend turns down.
	Means string
	// Chain leads from the construct to its failure or its doubt.
	Chain []string
	// Opcode and Rules are the generic instruction and its legalizer rules, for GlobalISel.
	Opcode string
	Rules  []string
}

// Refused is the Means of a construct for which the backend reports an error of its own.
const Refused = "refused"

// Cause is one reason for which constructs fail.
type Cause struct {
	// Node is what fails. Its Op is a hook's name if that hook fails whatever the node.
	Node       lowering.Node
	Problem    legalize.Problem
	Chain      []string // of the first of Constructs
	Constructs []string
	CPU        string // the first on which it fails, if the table is of several
	At         source.Span
	Message    string // the backend's own, if it has one
	Help       string
}

// Of works the table out.
func Of(b *model.Backend, request Request) (*Table, error) {
	if len(lowering.Of(b)) == 0 && !lowering.HasGlobalISel(b) {
		return nil, fmt.Errorf("%s has no TargetLowering yet, so it compiles nothing", b.Name)
	}
	table := &Table{Backend: b.Name, IsGlobalISel: request.GlobalISel || len(lowering.Of(b)) == 0}
	var subtarget flow.Given
	if len(lowering.Of(b)) > 0 {
		target, err := find(b, request)
		if err != nil {
			return nil, err
		}
		if table.CPU, subtarget = target.CPU, target.Given(); target.Arch != nil {
			table.Arch = target.Arch.Name
		}
		if !table.IsGlobalISel {
			table.follow(legalize.New(target))
			return table, nil
		}
	}
	sets := legalize.RuleSetsOf(b, subtarget)
	if sets == nil {
		return nil, fmt.Errorf("%s has no LegalizerInfo with a constructor", b.Name)
	}
	table.readRules(sets)
	return table, nil
}

// Causes returns those of every CPU, each once, and those of GlobalISel.
func Causes(b *model.Backend) []*Cause {
	table := &Table{}
	_ = legalize.With(b, func(survey *legalize.Survey) { // after an unknown there are only fewer causes
		for _, targets := range survey.Targets {
			for _, l := range legalize.Distinct(targets) {
				known := len(table.Causes)
				table.follow(l)
				for _, cause := range table.Causes[known:] {
					cause.CPU = l.CPU
				}
			}
		}
	})
	if sets := legalize.RuleSetsOf(b, nil); sets != nil {
		table.readRules(sets)
	}
	return table.Causes
}

func find(b *model.Backend, request Request) (*lowering.Target, error) {
	var cpus, arches []string
	for _, l := range lowering.Of(b) {
		family, err := lowering.NewFamily(l)
		if err != nil {
			return nil, err
		}
		cpus = append(cpus, family.CPUs()...)
		for _, a := range family.Arches() {
			name := cmp.Or(a, &arch.Arch{}).Name
			arches = append(arches, name)
			if request.Arch != "" && request.Arch != name || request.CPU != "" && !slices.Contains(family.CPUs(), request.CPU) {
				continue
			}
			if target := family.Target(a, request.CPU); target != nil {
				return target, nil
			}
		}
	}
	switch {
	case request.Arch != "" && !slices.Contains(arches, request.Arch):
		return nil, noSuch(b, "architecture", request.Arch, arches)
	case request.CPU != "" && !slices.Contains(cpus, request.CPU):
		return nil, noSuch(b, "CPU", request.CPU, cpus)
	}
	return nil, fmt.Errorf("the subtarget of %s refuses this CPU; choose another with --cpu or --arch", b.Name)
}

func noSuch(b *model.Backend, kind, name string, known []string) error {
	if near, ok := diag.Nearest(name, slices.Values(known)); ok {
		return fmt.Errorf("%s has no %s %q; did you mean %s?", b.Name, kind, name, near)
	}
	return fmt.Errorf("%s has no %s %q; it has: %s", b.Name, kind, name,
		strings.Join(slices.Compact(slices.Sorted(slices.Values(known))), ", "))
}

// isBeyondUs reports whether a verdict is not to be trusted on a GPU. The lowering of memory depends on the address space there,
// and a kernel has no result, so that a value which is only returned is never computed.
func isBeyondUs(l *legalize.Legalizer, step *legalize.Step) bool {
	return step.Verdict != legalize.Fails || !l.ReturnsValues() && !slices.ContainsFunc(step.Chains(), func(chain []*legalize.Step) bool {
		return chain[len(chain)-1].Problem == legalize.Refused
	})
}

func (t *Table) follow(l *legalize.Legalizer) {
	hasStackSpace := l.HasStackSpace()
	for _, construct := range legalize.Constructs {
		step := l.Compile(construct)
		row := Row{ID: construct.ID, Verdict: step.Verdict}
		switch {
		case hasStackSpace && isBeyondUs(l, step):
			row.Verdict, row.Chain = legalize.Unknown, []string{"the backend has address spaces, which are not modelled"}
		case step.Verdict == legalize.Works:
			row.Means = step.Means.String()
		case step.Verdict == legalize.Unknown:
			row.Chain = describeChain(step.Doubt())
		default:
			for i, chain := range step.Chains() {
				cause := t.causeOf(l, chain)
				if !slices.Contains(cause.Constructs, construct.ID) {
					cause.Constructs = append(cause.Constructs, construct.ID)
				}
				if i == 0 {
					row.Chain = describeChain(chain)
				}
				if cause.Problem == legalize.Refused {
					row.Means = Refused
				}
			}
		}
		t.Rows = append(t.Rows, row)
	}
}

func (t *Table) causeOf(l *legalize.Legalizer, chain []*legalize.Step) *Cause {
	step := chain[len(chain)-1]
	node := step.Node
	if !node.IsTarget() {
		node.Operand, node.Value = "", 0
	}
	if len(l.Patterns.Rooted(node.Opcode())) == 0 && node.Op != "LOAD" || step.Problem != legalize.Unselected {
		node.Mode = "" // whatever the condition code
	}
	if i := slices.IndexFunc(t.Causes, func(c *Cause) bool { return c.Node == node && c.Problem == step.Problem }); i >= 0 {
		return t.Causes[i]
	}
	cause := &Cause{Node: node, Problem: step.Problem, Chain: describeChain(chain), At: cmp.Or(step.At, l.Home()), Message: step.Message}
	switch line := legalize.Cure(node); {
	case step.Problem == legalize.Unselected && line != "":
		cause.Help = "write a pattern, or add `" + line + "`"
	case step.Problem == legalize.Unselected:
		cause.Help = "write a pattern for " + node.String() + ", or a case in Select"
	case step.Problem == legalize.Aborted && strings.HasPrefix(node.Op, "Lower"):
		cause.Help = "override " + node.Op
	case step.Problem == legalize.Aborted:
		cause.Help = "add `case ISD::" + node.Op + ":`, or `" + node.Key().Call(lowering.Expand) + "`"
	case step.Problem == legalize.NoLibcall:
		cause.Help = "set the libcall, or select " + node.Op
	case step.Problem == legalize.NoExpansion:
		cause.Help = "keep it Legal, with a pattern, or make it Custom"
	}
	t.Causes = append(t.Causes, cause)
	return cause
}

func describeChain(steps []*legalize.Step) []string {
	var chain []string
	for i, step := range steps {
		if i == 0 && step.How == "" {
			chain = append(chain, step.Node.Op)
		} else if step.How != "" {
			chain = append(chain, step.Node.String()+": "+step.How)
		}
	}
	return chain
}

// readRules fills the table in for GlobalISel. What the rules make of a type is not worked out.
func (t *Table) readRules(sets *legalize.RuleSets) {
	for _, construct := range legalize.Constructs {
		row := Row{ID: construct.ID, Verdict: legalize.Unknown, Opcode: construct.GenericOpcode()}
		for _, call := range sets.ByOpcode[row.Opcode] {
			callee := call.Child(0).Span
			written := callee.File.Span(max(callee.Start, callee.End-len(call.Ident())), call.Span.End).Text()
			if written = strings.Join(strings.Fields(written), " "); len(written) > maxRuleLength {
				written = call.Ident() + "(…)"
			}
			row.Rules = append(row.Rules, written)
		}
		if _, isDefined := sets.Defined[row.Opcode]; !isDefined && row.Opcode != "" && sets.Incomplete == nil {
			row.Verdict, row.Chain = legalize.Fails, []string{construct.ID, row.Opcode + ": the legalizer has no rules for it"}
			i := slices.IndexFunc(t.Causes, func(c *Cause) bool { return c.Node.Op == row.Opcode })
			if i < 0 {
				i, t.Causes = len(t.Causes), append(t.Causes, &Cause{
					Node: lowering.Node{Op: row.Opcode}, Chain: row.Chain, At: sets.Constructor.NameSpan,
					Help: "add `getActionDefinitionsBuilder(" + row.Opcode + ")` with its rules",
				})
			}
			t.Causes[i].Constructs = append(t.Causes[i].Constructs, construct.ID)
		}
		t.Rows = append(t.Rows, row)
	}
}

const maxRuleLength = 48
