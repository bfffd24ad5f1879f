// Package all gathers the rules of every area.
package all

import (
	"slices"

	"backendlint/rules"
	"backendlint/rules/cxx"
	"backendlint/rules/files"
	"backendlint/rules/generated"
	"backendlint/rules/lowering"
	"backendlint/rules/machine"
	"backendlint/rules/mc"
	"backendlint/rules/selection"
	"backendlint/rules/startup"
	"backendlint/rules/tablegen"
	"backendlint/rules/toolchain"
	"backendlint/rules/wiring"
)

// Area is a group of rules about one part of a backend.
type Area struct {
	Name  string // of its package
	Title string
	Rules []*rules.Rule
}

// Areas lists the areas in the order of the manual.
var Areas = []Area{
	{"files", "Folders and files", files.Rules},
	{"wiring", "Build wiring", wiring.Rules},
	{"startup", "Triple and start-up", startup.Rules},
	{"cxx", "C++ against this LLVM", cxx.Rules},
	{"generated", "C++ against the records", generated.Rules},
	{"tablegen", "TableGen", tablegen.Rules},
	{"selection", "Selection patterns", selection.Rules},
	{"lowering", "Lowering", lowering.Rules},
	{"machine", "Machine instructions", machine.Rules},
	{"mc", "Encodings, fixups, the assembler and the disassembler", mc.Rules},
	{"toolchain", "Intrinsics, ELF, clang and lld", toolchain.Rules},
}

// Rules returns every rule, area by area.
func Rules() []*rules.Rule {
	var list []*rules.Rule
	for _, area := range Areas {
		list = slices.Concat(list, area.Rules)
	}
	return list
}
