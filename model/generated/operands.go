package generated

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"backendlint/model/td"
	"backendlint/tdscan"
)

// method says which C++ an operand's type makes one generator call.
type method func(operandType *tdscan.Record) (name string, record *tdscan.Record, field string)

// lacking returns what is missing for each type of operand. Only if there is any need the instructions be searched.
func (n *needs) lacking(like Need, of method) map[*tdscan.Record]Need {
	missing := map[*tdscan.Record]Need{}
	for _, operandType := range slices.Concat(n.Derived("Operand"), n.Derived("RegisterOperand"), n.RegisterClasses()) {
		need := like
		if need.Name, need.Record, need.Field = of(operandType); n.lacks(need.Host, leadingName(need.Name)) && n.mayBeUsed(operandType) {
			missing[operandType] = need
		}
	}
	return missing
}

// checkOperands checks each missing name that some instruction passes one of its operands to.
func (n *needs) checkOperands(missing map[*tdscan.Record]Need, passed func(*td.Instruction) []td.Operand) {
	if len(missing) == 0 {
		return
	}
	isSuspect := func(operand td.Operand) bool {
		_, ok := missing[operand.Type]
		return ok || len(operand.PartNames) > 0
	}
	for _, inst := range n.Instructions() {
		if operands, _ := inst.Operands(); !slices.ContainsFunc(operands, isSuspect) {
			continue
		}
		for _, operand := range passed(inst) {
			if need, ok := missing[operand.Type]; ok && len(n.readBy(need.Request, []*tdscan.Record{inst.Record})) > 0 {
				need.User = inst.Record
				n.check(need)
				delete(missing, operand.Type)
			}
		}
	}
}

// checkInstructions checks a field of each instruction that a generator takes.
func (n *needs) checkInstructions(like Need, takes func(*td.Instruction) bool) {
	if n.count(like.Field, 1) == 0 {
		return
	}
	for _, inst := range n.Instructions() {
		if like.Name, like.Record = text(inst.Record, like.Field), inst.Record; n.lacks(like.Host, leadingName(like.Name)) && takes(inst) {
			n.check(like)
		}
	}
}

// variant returns the AsmWriter or AsmParser that a request's step emits.
func (n *needs) variant(request Request, list, flag string) *tdscan.Record {
	variants, _ := n.Def.Defs(list)
	index, err := strconv.Atoi(cmp.Or(option(request.Step, flag), "0"))
	if err != nil || index < 0 || index >= len(variants) {
		return nil
	}
	return variants[index]
}

func (n *needs) printer() {
	units, requests := n.compiled(asmWriter, "")
	for i, request := range requests {
		writer := n.variant(request, "AssemblyWriters", "asmwriternum")
		suffix := text(writer, "AsmWriterClassName")
		if suffix == "" || units[i].open {
			continue
		}
		if host := n.host(n.Name+suffix, request, writer, "AsmWriterClassName"); host != nil {
			n.members(host, request, "printInstruction", "getRegisterName")
			n.checkOperands(n.lacking(Need{Kind: Method, Host: host, Request: request}, printMethod), printed)
		}
	}
}

func printMethod(operandType *tdscan.Record) (string, *tdscan.Record, string) {
	if operandType.IsA("RegisterClass") {
		return "printOperand", operandType, ""
	}
	return text(operandType, "PrintMethod"), operandType, "PrintMethod"
}

// printed returns the operands that every variant of an instruction's assembly shows.
func printed(inst *td.Instruction) []td.Operand {
	operands, _ := inst.Operands()
	names := operandsIn(text(inst.Record, "AsmString"))
	return slices.DeleteFunc(slices.Clone(operands), func(operand td.Operand) bool { return !slices.Contains(names, operand.Name) })
}

