package arch

import (
	"strings"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/td"
	"backendlint/tdscan"
)

const libcallsRoot = "llvm/IR/RuntimeLibcalls.td"

// LibcallGap is an architecture that no runtime library of RuntimeLibcalls.td is for.
type LibcallGap struct {
	// Shared is the predicate of the library that the most architectures share.
	Shared source.Span
	Fix    []diag.Edit
}

// MissingLibcalls returns nil when the architecture has libcalls, or this LLVM gives every one a default set.
func (a *Arch) MissingLibcalls() (*LibcallGap, error) {
	llvm, err := a.backend.NeedLLVM()
	if err != nil || a.Triple == nil || !listsLibraries(llvm) || listsArch(llvm, a.Name) ||
		code.Of(a.backend).Mentions("initLibcallLoweringInfo", "setLibcallImpl") {
		return nil, err
	}
	if _, misspelt := a.Misspells(); misspelt || llvm.Installed && !a.Triple.Has(a.Name) {
		return nil, nil
	}
	set, err := td.OfLLVM(llvm, libcallsRoot)
	if err != nil {
		return nil, err
	}
	var shared *tdscan.Record
	sharers := 0
	for _, library := range set.Derived("SystemRuntimeLibrary") {
		predicate, _ := library.Def("TriplePred")
		condition, _ := predicate.Text("Cond")
		holds := a.Triple.Holds(a.Name, condition)
		if holds.Kind != code.Int {
			return nil, model.Unknownf("the predicate of %s could not be worked out", library.Name())
		}
		if holds.Int != 0 {
			return nil, nil
		}
		if n := strings.Count(condition, "||"); n > sharers {
			shared, sharers = predicate, n
		}
	}
	if shared == nil || !set.Complete() {
		return nil, model.Unknownf("%s could not be read", libcallsRoot)
	}
	return &LibcallGap{Shared: shared.Span(), Fix: joinPredicate(shared, a.Name)}, nil
}

// listsLibraries reports whether libcalls come from RuntimeLibcalls.td alone, with no default in C++.
func listsLibraries(llvm *model.LLVM) bool {
	header, err := code.FindLLVMFile(llvm, "include/llvm/IR/RuntimeLibcalls.h")
	return strings.Contains(libcallsText(llvm), "SystemRuntimeLibrary") && (err != nil || !header.Mentions("initDefaultLibCallImpls"))
}

// listsArch spares the evaluation when a predicate plainly names the architecture.
func listsArch(llvm *model.LLVM, arch string) bool {
	text := libcallsText(llvm)
	_, rest, found := strings.Cut(text, `<"TT.getArch() == Triple::`+arch+`">`)
	definition := text[strings.LastIndexByte(text[:len(text)-len(rest)], '\n')+1:]
	if words := strings.Fields(definition[:min(len(definition), 200)]); found && len(words) > 1 && words[0] == "def" {
		return strings.Contains(rest, "SystemRuntimeLibrary<"+words[1]+",")
	}
	return false
}

func libcallsText(llvm *model.LLVM) string {
	file, err := llvm.FS.Read(llvm.Path("include/" + libcallsRoot))
	if err != nil {
		return ""
	}
	return file.Text
}

// joinPredicate adds a line to the front of a condition that is written as a block of code.
func joinPredicate(predicate *tdscan.Record, arch string) []diag.Edit {
	statement := predicate.Sites()[0].Statement
	open := strings.Index(statement.Text(), "[{")
	if open < 0 {
		return nil
	}
	at := statement.Start + open + len("[{")
	return []diag.Edit{{Span: statement.File.Span(at, at), Text: "\n  TT.getArch() == Triple::" + arch + " ||"}}
}
