package oracle

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"backendlint/evidence/fixture"
	"backendlint/internal/source"
	"backendlint/lint/support"
	"backendlint/model"
	"backendlint/model/legalize"
)

var (
	everyVariant = flag.Bool("variants", false, "compare support with llc on every variant of MyISA that is not held out")
	heldOut      = flag.Bool("held-out", false, "compare it on the quarter of them that the model is not tuned on")
)

// score counts how support's verdicts agree with llc.
type score struct{ constructs, failing, predicted, claimed, unknown int }

func (s *score) add(other score) {
	*s = score{s.constructs + other.constructs, s.failing + other.failing, s.predicted + other.predicted, s.claimed + other.claimed, s.unknown + other.unknown}
}

func (s score) String() string {
	return fmt.Sprintf("%d of %d failures predicted; %d of %d \"fails\" true; %d of %d constructs unknown",
		s.predicted, s.failing, s.predicted, s.claimed, s.unknown, s.constructs)
}

func (s score) check(t *testing.T) {
	t.Helper()
	t.Log(s)
	if s.predicted*100 < s.failing*85 || s.predicted*100 < s.claimed*95 || s.unknown*10 > s.constructs {
		t.Error("want 85% predicted, 95% true, and at most 10% unknown")
	}
}

// failingConstructs compiles the constructs in batches, and splits each batch that fails.
func failingConstructs(t *testing.T, command []string, ids []string) []string {
	t.Helper()
	var module strings.Builder
	for i, id := range ids {
		module.WriteString(strings.NewReplacer("@f(", fmt.Sprintf("@f%d(", i), "@f,", fmt.Sprintf("@f%d,", i)).Replace(constructIR(id)))
	}
	input := filepath.Join(t.TempDir(), "constructs.ll")
	if err := os.WriteFile(input, []byte(module.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	llc := exec.CommandContext(ctx, command[0], append(slices.Clip(command[1:]), "-o", os.DevNull, input)...)
	llc.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1")
	output, err := llc.CombinedOutput()
	switch {
	case err == nil:
		return nil
	case len(ids) == 1 && strings.Contains(string(output), "constructs.ll:"):
		t.Logf("%s is refused as IR: %s", ids[0], strings.SplitN(string(output), "\n", 2)[0])
		return ids
	case len(ids) == 1:
		return ids
	}
	var failing []string
	for part := range slices.Chunk(ids, (len(ids)+5)/6) {
		failing = append(failing, failingConstructs(t, command, part)...)
	}
	return failing
}

func compareSupport(t *testing.T, b *model.Backend, request support.Request, command ...string) score {
	t.Helper()
	table, err := support.Of(b, request)
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, row := range table.Rows {
		ids = append(ids, row.ID)
	}
	failing := failingConstructs(t, command, ids)
	s, wrong := score{constructs: len(ids), failing: len(failing)}, map[string][]string{}
	for _, row := range table.Rows {
		fails := slices.Contains(failing, row.ID)
		switch row.Verdict {
		case legalize.Unknown:
			s.unknown++
		case legalize.Fails:
			if s.claimed++; fails {
				s.predicted++
			}
		}
		if fails != (row.Verdict == legalize.Fails) {
			wrong[row.Verdict.String()] = append(wrong[row.Verdict.String()], row.ID)
		}
	}
	t.Log(s, wrong)
	return s
}

// variantsOfMyISA each take one action or one pattern out.
func variantsOfMyISA() (names []string, variants []fixture.Edit) {
	add := func(name string, edit fixture.Edit) { names, variants = append(names, name), append(variants, edit) }
	for _, action := range []string{
		"GlobalAddress i32", "ConstantPool i32", "JumpTable i32", "BlockAddress i32", "GlobalTLSAddress i32", "VASTART Other", "BR_CC i32",
		"SELECT_CC i32", "BR_JT Other", "DYNAMIC_STACKALLOC i32", "STACKSAVE Other", "VACOPY Other", "VAARG Other", "ATOMIC_FENCE Other",
		"FRAMEADDR i32", "SDIV i32", "UREM i32", "SDIVREM i32", "MULHS i32", "MULHU i32", "SMUL_LOHI i32", "UMUL_LOHI i32", "SHL_PARTS i32",
		"ROTL i32", "ROTR i32", "BSWAP i32", "CTPOP i32", "CTLZ i32", "CTTZ i32", "SIGN_EXTEND_INREG i1", "SIGN_EXTEND_INREG i8",
	} {
		op, t, _ := strings.Cut(action, " ")
		add(op+"-"+t, lastAction("setOperationAction(ISD::"+op+", MVT::"+t+", Legal);"))
	}
	add("SEXTLOAD-i1", lastAction("setLoadExtAction(ISD::SEXTLOAD, MVT::i32, MVT::i1, Legal);"))
	for _, operator := range []string{"sub", "mul", "seteq", "setlt", "setule", "sextloadi16", "zextloadi8", "truncstorei8", "truncstorei16"} {
		add(operator, replace(instructionsTd, ", "+operator+">;", ", null_frag>;"))
	}
	for _, operator := range []string{"xor", "sra"} {
		add(operator, replace(instructionsTd, `"`+operator+`", `+operator+",", `"`+operator+`", null_frag,`))
	}
	for _, pattern := range [][2]string{
		{"setge", "def : SwappedCompare<setge, SLE>;"}, {"setugt", "def : SwappedCompare<setugt, SLTU>;"},
		{"extloadi8", "def : Pat<(i32 (extloadi8 addr:$addr)), (LDBU addr:$addr)>;"}, {"select", "(set i32:$rd, (select i32:$rc, i32:$rs, i32:$rt))"},
		{"brind", "(brind i32:$rs)"}, {"tjumptable", ", tjumptable"}, {"tconstpool", " tconstpool,"}, {"imm", "(set i32:$rd, imm:$imm)"},
	} {
		add(pattern[0], replace(instructionsTd, pattern[1], ""))
	}
	return names, variants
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
	backends, err := model.NewWorkspace(source.NewFS()).Find(dir, model.Options{LLVM: require(t, installedLLVM)})
	if err != nil {
		t.Fatal(err)
	}
	return compareSupport(t, backends[0], support.Request{CPU: cpu}, driver, "-mtriple=arc", "-mcpu="+cpu)
}

func TestSupportOnMyISA(t *testing.T) {
	for _, cpu := range []string{"generic", "tiny"} {
		if s := compareOnMyISA(t, cpu); s != (score{constructs: s.constructs}) {
			t.Errorf("%s: %s", cpu, s)
		}
	}
}

// TestSupportOnVariants takes every eighth variant, unless a flag asks for more.
func TestSupportOnVariants(t *testing.T) {
	require(t, toolchain)
	var total score
	names, variants := variantsOfMyISA()
	for i, variant := range variants {
		if isHeldOut := i%4 == 3; isHeldOut == *heldOut && (*everyVariant || *heldOut || i%8 == 1) {
			t.Run(names[i], func(t *testing.T) { total.add(compareOnMyISA(t, "generic", variant)) })
		}
	}
	total.check(t)
}

// TestSupportOnInstalledTargets reads LLVM 22's backends from the corpus, and runs the installed llc. It only reports.
func TestSupportOnInstalledTargets(t *testing.T) {
	corpus := os.Getenv("BACKENDLINT_CORPUS")
	if corpus == "" {
		t.Skip("set BACKENDLINT_CORPUS to the folder of checked-out trees")
	}
	llc := filepath.Join(require(t, installedLLVM), "bin", "llc")
	for group, targets := range map[string]string{
		"small": "Lanai:lanai MSP430:msp430 Sparc:sparc AVR:avr BPF:bpfel XCore:xcore Xtensa:xtensa M68k:m68k",
		"large": "Mips:mips RISCV:riscv32 LoongArch:loongarch64 Hexagon:hexagon VE:ve WebAssembly:wasm32 ARM:arm PowerPC:ppc SystemZ:systemz " +
			"X86:x86_64 AArch64:aarch64",
		"gpu": "NVPTX:nvptx64 AMDGPU:r600 AMDGPU:amdgcn",
	} {
		t.Run(group, func(t *testing.T) {
			var total score
			for target := range strings.FieldsSeq(targets) {
				folder, arch, _ := strings.Cut(target, ":")
				t.Run(arch, func(t *testing.T) {
					backends, err := model.NewWorkspace(source.NewFS()).Find(filepath.Join(corpus, "llvm22/llvm/lib/Target", folder), model.Options{})
					if err != nil {
						t.Fatal(err)
					}
					total.add(compareSupport(t, backends[0], support.Request{Arch: arch}, llc, "-mtriple="+arch))
				})
			}
			if t.Log(total); group == "small" {
				total.check(t)
			}
		})
	}
}
