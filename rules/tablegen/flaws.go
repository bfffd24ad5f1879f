package tablegen

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/isa"
	"backendlint/rules"
	"backendlint/tdscan"
)

// flaws gathers what a rule finds in each record, so that one mistake in a class or a multiclass
// becomes one finding.
type flaws struct {
	// concerns says whether a record could have the flaw in this part at all. If it is set, flaws
	// that every such record of a class has are one mistake, wherever each is written.
	concerns func(record *tdscan.Record, part string) bool
	// fix, if set, returns the edits that cure the records of one finding.
	fix func(records []*tdscan.Record, part string) []diag.Edit

	groups []*group
	byKey  map[groupKey]*group
}

type groupKey struct {
	at   source.Span
	part string
}

type group struct {
	part    string
	records []*tdscan.Record
	finding diag.Finding
}

// add notes a flaw in a part of a record, such as an operand. The subject is made from the two.
func (f *flaws) add(record *tdscan.Record, part string, finding diag.Finding) {
	key := groupKey{finding.At.Span, part}
	if f.byKey[key] == nil {
		f.byKey[key] = &group{part: part, finding: finding}
		f.groups = append(f.groups, f.byKey[key])
	}
	f.byKey[key].records = append(f.byKey[key].records, record)
}

// mergeByClass joins the groups that have their part, and so their cause, from one class.
func (f *flaws) mergeByClass(m *isa.ISA) {
	byPart := map[string][]*group{}
	for _, g := range f.groups {
		byPart[g.part] = append(byPart[g.part], g)
	}
	for part, groups := range byPart {
		if len(groups) < 2 {
			continue
		}
		var records []*tdscan.Record
		for _, g := range groups {
			records = append(records, g.records...)
		}
		class := m.SharedClass(records, func(r *tdscan.Record) bool { return f.concerns(r, part) })
		if class == nil {
			continue
		}
		for _, g := range groups {
			g.records = nil
		}
		first := &groups[0].finding
		if groups[0].records = records; !class.Statement().Contains(first.At.Span) {
			first.Related = append(first.Related, diag.Label{Span: first.At.Span, Text: "the first of them"})
			first.At = diag.Label{Span: class.Span(), Text: "they all derive from this class"}
		}
	}
}

func (f *flaws) report(p *rules.Pass, m *isa.ISA) {
	if f.concerns != nil {
		f.mergeByClass(m)
	}
	for _, g := range f.groups {
		if len(g.records) == 0 || !m.InUserFile(g.finding.At.Span) {
			continue
		}
		g.finding.Subject = strings.TrimSpace(isa.Label(g.records[0]) + " " + g.part)
		switch others := g.records[1:]; len(others) {
		case 0:
		case 1:
			g.finding.Message += "; likewise " + isa.Label(others[0])
		default:
			g.finding.Message += fmt.Sprintf("; likewise %s and %d more", isa.Label(others[0]), len(others)-1)
		}
		if f.fix != nil {
			g.finding.Fix = f.fix(g.records, g.part)
		}
		p.Report(g.finding)
	}
}

// onRecords makes a rule of a check. It runs on each root that feeds one of the generators.
func onRecords(generators []string, check func(m *isa.ISA, found *flaws) error) func(*rules.Pass) error {
	return func(p *rules.Pass) error {
		all, err := isa.Of(p.Backend)
		for _, m := range all {
			if len(m.Steps) == 0 {
				p.Skip(&model.UnknownError{Why: "CMake runs no generator on the records", Enable: "add the tablegen() lines"})
			}
			if !m.Feeds(generators...) {
				continue
			}
			found := &flaws{byKey: map[groupKey]*group{}}
			for _, unknown := range []error{check(m, found), m.Doubt()} {
				if unknown != nil {
					p.Skip(unknown)
				}
			}
			found.report(p, m)
		}
		return err
	}
}

// The generators whose output makes a silent mistake matter.
var (
	emitter      = []string{"gen-emitter"}
	instrInfo    = []string{"gen-instr-info"}
	registerInfo = []string{"gen-register-info"}
	conventions  = []string{"gen-callingconv"}
)

func always(*tdscan.Record, string) bool { return true }

// hasOperand is a flaws.concerns for parts that are "$name".
func hasOperand(m *isa.ISA) func(*tdscan.Record, string) bool {
	return func(record *tdscan.Record, part string) bool {
		inst := m.Instruction(record)
		if inst == nil {
			return false
		}
		operands, _ := inst.Operands()
		return isa.IndexOf(operands, strings.TrimPrefix(part, "$")) >= 0
	}
}

// setsFlags is a flaws.fix for parts that are flags joined by rules.List.
func setsFlags(m *isa.ISA, value string) func([]*tdscan.Record, string) []diag.Edit {
	return func(records []*tdscan.Record, part string) []diag.Edit {
		return m.SetFlags(records, value, strings.Fields(strings.NewReplacer(",", "", " and ", " ").Replace(part))...)
	}
}

// lets writes the statements that set flags.
func lets(flags []string) string { return "`let " + strings.Join(flags, " = 1; let ") + " = 1;`" }

// meant opens a help text with the name that was probably meant: the only one left over, or the nearest.
func meant(name string, leftOver []string, all iter.Seq[string]) string {
	if len(leftOver) == 1 {
		return "did you mean $" + leftOver[0] + "? Otherwise "
	}
	if near, ok := diag.Nearest(name, slices.Values(slices.AppendSeq(slices.Clip(leftOver), all))); ok {
		return "did you mean $" + near + "? Otherwise "
	}
	return ""
}

func refused(words string) string { return "llvm-tblgen would stop: " + words }