// operandsIn returns each $name and ${name} of an assembly string that stands in all of its {a|b} variants.
func operandsIn(asm string) []string {
	var names []string
	for i := 0; i < len(asm); i++ {
		switch rest := asm[i+1:]; {
		case asm[i] == '\\' || strings.HasPrefix(asm[i:], "$$"):
			i++
		case asm[i] == '$':
			name := strings.TrimPrefix(rest, "{")
			i += len(rest) - len(name)
			names = append(names, name[:len(name)-len(strings.TrimLeftFunc(name, isWordRune))])
		case asm[i] == '{':
			var variants []string
			variants, i = splitVariants(asm, i)
			shared := operandsIn(variants[0])
			for _, variant := range variants[1:] {
				others := operandsIn(variant)
				shared = slices.DeleteFunc(shared, func(name string) bool { return !slices.Contains(others, name) })
			}
			if len(variants) > 1 {
				names = append(names, shared...)
			}
		}
	}
	return names
}

// splitVariants returns the parts of the {a|b} that opens at an index, and the index of its end.
func splitVariants(asm string, open int) (variants []string, end int) {
	start, depth := open+1, 0
	for end = start; end < len(asm); end++ {
		switch c := asm[end]; {
		case c == '\\':
			end++
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == '}':
			return append(variants, asm[start:end]), end
		case c == '|' && depth == 0:
			variants, start = append(variants, asm[start:end]), end+1
		}
	}
	return []string{""}, len(asm)
}

func (n *needs) encoder() {
	u, request := n.included(codeEmitter, "")
	if u == nil {
		return
	}
	host := n.host(n.Name+"MCCodeEmitter", request, n.Def, "")
	if host == nil {
		return
	}
	n.members(host, request, "getBinaryCodeForInstr")
	like := Need{Kind: Method, Host: host, Request: request}
	n.checkOperands(n.lacking(like, encoderMethod), encoded)
	like.Field = "PostEncoderMethod"
	n.checkInstructions(like, hasEncoding)
}

func encoderMethod(operandType *tdscan.Record) (string, *tdscan.Record, string) {
	name, state := operandType.Text("EncoderMethod")
	if state == tdscan.NotKnown || name != "" {
		return name, operandType, "EncoderMethod"
	}
	return "getMachineOpValue", operandType, ""
}

func hasEncoding(inst *td.Instruction) bool {
	_, state := inst.Bits("Inst")
	byMode, _ := inst.Def("EncodingInfos")
	return state == tdscan.Present && byMode == nil && !inst.Is("isPseudo")
}

// named returns an instruction's operands, with each part that has a name of its own in the place of the whole.
func named(inst *td.Instruction) []td.Operand {
	var all []td.Operand
	operands, _ := inst.Operands()
	for _, operand := range operands {
		parts := operand.Parts()
		if len(operand.PartNames) == 0 {
			all = append(all, operand)
		}
		for i, name := range operand.PartNames[:min(len(parts), len(operand.PartNames))] {
			partType, _ := parts[i].Def()
			all = append(all, td.Operand{Name: name, Type: partType})
		}
	}
	return all
}

// fieldsIn returns the fields whose bits an instruction's encoding holds, in order of declaration.
func fieldsIn(inst *td.Instruction) []string {
	bits, _ := inst.Bits("Inst")
	return slices.DeleteFunc(slices.Clone(inst.Fields()), func(field string) bool {
		return !slices.ContainsFunc(bits, func(bit tdscan.Bit) bool { return bit.Kind == tdscan.BitOfField && bit.Field == field })
	})
}

// encoded returns the operands that an instruction's encoding holds.
func encoded(inst *td.Instruction) []td.Operand {
	if !hasEncoding(inst) {
		return nil
	}
	var held []td.Operand
	operands, fields := named(inst), fieldsIn(inst)
	for _, field := range fields {
		if i := slices.IndexFunc(operands, func(operand td.Operand) bool { return operand.Name == field }); i >= 0 {
			held = append(held, operands[i])
		}
	}
	// Where TableGen accepts fields that are named after no operand, they take the operands in order.
	if len(held) == 0 && text(inst.Record, "DisableEncoding") == "" {
		for next := 0; next < len(fields) && len(held) < len(operands); next += max(1, len(held[len(held)-1].Parts())) {
			held = append(held, operands[len(held)])
		}
	}
	return held
}

func (n *needs) decoder() {
	u, request := n.included(disassembler, "")
	if u == nil || !usesDecoderTables(u) {
		return
	}
	like := Need{Kind: Function, Request: request}
	n.checkOperands(n.lacking(like, decoderMethod), decoded)
	like.Field = "DecoderMethod"
	n.checkInstructions(like, isDecoded)
}

