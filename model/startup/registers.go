package startup

import (
	"slices"
	"strconv"
	"strings"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/code"
)

// The two steps by which a TargetLowering learns which types are legal.
const (
	AddRegisterClass  = "addRegisterClass"
	ComputeProperties = "computeRegisterProperties"
)

// Lowerings returns the backend's most derived subclasses of TargetLowering.
func Lowerings(b *model.Backend) []*cppscan.Class {
	return code.Of(b).Leaves(code.Of(b).Subclasses("TargetLowering"))
}

// RegisterSetup is how a TargetLowering's constructor sets its register classes up.
type RegisterSetup struct {
	Constructor *cppscan.Function
	Adds        bool
	Computes    bool
	// AddsInTime says that some class is added before the last computeRegisterProperties.
	AddsInTime bool
	// Late holds the calls of addRegisterClass that come after the last computeRegisterProperties.
	Late []code.Expr
	// LastAdd is set when there is no computeRegisterProperties.
	LastAdd code.Expr
}

// RegisterSetupOf follows the constructor. A class that has none yet gives the zero value.
func RegisterSetupOf(b *model.Backend, lowering *cppscan.Class) (RegisterSetup, error) {
	c := code.Of(b)
	constructors := c.Constructors(lowering.Name)
	if len(constructors) == 0 {
		return RegisterSetup{}, nil
	}
	setup := RegisterSetup{Constructor: constructors[0]}
	if isPlainlyInOrder(setup.Constructor) {
		setup.Adds, setup.Computes = true, true
		return setup, nil
	}
	trace := c.Trace(setup.Constructor, nil)
	for call := range trace.Calls(AddRegisterClass, ComputeProperties) {
		if call.Ident() == ComputeProperties {
			setup.AddsInTime, setup.Computes, setup.Late = setup.Adds, true, nil
			continue
		}
		setup.Adds, setup.LastAdd = true, call
		if setup.Computes {
			setup.Late = append(setup.Late, call)
		}
	}
	if setup.Adds && setup.Computes && setup.Late == nil {
		return setup, nil
	}
	if trace.Incomplete != nil {
		return setup, trace.Incomplete
	}
	for _, step := range []string{AddRegisterClass, ComputeProperties} {
		for _, user := range c.FunctionsUsing(step) {
			isSiblings := !slices.Contains(c.Lineage(lowering.Name), user.Owner()) && slices.Contains(c.Lineage(user.Owner()), "TargetLowering")
			if !isSiblings && !slices.ContainsFunc(trace.Steps, func(s code.Expr) bool { return s.Frame.Function == user }) {
				return setup, c.Unclear(user.NameSpan, step+" is also called outside the constructor")
			}
		}
	}
	return setup, c.Damaged()
}

// isPlainlyInOrder spares the parse of a constructor that may be thousands of lines long.
func isPlainlyInOrder(constructor *cppscan.Function) bool {
	last := func(word string) (offset int) {
		for use := range constructor.File.Uses(word) {
			if constructor.BodySpan.Contains(use) {
				offset = use.Start
			}
		}
		return offset
	}
	lastAdd := last(AddRegisterClass)
	return lastAdd > 0 && lastAdd < last(ComputeProperties)
}

// RegisterWidths returns the widths of the integer types that are given a register class.
// It is not complete when some type is not written out at the call.
func RegisterWidths(b *model.Backend) (widths []int, complete bool) {
	complete = true
	for file, use := range code.Of(b).Uses(AddRegisterClass) {
		args := file.MacroArgs(use)
		if len(args) != 2 || cppscan.Spell(args[0].Text()).Scope() != "MVT" {
			complete = false
			continue
		}
		digits, isInteger := strings.CutPrefix(cppscan.Spell(args[0].Text()).Base(), "i")
		if width, err := strconv.Atoi(digits); isInteger && err == nil && width > 1 && !slices.Contains(widths, width) {
			widths = append(widths, width)
		}
	}
	slices.Sort(widths)
	return widths, complete
}
