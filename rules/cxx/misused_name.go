package cxx

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/rules"
)

var misusedName = &rules.Rule{
	ID:    "misused-name",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A name is used as another kind of thing than it is",
		Finds: "A `.` on a variable that is declared as a pointer, an `->` on one that is not, a call of a variable that is no function, " +
			"a type in the place of a value or the reverse, and a local that is declared twice in one block.",
		Stage:       rules.Compile,
		Consequence: "The function fails to compile.",
		Says: []string{
			"maybe you meant to use '->'", "has non-pointer type", "cannot be used as a function", "redeclaration of", "shadows a parameter",
			"is a pointer; did you mean to use '->'", "is not a pointer", "does not refer to a value", "does not provide a call operator",
		},
		Cure: "Write the operator, or the name, that was meant.",
		Example: rules.Example{
			File: "MyISAAsmPrinter.cpp",
			Bad:  "Inst.setOpcode(MI.getOpcode())",
			Good: "Inst.setOpcode(MI->getOpcode())",
		},
	},
	Run: func(pass *rules.Pass) error {
		if _, err := pass.Backend.NeedLLVM(); err != nil {
			return err
		}
		reportNodes(pass, func(p *cxx.Program, node *cppscan.Node) *diag.Finding {
			if node.Parent == nil || node.Is(cppscan.Expanded) {
				return nil
			}
			name, what, cure := misuseAt(p, node)
			if what == "" || p.IsMacro(name, node.Tree.Decl.File) || node.Local == nil && p.Unseen(node.Tree.Decl.File) != nil {
				return nil
			}
			return &diag.Finding{
				Subject:     qualified(node.Tree.Decl) + ": " + name,
				Message:     "in " + qualified(node.Tree.Decl) + ", " + name + " " + what,
				At:          diag.Label{Span: node.Span},
				Consequence: "the compiler would stop at this line",
				Help:        cure,
			}
		})
		return nil
	},
}

const writeTheName = "write the name that was meant"

// misuseAt returns a name and what is wrong with its use, or no text.
func misuseAt(p *cxx.Program, node *cppscan.Node) (name, what, cure string) {
	switch parent := node.Parent; {
	case node.Kind == cppscan.Var && isRedeclared(node):
		return string(node.Text), "is declared twice", "rename one, or drop the type to assign to the first"
	case node.Kind == cppscan.Var && parent.Kind == cppscan.Block && node.Type.IsIdentifier() && isValue(p, node):
		return string(node.Type), "is no type", writeTheName
	case node.Kind != cppscan.Name:
	case parent.Kind == cppscan.Member:
		what, cure = wrongOperator(p, node, parent)
	case parent.Kind == cppscan.Call && parent.Child(0) == node:
		if t := declaredType(p, node); t != nil && !parent.Is(cppscan.Initializer|cppscan.Braced) && (t.IsScalar() && t.IsKnown() ||
			hasNoOperator(t, "operator()") && !slices.ContainsFunc(t.Class().Decl.Members, func(d *cppscan.Decl) bool {
				return d.Is(cppscan.Conversion)
			})) {
			what, cure = "is no function", writeTheName
		}
	case parent.Kind == cppscan.Return || parent.Kind == cppscan.Assign || parent.Kind == cppscan.Call && len(p.Overloads(parent)) > 0 ||
		parent.Kind == cppscan.Binary && (parent.Text == "+" || parent.Text == "==") && parent.Child(1) == node:
		if objects := p.ObjectsOf(node); len(objects) == 1 && objects[0].Decl != nil &&
			(objects[0].Kind == cxx.Class || objects[0].Kind == cxx.Enum) &&
			node.Text.IsIdentifier() && !mayBeInherited(p, node.Tree.Decl, node.Ident()) && p.MayDeclareAt(node, node.Ident()) == nil {
			what, cure = "is a type, and a value is needed", writeTheName
		}
	}
	return string(node.Text), what, cure
}

func isRedeclared(variable *cppscan.Node) bool {
	block, file := variable.Parent, variable.Tree.Decl.File
	if block.Kind != cppscan.Block || variable.Type == "" || !variable.Text.IsIdentifier() || variable.Is(cppscan.Direct) &&
		len(variable.Children) == 0 {
		return false
	}
	if f := variable.Tree.Decl.Function(); block.Parent == nil && f != nil &&
		slices.ContainsFunc(f.Params, func(param cppscan.Param) bool { return param.Name == string(variable.Text) }) {
		return true
	}
	// The enumerators of a local enum stand beside it, and so do the captures of a lambda.
	return slices.ContainsFunc(block.Children[:slices.Index(block.Children, variable)], func(other *cppscan.Node) bool {
		return other.Kind == cppscan.Var && other.Text == variable.Text && other.Type != "" && block.Span.Contains(other.Span) &&
			!file.IsConditional(other.Span)
	})
}

// isValue reports whether the type of a local is the name of a variable or a function.
func isValue(p *cxx.Program, variable *cppscan.Node) bool {
	if p.TypeOf(variable).IsKnown() || variable.Type == "auto" {
		return false
	}
	isValue := false
	p.EachReference(variable.Type, variable.Tree.Decl, variable, func(ref cxx.Reference) {
		isValue = len(ref.Objects) == 1 && ref.Objects[0].Kind >= cxx.Enumerator && !ref.Objects[0].IsGenerated() &&
			(ref.Objects[0].Var() != nil || ref.Objects[0].Function() != nil) && !isLibraryName(ref.Name) && !isLowerCase(ref.Name)
	})
	return isValue
}

// declaredType returns the type of a variable if that is written out, and is neither an array nor a function.
func declaredType(p *cxx.Program, name *cppscan.Node) *cxx.Type {
	variable := p.ObjectOf(name).Var()
	if variable == nil || variable.Type.Base() == "auto" || inTemplate(name.Tree.Decl) ||
		name.Local == nil && (p.ClassOf(name.Tree.Decl) != p.ObjectOf(name).Scope || p.ObjectOf(name).IsGenerated()) ||
		variable.Is(cppscan.Direct) && len(variable.Children) == 0 {
		return nil
	}
	return p.TypeOf(name)
}

func wrongOperator(p *cxx.Program, object, member *cppscan.Node) (what, cure string) {
	switch t := declaredType(p, object); {
	case t == nil:
	case t.Pointers > 0 && !member.Is(cppscan.Arrow):
		return "is a pointer", "write ->"
	case member.Is(cppscan.Arrow) && hasNoOperator(t, "operator->") && p.Receiver(member) == nil:
		return "is no pointer", "write . in place of ->"
	}
	return "", ""
}

// hasNoOperator reports whether t is a class, all known, without an operator.
func hasNoOperator(t *cxx.Type, operator string) bool {
	class := t.Class()
	return class != nil && t.Pointers == 0 && class.Decl != nil && class.UnknownAncestor() == nil && class.Member(operator) == nil &&
		!slices.ContainsFunc(class.Lineage(), func(base *cxx.Type) bool { return base.Class() == nil })
}
