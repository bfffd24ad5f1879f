package tablegen

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

var linkRegisterNotClobbered = &rules.Rule{
	ID:    "link-register-not-clobbered",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A call does not clobber the link register",
		Finds: "A selected call whose `Defs` lack the return address register of `Init…MCRegisterInfo`, when that register is " +
			"callee-saved and so survives the call's mask. Where none of the calls defines it, a backend is let pass " +
			"whose frame lowering saves the register, or whose return address goes on the stack.",
		Stage:       rules.Silent,
		Consequence: "The caller never saves its own return address, so it returns to itself.",
		Cure:        "Add the register to the call's `Defs`.",
		Example: rules.Example{
			File: instructionsFile,
			Bad:  "let isCall = 1, Uses = [SP] in {",
			Good: "let isCall = 1, Defs = [LR], Uses = [SP] in {",
		},
	},
	Run: records.Check(instrInfo, func(m *isa.ISA, found *records.Findings) error {
		found.Concerns = records.Always
		calls := slices.DeleteFunc(slices.Clone(m.Instructions()), func(inst *td.Instruction) bool {
			return m.ControlOf(inst) != isa.Call || !isa.IsClear(inst.Record, "isReturn") || !isa.IsClear(inst.Record, "isTerminator")
		})
		link := m.LinkRegister()
		if len(calls) == 0 || link == nil {
			return nil
		}
		wrong := slices.DeleteFunc(slices.Clone(calls), func(call *td.Instruction) bool {
			return mayDefine(m, call, link) || hasOwnLink(m, call)
		})
		if len(wrong) == 0 || !isAlwaysCalleeSaved(m, link) ||
			len(wrong) == len(calls) && (isPlaceholder(m, link, calls) || savesByHand(m, link)) {
			return nil
		}
		for _, call := range wrong {
			found.Add(call.Record, link.Name(), diag.Finding{
				Message:     "the call " + call.Name() + " does not have the link register " + link.Name() + " in its Defs",
				At:          diag.Label{Span: m.FlagPlace(call.Record, "Defs")},
				Consequence: "llc would silently never save " + link.Name() + ", so a function that calls would return to itself",
				Help:        "add " + link.Name() + " to its Defs",
			})
		}
		return nil
	}),
}

func mayDefine(m *isa.ISA, inst *td.Instruction, register *tdscan.Record) bool {
	defs, state := inst.Defs("Defs")
	operands, known := inst.Operands()
	return state != tdscan.Present || !known || len(operands) > 0 && operands[0].IsOut ||
		slices.ContainsFunc(defs, func(def *tdscan.Record) bool { return m.Overlap(def, register) })
}

// hasOwnLink reports whether a call writes another callee-saved register, as that of a second ABI does.
func hasOwnLink(m *isa.ISA, call *td.Instruction) bool {
	defs, _ := call.Defs("Defs")
	uses, _ := call.Defs("Uses")
	return slices.ContainsFunc(m.Own("CalleeSavedRegs"), func(list *tdscan.Record) bool {
		return slices.ContainsFunc(m.MemberRecords(list), func(r *tdscan.Record) bool {
			return slices.Contains(defs, r) && !slices.Contains(uses, r)
		})
	})
}

// isAlwaysCalleeSaved reports whether an ordinary call's mask preserves a register.
func isAlwaysCalleeSaved(m *isa.ISA, register *tdscan.Record) bool {
	lists := m.Own("CalleeSavedRegs")
	if usual := m.UsualCalleeSaved(); usual != nil {
		lists = []*tdscan.Record{usual}
	}
	saving := 0
	for _, list := range lists {
		members := m.MemberRecords(list)
		if slices.ContainsFunc(members, func(member *tdscan.Record) bool { return m.Overlap(member, register) }) {
			saving++
		} else if len(members) > 0 {
			return false
		}
	}
	return saving > 0
}

// isPlaceholder reports whether the return address goes on the stack, or the register plainly has another job.
// LLVM wants some register even from a machine that has none for it.
func isPlaceholder(m *isa.ISA, link *tdscan.Record, calls []*td.Instruction) bool {
	pushes := func(call *td.Instruction) bool {
		defs, _ := call.Defs("Defs")
		uses, _ := call.Defs("Uses")
		return call.Is("mayStore") || slices.Contains(uses, link) || slices.ContainsFunc(defs, func(r *tdscan.Record) bool {
			return slices.Contains(uses, r)
		})
	}
	pops := func(inst *td.Instruction) bool { return inst.Is("isReturn") && inst.Is("mayLoad") }
	if slices.ContainsFunc(calls, pushes) || slices.ContainsFunc(m.Instructions(), pops) {
		return true
	}
	p := cxx.Of(m.Backend)
	if len(slices.Collect(p.Uses(link.Name()))) == 1 { // a real one is also given to <T>GenRegisterInfo, reserved or saved
		return true
	}
	for _, hook := range p.Definitions("getFrameRegister") {
		if slices.ContainsFunc(flow.Walk(p, hook, flow.Options{Enter: flow.Small}).Result, func(v *flow.Value) bool {
			return v.Text == link.Name()
		}) {
			return true
		}
	}
	// The locals start past the return address.
	for _, class := range p.Subclasses("TargetFrameLowering") {
		for _, constructor := range class.Methods(class.Name) {
			for _, base := range constructor.Initializers {
				if args := base.Args(); p.Constructs(base).Is("TargetFrameLowering") && len(args) > 2 {
					if offset, known := flow.Eval(p, args[2], flow.Options{}).Int(); offset != 0 || !known {
						return true
					}
				}
			}
		}
	}
	return false
}

// savesByHand reports whether the frame lowering may save a register even without a frame pointer.
func savesByHand(m *isa.ISA, register *tdscan.Record) bool {
	p := cxx.Of(m.Backend)
	isRegister := func(v *flow.Value) bool { return v.Text == register.Name() || v.IsResultOf("getRARegister") }
	options := flow.Options{Enter: flow.Small,
		Given: func(step *flow.Step) (flow.Values, bool) { return flow.Bool(false), step.Calls("hasFP") }}
	for _, hook := range slices.Concat(p.Definitions("determineCalleeSaves"), p.Definitions("emitPrologue")) {
		for _, step := range flow.Walk(p, hook, options).Steps {
			if step.Node.Kind == cppscan.Call && slices.Concat(step.Args...).DependsOn(isRegister) {
				return true
			}
		}
	}
	return false
}
