package tablegen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var badFieldValue = &rules.Rule{
	ID:    "bad-field-value",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A field has a value that its generator refuses",
		Finds: "A value of the right type that a generator stops at: a sub-register listed twice, a `ComposedOf` that is no pair, an " +
			"`AllocationPriority` or `CopyCost` out of range, a tuple of one, a property that a node or a `ComplexPattern` cannot " +
			"have, a misnamed intrinsic, a `SoftFail` that does not fit `Inst`, a malformed variable-length `Inst`, and an alias " +
			"of a token or of a scheduling operand that makes no sense.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says:        refusedValueMessages(),
		Cure:        "Correct the field as the finding says.",
		Example: rules.Example{
			File: instructionsFile,
			Bad:  "\"selectAddr\", [frameindex], [SDNPCommutative]>",
			Good: "\"selectAddr\", [frameindex]>",
		},
	},
	Run: records.Check(isa.TargetReaders, func(m *isa.ISA, found *records.Findings) error {
		for _, refused := range refusedValues {
			if !m.Feeds(refused.generators...) {
				continue
			}
			for _, record := range m.Own(refused.class) {
				if problem := refused.problem(record, record.Field(refused.field)); problem != "" {
					found.Refuse(record, refused.field, diag.Finding{
						Message: "the " + refused.field + " of " + isa.Label(record) + " " + problem,
						At:      diag.Label{Span: record.Where(refused.field)},
						Help:    refused.help,
					}, refused.says)
				}
			}
		}
		return nil
	}),
}

// refusedValue is a check of one field in each record of a class.
type refusedValue struct {
	generators   []string
	class, field string
	// problem completes "the field of the record ...", or is empty if the generators take the value.
	problem    func(record *tdscan.Record, value tdscan.Value) string
	says, help string
}

func refusedValueMessages() []string {
	var all []string
	for _, refused := range refusedValues {
		if says := strings.TrimSpace(refused.says); !slices.Contains(all, says) {
			all = append(all, says)
		}
	}
	return all
}

var (
	subtarget = []string{"gen-subtarget"}
	decoder   = []string{"gen-disassembler"}

	// The properties that describe a node's operands and glue, which a ComplexPattern does not have; and the reverse.
	propertiesOfNodes           = []string{"SDNPCommutative", "SDNPAssociative", "SDNPOutGlue", "SDNPInGlue"}
	propertiesOfComplexPatterns = []string{"SDNPWantsRoot", "SDNPWantsParent"}
)

var refusedValues = []refusedValue{
	{isa.RegisterReaders, "Register", "SubRegs", repeatedSubregister, "Sub-register can't have two names", "list each part once"},
	{isa.RegisterReaders, "Register", "SubRegs", holdsItself, " has itself as a sub-register", "list only its parts"},
	{isa.RegisterReaders, "SubRegIndex", "ComposedOf", lengthOutside(2, 2), "ComposedOf must have exactly two entries", "give two indices"},
	{isa.RegisterReaders, "SubRegIndex", "CoveringSubRegIndices", lengthOutside(2, tdscan.MaxElements), " must have two or more entries",
		"give all the indices that cover it"},
	{isa.RegisterReaders, "RegisterTuples", "SubRegIndices", tupleOfOne, "Tuples must have at least 2 sub-registers",
		"give two lists of registers or more"},
	{isa.RegisterReaders, "RegisterClass", "AllocationPriority", above(31), "AllocationPriority out of range [0,31]", "use 0 to 31"},
	{isa.RegisterReaders, "RegisterClass", "CopyCost", above(255), "'CopyCost' must be an 8-bit value", "use 0 to 255, or -1"},
	{registerInfo, "HwModeSelect", "Objects", lengthUnlikeModes, "Modes and Objects should have the same size", "give one for each mode"},

	{isa.PatternReaders, "SDNode", "Properties", holdsAny(propertiesOfComplexPatterns), "Unknown SD Node property", "remove it"},
	{isa.PatternReaders, "ComplexPattern", "Properties", holdsAny(propertiesOfNodes), "Unsupported SD Node property", "remove it"},
	{isa.PatternReaders, "Intrinsic", "LLVMName", unprefixedIntrinsic, " does not start with 'int_'!", "rename the def"},
	{isa.PatternReaders, "Intrinsic", "TargetPrefix", foreignPrefix, " does not start with 'llvm.", "name it int_PREFIX_…"},

	{decoder, "Instruction", "SoftFail", softFailOfOtherWidth, "SoftFail field, if defined, must be of the same type as Inst",
		"give both one width"},
	{decoder, "Instruction", "SoftFail", softFailOnOperand, "to be fully defined (0 or 1, not '?')", "give that bit of Inst a value"},
	{emitter, "Instruction", "Inst", badSegment("operand", 2), "for `operand`", "write (operand \"$name\", bits)"},
	{emitter, "Instruction", "Inst", badSegment("slice", 3), "for `slice`", "write (slice \"$name\", high, low)"},
	{emitter, "Instruction", "Inst", segmentOfNoWidth, "Unrecognized type of argument in", "write it in binary, which has a width"},
	{[]string{"gen-asm-matcher"}, "TokenAlias", "ToToken", sameToken, "Destination value identical to source value.", "remove the alias"},

	{subtarget, "SchedAlias", "AliasRW", aliasOfOtherKind("SchedWrite"), "SchedWrite Alias must be SchedWrite", "alias a write to a write"},
	{subtarget, "SchedAlias", "AliasRW", aliasOfOtherKind("SchedRead"), "SchedRead Alias must be SchedRead", "alias a read to a read"},
}

