package mc

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/fixups"
	"backendlint/rules"
)

var fixupTableMismatch = &rules.Rule{
	ID:    "fixup-table-mismatch",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "The table of MCFixupKindInfo is out of step with the enum of fixups",
		Finds: "A table with fewer rows than the enum has kinds, with more than its length allows, or with rows in another order. " +
			"It is an error when a fixup that the backend emits gets the fields of another one, or is PC-relative and gets none. " +
			"An absolute fixup with no row, whose value the linker usually writes, is a warning. When only names are " +
			"affected, it is a note. A row whose name is not an enumerator's is taken to be in its place.",
		Stage:       rules.Silent,
		Consequence: "The table is indexed by position, so the fixup patches the wrong bits, or none. Or its range check fails.",
		Says:        []string{"too many initializers for …MCFixupKindInfo", "branch target is out of range"},
		Cure:        "Give the table one row for each kind, in the enum's order.",
		Example: rules.Example{
			File: "MCTargetDesc/MyISAAsmBackend.cpp",
			Bad:  "{\"fixup_myisa_jump24\", 0, 24, 0},\n      {\"fixup_myisa_branch16\", 0, 16, 0},",
			Good: "{\"fixup_myisa_branch16\", 0, 16, 0},\n      {\"fixup_myisa_jump24\", 0, 24, 0},",
		},
	},
	Run: func(p *rules.Pass) error {
		f, err := fixups.Of(p.Backend)
		if err != nil || f == nil {
			return err
		}
		tables, err := f.Tables()
		for _, table := range tables {
			if finding, found := checkTable(f, table); found {
				report(p, finding)
				break // a second table, for the other byte order, shows once this one is mended
			}
		}
		return err
	},
}

func checkTable(f *fixups.Fixups, table fixups.Table) (diag.Finding, bool) {
	finding := diag.Finding{Level: diag.Note, Consequence: "only the names that -show-encoding prints would be wrong"}
	for _, kind := range f.Kinds {
		switch harm := f.Harm(table, kind.Name); {
		case harm == fixups.AlwaysWrong && finding.Level < diag.Error:
			finding.Level, finding.Consequence = diag.Error, kind.Name+" would patch the wrong bits, or none, with no message"
		case harm == fixups.SometimesWrong && finding.Level < diag.Warning:
			finding.Level, finding.Consequence = diag.Warning, kind.Name+" would be wrong, with no message, unless the linker writes all of its value"
		}
	}
	if len(table.Rows) > len(f.Kinds) && table.Sized && f.IsWhole() {
		finding.Level, finding.Consequence = diag.Error, "the compiler would stop: too many initializers"
	}
	isShort := len(table.Rows) < len(f.Kinds)
	for i, kind := range f.Kinds {
		own := table.Row(kind.Name)
		finding.Subject, finding.Related = kind.Name, []diag.Label{{Span: kind.Span, Text: fmt.Sprintf("kind %d of %d", i+1, len(f.Kinds))}}
		switch {
		case i < len(table.Rows) && table.Rows[i].Name == kind.Name:
		case i >= len(table.Rows) && !f.IsUsed(kind.Name):
		case own < 0 && isShort && (i >= len(table.Rows) || f.Index(table.Rows[i].Name) > i):
			finding.Message, finding.At.Span = fmt.Sprintf("%s has no row for %s", table.Name, kind.Name), table.At
			finding.Help = fmt.Sprintf("add {%q, …} as row %d", kind.Name, i+1)
			return finding, true
		case own >= 0 && i < len(table.Rows):
			finding.Message = fmt.Sprintf("row %d of %s describes %s, where the enum has %s", i+1, table.Name, table.Rows[i].Name, kind.Name)
			finding.At.Span, finding.Help = table.Rows[i].At, "put the rows in the enum's order"
			return finding, true
		}
	}
	if finding.Level != diag.Error {
		return finding, false
	}
	extra := table.Rows[max(0, slices.IndexFunc(table.Rows, func(row fixups.Row) bool { return f.Index(row.Name) < 0 }))]
	finding.Subject, finding.Related = extra.Name, []diag.Label{{Span: f.Kinds[len(f.Kinds)-1].Span, Text: "the last kind"}}
	finding.Message = fmt.Sprintf("%s has %d rows for %d kinds of fixup", table.Name, len(table.Rows), len(f.Kinds))
	finding.At.Span, finding.Help = extra.At, "give the table one row for each kind"
	return finding, true
}
