package lowering

import (
	"iter"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

// Node is one of the backend's own opcodes, such as MyISAISD::CALL.
type Node struct {
	Scope, Name string
	// Declared is its enumerator. It is invalid for a node that TableGen declares, or that nothing does.
	Declared source.Span

	code *code.Code
	uses []use
}

type use struct {
	file *cppscan.File
	at   source.Span
}

func (n *Node) String() string { return n.Scope + "::" + n.Name }

// Nodes is the target nodes that a backend's C++ declares or uses.
type Nodes struct {
	Enums []*cppscan.Enum
	All   []*Node
}

// NodesOf finds the nodes by their namespace, whose name ends in ISD. It parses only the enums.
func NodesOf(b *model.Backend) *Nodes {
	nodes, _ := findNodes(b)
	return nodes
}

var findNodes = model.PerBackend(func(b *model.Backend) (*Nodes, error) {
	c, nodes := code.Of(b), &Nodes{}
	byName := map[[2]string]*Node{}
	node := func(scope, name string) *Node {
		key := [2]string{scope, name}
		if byName[key] == nil {
			byName[key] = &Node{Scope: scope, Name: name, code: c}
			nodes.All = append(nodes.All, byName[key])
		}
		return byName[key]
	}
	for _, file := range c.Files {
		for _, decl := range file.Decls {
			if decl.Kind == cppscan.EnumDecl && decl.Parent == nil && isNodeScope(scopeOf(decl)) {
				nodes.Enums = append(nodes.Enums, decl.Enum())
				for _, enumerator := range decl.Enum().Enumerators {
					node(scopeOf(decl), enumerator.Name).Declared = enumerator.Span
				}
			}
		}
	}
	for _, file := range slices.Concat(c.Files, c.Fragments) {
		for scope, name := range nodesIn(file) {
			used := node(scope, name.Text())
			used.uses = append(used.uses, use{file, name})
		}
	}
	return nodes, nil
})

func scopeOf(enum *cppscan.Decl) string { return cppscan.Spelling(enum.Namespace).Base() }

func isNodeScope(name string) bool { return name != "ISD" && strings.HasSuffix(name, "ISD") }

// nodesIn yields the scope and the name of each use of a target node in a file, in one pass.
func nodesIn(file *cppscan.File) iter.Seq2[string, source.Span] {
	return func(yield func(string, source.Span) bool) {
		if !file.Mentions("SDValue") && !file.Mentions("SDNode") {
			return
		}
		for end := 0; ; {
			i := strings.Index(file.Source.Text[end:], "ISD::")
			if i < 0 {
				return
			}
			end += i + len("ISD")
			scope := cppscan.TokenBefore(file.Source.Span(end, end))
			if isNodeScope(scope.Text()) && file.IsCode(scope) && !yield(scope.Text(), cppscan.TokenAfter(cppscan.TokenAfter(scope))) {
				return
			}
		}
	}
}

// Creation is a place that makes a node.
type Creation struct {
	At source.Span // the node's name
	In *cppscan.Decl
}

var creators = []string{"getNode", "getMemIntrinsicNode"}

// Created returns the places that surely make the node. It parses a function only when none of
// them names the node in the very call.
func (n *Node) Created() []Creation {
	var direct, others []Creation
	for _, u := range n.uses {
		decl := u.file.DeclAt(u.at)
		if decl == nil || !decl.BodySpan.Contains(u.at) || decl.Kind != cppscan.FunctionDecl || code.IsTested(u.at) {
			continue
		}
		if slices.Contains(creators, code.CalledWith(u.at)) {
			direct = append(direct, Creation{u.at, decl})
		} else {
			others = append(others, Creation{u.at, decl})
		}
	}
	if len(direct) > 0 {
		return direct
	}
	return slices.DeleteFunc(others, func(place Creation) bool {
		return !code.Says(place.In, creators...) || len(n.creatingCalls(place)) == 0
	})
}

// creatingCalls returns the calls whose opcode may be the name at place.
func (n *Node) creatingCalls(place Creation) []code.Expr {
	function := place.In.Function()
	if function == nil {
		return nil
	}
	var calls []code.Expr
	frame := n.code.Enter(function)
	for node := range function.Body().OfKind(cppscan.Call) {
		if call := frame.At(node); slices.Contains(creators, call.Ident()) && len(call.Args()) > 0 {
			opcodes, _ := valuesOf(call.Arg(0))
			if slices.ContainsFunc(opcodes, func(e code.Expr) bool { return e.Kind == cppscan.Name && e.Span.Contains(place.At) }) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// EnumStart is the first enumerator of a node enum, when it gives the nodes the wrong numbers.
type EnumStart struct {
	Scope string
	First cppscan.Enumerator
	Want  string // the value that it should have
}

// BadStarts returns the node enums that overlap LLVM's opcodes, or those that TableGen numbers.
func (nodes *Nodes) BadStarts(b *model.Backend) []EnumStart {
	var starts []EnumStart
	for _, enum := range nodes.Enums {
		if len(enum.Enumerators) == 0 || enum.Partial {
			continue
		}
		start := EnumStart{Scope: scopeOf(enum.Decl), First: enum.Enumerators[0], Want: "ISD::BUILTIN_OP_END"}
		value := start.First.Value
		isBad := value == nil || value.Kind == cppscan.Number && len(value.Text) < 4
		if GeneratesNodes(b) {
			start.Want = "GENERATED_OPCODE_END"
			isBad = isBad || value.Ident() == "BUILTIN_OP_END"
		}
		if isBad && nodes.createsBefore(enum, nextValue(enum)) {
			starts = append(starts, start)
		}
	}
	return starts
}

// nextValue returns the offset of the second run of numbers in an enum, or its end.
func nextValue(enum *cppscan.Enum) int {
	for _, enumerator := range enum.Enumerators[1:] {
		if enumerator.Value != nil {
			return enumerator.Span.Start
		}
	}
	return enum.Span.End
}

func (nodes *Nodes) createsBefore(enum *cppscan.Enum, offset int) bool {
	return slices.ContainsFunc(nodes.All, func(n *Node) bool {
		return enum.Span.Contains(n.Declared) && n.Declared.Start < offset && len(n.Created()) > 0
	})
}

// GeneratesNodes reports whether the backend takes its node enum from -gen-sd-node-info.
func GeneratesNodes(b *model.Backend) bool { return code.Of(b).Mentions("GET_SDNODE_ENUM") }

// namedIn returns the nodes that a function names.
func (nodes *Nodes) namedIn(function *cppscan.Decl) []*Node {
	return slices.DeleteFunc(slices.Clone(nodes.All), func(node *Node) bool {
		return !slices.ContainsFunc(node.uses, func(u use) bool { return function.Span.Contains(u.at) })
	})
}
