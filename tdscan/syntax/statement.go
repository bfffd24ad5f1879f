package syntax

const notAStatement = "Expected assert, class, def, defm, defset, dump, foreach, if, or let"

func (p *parser) startsStatement() bool {
	switch p.tok {
	case tokLet, tokClass, tokMulticlass, tokDef, tokDefm, tokForeach, tokInclude:
		return true
	case tokIdent:
		switch p.word() {
		case "defset", "deftype", "defvar", "if", "assert", "dump":
			return true
		}
	}
	return false
}

// statements reads up to a `}`, or to what the enclosing multiclass or loop cannot hold.
func (p *parser) statements(into *children) {
	for p.tok != tokEOF && p.tok != '}' {
		if (p.inMulticlass || p.inLoop) && (p.tok == tokClass || p.tok == tokMulticlass) {
			return
		}
		p.add(into, p.statementOrBad())
	}
}

func (p *parser) statementOrBad() int32 {
	from, errors := p.lexer, len(p.tree.Errors)
	isInOpenBlock := p.start == p.openUntil && p.openUntil > 0
	p.enter()
	statement := p.statement()
	p.depth--
	// What follows a broken statement, and defines nothing, is likely the rest of its body.
	defines := from.tok == tokDef || from.tok == tokDefm || from.tok == tokClass || from.tok == tokMulticlass
	if p.stuck && (p.afterBad && !defines || isInOpenBlock) {
		p.tree.Errors = p.tree.Errors[:errors]
	}
	if p.afterBad = p.stuck; p.stuck {
		return p.skip(from, false)
	}
	return statement
}

func (p *parser) statement() int32 {
	start := p.start
	if !p.startsStatement() {
		if p.isWord("else") && len(p.tree.Errors) > 0 { // its `if` may have been skipped
			p.stuck, p.tok = true, tokEOF
		}
		p.fail("a statement such as `def`, `class` or `let`", "Unexpected token at top level")
		return 0
	}
	word := p.word()
	p.advance()
	switch word {
	case "include":
		if p.tok != tokString {
			p.fail("a file name in quotes", "expected filename after include")
		}
		return p.nodeOf(Include, start, p.leaf(String))
	case "class":
		name := p.ident("the name of the class", "expected class name after 'class' keyword")
		return p.nodeOf(Class, start, name, p.parameters(), p.parents(), p.body())
	case "multiclass":
		return p.multiclass(start)
	case "def":
		return p.nodeOf(Def, start, p.objectName(), p.parents(), p.body())
	case "defm":
		name := p.objectName()
		if p.tok != ':' {
			p.fail("`:` and a multiclass", "expected ':' after defm identifier")
		}
		parents := p.parents()
		p.semicolon("expected ';' at end of defm")
		return p.nodeOf(Defm, start, name, parents)
	case "let":
		return p.letIn(start)
	case "foreach":
		return p.foreach(start)
	case "if":
		return p.conditional(start)
	case "defset":
		typ, name := p.typ(), p.ident("the name of the set", "expected identifier")
		p.expect('=', "expected '='")
		if p.tok != '{' {
			p.fail("`{`", "expected '{'")
		}
		return p.nodeOf(Defset, start, typ, name, p.block("expected '}' at end of defset"))
	case "deftype":
		name := p.ident("the name of the type", "expected identifier")
		p.expect('=', "expected '='")
		return p.terminated(Deftype, start, name, p.typ())
	}
	return p.shared(word, start)
}

// shared reads the statements that a record's body may hold too, after their first word.
func (p *parser) shared(word string, start int) int32 {
	switch word {
	case "defvar":
		name := p.ident("the name of the variable", "expected identifier")
		p.expect('=', "expected '='")
		return p.terminated(Defvar, start, name, p.value())
	case "assert":
		condition := p.value()
		p.expect(',', "expected ',' in assert statement")
		return p.terminated(Assert, start, condition, p.value())
	}
	return p.terminated(Dump, start, p.value())
}

func (p *parser) terminated(kind Kind, start int, parts ...int32) int32 {
	p.semicolon("expected ';'")
	return p.nodeOf(kind, start, parts...)
}

