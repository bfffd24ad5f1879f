package tdscan

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/tdscan/syntax"
)

// typeKind is a set of kinds of types, to say what an operator accepts.
type typeKind uint8

const (
	bitKind typeKind = 1 << iota
	bitsKind
	intKind
	stringKind
	listKind
	dagKind
	recordKind

	numberKinds = bitKind | bitsKind | intKind
	anyKind     = numberKinds | stringKind | listKind | dagKind | recordKind
)

// typ is a type. Nil stands for one that is not known, such as that of `?`, and fits everything.
type typ struct {
	kind    typeKind
	width   int
	element *typ
	classes []*Class // a record of this type derives from them all

	list  *typ       // list<this>, once made
	unset *bitsValue // for bits: the value with no bit set
}

// The shared types are complete from the start, because evaluators run side by side.
var (
	bitType     = withList(&typ{kind: bitKind})
	intType     = withList(&typ{kind: intKind})
	stringType  = withList(&typ{kind: stringKind})
	dagType     = withList(&typ{kind: dagKind})
	recordType  = withList(&typ{kind: recordKind})
	anyListType = &typ{kind: listKind}
)

func withList(t *typ) *typ {
	t.list = &typ{kind: listKind, element: t}
	return t
}

func listOf(t *typ) *typ {
	switch {
	case t == nil:
		return anyListType
	case t.list != nil:
		return t.list
	case t.kind == listKind:
		return &typ{kind: listKind, element: t}
	}
	return withList(t).list
}

func (e *evaluator) bitsType(width int) *typ {
	t := e.bitsTypes[width]
	if t == nil {
		t = &typ{kind: bitsKind, width: width}
		e.bitsTypes[width] = t
	}
	return t
}

func (t *typ) is(kinds typeKind) bool { return t != nil && t.kind&kinds != 0 }

func (t *typ) mayBe(kinds typeKind) bool { return t == nil || t.kind&kinds != 0 }

func (t *typ) elementType() *typ {
	if t == nil {
		return nil
	}
	return t.element
}

func (t *typ) derivesFrom(class *Class) bool {
	return slices.ContainsFunc(t.classes, func(c *Class) bool { return c.isA(class) || c.body.opaque })
}

// fits reports whether a value of type t may be given where want is declared.
func (t *typ) fits(want *typ) bool {
	switch {
	case t == want || t == nil || want == nil:
		return true
	case t.is(numberKinds) && want.is(numberKinds):
		return t.kind == intKind || want.kind == intKind || t.bitCount() == want.bitCount()
	case t.kind != want.kind:
		return false
	case t.kind == listKind:
		return t.element.fits(want.element)
	}
	for _, class := range want.classes {
		if !t.derivesFrom(class) {
			return false
		}
	}
	return true
}

func (t *typ) bitCount() int {
	if t.kind == bitKind {
		return 1
	}
	return t.width
}

// join returns the type that holds the values of both a and b, if there is one.
func join(a, b *typ) (*typ, bool) {
	switch {
	case a == b || b == nil:
		return a, true
	case a == nil:
		return b, true
	case a.kind == listKind && b.kind == listKind:
		element, ok := join(a.element, b.element)
		return listOf(element), ok
	case a.fits(b):
		return b, true
	case b.fits(a):
		return a, true
	case a.kind != recordKind || b.kind != recordKind:
		return nil, false
	}
	common := &typ{kind: recordKind}
	var visit func(class *Class)
	visit = func(class *Class) {
		if !b.derivesFrom(class) {
			for i := range class.body.parents {
				if parent := class.body.parents[i].class; parent.index < class.index || !parent.isA(class) {
					visit(parent)
				}
			}
		} else if !slices.Contains(common.classes, class) {
			common.classes = append(common.classes, class)
		}
	}
	for _, class := range a.classes {
		visit(class)
	}
	return common, true
}

func (t *typ) String() string {
	if t == nil {
		return "?"
	}
	switch t.kind {
	case bitKind:
		return "bit"
	case bitsKind:
		return fmt.Sprintf("bits<%d>", t.width)
	case intKind:
		return "int"
	case stringKind:
		return "string"
	case listKind:
		return "list<" + t.element.String() + ">"
	case dagKind:
		return "dag"
	}
	names := make([]string, len(t.classes))
	for i, class := range t.classes {
		names[i] = class.name
	}
	if len(names) == 1 {
		return names[0]
	}
	slices.Sort(names)
	return "{" + strings.Join(names, ", ") + "}"
}

// bindType returns nil for a type that is in error.
func (e *evaluator) bindType(n syntax.Node, s *scope) *typ {
	switch n.Kind() {
	case syntax.TypeList:
		return listOf(e.bindType(n.First(), s))
	case syntax.TypeBits:
		width, _ := n.First().Int()
		if width < 0 || width > MaxBits {
			e.overLimit(n, "the number of bits", MaxBits)
			return nil
		}
		return e.bitsType(int(width))
	}
	switch n.Text() {
	case "bit":
		return bitType
	case "int":
		return intType
	case "string", "code":
		return stringType
	case "dag":
		return dagType
	}
	sym := e.symbol(n.Text())
	switch {
	case sym.alias != nil:
		return sym.alias
	case sym.class != nil:
		return sym.class.typ
	}
	e.undefinedClass(s, n, false)
	return nil
}

// typeOf does not look into lists.
func (e *evaluator) typeOf(v value) *typ {
	switch v := v.(type) {
	case bitValue:
		return bitType
	case intValue:
		return intType
	case *bitsValue:
		return e.bitsType(v.width)
	case *stringValue:
		return stringType
	case *listValue:
		return anyListType
	case *dagValue:
		return dagType
	case *Record:
		return v.typ()
	case *residual:
		return v.typ
	}
	return nil
}
