package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fatih/color"

	"backendlint/lint/support"
	"backendlint/model/legalize"
)

const (
	supportWidth = 80
	cellWidth    = 8
)

// supportSections lists the types of each table. A construct belongs to the first that has its type.
var supportSections = [][]string{{"i1", "i8", "i16", "i32", "i64"}, {"float", "double"}, {""}}

// Support shows what becomes of each construct, and then the causes of the failures. With verbose it says why each unknown is.
func Support(table *support.Table, verbose bool, o Options) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s%s, CPU %s\n", Printable(table.Backend), Printable(prefixed(" for ", table.Arch)),
		Printable(cmp.Or(table.CPU, "(default)")))
	if table.IsGlobalISel {
		writeLegalizerRules(&out, table)
	} else {
		for _, types := range supportSections {
			o.writeSupportSection(&out, table, types)
		}
	}
	for _, cause := range table.Causes {
		out.WriteString("\n" + o.SupportCause(cause))
	}
	counts := map[legalize.Verdict]int{}
	for _, row := range table.Rows {
		if counts[row.Verdict]++; verbose && row.Verdict == legalize.Unknown && len(row.Chain) > 0 {
			fmt.Fprintf(&out, "\n%s %s", o.paint("unknown:", color.FgYellow), Printable(strings.Join(row.Chain, " > ")))
		}
	}
	fmt.Fprintf(&out, "\nOf %d constructs, %d work, %d fail and %d are unknown.\n",
		len(table.Rows), counts[legalize.Works], counts[legalize.Fails], counts[legalize.Unknown])
	return defuse(out.String())
}

// SupportCause shows one cause: its chain, its place, what it breaks, and the cure.
func (o Options) SupportCause(cause *support.Cause) string {
	title := o.paint("fails:", color.FgRed)
	if cause.Problem == legalize.Refused {
		title = o.paint("refused:", color.FgYellow)
	}
	text := fmt.Sprintf("%s %s\n  --> %s\n", title, Printable(strings.Join(cause.Chain, " > ")), Printable(o.place(cause.At)))
	if cause.CPU != "" {
		text += "  = CPU: " + Printable(cause.CPU) + "\n"
	}
	if cause.Message != "" {
		text += "  = says: " + Printable(cause.Message) + "\n"
	}
	if others := cause.Constructs[1:]; len(others) > 0 {
		const most = 5
		text += "  = also: " + strings.Join(others[:min(most, len(others))], ", ")
		if len(others) > most {
			text += fmt.Sprintf(" and %d more", len(others)-most)
		}
		text += "\n"
	}
	return text + prefixed("  = help: ", Printable(cause.Help)+map[bool]string{true: "\n"}[cause.Help != ""])
}

// writeSupportSection puts the constructs that have the same cells on one row.
func (o Options) writeSupportSection(out *strings.Builder, table *support.Table, types []string) {
	var names []string
	cells := map[string][]string{}
	for _, row := range table.Rows {
		name, irType, _ := strings.Cut(row.ID, ".")
		if column := slices.Index(types, irType); column >= 0 {
			if cells[name] == nil {
				names, cells[name] = append(names, name), make([]string, len(types))
			}
			cells[name][column] = cellOf(row)
		}
	}
	header := ""
	for _, irType := range types {
		header += fmt.Sprintf("%-*s", cellWidth, irType)
	}
	out.WriteString("\n" + prefixed("  ", strings.TrimSpace(header)+map[bool]string{true: "\n"}[types[0] != ""]))
	for len(names) > 0 {
		first := cells[names[0]]
		var alike []string
		names = slices.DeleteFunc(names, func(name string) bool {
			if slices.Equal(cells[name], first) {
				alike = append(alike, name)
			}
			return slices.Equal(cells[name], first)
		})
		out.WriteString("  ")
		for _, cell := range first {
			out.WriteString(o.paint(cell, cellColors[cell]) + strings.Repeat(" ", cellWidth-len(cell)))
		}
		writeWrapped(out, alike, 2+cellWidth*len(types))
	}
}

var cellColors = map[string]color.Attribute{
	"inst": color.FgGreen, "expand": color.FgGreen, "libcall": color.FgCyan, "FAILS": color.FgRed, support.Refused: color.FgYellow,
	"?": color.FgYellow,
}

func cellOf(row support.Row) string {
	switch row.Verdict {
	case legalize.Unknown:
		return "?"
	case legalize.Fails:
		return cmp.Or(row.Means, "FAILS")
	}
	return cmp.Or(map[string]string{"instruction": "inst", "expansion": "expand"}[row.Means], row.Means)
}

// writeWrapped ends a line that has reached a column with words, and goes on under them.
func writeWrapped(out *strings.Builder, words []string, indent int) {
	column := indent
	for _, word := range words {
		switch {
		case column > indent && column+1+len(word) > supportWidth:
			out.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		case column > indent:
			out.WriteString(" ")
			column++
		}
		out.WriteString(word)
		column += len(word)
	}
	out.WriteString("\n")
}

func writeLegalizerRules(out *strings.Builder, table *support.Table) {
	const opcodeWidth = 20
	out.WriteString("\nGlobalISel's legalizer has these rules. What they make of each type is not worked out.\n\n")
	seen := map[string]bool{}
	for _, row := range table.Rows {
		if len(row.Rules) > 0 && !seen[row.Opcode] {
			seen[row.Opcode] = true
			fmt.Fprintf(out, "  %-*s", opcodeWidth, row.Opcode)
			rules := make([]string, len(row.Rules))
			for i, rule := range row.Rules {
				rules[i] = "." + Printable(rule)
			}
			writeWrapped(out, rules, 2+opcodeWidth)
		}
	}
}

// SupportJSON is Support for programs.
func SupportJSON(table *support.Table, o Options) string {
	type construct struct {
		ID      string   `json:"id"`
		Verdict string   `json:"verdict"`
		Means   string   `json:"means,omitempty"`
		Chain   []string `json:"chain,omitempty"`
		Opcode  string   `json:"opcode,omitempty"`
		Rules   []string `json:"rules,omitempty"`
	}
	type cause struct {
		Chain      []string `json:"chain"`
		Constructs []string `json:"constructs"`
		File       string   `json:"file"`
		Line       int      `json:"line"`
		Refused    bool     `json:"refused"`
		Message    string   `json:"message,omitempty"`
		Help       string   `json:"help,omitempty"`
	}
	document := struct {
		Version    int         `json:"version"`
		Backend    string      `json:"backend"`
		Arch       string      `json:"arch"`
		CPU        string      `json:"cpu"`
		Constructs []construct `json:"constructs"`
		Causes     []cause     `json:"causes"`
	}{Version: 1, Backend: table.Backend, Arch: table.Arch, CPU: table.CPU, Causes: []cause{}}
	for _, row := range table.Rows {
		document.Constructs = append(document.Constructs, construct{row.ID, row.Verdict.String(), row.Means, row.Chain, row.Opcode, row.Rules})
	}
	for _, c := range table.Causes {
		path := filepath.ToSlash(o.Path(c.At.File.Path))
		document.Causes = append(document.Causes, cause{c.Chain, c.Constructs, path, c.At.Line(), c.Problem == legalize.Refused, c.Message,
			c.Help})
	}
	return indented(document)
}
