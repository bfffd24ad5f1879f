package arch

import (
	"slices"

	"backendlint/model/cxx"
	"backendlint/model/features"
	"backendlint/model/flow"
	"backendlint/model/startup"
)

// layoutArgument is the position of the data layout among the arguments of LLVM's constructor.
const layoutArgument = 1

func (a *Arch) traceLayouts() ([]*flow.Step, error) {
	machine := startup.MachineOf(a.backend, a.Target.Object)
	if machine == nil {
		return nil, nil
	}
	return startup.BaseArgument(a.backend, machine, layoutArgument, a.Given())
}

// Layouts returns each data layout that the target machine may be given. There is none when the
// backend has no target machine yet.
func (a *Arch) Layouts() (flow.Values, error) {
	calls, err := a.layouts()
	var layouts flow.Values
	for _, call := range calls {
		for _, layout := range call.Arg(layoutArgument) {
			switch {
			case layout.Kind != flow.String && a.Triple != nil && a.Triple.NoSources != nil && a.TakesLayoutFromTriple():
				return nil, a.Triple.NoSources
			case layout.Kind != flow.String:
				return nil, call.Frame.Program.Unclear(call.Node.Child(layoutArgument+1).Span, "the data layout could not be worked out")
			case !layouts.Has(layout):
				layouts = append(layouts, layout)
			}
		}
	}
	return layouts, err
}

// TakesLayoutFromTriple reports whether the backend calls Triple::computeDataLayout.
func (a *Arch) TakesLayoutFromTriple() bool {
	return len(cxx.Of(a.backend).CallsOf("Triple::computeDataLayout")) > 0
}

// Layout returns the width and byte order on which every possible data layout agrees, each placed
// where the first is written. A part that is not agreed is Opaque.
func (a *Arch) Layout() (pointerBits, littleEndian *flow.Value) { return a.layout() }

func (a *Arch) agreedLayout() (pointerBits, littleEndian *flow.Value) {
	layouts, _ := a.Layouts()
	var widths, orders flow.Values
	for _, text := range layouts {
		layout, err := features.DataLayoutOf(a.backend.LLVM).Parse(text.Text)
		if err != nil || text.Text == "" {
			return &flow.Value{}, &flow.Value{}
		}
		width, order := flow.Number(int64(layout.PointerBits))[0], flow.Bool(!layout.BigEndian)[0]
		if width.Node, order.Node = layouts[0].Node, layouts[0].Node; !widths.Has(width) {
			widths = append(widths, width)
		}
		if !orders.Has(order) {
			orders = append(orders, order)
		}
	}
	return widths.One(), orders.One()
}

// PointerBits returns the width of a pointer, from the data layout or else from the integer
// types that have a register class. It is 0 when neither tells.
func (a *Arch) PointerBits() int {
	if bits, _ := a.Layout(); bits.Kind == flow.Int {
		return int(bits.Int)
	}
	if widths, _ := startup.RegisterWidths(a.backend); len(widths) == 1 && len(Named(a.backend)) == 1 {
		return widths[0]
	}
	return 0
}

// LittleEndian returns the byte order, from the data layout or else from what MCAsmInfo sets.
// It is Unknown when the two disagree, since either may be the mistake.
func (a *Arch) LittleEndian() *flow.Value {
	_, layout := a.Layout()
	asmInfo := a.AsmInfo("IsLittleEndian")
	switch {
	case layout.Kind == flow.Opaque && asmInfo.Span().Valid():
		return asmInfo
	case asmInfo.Kind != flow.Opaque && asmInfo.Int != layout.Int:
		return &flow.Value{}
	}
	return layout
}

// HasOneWidth reports whether the backend has no second architecture that could be this one's
// variant of another width.
func (a *Arch) HasOneWidth() bool {
	return !slices.ContainsFunc(Named(a.backend), func(other *Arch) bool { return other.PointerBits() != a.PointerBits() })
}

// HasOneByteOrder is HasOneWidth for the byte order.
func (a *Arch) HasOneByteOrder() bool {
	return !slices.ContainsFunc(Named(a.backend), func(other *Arch) bool {
		order := other.LittleEndian()
		return order.Kind == flow.Opaque || order.Int != a.LittleEndian().Int
	})
}
