package tablegen

import (
	"cmp"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var badTable = &rules.Rule{
	ID:    "bad-table",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A searchable table or an InstrMapping names what does not exist",
		Finds: "A `GenericTable` or `GenericEnum` whose `FilterClass` is no class, a table with a field that its entries lack" +
			", or with a key that is none of its fields. An `InstrMapping` whose columns do not match `ColFields`, with a " +
			"field that one of its instructions lacks, or with two instructions for one entry.",
		Stage:       rules.TableGen,
		Consequence: "llvm-tblgen stops, so nothing is generated.",
		Says: []string{
			"FilterClass '…' does not exist",
			"The class '…' is not defined",
			"is missing field '…'",
			"refers to nonexistent field '…'",
			"entries don't match with",
			"has no entries",
			"Multiple matches found for",
			"has empty `ValueCols' field!",
			"found in \"…\" instruction description.",
		},
		Cure: "Use the names of the class and of its fields.",
		Example: rules.Example{
			File: rootFile,
			Bad: "def Swap : InstrMapping {\n  let FilterClass = \"FormatR\";\n  let RowFields = [\"Size\"];\n  let ColFields = " +
				"[\"isCall\"];\n  let KeyCol = [\"0\"];\n}\ndef MyISAInstrInfo",
			Good: "def MyISAInstrInfo",
		},
	},
	Run: records.Check([]string{"gen-searchable-tables", "gen-instr-info"}, func(m *isa.ISA, found *records.Findings) error {
		refuse := func(table *tdscan.Record, field, word, problem, says string) {
			found.Refuse(table, cmp.Or(word, field), diag.Finding{
				Message: isa.Label(table) + " " + problem, At: diag.Label{Span: m.Locate(table, field, word)}, Help: "correct its " + field,
			}, says, word)
		}
		if !m.Complete() {
			return nil
		}
		if m.Feeds("gen-searchable-tables") {
			checkSearchableTables(m, refuse)
		}
		if m.Feeds("gen-instr-info") {
			checkMappings(m, refuse)
		}
		return nil
	}),
}

// tableRefuser reports a word in a field of a table. says is llvm-tblgen's message, in which "…" stands for the word,
// or empty if it may crash with none.
type tableRefuser func(table *tdscan.Record, field, word, problem, says string)

func checkSearchableTables(m *isa.ISA, refuse tableRefuser) {
	for _, table := range slices.Concat(m.Own("GenericEnum"), m.Own("GenericTable")) {
		class, state := table.Text("FilterClass")
		if state == tdscan.Present && m.Class(class) == nil {
			refuse(table, "FilterClass", class, "filters by "+class+", which is no class", " FilterClass '…' does not exist")
			continue
		}
		entries := m.Derived(class)
		if filter, _ := table.Text("FilterClassField"); filter != "" {
			entries = slices.DeleteFunc(slices.Clone(entries), func(entry *tdscan.Record) bool { return isa.IsClear(entry, filter) })
		}
		if len(entries) == 0 && state == tdscan.Present && table.IsA("GenericTable") {
			refuse(table, "FilterClass", class, "has no entries, since no record is a "+class, "' has no entries")
		}
		for _, field := range texts(table.Field("Fields")) {
			if kind, state := table.Text("TypeOf_" + field); state == tdscan.Present && kind != "code" && !m.Record(kind).IsA("GenericEnum") {
				refuse(table, "TypeOf_"+field, kind, "gives "+field+" the type "+kind+", which is no GenericEnum", " has invalid 'TypeOf_")
			}
			lacks := func(entry *tdscan.Record) bool { return entry.Field(field).State() == tdscan.Absent }
			if i := slices.IndexFunc(entries, lacks); i >= 0 {
				refuse(table, "Fields", field, "has the field "+field+", which "+isa.Label(entries[i])+" lacks", " is missing field '…'")
			}
		}
	}
	for _, index := range slices.Concat(m.Own("GenericTable"), m.Own("SearchIndex")) {
		table, keyField := index, "PrimaryKey"
		if index.IsA("SearchIndex") {
			table, _ = index.Def("Table")
			keyField = "Key"
		}
		for _, key := range texts(index.Field(keyField)) {
			if fields := texts(table.Field("Fields")); len(fields) > 0 && !slices.Contains(fields, key) {
				refuse(index, keyField, key, "has the key "+key+", which is none of the table's Fields", " refers to nonexistent field '…'")
			}
		}
	}
}

