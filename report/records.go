package report

import (
	"fmt"
	"strings"

	"backendlint/tdscan"
)

// RecordGaps gives one line to each reason for which a dump of the records is not whole.
func RecordGaps(set *tdscan.Set, o Options) string {
	var out strings.Builder
	for _, problem := range set.Problems() {
		fmt.Fprintf(&out, "%s: error: %s\n", o.place(problem.Span), Printable(problem.Message))
	}
	for _, unknown := range set.Unknowns() {
		if unknown.Span.Valid() {
			out.WriteString(o.place(unknown.Span) + ": ")
		}
		fmt.Fprintf(&out, "skipped: %s\n", Printable(unknown.Why))
	}
	return defuse(out.String())
}
