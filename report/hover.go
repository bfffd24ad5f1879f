package report

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/model"
	"backendlint/tdscan"
)

// Hover describes, in Markdown, the records that one word stands for.
func Hover(b *model.Backend, records []*tdscan.Record) string {
	const shown = 20
	if len(records) == 1 {
		return fenced("text", card(b, records[0]))
	}
	var lines []string
	for _, record := range records[:min(len(records), shown)] {
		lines = append(lines, declaration(record))
	}
	if len(records) > shown {
		lines = append(lines, fmt.Sprintf("// and %d more", len(records)-shown))
	}
	return fenced("tablegen", strings.Join(lines, "\n"))
}

func card(_ *model.Backend, record *tdscan.Record) string { return declaration(record) }

func declaration(record *tdscan.Record) string {
	classes := slices.Clone(record.Superclasses())
	slices.Reverse(classes)
	return Printable("def " + record.Name() + prefixed(" : ", strings.Join(classes, ", ")))
}
