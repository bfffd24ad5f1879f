package cxx

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/model/td"
	"backendlint/tdscan"
)

// The generators whose output is modelled.
const (
	AsmMatcher       = "gen-asm-matcher"
	AsmWriter        = "gen-asm-writer"
	CallingConv      = "gen-callingconv"
	CodeEmitter      = "gen-emitter"
	Compressor       = "gen-compress-inst-emitter"
	DAGISel          = "gen-dag-isel"
	Disassembler     = "gen-disassembler"
	FastISel         = "gen-fast-isel"
	GlobalISel       = "gen-global-isel"
	InstrInfo        = "gen-instr-info"
	MacroFusion      = "gen-macro-fusion-pred"
	NodeInfo         = "gen-sd-node-info"
	PseudoLowering   = "gen-pseudo-lowering"
	RegisterBank     = "gen-register-bank"
	RegisterInfo     = "gen-register-info"
	SearchableTables = "gen-searchable-tables"
	SubtargetInfo    = "gen-subtarget"
)

// Section is a part of a generated file. Guard is empty for what no guard encloses.
type Section struct{ Generator, Guard string }

// The sections that hold the names of records.
var (
	RegisterEnum    = Section{RegisterInfo, "GET_REGINFO_ENUM"}
	RegisterHeader  = Section{RegisterInfo, "GET_REGINFO_HEADER"}
	InstructionEnum = Section{InstrInfo, "GET_INSTRINFO_ENUM"}
	FeatureEnum     = Section{SubtargetInfo, "GET_SUBTARGETINFO_ENUM"}
	FeatureFields   = Section{SubtargetInfo, "GET_SUBTARGETINFO_MACRO"}
	NodeEnum        = Section{NodeInfo, "GET_SDNODE_ENUM"}
)

// entry is one name that a section declares.
type entry struct {
	Origin
	// namespace is a path. Without it and class, the name is declared where the section is included.
	namespace string
	// class is the base of a generated class. For a section that is included in a class, it is
	// the base of the class that gets the name when none includes it.
	class       string
	inGenerated bool
	declaration string // with $ for the name; empty for an enumerator
	record      *tdscan.Record
}

// Declarations whose parameters, or types, are not known.
const (
	someFunction = "auto $(...);"
	someTable    = "extern auto $;"
	someEnum     = "enum $ {};"
)

// entryWriter lists what each generator declares for one target, the names of registers and instructions aside.
type entryWriter struct {
	*target
	program   *Program
	generated *generated
	entry     entry
}

func (w *entryWriter) writeAll() {
	w.registers()
	w.instructions()
	w.subtarget()
	w.nodes()
	w.selectors()
	w.assembler()
	w.tables()
}

// in starts the names that a section declares in namespaces of llvm.
func (w *entryWriter) in(generator, guard string, namespace string) *entryWriter {
	w.entry = entry{Origin: Origin{Section: Section{generator, guard}, Root: w.Root}, namespace: inLLVMs(namespace)}
	w.generated.namespace(w.program, w.entry.namespace)
	return w
}

// here starts the names that a section declares where it is included, which is usually in a subclass of class.
func (w *entryWriter) here(generator, guard, class string) *entryWriter {
	w.entry = entry{Origin: Origin{Section: Section{generator, guard}, Root: w.Root}, class: class}
	return w
}

func (w *entryWriter) add(declaration string, names ...string) *entryWriter {
	for _, name := range names {
		w.addFor(nil, declaration, name)
	}
	return w
}

func (w *entryWriter) addFor(record *tdscan.Record, declaration, name string) {
	if e := w.entry; name != "" {
		e.declaration, e.record = declaration, record
		w.generated.entries[name] = append(w.generated.entries[name], &e)
	}
}

// each adds a name for each record of a class, with $ for the record's.
func (w *entryWriter) each(class, declaration, pattern string) *entryWriter {
	for _, record := range w.Derived(class) {
		w.addFor(record, declaration, strings.ReplaceAll(pattern, "$", record.Name()))
	}
	return w
}

// eachField is each with the value of a field for the name, if that is set.
func (w *entryWriter) eachField(class, field, declaration string) {
	for _, record := range w.Derived(class) {
		w.addFor(record, declaration, text(record, field))
	}
}

func text(record *tdscan.Record, field string) string {
	value, _ := record.Text(field)
	return value
}

