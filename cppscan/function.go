package cppscan

import (
	"slices"
	"sync"

	"backendlint/internal/source"
)

// Function is the declaration or the definition of a function or a method.
type Function struct {
	*Decl
	Result   Spelling // empty for a constructor or a destructor
	Params   []Param
	Variadic bool
	Const    bool
	// Signature runs from the start of the declaration to the last qualifier after the parameters.
	Signature source.Span
	// Initializers holds a Call for each entry of a constructor's initializer list.
	Initializers []*Node

	parseBody sync.Once
	body      *Body
}

// Param is one parameter.
type Param struct {
	Name       string // may be empty
	Type       Spelling
	HasDefault bool
	Span       source.Span
}

// Body is the statements of a function.
type Body struct {
	*Node // a Block
	// Partial says that statements may be missing: some did not parse, or come from an #include.
	Partial bool
}

// Body parses the function's statements. It returns nil for a mere declaration.
func (f *Function) Body() *Body {
	if !f.BodySpan.Valid() {
		return nil
	}
	f.parseBody.Do(func() {
		r := reader{file: f.File, within: f.BodySpan}
		f.body = r.body(f.File.tokenList(f.BodySpan))
		f.body.Partial = f.body.Partial || len(f.File.IncludesIn(f.BodySpan)) > 0 || f.File.dropped.overlaps(f.BodySpan) ||
			f.File.Damage != nil && f.BodySpan.Contains(f.File.Damage.Span)
	})
	return f.body
}

// ParseExpansion parses the statements that a macro expands to. Every node has the span of the call.
func ParseExpansion(text string, call source.Span) *Body {
	file := Scan(source.NewFile(call.File.Path, "{ "+text+" ; }"))
	whole := file.Source.Span(0, len(file.Source.Text))
	body := reader{file: file, within: whole}.body(file.tokenList(whole))
	for node := range body.All() {
		node.Span = call
	}
	return body
}

func (r reader) body(tokens []token) *Body {
	root, broken := newSnippet("void f()", prepareStatements(tokens), "").parse()
	block := root.first().child("compound_statement")
	if block.kind == "" || len(root.children) > 1 {
		block, broken = root, true
	}
	return &Body{Node: r.node(Block, block, r.all(block.children)...), Partial: broken}
}

// function returns nil when node declares none.
func (r reader) function(d *Decl, node *syntax) *Function {
	_, declarators := splitDeclaration(node)
	if len(declarators) == 0 {
		return nil
	}
	declarator := declarators[0]
	for declarator.kind != "function_declarator" && declarator.kind != "abstract_function_declarator" {
		if declarator.kind == "" || declarator.kind == "init_declarator" && !d.Is(Pure|Deleted|Defaulted) {
			return nil
		}
		if declarator.kind == "init_declarator" {
			declarator = declarator.first()
		} else {
			declarator = declarator.last()
		}
	}
	f := &Function{Decl: d, Signature: d.Span.To(r.span(declarator))}
	if declarator.kind == "function_declarator" {
		f.Result = r.resultType(node.start, declarator.start)
	}
	for _, child := range declarator.children {
		switch child.kind {
		case "type_qualifier":
			f.Const = f.Const || r.span(child).Text() == "const"
		case "trailing_return_type":
			f.Result = r.spelling(child.last())
		case "parameter_list":
			r.params(f, child)
		}
	}
	for _, initializer := range node.child("field_initializer_list").children {
		member := r.node(Name, initializer.first())
		member.Text = r.spelling(&syntax{start: initializer.start, end: initializer.last().start})
		f.Initializers = append(f.Initializers, r.node(Call, initializer, append([]*Node{member}, r.all(initializer.last().children)...)...))
	}
	return f
}

func (r reader) resultType(start, end int) Spelling {
	tokens := withoutAttributes(r.tokens(&syntax{start: start, end: end}))
	return spell(slices.DeleteFunc(tokens, func(tok token) bool { return specifierWords[tok.text] != 0 || tok.text == "explicit" }))
}

func (r reader) params(f *Function, list *syntax) {
	for _, node := range list.children {
		param := Param{Span: r.span(node), HasDefault: TokenAfter(r.span(node)).Text() == "="}
		f.Variadic = f.Variadic || node.kind == "variadic_parameter_declaration"
		nameStart := -1
		if _, declarators := splitDeclaration(node); len(declarators) > 0 {
			if name := declaredName(declarators[0]); name.kind == "identifier" {
				param.Name, nameStart = r.span(name).Text(), name.start
			}
		}
		param.Type = spell(slices.DeleteFunc(withoutAttributes(r.tokens(node)), func(tok token) bool {
			return tok.start == nameStart
		}))
		if param.Type != "void" {
			f.Params = append(f.Params, param)
		}
	}
	tokens := r.tokens(&syntax{start: list.last().end, end: list.end})
	if len(list.children) == 0 {
		tokens = r.tokens(list)
	}
	f.Variadic = f.Variadic || textAt(tokens, len(tokens)-2) == "."
}

// splitDeclaration returns a declaration's type, which a constructor lacks, and what follows it.
func splitDeclaration(node *syntax) (typ *syntax, declarators []*syntax) {
	for _, child := range node.children {
		switch child.kind {
		case "primitive_type", "type_identifier", "sized_type_specifier", "template_type", "placeholder_type_specifier",
			"dependent_type", "decltype", "struct_specifier", "class_specifier", "enum_specifier", "union_specifier":
			typ = child
		case "qualified_identifier":
			if typ == nil && child.last().kind != "operator_cast" {
				typ = child
			} else {
				declarators = append(declarators, child)
			}
		case "type_qualifier", "storage_class_specifier", "virtual", "explicit_function_specifier", "attribute_declaration",
			"compound_statement", "field_initializer_list", "bitfield_clause", "ERROR":
		default:
			declarators = append(declarators, child)
		}
	}
	return typ, declarators
}

// declaredName returns the name inside a declarator, or an empty node.
func declaredName(declarator *syntax) *syntax {
	switch declarator.kind {
	case "pointer_declarator", "reference_declarator", "parenthesized_declarator", "variadic_declarator":
		return declaredName(declarator.last())
	case "init_declarator", "array_declarator", "function_declarator":
		return declaredName(declarator.first())
	case "identifier", "field_identifier", "qualified_identifier", "type_identifier":
		return declarator
	}
	return declarator.at(-1)
}
