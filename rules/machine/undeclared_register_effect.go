package machine

import (
	"fmt"
	"maps"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/model/machine"
	"backendlint/model/patterns"
	"backendlint/model/startup"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/tdscan"
)

var undeclaredRegisterEffect = &rules.Rule{
	ID:    "undeclared-register-effect",
	Level: diag.Error,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A call, a return or a compare does not tell LLVM which registers it uses or changes",
		Finds: "A `LowerCall` that adds no register mask, when no call instruction lists an argument's register in `Defs`, or whose mask " +
			"comes from a `getCallPreservedMask` that is not overridden. A `LowerCall` or `LowerReturn` that copies values to registers " +
			"and never lists them, when no call or return has them in `Uses`. And, as a warning, a register that a selected instruction " +
			"has in `Uses`, that is not reserved, and that no instruction defines and no C++ names; or that a custom inserter's " +
			"conditional branch reads, when the pseudo does not have it in `Uses`.",
		Stage: rules.Silent,
		Consequence: "Values are kept in registers that the callee overwrites, or the code that computes arguments, results or flags is " +
			"moved or deleted.",
		Says: []string{
			"Using an undefined physical register", "Missing call preserved mask for calling convention", "Invalid global physical register",
			"Using an undefined register!",
		},
		Cure: "Add `getRegisterMask` and a `getRegister` for each value to the node's operands. List flags in the `Defs` of what " +
			"sets them.",
		Example: rules.Example{
			File: loweringFile,
			Bad:  "    Glue = Chain.getValue(1);\n  }\n  Ops[0] = Chain;\n  if (Glue)",
			Good: "    Glue = Chain.getValue(1);\n    Ops.push_back(DAG.getRegister(VA.getLocReg(), MVT::i32));\n  }\n  Ops[0] = Chain;\n  if " +
				"(Glue)",
		},
	},
	Run: onRegisters(func(p *rules.Pass, r *machine.Registers) error {
		if !r.AllocatesRegisters() {
			return nil
		}
		for _, hook := range r.Hooks("TargetLowering", "LowerCall") {
			checkMask(p, r, hook)
			checkListed(p, r, hook, "isCall", "arguments", func(m *isa.ISA, convention *tdscan.Record) bool {
				return m.IsPassedTo(convention, placesArguments)
			})
		}
		for _, hook := range r.Hooks("TargetLowering", "LowerReturn") {
			checkListed(p, r, hook, "isReturn", "results", (*isa.ISA).PlacesResults)
		}
		for _, hook := range r.Hooks("TargetLowering", "EmitInstrWithCustomInserter") {
			checkInsertedFlags(p, r, hook)
		}
		return checkFlags(p, r)
	}),
}

// isDefinedBy reports whether some instruction with a flag has a register in its Defs.
func isDefinedBy(m *isa.ISA, flag string, register *tdscan.Record) bool {
	return slices.ContainsFunc(m.Instructions(), func(inst *td.Instruction) bool { return inst.Is(flag) && lists(m, inst, "Defs", register) })
}

// lists is also true if the field is not known.
func lists(m *isa.ISA, inst *td.Instruction, field string, register *tdscan.Record) bool {
	listed, state := inst.Defs(field)
	return state != tdscan.Present || overlapsAny(m, listed, register)
}

// maySelect is false for an instruction whose own pattern is of a node that a hook never names, as that of an EH_RETURN is.
func maySelect(r *machine.Registers, hook *cppscan.Function, m *isa.ISA, inst *td.Instruction) bool {
	reached := r.ReachedFrom(hook)
	isReached := func(name string) bool {
		return slices.ContainsFunc(slices.Collect(r.Program.Uses(name)), func(use *cppscan.Node) bool { return reached[use.Tree.Decl] })
	}
	return !slices.ContainsFunc(patterns.Of(r.Program.Backend, m.Root).All, func(pattern *patterns.Pattern) bool {
		return pattern.Record == inst.Record && len(pattern.Sources) == 1 && pattern.Sources[0].Opcode != "" &&
			!isReached(cppscan.Spelling(pattern.Sources[0].Opcode).Base()) && !isReached(inst.Name())
	})
}

