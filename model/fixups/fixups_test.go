package fixups

import (
	"maps"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/model"
	"backendlint/model/flow"
)

const (
	kindsFile   = "MCTargetDesc/MyISAFixupKinds.h"
	backendFile = "MCTargetDesc/MyISAAsmBackend.cpp"
	writerFile  = "MCTargetDesc/MyISAELFObjectWriter.cpp"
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
		"kinds that are relocations": fixture.Replace(kindsFile, "  LastTargetFixupKind,",
			"  fixup_raw = FirstLiteralRelocationKind + 1,\n  LastTargetFixupKind,"),
	} {
		if f := fixupsOf(t, edit); len(f.Kinds) != 4 {
			t.Errorf("%s: got %d kinds", name, len(f.Kinds))
		}
	}
}

func TestRowsFromAnUnknownMacroAreUnknown(t *testing.T) {
	if tables, err := fixupsOf(t, fixture.Replace(backendFile, jumpRow, "ROW(jump24, 24),")).Tables(); err == nil {
		t.Errorf("got %v, want an unknown", tables)
	}
}

func TestRelocationOfAKindWithNoCase(t *testing.T) {
	const refusal = "reportError(Fixup.getLoc(), \"unsupported relocation type\");\n    return R_MYISA_NONE;"
	for rest, want := range map[string]Relocation{
		refusal: {IsDiagnosed: true}, "return R_MYISA_NONE;": {}, `llvm_unreachable("");`: {}, "return R_MYISA_32;": {Exists: true},
	} {
		f := fixupsOf(t, fixture.Replace(writerFile, refusal, rest))
		if got, err := f.Relocation(f.RelocationHooks()[0], flow.Of(f.Program.Global("FK_Data_1")), nil); err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", rest, got, err, want)
		}
	}
}

func TestPatch(t *testing.T) {
	f := fixupsOf(t)
	branch := f.Named("fixup_myisa_branch16")
	if got := f.Patch(f.Backends[0], branch, true, 0x1234*4); got.MayRefuse || !maps.Equal(got.Bytes, map[int64]uint8{0: 0x34, 1: 0x12}) {
		t.Errorf("a branch in reach gives %+v", got)
	}
	if got := f.Patch(f.Backends[0], branch, true, 1<<20); !got.MayRefuse {
		t.Errorf("a branch out of reach gives %+v", got)
	}
	if !f.MayBePCRelative(branch) || f.MayBePCRelative(f.Named("fixup_myisa_hi16")) {
		t.Error("only the branch is PC-relative")
	}
}
