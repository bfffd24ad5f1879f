package startup

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/arch"
	"backendlint/model/code"
	"backendlint/model/triple"
	"backendlint/rules"
)

// tripleCase is a function of Triple that does not list an architecture.
type tripleCase struct {
	pass *rules.Pass
	*arch.Arch
	listing *triple.Listing
}

// gap is why that matters, and how to close it.
type gap struct {
	level       diag.Level
	consequence string
	help        string
	because     []diag.Label
	fix         []diag.Edit
}

// gapIn returns nil when the function has no need of a case. The tree's source decides that; the
// names below only say what a function is for, and so how bad the gap is and where the case goes.
func gapIn(c tripleCase) (*gap, error) {
	switch c.listing.Name {
	case "isLittleEndian":
		return c.byteOrderGap(), nil
	case "getDefaultExceptionHandling":
		return c.exceptionGap(), nil
	case "getArchTypePrefix":
		return c.prefixGap(), nil
	case "getBigEndianArchVariant":
		return c.otherByteOrderGap(code.Bool(true)), nil
	case "getLittleEndianArchVariant":
		return c.otherByteOrderGap(code.Bool(false)), nil
	}
	if c.listing.ByName {
		return c.nameGap()
	}
	outcome, err := c.Triple.GapFor(c.listing, c.Name)
	if outcome == (triple.Gap{}) {
		return nil, err
	}
	g := &gap{level: diag.Warning, help: "add a case for " + c.Name}
	g.consequence = fmt.Sprintf("the compiler would warn: enumeration value '%s' not handled in switch", c.Name)
	if outcome.Aborts != "" {
		g.consequence = "a call would abort: " + outcome.Aborts
	}
	c.refine(g, outcome.Aborts)
	return g, nil
}

func (c tripleCase) refine(g *gap, aborts string) {
	fatal := func() {
		if aborts != "" {
			g.level, g.consequence = diag.Error, "llc would abort: "+aborts
		}
	}
	switch c.listing.Name {
	case "getArchTypeName":
		g.consequence = fmt.Sprintf("llc -march=%s would abort: %s", c.marchName(), cmp.Or(aborts, "Invalid ArchType!"))
		c.returns(g, strconv.Quote(c.Name))
	case "getDefaultFormat":
		fatal()
		g.help += " to the group of its object format"
		if c.UsesOnlyELF() {
			c.joins(g, "ELF", triple.Returning("ELF"))
		}
	case "getArchPointerBitWidth":
		fatal()
		g.help += " to the group of its pointer width"
		if bits := strconv.Itoa(c.PointerBits()); bits != "0" {
			c.joins(g, bits+"-bit", triple.Returning(bits))
		}
	case "computeDataLayout":
		g.help += " that returns its data layout"
		if c.TakesLayoutFromTriple() {
			fatal()
		} else if layouts, _ := c.Layouts(); len(layouts) == 1 {
			c.returns(g, strconv.Quote(layouts[0].Text))
		}
	case "get32BitArchVariant", "get64BitArchVariant":
		if bits := c.PointerBits(); bits != 0 && c.HasOneWidth() {
			c.variant(g, strings.Contains(c.listing.Name, strconv.Itoa(bits)))
		}
	}
}

func (c tripleCase) variant(g *gap, isAlready bool) {
	if isAlready {
		c.joins(g, "unchanged", triple.Unchanged)
	} else {
		c.joins(g, "UnknownArch", triple.NoVariant)
	}
}

func (c tripleCase) joins(g *gap, name string, group triple.Group) {
	g.help = fmt.Sprintf("add `case Triple::%s:` to the %s group", c.Name, name)
	g.fix = c.Triple.JoinGroup(c.listing, c.Name, group)
}

func (c tripleCase) returns(g *gap, value string) {
	g.help = fmt.Sprintf("add `case %s: return %s;`", c.Name, value)
	g.fix = c.Triple.AddReturn(c.listing, c.Name, value)
}

func (c tripleCase) marchName() string { return cmp.Or(c.Target.Name, c.Name) }

func (c tripleCase) nameGap() (*gap, error) {
	if c.listing.Body().Partial {
		return nil, model.Unreadable(c.listing.NameSpan, "part of "+c.listing.Name+" could not be read")
	}
	g, name := &gap{level: diag.Warning, consequence: "no name would give this architecture"}, c.Name
	switch c.listing.Name {
	case "parseArch":
		g.level, g.consequence = diag.Error, fmt.Sprintf("llc would say: unable to get target for '%s', see --version and --triple.", name)
	case "getArchTypeForLLVMName":
		name = c.marchName()
		g.consequence = fmt.Sprintf("llc -march=%s would keep the host's triple", name)
	}
	g.help = fmt.Sprintf("add `.Case(%q, Triple::%s)`", name, c.Name)
	g.fix = c.Triple.AddName(c.listing, c.Name, name)
	return g, nil
}

func (c tripleCase) byteOrderGap() *gap {
	order := c.LittleEndian()
	says := code.Agreed(c.Triple.Ask(c.Name, c.listing.Name), code.Returned)
	if c.IsBorrowed() || order.Kind != code.Int || order.Int == 0 || says.Kind != code.Int || says.Int == 1 {
		return nil
	}
	g := &gap{level: diag.Warning, consequence: "nothing would be said: the triple would claim to be big-endian"}
	g.because = []diag.Label{{Span: order.At, Text: "little-endian here"}}
	c.joins(g, "little-endian", triple.Returning("true"))
	return g
}

// otherByteOrderGap is for a function that returns early unless the byte order is the one given.
func (c tripleCase) otherByteOrderGap(littleEndian code.Value) *gap {
	if order := c.LittleEndian(); c.IsBorrowed() || order.Kind != code.Int || order.Int != littleEndian.Int {
		return nil
	}
	g := &gap{level: diag.Note, consequence: "llc never calls it; clang -EB or -EL would abort: " + c.listing.Name + ": unknown triple."}
	if g.help = "add a case for " + c.Name; c.HasOneByteOrder() {
		c.variant(g, false)
	}
	return g
}

func (c tripleCase) exceptionGap() *gap {
	if !arch.ChecksExceptionModel(c.pass.Backend) {
		return nil
	}
	model := c.AsmInfo("ExceptionsType")
	if model.Kind != code.Symbol || !model.At.Valid() {
		return nil
	}
	if says := code.Agreed(c.Triple.Ask(c.Name, c.listing.Name), code.Returned); says.Kind != code.Symbol || says.Text == model.Text {
		return nil
	}
	g := &gap{level: diag.Error, consequence: "llc with assertions would abort: MCAsmInfo and Triple disagree on default exception handling type"}
	g.because = []diag.Label{{Span: model.At, Text: "MCAsmInfo chooses " + model.Text}}
	c.joins(g, model.Text, triple.Returning(model.Text))
	return g
}

func (c tripleCase) prefixGap() *gap {
	if c.IsBorrowed() {
		return nil
	}
	g := &gap{level: diag.Note, consequence: "clang would not find the target's intrinsics from its builtins, once it has any"}
	if c.returns(g, strconv.Quote(strings.ToLower(c.pass.Backend.Name))); arch.HasIntrinsics(c.pass.Backend) {
		g.level, g.fix = diag.Warning, nil
		g.help = fmt.Sprintf("add a case for %s that returns the TargetPrefix of its intrinsics", c.Name)
	}
	return g
}
