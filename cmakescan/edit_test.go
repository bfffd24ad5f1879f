package cmakescan

import (
	"slices"
	"testing"

	"backendlint/internal/diag"
	"backendlint/internal/source"
)

func apply(text string, edits []diag.Edit) string {
	slices.SortStableFunc(edits, func(a, b diag.Edit) int { return a.Span.Compare(b.Span) })
	for _, edit := range slices.Backward(edits) {
		text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	return text
}

func TestLinkKeepsTheStyle(t *testing.T) {
	for text, want := range map[string]string{
		"add_llvm_target(T a.cpp)":                              "add_llvm_target(T a.cpp LINK_COMPONENTS MC)",
		"add_llvm_target(T a.cpp LINK_COMPONENTS Core Support)": "add_llvm_target(T a.cpp LINK_COMPONENTS Core MC Support)",
		"add_llvm_target(T LINK_COMPONENTS Support \"Core\")":   "add_llvm_target(T LINK_COMPONENTS Support \"Core\" \"MC\")",
		"add_llvm_target(T\n\tLINK_COMPONENTS\n\tCore # IR\n)":  "add_llvm_target(T\n\tLINK_COMPONENTS\n\tCore # IR\n\tMC\n)",
		"add_llvm_target(T\n  LINK_COMPONENTS\n  Core)":         "add_llvm_target(T\n  LINK_COMPONENTS\n  Core\n  MC)",
		"add_llvm_target(T\n  a.cpp\n\n  ADD_TO_COMPONENT T\n  )": "add_llvm_target(T\n  a.cpp\n\n  LINK_COMPONENTS\n  MC\n\n  " +
			"ADD_TO_COMPONENT T\n  )",
		"set(LLVM_LINK_COMPONENTS Core)\nadd_llvm_target(T a.cpp)": "set(LLVM_LINK_COMPONENTS Core)\nadd_llvm_target(T a.cpp " +
			"LINK_COMPONENTS MC)",
		"macro(m)\nadd_llvm_target(T LINK_COMPONENTS A)\nendmacro()\nm()": "",
	} {
		edits := runFiles(map[string]string{ListName: text}).Libraries[0].Link("MC")
		if got := apply(text, edits); want == "" && edits != nil || want != "" && got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAddToSection(t *testing.T) {
	for text, want := range map[string]string{
		"[s]\nk = A C\n":        "[s]\nk = A B C\n",
		"[s]\nk =\n A\n":        "[s]\nk =\n A\n B\n",
		"[s]\nk =\n":            "[s]\nk = B\n",
		"[s]\nj =\n A\n\n[t]\n": "[s]\nj =\n A\nk = B\n\n[t]\n",
	} {
		if got := apply(text, ParseLLVMBuild(source.NewFile("/p", text)).Sections[0].Add("k", "B")); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
