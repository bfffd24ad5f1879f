package fixups

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

const infoHook = "getFixupKindInfo"

// Table is an array of MCFixupKindInfo, which is indexed by a fixup's place in the enum.
type Table struct {
	Name string
	At   source.Span
	Rows []*Row
	// IsSized says that the array's length is written, so that missing rows are zeros.
	IsSized bool
}

// Row describes one fixup.
type Row struct {
	Name         string
	At           source.Span // of the name
	Offset, Bits int64       // -1 if not known
	HasFlags     bool        // as FKF_IsPCRel, in the LLVMs that have it
}

// Tables returns the arrays that getFixupKindInfo indexes. There are two when byte order moves the fields.
func (f *Fixups) Tables() ([]*Table, error) { return f.tables() }

func (f *Fixups) readTables() ([]*Table, error) {
	var tables []*Table
	var seen []*cxx.Object
	for _, hook := range f.Program.Definitions(infoHook) {
		for node := range f.Program.Nodes(hook.Decl) {
			if node.Kind != cppscan.Name {
				continue
			}
			array := f.Program.ObjectOf(node)
			variable := array.Var()
			if variable == nil || !array.Type().Is("MCFixupKindInfo") || variable.Child(0).Kind != cppscan.List || slices.Contains(seen, array) {
				continue
			}
			seen = append(seen, array)
			declarator := variable.Span.To(variable.Child(0).Span.Before())
			before, length, _ := strings.Cut(declarator.Text(), "[")
			start := declarator.Start + max(0, strings.LastIndex(before, array.Name))
			table := &Table{Name: array.Name, At: declarator.File.Span(start, min(start+len(array.Name), declarator.End))}
			if variable.Child(0).Child(0).Kind == cppscan.String { // one row, and no table
				continue
			}
			if f.Program.Body(hook).Partial || len(variable.Tree.Decl.File.IncludesIn(variable.Span)) > 0 || !f.readRows(table, variable.Child(0)) {
				return nil, f.Program.Unclear(table.At, "the rows of "+table.Name+" could not be read")
			}
			table.IsSized = !strings.HasPrefix(strings.TrimSpace(length), "]")
			if !slices.ContainsFunc(table.Rows, func(row *Row) bool { return f.Named(row.Name) != nil }) && len(table.Rows) != len(f.Kinds) &&
				(!table.IsSized || len(seen) > 1) {
				continue // it describes LLVM's own kinds, or relocations
			}
			tables = append(tables, table)
		}
	}
	return tables, nil
}

func (f *Fixups) readRows(table *Table, list *cppscan.Node) bool {
	for _, row := range list.Children {
		fields := row.Children
		if row.Kind == cppscan.Call && f.Program.Constructs(row).Is("MCFixupKindInfo") {
			fields = row.Args()
		} else if row.Kind != cppscan.List {
			return false
		}
		if len(fields) == 0 || fields[0].Kind != cppscan.String {
			return false
		}
		number := func(i int) int64 {
			if i >= len(fields) {
				return 0
			}
			if n, ok := flow.Eval(f.Program, fields[i], flow.Options{}).Int(); ok {
				return n
			}
			return -1
		}
		table.Rows = append(table.Rows, &Row{string(fields[0].Text), fields[0].Span, number(1), number(2), number(3) != 0})
	}
	return true
}

// Row returns the row that bears a name, or nil.
func (t *Table) Row(name string) *Row {
	if i := slices.IndexFunc(t.Rows, func(row *Row) bool { return row.Name == name }); i >= 0 {
		return t.Rows[i]
	}
	return nil
}
