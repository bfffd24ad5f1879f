package machine

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/machine"
	"backendlint/rules"
	"backendlint/tdscan"
)

var reservedRegisterAlias = &rules.Rule{
	ID:    "reserved-register-alias",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A register is reserved, and one that overlaps it can still be allocated",
		Finds: "A register that C++ uses and `getReservedRegs` always reserves, with a sub-register or a super-register that it never " +
			"does, and that is in an allocatable class which lowering gives to a type.",
		Stage:       rules.Silent,
		Consequence: "Under register pressure the allocator puts a value in the other register, and so overwrites the reserved one.",
		Says:        []string{"Super register … of reserved register … is not reserved"},
		Cure:        "Reserve the smallest parts with `markSuperRegs`.",
		Example: rules.Example{
			File: "MyISARegisterInfo.td",
			Bad:  "def AT : MyISAReg<12, \"at\">, DwarfRegNum<[12]> { let Aliases = [R11]; }",
			Good: "def AT : MyISAReg<12, \"at\">, DwarfRegNum<[12]>;",
		},
	},
	Run: onRegisters(func(p *rules.Pass, r *machine.Registers) error {
		if r.Doubt != nil || !r.AllocatesRegisters() {
			return nil // stack-pointer-not-reserved counts the doubt
		}
		for _, reservation := range r.Reservations {
			reserved := reservation.Register
			if !reservation.IsSure || reservation.WithAliases || !isUsedApartFrom(r, reservation) {
				continue
			}
			m := r.ISAOf(reserved)
			// A pair is reserved for the sake of one half, and the other may then be free.
			if slices.ContainsFunc(m.Parts(reserved)[1:], func(part *tdscan.Record) bool { return r.IsReserved(part) != flow.No }) {
				continue
			}
			for _, class := range r.Classes {
				i := slices.IndexFunc(m.MemberRecords(class), func(other *tdscan.Record) bool {
					return (slices.Contains(m.Parts(reserved), other) || slices.Contains(m.Parts(other), reserved)) &&
						r.IsReserved(other) == flow.No && r.AllocatableClassOf(other) == class
				})
				if i < 0 {
					continue
				}
				other := m.MemberRecords(class)[i]
				report(p, diag.Finding{
					Subject:     class.Name(),
					Members:     []string{other.Name()},
					Message:     fmt.Sprintf("%s is reserved, but %s, which overlaps it, is not", reserved.Name(), other.Name()),
					At:          diag.Label{Span: reservation.Step.Node.Span},
					Related:     []diag.Label{{Span: class.Span(), Text: "the allocator takes " + other.Name() + " from this class"}},
					Consequence: "under register pressure, a value would overwrite " + reserved.Name() + ", with no message",
					Help:        "reserve " + other.Name() + " too",
				})
			}
		}
		return nil
	}),
}

// isUsedApartFrom reports whether C++ has a use for a reserved register. If not, it is only kept from the allocator.
func isUsedApartFrom(r *machine.Registers, reservation machine.Reservation) bool {
	for use := range r.Program.Uses(reservation.Register.Name()) {
		if function := use.Tree.Decl.Function(); function != nil && function != r.Hook && function != reservation.Step.Frame.Function {
			return true
		}
	}
	return false
}
