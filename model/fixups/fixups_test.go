package fixups

import (
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/model"
)

const (
	kindsFile   = "MCTargetDesc/MyISAFixupKinds.h"
	backendFile = "MCTargetDesc/MyISAAsmBackend.cpp"
	writerFile  = "MCTargetDesc/MyISAELFObjectWriter.cpp"
	lowRow      = `{"fixup_myisa_lo16", 0, 16, 0},`
	jumpRow     = `{"fixup_myisa_jump24", 0, 24, 0},`
)

func fixupsOf(t *testing.T, edits ...fixture.Edit) *Fixups {
	t.Helper()
	place := fixture.Mount(t, edits...)
	backends, err := model.NewWorkspace(place.FS).Find(place.Backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	f, err := Of(backends[0])
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestKindsEndAtTheMarker(t *testing.T) {
	for name, edit := range map[string]fixture.Edit{
		"a marker under another name": fixture.ReplaceAll(kindsFile, "LastTargetFixupKind", "fixup_myisa_invalid"),
		"kinds that are relocations":  fixture.Replace(kindsFile, "  LastTargetFixupKind,", "  fixup_raw = FirstLiteralRelocationKind + 1,\n  LastTargetFixupKind,"),
	} {
		if f := fixupsOf(t, edit); len(f.Kinds) != 4 {
			t.Errorf("%s: got %d kinds", name, len(f.Kinds))
		}
	}
}

func TestKindsMayStartAtZeroIfTheCodeAddsTheBase(t *testing.T) {
	fromZero := fixture.Replace(kindsFile, "hi16 = FirstTargetFixupKind", "hi16")
	if !fixupsOf(t, fromZero).StartsAtZero() {
		t.Error("an enum from zero passes")
	}
	adds := fixture.Replace("MCTargetDesc/MyISAMCCodeEmitter.cpp", "Half, Kind)", "Half, FirstTargetFixupKind + Kind)")
	if fixupsOf(t, fromZero, adds).StartsAtZero() {
		t.Error("the added base is not seen")
	}
}

func TestHarm(t *testing.T) {
	dropLow, dropJump := fixture.Replace(backendFile, lowRow, ""), fixture.Replace(backendFile, jumpRow, "")
	ownPatching := []fixture.Edit{fixture.ReplaceAll(backendFile, "Info.TargetSize", "16"), fixture.ReplaceAll(backendFile, "Info.TargetOffset", "0")}
	for name, c := range map[string]struct {
		edits []fixture.Edit
		kind  string
		want  Harm
	}{
		"in its place":           {nil, "fixup_myisa_jump24", Harmless},
		"a row like its own":     {[]fixture.Edit{dropLow}, "fixup_myisa_lo16", Harmless},
		"a wider row":            {[]fixture.Edit{dropLow}, "fixup_myisa_branch16", AlwaysWrong},
		"no row":                 {[]fixture.Edit{dropJump}, "fixup_myisa_jump24", AlwaysWrong},
		"no row, and none reads": {append(ownPatching, dropJump), "fixup_myisa_jump24", Harmless},
	} {
		f := fixupsOf(t, c.edits...)
		tables, err := f.Tables()
		if err != nil || len(tables) != 1 {
			t.Fatalf("%s: got %d tables, %v", name, len(tables), err)
		}
		if got := f.Harm(tables[0], c.kind); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestRowsFromAMacroAreUnknown(t *testing.T) {
	if tables, err := fixupsOf(t, fixture.Replace(backendFile, jumpRow, "ROW(jump24, 24),")).Tables(); err == nil {
		t.Errorf("got %v, want an unknown", tables)
	}
}

func TestADefaultRelocationRefusesNothing(t *testing.T) {
	const refusal = "reportError(Fixup.getLoc(), \"unsupported relocation type\");\n    return R_MYISA_NONE;"
	for rest, want := range map[string]bool{refusal: true, "return R_MYISA_NONE;": true, `llvm_unreachable("");`: true, "return R_MYISA_32;": false} {
		r, err := fixupsOf(t, fixture.Replace(writerFile, refusal, rest)).Relocations()
		if err != nil || r.Refuses != want {
			t.Errorf("%s: got %+v, %v; want %v", rest, r, err, want)
		}
	}
}
