package machine

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/model/machine"
	"backendlint/rules"
	"backendlint/tdscan"
)

var clobberedRegister = &rules.Rule{
	ID:    "clobbered-register",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "Code that runs after register allocation overwrites a register that may hold a value",
		Finds: "A named register that is allocatable and never reserved, when it is written by the expansion of a pseudo that does not " +
			"list it in `Defs`, or by `eliminateFrameIndex`, a copy, a spill or a reload. In the prologue, one that carries an argument, " +
			"or that is callee-saved and is not saved first; in the epilogue, one that carries a result. Code that first reads the " +
			"register, as to save it, or that asks anything about it, is left alone.",
		Stage:       rules.Silent,
		Consequence: "The value that lives in the register is lost, with no message.",
		Cure:        "Reserve the register, list it in the pseudo's `Defs`, or use one that is known to be free there.",
		Example: rules.Example{
			File: registerInfoFile, Bad: "  Reserved.set(MyISA::R0);\n", Good: "  Reserved.set(MyISA::R0);\n  Reserved.set(MyISA::AT);\n",
		},
	},
	Run: onRegisters(func(p *rules.Pass, r *machine.Registers) error {
		if !r.AllocatesRegisters() || r.Doubt != nil {
			return nil // stack-pointer-not-reserved counts the doubt
		}
		check := func(hooks []*cppscan.Function, harm func(write) string) {
			for _, hook := range hooks {
				walk := r.FollowAll(hook)
				for _, w := range writesIn(r, walk) {
					if why := harm(w); why != "" && r.AllocatableClassOf(w.register) != nil && !isLookedAfter(r, walk, w) {
						reportClobber(p, hook, w, why)
					}
				}
			}
		}
		origins, err := originsOf(p.Backend)
		isFree := func(w write) bool { return r.IsReserved(w.register) == flow.No }
		check(slices.Concat(
			r.Hooks("TargetRegisterInfo", "eliminateFrameIndex"), r.Hooks("TargetInstrInfo", "copyPhysReg"),
			r.Hooks("TargetInstrInfo", "storeRegToStackSlot"), r.Hooks("TargetInstrInfo", "loadRegFromStackSlot"),
		), func(w write) string { return when(isFree(w), "which is not reserved") })
		check(r.Expanders(), func(w write) string {
			pseudos := r.Expanding(w.When)
			// One that only frame lowering builds has the prologue's free registers.
			isSelected := func(o origin) bool {
				return o.IsSelected && slices.ContainsFunc(pseudos, func(d *machine.Desc) bool { return d.Record == o.Record })
			}
			if !slices.ContainsFunc(origins, isSelected) || !isFree(w) ||
				slices.ContainsFunc(pseudos, func(d *machine.Desc) bool { return mayWrite(d, w.register) }) {
				return ""
			}
			return "which is neither reserved nor in the Defs of " + pseudos[0].Name()
		})
		check(r.Hooks("TargetFrameLowering", "emitPrologue"), func(w write) string {
			if carries(r, w.register, placesArguments) {
				return "which carries an argument"
			}
			if r.IsReserved(w.register) == flow.Yes || !r.ISAOf(w.register).IsAlwaysCalleeSaved(w.register) {
				return ""
			} else if !maySave(r, w.register) {
				return "which is callee-saved, and which nothing saves"
			}
			// LLVM has put the spills at the start of the block.
			isAhead := isInsertedAt(w.Visit, "begin") && r.FollowAll(w.Root()).First("advance", "next") == nil
			return when(isAhead, "which is callee-saved, ahead of the instruction that saves it")
		})
		check(r.Hooks("TargetFrameLowering", "emitEpilogue"), func(w write) string {
			return when(isFree(w) && carries(r, w.register, placesResults), "which carries a result")
		})
		return err
	}),
}

func when(holds bool, text string) string {
	if !holds {
		return ""
	}
	return text
}

// write is an instruction that defines a named register.
type write struct {
	*machine.Build
	register *tdscan.Record
	value    *flow.Value
}

func writesIn(r *machine.Registers, walk *machine.Walk) []write {
	var writes []write
	for _, visit := range walk.Visits {
		for _, b := range visit.Builds {
			if b.Desc == nil || b.Form != machine.BuildMI || b.Desc.NumDefs == 0 || b.Desc.Operands[0].MayBeDef {
				continue
			}
			def := b.Given(b.Lists[0], 0)
			if def == nil || def.Kind != machine.Register {
				continue
			}
			values := def.Values
			if def.Step == b.Step {
				values = def.Written
			}
			if v := values.One(); r.RecordOf(v).IsA("Register") && v.Origin() == v {
				writes = append(writes, write{b, r.RecordOf(v), v})
			}
		}
	}
	return writes
}