func checkMappings(m *isa.ISA, refuse tableRefuser) {
	for _, mapping := range m.Own("InstrMapping") {
		columns, state := mapping.List("ValueCols")
		fields := texts(mapping.Field("ColFields"))
		switch {
		case state == tdscan.Present && len(columns) == 0:
			refuse(mapping, "ValueCols", "", "has no ValueCols", "`ValueCols' field!")
		case slices.ContainsFunc(columns, func(column tdscan.Value) bool { return len(texts(column)) != len(fields) }):
			refuse(mapping, "ValueCols", "", "has a column of another length than its ColFields", "`ValueCols' entries don't match with ")
		}
		class, state := mapping.Text("FilterClass")
		if state != tdscan.NotKnown && m.Class(class) == nil {
			class = cmp.Or(class, "?")
			refuse(mapping, "FilterClass", class, "filters by "+class+", which is no class", "The class '…' is not defined")
		}
		if key, state := mapping.List("KeyCol"); state == tdscan.Present && len(key) < len(fields) && len(m.Derived(class)) > 0 {
			refuse(mapping, "KeyCol", "", "has fewer values in KeyCol than it has ColFields", "")
		}
		for _, field := range slices.Concat(texts(mapping.Field("RowFields")), fields) {
			lacks := func(inst *tdscan.Record) bool { return inst.Field(field).State() == tdscan.Absent }
			if i := slices.IndexFunc(m.Derived(class), lacks); i >= 0 {
				refuse(mapping, "RowFields", field, "names the field "+field+", which "+isa.Label(m.Derived(class)[i])+" lacks", "")
			}
		}
		if key, first, second := findAmbiguousEntry(m, mapping); key != nil {
			problem := "maps " + key.Name() + " to both " + first.Name() + " and " + second.Name()
			refuse(mapping, "RowFields", "", problem, "Multiple matches found for")
		}
	}
}

// findAmbiguousEntry returns two instructions in one row and value column of a mapping, and the key instruction of that row.
func findAmbiguousEntry(m *isa.ISA, mapping *tdscan.Record) (key, first, second *tdscan.Record) {
	isKnown := true
	join := func(values []tdscan.Value) string {
		var joined strings.Builder
		for _, value := range values {
			text, state := value.Text()
			if isKnown = isKnown && value.State() != tdscan.NotKnown && value.State() != tdscan.Absent; state != tdscan.Present {
				text = value.String()
			}
			joined.WriteString(text + "\x00")
		}
		return joined.String()
	}
	read := func(inst *tdscan.Record, fields []string) string {
		values := make([]tdscan.Value, 0, 8)
		for _, field := range fields {
			values = append(values, inst.Field(field))
		}
		return join(values)
	}
	keyValues, _ := mapping.List("KeyCol")
	columns, _ := mapping.List("ValueCols")
	keyColumn, isValueColumn := join(keyValues), map[string]bool{}
	for _, column := range columns {
		values, _ := column.List()
		isValueColumn[join(values)] = true
	}
	class, _ := mapping.Text("FilterClass")
	rowFields, columnFields := texts(mapping.Field("RowFields")), texts(mapping.Field("ColFields"))
	type entry struct{ row, column string }
	holders, repeats := map[entry]*tdscan.Record{}, []entry{}
	var repeaters []*tdscan.Record
	for _, inst := range m.Derived(class) {
		column := read(inst, columnFields)
		if column != keyColumn && !isValueColumn[column] {
			continue
		}
		if at := (entry{read(inst, rowFields), column}); holders[at] == nil {
			holders[at] = inst
		} else if isValueColumn[column] {
			repeats, repeaters = append(repeats, at), append(repeaters, inst)
		}
	}
	for i, at := range repeats {
		if key := holders[entry{at.row, keyColumn}]; key != nil && isKnown {
			return key, holders[at], repeaters[i]
		}
	}
	return nil, nil, nil
}

func texts(list tdscan.Value) []string {
	elements, _ := list.List()
	all := make([]string, len(elements))
	for i, element := range elements {
		all[i], _ = element.Text()
	}
	return all
}
