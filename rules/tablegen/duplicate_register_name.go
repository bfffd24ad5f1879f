package tablegen

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var duplicateRegisterName = &rules.Rule{
	ID:    "duplicate-register-name",
	Level: diag.Error,
	Rung:  rules.Prints,
	Doc: rules.Doc{
		Summary: "Two registers have one asm name",
		Finds: "Two registers of a class that do not overlap and have the same `AsmName`. Any two, when `-gen-asm-matcher` " +
			"writes `MatchRegisterName` without `AllowDuplicateRegisterNames`; likewise their `AltNames`.",
		Stage:       rules.Silent,
		Consequence: "The assembly names one register in place of the other. Only `-gen-asm-matcher` notices.",
		Says:        []string{"Had duplicate keys to match on"},
		Cure:        "Correct the name. For registers that rightly share one, set `AllowDuplicateRegisterNames` in the `AsmParser`.",
		Example:     rules.Example{File: registersFile, Bad: "MyISAReg<2, \"r1\">", Good: "MyISAReg<2, \"r2\">"},
	},
	Run: records.Check([]string{"gen-asm-writer", "gen-asm-matcher"}, func(m *isa.ISA, found *records.Findings) error {
		seen := map[*tdscan.Record]bool{}
		add := func(clashes []clash, consequence, help string) {
			for _, c := range clashes {
				if text, _ := isa.AsmName(c.second); !seen[c.second] {
					seen[c.second] = true
					found.Add(c.second, "", diag.Finding{
						Message:     fmt.Sprintf("%s has the same asm name as %s, %q", c.second.Name(), c.first.Name(), text),
						At:          diag.Label{Span: c.second.Where("AsmName")},
						Related:     []diag.Label{{Span: c.first.Span(), Text: "the first"}},
						Consequence: consequence,
						Help:        help,
					})
				}
			}
		}
		if matchesRegistersBy(m, "ShouldEmitMatchRegisterName") {
			add(findClashes(m.Registers(), isa.AsmName, func(_, _ *tdscan.Record) bool { return true }),
				records.Refused("Had duplicate keys to match on"), "correct the name, or set AllowDuplicateRegisterNames in the AsmParser")
		}
		if matchesRegistersBy(m, "ShouldEmitMatchRegisterAltName") {
			checkAltNames(m, found)
		}
		for _, class := range printedClasses(m) {
			add(sameNames(m, class), "llc would silently print both as the same register", "correct the name")
		}
		return nil
	}),
}

func checkAltNames(m *isa.ISA, found *records.Findings) {
	holders := map[string]*tdscan.Record{}
	for _, register := range m.Registers() {
		for _, name := range texts(register.Field("AltNames")) {
			if name = strings.TrimSpace(name); holders[name] == nil || name == "" {
				holders[name] = register
				continue
			}
			found.Add(register, "AltNames", diag.Finding{
				Message:     fmt.Sprintf("%s has the alternative name %q, which %s has already", register.Name(), name, holders[name].Name()),
				At:          diag.Label{Span: register.Where("AltNames")},
				Related:     []diag.Label{{Span: holders[name].Span(), Text: "the first"}},
				Consequence: records.Refused("Had duplicate keys to match on"),
				Help:        "correct the name, or set AllowDuplicateRegisterNames in the AsmParser",
			})
		}
	}
}

// matchesRegistersBy reports whether the build generates the matcher that a flag of the AsmParser asks for, and it allows no name twice.
func matchesRegistersBy(m *isa.ISA, flag string) bool {
	parsers, _ := m.Target().Defs("AssemblyParsers")
	if len(parsers) == 0 || !m.Feeds("gen-asm-matcher") {
		return false
	}
	emits, _ := parsers[0].Bool(flag)
	return emits && isa.IsClear(parsers[0], "AllowDuplicateRegisterNames")
}

// printedClasses returns the classes of the register operands that are printed with no PrintMethod.
func printedClasses(m *isa.ISA) []*tdscan.Record {
	classes := map[*tdscan.Record]bool{}
	isNew := func(operand td.Operand) bool {
		kind := m.TypeOf(operand)
		return kind.Class != nil && !kind.HasPrinter && !classes[kind.Class]
	}
	for _, inst := range m.Instructions() {
		operands, _ := inst.Operands()
		if !slices.ContainsFunc(operands, isNew) || !isa.IsClear(inst.Record, "isPseudo") {
			continue
		}
		for i, isPrinted := range isa.Printed(inst) {
			if isPrinted && isNew(operands[i]) {
				classes[m.TypeOf(operands[i]).Class] = true
			}
		}
	}
	return classesAmong(m, classes)
}

// sameNames returns the registers of a class that the printer cannot tell apart. Several with one name are stand-ins.
func sameNames(m *isa.ISA, class *tdscan.Record) []clash {
	clashes := findClashes(m.MemberRecords(class), isa.AsmName, func(a, b *tdscan.Record) bool {
		first, _ := isa.HWEncoding(a)
		second, _ := isa.HWEncoding(b)
		return !m.Overlap(a, b) && (first != second || !m.Sets(b, "HWEncoding"))
	})
	others := map[*tdscan.Record]int{}
	for _, c := range clashes {
		others[c.first]++
	}
	return slices.DeleteFunc(clashes, func(c clash) bool { return others[c.first] > 1 })
}
