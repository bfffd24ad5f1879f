package tablegen

import (
	"os"
	"path/filepath"
	"testing"

	"backendlint/internal/source"
	"backendlint/lint/runner"
	"backendlint/model"
)

// BenchmarkRules times every rule of this area from cold, files read and parsed. Compare it with
// `llvm-tblgen -null-backend` on the same root.
func BenchmarkRules(b *testing.B) {
	corpus := os.Getenv("BACKENDLINT_CORPUS")
	if corpus == "" {
		b.Skip("set BACKENDLINT_CORPUS to the folder of checked-out trees")
	}
	for _, name := range []string{"Lanai", "X86", "RISCV", "AMDGPU"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				backends, err := model.NewWorkspace(source.NewFS()).Find(filepath.Join(corpus, "llvm22/llvm/lib/Target", name), model.Options{})
				if err != nil {
					b.Fatal(err)
				}
				if result := runner.Run(backends, Rules, nil); len(result.Skips)+len(result.Crashes) > 0 {
					b.Fatal(result.Skips, result.Crashes)
				}
			}
		})
	}
}
