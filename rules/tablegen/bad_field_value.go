package tablegen

import (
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
	{isa.RegisterReaders, "RegisterClass", "RegTypes", sizeByMode, "Impossible to determine register size", "set its RegInfos or its Size"},
	{isa.RegisterReaders, "RegisterClass", "RegTypes", repeatedMode, "duplicate ValueType entry for HwMode", "list each mode once"},
	{registerInfo, "HwModeSelect", "Objects", lengthUnlikeModes, "Modes and Objects should have the same size", "give one for each mode"},

	{isa.PatternReaders, "SDNode", "Properties", holdsAny(propertiesOfComplexPatterns), "Unknown SD Node property", "remove it"},
	{isa.PatternReaders, "ComplexPattern", "Properties", holdsAny(propertiesOfNodes), "Unsupported SD Node property", "remove it"},
	{isa.PatternReaders, "SDNode", "TypeProfile", constrainsToVoid, "Cannot use 'Void' as type to SDTCisVT", "give it one result less"},
	{isa.PatternReaders, "Intrinsic", "LLVMName", unprefixedIntrinsic, " does not start with 'int_'!", "rename the def"},
	{isa.PatternReaders, "Intrinsic", "TargetPrefix", foreignPrefix, " does not start with 'llvm.", "name it int_PREFIX_…"},

	{decoder, "Instruction", "SoftFail", softFailOfOtherWidth, "SoftFail field, if defined, must be of the same type as Inst",
		"give both one width"},
	{decoder, "Instruction", "SoftFail", softFailOnOperand, "to be fully defined (0 or 1, not '?')", "give that bit of Inst a value"},
	{emitter, "Instruction", "Inst", badSegment("operand", 2), "for `operand`", "write (operand \"$name\", bits)"},
	{emitter, "Instruction", "Inst", badSegment("slice", 3), "for `slice`", "write (slice \"$name\", high, low)"},
	{emitter, "Instruction", "Inst", segmentOfNoWidth, "Unrecognized type of argument in", "write it in binary, which has a width"},
	{[]string{"gen-asm-matcher"}, "TokenAlias", "ToToken", sameToken, "Destination value identical to source value.", "remove the alias"},

	{conventions, "CallingConv", "Actions", promotesUpToFloat, "CCPromoteToUpperBitsInType does not handle floating", "use an integer type"},
	{subtarget, "SchedAlias", "AliasRW", aliasOfOtherKind("SchedWrite"), "SchedWrite Alias must be SchedWrite", "alias a write to a write"},
	{subtarget, "SchedAlias", "AliasRW", aliasOfOtherKind("SchedRead"), "SchedRead Alias must be SchedRead", "alias a read to a read"},
}
