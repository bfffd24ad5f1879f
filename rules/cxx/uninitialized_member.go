package cxx

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/generated"
	"backendlint/rules"
	"backendlint/tdscan"
)

var uninitializedMember = &rules.Rule{
	ID:    "uninitialized-member",
	Level: diag.Warning,
	Doc: rules.Doc{
		Summary: "A field is read before anything can have set it",
		Finds: "A number or a pointer in a class with a constructor, which no initializer sets, and which is either never assigned " +
			"or only after a test of its own value. Also a pointer that stays null, and that a `Predicate` of the selector follows. " +
			"A field that is passed to a function, or whose address is taken, is not reported. " +
			"The fields of features are left to `uninitialized-feature`.",
		Stage:       rules.Silent,
		Consequence: "The first read gives whatever was in memory, so llc crashes, or behaves differently from run to run.",
		Cure:        "Give the field an initializer.",
		Example: rules.Example{
			File: "MyISAExpandPseudo.cpp",
			Bad:  "  static char ID;\n  bool IsDone;\n  bool doFinalization(Module &) override { return IsDone; }\n",
			Good: "  static char ID;\n",
		},
	},
	Run: func(pass *rules.Pass) error {
		p := cxx.Of(pass.Backend)
		for _, class := range compiledClasses(pass) {
			for _, member := range class.Decl.Members {
				if member.Kind != cppscan.VariableDecl || member.Is(cppscan.Static) || member.InTemplate() {
					continue
				}
				for _, variable := range member.Variables() {
					checkField(pass, class, p.ObjectOf(variable))
				}
			}
		}
		_, err := pass.Backend.NeedLLVM() // without it, the hooks that would set a field are not known
		return err
	},
}

func checkField(pass *rules.Pass, class, field *cxx.Object) {
	p, variable := cxx.Of(pass.Backend), field.Var()
	if variable == nil || strings.HasSuffix(string(variable.Type), "]") {
		return
	}
	if predicate := predicateThroughUnset(p, class, field); predicate != nil {
		pass.Report(diag.Finding{
			Subject:     field.String(),
			Message:     field.String() + " is never assigned, and the predicate " + predicate.Name() + " follows it",
			At:          diag.Label{Span: field.Span()},
			Related:     []diag.Label{{Span: predicate.Span(), Text: "the predicate"}},
			Consequence: "llc would crash on the first pattern that has the predicate",
			Help:        "set it in runOnMachineFunction, as in `" + field.Name + " = &MF.getSubtarget<" + field.Type().Name + ">();`",
		})
		return
	}
	if len(variable.Children) > 0 {
		return
	}
	read := firstReadOfUnset(p, field)
	if read == nil || !field.Type().IsScalar() || field.Type().Ref || !leavesFieldsUnset(p, class) || p.MayHide(field.Name) != nil {
		return
	}
	pass.Report(diag.Finding{
		Subject:     field.String(),
		Message:     field.String() + " is read, and nothing sets it before",
		At:          diag.Label{Span: field.Span()},
		Related:     []diag.Label{{Span: read.Span, Text: "read here"}},
		Consequence: "it compiles, and llc reads whatever was in memory",
		Help:        "give " + field.Name + " an initializer, or set it before this use",
	})
}

// predicateThroughUnset returns a predicate that the generated selector tests through a pointer which is null or unset for good.
func predicateThroughUnset(p *cxx.Program, class, field *cxx.Object) *tdscan.Record {
	isNull := func(values []*cppscan.Node) bool {
		return len(values) == 0 || values[0].Text == "nullptr" || values[0].Text == "NULL"
	}
	if !class.DerivesFrom("SelectionDAGISel") || field.Type() == nil || field.Type().Pointers != 1 || !isNull(field.Var().Children) {
		return nil
	}
	for use := range p.Uses(field.Name) {
		o, parent := p.ObjectOf(use), use.Parent
		if o != nil && o != field {
			continue
		}
		isTarget := parent != nil && parent.Child(0) == use && (parent.Kind == cppscan.Assign || parent.Is(cppscan.Initializer))
		if o == nil || parent == nil || isTarget && (parent.Kind == cppscan.Assign || !isNull(parent.Args())) || !isTarget && !isRead(use) {
			return nil
		}
	}
	m, _ := generated.Of(p.Backend)
	if m == nil || p.MayHide(field.Name) != nil || !anyObject(p, class).Valid() {
		return nil
	}
	for _, t := range m.Targets {
		needs, _ := t.Needs()
		for _, n := range needs {
			if n.Field == "CondString" && n.Request.Generator == cxx.DAGISel &&
				slices.ContainsFunc(m.Condition(n.Record, class.Name), func(node *cppscan.Node) bool {
					return node.Is(cppscan.Arrow) && node.Child(0).Kind == cppscan.Name && p.ObjectOf(node.Child(0)) == field
				}) {
				return n.Record
			}
		}
	}
	return nil
}

