package show

import (
	"slices"

	"backendlint/model/isa"
	"backendlint/tdscan"
)

// Register is the card of a register.
type Register struct {
	AsmName  string   `json:"asmName"`
	AltNames []string `json:"altNames"`
	Encoding *int64   `json:"encoding"` // null if it is not known
	Dwarf    *int64   `json:"dwarf"`    // null if it has no number
	Classes  []string `json:"classes"`
	// SubRegisters and SuperRegisters hold the direct ones.
	SubRegisters   []string `json:"subRegisters"`
	SuperRegisters []string `json:"superRegisters"`
	// AssignedBy holds the calling conventions that put a value in it, and SavedBy the CalleeSavedRegs that have it.
	AssignedBy []string `json:"assignedBy"`
	SavedBy    []string `json:"savedBy"`
}

func describeRegister(m *isa.ISA, register *tdscan.Record) *Register {
	where := func(class string, has func(*tdscan.Record) bool) []string {
		return isa.Labels(slices.DeleteFunc(m.Own(class), func(record *tdscan.Record) bool { return !has(record) }))
	}
	isMember := func(set *tdscan.Record) bool {
		members, _ := m.Members(set)
		return slices.Contains(members, register.Name())
	}
	isListed := func(field string) func(*tdscan.Record) bool {
		return func(record *tdscan.Record) bool {
			listed, _ := record.Defs(field)
			return slices.Contains(listed, register)
		}
	}
	card := &Register{
		AltNames: []string{}, Classes: where("RegisterClass", isMember), SavedBy: where("CalleeSavedRegs", isMember),
		SubRegisters: defNames(register, "SubRegs"), SuperRegisters: where("Register", isListed("SubRegs")),
		AssignedBy: where("CallingConv", func(convention *tdscan.Record) bool {
			assigns := false
			isa.EachAction(convention, func(action *tdscan.Record) bool {
				assigns = assigns || isListed("RegList")(action)
				return true
			})
			return assigns
		}),
	}
	card.AsmName, _ = isa.AsmName(register)
	names, _ := register.List("AltNames")
	for _, name := range names {
		if text, _ := name.Text(); text != "" {
			card.AltNames = append(card.AltNames, text)
		}
	}
	if number, ok := isa.HWEncoding(register); ok {
		card.Encoding = &number
	}
	if number, ok := isa.DwarfNumber(register); ok {
		card.Dwarf = &number
	}
	return card
}