func (w *entryWriter) registers() {
	for _, home := range w.homes["Register"] {
		w.in(RegisterInfo, RegisterEnum.Guard, home).add("", "NoRegister", "NUM_TARGET_REGS",
			"NUM_TARGET_REG_ALT_NAMES").each("RegAltNameIndex", "", "$")
	}
	for _, home := range w.homes["SubRegIndex"] {
		w.in(RegisterInfo, RegisterEnum.Guard, home).add("", "NoSubRegister", "NUM_TARGET_SUBREGS")
	}
	w.in(RegisterInfo, RegisterEnum.Guard, "").add("extern const MCRegisterClass $[];", w.name+"MCRegisterClasses")
	w.in(RegisterInfo, "GET_REGINFO_TARGET_DESC", "").
		each("CalleeSavedRegs", "extern const MCPhysReg $[];", "$_SaveList").each("CalleeSavedRegs", "extern const uint32_t $[];",
		"$_RegMask")
	w.here(RegisterInfo, RegisterHeader.Guard, "TargetRegisterInfo").entry.inGenerated = true
	w.add("static const "+w.name+"FrameLowering *$(const MachineFunction &MF);", "getFrameLowering")

	if len(w.Derived("RegisterBank")) > 0 {
		w.in(RegisterBank, "GET_REGBANK_DECLARATIONS", w.name).add("", "InvalidRegBankID", "NumRegisterBanks").each("RegisterBank",
			"", "$ID")
		w.in(RegisterBank, "GET_TARGET_REGBANK_IMPL", w.name).each("RegisterBank", "extern const RegisterBank $;", "$")
	}
}

func (w *entryWriter) instructions() {
	for _, home := range w.homes["Instruction"] {
		w.in(InstrInfo, InstructionEnum.Guard, home).add("", "INSTRUCTION_LIST_END").each("RegClassByHwMode", "", "$")
		w.in(InstrInfo, "GET_INSTRINFO_HEADER", home)
		for _, operand := range w.Own("Operand") {
			for _, part := range (td.Operand{Type: operand}).Parts() {
				w.addFor(operand, "", "SUBOP_"+operand.Name()+"_"+part.Name)
			}
		}
		w.in(InstrInfo, "GET_INSTRINFO_SCHED_ENUM", home+"::Sched").add("", "SCHED_LIST_END", "NoInstrModel")
		w.in(InstrInfo, "GET_INSTRINFO_OPERAND_ENUM", home+"::OpName")
		w.in(InstrInfo, "GET_INSTRINFO_OPERAND_TYPES_ENUM", home+"::OpTypes").each("DAGOperand", "", "$")
		w.in(InstrInfo, "GET_INSTRINFO_NAMED_OPS", home).add(someFunction, "getNamedOperandIdx")
		w.in(InstrInfo, "GET_INSTRMAP_INFO", home).each("InstrMapping", "int $(...);", "$")
		for _, mapping := range w.Derived("InstrMapping") {
			w.columns(mapping)
		}
	}
	w.in(InstrInfo, "GET_INSTRINFO_MC_HELPER_DECLS", w.name+"_MC").add(someFunction, "verifyInstructionPredicates").
		eachField("TIIPredicate", "FunctionName", "bool $(const MCInst &MI);")
	w.here(InstrInfo, "GET_INSTRINFO_HELPER_DECLS", "TargetInstrInfo").
		eachField("TIIPredicate", "FunctionName", "static bool $(const MachineInstr &MI);")
}

// columns adds the enums that an InstrMapping makes of the values in its columns.
func (w *entryWriter) columns(mapping *tdscan.Record) {
	fields, _ := mapping.List("ColFields")
	columns, _ := mapping.List("ValueCols")
	for i, field := range fields {
		name, _ := field.Text()
		w.addFor(mapping, someEnum, name)
		for _, column := range columns {
			if values, _ := column.List(); i < len(values) {
				value, _ := values[i].Text()
				w.addFor(mapping, "", name+"_"+value)
			}
		}
	}
}

func (w *entryWriter) subtarget() {
	w.in(SubtargetInfo, FeatureEnum.Guard, w.name).each("SubtargetFeature", "", "$").add("", "NumSubtargetFeatures")
	w.in(SubtargetInfo, "GET_SUBTARGETINFO_MC_DESC", "").each("SchedMachineModel", "extern const MCSchedModel $;", "$")
	w.here(SubtargetInfo, "GET_SUBTARGETINFO_HEADER", "TargetSubtargetInfo").entry.inGenerated = true
	w.add("DFAPacketizer *$(const InstrItineraryData *IID) const;", "createDFAPacketizer")
	w.in(MacroFusion, "GET_"+w.name+"_MACRO_FUSION_PRED_DECL", "").each("Fusion", "bool $(...);", "is$")
	for _, itineraries := range w.Own("ProcessorItineraries") {
		if units, _ := itineraries.Defs("FU"); len(units) > 0 {
			w.in(SubtargetInfo, "GET_SUBTARGETINFO_MC_DESC", itineraries.Name()+"FU")
			for _, unit := range units {
				w.addFor(unit, "", unit.Name())
			}
		}
	}
}

