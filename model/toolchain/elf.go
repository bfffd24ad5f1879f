package toolchain

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/cxx"
)

// ELF is what a backend's ELF writer puts into objects.
type ELF struct {
	// Machines holds a Name for each EM_ constant that the writer may give its base class.
	Machines []*cppscan.Node
	// Relocations holds each Name of an R_ constant that the writer's file uses as a value, rather than tests for.
	Relocations []*cppscan.Node
	// Is64Bit is the argument of that name, or nil.
	Is64Bit *cppscan.Node
	// InLLVM says that the machines are those of llvm/BinaryFormat/ELF.h, not placeholders of the backend's own.
	InLLVM bool
}

// ELFOf returns nil for a backend that has no ELF writer, or that lies in no checkout.
func ELFOf(b *model.Backend) *ELF {
	elf, _ := elfOf(b)
	return elf
}

const writerBase = "MCELFObjectTargetWriter"

var elfOf = model.PerBackend(func(b *model.Backend) (*ELF, error) {
	if !b.IsInCheckout() {
		return nil, nil
	}
	program := cxx.Of(b)
	writers := program.Subclasses(writerBase)
	if len(writers) == 0 {
		return nil, nil
	}
	elf := &ELF{}
	var files []*cppscan.File
	for _, writer := range writers {
		for _, constructor := range writer.Methods(writer.Name) {
			for _, call := range constructor.Initializers {
				if call.Ident() == writerBase && len(call.Args()) > 2 {
					elf.Is64Bit = call.Args()[0]
					elf.addMachines(slices.Collect(call.Args()[2].All()))
				}
			}
		}
		for _, method := range writer.Methods("getRelocType") {
			if !slices.Contains(files, method.File) {
				files = append(files, method.File)
			}
		}
	}
	var nodes []*cppscan.Node
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl.Kind == cppscan.FunctionDecl {
				nodes = slices.AppendSeq(nodes, program.Nodes(decl))
			}
		}
	}
	if len(elf.Machines) == 0 { // the machine is a parameter, which the writer goes on to test
		elf.addMachines(nodes)
	}
	elf.Relocations = slices.DeleteFunc(nodes, func(n *cppscan.Node) bool {
		return n.Kind != cppscan.Name || !strings.HasPrefix(n.Ident(), "R_") || n.Parent.Kind == cppscan.Case || n.Parent.Kind == cppscan.Binary
	})
	elf.InLLVM = slices.ContainsFunc(elf.Machines, func(n *cppscan.Node) bool { return !program.ObjectOf(n).IsOwn() })
	return elf, nil
})

func (e *ELF) addMachines(nodes []*cppscan.Node) {
	for _, node := range nodes {
		isKnown := slices.ContainsFunc(e.Machines, func(other *cppscan.Node) bool { return other.Ident() == node.Ident() })
		if node.Kind == cppscan.Name && IsMachine(node.Text) && node.Ident() != "EM_NONE" && !isKnown {
			e.Machines = append(e.Machines, node)
		}
	}
}
