package legalize

import (
	"os"
	"path/filepath"
	"testing"

	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/flow"
	"backendlint/model/lowering"
)

// BenchmarkSurvey follows every construct on every CPU, once the C++ is parsed and the patterns are read.
func BenchmarkSurvey(b *testing.B) {
	corpus := os.Getenv("BACKENDLINT_CORPUS")
	if corpus == "" {
		b.Skip("set BACKENDLINT_CORPUS to the folder of checked-out trees")
	}
	for _, name := range []string{"Lanai", "X86", "RISCV", "AMDGPU"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				backends, err := model.NewWorkspace(source.NewFS()).Find(filepath.Join(corpus, "llvm22/llvm/lib/Target", name), model.Options{})
				if err != nil {
					b.Fatal(err)
				}
				flow.GraphOf(backends[0])
				if _, err := lowering.NewFamily(lowering.Of(backends[0])[0]); err != nil {
					b.Fatal(err)
				}
				b.StartTimer()
				if err := With(backends[0], func(s *Survey) { b.ReportMetric(float64(len(s.Legalizers)), "legalizers") }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
