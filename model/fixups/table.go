package fixups

import (
	"slices"
	"strconv"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/code"
)

const rowType = "MCFixupKindInfo"

// Table is an array of MCFixupKindInfo, which is indexed by a fixup's place in the enum.
type Table struct {
	Name string
	At   source.Span
	Rows []Row
	// Sized says that the array's length is written as the number of kinds.
	Sized bool
}

// Row describes one fixup.
type Row struct {
	Name  string
	At    source.Span      // of the name
	Field cppscan.Spelling // the first bit and the number of bits
	Bits  int64            // 0 unless it is a plain number
	Flags cppscan.Spelling
}

// Tables returns the backend's tables. It has two when byte order moves the fields.
func (f *Fixups) Tables() ([]Table, error) {
	var tables []Table
	for file, use := range f.code.Uses(rowType) {
		name := cppscan.TokenAfter(use)
		if name.Text() == "const" {
			name = cppscan.TokenAfter(name)
		}
		decl := file.DeclAt(use)
		if decl == nil || cppscan.TokenAfter(name).Text() != "[" {
			continue
		}
		variable, whole := variableAt(decl, name)
		if variable != nil && variable.Child(0).Kind != cppscan.List {
			continue // declared here, and filled elsewhere
		}
		table := Table{Name: name.Text(), At: name}
		if !whole || variable == nil || !table.read(variable.Child(0)) {
			return nil, f.code.Unclear(name, "the rows of "+table.Name+" could not be read")
		}
		for word := range file.Words(name.To(variable.Child(0).Span.Before())) {
			table.Sized = table.Sized || word.Text() == "NumTargetFixupKinds"
		}
		if f.isIndexedBy(table, decl) {
			tables = append(tables, table)
		}
	}
	return tables, nil
}

func variableAt(decl *cppscan.Decl, name source.Span) (variable *cppscan.Node, whole bool) {
	variables, whole := decl.Variables(), !decl.Broken() && len(decl.File.IncludesIn(decl.Span)) == 0
	if function := decl.Function(); function != nil && function.Body() != nil {
		variables, whole = slices.Collect(function.Body().OfKind(cppscan.Var)), !function.Body().Partial
	}
	if i := slices.IndexFunc(variables, func(v *cppscan.Node) bool { return v.Span.Contains(name) }); i >= 0 {
		return variables[i], whole
	}
	return nil, whole
}

func (t *Table) read(list *cppscan.Node) bool {
	for _, row := range list.Children {
		fields := row.Children
		if row.Kind == cppscan.Call && row.Ident() == rowType {
			fields = row.Args()
		}
		if len(fields) == 0 || fields[0].Kind != cppscan.String || row.Kind != cppscan.List && row.Ident() != rowType {
			return false
		}
		t.Rows = append(t.Rows, newRow(fields))
	}
	return true
}

func newRow(fields []*cppscan.Node) Row {
	field := func(i int) cppscan.Spelling {
		if i >= len(fields) {
			return "0"
		}
		return cppscan.Spell(fields[i].Span.Text())
	}
	bits, _ := strconv.ParseInt(string(field(2)), 0, 64)
	return Row{Name: string(fields[0].Text), At: fields[0].Span, Field: field(1) + "," + field(2), Bits: bits, Flags: field(3)}
}

// isIndexedBy tells the tables of the enum from those of generic fixups, or of relocations.
func (f *Fixups) isIndexedBy(table Table, decl *cppscan.Decl) bool {
	if table.Sized || slices.ContainsFunc(table.Rows, func(row Row) bool { return f.Index(row.Name) >= 0 }) {
		return true
	}
	return code.Says(decl, FirstKind) && !slices.ContainsFunc(table.Rows, func(row Row) bool { return strings.HasPrefix(row.Name, "FK_") })
}

// Index returns the place of a kind in the enum, or -1.
func (f *Fixups) Index(name string) int {
	return slices.IndexFunc(f.Kinds, func(kind cppscan.Enumerator) bool { return kind.Name == name })
}

// Row returns the place of the row that bears a name, or -1.
func (t Table) Row(name string) int {
	return slices.IndexFunc(t.Rows, func(row Row) bool { return row.Name == name })
}