// leavesFieldsUnset reports whether a class's fields start with no value. One without a written constructor may be
// zeroed or filled by its maker, a global is zeroed, and generated code sets the fields of a subtarget.
func leavesFieldsUnset(p *cxx.Program, class *cxx.Object) bool {
	if made := madeAt(p.Backend, class); made.Valid() {
		if decl := p.Syntax(made.File).DeclAt(made); decl.Parent == nil && !decl.BodySpan.Valid() && len(decl.Variables()) > 0 &&
			p.TypeOf(decl.Variables()[0]).Class() == class {
			return false
		}
	}
	isSubtarget := func(o *cxx.Object) bool { return o.DerivesFrom("TargetSubtargetInfo") }
	constructors := class.Constructors()
	return len(constructors) > 0 && !isSubtarget(class) && !slices.ContainsFunc(p.SubclassesOf(class), isSubtarget) &&
		!slices.ContainsFunc(constructors, func(o *cxx.Object) bool {
			return o.Scope != class || len(o.Definitions()) == 0 || cppscan.HasDirective(o.Definitions()[0].Span)
		})
}

// firstReadOfUnset returns a read of a field that is compiled to code, if no use can set the field without reading it first.
func firstReadOfUnset(p *cxx.Program, field *cxx.Object) *cppscan.Node {
	var reads []*cppscan.Node
	for use := range p.Uses(field.Name) {
		switch o, parent := p.ObjectOf(use), use.Parent; {
		case o != nil && o != field:
		case o == nil || parent == nil:
			return nil
		case parent.Kind == cppscan.Assign && parent.Text == "=" && parent.Child(0) == use:
			if !isUnderTestOf(p, parent, field) {
				return nil
			}
		case isRead(use):
			reads = append(reads, use)
		default:
			return nil
		}
	}
	for _, read := range reads {
		if p.IsCompiled(read.Span) && read.Enclosing(cppscan.Debug) == nil && isEmitted(p, read.Tree.Decl) {
			return read
		}
	}
	return nil
}

// isRead reports whether a use of a scalar surely takes its value, and gives no way to set it.
func isRead(use *cppscan.Node) bool {
	switch parent := use.Parent; parent.Kind {
	case cppscan.If, cppscan.Switch, cppscan.Assign, cppscan.Member, cppscan.Index:
		return true
	case cppscan.Ternary:
		return parent.Child(0) == use
	case cppscan.Unary:
		return parent.Text != "&" && parent.Text != "sizeof"
	case cppscan.Binary:
		return parent.Text != ">>"
	case cppscan.Var:
		name, ok := parent.Type.Split()
		return ok && !name.Ref && !parent.Is(cppscan.Direct)
	case cppscan.Return:
		if f := use.Tree.Decl.Function(); f != nil && use.Enclosing(cppscan.Lambda) == nil {
			name, ok := f.Result.Split()
			return ok && !name.Ref
		}
	}
	return false
}

// isUnderTestOf reports whether a statement runs only after the condition of an `if` has read a field of the same object.
func isUnderTestOf(p *cxx.Program, statement *cppscan.Node, field *cxx.Object) bool {
	for test := statement.Enclosing(cppscan.If); test != nil && statement.Child(0).Kind == cppscan.Name; test = test.Enclosing(cppscan.If) {
		first := test.Child(0)
		for first.Kind == cppscan.Binary || first.Kind == cppscan.Unary {
			first = first.Child(0)
		}
		if first.Kind == cppscan.Name && p.ObjectOf(first) == field {
			return true
		}
	}
	return false
}
