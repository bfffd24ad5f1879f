package oracle

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/source"
	"backendlint/lint/support"
	"backendlint/model"
	"backendlint/model/legalize"
)

var (
	everyVariant = flag.Bool("variants", false, "compare support with llc on every variant that is not held out")
	heldOut      = flag.Bool("held-out", false, "compare it on the quarter of the variants that the model is not tuned on")
	explainWrong = flag.Bool("explain", false, "print support's chain and llc's message for each construct that is missed or unknown")
)

// isChosen takes every eighth variant, unless a flag asks for more.
func isChosen(i int) bool { return (i%4 == 3) == *heldOut && (*everyVariant || *heldOut || i%8 == 1) }

// score counts how support's verdicts agree with llc. A failure is new if the backend has it only after the variant's edit.
type score struct{ backends, constructs, failing, predicted, claimed, unknown, newFailing, newPredicted int }

func (s *score) add(o score) {
	*s = score{
		s.backends + o.backends, s.constructs + o.constructs, s.failing + o.failing, s.predicted + o.predicted, s.claimed + o.claimed,
		s.unknown + o.unknown, s.newFailing + o.newFailing, s.newPredicted + o.newPredicted,
	}
}

func (s score) String() string {
	return fmt.Sprintf("%d backends: %d of %d failures predicted (%d of %d new ones); %d of %d \"fails\" true; %d of %d constructs unknown",
		s.backends, s.predicted, s.failing, s.newPredicted, s.newFailing, s.predicted, s.claimed, s.unknown, s.constructs)
}

func (s score) check(t *testing.T) {
	t.Helper()
	t.Log("total:", s)
	if s.predicted*100 < s.failing*85 || s.predicted*100 < s.claimed*95 || s.unknown*10 > s.constructs {
		t.Error("want 85% predicted, 95% true, and at most 10% unknown")
	}
}

// compareSupport scores support on the backend in dir. before is what fails without the variant's edit.
func compareSupport(t *testing.T, files *source.FS, dir string, options model.Options, request support.Request, before, after failures) score {
	t.Helper()
	backends, err := model.NewWorkspace(files).Find(dir, options)
	if err != nil {
		t.Fatal(err)
	}
	table, err := support.Of(backends[0], request)
	if err != nil {
		t.Fatal(err)
	}
	count := func(holds bool) int { return map[bool]int{true: 1}[holds] }
	total, wrong := score{backends: 1}, map[string][]string{}
	for _, row := range table.Rows {
		fails, claimed := after[row.ID] != "", row.Verdict == legalize.Fails
		isNew := fails && before[row.ID] == ""
		total.add(score{
			0, 1, count(fails), count(fails && claimed), count(claimed), count(row.Verdict == legalize.Unknown),
			count(isNew), count(isNew && claimed),
		})
		if fails != claimed {
			wrong[row.Verdict.String()] = append(wrong[row.Verdict.String()], row.ID)
		}
		if *explainWrong && (fails != claimed || row.Verdict == legalize.Unknown) {
			t.Logf("%s %s: %s\n%s", row.ID, row.Verdict, strings.Join(row.Chain, "; "), after[row.ID])
		}
	}
	t.Log(total, wrong)
	return total
}

func compareOnMyISA(t *testing.T, cpu string, edits ...fixture.Edit) score {
	t.Helper()
	tree := fixture.New(t, edits...)
	driver, err := require(t, toolchain).Driver(tree.Backend())
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "MyISA")
	if err := (Variant{}).Borrow(tree.Backend()).Save(dir); err != nil {
		t.Fatal(err)
	}
	return compareSupport(t, source.NewFS(), dir, model.Options{LLVM: require(t, installedLLVM)}, support.Request{CPU: cpu},
		nil, askLLC(t, nil, driver, "-mtriple=arc", "-mcpu="+cpu))
}

func TestSupportOnMyISA(t *testing.T) {
	for _, cpu := range []string{"generic", "tiny"} {
		if s := compareOnMyISA(t, cpu); s != (score{backends: 1, constructs: s.constructs}) {
			t.Errorf("%s: %s", cpu, s)
		}
	}
}

func TestSupportOnVariants(t *testing.T) {
	require(t, toolchain)
	var total score
	names, variants := variantsOfMyISA()
	for i, variant := range variants {
		if isChosen(i) {
			t.Run(names[i], func(t *testing.T) { total.add(compareOnMyISA(t, "generic", variant)) })
		}
	}
	total.check(t)
}

// upstreamBackend returns the folder of one of LLVM 22's backends in the corpus.
func upstreamBackend(t *testing.T, name string) string {
	t.Helper()
	corpus := os.Getenv("BACKENDLINT_CORPUS")
	if corpus == "" {
		t.Skip("set BACKENDLINT_CORPUS to the folder of checked-out trees")
	}
	return filepath.Join(corpus, "llvm22/llvm/lib/Target", name)
}

func askInstalledLLC(t *testing.T, arch string) failures {
	t.Helper()
	return askLLC(t, nil, filepath.Join(require(t, installedLLVM), "bin", "llc"), "-mtriple="+arch)
}

func TestSupportOnUpstreamVariants(t *testing.T) {
	var total score
	for _, name := range []string{"Lanai", "MSP430", "Sparc"} {
		dir, arch := upstreamBackend(t, name), strings.ToLower(name)
		for i, variant := range variantsOfUpstream(t, dir) {
			if !isChosen(i) {
				continue
			}
			t.Run(variant.name, func(t *testing.T) {
				driver, err := require(t, toolchain).Relink(dir, variant.unit, variant.changed)
				if err != nil {
					t.Fatal(err)
				}
				files := source.Overlay{}
				for file, text := range variant.changed {
					files.Set(filepath.Join(dir, file), text)
				}
				before := askInstalledLLC(t, arch)
				total.add(compareSupport(t, source.NewFS().With(files), dir, model.Options{}, support.Request{Arch: arch},
					before, askLLC(t, before, driver, "-mtriple="+arch)))
			})
		}
	}
	total.check(t)
}

// TestSupportOnInstalledTargets reads LLVM 22's backends from the corpus, and runs the installed llc.
func TestSupportOnInstalledTargets(t *testing.T) {
	for group, targets := range map[string]string{
		"small": "Lanai:lanai MSP430:msp430 Sparc:sparc AVR:avr BPF:bpfel XCore:xcore Xtensa:xtensa M68k:m68k",
		"large": "Mips:mips RISCV:riscv32 LoongArch:loongarch64 Hexagon:hexagon VE:ve WebAssembly:wasm32 ARM:arm PowerPC:ppc SystemZ:systemz " +
			"X86:x86_64 AArch64:aarch64",
		"gpu": "NVPTX:nvptx64 AMDGPU:r600 AMDGPU:amdgcn",
	} {
		t.Run(group, func(t *testing.T) {
			var total score
			for target := range strings.FieldsSeq(targets) {
				name, arch, _ := strings.Cut(target, ":")
				t.Run(arch, func(t *testing.T) {
					dir, failing := upstreamBackend(t, name), askInstalledLLC(t, arch)
					total.add(compareSupport(t, source.NewFS(), dir, model.Options{}, support.Request{Arch: arch}, failing, failing))
				})
			}
			if group == "small" {
				total.check(t)
			} else {
				t.Log("total:", total)
			}
		})
	}
}
