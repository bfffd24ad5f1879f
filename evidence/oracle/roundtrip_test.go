package oracle

import (
	"bytes"
	"debug/elf"
	"regexp"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
)

// everyInstruction is written as the disassembler prints it, with each register and the ends of each range.
const everyInstruction = `	nop
	add	r0, r1, r2
	and	r3, r4, r5
	or	r6, r7, r8
	xor	r9, r10, r11
	shl	at, fp, lr
	shr	sp, r1, r2
	sra	r1, r2, r3
	sub	r1, r2, r3
	mul	r1, r2, r3
	addi	r1, r2, -32768
	addi	r1, r2, 32767
	andi	r1, r2, 65535
	ori	r1, r2, 32768
	xori	r1, r2, 0
	shli	r1, r2, 1
	shri	r1, r2, 31
	srai	r1, r2, 16
	lui	r1, 65535
	seq	r1, r2, r3
	sne	r1, r2, r3
	slt	r1, r2, r3
	sle	r1, r2, r3
	sltu	r1, r2, r3
	sleu	r1, r2, r3
	sel	r1, r2, r3, r4
	ldw	r1, [sp + -32768]
	ldh	r1, [fp + 32767]
	ldhu	r1, [r2 + 2]
	ldb	r1, [r2 + -1]
	ldbu	r1, [r2 + 0]
	stw	r1, [sp + -4]
	sth	r1, [r2 + 2]
	stb	r1, [r2 + 1]
	bnz	r1, -131072
	bnz	r1, 131068
	jmp	8
	jmp	-33554432
	jmpr	r1
	call	33554428
	callr	r1
	ret
`

func codeOf(t *testing.T, outcome Outcome) []byte {
	t.Helper()
	object, err := elf.NewFile(bytes.NewReader(outcome.Output.Object))
	if err != nil {
		t.Fatal(err)
	}
	code, err := object.Section(".text").Data()
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestEveryInstructionMakesTheRoundTrip(t *testing.T) {
	t.Parallel()
	tc, tree := require(t, toolchain), fixture.New(t)
	// As the text comes back unchanged, so do the bytes when it is assembled again.
	if got := checkWorks(t, tc, tree, Variant{Assemble: everyInstruction}).Output.Disassembly; got != everyInstruction {
		t.Errorf("the disassembly is:\n%s", got)
	}

	var everyOpcode []byte
	for opcode := range 256 {
		everyOpcode = append(everyOpcode, 0, 0, 0, byte(opcode))
	}
	known := checkWorks(t, tc, tree, Variant{Disassemble: string(everyOpcode) + "\x01"}).Output.Disassembly
	for _, mnemonic := range regexp.MustCompile(`(?m)^\t\w+\s`).FindAllString(known, -1) {
		if !strings.Contains(everyInstruction, mnemonic) {
			t.Errorf("the round trip leaves out %s", strings.TrimSpace(mnemonic))
		}
	}
}

func TestCompiledAssemblyAssemblesToTheSameCode(t *testing.T) {
	t.Parallel()
	tc, tree := require(t, toolchain), fixture.New(t)
	compiled := checkWorks(t, tc, tree, Variant{})
	assembled := checkWorks(t, tc, tree, Variant{Assemble: compiled.Output.Assembly})
	if !bytes.Equal(codeOf(t, compiled), codeOf(t, assembled)) {
		t.Errorf("the code differs; assembled, it is:\n%s", assembled.Output.Disassembly)
	}
}

func TestAssemblerRefusesWhatItCannotEncode(t *testing.T) {
	t.Parallel()
	refusals := [][2]string{
		{"addi r1, r2, 32768", "expected a number from -32768"},
		{"addi r1, r2, %lo(x)", "expected a number from -32768"},
		{"ori r1, r2, -1", "expected %hi, %lo or"},
		{"ori r1, r2, x", "expected %hi, %lo or"},
		{"ldw r1, [sp - 32769]", "expected [register + offset]"},
		{"ldw r1, [sp 4]", "expected ']'"},
		{"bnz r1, 131072", "expected a label"},
		{"jmp 6", "expected a label"},
		{"mul r1, r2, r3", "this CPU does not have"},
		{"add r1, r2", "too few operands"},
		{"add r1, r2, 3", "invalid operand"},
		{"div r1, r2, r3", "unknown instruction"},
	}
	var text strings.Builder
	for _, refusal := range refusals {
		text.WriteString(refusal[0] + "\n")
	}
	variant := Variant{Assemble: text.String(), Invalid: true, Flags: []string{"-mcpu=tiny"}}
	said := checkWorks(t, require(t, toolchain), fixture.New(t), variant).Output.Warnings
	for _, refusal := range refusals {
		if !regexp.MustCompile("error: " + regexp.QuoteMeta(refusal[1]) + ".*\n" + regexp.QuoteMeta(refusal[0]) + "\n").MatchString(said) {
			t.Errorf("%s is not refused with %q:\n%s", refusal[0], refusal[1], said)
		}
	}
}

func TestInlineAssembly(t *testing.T) {
	t.Parallel()
	outcome := checkWorks(t, require(t, toolchain), fixture.New(t), Variant{IR: `
		declare void @fp()
		define i32 @f(i32 %a, ptr %p) {
		  %slot = alloca i32
		  %sum = call i32 asm "addi $0, $1, $2", "=r,r,i"(i32 %a, i32 -5)
		  call void asm sideeffect "stw $1, $0", "=*m,{r7}"(ptr elementtype(i32) %slot, i32 %sum)
		  call void asm sideeffect "call $0", "i,~{lr}"(ptr @fp)
		  ret i32 %sum
		}`})
	for _, line := range []string{`addi\tr\d+, r1, -5`, `stw\tr7, \[r\d+ \+ 0\]`, `call\tfp`} {
		if !regexp.MustCompile(line).MatchString(outcome.Output.Assembly) {
			t.Errorf("no %s in:\n%s", line, outcome.Output.Assembly)
		}
	}
}
