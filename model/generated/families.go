package generated

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/tdscan"
)

// family is a kind of name that records become. Each is declared in one namespace.
type family uint8

const (
	noFamily family = iota
	registers
	classes  // GPRRegClass
	classIDs // GPRRegClassID, which are declared beside the registers
	subRegisters
	instructions
	features
	nodes
)

// families gives the class of each family's records, what it adds to their names, and its word in messages.
var families = [...]struct{ class, suffix, noun string }{
	registers:    {"Register", "", "register"},
	classes:      {"RegisterClass", "RegClass", "register class"},
	classIDs:     {"RegisterClass", "RegClassID", "register class"},
	subRegisters: {"SubRegIndex", "", "sub-register index"},
	instructions: {"Instruction", "", "instruction"},
	features:     {featureClass, "", "feature"},
	nodes:        {"", "", "node"},
}

// familyOf returns the family in which a record becomes scope::name.
func (t *Target) familyOf(scope, name string) family {
	if scope == t.nodeScope() {
		if t.nodes()[name] != nil {
			return nodes
		}
		return noFamily
	}
	for f := registers; f < nodes; f++ {
		if stem, ok := strings.CutSuffix(name, families[f].suffix); ok && t.Record(stem).IsA(families[f].class) {
			return f
		}
	}
	return noFamily
}

// namesIn yields what the records of a family become.
func (t *Target) namesIn(f family) []string {
	var names []string
	if f == nodes {
		for name := range t.nodes() {
			names = append(names, name)
		}
	}
	for _, record := range t.Derived(families[f].class) {
		names = append(names, record.Name()+families[f].suffix)
	}
	return names
}

// nodeScope returns the namespace of the target's SelectionDAG nodes.
func (t *Target) nodeScope() string {
	if step := t.Step(nodeInfo); step != nil {
		return cmp.Or(option(step, "sdnode-namespace"), t.Name+"ISD")
	}
	return t.Name + "ISD"
}

// listNodes returns the nodes whose enum TableGen writes, or is meant to.
func (t *Target) listNodes() map[string]*tdscan.Record {
	if !t.Feeds(nodeInfo) && !slices.ContainsFunc(t.model.units, func(u *unit) bool { return t.asks(u, nodeInfo, "GET_SDNODE_ENUM") }) {
		return nil
	}
	byName, prefix := map[string]*tdscan.Record{}, t.nodeScope()+"::"
	for _, node := range t.Own("SDNode") {
		if name, ok := strings.CutPrefix(text(node, "Opcode"), prefix); ok {
			byName[name] = node
		}
	}
	return byName
}

// usualNames are enumerators that the generators add to those of the records.
var usualNames = []string{
	"NoRegister", "NUM_TARGET_REGS", "NoSubRegister", "NUM_TARGET_SUBREGS", "NoRegAltName", "INSTRUCTION_LIST_END",
	"NumSubtargetFeatures", "NumRegisterBanks", "InvalidRegBankID", "OpName", "GenNodeType", "GENERATED_OPCODE_END",
}

// nameless are the classes whose records become no name in the target's namespace.
var nameless = []string{"Predicate", "SDPatternOperator", "Operand", "ComplexPattern", "CalleeSavedRegs", "Processor"}

// mayDerive reports whether TableGen may write a name that is in no family.
func (t *Target) mayDerive(name string) bool {
	if slices.Contains(usualNames, name) {
		return true
	}
	if record := t.Record(name); record != nil {
		return !slices.ContainsFunc(nameless, record.IsA) || t.Feeds(searchableTables)
	}
	for _, suffix := range []string{"ID", "RegClassID", "RegBank", "RegBankID"} {
		if stem, ok := strings.CutSuffix(name, suffix); ok && (t.Record(stem).IsA("RegisterBank") || t.Record(stem).IsA("RegClassByHwMode")) {
			return true
		}
	}
	return strings.HasPrefix(name, "SUBOP_") || t.maySynthesize(name) || t.isColumn(name) || t.isTableName(name)
}

// isColumn allows for the enum that an InstrMapping makes of the values in its columns.
func (t *Target) isColumn(name string) bool {
	return slices.ContainsFunc(t.Derived("InstrMapping"), func(mapping *tdscan.Record) bool {
		columns, _ := mapping.List("ColFields")
		return slices.ContainsFunc(columns, func(column tdscan.Value) bool {
			field, _ := column.Text()
			return name == field || strings.HasPrefix(name, field+"_")
		})
	})
}

// mayHaveNode allows for an SDNode that is written inside a pattern, with no def. Its opcode
// is a string of the user's, or starts with one that more is joined to.
func (t *Target) mayHaveNode(scope, name string) bool {
	if scope != t.nodeScope() || t.nodes() == nil {
		return false
	}
	for _, file := range t.Files() {
		for offset := range cppscan.WholeWords(file.Text, scope) {
			start, rest, closed := strings.Cut(strings.TrimPrefix(file.Text[offset+len(scope):], "::"), `"`)
			before := strings.TrimRight(file.Text[:max(0, offset-1)], " \t\r\n")
			isJoined := strings.HasPrefix(strings.TrimLeft(rest, " \t\r\n"), "#") || strings.HasSuffix(before, "!strconcat(")
			if closed && offset > 0 && file.Text[offset-1] == '"' && (start == name || isJoined && strings.HasPrefix(name, start)) {
				return true
			}
		}
	}
	return false
}

// maySynthesize allows for tuples of registers, composed indices and inferred classes, whose names
// join those of their parts.
func (t *Target) maySynthesize(name string) bool {
	for i, c := range name {
		if c != '_' {
			continue
		}
		first, rest := t.Record(name[:i]), name[i+1:]
		switch {
		case first.IsA("Register") && len(t.Derived("RegisterTuples")) > 0,
			first.IsA("SubRegIndex") && (strings.HasPrefix(rest, "then_") || t.Record(rest).IsA("SubRegIndex") || t.maySynthesize(rest)),
			first.IsA("RegisterClass") && (strings.HasPrefix(rest, "with_") || strings.HasPrefix(rest, "and_")):
			return true
		}
	}
	return false
}

// isTableName reports whether a searchable table may declare a name.
func (t *Target) isTableName(name string) bool {
	if !t.Feeds(searchableTables) {
		return false
	}
	named := func(records []*tdscan.Record, field string) bool {
		return field != "" && slices.ContainsFunc(records, func(record *tdscan.Record) bool { return text(record, field) == name })
	}
	return t.count(name, 1) > 0 || named(t.Derived("SearchableTable"), "Name") || slices.ContainsFunc(t.Derived("GenericEnum"), func(enum *tdscan.Record) bool {
		return named(t.Derived(text(enum, "FilterClass")), text(enum, "NameField"))
	})
}
