package fixups

import (
	"regexp"
	"slices"

	"backendlint/cppscan"
	"backendlint/model/code"
)

// Harm is what a table's row does to the fixup whose place it has.
type Harm int

// The degrees of harm.
const (
	Harmless       Harm = iota // at worst the name is wrong
	SometimesWrong             // unless the linker writes the whole value
	AlwaysWrong
)

// Harm compares the row that a kind gets with the one that bears its name.
func (f *Fixups) Harm(table Table, kind string) Harm {
	got, own := f.Index(kind), table.Row(kind)
	if got < len(table.Rows) && (own < 0 || table.Rows[got].Name == kind) {
		return Harmless
	}
	if _, emitted := f.Emitted(kind); !emitted {
		return Harmless
	}
	// Some backends patch by a switch of their own, and the table gives them only the flags.
	readsFields := f.code.Mentions("TargetSize", "TargetOffset")
	switch {
	case got < len(table.Rows):
		otherFlags := table.Rows[got].Flags != table.Rows[own].Flags
		if readsFields && (otherFlags || table.Rows[got].Field != table.Rows[own].Field) {
			return AlwaysWrong
		}
		if otherFlags {
			return SometimesWrong
		}
	case !table.Sized || readsFields && f.isPCRelative(kind, table):
		return AlwaysWrong
	case readsFields || own >= 0 && table.Rows[own].Flags != "0":
		return SometimesWrong
	}
	return Harmless
}

var pcRelativeName = regexp.MustCompile(`(?i)pc_?rel|_pc\d|branch|jump|jmp|_br?\d`)

// isPCRelative asks the table's flags, which newer LLVMs lack, and then the kind's name and creation.
func (f *Fixups) isPCRelative(kind string, table Table) bool {
	if own := table.Row(kind); own >= 0 && table.Rows[own].Flags != "0" || pcRelativeName.MatchString(kind) {
		return true
	}
	name := f.emittingName(kind)
	return name != nil && name.Parent.Kind == cppscan.Call && name.Parent.Child(len(name.Parent.Children)-1).Text == "true"
}

func (f *Fixups) emittingName(kind string) *cppscan.Node {
	at, emitted := f.Emitted(kind)
	if !emitted {
		return nil
	}
	decl := f.code.File(at.File.Path).DeclAt(at)
	if decl == nil || decl.Function() == nil || decl.Function().Body() == nil {
		return nil
	}
	for name := range decl.Function().Body().OfKind(cppscan.Name) {
		if name.Span.Contains(at) {
			return name
		}
	}
	return nil
}

// MayNeedNoRelocation reports whether compiled code may never leave a kind to the linker.
func (f *Fixups) MayNeedNoRelocation(kind string, r *Relocations) bool {
	var table Table
	if tables, _ := f.Tables(); len(tables) > 0 {
		table = tables[0]
	}
	// Calls use the longest reach; the shorter ones stay within a function.
	if own := table.Row(kind); own >= 0 && f.isPCRelative(kind, table) && slices.ContainsFunc(table.Rows, func(row Row) bool {
		return row.Bits > table.Rows[own].Bits && f.isPCRelative(row.Name, table)
	}) {
		return true
	}
	// A compiler marks its symbols with a specifier, such as %lo, and the emitter switches on that.
	name := f.emittingName(kind)
	return r.Diagnoses && name != nil && name.Enclosing(cppscan.Switch) == nil && readsAssembly(f.code)
}

func readsAssembly(c *code.Code) bool { return len(c.Subclasses("MCTargetAsmParser")) > 0 }