func checkMask(p *rules.Pass, r *machine.Registers, hook *cppscan.Function) {
	if call := r.Reaches(hook, "getCallPreservedMask"); call != nil {
		for _, class := range cxx.Leaves(r.Program.Subclasses("TargetRegisterInfo")) {
			if leaves, _ := startup.LeavesToDefault(p.Backend, class, "getCallPreservedMask"); leaves &&
				len(r.Program.Definitions("getCallPreservedMask")) == 0 {
				report(p, diag.Finding{
					Level:       diag.Warning,
					Subject:     "getCallPreservedMask",
					Message:     class.Name + " does not override getCallPreservedMask, from which calls get their mask",
					At:          diag.Label{Span: call.Child(0).Span},
					Consequence: "the default is null, and llc would crash on any call",
					Help:        "return the _RegMask of the CalleeSavedRegs",
				})
			}
		}
	}
	if len(r.Program.CallsOf("getRegisterMask", "addRegMask", "CreateRegMask")) > 0 ||
		r.Reaches(hook, "getCALLSEQ_START", "getCopyToReg") == nil ||
		r.Doubt != nil {
		return
	}
	savers := map[*cppscan.Decl]bool{}
	for _, saver := range r.Hooks("TargetRegisterInfo", "getCalleeSavedRegs") {
		maps.Copy(savers, r.ReachedFrom(saver))
	}
	for _, class := range r.Classes {
		m := r.ISAOf(class)
		isSaved := func(register *tdscan.Record) bool {
			return slices.ContainsFunc(m.Own("CalleeSavedRegs"), func(list *tdscan.Record) bool {
				return overlapsAny(m, m.MemberRecords(list), register)
			})
		}
		members := m.MemberRecords(class)
		exposed := slices.DeleteFunc(slices.Clone(members), func(register *tdscan.Record) bool {
			return r.AllocatableClassOf(register) == nil || r.IsReserved(register) != flow.No || isSaved(register) ||
				!carries(r, register, placesArguments) && !carries(r, register, placesResults) ||
				slices.ContainsFunc(m.Registers(), func(other *tdscan.Record) bool {
					return m.Overlap(other, register) && isNamed(r, other, savers)
				}) ||
				isDefinedBy(m, "isCall", register)
		})
		if len(exposed) > 0 {
			report(p, diag.Finding{
				Subject:     "mask",
				Message:     fmt.Sprintf("%s adds no register mask, and no call has %s in its Defs", hook.Name, exposed[0].Name()),
				At:          diag.Label{Span: hook.NameSpan},
				Consequence: "a value would be kept in " + exposed[0].Name() + " across a call that overwrites it, with no message",
				Help:        "add DAG.getRegisterMask(TRI->getCallPreservedMask(MF, CallConv)) to the operands of the call",
			})
			return
		}
	}
}

// isNamed reports whether one of some declarations names a register. Nil stands for all.
func isNamed(r *machine.Registers, register *tdscan.Record, within map[*cppscan.Decl]bool) bool {
	for use := range r.Program.Uses(register.Name()) {
		if within == nil || within[use.Tree.Decl] {
			return true
		}
	}
	return false
}

func checkListed(p *rules.Pass, r *machine.Registers, hook *cppscan.Function, flag, values string,
	places func(*isa.ISA, *tdscan.Record) bool) {
	copied := r.Reaches(hook, "getCopyToReg")
	if copied == nil || r.Reaches(hook, "getRegister", "addLiveOut") != nil || selectorListsCopies(r) {
		return
	}
	for _, m := range r.ISAs {
		for _, convention := range m.Own("CallingConv") {
			registers := isa.OrdinaryRegisters(convention)
			if len(registers) == 0 || !places(m, convention) || slices.ContainsFunc(m.Instructions(), func(inst *td.Instruction) bool {
				return inst.Is(flag) && lists(m, inst, "Uses", registers[0]) && maySelect(r, hook, m, inst)
			}) {
				continue
			}
			report(p, diag.Finding{
				Subject:     hook.Name,
				Message:     fmt.Sprintf("%s copies the %s to registers, and does not list them among the node's operands", hook.Name, values),
				At:          diag.Label{Span: copied.Child(0).Span},
				Consequence: "the code that computes the " + values + " would be deleted as dead, with no message",
				Help:        "add DAG.getRegister(VA.getLocReg(), VA.getLocVT()) for each",
			})
		}
	}
}

// selectorListsCopies reports whether Select finds the registers by itself, among the copies that are glued to a node.
func selectorListsCopies(r *machine.Registers) bool {
	return slices.ContainsFunc(r.Hooks("SelectionDAGISel", "Select"), func(hook *cppscan.Function) bool {
		reached := r.ReachedFrom(hook)
		return r.Reaches(hook, "getRegister") != nil &&
			slices.ContainsFunc(slices.Collect(r.Program.Uses("CopyToReg")), func(use *cppscan.Node) bool { return reached[use.Tree.Decl] })
	})
}

