package encoding

import (
	"fmt"
	"strings"
)

// Picture draws encodings one above the other, a character for each bit, and points at the marked bits:
//
//	      31       23       15       7
//	ADDI  00010001 aaaabbbb cccccccc cccccccc  a=rd b=rs c=imm
//	      ^^^^^^^^
func Picture(marked Bits, encodings ...*Encoding) string {
	length, margin := marked.Len(), 0
	for _, e := range encodings {
		length, margin = max(length, e.Length(), e.Significant().Len()), max(margin, len(e.Name()))
	}
	var out strings.Builder
	row := func(label string, symbol func(position int) byte, legend string) {
		line := fmt.Appendf(nil, "%-*s  ", margin, label)
		for position := length - 1; position >= 0; position-- {
			if line = append(line, symbol(position)); position%8 == 0 {
				line = append(line, ' ')
			}
		}
		out.WriteString(strings.TrimRight(string(line)+legend, " ") + "\n")
	}
	row("", func(position int) byte {
		top := min(position|7, length-1)
		return fmt.Sprintf("%-8d", top)[top-position]
	}, "")
	for _, e := range encodings {
		var legend strings.Builder
		for i := len(e.Fields) - 1; i >= 0; i-- {
			fmt.Fprintf(&legend, " %c=%s", e.letter(i), e.Fields[i].Name)
		}
		row(e.Name(), e.symbol, legend.String())
	}
	if !marked.IsEmpty() {
		row("", func(position int) byte { return map[bool]byte{true: '^', false: ' '}[marked.Has(position)] }, "")
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func (e *Encoding) letter(field int) byte {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return letters[(len(e.Fields)-1-field)%len(letters)]
}

func (e *Encoding) symbol(position int) byte {
	switch {
	case position >= e.Width:
		return ' '
	case e.Value.Has(position):
		return '1'
	case e.Mask.Has(position):
		return '0'
	}
	for i, field := range e.Fields {
		if field.Mask.Has(position) {
			return e.letter(i)
		}
	}
	return '?'
}
