package cppscan

import (
	"context"
	"runtime"
	"sync"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/cpp"
)

// MaxParseTime bounds tree-sitter's error recovery on one declaration or body, which then counts as broken.
const MaxParseTime = 5 * time.Second

// maxErrorParts bounds what is read of one stretch that did not parse. Tree-sitter keeps its parts in a
// list, not a balanced tree, so to read all would take quadratic time.
const maxErrorParts = 1000

// syntax is a named node of tree-sitter's tree, copied out so that the tree can be freed at once.
type syntax struct {
	kind       string
	start, end int // in the file
	children   []*syntax
}

// namedKinds maps tree-sitter's symbols to their names, and punctuation and keywords to "".
var namedKinds = sync.OnceValue(func() []string {
	language := cpp.GetLanguage()
	kinds := make([]string, language.SymbolCount())
	for symbol := range kinds {
		if language.SymbolType(sitter.Symbol(symbol)) == sitter.SymbolTypeRegular {
			kinds[symbol] = language.SymbolName(sitter.Symbol(symbol))
		}
	}
	return kinds
})

// parsers holds one parser a core, made on first use. It also keeps cgo from starting more threads.
var parsers = func() chan *sitter.Parser {
	pool := make(chan *sitter.Parser, runtime.GOMAXPROCS(0))
	for range cap(pool) {
		pool <- nil
	}
	return pool
}()

// parse returns the root of the snippet's tree, and whether it has an error.
func (s snippet) parse() (root *syntax, broken bool) {
	parser := <-parsers
	defer func() { parsers <- parser }()
	if parser == nil {
		parser = sitter.NewParser()
		parser.SetLanguage(cpp.GetLanguage())
		parser.SetOperationLimit(int(MaxParseTime.Microseconds()))
	}
	tree, err := parser.ParseCtx(context.Background(), nil, s.text)
	if err != nil {
		parser.Reset() // or its next parse would resume this one
		return &syntax{}, true
	}
	defer tree.Close()
	node := tree.RootNode()
	return s.copyNode(node), node.HasError()
}

// copyNode asks for named children alone, since the binding allocates for each node that it shows.
func (s snippet) copyNode(node *sitter.Node) *syntax {
	copied := &syntax{kind: "ERROR", start: int(node.StartByte()) + s.offset, end: int(node.EndByte()) + s.offset}
	if kinds, symbol := namedKinds(), int(node.Symbol()); symbol < len(kinds) {
		copied.kind = kinds[symbol]
	}
	if isLeaf(copied.kind) {
		return copied
	}
	count := int(node.NamedChildCount())
	if copied.kind == "ERROR" {
		count = min(count, maxErrorParts)
	}
	copied.children = make([]*syntax, 0, count)
	for i := range count {
		if child := node.NamedChild(i); child != nil {
			copied.children = append(copied.children, s.copyNode(child))
		}
	}
	return copied
}

// isLeaf names the kinds whose text says all that we need.
func isLeaf(kind string) bool {
	switch kind {
	case "identifier", "field_identifier", "type_identifier", "primitive_type", "number_literal", "string_literal",
		"template_function", "template_type", "template_method", "type_descriptor", "type_qualifier":
		return true
	}
	return false
}

func (s *syntax) first() *syntax { return s.at(0) }
func (s *syntax) last() *syntax  { return s.at(len(s.children) - 1) }

// at returns an empty node, never nil, when there is no such child.
func (s *syntax) at(i int) *syntax {
	if i < 0 || i >= len(s.children) {
		return &syntax{start: s.end, end: s.end}
	}
	return s.children[i]
}

// child returns the first child of a kind, or an empty node.
func (s *syntax) child(kind string) *syntax {
	for _, child := range s.children {
		if child.kind == kind {
			return child
		}
	}
	return s.at(-1)
}
