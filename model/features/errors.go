package features

import (
	"regexp"
	"slices"
	"strings"

	"backendlint/model"
)

// HasError is HasMessage for a whole message, which may span string literals, with "…" for the parts that vary.
// It reads all the generators, so ask only before reporting.
func (t *TableGen) HasError(message string) (bool, error) {
	return t.answers.Get("error "+message, func() (bool, error) {
		literals, err := tableGenLiterals(t.llvm)
		isMissing := func(part string) bool { return !strings.Contains(literals, part) }
		return err == nil && !slices.ContainsFunc(strings.Split(message, "…"), isMissing), err
	})
}

var adjacentLiterals = regexp.MustCompile(`"\s+"`)

// tableGenLiterals returns a text that holds every string of llvm-tblgen.
var tableGenLiterals = model.PerLLVM(func(l *model.LLVM) (string, error) {
	t := TableGenOf(l)
	if t.sources() == nil {
		return t.Program()
	}
	var text strings.Builder
	for _, path := range t.sources() {
		file, err := l.FS.Peek(path)
		if err != nil {
			return "", model.Unknownf("%s cannot be read", l.Rel(path))
		}
		for line := range strings.Lines(file.Text) {
			if strings.Contains(line, `"`) {
				text.WriteString(line)
			}
		}
	}
	return strings.ReplaceAll(adjacentLiterals.ReplaceAllString(text.String(), ""), `\"`, `"`), nil
})
