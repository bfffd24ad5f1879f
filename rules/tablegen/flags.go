package tablegen

import (
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/tdscan"
)

// setsFlags is a Findings.Fix for parts that are flags joined by rules.List.
func setsFlags(m *isa.ISA, value string) func([]*tdscan.Record, string) []diag.Edit {
	return func(instructions []*tdscan.Record, part string) []diag.Edit {
		return m.SetFlags(instructions, value, strings.Fields(strings.NewReplacer(",", "", " and ", " ").Replace(part))...)
	}
}

// lets writes the statements that set flags.
func lets(flags []string) string { return "`let " + strings.Join(flags, " = 1; let ") + " = 1;`" }
