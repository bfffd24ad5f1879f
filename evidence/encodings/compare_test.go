package encodings

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"backendlint/evidence/oracle"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/encoding"
	"backendlint/model/isa"
)

// order gives the byte of the number that is stored i-th, in an instruction of size bytes.
type order func(i, size int) int

func little(i, _ int) int { return i }
func big(i, size int) int { return size - 1 - i }

// words stores 16-bit words from the lowest, each big-endian.
func words(i, _ int) int { return i ^ 1 }

// halves stores 16-bit words from the highest, each little-endian.
func halves(i, size int) int { return (size - 1 - i) ^ 1 }

// machines has each backend whose disassembler is generated from Inst, and that Debian builds. Two are left out: llvm-mc
// names only the bundle for Hexagon, and XCore has no encoder.
var machines = []struct {
	backend, triple, flag string
	order                 order
	namespaces            []string // nil for all
}{
	{"AArch64", "aarch64", "-mattr=+all", little, nil},
	{"AMDGPU", "amdgcn", "-mcpu=gfx900", little, []string{"GFX8", "GFX9"}},
	{"ARM", "armv8.2a", "-mattr=+neon,+crypto,+trustzone,+virtualization", little, []string{"ARM", "CoProc", "VFP", "NEONData"}},
	{"AVR", "avr", "-mcpu=atxmega128a4u", halves, nil},
	{"BPF", "bpfeb", "-mcpu=v4", big, []string{"BPF"}},
	{"Lanai", "lanai", "-mcpu=v11", big, nil},
	{"LoongArch", "loongarch64", "-mattr=+d,+lsx,+lasx,+lbt,+lvz", little, nil},
	{"M68k", "m68k", "-mcpu=M68040", words, nil},
	{"MSP430", "msp430", "-mcpu=msp430x", little, nil},
	{"Mips", "mips64", "-mattr=+mips64r5,+msa,+dspr2,+fp64", big, []string{"Mips", "Mips64"}},
	{"PowerPC", "powerpc64", "-mcpu=future", big, []string{""}},
	{"RISCV", "riscv64", "-mattr=+m,+a,+d,+c,+v,+zba,+zbb,+zbs,+zfh,+zk", little, []string{""}},
	{"Sparc", "sparcv9", "-mcpu=niagara4", big, nil},
	{"SystemZ", "s390x", "-mcpu=z17", big, nil},
	{"VE", "ve", "-mattr=+vpu", little, nil},
	{"Xtensa", "xtensa", "-mcpu=esp32", little, nil},
}

const samples, wordsPerSample = 200, 6

func TestAgainstLLVMMC(t *testing.T) {
	corpus := os.Getenv("BACKENDLINT_CORPUS")
	prefix, err := oracle.FindLLVM()
	if corpus == "" || err != nil {
		t.Skip("needs LLVM 22, and BACKENDLINT_CORPUS set to the folder of checked-out trees")
	}
	for _, machine := range machines {
		t.Run(machine.backend, func(t *testing.T) {
			m := open(t, filepath.Join(corpus, "llvm22/llvm/lib/Target", machine.backend))
			set, random := encoding.Of(m), rand.New(rand.NewPCG(1, 2))
			sampled := slices.DeleteFunc(slices.Clone(set.All), func(e *encoding.Encoding) bool {
				return !e.IsDecoded() || machine.namespaces != nil && !slices.Contains(machine.namespaces, e.DecoderNamespace())
			})
			random.Shuffle(len(sampled), func(i, j int) { sampled[i], sampled[j] = sampled[j], sampled[i] })
			sampled = sampled[:min(len(sampled), samples)]
			var lines []string
			for _, e := range sampled {
				for i := range wordsPerSample {
					lines = append(lines, asInput(makeWord(e, i, random), e.Size(), machine.order))
				}
			}
			seen, compared := map[string]bool{}, 0
			command := []string{filepath.Join(prefix, "bin/llvm-mc"), "-triple=" + machine.triple, machine.flag}
			for _, found := range disassemble(command, lines) {
				inst := m.Instruction(m.Record(found.name))
				// C++ finishes such an encoding, or may give the word another opcode.
				if seen[found.name] = true; inst == nil || len(set.For(inst)) == 0 || !isa.IsEmpty(inst.Record, "PostEncoderMethod") {
					continue
				}
				compared++
				if !slices.ContainsFunc(set.For(inst), func(e *encoding.Encoding) bool { return agrees(e, found.bytes, machine.order) }) {
					t.Errorf("llvm-mc encodes %s as % x:\n%s", found.name, found.bytes, encoding.Picture(encoding.Bits{}, set.For(inst)...))
				}
			}
			back := len(slices.DeleteFunc(slices.Clone(sampled), func(e *encoding.Encoding) bool { return !seen[e.Name()] }))
			if t.Logf("%d encodings compared; %d of %d samples came back as themselves", compared, back, len(sampled)); 2*back < len(sampled) {
				t.Error("too few came back")
			}
		})
	}
}

