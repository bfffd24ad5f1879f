package lowering

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// The properties of an SDNode that are checked.
const (
	HasChain = "SDNPHasChain"
	Variadic = "SDNPVariadic"
)

// MissingProperty is an SDNode of a return or a call that lacks a property which its operands need.
type MissingProperty struct {
	Node     *Node
	Record   *tdscan.Record
	Property string // HasChain or Variadic
	Created  Creation
	IsReturn bool
}

// MissingProperties checks the nodes that LowerReturn and LowerCall make from a list of operands.
func MissingProperties(b *model.Backend) ([]MissingProperty, error) {
	s, p, err := selectionOf(b)
	if p == nil {
		return nil, err
	}
	var missing []MissingProperty
	for _, node := range NodesOf(b).All {
		for _, m := range p.roots[node.String()] {
			if !isInstruction(m, "isReturn") && !isInstruction(m, "isCall") {
				break
			}
			properties, state := m.node.Defs("Properties")
			has := func(name string) bool {
				return slices.ContainsFunc(properties, func(property *tdscan.Record) bool { return property.Name() == name })
			}
			if state != tdscan.Present || has(HasChain) && has(Variadic) {
				continue
			}
			if found, ok := node.checkProperties(m, has); ok && !s.takes(node) {
				missing = append(missing, found)
			}
			break
		}
	}
	return missing, nil
}

func (n *Node) checkProperties(m match, has func(string) bool) (MissingProperty, bool) {
	for _, u := range n.uses {
		decl := u.file.DeclAt(u.at)
		if decl == nil {
			continue
		}
		missing := MissingProperty{Node: n, Record: m.node, Created: Creation{u.at, decl}, IsReturn: strings.HasPrefix(decl.Name, "LowerReturn")}
		if !missing.IsReturn && !strings.HasPrefix(decl.Name, "LowerCall") {
			continue
		}
		for _, call := range n.creatingCalls(missing.Created) {
			switch {
			case !has(HasChain) && givesChain(call.Arg(2)):
				missing.Property = HasChain
			case !has(Variadic) && n.isOrdinary(decl, missing.IsReturn) && listsRegisters(call.Arg(3)) && !usesAssignedRegisters(m.instruction(), n):
				missing.Property = Variadic
			default:
				continue
			}
			return missing, true
		}
	}
	return MissingProperty{}, false
}

// isOrdinary tells the node of an ordinary return or call from the others that a function makes,
// such as the return from an interrupt, which carries no value. Only its name does.
func (n *Node) isOrdinary(function *cppscan.Decl, isReturn bool) bool {
	prefix := "CALL"
	if isReturn {
		prefix = "RET"
	}
	nodes := NodesOf(n.code.Backend).namedIn(function)
	if len(nodes) > 1 {
		nodes = slices.DeleteFunc(nodes, func(other *Node) bool { return !strings.HasPrefix(strings.ToUpper(other.Name), prefix) })
	}
	return len(nodes) > 0 && n == slices.MinFunc(nodes, func(a, b *Node) int { return len(a.Name) - len(b.Name) })
}

func isInstruction(m match, flag string) bool {
	set, _ := m.instruction().Bool(flag)
	return set
}

func givesChain(types code.Expr) bool {
	return slices.ContainsFunc(types.Values(), func(value code.Expr) bool { return value.Mentions("Other") })
}

// listsRegisters reports whether a list of operands gains registers in a loop, one for each value.
func listsRegisters(operands code.Expr) bool {
	for call := range operands.Frame.Function.Body().OfKind(cppscan.Call) {
		inLoop := call.Enclosing(cppscan.Loop) != nil || call.Enclosing(cppscan.RangeLoop) != nil
		if inLoop && call.Ident() == "push_back" && operands.Mentions(call.Child(0).Child(0).Ident()) && call.Child(1).Ident() == "getRegister" {
			return true
		}
	}
	return false
}

// usesAssignedRegisters reports whether an instruction keeps the registers of a calling convention
// alive by itself, through Uses or its own operands.
func usesAssignedRegisters(instruction *tdscan.Record, n *Node) bool {
	uses, _ := instruction.Defs("Uses")
	p, _ := patternsOf(n.code.Backend)
	for _, set := range p.sets {
		for _, file := range set.Files() {
			if slices.ContainsFunc(uses, func(register *tdscan.Record) bool { return assigns(file, register.Name()) }) {
				return true
			}
		}
	}
	return false
}

