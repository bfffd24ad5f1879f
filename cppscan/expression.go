package cppscan

import (
	"strconv"
	"strings"
)

func (r *reader) expression(s *syntax) *Node {
	switch s.kind {
	case "identifier", "qualified_identifier", "template_function", "type_identifier", "template_type", "primitive_type",
		"field_identifier", "true", "false", "null", "this":
		return r.textNode(Name, s, r.spelling(s))
	case "field_expression":
		if textAt(r.tokens, s.first().to+1) == "*" { // through a pointer to a member
			return r.node(Other, s, r.one(s.first()), r.one(s.last()))
		}
		name := s.last()
		if name.kind == "dependent_name" { // x.template f<T>
			name = name.last()
		}
		return r.textNode(Member, s, r.spelling(name), r.one(s.first())).with(Arrow, textAt(r.tokens, s.first().to) == "->")
	case "call_expression", "compound_literal_expression":
		return r.call(s)
	case "cast_expression":
		cast := r.node(Cast, s, r.one(s.last()))
		cast.Type = r.spelling(s.first())
		return cast
	case "new_expression":
		if typ, _ := splitDeclaration(s); typ != nil {
			return r.textNode(New, s, r.spelling(typ), r.arguments(s.last())...).with(Braced, s.last().kind != "argument_list")
		}
	case "number_literal":
		return r.textNode(Number, s, r.spelling(s))
	case "string_literal", "concatenated_string":
		tokens := r.tokensOf(s)
		if value, ok := stringValue(tokens); ok {
			return r.textNode(String, s, Spelling(value))
		} else if len(tokens) == 1 && tokens[0].text[0] == '\'' {
			return r.textNode(Number, s, Spelling(tokens[0].text))
		}
		return r.node(Other, s)
	case "unary_expression", "pointer_expression", "update_expression", "sizeof_expression", "delete_expression":
		operand := s.first()
		if operand.from == s.from {
			return r.textNode(Unary, s, r.spell(r.between(operand.to, s.to)), r.one(operand)).with(Postfix, true)
		}
		operator := r.between(s.from, operand.from)
		if len(operator) > 1 && operator[0].kind == tokenWord {
			operator = operator[:1]
		}
		return r.textNode(Unary, s, r.spell(operator), r.one(operand))
	case "binary_expression", "assignment_expression":
		kind := Binary
		if s.kind == "assignment_expression" {
			kind = Assign
		}
		return r.textNode(kind, s, r.spell(r.between(s.first().to, s.last().from)), r.one(s.first()), r.one(s.last()))
	case "conditional_expression":
		return r.each(Ternary, s)
	case "subscript_expression":
		return r.each(Index, s)
	case "initializer_list":
		return r.each(List, s)
	case "offsetof_expression": // its member is no name of this scope
		return r.node(Other, s)
	case "initializer_pair":
		return r.node(Other, s, r.one(s.last()))
	case "lambda_expression":
		return r.lambda(s)
	}
	return r.node(Other, s, r.all(s.children)...)
}

func (n *Node) with(flag Flags, set bool) *Node {
	if set {
		n.Flags |= flag
	}
	return n
}

func (r *reader) call(s *syntax) *Node {
	callee, args := r.one(s.first()), s.last().children
	if keyword := textAt(r.tokens, s.from); len(args) == 1 && callee.Kind == Name && isCastKeyword(keyword) {
		cast := r.textNode(Cast, s, Spelling(keyword), r.one(args[0]))
		cast.Type = r.spell(r.between(s.from+2, s.first().to-1))
		return cast
	}
	children := append(make([]*Node, 0, len(args)+1), callee)
	return r.node(Call, s, r.appendAll(children, args)...).with(Braced, s.kind == "compound_literal_expression")
}

func isCastKeyword(word string) bool {
	return word == "static_cast" || word == "const_cast" || word == "reinterpret_cast" || word == "dynamic_cast"
}

func (r *reader) lambda(s *syntax) *Node {
	declarator := s.child("abstract_function_declarator")
	var children []*Node
	for _, param := range declarator.child("parameter_list").children {
		children = append(children, r.param(param))
	}
	// A capture with a value declares a variable, as if at the start of the body.
	var statements []*Node
	for _, capture := range s.first().children {
		if capture.kind == "assignment_expression" || capture.kind == "lambda_capture_initializer" {
			name := declaredName(capture.first())
			if capture.first().kind == "pointer_expression" {
				name = capture.first().last()
			}
			variable := r.textNode(Var, capture, r.spelling(name), r.one(capture.last()))
			variable.Type, statements = "auto", append(statements, variable)
		}
	}
	lambda := r.node(Lambda, s, append(children, r.node(Block, s.last(), r.appendAll(statements, s.last().children)...))...)
	lambda.Type = r.spelling(declarator.child("trailing_return_type").last())
	return lambda
}

func (r *reader) arguments(list *syntax) []*Node {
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
		if len(tokens) == 1 {
			return text, true
		}
		value.WriteString(text)
	}
	return value.String(), true
}
