package isa

import (
	"slices"

	"backendlint/model/td"
	"backendlint/tdscan"
)

// Selection is the Pattern field of an instruction, or a Pat.
type Selection struct {
	Record *tdscan.Record
	// Instruction is the one whose Pattern it is, or the one that a Pat has at the top of its result.
	// It is nil if that is one of LLVM's.
	Instruction *td.Instruction
	Source      []tdscan.Value
	Result      tdscan.Value // of a Pat
	IsPat       bool
}

// Field names the field that holds the source.
func (s *Selection) Field() string {
	if s.IsPat {
		return "PatternToMatch"
	}
	return "Pattern"
}

// everyPatLimit is the number of Pats up to which each is read. Past it, they are mostly the turns
// of a foreach over types, and the first turn stands for the rest.
const everyPatLimit = 2000

// Selections returns the patterns of the backend, instructions first.
func (m *ISA) Selections() []*Selection { return m.selections() }

func (m *ISA) readSelections() []*Selection {
	var all []*Selection
	for _, inst := range m.Instructions() {
		if trees, _ := inst.List("Pattern"); len(trees) > 0 {
			all = append(all, &Selection{Record: inst.Record, Instruction: inst, Source: trees})
		}
	}
	pats, seen := m.Own("Pattern"), map[uint64]bool{}
	for _, pat := range pats {
		if len(pats) > everyPatLimit {
			if seen[pat.Family()] {
				continue
			}
			seen[pat.Family()] = true
		}
		source := pat.Field("PatternToMatch")
		if results, _ := pat.List("ResultInstrs"); len(results) == 1 && source.State() == tdscan.Present {
			all = append(all, &Selection{pat, m.Instruction(uncast(results[0]).record), []tdscan.Value{source}, results[0], true})
		}
	}
	return all
}

// isDisabled reports whether the generators pass over a pattern, because it has null_frag.
func (s *Selection) isDisabled() bool {
	found := false
	for _, tree := range s.Source {
		walk(tree, "", func(n node) { found = found || n.record != nil && n.record.Name() == "null_frag" })
	}
	return found
}

// node is an operator with its arguments, or a leaf.
type node struct {
	record *tdscan.Record // nil for a number or `?`
	name   string
	args   tdscan.Args
	isDag  bool
}

func nodeOf(v tdscan.Value, name string) node {
	if record, state := v.Def(); state == tdscan.Present {
		return node{record: record, name: name}
	}
	operator, ownName, args := v.Split()
	if ownName != "" && !operator.IsA("ValueType") { // the generators drop the name of a cast
		name = ownName
	}
	return node{operator, name, args, args.OfDag()}
}

// uncast looks through `(i32 x)`.
func uncast(v tdscan.Value) node {
	n := nodeOf(v, "")
	for n.args.Len() == 1 && n.record.IsA("ValueType") {
		n = nodeOf(n.args.At(0).Value, "")
	}
	return n
}

func walk(v tdscan.Value, name string, visit func(node)) {
	n := nodeOf(v, name)
	visit(n)
	for i := range n.args.Len() {
		arg := n.args.At(i)
		walk(arg.Value, arg.Name, visit)
	}
}

// NameFault is a `$name` of a pattern that does not agree with the operands or with the result.
type NameFault struct {
	Kind NameFaultKind
	Name string
	// Others are the names that the other side has left over: what may have been meant.
	Others []string
	// Have and Want are the pattern's class and the operand's, for OtherClass.
	Have, Want string
}

// NameFaultKind sorts the faults of names.
type NameFaultKind int

// The kinds of fault.
const (
	NotAnOperand NameFaultKind = iota + 1 // the pattern has it, and the operand lists do not
	NotInPattern                          // the reverse
	NotAnOutput                           // the pattern sets an input
	OtherClass
	NotInSource // the result of a Pat has it, and the source does not
	NotInResult // the reverse
)

