package cppscan

import (
	"strconv"
	"strings"

	"backendlint/internal/source"
)

// reader turns tree-sitter's syntax into facts.
type reader struct {
	file   *File
	within source.Span // a snippet's wrapper lies outside it
}

func (r reader) span(node *syntax) source.Span {
	start := min(max(node.start, r.within.Start), r.within.End)
	return r.file.Source.Span(start, min(max(node.end, start), r.within.End))
}

func (r reader) tokens(node *syntax) []token { return r.file.tokenList(r.span(node)) }

func (r reader) spelling(node *syntax) Spelling {
	text := r.span(node).Text()
	if !strings.ContainsAny(text, " \t\r\n/") {
		return Spelling(text)
	}
	return spell(r.tokens(node))
}

func (r reader) node(kind Kind, from *syntax, children ...*Node) *Node {
	node := &Node{Kind: kind, Span: r.span(from), Children: children}
	for _, child := range children {
		child.Parent = node
	}
	return node
}

func (r reader) textNode(kind Kind, from *syntax, text Spelling, children ...*Node) *Node {
	node := r.node(kind, from, children...)
	node.Text = text
	return node
}

// all converts a sequence, in which one piece of syntax may give several nodes or none.
func (r reader) all(sequence []*syntax) []*Node {
	nodes := make([]*Node, 0, len(sequence))
	for _, s := range sequence {
		switch s.kind {
		case "case_statement":
			nodes = append(nodes, r.label(s)...)
		case "declaration":
			nodes = append(nodes, r.variables(s)...)
		case "labeled_statement":
			nodes = append(nodes, r.all(s.children[min(1, len(s.children)):])...)
		case "expression_statement":
			nodes = append(nodes, r.all(s.children)...)
		default:
			nodes = append(nodes, r.one(s))
		}
	}
	return nodes
}

func (r reader) label(s *syntax) []*Node {
	if !strings.HasPrefix(r.span(s).Text(), "case") {
		label := r.node(Default, &syntax{start: s.start, end: s.start + len("default")})
		return append([]*Node{label}, r.all(s.children)...)
	}
	label := r.node(Case, &syntax{start: s.start, end: s.first().end}, r.one(s.first()))
	return append([]*Node{label}, r.all(s.children[min(1, len(s.children)):])...)
}

func (r reader) one(s *syntax) *Node {
	switch s.kind {
	case "compound_statement":
		return r.node(Block, s, r.all(s.children)...)
	case "case_statement", "declaration", "labeled_statement", "expression_statement", "init_statement", "condition_clause":
		parts := s.children
		if s.kind != "init_statement" && s.kind != "condition_clause" {
			parts = []*syntax{s}
		}
		nodes := r.all(parts)
		if len(nodes) == 1 {
			return nodes[0]
		}
		return r.node(Other, s, nodes...)
	case "else_clause", "parenthesized_expression", "cast_expression", "subscript_argument_list":
		return r.one(s.last())
	case "if_statement":
		return r.each(If, s)
	case "switch_statement":
		return r.each(Switch, s)
	case "for_statement", "while_statement":
		return r.each(Loop, s)
	case "do_statement":
		return r.node(Loop, s, r.one(s.last()), r.one(s.first()))
	case "for_range_loop":
		n := len(s.children)
		return r.textNode(RangeLoop, s, r.spelling(declaredName(s.at(n-3))), r.one(s.at(n-2)), r.one(s.last()))
	case "return_statement":
		return r.each(Return, s)
	case "break_statement", "continue_statement", "goto_statement":
		return r.textNode(Jump, s, Spelling(strings.TrimSuffix(s.kind, "_statement")))
	}
	return r.expression(s)
}

func (r reader) each(kind Kind, s *syntax) *Node {
	children := make([]*Node, len(s.children))
	for i, child := range s.children {
		children[i] = r.one(child)
	}
	return r.node(kind, s, children...)
}

