package machine

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/model/machine"
	"backendlint/model/patterns"
	"backendlint/rules"
	"backendlint/tdscan"
)

var pseudoNotExpanded = &rules.Rule{
	ID:    "pseudo-not-expanded",
	Level: diag.Warning,
	Rung:  rules.Prints,
	Doc: rules.Doc{
		Summary: "A pseudo is selected or built, and nothing replaces it",
		Finds: "A pseudo with no asm string that has a result, or is a branch, a call or a return, when no `PseudoInstExpansion`, table " +
			"or running C++ picks it out; one whose expansion never erases it; and a selected instruction with `usesCustomInserter`, " +
			"when `EmitInstrWithCustomInserter` is missing or aborts for it. A pseudo with `TSFlags` is left alone, since C++ may go by those.",
		Stage:       rules.CodeGen,
		Consequence: "llc prints an empty line for it, or crashes in the printer. For an object file it aborts.",
		Says: []string{
			"Unsupported instruction", "Not supported instr", "Unexpected instr type to insert",
			"it must implement TargetLowering::EmitInstrWithCustomInserter",
		},
		Cure: "Expand it in `expandPostRAPseudo`, in a pass or in `EmitInstrWithCustomInserter`, and erase it.",
		Example: rules.Example{
			File: "MyISATargetMachine.cpp",
			Bad:  "void addPreEmitPass() override {}",
			Good: "void addPreEmitPass() override { addPass(createMyISAExpandPseudoPass()); }",
		},
	},
	Run: onInstructions(func(p *rules.Pass, all *machine.Instructions) error {
		origins, err := originsOf(p.Backend)
		for _, o := range origins {
			switch {
			case o.Is("usesCustomInserter"):
				if o.IsSelected && !mayNeverMatch(o) {
					checkCustomInserter(p, all, o)
				}
			case !o.Is("isPseudo") || !isa.IsEmpty(o.Record, "AsmString") || !needsExpansion(all.DescOf(o.Record)):
			case !isPickedOut(all, all.DescOf(o.Record), nil):
				if err := all.Program.MayHide(o.Name()); err != nil {
					p.Skip(err)
					continue
				}
				report(p, unexpanded(o, "unexpanded", "the pseudo %s is made, and nothing expands it",
					"add a case for it to expandPostRAPseudo or to a pass that is added, or make it a PseudoInstExpansion"))
			}
		}
		for _, function := range slices.Concat(all.Expanders(), all.Hooks("TargetLowering", "EmitInstrWithCustomInserter")) {
			checkErased(p, all, function)
		}
		return err
	}),
}

func unexpanded(o origin, subject, message, help string) diag.Finding {
	finding := diag.Finding{
		Subject:     subject,
		Members:     []string{o.Name()},
		Message:     fmt.Sprintf(message, o.Name()),
		At:          diag.Label{Span: o.Span()},
		Consequence: "llc would print an empty line for it, or crash",
		Help:        help,
	}
	if o.At != o.Span() {
		finding.Related = []diag.Label{{Span: o.At, Text: "made here"}}
	}
	return finding
}

// needsExpansion reports whether an instruction has no text, and does something that cannot be left out.
func needsExpansion(desc *machine.Desc) bool {
	return desc != nil && desc.Is("isPseudo") && isa.IsEmpty(desc.Record, "AsmString") && !desc.Is("isMeta") &&
		!desc.IsA("GenericInstruction") &&
		(desc.NumDefs > 0 || desc.Is("isBranch") || desc.Is("isCall") || desc.Is("isReturn") || desc.Is("mayStore"))
}

// isPickedOut reports whether generated code, or C++ that runs and is not among except, may tell an instruction from others.
func isPickedOut(all *machine.Instructions, desc *machine.Desc, except map[*cppscan.Decl]bool) bool {
	if desc.IsA("PseudoInstExpansion") {
		return true
	}
	for _, table := range slices.Concat(desc.ISA.Derived("InstrMapping"), desc.ISA.Derived("GenericTable")) {
		if class, _ := table.Text("FilterClass"); desc.IsA(class) {
			return true
		}
	}
	builds := all.BuildsOf(desc.Record)
	if slices.ContainsFunc(builds, func(b *machine.Build) bool { return b.Form == machine.BuildMI && isKept(b.Node) }) {
		return true
	}
	for use := range all.Program.Uses(desc.Name()) {
		isOpcode := slices.ContainsFunc(builds, func(b *machine.Build) bool { return b.Opcode.Node == use && b.Opcode.Origin() == b.Opcode })
		if !isOpcode && !except[use.Tree.Decl] && mayRun(all, use.Tree.Decl) {
			return true
		}
	}
	flags, _ := desc.Bits("TSFlags")
	return slices.ContainsFunc(flags, func(bit tdscan.Bit) bool { return bit.Kind != tdscan.BitZero })
}