// bindsInside reports whether a fragment in the source has a name of its own, which it adds to the pattern.
func bindsInside(tree tdscan.Value, name string, depth int) bool {
	found := false
	walk(tree, "", func(n node) {
		found = found || depth > 0 && n.name == name && n.record != nil && n.record.Name() != "node" ||
			depth < maxNesting && isFragment(n.record) &&
				slices.ContainsFunc(alternatives(n.record), func(inner tdscan.Value) bool { return bindsInside(inner, name, depth+1) })
	})
	return found
}

// maxNesting is how many fragments within fragments are looked through.
const maxNesting = 8

// NameFaultOf returns the first fault in the names of a pattern, if any.
func (m *ISA) NameFaultOf(s *Selection) (NameFault, bool) {
	fault, found := m.nameFault(s)
	bindsIt := func(tree tdscan.Value) bool { return bindsInside(tree, fault.Name, 0) }
	if found && (s.isDisabled() || slices.ContainsFunc(s.Source, bindsIt)) {
		return NameFault{}, false
	}
	return fault, found
}

func (m *ISA) nameFault(s *Selection) (NameFault, bool) {
	named := make([]node, 0, 8)
	var outputs []string
	for _, tree := range s.Source {
		walk(tree, "", func(n node) {
			if n.name != "" && (n.record == nil || n.record.Name() != "srcvalue") {
				named = append(named, n)
			}
			if n.args.Len() > 1 && n.record != nil && n.record.Name() == "set" {
				for i := range n.args.Len() - 1 {
					dest := n.args.At(i)
					walk(dest.Value, dest.Name, func(n node) { outputs = append(outputs, n.name) })
				}
			}
		})
	}
	if s.IsPat {
		return patFault(s, named)
	}
	operands, ok := m.SoundOperands(s.Instruction)
	if !ok {
		return NameFault{}, false
	}
	var unused []string
	for _, operand := range operands {
		if count(named, operand.Name) == 0 && !m.TypeOf(operand).HasDefault {
			unused = append(unused, operand.Name)
		}
	}
	for _, n := range named {
		i := slices.IndexFunc(operands, func(o td.Operand) bool { return o.Name == n.name })
		switch {
		case i < 0:
			return NameFault{Kind: NotAnOperand, Name: n.name, Others: unused}, true
		case !operands[i].IsOut && slices.Contains(outputs, n.name) && slices.ContainsFunc(operands[:i], func(o td.Operand) bool { return !slices.Contains(outputs, o.Name) }):
			return NameFault{Kind: NotAnOutput, Name: n.name}, true
		case !n.isDag && n.record != operands[i].Type && operands[i].Type != nil && isOperandLeaf(n.record):
			return NameFault{Kind: OtherClass, Name: n.name, Have: Label(n.record), Want: Label(operands[i].Type)}, true
		}
	}
	if len(unused) > 0 {
		return NameFault{Kind: NotInPattern, Name: unused[0]}, true
	}
	return NameFault{}, false
}

func isOperandLeaf(record *tdscan.Record) bool {
	return (record.IsA("RegisterClass") || record.IsA("RegisterOperand") || record.IsA("Operand")) &&
		!record.IsA("SDPatternOperator") && !record.IsA("ComplexPattern") && !record.IsA("ValueType") && record.Unknown() == ""
}

func count(nodes []node, name string) int {
	total := 0
	for i := range nodes {
		if nodes[i].name == name {
			total++
		}
	}
	return total
}

func patFault(s *Selection, inSource []node) (NameFault, bool) {
	inResult := make([]node, 0, 8)
	walk(s.Result, "", func(n node) {
		if n.name != "" {
			inResult = append(inResult, n)
		}
	})
	var dead []string
	for _, n := range inSource {
		if count(inResult, n.name) == 0 && count(inSource, n.name) == 1 {
			dead = append(dead, n.name)
		}
	}
	for _, n := range inResult {
		if count(inSource, n.name) == 0 {
			return NameFault{Kind: NotInSource, Name: n.name, Others: dead}, true
		}
	}
	if len(dead) > 0 {
		return NameFault{Kind: NotInResult, Name: dead[0]}, true
	}
	return NameFault{}, false
}