// assigns reports whether the list of a CCAssignToReg names a register.
func assigns(file *source.File, register string) bool {
	for _, after := range strings.Split(file.Text, "CCAssignToReg")[1:] {
		list, _, _ := strings.Cut(after, "]")
		if slices.Contains(cppscan.Spelling(list).Tokens(), register) {
			return true
		}
	}
	return false
}

// CallFrame is how a backend brackets its calls.
type CallFrame struct {
	// Setup and Destroy are the pseudos that CALLSEQ_START and CALLSEQ_END select.
	Setup, Destroy *tdscan.Record
	// Constructor is the constructor of the backend's TargetInstrInfo, and Base its call of the generated one.
	Constructor *cppscan.Function
	Base        *cppscan.Node // nil if it has none
	// Given holds the instructions that Base is given, in order.
	Given []*cppscan.Node
	// Lowering is a TargetFrameLowering that cannot remove the pseudos, or nil.
	Lowering *cppscan.Class
}

// CallFrameOf returns nil unless calls are bracketed by pseudos that frame lowering must remove.
func CallFrameOf(b *model.Backend) (*CallFrame, error) {
	c := code.Of(b)
	if s, err := selectorOf(b); s == nil || !c.Mentions("getCALLSEQ_START") {
		return nil, err
	}
	p, err := patternsOf(b)
	if err != nil {
		return nil, err
	}
	frame := &CallFrame{Setup: framePseudo(p.roots["ISD::CALLSEQ_START"]), Destroy: framePseudo(p.roots["ISD::CALLSEQ_END"])}
	if frame.Setup == nil || frame.Destroy == nil {
		return nil, p.doubt
	}
	classes := instrInfoClasses(c)
	if len(classes) != 1 {
		return nil, nil // several instruction sets, of which only some may have calls
	}
	constructors := c.Methods(classes[0].Name, classes[0].Name)
	if len(constructors) != 1 {
		return nil, nil
	}
	frame.Constructor = constructors[0]
	if !frame.readBase(p.sets) {
		return nil, nil
	}
	for _, class := range c.Leaves(c.Subclasses("TargetFrameLowering")) {
		if lacks, err := Lacks(b, class, "eliminateCallFramePseudoInstr"); err != nil {
			return nil, err
		} else if lacks {
			frame.Lowering = class
		}
	}
	return frame, nil
}

// framePseudo returns nil when the bracket is a real instruction, is expanded by a custom inserter,
// or depends on the subtarget.
func framePseudo(matches []match) *tdscan.Record {
	if len(matches) == 0 || slices.ContainsFunc(matches, func(m match) bool { return m.instruction() != matches[0].instruction() }) {
		return nil
	}
	instruction := matches[0].instruction()
	defs, _ := instruction.Defs("Defs")
	if isInstruction(matches[0], "usesCustomInserter") || len(defs) == 0 && !isInstruction(matches[0], "isPseudo") {
		return nil
	}
	return instruction
}

func instrInfoClasses(c *code.Code) []*cppscan.Class {
	var classes []*cppscan.Class
	for _, file := range c.Files {
		for _, decl := range file.Decls {
			if decl.Kind == cppscan.ClassDecl && strings.Contains(decl.Span.To(decl.BodySpan.Before()).Text(), "GenInstrInfo") {
				classes = append(classes, decl.Class())
			}
		}
	}
	return classes
}

// readBase returns false if an argument is neither plainly an instruction nor plainly something else.
func (f *CallFrame) readBase(sets []*td.Root) bool {
	i := slices.IndexFunc(f.Constructor.Initializers, func(call *cppscan.Node) bool { return strings.HasSuffix(call.Ident(), "GenInstrInfo") })
	if i < 0 {
		return true
	}
	f.Base = f.Constructor.Initializers[i]
	for _, arg := range f.Base.Args() {
		switch {
		case arg.Kind == cppscan.Name && slices.ContainsFunc(sets, func(set *td.Root) bool { return set.Record(arg.Ident()).IsA("Instruction") }):
			f.Given = append(f.Given, arg)
		case len(f.Given) >= 2:
		case arg.Kind != cppscan.Name && arg.Text != "*" || arg.Text.Scope() != "" || isInteger(f.Constructor, arg.Text):
			return false
		}
	}
	return true
}

func isInteger(function *cppscan.Function, name cppscan.Spelling) bool {
	return slices.ContainsFunc(function.Params, func(param cppscan.Param) bool {
		return param.Name == string(name) && (param.Type == "unsigned" || param.Type.Base() == "int")
	})
}