// isKept reports whether a new instruction is put in a variable that is no builder, through which it may be erased.
func isKept(call *cppscan.Node) bool {
	variable := call.Enclosing(cppscan.Var)
	return variable != nil && variable.Type.Base() == "MachineInstr"
}

// mayNeverMatch reports whether a pseudo takes a register where another pattern for the same node of the backend's
// takes a constant. Lowering may give that node nothing else.
func mayNeverMatch(o origin) bool {
	if o.Pattern == nil || len(o.Pattern.Sources) == 0 || o.Pattern.Sources[0].Kind != patterns.SDNode ||
		!o.Pattern.Sources[0].Record.InUser() {
		return false
	}
	ours := o.Pattern.Sources[0]
	return slices.ContainsFunc(patterns.Of(o.ISA.Backend, o.ISA.Root).Rooted(ours.Opcode), func(other patterns.Match) bool {
		for i, child := range other.Source.Children[:min(len(other.Source.Children), len(ours.Children))] {
			if child.Opcode == "ISD::Constant" && ours.Children[i].Kind == patterns.RegisterClass {
				return true
			}
		}
		return false
	})
}

// mayRun is false for a member of a pass that nothing creates.
func mayRun(all *machine.Instructions, decl *cppscan.Decl) bool {
	class := all.Program.ClassOf(decl)
	return !slices.ContainsFunc(all.Passes(), func(pass machine.Pass) bool {
		return pass.Class == class && !pass.IsAdded && !isNamedByID(all, pass) && len(all.Program.Subclasses("TargetPassConfig")) > 0
	})
}

// isNamedByID reports whether a variable stands for a pass, which LLVM then creates from its registry.
func isNamedByID(all *machine.Instructions, pass machine.Pass) bool {
	for use := range all.Program.Uses("ID") {
		if o := all.Program.ObjectOf(use); use.Text.Scope() == pass.Class.Name ||
			o != nil && o.Scope == pass.Class && all.Program.ClassOf(use.Tree.Decl) != pass.Class {
			return true
		}
	}
	return false
}

func checkCustomInserter(p *rules.Pass, all *machine.Instructions, o origin) {
	const hook = "EmitInstrWithCustomInserter"
	hooks := all.Hooks("TargetLowering", hook)
	finding := unexpanded(o, "inserter", "%s has usesCustomInserter, and "+hook+" has no case for it", "add the case")
	finding.Consequence = "llc would abort as soon as it selects the instruction"
	if len(hooks) == 0 {
		if len(all.Program.Subclasses("TargetLowering")) > 0 && len(all.Program.Definitions(hook)) == 0 && all.Program.MayHide(hook) == nil {
			finding.Message, finding.Help = o.Name()+" has usesCustomInserter, and there is no "+hook, "override it in the TargetLowering"
			report(p, finding)
		}
		return
	}
	for _, function := range hooks {
		isIt := func(step *flow.Step) (flow.Values, bool) {
			return flow.Values{{Kind: flow.Symbol, Text: o.Name()}},
				step.Calls("MachineInstr::getOpcode") && len(function.Params) > 0 && isParameter(step.Receiver.One(), function.Params[0].Var)
		}
		abort := flow.Walk(all.Program, function, flow.Options{Given: isIt, Enter: func(f *cppscan.Function) bool {
			return f.Name == hook || flow.Small(f) && !all.Builds(f)
		}}).Abort()
		if abort == nil {
			return
		}
		finding.Related = append(finding.Related, diag.Label{Span: abort.Node.Child(0).Span, Text: "it comes to this"})
	}
	report(p, finding)
}

// checkErased reports an expansion that builds instructions for a pseudo, in code that never removes or changes any.
func checkErased(p *rules.Pass, all *machine.Instructions, function *cppscan.Function) {
	if all.Reaches(function, erasers...) != nil {
		return
	}
	for _, visit := range all.FollowAll(function).Visits {
		for _, pseudo := range all.Expanding(visit.When) {
			// Where other code may replace the pseudo, this may be meant to add to it.
			if needsExpansion(pseudo) && !isPickedOut(all, pseudo, all.ReachedFrom(function)) {
				finding := unexpanded(origin{Instruction: pseudo.Instruction, At: pseudo.Span()}, "not erased",
					"the expansion of %s never erases it",
					"call eraseFromParent on the pseudo")
				finding.At.Span = function.NameSpan
				report(p, finding)
			}
		}
	}
}
