package lsp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"backendlint/evidence/fixture"
	"backendlint/internal/source"
	"backendlint/lint"
	"backendlint/rules"
	"backendlint/rules/all"
)

const (
	machineFile = "MyISATargetMachine.cpp"
	instrsFile  = "MyISAInstrInfo.td"
	expandFile  = "MyISAExpandPseudo.cpp"
	tripleFile  = "../../TargetParser/Triple.cpp"
)

func (e *editor) expect(want ...string) {
	e.t.Helper()
	var got []string
	for name, diagnostics := range e.settle() {
		for _, d := range diagnostics {
			got = append(got, filepath.Base(name.FsPath())+" "+string(d.Code.(protocol.String)))
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		e.t.Fatalf("got %q, want %q", got, want)
	}
}

// faultyRuns holds, by a backend's folder, what the rule "faulty" does there. The rule is added once,
// since the last lint of one test may still be reading the list when the next test starts.
var faultyRuns sync.Map

func init() {
	all.Areas = append(all.Areas, all.Area{Rules: []*rules.Rule{{ID: "faulty", Run: func(p *rules.Pass) error {
		if run, ok := faultyRuns.Load(source.RealPath(p.Backend.Dir)); ok {
			run.(func(*rules.Pass))(p)
		}
		return nil
	}}}})
}

func duringLint(backend string, run func(*rules.Pass)) {
	faultyRuns.Store(source.RealPath(backend), run)
}

// act applies the first code action at a place whose title has a prefix.
func (e *editor) act(at protocol.TextDocumentPositionParams, prefix string) {
	e.t.Helper()
	params := &protocol.CodeActionParams{TextDocument: at.TextDocument, Range: protocol.Range{Start: at.Position, End: at.Position}}
	actions, err := e.server.CodeAction(e.t.Context(), params)
	e.must(err)
	i := slices.IndexFunc(actions, func(a protocol.CommandOrCodeAction) bool {
		return strings.HasPrefix(a.(*protocol.CodeAction).Title, prefix)
	})
	if i < 0 {
		e.t.Fatalf("none of %d actions starts with %q", len(actions), prefix)
	}
	for name, edits := range actions[i].(*protocol.CodeAction).Edit.Changes {
		text := e.text(name.FsPath())
		for _, edit := range slices.Backward(edits) {
			span := spanOf(source.NewFile("", text), edit.Range)
			text = text[:span.Start] + edit.NewText + text[span.End:]
		}
		e.send(name.FsPath(), text)
	}
}

func TestFindingsFollowTheBuffersAndTheirActionsCureThem(t *testing.T) {
	place := fixture.Write(t)
	e, machine := startEditor(t, lint.Request{}), place.Path(machineFile)
	e.replace(machine, "initAsmInfo();", "")
	e.expect(machineFile + " missing-init-asm-info")
	e.act(e.cursor(machine, "^MyISATargetMachine::MyISATargetMachine"), "Fix")
	e.expect()

	e.replace(machine, "Reloc::Static", "/* 😀 */ Reloc::PIC_")
	found := e.settle()[uri.File(machine)]
	//nolint:gocritic // the range may cover only the start
	if len(found) != 1 || !strings.HasPrefix("Reloc::PIC_", spanOf(source.NewFile("", e.text(machine)), found[0].Range).Text()) {
		t.Fatalf("got %v", found)
	}
	e.act(e.cursor(machine, "^Reloc::PIC_"), "Suppress")
	e.expect()

	// A finding in a file that is not open can be fixed from its related place.
	info := place.Path("TargetInfo/MyISATargetInfo.cpp")
	e.must(os.WriteFile(place.Path(tripleFile), []byte(strings.Replace(e.text(place.Path(tripleFile)), "  case llvm::Triple::myisa:\n", "",
		1)), 0o666))
	e.await("the change on disk", func() bool { return len(e.shown[uri.File(place.Path(tripleFile))].Diagnostics) == 1 })
	if related := e.settle()[uri.File(place.Path(tripleFile))][0].RelatedInformation; len(related) == 0 ||
		related[0].Location.URI != uri.File(info) {
		t.Errorf("got the related places %v", related)
	}
	e.act(e.cursor(info, "^RegisterTarget<"), "Fix")
	e.expect()

	// A buffer counts before it is saved, and no longer once it is closed.
	fresh := place.Path("Fresh.cpp")
	e.send(fresh, "int Fresh;\n")
	e.expect("CMakeLists.txt unlisted-source-file")
	delete(e.open, fresh)
	e.must(e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: uri.File(fresh)}}))
	e.send(machine, e.text(machine))
	e.expect()
}