type valueProblem = func(*tdscan.Record, tdscan.Value) string

func when(holds bool, format string, args ...any) string {
	if !holds {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func repeatedSubregister(register *tdscan.Record, value tdscan.Value) string {
	parts, _ := value.Defs()
	indices, _ := register.Defs("SubRegIndices")
	for i, part := range parts {
		if first := slices.Index(parts, part); first < i && len(indices) == len(parts) && indices[first] != indices[i] {
			return "has " + isa.Label(part) + " twice"
		}
	}
	return ""
}

func holdsItself(register *tdscan.Record, value tdscan.Value) string {
	parts, _ := value.Defs()
	return when(slices.Contains(parts, register), "holds the register itself")
}

// lengthOutside lets an empty list pass.
func lengthOutside(least, most int) valueProblem {
	return func(_ *tdscan.Record, value tdscan.Value) string {
		list, _ := value.List()
		return when(len(list) > 0 && (len(list) < least || len(list) > most), "is a list of %d", len(list))
	}
}

func tupleOfOne(tuples *tdscan.Record, value tdscan.Value) string {
	indices, _ := value.List()
	lists, _ := tuples.List("SubRegs")
	return when(len(indices) == 1 && len(lists) == 1, "has only one index")
}

func above(most int64) valueProblem {
	return func(_ *tdscan.Record, value tdscan.Value) string {
		number, _ := value.Int()
		return when(number > most, "is %d", number)
	}
}

func lengthUnlikeModes(selection *tdscan.Record, value tdscan.Value) string {
	objects, state := value.List()
	modes, known := selection.List("Modes")
	return when(state == tdscan.Present && known == state && len(objects) != len(modes), "has %d entries for %d modes", len(objects), len(modes))
}

func holdsAny(names []string) valueProblem {
	return func(_ *tdscan.Record, value tdscan.Value) string {
		list, _ := value.Defs()
		if i := slices.IndexFunc(list, func(element *tdscan.Record) bool { return slices.Contains(names, element.Name()) }); i >= 0 {
			return "holds " + list[i].Name()
		}
		return ""
	}
}

func unprefixedIntrinsic(intrinsic *tdscan.Record, _ tdscan.Value) string {
	return when(!intrinsic.Anonymous() && !strings.HasPrefix(intrinsic.Name(), "int_"), "is made from a name that does not start with int_")
}

func foreignPrefix(intrinsic *tdscan.Record, value tdscan.Value) string {
	prefix, _ := value.Text()
	given, state := intrinsic.Text("LLVMName")
	rest, isNamedWell := strings.CutPrefix(intrinsic.Name(), "int_")
	name := cmp.Or(given, "llvm."+strings.ReplaceAll(rest, "_", "."))
	if prefix == "" || state != tdscan.Present || !isNamedWell || strings.HasPrefix(name, "llvm."+prefix+".") {
		return ""
	}
	return fmt.Sprintf("is %q, but the intrinsic is named %s", prefix, name)
}

// decodedBits returns the SoftFail and the Inst of an instruction that the decoder reads, or nothing.
func decodedBits(inst *tdscan.Record, value tdscan.Value) (softFail, bits []tdscan.Bit) {
	if value.State() != tdscan.Present || inst.Field("EncodingInfos").State() == tdscan.Present {
		return nil, nil
	}
	isClear := func(flag string) bool { return isa.IsClear(inst, flag) }
	if size, _ := inst.Int("Size"); size == 0 || !isClear("isPseudo") || !isClear("isCodeGenOnly") || !isClear("isAsmParserOnly") {
		return nil, nil
	}
	if number, state := value.Int(); number == 0 && state == tdscan.Present && value.Width() == inst.Field("Inst").Width() {
		return nil, nil
	}
	if bits, state := inst.Bits("Inst"); state == tdscan.Present {
		softFail, _ = value.Bits()
		return softFail, bits
	}
	return nil, nil
}

func softFailOfOtherWidth(inst *tdscan.Record, value tdscan.Value) string {
	if softFail, bits := decodedBits(inst, value); len(softFail) != len(bits) {
		return fmt.Sprintf("has %d bits, but Inst has %d", len(softFail), len(bits))
	}
	return ""
}

func softFailOnOperand(inst *tdscan.Record, value tdscan.Value) string {
	softFail, bits := decodedBits(inst, value)
	size, _ := inst.Int("Size")
	for i := range min(len(softFail), len(bits), 8*int(size)) {
		if softFail[i].Kind == tdscan.BitOne && bits[i].Kind != tdscan.BitZero && bits[i].Kind != tdscan.BitOne {
			return fmt.Sprintf("sets bit %d, which Inst does not fix", i)
		}
	}
	return ""
}

// findSegment returns the first part of a variable-length Inst that matches, as it is written.
func findSegment(inst *tdscan.Record, segment tdscan.Value, matches func(tdscan.Value) bool) string {
	operator, _, args := segment.Split()
	if operator == nil || operator.Name() != "ascend" && operator.Name() != "descend" || !isa.IsClear(inst, "isPseudo") {
		return ""
	}
	for i := range args.Len() {
		part := args.At(i).Value
		if matches(part) {
			return "holds " + part.String()
		}
		if found := findSegment(inst, part, matches); found != "" {
			return found
		}
	}
	return ""
}

// badSegment finds an operand or a slice that is not given a name and then numbers, count in all.
func badSegment(name string, count int) valueProblem {
	return func(inst *tdscan.Record, value tdscan.Value) string {
		return findSegment(inst, value, func(segment tdscan.Value) bool {
			operator, _, args := segment.Split()
			if operator == nil || operator.Name() != name {
				return false
			}
			for i := range min(count, args.Len()) {
				_, state := args.At(i).Int()
				if i == 0 {
					_, state = args.At(i).Text()
				}
				if state != tdscan.Present && args.At(i).State() != tdscan.NotKnown {
					return true
				}
			}
			return args.Len() < count
		})
	}
}

func segmentOfNoWidth(inst *tdscan.Record, value tdscan.Value) string {
	return findSegment(inst, value, func(segment tdscan.Value) bool {
		_, isText := segment.Text()
		_, isRecord := segment.Def()
		number, _ := segment.Int() // 0 and 1 may be bits
		return isText == tdscan.Present || isRecord == tdscan.Present || number > 1 && segment.Width() == 0
	})
}

func sameToken(alias *tdscan.Record, value tdscan.Value) string {
	to, state := value.Text()
	from, _ := alias.Text("FromToken")
	return when(state == tdscan.Present && to == from, "is its FromToken, %q", to)
}

func aliasOfOtherKind(class string) valueProblem {
	return func(alias *tdscan.Record, value tdscan.Value) string {
		meaning, _ := value.Def()
		match, _ := alias.Def("MatchRW")
		return when(match.IsA(class) && meaning != nil && !meaning.IsA(class), "is no %s", class)
	}
}
