package tablegen

import (
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var noStackFallback = &rules.Rule{
	ID:    "no-stack-fallback",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A calling convention has no place for arguments once its registers run out",
		Finds: "A convention that the C++ passes by name to `AnalyzeFormalArguments`, and in which a " +
			"type that goes in registers reaches no stack slot and no custom code.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts on the first function with more arguments than registers.",
		Says:        []string{"unable to allocate function argument", "has unhandled type"},
		Cure:        "End the convention with `CCAssignToStack<size, align>`.",
		Example:     rules.Example{File: conventionsFile, Bad: "R4]>>>", Good: "R4]>>>,\n  CCAssignToStack<4, 4>"},
	},
	Run: records.Check(conventions, func(m *isa.ISA, found *records.Findings) error {
		for _, convention := range m.Own("CallingConv") {
			if types := withoutStackSlot(convention); len(types) > 0 && m.IsPassedTo(convention, "AnalyzeFormalArguments") {
				which := "its"
				if types[0] != nil {
					which = rules.List(isa.Labels(types))
				}
				found.Add(convention, "", diag.Finding{
					Message:     convention.Name() + " has no stack slot for " + which + " arguments once its registers run out",
					At:          diag.Label{Span: convention.Span()},
					Consequence: "llc would abort on a function with more arguments: unable to allocate function argument",
					Help:        "end it with `CCAssignToStack<size, align>`",
				})
			}
		}
		return nil
	}),
}

// withoutStackSlot returns the types that a convention may put in registers and nowhere else. For one that names no type, that is nil.
func withoutStackSlot(convention *tdscan.Record) []*tdscan.Record {
	var types []*tdscan.Record
	isa.EachAction(convention, func(action *tdscan.Record) bool {
		named, _ := action.Defs("VTs")
		for _, valueType := range named {
			if !slices.Contains(types, valueType) {
				types = append(types, valueType)
			}
		}
		return true
	})
	if len(types) == 0 {
		types = append(types, nil)
	}
	return slices.DeleteFunc(types, func(valueType *tdscan.Record) bool { return !staysInRegisters(convention, valueType) })
}

var stackActions = []string{"CCCustom", "CCAssignToStack", "CCAssignToStackWithShadow", "CCAssignToRegAndStack"}

// staysInRegisters follows every action that a value may reach, with every type that it may have by then.
func staysInRegisters(convention, valueType *tdscan.Record) bool {
	types, inRegisters, elsewhere := []*tdscan.Record{valueType}, false, false
	whole := isa.EachAction(convention, func(action *tdscan.Record) bool {
		if elsewhere = elsewhere || slices.ContainsFunc(stackActions, action.IsA); elsewhere {
			return false
		}
		if named, state := action.Defs("VTs"); state == tdscan.Present {
			return slices.ContainsFunc(types, func(t *tdscan.Record) bool { return slices.Contains(named, t) })
		}
		if converted, _ := action.Def("DestTy"); converted != nil {
			types = append(types, converted)
		}
		inRegisters = inRegisters || action.Field("RegList").State() == tdscan.Present
		return true
	})
	return whole && inRegisters && !elsewhere
}
