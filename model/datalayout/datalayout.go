// Package datalayout reads data layout strings as LLVM's parser does.
package datalayout

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Dialect is what one LLVM's parser takes.
type Dialect struct {
	// Strict is the parser that refuses S0, trailing characters and surplus fields.
	Strict bool
	// Specifiers, Manglings and PointerFlags hold the letters that may start a specification, follow `m:` and follow `p`.
	Specifiers, Manglings, PointerFlags string
	// Letters holds every letter that the parser's source tests for. A fork may have given one a meaning.
	Letters string

	NamedAddressSpaces    bool // p1(rom):16:8
	ElementAlignedVectors bool // ve
	ByteAlignedI8         bool // i8:32 is refused
	IndexWithinPointer    bool // an index wider than its pointer is refused
}

// Lenient takes what any LLVM takes.
var Lenient = Dialect{
	Specifiers: "eEpivfanSAmsPFG", Manglings: "eomwxal", PointerFlags: "euzo", NamedAddressSpaces: true, ElementAlignedVectors: true,
}

// Layout is a parsed data layout, with LLVM's defaults. Sizes and alignments are in bits.
type Layout struct {
	BigEndian bool
	// PointerBits and PointerAlign are those of address space 0.
	PointerBits, PointerAlign int
	// StackSpace is the address space of an alloca.
	StackSpace int

	aligns map[scalar]int
}

type scalar struct {
	kind byte // 'i' or 'f'
	bits int
}

// IntAlign returns the ABI alignment of an integer: that of the next wider one listed, or else of the widest.
func (l Layout) IntAlign(width int) int {
	var listed []int
	for s := range l.aligns {
		if s.kind == 'i' {
			listed = append(listed, s.bits)
		}
	}
	slices.Sort(listed)
	i, _ := slices.BinarySearch(listed, width)
	return l.aligns[scalar{'i', listed[min(i, len(listed)-1)]}]
}

// FloatAlign returns the ABI alignment of a floating-point type, or 0 if the layout does not list it.
func (l Layout) FloatAlign(width int) int { return l.aligns[scalar{'f', width}] }

// SpecError is a specification that LLVM refuses.
type SpecError struct {
	Spec   string
	Offset int // of Spec in the layout
	Why    string
	// Unsure says that the fault is a letter which we do not know, and which this LLVM's parser may.
	Unsure bool
}

func (e *SpecError) Error() string { return fmt.Sprintf("%q %s", e.Spec, e.Why) }

// Parse returns the layout, or its first fault.
func (d Dialect) Parse(text string) (Layout, *SpecError) {
	p := parser{Dialect: d, layout: Layout{PointerBits: 64, PointerAlign: 64, aligns: map[scalar]int{
		{'i', 8}: 8, {'i', 16}: 16, {'i', 32}: 32, {'i', 64}: 32, {'f', 16}: 16, {'f', 32}: 32, {'f', 64}: 64, {'f', 128}: 128,
	}}}
	offset := 0
	for spec := range strings.SplitSeq(text, "-") {
		switch {
		case text == "":
		case spec == "":
			return p.layout, &SpecError{Spec: "-", Offset: min(offset, len(text)-1), Why: "has no specification on one side"}
		default:
			if why := p.specification(spec); why != "" {
				return p.layout, &SpecError{Spec: spec, Offset: offset, Why: why, Unsure: p.unsure}
			}
		}
		offset += len(spec) + 1
	}
	return p.layout, nil
}

// parser's methods return why a piece is refused, or "".
type parser struct {
	Dialect
	layout Layout
	names  []string // of address spaces
	unsure bool
}

func (p *parser) specification(spec string) string {
	letter, fields := spec[0], strings.Split(spec[1:], ":")
	switch {
	case spec == "ve" && p.ElementAlignedVectors:
		return ""
	case !strings.Contains(p.Specifiers, spec[:1]):
		return p.unknownLetter(letter, Lenient.Specifiers+Lenient.Manglings+p.PointerFlags, "starts with no specifier that this LLVM knows")
	case letter == 'n' && fields[0] == "i":
		return cmp.Or(refuseIf(len(fields) == 1, "lists no address space"), p.sizes(fields[1:]))
	case !p.Strict && strings.IndexByte("SFPAG", letter) >= 0:
		fields = fields[:1] // the old parser does not look at the rest
	}
	rest := strings.Join(fields, ":")
	switch letter {
	case 'e', 'E':
		p.layout.BigEndian = letter == 'E'
		return refuseIf(p.Strict && rest != "", "runs on after the byte order: a - is missing")
	case 'm':
		if len(spec) != len("m:e") || spec[1] != ':' {
			return "is not of the form m:<letter>"
		}
		if !strings.Contains(p.Manglings, spec[2:]) {
			return p.unknownLetter(spec[2], Lenient.Specifiers+Lenient.Manglings+p.PointerFlags, "names no mangling that this LLVM knows")
		}
	case 'p':
		return p.pointer(fields)
	case 'i', 'f', 'v', 'a':
		return p.primitive(letter, fields)
	case 'n':
		return p.sizes(fields)
	case 'S':
		return p.alignment(rest, !p.Strict)
	case 'F':
		if !strings.HasPrefix(rest, "i") && !strings.HasPrefix(rest, "n") {
			return "is not of the form Fi<alignment> or Fn<alignment>"
		}
		return p.alignment(rest[1:], !p.Strict)
	case 'P', 'A', 'G':
		space, ok := number(rest)
		if letter == 'A' {
			p.layout.StackSpace = space
		}
		return refuseIf(!ok, "names no address space")
	}
	return ""
}