// block reads statements in braces, or a single one.
func (p *parser) block(unclosed string) int32 {
	start := p.start
	if p.stuck {
		return 0
	}
	if !p.accept('{') {
		if !p.startsStatement() || (p.inMulticlass || p.inLoop) && (p.tok == tokClass || p.tok == tokMulticlass) {
			p.fail("`{` or a statement such as `def`", notAStatement)
			return 0
		}
		return p.nodeOf(Block, start, p.statementOrBad())
	}
	var all children
	errors := len(p.tree.Errors)
	p.statements(&all)
	return p.closeBlock(start, all, errors, unclosed)
}

// closeBlock reports a missing `}` only if no error inside the block can explain it.
func (p *parser) closeBlock(start int, all children, errorsBefore int, tblgen string) int32 {
	if p.accept('}') {
		return p.node(Block, start, all)
	}
	if len(p.tree.Errors) == errorsBefore {
		message := "this `{` is never closed"
		if p.tok != tokEOF {
			message = "this `{` is still open at the next `" + p.word() + "`, which cannot stand inside it"
			p.openUntil = p.start
		}
		p.report(p.tree.text.Span(start, start+1), message, tblgen)
	}
	return p.flag(p.node(Block, start, all), Broken)
}

func (p *parser) straySemicolon(tblgen string) {
	if p.tok == ';' {
		p.report(p.here(), "no `;` may follow the `}` of a body", tblgen)
		p.advance()
	}
}

func (p *parser) multiclass(start int) int32 {
	name := p.ident("the name of the multiclass", "expected identifier after multiclass for name")
	parameters := p.parameters()
	inherits := p.tok == ':'
	parents := p.parents()
	if p.tok != '{' {
		if !inherits {
			p.fail("`{`", "expected '{' in multiclass definition")
		}
		p.semicolon("expected ';' in multiclass definition")
		return p.nodeOf(Multiclass, start, name, parameters, parents, p.nodeOf(Block, p.start))
	}
	if p.peek() == '}' {
		p.report(p.here(), "a multiclass cannot be empty", "multiclass must contain at least one def")
	}
	p.inMulticlass = true
	block := p.block("expected 'assert', 'def', 'defm', 'defvar', 'dump', 'foreach', 'if', or 'let' in multiclass body")
	p.inMulticlass = false
	multiclass := p.nodeOf(Multiclass, start, name, parameters, parents, block)
	p.straySemicolon("A multiclass body should not end with a semicolon")
	return multiclass
}

func (p *parser) letIn(start int) int32 {
	var lets children
	first := p.start
	for more := true; more; more = p.accept(',') {
		p.add(&lets, p.let(p.start, false))
	}
	group := p.node(Group, first, lets)
	if !p.accept(tokIn) {
		p.fail("`in`", "expected 'in' at end of top-level 'let'")
	}
	return p.nodeOf(LetIn, start, group, p.block("expected '}' at end of top level let command"))
}

func (p *parser) let(start int, inBody bool) int32 {
	var mode Flag
	if (p.isWord("append") || p.isWord("prepend")) && p.peek() == tokIdent {
		if mode = Prepend; p.isWord("append") {
			mode = Append
		}
		p.advance()
	}
	name := p.ident("the name of a field", "expected field identifier after let")
	var bits int32
	switch {
	case p.accept('{'):
		bits = p.ranges('}', "expected '}' at end of bit list")
	case !inBody && p.accept('<'):
		bits = p.ranges('>', "expected '>' at end of range list")
	default:
		bits = p.empty()
	}
	p.expect('=', "expected '=' in let expression")
	return p.flag(p.nodeOf(Let, start, name, bits, p.value()), mode)
}

func (p *parser) foreach(start int) int32 {
	name := p.ident("the name of the loop's variable", "Expected identifier in foreach declaration")
	p.expect('=', "Expected '=' in foreach declaration")
	var over int32
	if first := p.start; p.accept('{') {
		over = p.ranges('}', "expected '}' at end of bit range list")
	} else if over = p.rangePiece(); p.tree.at(over).kind() == Range {
		over = p.nodeOf(Group, first, over)
	}
	if !p.accept(tokIn) {
		p.fail("`in`", "Unknown tok")
	}
	return p.nodeOf(Foreach, start, name, over, p.loopBlock("expected '}' at end of foreach command"))
}