func TestAChangeOnDiskDoesNotCostARequestItsActions(t *testing.T) {
	place := fixture.Write(t)
	var e *editor
	var runs atomic.Int32
	duringLint(place.Backend, func(p *rules.Pass) {
		if n := runs.Add(1); n <= 5 {
			err := errors.Join(os.WriteFile(place.Path(fmt.Sprintf(".swap%d", n)), nil, 0o666),
				os.Chtimes(place.Backend, time.Time{}, time.Unix(int64(n), 0)), // the clock may not have ticked
				e.server.DidSave(t.Context(), &protocol.DidSaveTextDocumentParams{}))
			if err != nil {
				t.Error(err)
			}
			<-p.Context.Done()
		}
	})
	e = startEditor(t, lint.Request{})
	e.replace(place.Path(machineFile), "initAsmInfo();", "")
	e.act(e.cursor(place.Path(machineFile), "^MyISATargetMachine::MyISATargetMachine"), "Fix")
	e.expect()
}

func TestABufferCountsUnderEveryNameOfItsFile(t *testing.T) {
	place := fixture.Write(t)
	outside := filepath.Join(t.TempDir(), "isa")
	e := startEditor(t, lint.Request{LLVM: place.Root})
	e.must(os.Rename(place.Backend, outside))
	e.must(os.Symlink(outside, place.Backend))
	e.cursor(place.Path(instrsFile), "^")
	e.replace(filepath.Join(outside, machineFile), "initAsmInfo();", "")
	if found := e.settle(); len(found) != 1 || len(found[uri.File(filepath.Join(outside, machineFile))]) != 1 {
		t.Errorf("got %v", found)
	}
}

func TestBadSettingsAndAFaultInARuleAreShownAndEndNothing(t *testing.T) {
	place := fixture.Write(t)
	duringLint(place.Backend, func(*rules.Pass) { panic("oops") })
	e, settings := startEditor(t, lint.Request{}), place.Path(".backendlint.yaml")
	e.send(settings, "ignor: []\n")
	e.settle()
	e.send(settings, "ignore: [pic-without-support]\n")
	e.settle()
	e.replace(place.Path(machineFile), "Reloc::Static", "Reloc::PIC_")
	e.replace(place.Path(machineFile), "initAsmInfo();", "")
	e.expect(machineFile + " missing-init-asm-info")
	if len(e.messages) != 2 || !strings.Contains(e.messages[0], "did you mean ignore") || !strings.Contains(e.messages[1], "faulty failed") {
		t.Errorf("got %q", e.messages)
	}
}

// describe gives each location as its file's name and the text of its line.
func (e *editor) describe(locations []protocol.Location) string {
	var text strings.Builder
	for _, at := range locations {
		file := source.NewFile("", e.text(at.URI.FsPath()))
		text.WriteString(filepath.Base(at.URI.FsPath()) + ": " + strings.TrimSpace(file.LineSpan(int(at.Range.Start.Line)+1).Text()) + "\n")
	}
	return text.String()
}

