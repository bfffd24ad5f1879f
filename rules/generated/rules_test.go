package generated

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/rules"
)

func check(t *testing.T, edits ...fixture.Edit) []diag.Finding {
	t.Helper()
	place := fixture.Mount(t, edits...)
	backends, err := model.NewWorkspace(place.FS).Find(place.Backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var findings []diag.Finding
	for _, rule := range Rules {
		pass := &rules.Pass{Rule: rule, Backend: backends[0]}
		_ = rule.Run(pass) // an unknown is no finding
		findings = append(findings, pass.Findings...)
	}
	return findings
}

func TestAFileOfRecordsThatIsLeftOutIsOneFinding(t *testing.T) {
	findings := check(t, fixture.Replace("MyISA.td", "include \"MyISAInstrInfo.td\"\n", ""))
	if len(findings) != 1 || !strings.Contains(findings[0].Message, "more names") || !strings.Contains(findings[0].Help, "MyISA::ADJCALLSTACKUP") {
		t.Errorf("got %+v", findings)
	}
}

func TestIndependentMistakesAllShow(t *testing.T) {
	var ids []string
	for _, finding := range check(t,
		fixture.Replace("MyISA.td", "def MyISA : Target", "def Toy : Target"),
		fixture.Replace("MyISARegisterInfo.td", `let Namespace = "MyISA";`, ""),
		fixture.Replace("MyISAInstrInfo.cpp", "#define GET_INSTRINFO_CTOR_DTOR\n", ""),
		fixture.Replace("MyISAInstrInfo.cpp", "MyISA::STW", "MyISA::STORE"),
		fixture.Replace("MyISAInstrInfo.td", "printMemOperand", "printAddress"),
		fixture.Replace("MyISASubtarget.cpp", `"generic"`, `"toy"`),
	) {
		ids = append(ids, finding.Rule)
	}
	want := []string{"missing-guard", "undefined-record", "wrong-namespace", "misnamed-target-def", "record-without-cxx", "unknown-default-cpu"}
	if !slices.Equal(ids, want) {
		t.Errorf("got %q, want %q", ids, want)
	}
}

func TestFindingsInHalfWrittenFilesLieInThem(t *testing.T) {
	random, files := rand.New(rand.NewPCG(1, 2)), fixture.New(t).Backend()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text := files[name]
		for _, finding := range check(t, fixture.Replace(name, text, text[:random.IntN(len(text))])) {
			if at := finding.At.Span; !at.Valid() || at.Start > at.End || at.End > len(at.File.Text) {
				t.Errorf("with %s cut short, %q is nowhere", name, finding.Message)
			}
		}
	}
}
