package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/lint/show"
	"backendlint/model"
	"backendlint/tdscan"
)

// Hover describes, in Markdown, the records that one word stands for.
func Hover(b *model.Backend, records []*tdscan.Record) string {
	const shown = 20
	if record := records[0]; len(records) == 1 && (record.IsA("Instruction") || record.IsA("Register")) {
		if card, err := (show.Reader{Backend: b, Path: filepath.Base}).Card(record.Name()); err == nil {
			return fenced("text", Card(card))
		}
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

func declaration(record *tdscan.Record) string {
	classes := slices.Clone(record.Superclasses())
	slices.Reverse(classes)
	return Printable("def " + record.Name() + prefixed(" : ", strings.Join(classes, ", ")))
}
