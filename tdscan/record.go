package tdscan

import (
	"slices"

	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

// Record is a def, or an instance of a class written inside a value.
// Two records are the same exactly when their pointers are.
type Record struct {
	e        *evaluator
	name     string // an instance gets one when it is first asked for
	body     *body
	env      *frame
	via      *expansion
	instance *call
	index    int // in order of definition; an instance has that of the last def before it

	frames *frame
	block  *block // with row, where its fields are kept
	damage *unknown

	row uint8

	anonymous, inUser, isReady, isListed, isFramed bool
	isSpeculative                                  bool // an instance that llvm-tblgen may never make
}

// Name returns the name of r. That of an anonymous record is not stable: keep it out of findings.
func (r *Record) Name() string {
	if r.instance == nil {
		return r.name
	}
	r.e.lock()
	defer r.e.mu.Unlock()
	return r.e.nameOf(r)
}

func (e *evaluator) nameOf(r *Record) string {
	if r.anonymous && !r.isListed { // only now can !cast be given its name
		if r.name == "" {
			r.name = e.nextAnonymous()
		}
		e.listed[r.name], r.isListed = r, true
	}
	return r.name
}

// recordNamed is for a name that was computed, which may be that of an anonymous record.
func (e *evaluator) recordNamed(name string) *Record {
	if r := e.defs[name]; r != nil {
		return r
	}
	return e.listed[name]
}

// label names r in a message.
func (r *Record) label() string {
	switch {
	case !r.anonymous:
		return r.name
	case r.instance != nil:
		return "an anonymous " + r.instance.class.name
	case len(r.body.parents) > 0:
		return "an anonymous " + r.body.parents[0].class.name
	}
	return "an anonymous def"
}

// Anonymous reports whether r was written without a name.
func (r *Record) Anonymous() bool { return r.anonymous }

// InUser reports whether a statement in the user's files made r, if only through LLVM's multiclass.
func (r *Record) InUser() bool {
	return r.inUser || r.instance != nil && r.e.userFiles[r.instance.node.File()]
}

// Unknown returns why all fields of r are unknown, or "" if they are not.
func (r *Record) Unknown() string {
	r.e.lock()
	defer r.e.mu.Unlock()
	if why := r.e.ready(r); why != nil {
		return why.why
	}
	return ""
}

// IsA reports whether r derives from the named class. A nil Record derives from none.
func (r *Record) IsA(className string) bool { return r != nil && r.isA(r.e.class(className)) }

func (r *Record) isA(class *Class) bool {
	for x := r.via.layers(); x != nil; x = x.outer.layers() {
		if x.body.isA(class) {
			return true
		}
	}
	return r.body.isA(class)
}

// Superclasses returns the names of all classes that r derives from, each after its own.
func (r *Record) Superclasses() []string { return classNames(r.lineage()) }

func classNames(classes []*Class) []string {
	names := make([]string, len(classes))
	for i, class := range classes {
		names[i] = class.name
	}
	return names
}

func (r *Record) lineage() []*Class {
	classes := r.body.appendLineage(nil)
	for x := r.via.layers(); x != nil; x = x.outer.layers() {
		classes = x.body.appendLineage(classes)
	}
	return classes
}

func (b *body) appendLineage(classes []*Class) []*Class {
	for i := range b.parents {
		classes = b.parents[i].body.appendLineage(classes)
	}
	if b.class != nil {
		classes = append(classes, b.class)
	}
	return classes
}

// typ returns nil if r may have superclasses that we do not know.
func (r *Record) typ() *typ {
	t := r.body.recordType()
	for x := r.via.layers(); x != nil && t != nil; x = x.outer.layers() {
		added := x.body.recordType()
		if added == nil {
			return nil
		}
		if len(added.classes) > 0 {
			t = &typ{kind: recordKind, classes: slices.Concat(t.classes, added.classes)}
		}
	}
	return t
}

func (b *body) recordType() *typ {
	switch {
	case b.opaque:
		return nil
	case b.class != nil:
		return b.class.typ
	case len(b.parents) == 1:
		return b.parents[0].class.typ
	case b.typ == nil:
		b.typ = &typ{kind: recordKind}
		for i := range b.parents {
			b.typ.classes = append(b.typ.classes, b.parents[i].class)
		}
	}
	return b.typ
}

// Fields returns the names of r's fields, in order of declaration.
func (r *Record) Fields() []string {
	r.e.lock()
	defer r.e.mu.Unlock()
	decls := r.e.fieldsOf(r)
	names := make([]string, len(decls))
	for i, decl := range decls {
		names[i] = decl.sym.name
	}
	return names
}

// Site is one statement that had a part in making a record.
type Site struct {
	Keyword   string      // def, defm or foreach; empty for an instance inside a value
	Name      source.Span // short: the name, or the first class if there is none
	Statement source.Span
	Body      source.Span // of a def: its braces, or the `;` that stands for them
}

// Sites returns r's def, then each defm and foreach around it, from the inside out.
func (r *Record) Sites() []Site {
	if r.instance != nil {
		return []Site{{Name: r.Span(), Statement: r.instance.node.Span()}}
	}
	def := r.body.node
	sites := []Site{{"def", headline(def), def.Span(), def.Child(2).Span()}}
	for x := r.via; x != nil; x = x.outer {
		site := Site{Keyword: "foreach", Name: headline(x.node), Statement: x.node.Span()}
		if x.node.Kind() == syntax.Defm {
			site.Keyword = "defm"
		}
		sites = append(sites, site)
	}
	return sites
}

// Span returns the best short place to point at for r: the name in the outermost defm of the
// user's that made it, or else in its def.
func (r *Record) Span() source.Span { return headline(r.site()) }

func (r *Record) site() syntax.Node {
	if r.instance != nil {
		return r.instance.node
	}
	n := r.body.node
	for x := r.via; x != nil; x = x.outer {
		if x.node.Kind() == syntax.Defm && (r.e.userFiles[x.node.File()] || !r.e.userFiles[n.File()]) {
			n = x.node
		}
	}
	return n
}

func headline(statement syntax.Node) source.Span {
	if name := statement.First(); name.Kind() != syntax.Empty {
		return name.Span().FirstLine()
	}
	if parent := statement.Child(1).First(); parent.OK() {
		return parent.First().Span()
	}
	return statement.Span().FirstLine()
}
