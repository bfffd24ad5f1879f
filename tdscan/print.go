package tdscan

import (
	"strconv"
	"strings"
)

func printed(v value) string {
	var text strings.Builder
	v.print(&text)
	return text.String()
}

// brief is printed, cut to suit a message.
func brief(v value) string { return clip(printed(v)) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func clip(text string) string {
	const maxLength = 80
	if text = oneLine(text); len(text) > maxLength {
		return strings.ToValidUTF8(text[:maxLength], "") + "..."
	}
	return text
}

func printAll(to *strings.Builder, open, separator, closing string, values []value) {
	to.WriteString(open)
	for i, v := range values {
		if i > 0 {
			to.WriteString(separator)
		}
		v.print(to)
	}
	to.WriteString(closing)
}

func (unsetValue) print(to *strings.Builder)   { to.WriteByte('?') }
func (*unknown) print(to *strings.Builder)     { to.WriteString("<unknown>") }
func (v bitValue) print(to *strings.Builder)   { boolInt(bool(v)).print(to) }
func (v intValue) print(to *strings.Builder)   { to.WriteString(strconv.FormatInt(int64(v), 10)) }
func (r *Record) print(to *strings.Builder)    { to.WriteString(r.e.nameOf(r)) }
func (v *listValue) print(to *strings.Builder) { printAll(to, "[", ", ", "]", v.elements) }

func (v *stringValue) print(to *strings.Builder) {
	if v.isCode {
		to.WriteString("[{" + v.text + "}]")
	} else {
		to.WriteString(`"` + v.text + `"`)
	}
}

func (v *bitsValue) print(to *strings.Builder) {
	highestFirst := make([]value, v.width)
	for i := range highestFirst {
		highestFirst[i] = bitOf(v, v.width-1-i)
	}
	printAll(to, "{ ", ", ", " }", highestFirst)
}

func (v *dagValue) print(to *strings.Builder) {
	named := func(before string, part value, name string) {
		to.WriteString(before)
		part.print(to)
		if name != "" {
			to.WriteString(":$" + spelt(name))
		}
	}
	named("(", v.operator, v.name)
	separator := " "
	for i, arg := range v.args {
		named(separator, arg, v.argName(i))
		separator = ", "
	}
	to.WriteByte(')')
}

func (v *residual) print(to *strings.Builder) {
	switch {
	case v.of != nil:
		v.of.print(to)
		to.WriteString("{" + strconv.Itoa(v.index) + "}")
	case v.field != "":
		to.WriteString(v.field)
	default:
		printAll(to, v.open, v.separator, v.close, v.args)
	}
}
