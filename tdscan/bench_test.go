package tdscan

import (
	"slices"
	"testing"
)

// readAsRulesDo reads what the rules need of every instruction and register, and counts the answers.
func readAsRulesDo(set *Set) int {
	present := 0
	read := func(class string, fields ...string) {
		for _, r := range set.Derived(class) {
			for _, field := range fields {
				if r.Field(field).State() == Present {
					present++
				}
			}
		}
	}
	read("Instruction", "isReturn", "isBranch", "isBarrier", "isTerminator", "isCall", "isPseudo", "isCodeGenOnly", "mayLoad",
		"Size", "Namespace", "OutOperandList", "InOperandList", "AsmString", "Inst", "Pattern")
	read("Register", "Namespace", "AsmName", "HWEncoding", "DwarfNumbers", "SubRegs", "Aliases")
	return present
}

func benchmarkRoots(b *testing.B, run func(b *testing.B, options Options)) {
	b.Helper()
	for _, root := range corpusRoots(b) {
		if slices.Contains([]string{"llvm22-Lanai-Lanai.td", "llvm22-X86-X86.td", "llvm22-RISCV-RISCV.td", "llvm22-AMDGPU-AMDGPU.td"},
			root.name()) {
			b.Run(root.backend, func(b *testing.B) { run(b, root.options) })
		}
	}
}

// BenchmarkLoadAndRead starts from a cold Cache each time.
func BenchmarkLoadAndRead(b *testing.B) {
	benchmarkRoots(b, func(b *testing.B, options Options) {
		b.ReportAllocs()
		for b.Loop() {
			if readAsRulesDo(mustLoad(b, options)) == 0 {
				b.Fatal("no fields were read")
			}
		}
	})
}

// BenchmarkTblgenNullBackend is the yardstick for BenchmarkLoadAndRead.
func BenchmarkTblgenNullBackend(b *testing.B) {
	benchmarkRoots(b, func(b *testing.B, options Options) {
		program := tblgen(b, "22")
		for b.Loop() {
			if err := tblgenCommand(b, program, "-null-backend", options).Run(); err != nil {
				b.Fatal(err)
			}
		}
	})
}