// FieldOf returns the C++ field that a SubtargetFeature sets, and the record's field that names it, which LLVM has renamed.
func FieldOf(feature *tdscan.Record) (name, field string) {
	if field = "FieldName"; feature.Field(field).State() == tdscan.Absent {
		field = "Attribute"
	}
	return text(feature, field), field
}

// GetterOf returns the name that TableGen offers for the getter of a feature's field.
func GetterOf(field string) string { return strings.ToLower(field[:1]) + field[1:] }

// featureFields returns the section GET_SUBTARGETINFO_MACRO, and the feature behind each field and getter.
func featureFields(root *td.Root) (string, map[string]*tdscan.Record) {
	var calls strings.Builder
	features := map[string]*tdscan.Record{}
	for _, feature := range root.Derived("SubtargetFeature") {
		name, _ := FieldOf(feature)
		initial := map[string]string{"true": "false", "false": "true"}[text(feature, "Value")]
		if name != "" && initial != "" && !strings.Contains(name, "[") && features[name] == nil {
			getter := GetterOf(name)
			features[name], features[getter] = feature, feature
			calls.WriteString(FeatureFields.Guard + "(" + name + ", " + initial + ", " + getter + ")\n")
		}
	}
	return calls.String(), features
}

func (w *entryWriter) nodes() {
	step := w.Step(NodeInfo)
	if step == nil && !slices.ContainsFunc(w.program.sites().all, func(s *site) bool { return s.isFor(NodeEnum, nil) }) {
		return
	}
	if w.nodeNamespace = w.name + "ISD"; step != nil {
		written, _ := td.Flag(step, "sdnode-namespace")
		w.nodeNamespace = cmp.Or(written, w.nodeNamespace)
	}
	w.in(NodeInfo, NodeEnum.Guard, w.nodeNamespace).add("", "GENERATED_OPCODE_END").add(someEnum, "GenNodeType")
	for _, node := range w.Own("SDNode") {
		if name, ok := strings.CutPrefix(text(node, "Opcode"), w.nodeNamespace+"::"); ok {
			w.addFor(node, "", name)
		}
	}
	w.in(NodeInfo, "GET_SDNODE_DESC", "").add("extern const SDNodeInfo $;", w.name+"GenSDNodeInfo")
}

const conventionDeclaration = "bool $(...);"

func (w *entryWriter) selectors() {
	w.here(DAGISel, "", "SelectionDAGISel").add("auto $(SDNode *N);", "SelectCode")
	for _, convention := range w.Derived("CallingConv") {
		if isCustom, _ := convention.Bool("Custom"); !isCustom {
			w.here(CallingConv, "", "").addFor(convention, conventionDeclaration, convention.Name())
			w.here(CallingConv, "GET_CC_REGISTER_LISTS", "").add(someTable, convention.Name()+"_ArgRegs",
				convention.Name()+"_Swift_ArgRegs")
		}
	}
	w.here(GlobalISel, "GET_GLOBALISEL_PREDICATE_BITSET", "").add("using $ = auto;", "PredicateBitset").add("", "MAX_SUBTARGET_PREDICATES")
	w.here(GlobalISel, "GET_GLOBALISEL_PREDICATES_DECL", "InstructionSelector").
		add(someTable, "AvailableModuleFeatures", "AvailableFunctionFeatures").
		add(someFunction, "getAvailableFeatures", "computeAvailableModuleFeatures", "computeAvailableFunctionFeatures")
	w.here(GlobalISel, "GET_GLOBALISEL_TEMPORARIES_DECL", "InstructionSelector").add(someTable, "State")
	w.here(Compressor, "GEN_COMPRESS_INSTR", "").add("bool $(...);", "compressInst")
	w.here(Compressor, "GEN_UNCOMPRESS_INSTR", "").add("bool $(...);", "uncompressInst")
	w.here(Compressor, "GEN_CHECK_COMPRESS_INSTR", "").add("bool $(...);", "isCompressibleInst")
}

