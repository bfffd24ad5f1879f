package tablegen

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var pointerOperandsNotRemapped = &rules.Rule{
	ID:    "pointer-operands-not-remapped",
	Level: diag.Error,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "LLVM's pseudo-instructions are not told which registers hold pointers",
		Finds: "A target with no `RemapAllTargetPseudoPointerOperands`, where LLVM's `Target.td` defines it, and an " +
			"instruction of the target's that still has a `ptr_rc` operand there.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen fails with errors that point into `Target.td`.",
		Says: []string{
			"missing target override for pseudoinstruction using PointerLikeRegClass",
			"non-pseudoinstruction user of PointerLikeRegClass",
		},
		Cure: "Add `defm : RemapAllTargetPseudoPointerOperands<GPR>;` with the class that holds pointers, and use that class " +
			"in place of `ptr_rc`.",
		Example: rules.Example{File: rootFile, Bad: "", Good: "defm : RemapAllTargetPseudoPointerOperands<GPR>;"},
	},
	Run: records.Check(instrInfo, func(m *isa.ISA, found *records.Findings) error {
		const remap = "RemapAllTargetPseudoPointerOperands"
		if !m.HasMulticlass(remap) || m.Target() == nil {
			return nil
		}
		if m.Complete() && len(m.Own("TargetSpecializedStandardPseudoInstruction")) == 0 {
			found.Add(m.Target(), "", diag.Finding{
				Message:     m.Target().Name() + " does not use " + remap + ", which this LLVM requires",
				At:          diag.Label{Span: m.Target().Span()},
				Consequence: records.Refused("missing target override for pseudoinstruction using PointerLikeRegClass"),
				Help:        "add `defm : " + remap + "<" + likelyPointerClass(m) + ">;`, with the register class that holds pointers",
			})
		}
		for _, inst := range m.Instructions() {
			operands, _ := inst.Operands()
			if i := slices.IndexFunc(operands, func(o td.Operand) bool { return m.TypeOf(o).IsPointerLike }); i >= 0 {
				name := isa.Label(operands[i].Type)
				found.Add(inst.Record, name, diag.Finding{
					Message:     inst.Name() + " has an operand of type " + name + ", a PointerLikeRegClass, which this LLVM no longer resolves",
					At:          diag.Label{Span: m.Locate(inst.Record, isa.ListOf(operands[i]), name)},
					Consequence: records.Refused("non-pseudoinstruction user of PointerLikeRegClass"),
					Help:        "use the register class that holds pointers, or a RegClassByHwMode",
				})
			}
		}
		return nil
	}),
}

// likelyPointerClass returns the largest class of integers, or a placeholder.
func likelyPointerClass(m *isa.ISA) string {
	name, most := "CLASS", 0
	for _, class := range m.RegisterClasses() {
		members, _ := m.Members(class)
		types, _ := class.Defs("RegTypes")
		holdsIntegers := func(t *tdscan.Record) bool { return t.IsA("VTInt") || t.IsA("ValueTypeByHwMode") }
		if len(members) > most && (slices.ContainsFunc(types, holdsIntegers) || len(m.RegisterClasses()) == 1) {
			name, most = class.Name(), len(members)
		}
	}
	return name
}