// usesDecoderTables tells the usual disassembler from those that TableGen writes in a form of their own.
func usesDecoderTables(u *unit) bool {
	for range u.source.WordsStarting("DecoderTable") {
		return u.source.Mentions("decodeInstruction")
	}
	return false
}

func decoderMethod(operandType *tdscan.Record) (string, *tdscan.Record, string) {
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

func isDecoded(inst *td.Instruction) bool {
	size, _ := inst.Int("Size")
	return size > 0 && !inst.Is("isCodeGenOnly") && !inst.Is("isAsmParserOnly") && hasEncoding(inst)
}

// decoded returns the operands that the disassembler builds one by one.
func decoded(inst *td.Instruction) []td.Operand {
	if own, state := inst.Text("DecoderMethod"); own != "" || state == tdscan.NotKnown || !isDecoded(inst) {
		return nil
	}
	fields := fieldsIn(inst)
	return slices.DeleteFunc(named(inst), func(operand td.Operand) bool { return !slices.Contains(fields, operand.Name) })
}

func (n *needs) parser() {
	u, request := n.included(asmMatcher, "GET_MATCHER_IMPLEMENTATION")
	if u == nil {
		return
	}
	record := n.variant(request, "AssemblyParsers", "asmparsernum")
	suffix := text(record, "AsmParserClassName")
	if suffix == "" {
		return
	}
	if host := n.host(n.Name+suffix, request, record, "AsmParserClassName"); host != nil {
		like := Need{Kind: Method, Host: host, Request: request}
		n.checkOperands(n.lacking(like, ofMatchClass("ParserMethod", "", "")), parsed)
		like.Field = "AsmMatchConverter"
		n.checkInstructions(like, isParsed)
	}
	host := n.host(n.Name+"Operand", request, n.Def, "")
	if host == nil {
		return
	}
	// The matcher tests for every class of operand, used or not.
	like := Need{Kind: Method, Host: host, Request: request}
	for _, class := range n.readBy(request, n.Derived("AsmOperandClass")) {
		need := like
		need.Name, need.Record, need.Field = classMethod(class, "PredicateMethod", "is", "")
		n.check(need)
	}
	n.checkOperands(n.lacking(like, ofMatchClass("RenderMethod", "add", "Operands")), func(inst *td.Instruction) []td.Operand {
		if text(inst.Record, "AsmMatchConverter") != "" {
			return nil
		}
		return parsed(inst)
	})
}

// classMethod reads a field of an AsmOperandClass. One that is not set stands for the class's Name between two affixes.
func classMethod(class *tdscan.Record, field, prefix, suffix string) (string, *tdscan.Record, string) {
	name, state := class.Text(field)
	if className := text(class, "Name"); state == tdscan.Unset && prefix != "" && className != "" {
		return prefix + className + suffix, class, "Name"
	}
	return name, class, field
}

func ofMatchClass(field, prefix, suffix string) method {
	return func(operandType *tdscan.Record) (string, *tdscan.Record, string) {
		class, _ := operandType.Def("ParserMatchClass")
		// An operand of several parts, with no class of its own, is matched part by part.
		if class == nil || text(class, "Name") == "Imm" && len(td.Operand{Type: operandType}.Parts()) > 0 {
			return "", nil, ""
		}
		return classMethod(class, field, prefix, suffix)
	}
}

func isParsed(inst *td.Instruction) bool {
	names := operandsIn(text(inst.Record, "AsmString"))
	slices.Sort(names)
	return !inst.Is("isCodeGenOnly") && text(inst.Record, "AsmVariantName") == "" && len(slices.Compact(slices.Clone(names))) == len(names)
}

// parsed returns the operands that the assembler matches as their own type, which tied ones may not be.
func parsed(inst *td.Instruction) []td.Operand {
	if !isParsed(inst) {
		return nil
	}
	tied := operandsIn(text(inst.Record, "Constraints"))
	return slices.DeleteFunc(printed(inst), func(operand td.Operand) bool { return slices.Contains(tied, operand.Name) })
}