func TestDefinitionsAndReferencesCrossLanguages(t *testing.T) {
	place := fixture.Write(t,
		fixture.Replace(instrsFile, "def SUB :", "foreach i = [1, 2] in\ndef TWIN#i : AluRR<!add(0x30, i), \"twin\"#i, null_frag>;\ndef SUB :"),
		fixture.Create("Extra.h", "inline int extra(int LUI) { return llvm::MyISA::TWIN2 + LUI; } // MyISA::LI\n"))
	e := startEditor(t, lint.Request{})
	for _, test := range []struct{ file, at, definition, reference string }{
		{expandFile, "MyISA::L^UI", "def LUI", "MyISAInstrInfo.td: "},
		{expandFile, "MyISA::ORI^", "defm OR ", "MyISA::ORI"},
		{"Extra.h", "^TWIN2", "def TWIN#i", "Extra.h"},
		{"Extra.h", "+ L^UI", "", ""},
		{"Extra.h", "MyISA::L^I", "", ""},
		{expandFile, "^MI.getOpcode", "", ""},
		{"MyISAISelLowering.cpp", "MyISA::GPR^RegClass", "def GPR", "MyISA::GPRRegClass"},
		{"MyISAISelLowering.cpp", "MyISAISD::^HI", "def MyISAHi", "MyISAISD::HI"},
		{"MyISAISelLowering.cpp", "^CC_MyISA", "def CC_MyISA", "MyISAISelLowering.cpp"},
		{"MyISAISelLowering.cpp", "MyISAGen^CallingConv.inc", "-gen-callingconv", ""},
		{"MCTargetDesc/MyISAMCCodeEmitter.cpp", "^getBranchTargetOpValue", "", "let EncoderMethod"},
		{instrsFile, "defm O^R ", "defm OR ", "MyISA::ORI"},
		{instrsFile, "def TW^IN#i", "def TWIN#i", "Extra.h"},
		{instrsFile, "0x30, ^i", "foreach i", `"twin"#i`},
		{instrsFile, "SUB : Alu^RR", "class AluRR", "def MUL"},
		{instrsFile, "defm OR : A^lu", "multiclass Alu", "defm XOR"},
		{instrsFile, "(outs G^PR", "def GPR", "MyISA::GPRRegClass"},
		{instrsFile, "let Encoder^Method", "Target.td: string EncoderMethod", "getJumpTargetOpValue"},
		{instrsFile, "getBranch^TargetOpValue", "MyISAMCCodeEmitter.cpp", "let EncoderMethod"},
		{instrsFile, "select^Addr", "MyISAISelDAGToDAG.cpp", "def addr"},
		{"MyISA.td", "has^Mul()", "MyISASubtarget.h", "def HasMul"},
		{"MyISA.td", `include "MyISAInstr^Info.td"`, "MyISAInstrInfo.td", ""},
		{"MyISA.td", `"llvm/Target/^Target.td"`, "Target.td", ""},
		{"CMakeLists.txt", "MyISASub^target.cpp", "MyISASubtarget.cpp", ""},
		{"CMakeLists.txt", "add_subdirectory(Target^Info", "add_llvm_component_library(LLVMMyISAInfo", ""},
	} {
		at := e.cursor(place.Path(test.file), test.at)
		definitions, err := e.server.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: at})
		e.must(err)
		references, err := e.server.References(t.Context(), &protocol.ReferenceParams{TextDocumentPositionParams: at})
		e.must(err)
		locations, _ := definitions.(protocol.LocationSlice)
		first, _, _ := strings.Cut(e.describe(locations), "\n")
		for _, pair := range [][2]string{{first, test.definition}, {e.describe(references), test.reference}} {
			if got, want := pair[0], pair[1]; !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%s in %s: got %q, want %q", test.at, test.file, got, want)
			}
		}
	}
}

func TestCompletionHoverAndSymbols(t *testing.T) {
	place := fixture.Write(t)
	e, expand, instrs := startEditor(t, lint.Request{}), place.Path(expandFile), place.Path(instrsFile)
	hover, err := e.server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: e.cursor(expand, "MyISA::^ORI")})
	e.must(err)
	if text := hover.Contents.(*protocol.MarkupContent).Value; !strings.Contains(text, "ORI") || !strings.Contains(text, "uimm16") {
		t.Errorf("got the hover %q", text)
	}

	// The statements are unfinished, as they are while one types.
	e.replace(expand, "MyISA::LI)\n", "MyISA::\n")
	e.replace(instrs, "def SUB : AluRR<0x08, \"sub\", sub>;", "def FRESH : AluRR<0x31, \"fresh\", sub>;\ndef SUB : alur\n")
	for _, test := range []struct{ path, at, has, lacks string }{
		{expand, "MyISA::^\n", "ADDI", "GPR"},
		{expand, "MyISA::^\n", "GPRRegClass", "simm16"},
		{expand, "MyISA::^\n", "FRESH", "add"},
		{expand, "MyISA::OR^I", "ORI", "ADDI"},
		{instrs, "alur^\n", "AluRR", "ADDI"},
		{instrs, "(outs GP^R", "GPR", "GPRRegClass"},
	} {
		result, err := e.server.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: e.cursor(test.path, test.at)})
		e.must(err)
		offers := func(name string) bool {
			return slices.ContainsFunc(result.(*protocol.CompletionList).Items, func(i protocol.CompletionItem) bool { return i.Label == name })
		}
		if !offers(test.has) || offers(test.lacks) {
			t.Errorf("%q should offer %s, and not %s", test.at, test.has, test.lacks)
		}
	}

	result, err := e.server.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: e.cursor(instrs, "^").TextDocument})
	e.must(err)
	children := map[string]int{}
	for _, symbol := range result.(protocol.DocumentSymbolSlice) {
		children[symbol.Name] = len(symbol.Children) + 1
	}
	if children["Alu"] != 3 || children["ADD"] != 1 || children["LUI"] == 0 {
		t.Errorf("got the symbols %v", children)
	}
}
