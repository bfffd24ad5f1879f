// Package mc holds the rules about the MC layer: encodings, fixups, the assembly parser and the disassembler.
package mc

import (
	"cmp"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/code"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

// Rules lists the rules of this area.
var Rules = []*rules.Rule{
	// Encodings.
	fieldWithoutOperand,
	valueTooWide,
	operandNotEncoded,
	operandNotPrinted,
	overlappingFields,
	duplicateEncoding,
	overlappingEncodings,
	wrongInstructionSize,

	// Fixups.
	fixupEnumStart,
	fixupTableMismatch,
	fixupWithoutRelocation,

	// The assembly parser and the disassembler.
	undecodableOperand,
}

// Files of the reference backend, for the examples.
const (
	formatsFile      = "MyISAInstrFormats.td"
	instructionsFile = "MyISAInstrInfo.td"
)

// onEncodings is records.Check for the generators that read Inst.
func onEncodings(generators []string, check func(m *isa.ISA, set *encoding.Set, found *records.Findings)) func(*rules.Pass) error {
	return records.Check(generators, func(m *isa.ISA, found *records.Findings) error {
		set := encoding.Of(m)
		check(m, set, found)
		return set.Unknown
	})
}

var (
	emitter           = []string{"gen-emitter"}
	decoder           = []string{"gen-disassembler"}
	emitterAndDecoder = []string{"gen-emitter", "gen-disassembler"}
)

// hasOperand is a Findings.Concerns for parts that are "$name".
func hasOperand(m *isa.ISA) func(*tdscan.Record, string) bool {
	return func(record *tdscan.Record, part string) bool {
		inst := m.Instruction(record)
		if inst == nil {
			return false
		}
		operands, _ := inst.Operands()
		return isa.IndexOf(operands, strings.TrimPrefix(part, "$")) >= 0
	}
}

// report adds a finding about C++. Code that may never be compiled gives no error.
func report(p *rules.Pass, finding diag.Finding) {
	at := finding.At.Span
	compiled, _ := build.Of(p.Backend).Compiled(at.File.Path)
	file := code.Of(p.Backend).File(at.File.Path)
	if model.IsCppSource(at.File.Path) && compiled == build.No || file != nil && file.IsConditional(at) {
		finding.Level = min(cmp.Or(finding.Level, p.Rule.Level), diag.Warning)
	}
	p.Report(finding)
}
