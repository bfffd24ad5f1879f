package scaffold

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/triple"
)

// treeEdits writes the backend and its test, and begins each side of the tree that rules then finish:
// the data layout in Triple, the ELF machine, and clang's TargetInfo.
func (t *Target) treeEdits(d draft) ([]diag.Edit, error) {
	tt, err := triple.Of(t.backend())
	if err != nil {
		return nil, err
	}
	edits, err := t.elfEdits(d)
	if layouts := tt.Listing("computeDataLayout"); layouts != nil && !tt.Lists(layouts, t.Arch) {
		edits = append(edits, tt.AddReturn(layouts, t.Arch, strconv.Quote(DataLayout))...)
	}
	if t.HasClang() {
		edits = append(edits, t.copy(d, "clang", filepath.Join(t.LLVM.ProjectDir(model.Clang), "lib", "Basic", "Targets"))...)
	}
	return slices.Concat(edits, t.copy(d, "MyISA", t.Dir), t.copy(d, "lit", filepath.Dir(t.Example()))), err
}

// HasClang reports whether the checkout has clang's sources, so that the target gets a TargetInfo there.
func (t *Target) HasClang() bool {
	return t.LLVM.ProjectFile(model.Clang, "lib/Basic/Targets.cpp") != ""
}

// backend stands for the target before it has any file.
func (t *Target) backend() *model.Backend {
	return &model.Backend{Name: t.Name, Dir: t.Dir, FS: t.LLVM.FS, LLVM: t.LLVM, InTree: true}
}

const (
	elfWriter = "MyISA/MCTargetDesc/MyISAELFObjectWriter.cpp"
	// firstFreeMachine is far above the numbers that have been given out.
	firstFreeMachine = 0xfe00
)

// elfEdits moves the writer's placeholders, its machine and relocations, to where LLVM's tools see them.
func (t *Target) elfEdits(d draft) ([]diag.Edit, error) {
	header := cxx.OfLLVM(t.LLVM, t.LLVM.Path("include/llvm/BinaryFormat/ELF.h"))
	none := header.Global("ELF::EM_NONE")
	if none == nil {
		return nil, fmt.Errorf("the ELF.h of %s has no enum of machines that can be read; nothing was written", t.LLVM.Root)
	}
	var edits []diag.Edit
	// Some machines have a number in ELF.h, though LLVM has no backend for them.
	if name := t.rename("EM_MYISA"); none.Scope.Member(name) == nil {
		edits = append(edits, addMachine(none.Scope, name, t.Name))
	}

	writer := cppscan.Scan(source.NewFile(elfWriter, d[elfWriter]))
	relocations := writer.Enums("RelocationType")[0]
	var table strings.Builder
	table.WriteString("#ifndef ELF_RELOC\n#error \"ELF_RELOC must be defined\"\n#endif\n\n")
	for number, relocation := range relocations.Enumerators {
		fmt.Fprintf(&table, "ELF_RELOC(%s, %d)\n", t.rename(relocation.Name), number)
	}
	edits = append(edits, create(t.LLVM.Path("include/llvm/BinaryFormat/ELFRelocs/"+t.Name+".def"), table.String()))

	placeholders := d[elfWriter][strings.Index(d[elfWriter], "// Placeholders"):strings.Index(d[elfWriter], "class MyISA")]
	return edits, d.apply(
		change{elfWriter, placeholders, ""},
		change{elfWriter, "EM_MYISA", "ELF::EM_MYISA"},
		change{elfWriter, "R_MYISA", "ELF::R_MYISA"},
		change{elfWriter, `#include "llvm/MC/MCELF`, `#include "llvm/BinaryFormat/ELF.h"` + "\n" + `#include "llvm/MC/MCELF`},
	)
}

// addMachine returns the edit that ends the enum of machines with one more, whose number is free.
func addMachine(machines *cxx.Object, name, title string) diag.Edit {
	enumerators := machines.Decl.Enum().Enumerators
	number := int64(firstFreeMachine)
	for slices.ContainsFunc(enumerators, func(e cppscan.Enumerator) bool {
		value, _ := machines.Member(e.Name).Int()
		return value == number
	}) {
		number++
	}
	entry := fmt.Sprintf("%s = %#x, // %s (not an official number)\n", name, number, title)
	last := enumerators[len(enumerators)-1]
	end := last.Span
	if last.Value != nil {
		end = last.Value.Span
	}
	if comma := cppscan.TokenAfter(end); comma.Text() == "," && cppscan.TokenAfter(comma).Line() > comma.Line() {
		return diag.Edit{Span: comma.Lines().After(), Text: last.Span.Indent() + entry}
	}
	return diag.Edit{Span: end.After(), Text: ",\n" + last.Span.Indent() + entry}
}
