package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint"
)

// Text shows each finding with its source lines, in rustc's style.
func Text(outcome *lint.Outcome, o Options) string {
	var out strings.Builder
	for _, finding := range outcome.Findings() {
		o.writeFinding(&out, finding)
	}
	return defuse(out.String())
}

// Concise gives each finding one line, in the form that editors know from compilers.
func Concise(outcome *lint.Outcome, o Options) string { return Lines(outcome.Findings(), o) }

// Lines is Concise for a list of findings.
func Lines(findings []diag.Finding, o Options) string {
	var out strings.Builder
	for _, finding := range findings {
		fmt.Fprintf(&out, "%s: %s\n", o.place(finding.At.Span), o.headline(finding))
	}
	return defuse(out.String())
}

func (o Options) headline(f diag.Finding) string {
	return o.paint(fmt.Sprintf("%s[%s]", f.Level, f.Rule), levelColors[f.Level], color.Bold) +
		o.paint(": "+Printable(f.Message), color.Bold)
}

// help returns what to change, and says so when --fix would do it.
func help(f diag.Finding) string {
	switch {
	case len(f.Fix) == 0:
		return f.Help
	case f.Help == "" || strings.Contains(f.Help, "\n"):
		return strings.TrimSpace(strings.TrimRight(f.Help, "\n") + "\n(--fix does this)")
	}
	return f.Help + " (--fix does)"
}

// Finding shows one finding as Text does.
func (o Options) Finding(f diag.Finding) string {
	var out strings.Builder
	o.writeFinding(&out, f)
	return defuse(strings.TrimSuffix(out.String(), "\n"))
}

func (o Options) writeFinding(out *strings.Builder, f diag.Finding) {
	related := validLabels(f.Related)
	lastLine := f.At.Span.Line()
	for _, label := range related {
		lastLine = max(lastLine, label.Span.Line())
	}
	pad := strings.Repeat(" ", len(strconv.Itoa(lastLine)))
	frame := func(text string) string { return o.paint(text, color.FgBlue, color.Bold) }
	writeLabel := func(label diag.Label, mark string, tint color.Attribute) {
		line, offset, width := excerpt(label.Span)
		underline := strings.TrimSpace(strings.Repeat(mark, width) + " " + Printable(label.Text))
		fmt.Fprintln(out, strings.TrimRight(frame(fmt.Sprintf("%*d |", len(pad), label.Span.Line()))+" "+line, " "))
		fmt.Fprintf(out, "%s %s %s%s\n", pad, frame("|"), strings.Repeat(" ", offset), o.paint(underline, tint, color.Bold))
	}
	writeNote := func(title, text string) {
		lead := frame("=") + " " + o.paint(title, color.Bold)
		for line := range strings.Lines(text) {
			fmt.Fprintf(out, "%s %s%s\n", pad, lead, Printable(strings.TrimRight(line, "\r\n")))
			lead = strings.Repeat(" ", len("= ")+len(title))
		}
	}

	fmt.Fprintln(out, o.headline(f))
	fmt.Fprintf(out, "%s%s %s\n%s %s\n", pad, frame("-->"), o.place(f.At.Span), pad, frame("|"))
	writeLabel(f.At, "^", levelColors[f.Level])
	for _, label := range related {
		fmt.Fprintf(out, "%s %s\n%s%s %s\n", pad, frame("|"), pad, frame(":::"), o.place(label.Span))
		writeLabel(label, "-", color.FgBlue)
	}
	writeNote("", f.Consequence)
	writeNote("help: ", help(f))
	out.WriteByte('\n')
}

func validLabels(labels []diag.Label) []diag.Label {
	var valid []diag.Label
	for _, label := range labels {
		if label.Span.Valid() {
			valid = append(valid, label)
		}
	}
	return valid
}

// excerpt returns the first line of span as it is shown, and the columns that the span fills there.
// A long line is cut down to the span and its surroundings.
func excerpt(span source.Span) (line string, offset, width int) {
	const longest, context, ellipsis = 160, 40, "..."
	shown := func(text string) []rune { return []rune(Printable(strings.ReplaceAll(text, "\t", "    "))) }
	first, second, third := splitLine(span)
	before, marked, after := shown(first), shown(second), shown(third)
	opening, closing := "", ""
	if len(before)+len(marked)+len(after) > longest {
		if len(before) > context {
			before, opening = before[len(before)-context:], ellipsis
		}
		if len(marked) > longest-2*context {
			marked, after, closing = marked[:longest-2*context], nil, ellipsis
		}
		if len(after) > context {
			after, closing = after[:context], ellipsis
		}
	}
	opening += string(before)
	return opening + string(marked) + string(after) + closing, uniseg.StringWidth(opening), max(uniseg.StringWidth(string(marked)), 1)
}