// checkFlags reports the registers that selected instructions read, and that nothing can have written.
func checkFlags(p *rules.Pass, r *machine.Registers) error {
	origins, err := originsOf(p.Backend)
	checked := map[*tdscan.Record]bool{}
	for _, o := range origins {
		uses, _ := o.Defs("Uses")
		for _, register := range uses {
			if checked[register] || !o.IsSelected {
				continue
			}
			if checked[register] = true; r.IsReserved(register) == flow.No && !mayBeDefined(r, o.ISA, register) {
				report(p, diag.Finding{
					Level:   diag.Warning,
					Subject: register.Name(),
					Message: fmt.Sprintf("%s has %s in its Uses, and no instruction defines it", o.Name(), register.Name()),
					At:      diag.Label{Span: o.Where("Uses")},
					Consequence: verifierSays("Using an undefined physical register") +
						"; without it, what sets the register may be moved or deleted",
					Help: "add " + register.Name() + " to the Defs of the instructions that set it, or reserve it",
				})
			}
		}
	}
	return err
}

func mayBeDefined(r *machine.Registers, m *isa.ISA, register *tdscan.Record) bool {
	overlaps := func(other *tdscan.Record) bool { return m.Overlap(other, register) }
	return slices.ContainsFunc(m.Instructions(), func(inst *td.Instruction) bool { return lists(m, inst, "Defs", register) }) ||
		slices.ContainsFunc(m.Registers(), func(other *tdscan.Record) bool { return overlaps(other) && isNamed(r, other, nil) }) ||
		slices.ContainsFunc(r.Classes, func(class *tdscan.Record) bool { return slices.ContainsFunc(m.MemberRecords(class), overlaps) })
}

// checkInsertedFlags reports a pseudo that becomes a branch on flags which were set before it, and does not say that it reads them.
func checkInsertedFlags(p *rules.Pass, r *machine.Registers, hook *cppscan.Function) {
	visits := r.Follow(hook, flow.Options{}).Visits
	for i, visit := range visits {
		branch := visit.Builds[0].Desc
		if len(visit.Builds) > 1 || branch == nil || !branch.Is("isBranch") || len(branch.Implicit("Uses")) != 1 {
			continue
		}
		flags := branch.Implicit("Uses")[0]
		mayDefine := func(b *machine.Build) bool {
			return b.Desc == nil || b.Desc.NumDefs > 0 && !b.Opcode.Is("TargetOpcode", "PHI") || len(b.Desc.Implicit("Defs")) > 0
		}
		if slices.ContainsFunc(visits[:i], func(earlier *machine.Visit) bool {
			return !earlier.When.Excludes(visit.When) && slices.ContainsFunc(earlier.Builds, mayDefine)
		}) {
			continue
		}
		for _, pseudo := range r.Expanding(visit.When) {
			if len(pseudo.Implicit("Uses"))+len(pseudo.Implicit("Defs")) == 0 && pseudo.Is("usesCustomInserter") && pseudo.NumDefs > 0 &&
				!isDefinedBy(pseudo.ISA, "isBranch", flags) && !isDefinedBy(pseudo.ISA, "isReturn", flags) &&
				isSetByCompare(pseudo.ISA, flags) {
				report(p, diag.Finding{
					Level:   diag.Warning,
					Subject: flags.Name() + " in an inserter",
					Members: []string{pseudo.Name()},
					Message: fmt.Sprintf("%s becomes %s, which reads %s, and does not have it in its Uses", pseudo.Name(), branch.Name(),
						flags.Name()),
					At:          diag.Label{Span: pseudo.Span()},
					Related:     []diag.Label{{Span: placeOf(visit.Builds[0]), Text: "built here"}},
					Consequence: "the compare's " + flags.Name() + " would be marked dead, and the compare could be moved or deleted",
					Help:        "add `let Uses = [" + flags.Name() + "]`",
				})
			}
		}
	}
}

// isSetByCompare reports whether some instruction exists just to define a register.
func isSetByCompare(m *isa.ISA, register *tdscan.Record) bool {
	return slices.ContainsFunc(m.Instructions(), func(inst *td.Instruction) bool {
		defs, _ := inst.Defs("Defs")
		operands, _ := inst.Operands()
		return len(defs) == 1 && defs[0] == register && len(operands) > 0 && !operands[0].IsOut && !inst.Is("isCall")
	})
}
