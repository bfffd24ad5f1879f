package startup

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/code"
)

// codeGenMachines are the names that LLVM's base class for code generators has had.
var codeGenMachines = []string{"CodeGenTargetMachineImpl", "LLVMTargetMachine"}

// Machines returns the backend's subclasses of TargetMachine.
func Machines(b *model.Backend) []*cppscan.Class {
	var classes []*cppscan.Class
	for _, base := range append([]string{"TargetMachine"}, codeGenMachines...) {
		classes = append(classes, code.Of(b).Subclasses(base)...)
	}
	return classes
}

// MachineOf returns the class that is registered for a Target object or, failing that, the backend's only one.
func MachineOf(b *model.Backend, object string) *cppscan.Class {
	if entry, ok := RegistryOf(b).Find(TargetMachine, object); ok {
		return code.Of(b).Class(entry.With)
	}
	if leaves := code.Of(b).Leaves(Machines(b)); len(leaves) == 1 {
		return leaves[0]
	}
	return nil
}

// UsesCodeGen reports whether a target machine leaves the emission of files to LLVM's code
// generator, which is what needs the MC layer, a subtarget and an instruction selector.
func UsesCodeGen(b *model.Backend, machine *cppscan.Class) bool {
	c := code.Of(b)
	return slices.ContainsFunc(c.Lineage(machine.Name), func(name string) bool { return slices.Contains(codeGenMachines, name) }) &&
		c.Member(machine.Name, "addPassesToEmitFile") == nil
}

// Subtargets returns the backend's classes for TargetSubtargetInfo, which derive from a generated one.
func Subtargets(b *model.Backend) []*cppscan.Class {
	c := code.Of(b)
	var classes []*cppscan.Class
	for _, file := range c.Files {
		for _, decl := range file.Decls {
			if decl.Kind == cppscan.ClassDecl && isSubtarget(decl) {
				classes = append(append(classes, decl.Class()), c.Subclasses(decl.Name)...)
			}
		}
	}
	return classes
}

func isSubtarget(class *cppscan.Decl) bool {
	head := class.NameSpan.After().To(class.BodySpan.Before())
	for word := range class.File.Words(head) {
		if word.Text() == "TargetSubtargetInfo" || strings.HasSuffix(word.Text(), "GenSubtargetInfo") {
			return true
		}
	}
	return false
}

// HasSelectionDAG reports whether the backend selects instructions through SelectionDAG.
func HasSelectionDAG(b *model.Backend) bool {
	return len(code.Of(b).Subclasses("SelectionDAGISel")) > 0
}

// StartedCodeGen tells a code generator from a backend that is, so far, only an MC layer.
func StartedCodeGen(b *model.Backend) bool {
	return len(Subtargets(b)) > 0 || HasSelectionDAG(b) || len(code.Of(b).Subclasses("TargetLowering")) > 0
}

// BaseCall returns the call of LLVM's constructor that a target machine's constructor leads to.
// Its arguments, the data layout and the relocation model among them, can be evaluated.
func BaseCall(b *model.Backend, machine *cppscan.Class) (code.Expr, bool) {
	c := code.Of(b)
	constructors := c.Constructors(machine.Name)
	if len(constructors) == 0 {
		return code.Expr{}, false
	}
	lineage := c.Lineage(machine.Name)
	for frames := []*code.Frame{c.Enter(constructors[0])}; len(frames) == 1; {
		frame := frames[0]
		i := slices.IndexFunc(frame.Function.Initializers, func(call *cppscan.Node) bool { return slices.Contains(lineage, call.Ident()) })
		if i < 0 {
			break
		}
		call := frame.At(frame.Function.Initializers[i])
		if c.Class(call.Ident()) == nil {
			return call, true
		}
		frames = call.Callees(nil)
	}
	return code.Expr{}, false
}

// InitAsmInfo is the call that creates a target machine's MC objects.
const InitAsmInfo = "initAsmInfo"

// SkipsInitAsmInfo returns the machine's constructor if it never reaches initAsmInfo.
func SkipsInitAsmInfo(b *model.Backend, machine *cppscan.Class) (*cppscan.Function, error) {
	c := code.Of(b)
	// The constructor to blame is the one that calls LLVM's: the others only delegate to it.
	call, ok := BaseCall(b, machine)
	if !ok || code.Says(call.Frame.Function.Decl, InitAsmInfo) {
		return nil, nil
	}
	if c.Mentions(InitAsmInfo) {
		trace := c.Trace(c.Constructors(machine.Name)[0], nil)
		for range trace.Calls(InitAsmInfo) {
			return nil, nil
		}
		if trace.Incomplete != nil {
			return nil, trace.Incomplete
		}
	}
	if code.Says(call.Frame.Function.Decl, "AsmInfo") {
		return nil, nil // it fills the fields in by itself
	}
	return call.Frame.Function, c.MayHideIn(InitAsmInfo, call.Span.File)
}

// AppendStatement returns the edit that adds a last statement to a function.
func AppendStatement(function *cppscan.Function, statement string) []diag.Edit {
	closing := function.File.Source.Span(function.BodySpan.End-1, function.BodySpan.End)
	indent := function.Span.Indent()
	if closing.Lines().Start+len(closing.Indent()) == closing.Start {
		return []diag.Edit{{Span: closing.Lines().Before(), Text: indent + "  " + statement + "\n"}}
	}
	return []diag.Edit{{Span: closing.Before(), Text: "\n" + indent + "  " + statement + "\n" + indent}}
}
