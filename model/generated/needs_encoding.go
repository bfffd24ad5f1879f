package generated

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// Encodings returns those of the target's instructions.
func (t *Target) Encodings() (*encoding.Set, error) {
	all, err := isa.Of(t.model.Backend)
	if i := slices.IndexFunc(all, func(m *isa.ISA) bool { return m.Root == t.Root }); i >= 0 {
		return encoding.Of(all[i]), nil
	}
	return &encoding.Set{}, err
}

func (c collector) encodings() []*encoding.Encoding {
	set, err := c.Encodings()
	*c.unknown = cmp.Or(*c.unknown, err, set.Unknown)
	return set.All
}

func (c collector) encoder() {
	host := c.class(c.Name+"MCCodeEmitter", c.Def, "")
	if host == nil {
		return
	}
	const inst, fixups = "const MCInst &MI", "SmallVectorImpl<MCFixup> &Fixups"
	all := c.encodings()
	isVariable := slices.ContainsFunc(all, func(e *encoding.Encoding) bool { return e.IsVariableLength })
	result, value := "uint64_t", ""
	if isVariable || slices.ContainsFunc(all, func(e *encoding.Encoding) bool { return e.Width > 64 }) {
		result, value = "void", "APInt &Value"
	}
	// What is passed for an encoding of variable length has changed from one LLVM to the next.
	known := func(s *Signature) *Signature {
		if isVariable || *c.unknown != nil || len(all) == 0 {
			return nil
		}
		return s.asConst()
	}
	c.add(Need{Name: "getBinaryCodeForInstr", Kind: Declaration, Host: host, Record: c.Def,
		Signature: known(signature(result, inst, fixups, value, diag.When(value != "", "APInt &Scratch"), SubtargetParam))})
	seen := map[*tdscan.Record]bool{nil: true}
	for _, e := range all {
		if e.IsAdditional() || !c.isRead(e.Record) {
			continue
		}
		if name := e.TextOf("PostEncoderMethod"); name != "" {
			c.add(Need{Name: name, Kind: Method, Host: host, Record: e.Record, Field: "PostEncoderMethod",
				Signature: known(signature("uint64_t", inst, "uint64_t Value", SubtargetParam))})
		}
		for _, field := range e.Fields {
			operandType := e.OperandOf(field).Type
			if seen[operandType] || isVariable {
				continue
			}
			seen[operandType] = true
			need := Need{Kind: Method, Host: host, Record: operandType, Field: "EncoderMethod", User: e.Record}
			name, state := operandType.Text(need.Field)
			need.Name, need.Signature = name, known(signature(result, inst, "unsigned OpNo", value, fixups, SubtargetParam))
			if name == "" && state != tdscan.NotKnown {
				need.Name, need.Field = "getMachineOpValue", ""
				need.Signature = known(signature(result, inst, "const MCOperand &MO", value, fixups, SubtargetParam))
			}
			c.add(need)
		}
	}
}

// decoderHelpers holds what the generated decoder takes from headers, unless this LLVM's generator prints the text itself.
var decoderHelpers = []struct {
	name, unlessPrinted, header string
	isInTables                  bool
}{
	{"OPC_Decode", "MCD::OPC_Decode:", "llvm/MC/MCDecoderOps.h", true},
	{"fieldFromInstruction", "unsigned startBit,", "llvm/MC/MCDecoder.h", false},
}

func (c collector) decoder() {
	// Its functions are templates, which come to nothing until one is given a table. The tables are compiled in any case.
	isUsed := slices.ContainsFunc(c.model.References().Generated, func(ref Reference) bool {
		return strings.HasPrefix(ref.Name, cxx.DecoderTables) && c.request.Unit.Files[ref.File]
	})
	tables, _ := c.DecoderTables()
	hasOwnForm := c.prints(`getName() == "` + c.Name + `"`)
	for _, helper := range decoderHelpers {
		if _, err := c.model.Backend.LLVM.Find("include/" + helper.header); err == nil &&
			(isUsed || helper.isInTables && len(tables) > 0 && !hasOwnForm) &&
			!c.prints(helper.unlessPrinted) && *c.unknown == nil {
			c.add(Need{Name: helper.name, Kind: Function, Record: c.Def, Header: helper.header})
		}
	}
	if !isUsed {
		return
	}
	decodes := func(bits string) *Signature {
		return signature("DecodeStatus", "MCInst &Inst", "uint64_t "+bits, AddressParam, "const MCDisassembler *Decoder")
	}
	seen := map[*tdscan.Record]bool{nil: true}
	for _, e := range c.encodings() {
		own, state := e.Holder.Text("DecoderMethod")
		if !e.IsDecoded() || state == tdscan.NotKnown || !c.isRead(e.Record) {
			continue
		}
		if own != "" {
			c.add(Need{Name: own, Kind: Function, Record: e.Holder, Field: "DecoderMethod", Signature: decodes("Insn")})
			continue
		}
		for _, field := range e.Fields {
			if operandType := e.OperandOf(field).Type; !seen[operandType] && !field.ByPosition && !e.IsVariableLength {
				seen[operandType] = true
				need := Need{Kind: Function, User: e.Record, Signature: decodes("Field")}
				need.Name, need.Record, need.Field = decoderMethod(operandType)
				c.add(need)
			}
		}
	}
}

func decoderMethod(operandType *tdscan.Record) (name string, record *tdscan.Record, field string) {
	name, state := operandType.Text("DecoderMethod")
	class := td.Operand{Type: operandType}.RegisterClass()
	switch {
	case name != "" || state == tdscan.NotKnown || class == nil:
		return name, operandType, "DecoderMethod"
	case class != operandType:
		return decoderMethod(class)
	}
	return "Decode" + class.Name() + "RegisterClass", class, ""
}

// DecoderTables returns the names of the disassembler's tables. It reports false if they are not all known.
func (t *Target) DecoderTables() ([]string, bool) { return t.decoderTables() }

func (t *Target) findDecoderTables() ([]string, bool) {
	set, err := t.Encodings()
	var names []string
	longest := 0 // names the table of encodings of variable length
	for _, e := range set.All {
		if e.IsVariableLength && e.IsDecoded() {
			longest = max(longest, e.Width)
		}
	}
	for _, e := range set.All {
		// How a mode shows in a name depends on the LLVM and its options, and so does whether a Size past Inst is accepted.
		if e.Mode != nil || e.IsDecoded() && !e.IsVariableLength && 8*e.Size() > e.Width {
			return nil, false
		}
		if !e.IsDecoded() {
			continue
		}
		if name := cxx.DecoderTables + e.DecoderNamespace() + strconv.Itoa(cmp.Or(longest, 8*e.Size())); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, err == nil && set.Unknown == nil && t.Complete() && (len(t.Spoiling()) == 0 || t.LacksOnlyIntrinsics())
}
