package lowering

import (
	"cmp"
	"path/filepath"

	"backendlint/model"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// match is one pattern that has a node at its root.
type match struct {
	node    *tdscan.Record // the SDNode
	pattern *tdscan.Record // the Instruction or the Pat
	// narrow is the type that a sext_inreg extends from; "" if any.
	narrow Type
}

// patterns is what the backend's patterns match, by opcode as written in an SDNode: "ISD::ADD".
type patterns struct {
	sets  []*td.Root
	roots map[string][]match
	inner map[string]bool
	// doubt is an unknown when a pattern may be missing.
	doubt error

	walked map[*tdscan.Record]bool
}

var patternsOf = model.PerBackend(func(b *model.Backend) (*patterns, error) {
	p := &patterns{roots: map[string][]match{}, inner: map[string]bool{}, walked: map[*tdscan.Record]bool{}}
	var err error
	if p.sets, err = td.Roots(b); err != nil {
		return nil, err
	}
	if len(p.sets) == 0 {
		p.doubt = model.Unknownf("the backend has no TableGen files, and so no patterns")
	}
	for _, set := range p.sets {
		if len(set.Problems()) > 0 {
			p.doubt = &model.UnknownError{Why: "patterns may be lost to a mistake: " + set.Problems()[0].Message, Enable: "correct that first"}
		}
		p.doubt = cmp.Or(p.doubt, set.Incomplete())
		for _, instruction := range set.Derived("Instruction") {
			dags, state := instruction.List("Pattern")
			p.check(instruction, state)
			for _, dag := range dags {
				p.add(instruction, dag)
			}
		}
		for _, pattern := range set.Derived("Pattern") {
			p.add(pattern, pattern.Field("PatternToMatch"))
		}
	}
	return p, nil
})

func (p *patterns) check(record *tdscan.Record, state tdscan.State) {
	if state == tdscan.NotKnown && p.doubt == nil {
		p.doubt = model.Unknownf("a pattern on line %d of %s could not be evaluated", record.Span().Line(), filepath.Base(record.Span().File.Path))
	}
}

func (p *patterns) add(pattern *tdscan.Record, tree tdscan.Value) {
	p.check(pattern, tree.State())
	p.addRoot(pattern, tree, 0)
	p.addInner(tree)
}

// split returns a tree's operator and operands. A leaf is an operator with none.
func split(tree tdscan.Value) (*tdscan.Record, tdscan.Args) {
	if operator, _, args := tree.Split(); args.OfDag() {
		return operator, args
	}
	leaf, _ := tree.Def()
	return leaf, tdscan.Args{}
}

// maxFragmentDepth ends a fragment that contains itself.
const maxFragmentDepth = 16

func (p *patterns) addRoot(pattern *tdscan.Record, tree tdscan.Value, depth int) {
	operator, args := split(tree)
	switch {
	case operator == nil || depth > maxFragmentDepth:
	case operator.IsA("SDNode"):
		m := match{node: operator, pattern: pattern}
		if args.Len() == 2 {
			if narrow, _ := args.At(1).Def(); narrow.IsA("ValueType") {
				m.narrow = Type(narrow.Name())
			}
		}
		opcode, _ := operator.Text("Opcode")
		p.roots[opcode] = append(p.roots[opcode], m)
	case operator.IsA("ComplexPattern"):
		nodes, _ := operator.Defs("RootNodes")
		for _, node := range nodes {
			opcode, _ := node.Text("Opcode")
			p.roots[opcode] = append(p.roots[opcode], match{node: node, pattern: pattern})
		}
	case args.Len() > 0 && (operator.Name() == "set" || operator.IsA("ValueType") || operator.IsA("RegisterClass")):
		p.addRoot(pattern, args.At(args.Len()-1).Value, depth)
	default:
		for _, fragment := range fragmentsOf(operator) {
			p.addRoot(pattern, fragment, depth+1)
		}
	}
}

func (p *patterns) addInner(tree tdscan.Value) {
	operator, args := split(tree)
	for i := range args.Len() {
		p.addInner(args.At(i).Value)
	}
	if operator == nil || p.walked[operator] {
		return
	}
	p.walked[operator] = true
	if operator.IsA("SDNode") {
		opcode, _ := operator.Text("Opcode")
		p.inner[opcode] = true
	}
	for _, fragment := range fragmentsOf(operator) {
		p.addInner(fragment)
	}
}

// fragmentsOf returns the trees that a PatFrags stands for, or the one of an older PatFrag.
func fragmentsOf(operator *tdscan.Record) []tdscan.Value {
	if operator.IsA("PatFrags") {
		fragments, _ := operator.List("Fragments")
		return fragments
	}
	if operator.IsA("PatFrag") {
		return []tdscan.Value{operator.Field("Fragment")}
	}
	return nil
}

// instruction returns what a match selects, or nil if that is not one plain instruction.
func (m match) instruction() *tdscan.Record {
	if m.pattern.IsA("Instruction") {
		return m.pattern
	}
	if results, _ := m.pattern.List("ResultInstrs"); len(results) == 1 {
		if result, _ := split(results[0]); result.IsA("Instruction") {
			return result
		}
	}
	return nil
}

// matches reports whether any pattern holds an opcode, at its root or further down.
func (p *patterns) matches(opcode string) bool { return p.inner[opcode] || len(p.roots[opcode]) > 0 }

// node returns the first SDNode record for an opcode, or nil.
func (p *patterns) node(opcode string) *tdscan.Record {
	for _, set := range p.sets {
		for _, node := range set.Derived("SDNode") {
			if text, _ := node.Text("Opcode"); text == opcode {
				return node
			}
		}
	}
	return nil
}
