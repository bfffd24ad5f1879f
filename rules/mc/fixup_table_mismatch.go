package mc

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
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
		Says: []string{"too many initializers for …MCFixupKindInfo", "branch target is out of range", "fixup value out of range",
			"getNumFixupKinds() && \"Invalid kind!\""},
		Cure: "Give the table one row for each kind, in the enum's order.",
		Example: rules.Example{
			File: "MCTargetDesc/MyISAAsmBackend.cpp",
			Bad:  "{\"fixup_myisa_jump24\", 0, 24, 0},\n      {\"fixup_myisa_branch16\", 0, 16, 0},",
			Good: "{\"fixup_myisa_branch16\", 0, 16, 0},\n      {\"fixup_myisa_jump24\", 0, 24, 0},",
		},
	},
	Run: onFixups(func(p *rules.Pass, f *fixups.Fixups) error {
		tables, err := f.Tables()
		for _, table := range tables {
			if finding, found := misplacedRow(f, table); found {
				finding.Supersedes = []diag.Consequences{{Rules: []string{"fixup-field-mismatch", "fixup-range-unchecked",
					"branch-fixup-not-pc-relative"}}}
				report(p, finding)
			}
		}
		return err
	}),
}

func misplacedRow(f *fixups.Fixups, table *fixups.Table) (diag.Finding, bool) {
	rows, isShort := table.Rows, len(table.Rows) < len(f.Kinds)
	for i, kind := range f.Kinds {
		finding := diag.Finding{Subject: kind.Name,
			Related: []diag.Label{{Span: kind.Span, Text: fmt.Sprintf("kind %d of %d", i+1, len(f.Kinds))}}}
		switch own := table.Row(kind.Name); {
		case i < len(rows) && rows[i].Name == kind.Name, i >= len(rows) && !isNamedOutsideEnum(f, kind):
			continue
		case own == nil && isShort && (i >= len(rows) || f.Named(rows[i].Name) != nil && f.Named(rows[i].Name).Index > i):
			finding.Message, finding.At.Span = fmt.Sprintf("%s has no row for %s", table.Name, kind.Name), table.At
			finding.Help = fmt.Sprintf("add {%q, …} as row %d", kind.Name, i+1)
		case own != nil && i < len(rows):
			finding.Message = fmt.Sprintf("row %d of %s describes %s, where the enum has %s", i+1, table.Name, rows[i].Name, kind.Name)
			finding.At.Span, finding.Help = rows[i].At, "put the rows in the enum's order"
		default:
			continue
		}
		finding.Level, finding.Consequence = tableConsequence(f, table)
		return finding, true
	}
	if !hasTooManyRows(f, table) {
		return diag.Finding{}, false
	}
	extra := rows[max(0, slices.IndexFunc(rows, func(row *fixups.Row) bool { return f.Named(row.Name) == nil }))]
	return diag.Finding{
		Subject:     extra.Name,
		Message:     fmt.Sprintf("%s has %d rows for %d kinds of fixup", table.Name, len(rows), len(f.Kinds)),
		At:          diag.Label{Span: extra.At},
		Related:     []diag.Label{{Span: f.Kinds[len(f.Kinds)-1].Span, Text: "the last kind"}},
		Consequence: tooManyInitializers,
		Help:        "give the table one row for each kind",
	}, true
}

const tooManyInitializers = "the compiler would stop: too many initializers"

// hasTooManyRows requires that only the marker follows the kinds, so that their number is the one that sizes the table.
func hasTooManyRows(f *fixups.Fixups, table *fixups.Table) bool {
	if len(f.Kinds) == 0 || !table.IsSized || len(table.Rows) <= len(f.Kinds) {
		return false
	}
	rest := f.Enum.Enumerators[len(f.Kinds):]
	return len(rest) > 0 && rest[0].Value == nil
}

func isNamedOutsideEnum(f *fixups.Fixups, kind *fixups.Kind) bool {
	return slices.ContainsFunc(slices.Collect(f.Program.Uses(kind.Name)), func(use *cppscan.Node) bool { return use.Tree.Decl != f.Enum.Decl })
}

// tableConsequence returns the worst that the table does to any kind.
func tableConsequence(f *fixups.Fixups, table *fixups.Table) (diag.Level, string) {
	if hasTooManyRows(f, table) {
		return diag.Error, tooManyInitializers
	}
	worst, consequence := diag.Note, "only the names that -show-encoding prints would be wrong"
	for _, kind := range f.Kinds {
		switch level := rowLevel(f, table, kind); {
		case level <= worst:
		case level == diag.Error:
			return level, kind.Name + " would patch the wrong bits, or none, with no message"
		default:
			worst, consequence = level, kind.Name+" would be wrong, with no message, unless the linker writes all of its value"
		}
	}
	return worst, consequence
}

// rowLevel compares the row that a kind gets with the one that bears its name.
func rowLevel(f *fixups.Fixups, table *fixups.Table, kind *fixups.Kind) diag.Level {
	own, hasRow := table.Row(kind.Name), kind.Index < len(table.Rows)
	if hasRow && (own == nil || table.Rows[kind.Index] == own) || f.Chosen(kind) == nil {
		return diag.Note
	}
	// Some backends patch by a switch of their own, and the table gives them only the flags.
	readsFields := f.Program.IsUsed("TargetSize") || f.Program.IsUsed("TargetOffset")
	switch {
	case hasRow:
		got := table.Rows[kind.Index]
		if readsFields && (got.HasFlags != own.HasFlags || got.Offset != own.Offset || got.Bits != own.Bits) {
			return diag.Error
		}
		if got.HasFlags != own.HasFlags {
			return diag.Warning
		}
	case !table.IsSized || readsFields && f.MayBePCRelative(kind):
		return diag.Error
	case readsFields || own != nil && own.HasFlags:
		return diag.Warning
	}
	return diag.Note
}
