package tablegen

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var missingInstructionNamespace = &rules.Rule{
	ID:    "missing-instruction-namespace",
	Level: diag.Error,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "An instruction has no Namespace",
		Finds: "An instruction whose `Namespace` is empty, when it gives the opcodes their namespace by coming first, or when " +
			"a pattern selects it.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen finds no instructions, or the selector that it writes names an opcode that does not compile.",
		Says:        []string{"No instructions defined!", "'::…' has not been declared"},
		Cure:        "Add `let Namespace = \"MyISA\";` to the class that the instructions derive from.",
		Example: rules.Example{
			File: formatsFile,
			Bad:  "field bits<32> Inst;\n",
			Good: "field bits<32> Inst;\n\n  let Namespace = \"MyISA\";",
		},
	},
	Run: records.Check(instrInfo, func(m *isa.ISA, found *records.Findings) error {
		found.Concerns = records.Always
		var nameless []*td.Instruction
		for _, inst := range m.Instructions() {
			if namespace, state := inst.Text("Namespace"); state == tdscan.Present && namespace == "" {
				nameless = append(nameless, inst)
			}
		}
		consequence := records.Refused("No instructions defined!")
		if len(nameless) > 0 && !slices.Contains(nameless, m.First()) {
			if !slices.ContainsFunc(nameless, m.IsSelected) || !m.Feeds("gen-dag-isel") {
				return nil
			}
			consequence = "the generated selector would not compile: '::" + nameless[0].Name() + "' has not been declared"
		}
		for _, inst := range nameless {
			found.Add(inst.Record, "", diag.Finding{
				Message:     "the instruction " + inst.Name() + " has no Namespace",
				At:          diag.Label{Span: m.BaseOf(inst.Record, "Instruction")},
				Consequence: consequence,
				Help:        fmt.Sprintf("add `let Namespace = %q;`", m.Backend.Name),
			})
		}
		return nil
	}),
}