func (p *parser) loopBlock(unclosed string) int32 {
	outer := p.inLoop
	p.inLoop = true
	block := p.block(unclosed)
	p.inLoop = outer
	return block
}

func (p *parser) conditional(start int) int32 {
	condition := p.value()
	if !p.isWord("then") {
		p.fail("`then`", "Unknown tok")
	}
	p.next()
	then := p.loopBlock("expected '}' at end of 'then' clause")
	if !p.isWord("else") {
		return p.nodeOf(If, start, condition, then)
	}
	p.advance()
	return p.nodeOf(If, start, condition, then, p.loopBlock("expected '}' at end of 'else' clause"))
}

func (p *parser) objectName() int32 {
	if p.endsName() {
		return p.empty()
	}
	return p.suffixed(true)
}

func (p *parser) parameters() int32 {
	var all children
	start := p.start
	if p.accept('<') {
		for more := true; more; more = p.accept(',') {
			p.add(&all, p.declaration())
		}
		p.expect('>', "expected '>' at end of template argument list")
	}
	return p.node(Group, start, all)
}

func (p *parser) parents() int32 {
	var all children
	start := p.start
	for more := p.accept(':'); more; more = p.accept(',') {
		first := p.start
		p.add(&all, p.reference(first, p.ident("the name of a class", "expected name for ClassID")))
	}
	return p.node(Group, start, all)
}

func (p *parser) declaration() int32 {
	start := p.start
	var flags Flag
	if p.accept(tokField) {
		flags = FieldKeyword
	}
	typ, name := p.typ(), p.ident("a name after the type", "Expected identifier in declaration")
	if p.accept('=') {
		return p.flag(p.nodeOf(Decl, start, typ, name, p.value()), flags)
	}
	return p.flag(p.nodeOf(Decl, start, typ, name), flags)
}

// body returns a Block that covers the braces, or the `;` that stands for them.
func (p *parser) body() int32 {
	start := p.start
	if !p.accept('{') {
		const tblgen = "Expected '{' to start body or ';' for declaration only"
		if p.tok == tokType || p.tok == tokField || p.tok == tokLet && !p.startsLetIn() {
			p.fail("`{`", tblgen)
		}
		p.semicolon(tblgen)
		return p.nodeOf(Block, start)
	}
	var items children
	errors := len(p.tree.Errors)
	for p.tok != '}' && p.tok != tokEOF && !p.leavesBody() {
		from := p.lexer
		item := p.item()
		if p.stuck {
			item = p.skip(from, true)
		}
		p.add(&items, item)
	}
	tblgen := "Unknown token when expecting a type"
	if p.tok == tokLet {
		tblgen = "expected ';' after let expression"
	}
	body := p.closeBlock(start, items, errors, tblgen)
	p.straySemicolon("A class or def body should not end with a semicolon")
	return body
}

// leavesBody reports whether a statement starts here that no body can hold.
func (p *parser) leavesBody() bool {
	switch p.tok {
	case tokClass, tokMulticlass, tokDef, tokDefm, tokForeach:
		return p.startsLine()
	case tokLet:
		return p.startsLine() && indentation(p.text, p.start) == 0 && p.startsLetIn()
	}
	return false
}

// startsLetIn tells, at a `let`, a statement from an item of a body.
func (p *parser) startsLetIn() bool {
	ahead := p.lexer
	for ahead.advance(); ahead.tok != ';' && ahead.tok != tokEOF && ahead.tok < tokField; {
		ahead.advance()
	}
	return ahead.tok == tokIn
}

func (p *parser) item() int32 {
	start := p.start
	var item int32
	switch {
	case p.accept(tokLet):
		item = p.let(start, true)
		p.semicolon("expected ';' after let expression")
	case p.isWord("defvar") || p.isWord("assert") || p.isWord("dump"):
		word := p.word()
		p.advance()
		item = p.shared(word, start)
	case p.tok == tokIdent && p.peek() != tokIdent:
		p.fail("`let` or a type before the field's name", "Couldn't find class '"+p.word()+"'")
	default:
		item = p.declaration()
		p.semicolon("expected ';' after declaration")
	}
	return item
}
