package tablegen

import (
	"errors"
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var badRegisterClass = &rules.Rule{
	ID:    "bad-register-class",
	Level: diag.Error,
	Rung:  rules.TargetMachine,
	Doc: rules.Doc{
		Summary: "A register class, a tuple or a list of registers is malformed",
		Finds: "A set that holds what is no register, or misuses `add`, `sub`, `sequence` and their kin; a class with no value type, " +
			"or with an `AltOrders` register that is not its member; a tuple whose lists and indices differ in number; a register " +
			"that lacks one of its `AltNames`; a shadow list of another length than its `CCAssignToRegWithShadow`.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"Unknown set operator",
			"Invalid set element",
			"Set difference needs at least two arguments",
			"Bad args to (sequence",
			"Operator requires (Op Set, Int) arguments",
			"RegTypes list must not be empty!",
			"AltOrder register … is not a class member",
			"SubRegIndices and SubRegs size mismatch",
			"Register tuple definition missing name for",
			"Register definition missing alt name for",
			"Invalid length of list of shadowed registers",
		},
		Cure: "List registers and register classes inside `(add …)`, and give each class a value type.",
		Example: rules.Example{
			File: registersFile,
			Bad:  "(ins (sequence",
			Good: "(add (sequence",
		},
	},
	Run: records.Check(isa.RegisterReaders, func(m *isa.ISA, found *records.Findings) error {
		refuse := func(record *tdscan.Record, field, word, problem, says string, values ...string) {
			found.Refuse(record, field, diag.Finding{
				Message: isa.Label(record) + " " + problem, At: diag.Label{Span: m.Locate(record, field, word)}, Help: "correct its " + field,
			}, says, values...)
		}
		for _, set := range registerSets(m) {
			err := setError(m, set)
			if bad, ok := errors.AsType[*td.MalformedSetError](err); ok && bad.Set == set {
				refuse(set, bad.Field, bad.Word, bad.Problem, bad.Tblgen)
			} else if _, ok := errors.AsType[*model.UnknownError](err); ok && m.Doubt() == nil {
				found.Skip(err)
			}
		}
		for _, class := range m.Own("RegisterClass") {
			if types, state := class.List("RegTypes"); state == tdscan.Present && len(types) == 0 {
				refuse(class, "RegTypes", "", "has no value type", "RegTypes list must not be empty!")
			}
			if name := foreignRegister(m, class); name != "" {
				refuse(class, "AltOrders", name, "orders "+name+", which is not its member", " AltOrder register … is not a class member", name)
			}
		}
		for _, tuples := range m.Own("RegisterTuples") {
			lists, state := tuples.List("SubRegs")
			if indices, known := tuples.List("SubRegIndices"); state == tdscan.Present && known == state && len(lists) != len(indices) {
				problem := fmt.Sprintf("has %d lists of registers, but %d indices", len(lists), len(indices))
				refuse(tuples, "SubRegIndices", "", problem, "SubRegIndices and SubRegs size mismatch")
			}
			members, _ := m.Members(tuples)
			if names, _ := tuples.List("RegAsmNames"); len(names) > 0 && len(names) < len(members) {
				name := members[len(names)]
				refuse(tuples, "RegAsmNames", "", "has no asm name for "+name, "Register tuple definition missing name for '…'.", name)
			}
		}
		for _, register := range m.Own("Register") {
			indices, _ := register.Defs("RegAltNameIndices")
			last := len(indices) - 1
			names, state := register.List("AltNames")
			if state == tdscan.Present && last >= len(names) && indices[last].Name() != "NoRegAltName" && m.Feeds("gen-asm-writer") {
				name := indices[last].Name()
				refuse(register, "AltNames", "", "has no name for "+name, "Register definition missing alt name for '…'.", name)
			}
		}
		for _, convention := range m.Own("CallingConv") {
			isa.EachAction(convention, func(action *tdscan.Record) bool {
				registers, state := action.List("RegList")
				shadows, _ := action.List("ShadowRegList")
				if state == tdscan.Present && len(shadows) > 0 && len(shadows) != len(registers) && m.Feeds("gen-callingconv") {
					problem := fmt.Sprintf("shadows %d registers with %d", len(registers), len(shadows))
					refuse(convention, "Actions", "CCAssignToRegWithShadow", problem, "Invalid length of list of shadowed registers")
				}
				return !action.IsA("CCDelegateTo")
			})
		}
		return nil
	}),
}

// registerSets returns the records whose registers the build expands.
func registerSets(m *isa.ISA) []*tdscan.Record {
	if m.Feeds("gen-register-info") {
		return slices.Concat(m.Own("RegisterClass"), m.Own("CalleeSavedRegs"), m.Own("RegisterTuples"))
	}
	return m.Own("RegisterClass")
}

// setError returns why the members of a set, or its AltOrders or OtherPreserved, cannot be evaluated.
func setError(m *isa.ISA, set *tdscan.Record) error {
	_, err := m.Members(set)
	if preserved := set.Field("OtherPreserved"); err == nil && preserved.State() == tdscan.Present {
		_, err = m.EvaluateSet(set, "OtherPreserved", preserved)
	}
	orders, _ := set.List("AltOrders")
	for _, order := range orders {
		if err == nil {
			_, err = m.EvaluateSet(set, "AltOrders", order)
		}
	}
	return err
}

// foreignRegister returns a register of a class's AltOrders that is not its member, or "".
func foreignRegister(m *isa.ISA, class *tdscan.Record) string {
	orders, _ := class.List("AltOrders")
	members, err := m.Members(class)
	for _, order := range orders {
		names, _ := m.EvaluateSet(class, "AltOrders", order)
		if i := slices.IndexFunc(names, func(name string) bool { return !slices.Contains(members, name) }); i >= 0 && err == nil {
			return names[i]
		}
	}
	return ""
}
