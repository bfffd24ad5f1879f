package syntax

func (p *parser) typ() int32 {
	start := p.start
	if p.tok != tokType && p.tok != tokIdent {
		p.fail("a type", "Unknown token when expecting a type")
		return p.empty()
	}
	switch p.word() {
	case "bits":
		p.advance()
		p.expect('<', "expected '<' after bits type")
		if p.tok != tokInt {
			p.fail("the number of bits", "expected integer in bits<n> type")
		}
		width := p.leaf(Int)
		p.expect('>', "expected '>' at end of bits<n> type")
		return p.nodeOf(TypeBits, start, width)
	case "list":
		p.advance()
		p.expect('<', "expected '<' after list type")
		p.enter()
		element := p.typ()
		p.depth--
		p.expect('>', "expected '>' at end of list<ty> type")
		return p.nodeOf(TypeList, start, element)
	}
	return p.leaf(TypeName)
}

func (p *parser) value() int32 { return p.suffixed(false) }

func (p *parser) endsName() bool { return p.tok == ':' || p.tok == ';' || p.tok == '{' }

// suffixed reads a value. After a name, a `{` opens a body rather than a range of bits.
func (p *parser) suffixed(isName bool) int32 {
	start, depth := p.start, p.depth
	p.enter()
	value := p.simple()
	for {
		switch {
		case !isName && p.accept('{'):
			value = p.nodeOf(Slice, start, value, p.ranges('}', "expected '}' at end of bit range list"))
		case p.accept('['):
			value = p.nodeOf(Index, start, value, p.ranges(']', "expected ']' at end of list slice"))
		case p.accept('.'):
			value = p.nodeOf(Select, start, value, p.ident("the name of a field", "expected field identifier after '.'"))
		case p.accept('#'):
			if p.endsName() {
				value = p.nodeOf(Paste, start, value, p.empty())
			} else {
				value = p.nodeOf(Paste, start, value, p.suffixed(true))
			}
		default:
			p.depth = depth
			return value
		}
		p.enter()
	}
}

func (p *parser) simple() int32 {
	for p.tok == '#' {
		p.tree.LeadingPastes = append(p.tree.LeadingPastes, p.here())
		p.advance()
	}
	start := p.start
	switch p.tok {
	case tokIdent:
		name := p.leaf(Ident)
		if p.tok == '<' {
			return p.reference(start, name)
		}
		return name
	case tokInt:
		return p.leaf(Int)
	case tokString:
		return p.strings()
	case tokCode:
		return p.leaf(Code)
	case '?':
		return p.leaf(Unset)
	case tokBang:
		return p.bang()
	case '(':
		return p.dag()
	case '{':
		bits := p.values('}', "expected '}' at end of bit list value")
		return p.node(Bits, start, bits)
	case '[':
		elements := p.values(']', "expected ']' at end of list value")
		if p.accept('<') {
			p.add(&elements, p.typ())
			p.expect('>', "expected '>' at end of list element type")
		}
		return p.node(List, start, elements)
	}
	p.fail("a value", "Unknown or reserved token when parsing a value")
	return p.empty()
}

func (p *parser) strings() int32 {
	start := p.start
	first := p.leaf(String)
	if p.tok != tokString {
		return first
	}
	parts := children{first, first}
	for p.tok == tokString {
		p.add(&parts, p.leaf(String))
	}
	return p.node(Strings, start, parts)
}

func (p *parser) values(closer token, tblgen string) children {
	var all children
	p.advance()
	for more := p.tok != closer; more; more = p.accept(',') && p.tok != ']' {
		p.add(&all, p.value())
	}
	p.closeList(closer, tblgen)
	return all
}

func (p *parser) closeList(closer token, tblgen string) {
	if !p.accept(closer) {
		p.fail("`,` or `"+string(rune(closer))+"`", tblgen)
	}
}

func (p *parser) reference(start int, name int32) int32 {
	parts := children{name, name}
	if p.accept('<') {
		for more := p.tok != '>'; more; more = p.accept(',') {
			first := p.start
			argument := p.value()
			if p.tree.at(argument).kind() == Ident && p.accept('=') {
				argument = p.nodeOf(NamedArg, first, argument, p.value())
			}
			p.add(&parts, argument)
		}
		p.closeList('>', "Expected comma before next argument")
	}
	return p.node(Ref, start, parts)
}

func (p *parser) dag() int32 {
	start := p.start
	p.advance()
	if p.tok != tokIdent && p.tok != tokBang && p.tok != '?' && p.tok != '[' {
		p.fail("the operator of the dag", "expected identifier or list of value types in dag init")
	}
	var parts children
	p.add(&parts, p.dagArgument())
	for more := p.tok != ')'; more; more = p.accept(',') {
		p.add(&parts, p.dagArgument())
	}
	p.closeList(')', "expected ')' in dag init")
	return p.node(Dag, start, parts)
}

func (p *parser) dagArgument() int32 {
	start := p.start
	if p.tok == tokVarName {
		return p.nodeOf(Named, start, p.empty(), p.leaf(VarName))
	}
	value := p.value()
	if !p.accept(':') {
		return value
	}
	if p.tok != tokVarName {
		p.fail("a name that starts with `$`", "expected variable name in dag literal")
	}
	return p.nodeOf(Named, start, value, p.leaf(VarName))
}

func (p *parser) bang() int32 {
	start := p.start
	takesCases := p.word() == "!cond" || p.word() == "!switch"
	var parts children
	p.add(&parts, p.leaf(Ident))
	if p.accept('<') {
		p.add(&parts, p.typ())
		p.expect('>', "expected type name for operator")
	}
	p.expect('(', "expected '(' after operator")
	for more := p.tok != ')'; more; more = p.accept(',') && (!takesCases || p.tok != ')') {
		p.add(&parts, p.value())
		if takesCases && p.accept(':') {
			p.add(&parts, p.value())
		}
	}
	p.closeList(')', "expected ')' in operator")
	return p.node(Bang, start, parts)
}

// ranges reads what follows an opening bracket, through closer.
func (p *parser) ranges(closer token, tblgen string) int32 {
	start := p.prevEnd - 1
	var pieces children
	var flags Flag
	p.add(&pieces, p.rangePiece())
	for p.accept(',') {
		if flags = Comma; p.tok != ']' {
			p.add(&pieces, p.rangePiece())
		}
	}
	p.closeList(closer, tblgen)
	return p.flag(p.node(Group, start, pieces), flags)
}

func (p *parser) rangePiece() int32 {
	start := p.start
	first := p.value()
	switch {
	case p.accept(tokEllipsis) || p.accept('-'):
		return p.nodeOf(Range, start, first, p.value())
	case p.tok == tokInt: // llvm-tblgen negates any, so `2 0` is a range too
		return p.nodeOf(Range, start, first, p.flag(p.leaf(Int), Negated))
	}
	return first
}