func open(t *testing.T, dir string) *isa.ISA {
	t.Helper()
	backends, err := model.NewWorkspace(source.NewFS()).Find(dir, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	all, err := isa.Of(backends[0])
	if err != nil {
		t.Fatal(err)
	}
	return all[0]
}

// makeWord gives the operands fewer ones in each turn, since small numbers are valid more often. The first turn flips a fixed bit.
func makeWord(e *encoding.Encoding, turn int, random *rand.Rand) encoding.Bits {
	var word encoding.Bits
	for _, field := range slices.Concat(e.Fields, e.Skipped) {
		for bit := range e.Length() {
			if field.Mask.Has(bit) && random.IntN(1+max(1, turn*turn/2)) == 0 {
				word.Set(bit)
			}
		}
	}
	if turn == 0 {
		return word.Or(e.Value).Xor(encoding.Range(random.IntN(e.Length()), 1))
	}
	return word.Or(e.Value)
}

// asInput writes a word in brackets, so that llvm-mc takes it whole or not at all.
func asInput(word encoding.Bits, size int, byteAt order) string {
	var bytes []string
	for i := range size {
		bytes = append(bytes, fmt.Sprint(word.Extract(encoding.Range(8*byteAt(i, size), 8))))
	}
	return "[" + strings.Join(bytes, " ") + "]"
}

func agrees(e *encoding.Encoding, bytes []byte, byteAt order) bool {
	size := e.Size()
	for i := range min(size, len(bytes)) {
		own := encoding.Range(8*byteAt(i, size), 8)
		if uint64(bytes[i])&e.Mask.Extract(own) != e.Value.Extract(own) {
			return false
		}
	}
	return len(bytes) >= size
}

type decoded struct {
	name  string
	bytes []byte
}

var listing = regexp.MustCompile(`encoding: \[([^\]]*)\][^<]*<MCInst #\d+ (\w+)`)

// disassemble halves the input when llvm-mc crashes, as some printers do on operands that make no sense.
func disassemble(command, lines []string) []decoded {
	cmd := exec.Command(command[0], append(command[1:], "--disassemble", "--show-encoding", "--show-inst")...)
	cmd.Stdin, cmd.Env = strings.NewReader(strings.Join(lines, "\n")), append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
	output, _ := cmd.Output()
	if !cmd.ProcessState.Exited() {
		if half := len(lines) / 2; half >= wordsPerSample {
			return append(disassemble(command, lines[:half]), disassemble(command, lines[half:])...)
		}
		return nil
	}
	var all []decoded
	for _, match := range listing.FindAllStringSubmatch(string(output), -1) {
		found := decoded{name: match[2]}
		for written := range strings.SplitSeq(match[1], ",") {
			if number, err := strconv.ParseUint(written, 0, 8); err == nil {
				found.bytes = append(found.bytes, byte(number))
			}
		}
		if len(found.bytes) == strings.Count(match[1], ",")+1 { // no byte is left to a fixup
			all = append(all, found)
		}
	}
	return all
}