// isLookedAfter reports whether the walk reads the register before it writes it, or passes it to anything but a builder.
func isLookedAfter(r *machine.Registers, walk *machine.Walk, w write) bool {
	m := r.ISAOf(w.register)
	overlaps := func(v *flow.Value) bool { return r.RecordOf(v).IsA("Register") && m.Overlap(r.RecordOf(v), w.register) }
	for inner := range w.When.All() {
		if slices.ContainsFunc(inner.Values, overlaps) {
			return true
		}
	}
	for _, step := range walk.Steps {
		if step == w.Step {
			break
		}
		isCall := step.Node.Kind == cppscan.Call && !step.Entered && !step.When.Excludes(w.When) && !step.Calls("BuildMI", "addDef")
		if isCall && slices.ContainsFunc(step.Args, func(arg flow.Values) bool { return slices.ContainsFunc(arg.Flat(), overlaps) }) &&
			(!step.Calls("addReg") || !slices.ContainsFunc(writesIn(r, walk), func(other write) bool {
				return other.register == w.register && slices.Index(walk.Steps, other.Step) < slices.Index(walk.Steps, step) &&
					!other.When.Excludes(step.When)
			})) {
			return true
		}
	}
	return false
}

// mayWrite reports whether the allocator knows that a pseudo may change a register.
func mayWrite(pseudo *machine.Desc, register *tdscan.Record) bool {
	m := pseudo.ISA
	overlaps := func(other *tdscan.Record) bool { return m.Overlap(other, register) }
	return !pseudo.Is("isPseudo") || pseudo.Is("isCall") || pseudo.Is("isReturn") || pseudo.IsVariadic() ||
		slices.ContainsFunc(pseudo.Implicit("Defs"), overlaps) ||
		slices.ContainsFunc(pseudo.Operands[:pseudo.NumDefs], func(info machine.OperandInfo) bool {
			members := m.MemberRecords(info.Class)
			return len(members) == 1 && overlaps(members[0])
		})
}

// The methods of CCState that are given a convention.
const (
	placesArguments = "AnalyzeFormalArguments"
	placesResults   = "AnalyzeReturn"
)

// carries reports whether a convention that the backend uses puts values in a register.
func carries(r *machine.Registers, register *tdscan.Record, analyzer string) bool {
	m := r.ISAOf(register)
	conventions := slices.DeleteFunc(m.Own("CallingConv"),
		func(convention *tdscan.Record) bool { return !m.IsPassedTo(convention, analyzer) })
	// With several, the code may be for one of them.
	return len(conventions) > 0 && !slices.ContainsFunc(conventions, func(convention *tdscan.Record) bool {
		return !slices.ContainsFunc(isa.OrdinaryRegisters(convention), func(other *tdscan.Record) bool { return m.Overlap(other, register) })
	})
}

// maySave reports whether a hook may have a register saved that the function's own code does not change.
func maySave(r *machine.Registers, register *tdscan.Record) bool {
	m := r.ISAOf(register)
	for _, name := range []string{"determineCalleeSaves", "assignCalleeSavedSpillSlots", "spillCalleeSavedRegisters",
		"processFunctionBeforeCalleeSavedScan"} {
		for _, hook := range r.Hooks("TargetFrameLowering", name) {
			trace := flow.Walk(r.Program, hook, flow.Options{})
			if trace.Incomplete != nil || name != "determineCalleeSaves" || slices.ContainsFunc(trace.Steps, func(step *flow.Step) bool {
				return step.Calls("set", "setPhysRegUsed", "setBitsInMask") && slices.ContainsFunc(step.Arg(0), func(v *flow.Value) bool {
					return !r.RecordOf(v).IsA("Register") || m.Overlap(r.RecordOf(v), register)
				})
			}) {
				return true
			}
		}
	}
	return false
}

func reportClobber(p *rules.Pass, hook *cppscan.Function, w write, why string) {
	name, where := w.register.Name(), hook.Name
	if where == "runOnMachineFunction" {
		where = hook.Owner()
	}
	report(p, diag.Finding{
		Subject:     name,
		Members:     []string{where},
		Message:     fmt.Sprintf("%s writes %s, %s", where, name, why),
		At:          diag.Label{Span: w.value.Span()},
		Consequence: "the value that lives in " + name + " would be lost, with no message",
		Help:        "reserve or save " + name + ", or use a register that is free here",
	})
}
