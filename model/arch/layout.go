package arch

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/code"
	"backendlint/model/features"
	"backendlint/model/startup"
)

// Layouts returns each data layout that the target machine may be given. There is none when the
// backend has no target machine yet.
func (a *Arch) Layouts() ([]code.Value, error) { return a.layouts() }

func (a *Arch) evaluateLayouts() ([]code.Value, error) {
	call, ok := a.baseCall()
	if !ok {
		return nil, nil
	}
	var layouts []code.Value
	unknown := code.Of(a.backend).Unclear(call.Arg(1).Span, "the data layout could not be worked out")
	outcomes := a.Evaluator().Explore(func(path *code.Path) code.Value { return path.Eval(call.Arg(1)) })
	for _, outcome := range outcomes {
		value := outcome.Value
		if outcome.Aborts != nil || slices.ContainsFunc(layouts, func(known code.Value) bool { return known.Text == value.Text }) {
			continue
		}
		if value.Kind != code.String {
			if a.Triple != nil && a.Triple.NoSources != nil && a.TakesLayoutFromTriple() {
				return nil, a.Triple.NoSources
			}
			return nil, unknown
		}
		layouts = append(layouts, value)
	}
	if outcomes == nil {
		return nil, unknown
	}
	return layouts, nil
}

func (a *Arch) baseCall() (code.Expr, bool) {
	machine := startup.MachineOf(a.backend, a.Target.Object)
	if machine == nil {
		return code.Expr{}, false
	}
	return startup.BaseCall(a.backend, machine)
}

// TakesLayoutFromTriple reports whether the target machine calls Triple::computeDataLayout.
func (a *Arch) TakesLayoutFromTriple() bool {
	call, ok := a.baseCall()
	return ok && call.Arg(1).Mentions("computeDataLayout") && len(code.Of(a.backend).Definitions("computeDataLayout")) == 0
}

// Layout returns the width and byte order on which every possible data layout agrees, and where
// the first is written. A part that is not agreed is Unknown.
func (a *Arch) Layout() (pointerBits, littleEndian code.Value) {
	layouts, _ := a.Layouts()
	var widths, orders []code.Outcome
	for _, text := range layouts {
		layout, err := features.DataLayoutOf(a.backend.LLVM).Parse(text.Text)
		if err != nil || text.Text == "" {
			return code.Value{}, code.Value{}
		}
		width, order := code.Value{Kind: code.Int, Int: int64(layout.PointerBits)}, code.Bool(!layout.BigEndian)
		width.At, order.At = layouts[0].At, layouts[0].At
		widths, orders = append(widths, code.Outcome{Value: width}), append(orders, code.Outcome{Value: order})
	}
	return code.Agreed(widths, code.Returned), code.Agreed(orders, code.Returned)
}

// PointerBits returns the width of a pointer, from the data layout or else from the integer
// types that have a register class. It is 0 when neither tells.
func (a *Arch) PointerBits() int {
	if bits, _ := a.Layout(); bits.Kind == code.Int {
		return int(bits.Int)
	}
	if widths, _ := startup.RegisterWidths(a.backend); len(widths) == 1 && len(Named(a.backend)) == 1 {
		return widths[0]
	}
	return 0
}

// LittleEndian returns the byte order, from the data layout or else from what MCAsmInfo sets.
// It is Unknown when the two disagree, since either may be the mistake.
func (a *Arch) LittleEndian() code.Value {
	_, layout := a.Layout()
	asmInfo := a.AsmInfo("IsLittleEndian")
	switch {
	case layout.Kind == code.Unknown && asmInfo.At.Valid():
		return asmInfo
	case asmInfo.Kind != code.Unknown && asmInfo.Int != layout.Int:
		return code.Value{}
	}
	return layout
}

// ClangLayouts returns the data layouts that clang's copy of the target may set, if they are all literals.
func ClangLayouts(b *model.Backend) []code.Value {
	if !b.IsInCheckout() {
		return nil
	}
	var layouts []code.Value
	for _, extension := range []string{".h", ".cpp"} {
		file, err := code.LLVMFile(b.LLVM, b.LLVM.ProjectFile(model.Clang, "lib/Basic/Targets/"+b.Name+extension))
		if err != nil {
			continue
		}
		for _, function := range code.Among(b.LLVM, file).FunctionsUsing("resetDataLayout") {
			for call := range function.Body().OfKind(cppscan.Call) {
				if call.Ident() != "resetDataLayout" {
					continue
				}
				if call.Child(1).Kind != cppscan.String {
					return nil
				}
				layouts = append(layouts, code.Value{Kind: code.String, Text: string(call.Child(1).Text), At: call.Child(1).Span})
			}
		}
	}
	return layouts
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
		return order.Kind == code.Unknown || order.Int != a.LittleEndian().Int
	})
}
