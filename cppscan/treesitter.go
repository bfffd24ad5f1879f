package cppscan

import (
	"context"
	"runtime"
	"strings"
	"time"
	"unicode"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/cpp"
)

// MaxParseTime bounds tree-sitter's error recovery on one declaration or body, which then counts as broken.
const MaxParseTime = 5 * time.Second

// syntax is a named node of tree-sitter's tree, copied out so that the tree can be freed at once.
type syntax struct {
	kind     string
	from, to int // the tokens that it covers
	children []*syntax
}

// mistake is a place where the grammar gave up.
type mistake struct {
	from, to int
	missing  string // the token that tree-sitter supplied, if that was all it took
}

// parser is tree-sitter, with the buffers of the text that it reads.
type parser struct {
	*sitter.Parser
	flat    flatTree
	text    []byte
	tokenAt []int32 // for each byte of text
}

// parsers holds one parser a core. It also keeps cgo from starting more threads.
var parsers = func() chan *parser {
	pool := make(chan *parser, runtime.GOMAXPROCS(0))
	for range cap(pool) {
		pool <- &parser{}
	}
	return pool
}()

// parse returns the root of the tree of tokens, and its syntax errors.
func (s *scratch) parse(tokens []token) (*syntax, []mistake) {
	p := <-parsers
	defer func() { parsers <- p }()
	p.write(tokens)
	if known := shapes.find(p.text); known != nil && known.to == len(tokens) {
		return known, nil
	}
	if p.Parser == nil {
		p.Parser = sitter.NewParser()
		p.SetLanguage(cpp.GetLanguage())
		p.SetOperationLimit(int(MaxParseTime.Microseconds()))
	}
	tree, err := p.ParseCtx(context.Background(), nil, p.text)
	if err != nil {
		p.Reset() // or its next parse would resume this one
		return &syntax{}, []mistake{{to: len(tokens)}}
	}
	defer tree.Close()
	root := tree.RootNode()
	mistakes := p.mistakes(root, nil)
	if len(mistakes) > 0 || len(p.text) > maxShape {
		return p.flat.copyTree(s, root, p.extent), mistakes
	}
	copied := p.flat.copyTree(new(scratch), root, p.extent)
	shapes.add(p.text, copied)
	return copied, nil
}

// write spells the tokens out for tree-sitter. What a literal holds and how a name is spelt are read from
// the token: tree-sitter would only be slow on them, or trip over their encoding.
func (p *parser) write(tokens []token) {
	p.text, p.tokenAt = p.text[:0], p.tokenAt[:0]
	for i, tok := range tokens {
		if i > 0 && (!tok.glued || tok.kind == tokenWord && tokens[i-1].kind != tokenPunct) {
			p.text = append(p.text, ' ')
		}
		switch {
		case tok.disguised && tok.kind == tokenNumber:
			p.text = append(p.text, '1')
		case tok.disguised || isPlainName(tok) && (i+1 == len(tokens) || tokens[i+1].kind != tokenString):
			p.text = append(p.text, 'T')
		case tok.kind == tokenString && tok.text != `"C"`:
			p.text = append(p.text, `""`...)
		default:
			p.text = append(p.text, tok.text...)
		}
		for len(p.tokenAt) < len(p.text) {
			p.tokenAt = append(p.tokenAt, int32(i))
		}
	}
	p.tokenAt = append(p.tokenAt, int32(len(tokens)))
}

// isPlainName reports whether a token is sure to be no keyword of the grammar. Those have no capital, but for a few.
func isPlainName(tok token) bool {
	return tok.kind == tokenWord && tok.text[0] != '_' && tok.text != "NULL" && tok.text != "TRUE" && tok.text != "FALSE" &&
		strings.ContainsFunc(tok.text, unicode.IsUpper)
}

func (p *parser) extent(start, end uint32) (from, to int) {
	if from = int(p.tokenAt[start]); start == end {
		return from, from
	}
	return from, int(p.tokenAt[end-1]) + 1
}

func (p *parser) mistakes(node *sitter.Node, found []mistake) []mistake {
	if !node.HasError() {
		return found
	}
	known := len(found)
	for i := 0; !node.IsError() && i < int(node.ChildCount()); i++ {
		found = p.mistakes(node.Child(i), found)
	}
	if len(found) > known {
		return found
	}
	var m mistake
	if m.from, m.to = p.extent(node.StartByte(), node.EndByte()); node.IsMissing() {
		m.missing = node.Type()
	}
	return append(found, m)
}

// isLeaf names the kinds whose tokens say all that we need.
func isLeaf(kind string) bool {
	switch kind {
	case "identifier", "field_identifier", "type_identifier", "primitive_type", "number_literal", "string_literal",
		"template_function", "template_type", "template_method", "type_descriptor", "type_qualifier", "qualified_identifier":
		return true
	}
	return false
}

func (s *syntax) first() *syntax { return s.at(0) }
func (s *syntax) last() *syntax  { return s.at(len(s.children) - 1) }

// at returns an empty node, never nil, when there is no such child.
func (s *syntax) at(i int) *syntax {
	if i < 0 || i >= len(s.children) {
		return &syntax{from: s.to, to: s.to}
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
