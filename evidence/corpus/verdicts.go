package corpus

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
)

const (
	verdictHeading = "rule\tbackend\tsubject\ttrees\tverdict\treason\n"

	isReal   = "real"
	isFalse  = "false"
	unjudged = "?"
)

// identity is what a finding keeps from one LLVM version to the next.
type identity struct{ rule, backend, subject string }

// verdict is one line of a verdict file.
type verdict struct {
	identity
	trees           []string
	verdict, reason string
}

func readVerdicts(path string, trees []Tree) ([]*verdict, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var verdicts []*verdict
	for i, row := range tableRows(string(text)) {
		if len(row) == 5 {
			row = append(row, "")
		}
		if len(row) != 6 || !slices.Contains([]string{isReal, isFalse, unjudged}, row[4]) {
			return nil, fmt.Errorf("%s:%d: expected six columns, the fifth being real, false or ?", path, i+2)
		}
		if row[4] != unjudged && row[5] == "" {
			return nil, fmt.Errorf("%s:%d: the verdict has no reason", path, i+2)
		}
		names, err := expandRanges(strings.Split(row[3], ","), trees)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+2, err)
		}
		verdicts = append(verdicts, &verdict{identity{row[0], row[1], row[2]}, names, row[4], row[5]})
	}
	return verdicts, nil
}

func writeVerdicts(path string, verdicts []*verdict, trees []Tree) error {
	slices.SortStableFunc(verdicts, func(a, b *verdict) int {
		return cmp.Or(cmp.Compare(a.rule, b.rule), cmp.Compare(a.backend, b.backend), cmp.Compare(a.subject, b.subject))
	})
	var text strings.Builder
	text.WriteString(verdictHeading)
	for _, v := range verdicts {
		if len(v.trees) > 0 {
			fmt.Fprintln(&text, strings.Join([]string{v.rule, v.backend, v.subject, joinRanges(v.trees, trees), v.verdict, v.reason}, "\t"))
		}
	}
	return os.WriteFile(path, []byte(text.String()), 0o666)
}
