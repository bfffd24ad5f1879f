package status

import (
	"slices"
	"strings"

	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/startup"
	"backendlint/model/toolchain"
	"backendlint/rules"
)

// step defines a rung. In its strings, <T> is the backend's name.
type step struct {
	title   rules.Rung
	restsOn int
	// A rung is started by a class with one of these bases, by any of its registrations, or by
	// what isStarted finds.
	bases     []string
	isStarted func(*model.Backend) bool
	registers []startup.Registration
	// outside says why a rung that lies outside the backend cannot be judged, or returns "".
	outside   func(*model.Backend) string
	fileWords []string // in the paths of its files
	start     string
}

const (
	configures = iota
	registered
	targetMachine
	selects
	prints
	writesObjects
	parses
	disassembles
	objectTools
	clang
	lld
)

var steps = []step{
	configures: {
		title:     rules.Configures,
		isStarted: hasCMakeLists,
		fileWords: []string{"CMakeLists.txt", "LLVMBuild.txt"},
		start:     "write a CMakeLists.txt that calls add_llvm_target(<T>CodeGen ...)",
	},
	registered: {
		title:     rules.Registered,
		isStarted: func(b *model.Backend) bool { return startup.RegistryOf(b).MayHide(startup.TargetItself) != nil },
		registers: []startup.Registration{startup.TargetItself},
		fileWords: []string{"<T>TargetInfo", "TargetInfo/", "Triple."},
		start:     "define LLVMInitialize<T>TargetInfo in TargetInfo/, and call RegisterTarget in it",
	},
	targetMachine: {
		title:     rules.TargetMachine,
		restsOn:   registered,
		isStarted: func(b *model.Backend) bool { return len(startup.Machines(b)) > 0 },
		registers: []startup.Registration{startup.TargetMachine},
		fileWords: []string{"TargetMachine", "Subtarget", "MCAsmInfo"},
		start:     "write <T>TargetMachine, and register it in LLVMInitialize<T>Target",
	},
	selects: {
		title:     rules.Selects,
		restsOn:   targetMachine,
		bases:     []string{"SelectionDAGISel", "InstructionSelector"},
		fileWords: []string{"ISel", "Lowering", "Selector", "Legalizer", "CallingConv", "<T>InstrInfo", "<T>RegisterInfo"},
		start:     "derive from TargetLowering and SelectionDAGISel, and add the selector in addInstSelector",
	},
	prints: {
		title:     rules.Prints,
		restsOn:   selects,
		bases:     []string{"AsmPrinter"},
		registers: []startup.Registration{startup.AsmPrinterPass, startup.MCInstPrinter},
		fileWords: []string{"AsmPrinter", "InstPrinter", "MCInstLower"},
		start:     "derive from AsmPrinter and MCInstPrinter, and register both",
	},
	writesObjects: {
		title:     rules.WritesObjects,
		restsOn:   prints,
		bases:     []string{"MCCodeEmitter", "MCAsmBackend"},
		registers: []startup.Registration{startup.MCCodeEmitter, startup.MCAsmBackend},
		fileWords: []string{"CodeEmitter", "AsmBackend", "ObjectWriter", "Fixup", "Streamer"},
		start:     "derive from MCCodeEmitter, MCAsmBackend and an object writer, and register them in LLVMInitialize<T>TargetMC",
	},
	parses: {
		title:     rules.Parses,
		restsOn:   registered,
		bases:     []string{"MCTargetAsmParser"},
		registers: []startup.Registration{startup.MCAsmParser},
		fileWords: []string{"AsmParser"},
		start:     "add AsmParser/ with an MCTargetAsmParser built on -gen-asm-matcher, and define LLVMInitialize<T>AsmParser",
	},
	disassembles: {
		title:     rules.Disassembles,
		restsOn:   registered,
		bases:     []string{"MCDisassembler"},
		registers: []startup.Registration{startup.MCDisassembler},
		fileWords: []string{"Disassembler"},
		start:     "add Disassembler/ with an MCDisassembler built on -gen-disassembler, and define LLVMInitialize<T>Disassembler",
	},
	objectTools: {
		title:     rules.ObjectTools,
		restsOn:   writesObjects,
		outside:   needs(""),
		isStarted: func(b *model.Backend) bool { return toolchain.ELFOf(b) != nil && toolchain.ELFOf(b).InLLVM },
		start:     "give the ELF writer a machine from llvm/BinaryFormat/ELF.h and relocations from ELFRelocs/<T>.def; --fix wires the rest",
	},
	clang: {
		title:     rules.Clang,
		restsOn:   prints,
		outside:   needs(model.Clang),
		isStarted: func(b *model.Backend) bool { side, _ := toolchain.ClangOf(b); return side != nil },
		start:     "derive from TargetInfo in clang/lib/Basic/Targets/<T>.h and <T>.cpp; --fix wires them in",
	},
	lld: {
		title:     rules.LLD,
		restsOn:   objectTools,
		outside:   needs(model.LLD),
		isStarted: func(b *model.Backend) bool { side, _ := toolchain.LLDOf(b); return side != nil },
		start:     "derive from TargetInfo in lld/ELF/Arch/<T>.cpp, with getRelExpr and relocate; --fix wires it in",
	},
}

// needs is the outside of a rung that lies in a project, or with "" in LLVM itself.
func needs(project model.Project) func(*model.Backend) string {
	return func(b *model.Backend) string {
		switch {
		case !b.IsInCheckout():
			return "the backend is in no LLVM tree"
		case project != "" && b.LLVM.ProjectDir(project) == "":
			return string(project) + " is not in the checkout"
		}
		return ""
	}
}

// hasCMakeLists counts one whose name is in the wrong case: that is a start, though a broken one.
func hasCMakeLists(b *model.Backend) bool {
	entries, _ := b.FS.List(b.Dir)
	return slices.ContainsFunc(entries, func(e source.Entry) bool { return strings.EqualFold(e.Name, "CMakeLists.txt") })
}

func (s step) hasBegun(b *model.Backend) bool {
	return s.isStarted != nil && s.isStarted(b) || slices.ContainsFunc(s.registers, startup.RegistryOf(b).Has) ||
		len(cxx.Of(b).Subclasses(s.bases...)) > 0
}