func (w *entryWriter) assembler() {
	const parser = "MCTargetAsmParser"
	w.here(AsmMatcher, "GET_ASSEMBLER_HEADER", parser).add("unsigned $(...);", "MatchInstructionImpl").
		add(someFunction, "ComputeAvailableFeatures", "convertToMCInst", "convertToMapAndConstraints", "MatchOperandParserImpl",
			"tryCustomParseOperand")
	w.here(AsmMatcher, "GET_OPERAND_DIAGNOSTIC_TYPES", parser).add("", "END_OPERAND_DIAGNOSTIC_TYPES")
	operandClasses := OperandClasses(w.Root)
	for _, class := range slices.Concat(operandClasses, w.RegisterClasses(), w.Derived("RegisterOperand")) {
		w.addFor(class, "", DiagnosticOf(class))
	}
	w.here(AsmMatcher, "GET_REGISTER_MATCHER", "").add("auto $(StringRef Name);", "MatchRegisterName", "MatchRegisterAltName")
	w.here(AsmMatcher, "GET_SUBTARGET_FEATURE_NAME", "").add("const char *$(uint64_t Val);", "getSubtargetFeatureName")
	w.here(AsmMatcher, "GET_MNEMONIC_SPELL_CHECKER", "").add("std::string $(...);", w.name+"MnemonicSpellCheck")
	w.here(AsmMatcher, "GET_MNEMONIC_CHECKER", "").add("bool $(...);", w.name+"CheckMnemonic")
	w.here(AsmMatcher, "GET_MATCHER_IMPLEMENTATION", "").add(someEnum, "MatchClassKind").each("RegisterClass", "", "MCK_$").
		add(someFunction, "applyMnemonicAliases", "getMatchKindDiag")
	for _, class := range operandClasses {
		w.addFor(class, "", "MCK_"+text(class, "Name"))
	}
	w.here(Disassembler, "", "").add("extern const uint8_t $[];", DecoderTables).add(someFunction, "decodeInstruction")
}

// OperandClasses returns the AsmOperandClass records that have a def, or that an operand with a def makes in place.
func OperandClasses(root *td.Root) []*tdscan.Record {
	classes, seen := slices.Clone(root.Derived("AsmOperandClass")), map[*tdscan.Record]bool{}
	for _, operand := range slices.Concat(root.Derived("Operand"), root.Derived("RegisterOperand")) {
		if class, _ := operand.Def("ParserMatchClass"); class != nil && class.Anonymous() && !seen[class] {
			classes, seen[class] = append(classes, class), true
		}
	}
	return classes
}

// DiagnosticOf returns the Match_… code that a class of operands or of registers gives the matcher, or "".
func DiagnosticOf(class *tdscan.Record) string {
	name := text(class, "DiagnosticType")
	if name == "" && text(class, "DiagnosticString") != "" {
		if name = class.Name(); class.IsA("AsmOperandClass") {
			name = text(class, "Name")
		}
	}
	if name == "" {
		return ""
	}
	return "Match_" + name
}

func (w *entryWriter) tables() {
	start := func(name string) *entryWriter { return w.here(SearchableTables, "GET_"+name+"_DECL", "") }
	enum := func(class, field string) {
		for _, record := range w.Derived(class) {
			w.addFor(record, "", cmp.Or(text(record, field), record.Name()))
		}
	}
	for _, record := range w.Derived("GenericEnum") {
		start(record.Name()).addFor(record, someEnum, record.Name())
		enum(text(record, "FilterClass"), text(record, "NameField"))
	}
	for _, table := range w.Derived("GenericTable") {
		start(table.Name()).addFor(table, someTable, table.Name())
		w.addFor(table, someFunction, text(table, "PrimaryKeyName"))
	}
	for _, index := range w.Derived("SearchIndex") {
		if table, _ := index.Def("Table"); table != nil {
			start(table.Name()).addFor(index, someFunction, index.Name())
		}
	}
	// The older form is named after the class that derives from SearchableTable itself.
	seen := map[string]bool{}
	for _, record := range w.Derived("SearchableTable") {
		classes := record.Superclasses()
		class := classes[min(slices.Index(classes, "SearchableTable")+1, len(classes)-1)]
		if seen[class] {
			continue
		}
		seen[class] = true
		start(strings.ToUpper(class)).add(someTable, class+"sList").add(someEnum, class+"Values")
		fields, _ := record.List("SearchableFields")
		for _, field := range fields {
			name, _ := field.Text()
			w.addFor(record, someFunction, "lookup"+class+"By"+name)
		}
		enum(class, text(record, "EnumNameField"))
	}
}

// isIn reports whether an entry is a member of scope.
func (r resolver) isIn(e *entry, scope *Object) bool {
	switch {
	case e.namespace != "":
		return scope.path == e.namespace
	case e.inGenerated:
		return scope.generatedBase == e.class
	}
	isIncluded := false
	for _, s := range r.sites().all {
		if s.isFor(e.Section, e.Root) {
			if isIncluded = true; s.isIn(scope) {
				return true
			}
		}
	}
	if e.class == "" {
		return !isIncluded && scope.Kind == Namespace && scope.Scope == nil
	}
	return !isIncluded && scope.IsOwn() && scope.DerivesFrom(e.class)
}
