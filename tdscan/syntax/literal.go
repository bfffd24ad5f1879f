package syntax

import (
	"strconv"
	"strings"
)

// Int returns the value of an Int, and the number of its digits if it is binary.
func (n Node) Int() (value int64, binaryDigits int) {
	text := n.Text()
	value, _ = parseInt(text)
	if n.Has(Negated) {
		value = -value
	}
	if strings.HasPrefix(text, "0b") {
		binaryDigits = len(text) - 2
	}
	return value, binaryDigits
}

func parseInt(text string) (int64, error) {
	base := 10
	switch {
	case text[0] == '-':
		return strconv.ParseInt(text, 10, 64)
	case text[0] == '+':
		text = text[1:]
	case strings.HasPrefix(text, "0x"):
		text, base = text[2:], 16
	case strings.HasPrefix(text, "0b"):
		text, base = text[2:], 2
	}
	value, err := strconv.ParseUint(text, base, 64)
	return int64(value), err //nolint:gosec // TableGen's integers wrap
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\t`, "\t", `\n`, "\n")

// Content returns what a String, Strings, Code or VarName stands for.
func (n Node) Content() string {
	text := n.Text()
	switch n.Kind() {
	case Code:
		return text[2 : len(text)-2]
	case VarName:
		return text[1:]
	case Strings:
		var joined strings.Builder
		for part := range n.Children() {
			joined.WriteString(part.Content())
		}
		return joined.String()
	}
	return unquote(text)
}

func unquote(text string) string {
	text = text[1 : len(text)-1]
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	return unescaper.Replace(text)
}