// unknownLetter is unsure if the parser tests for the letter, and upstream's other uses do not explain that.
func (p *parser) unknownLetter(letter byte, explained, why string) string {
	p.unsure = strings.IndexByte(p.Letters, letter) >= 0 && strings.IndexByte(explained, letter) < 0
	return why
}

func (p *parser) pointer(fields []string) string {
	if len(fields) < 3 {
		return "needs a size and an alignment"
	}
	space, why := p.addressSpace(fields[0])
	why = cmp.Or(why, refuseIf(p.Strict && len(fields) > 5, "has too many fields"),
		p.sizes(fields[1:2]), p.alignments(fields[2:min(len(fields), 4)], false))
	size, _ := number(fields[1])
	if len(fields) > 4 {
		index, _ := number(fields[4])
		why = cmp.Or(why, p.sizes(fields[4:5]), refuseIf(p.IndexWithinPointer && index > size, "has an index that is wider than the pointer"))
	}
	if why == "" && space == 0 {
		p.layout.PointerBits = size
		p.layout.PointerAlign, _ = number(fields[2])
	}
	return why
}

// addressSpace reads the flags, the number and the name that may follow a p.
func (p *parser) addressSpace(field string) (space int, why string) {
	rest := strings.TrimLeft(field, p.PointerFlags)
	flags := field[:len(field)-len(rest)]
	digits, name, named := strings.Cut(rest, "(")
	space, ok := number(cmp.Or(digits, "0"))
	name, closed := strings.CutSuffix(name, ")")
	switch {
	case !ok:
		// Forks with capabilities write pf200, so a specifier's letter is not explained here.
		return 0, p.unknownLetter(digits[0], "", "names no address space")
	case named && !p.NamedAddressSpaces:
		return 0, "names its address space, which this LLVM does not allow"
	case named && (!closed || name == "" || slices.Contains(append(p.names, "P", "G", "A"), name)):
		return 0, "needs a name in parentheses that no other address space has"
	case space == 0 && strings.ContainsAny(flags, "eu"):
		return 0, "makes address space 0 unstable or external"
	case strings.Count(flags, "z")+strings.Count(flags, "o") > 1:
		return 0, "has two flags for the null pointer"
	}
	p.names = append(p.names, name)
	return space, ""
}

func (p *parser) primitive(letter byte, fields []string) string {
	size, ok := number(cmp.Or(fields[0], "0"))
	switch {
	case !ok || size == 0 && letter != 'a' && p.Strict:
		return "has no size"
	case size != 0 && letter == 'a':
		return "gives aggregates a size"
	case len(fields) == 1:
		return "has no alignment"
	case len(fields) > 3 && p.Strict:
		return "has too many fields"
	}
	abi, _ := number(fields[1])
	p.layout.aligns[scalar{letter, size}] = abi
	return cmp.Or(p.alignments(fields[1:min(len(fields), 3)], letter == 'a'),
		refuseIf(p.ByteAlignedI8 && letter == 'i' && size == 8 && abi != 8, "is refused: i8 must be 8-bit aligned"))
}

func (p *parser) sizes(fields []string) string {
	for _, field := range fields {
		if size, _ := number(field); size == 0 {
			return fmt.Sprintf("has %q where a number above 0 belongs", field)
		}
	}
	return ""
}

// alignments takes the ABI alignment and, if there is one, the preferred alignment.
func (p *parser) alignments(fields []string, mayBeZero bool) string {
	last := fields[len(fields)-1]
	abi, _ := number(fields[0])
	preferred, _ := number(last)
	return cmp.Or(p.alignment(fields[0], mayBeZero), p.alignment(last, !p.Strict || mayBeZero && len(fields) == 1),
		refuseIf(max(preferred, 8) < abi, "prefers an alignment below its ABI alignment"))
}

func (p *parser) alignment(field string, mayBeZero bool) string {
	switch alignment, ok := number(field); {
	case !ok:
		return fmt.Sprintf("has %q where a number belongs", field)
	case alignment == 0:
		return refuseIf(!mayBeZero, "aligns to 0 bits")
	case alignment%8 != 0 || bits.OnesCount(uint(alignment)) != 1:
		return fmt.Sprintf("aligns to %d bits, which is no power of two of bytes", alignment)
	default:
		return refuseIf(p.Strict && alignment >= 1<<16, "has an alignment that does not fit in 16 bits")
	}
}

func refuseIf(refused bool, why string) string {
	if refused {
		return why
	}
	return ""
}

func number(field string) (int, bool) {
	value, err := strconv.ParseUint(field, 10, 24)
	if err != nil {
		return 0, false
	}
	return int(value), true
}
