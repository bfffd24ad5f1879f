package mc

import (
	"slices"

	"backendlint/model"
	"backendlint/model/encoding"
	"backendlint/model/fixups"
	"backendlint/model/isa"
	"backendlint/tdscan"
)

// site is a field of an encoding whose encoder may create a fixup of the backend's own.
type site struct {
	fixups.Creation
	kind     *fixups.Kind
	encoding *encoding.Encoding
	field    encoding.Field
	operand  *tdscan.Record
	// isOnly says that the operand has an EncoderMethod which creates nothing else, so that the fixup is surely for this field.
	isOnly     bool
	isRelative bool // surely
}

// isBranch reports whether the field holds the address of a block.
func (s site) isBranch() bool {
	valueType, _ := s.operand.Def("Type")
	return s.encoding.Is("isBranch") && valueType != nil && valueType.Name() == "OtherVT"
}

// sitesOf returns the sites of each kind. Of the instructions that have an operand in the same bits, only the first is there.
var sitesOf = model.PerBackend(func(b *model.Backend) (map[*fixups.Kind][]site, error) {
	f, err := fixups.Of(b)
	if err != nil || len(f.Kinds) == 0 {
		return nil, err
	}
	all, err := isa.Of(b)
	type place struct {
		operand          *tdscan.Record
		mask             encoding.Bits
		length           int
		isBranch, isCall bool
	}
	sites, seen := map[*fixups.Kind][]site{}, map[place]bool{}
	for _, m := range all {
		for _, e := range encoding.Of(m).All {
			for _, field := range e.Fields {
				operand := e.OperandOf(field).Type
				if !operand.IsA("Operand") {
					continue
				}
				key := place{operand, field.Mask, e.Length(), e.Is("isBranch"), e.Is("isCall")}
				if seen[key] {
					continue
				}
				seen[key] = true
				method, _ := operand.Text("EncoderMethod")
				creations := createdBy(f, method)
				isOnly := method != "" && !slices.ContainsFunc(creations, func(c fixups.Creation) bool { return !c.Kind.Same(creations[0].Kind) })
				for _, c := range creations {
					if kind := f.KindOf(c.Kind); kind != nil {
						isRelative, _ := f.IsPCRelative(c)
						sites[kind] = append(sites[kind], site{c, kind, e, field, operand, isOnly, isRelative})
					}
				}
			}
		}
	}
	return sites, err
})

// createdBy returns the fixups of an EncoderMethod, which may be written with template arguments, or of getMachineOpValue.
func createdBy(f *fixups.Fixups, method string) []fixups.Creation {
	if method = isa.LeadingName(method); method == "" {
		method = "getMachineOpValue"
	}
	var creations []fixups.Creation
	for _, function := range hooks(f.Program, "MCCodeEmitter", method) {
		creations = append(creations, f.CreatedBy(function)...)
	}
	return creations
}

// farAway is a distance that no branch reaches, and that any alignment divides.
const farAway = 1 << 40