func (r reader) expression(s *syntax) *Node {
	switch s.kind {
	case "identifier", "qualified_identifier", "template_function", "type_identifier", "template_type", "primitive_type",
		"field_identifier", "true", "false", "null", "this":
		return r.textNode(Name, s, r.spelling(s))
	case "field_expression":
		return r.textNode(Member, s, r.spelling(s.last()), r.one(s.first()))
	case "call_expression", "compound_literal_expression":
		return r.node(Call, s, append([]*Node{r.one(s.first())}, r.all(s.last().children)...)...)
	case "new_expression":
		if typ, _ := splitDeclaration(s); typ != nil {
			return r.textNode(New, s, r.spelling(typ), r.arguments(s.last())...)
		}
	case "number_literal":
		return r.textNode(Number, s, r.spelling(s))
	case "string_literal", "concatenated_string":
		if value, ok := stringValue(r.tokens(s)); ok {
			return r.textNode(String, s, Spelling(value))
		}
		return r.node(Other, s)
	case "unary_expression", "pointer_expression":
		return r.textNode(Unary, s, r.spelling(&syntax{start: s.start, end: s.first().start}), r.one(s.first()))
	case "binary_expression", "assignment_expression":
		kind := Binary
		if s.kind == "assignment_expression" {
			kind = Assign
		}
		return r.textNode(kind, s, r.spelling(&syntax{start: s.first().end, end: s.last().start}), r.one(s.first()), r.one(s.last()))
	case "conditional_expression":
		return r.each(Ternary, s)
	case "subscript_expression":
		return r.each(Index, s)
	case "initializer_list":
		return r.each(List, s)
	case "lambda_expression":
		var function Function
		r.params(&function, s.child("abstract_function_declarator").child("parameter_list"))
		var children []*Node
		for _, param := range function.Params {
			children = append(children, &Node{Kind: Var, Text: Spelling(param.Name), Type: param.Type, Span: param.Span})
		}
		return r.node(Lambda, s, append(children, r.one(s.last()))...)
	}
	return r.node(Other, s, r.all(s.children)...)
}

func (r reader) arguments(list *syntax) []*Node {
	if list.kind != "argument_list" && list.kind != "initializer_list" {
		return nil
	}
	return r.all(list.children)
}

// stringValue joins string literals. It fails on a character literal, or a macro among them.
func stringValue(tokens []token) (string, bool) {
	var value strings.Builder
	for _, tok := range tokens {
		if len(tok.text) < 2 || tok.text[0] != '"' {
			return "", false
		}
		text, err := strconv.Unquote(tok.text)
		if err != nil {
			text = tok.text[1 : len(tok.text)-1]
		}
		value.WriteString(text)
	}
	return value.String(), true
}

func (r reader) variables(declaration *syntax) []*Node {
	typ, declarators := splitDeclaration(declaration)
	if typ == nil {
		return nil
	}
	var variables []*Node
	for i := 0; i < len(declarators); i++ {
		declarator := declarators[i]
		var value []*Node
		switch {
		case declarator.kind == "function_declarator" && declarator.first().kind == "identifier":
			value = r.reparseArguments(declarator.child("parameter_list"))
		case declarator.kind == "init_declarator" && declarator.last().kind == "argument_list":
			value = r.arguments(declarator.last())
		case declarator.kind == "init_declarator":
			value = []*Node{r.one(declarator.last())}
		case i+1 < len(declarators) && TokenAfter(r.span(declarator)).Text() != ",":
			i++ // a field's or a condition's value is the declarator's sibling
			value = []*Node{r.one(declarators[i])}
		}
		variable := r.textNode(Var, declaration, r.spelling(declaredName(declarator)), value...)
		variable.Type = r.spelling(typ)
		variables = append(variables, variable)
	}
	return variables
}

// reparseArguments reads `Register<T> X(getTarget());`, which the grammar takes for a prototype.
func (r reader) reparseArguments(list *syntax) []*Node {
	root, _ := newSnippet("int v=f", r.tokens(list), ";").parse()
	return r.arguments(root.first().last().last().last())
}
