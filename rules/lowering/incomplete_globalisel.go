package lowering

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
	"backendlint/model/startup"
	"backendlint/rules"
)

var incompleteGlobalISel = &rules.Rule{
	ID:    "incomplete-globalisel",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "GlobalISel is the backend's selector, and lacks a pass, a hook or a legalizer rule",
		Finds: "In a backend that has only GlobalISel, or always calls `setGlobalISel(true)`: one of the four hooks that add its passes " +
			"missing from the pass configuration; the subtarget's getter for such a pass missing; and the generic opcodes of plain " +
			"integer code, such as `G_SUB`, that have no legalizer rules. For other backends, see `backendlint support --global-isel`.",
		Stage:       rules.StartUp,
		Consequence: "llc cannot build its pipeline, crashes on the first function, or aborts on the first program that needs the opcode.",
		Says:        []string{"target does not support generation of this file type", "unable to legalize instruction"},
		Cure:        "Override the hook, or give the opcode its rules with `getActionDefinitionsBuilder`.",
		Example:     rules.Example{File: "MyISATargetMachine.cpp", Bad: "  setGlobalISel(true);\n  initAsmInfo();", Good: "  initAsmInfo();"},
	},
	Run: func(p *rules.Pass) error {
		if !selectsGlobally(p.Backend) {
			return nil
		}
		program := cxx.Of(p.Backend)
		var getters []string
		for _, config := range cxx.Leaves(program.Subclasses("TargetPassConfig")) {
			reportLacking(p, config, "llc would stop: target does not support generation of this file type", passHooks...)
			for i, hook := range passHooks {
				if method := config.Method(hook); method != nil && flow.Walk(program, method, flow.Options{}).First("addPass") != nil {
					getters = append(getters, subtargetHooks[i])
				}
			}
		}
		for _, subtarget := range cxx.Leaves(startup.Subtargets(p.Backend)) {
			reportLacking(p, subtarget, "llc would crash on the first function", getters...)
		}
		if len(program.CallsOf("setGlobalISelAbort")) > 0 && startup.HasSelectionDAG(p.Backend) { // it falls back
			return nil
		}
		return checkRuleSets(p)
	},
}

// Each of GlobalISel's passes needs one object from the subtarget.
var (
	passHooks      = []string{"addIRTranslator", "addLegalizeMachineIR", "addRegBankSelect", "addGlobalInstructionSelect"}
	subtargetHooks = []string{"getCallLowering", "getLegalizerInfo", "getRegBankInfo", "getInstructionSelector"}
)

// selectsGlobally reports whether GlobalISel is the only selector, or the one that llc takes unasked.
func selectsGlobally(b *model.Backend) bool {
	if !startup.HasSelectionDAG(b) {
		return lowering.HasGlobalISel(b)
	}
	p := cxx.Of(b)
	calls := slices.DeleteFunc(slices.Clone(p.CallsOf("setGlobalISel")), func(call *cppscan.Node) bool { return !p.IsCompiled(call.Span) })
	if len(calls) == 0 {
		return false
	}
	graph := flow.GraphOf(b)
	for decl := range graph.To(calls...) {
		if constructor := decl.Function(); constructor != nil && constructor.Result == "" && constructor.BodySpan.Valid() &&
			p.ClassOf(decl).DerivesFrom("TargetMachine", "LLVMTargetMachine", "CodeGenTargetMachineImpl") {
			step := flow.Walk(p, constructor, flow.Options{Enter: graph.Toward("setGlobalISel")}).First("setGlobalISel")
			if step != nil && step.When.IsSure() && step.Arg(0).Truth() == flow.Yes {
				return true
			}
		}
	}
	return false
}

func reportLacking(p *rules.Pass, class *cxx.Object, consequence string, hooks ...string) {
	missing := slices.DeleteFunc(slices.Clone(hooks), func(hook string) bool {
		lacks, err := lowering.Lacks(p.Backend, class, hook)
		if err != nil {
			p.Skip(err)
		}
		return !lacks
	})
	if len(missing) > 0 {
		report(p, diag.Finding{
			Subject:     class.Name,
			Members:     missing,
			Message:     fmt.Sprintf("GlobalISel selects, and %s does not override %s", class.Name, rules.List(missing)),
			At:          diag.Label{Span: class.Span()},
			Consequence: consequence,
			Help:        "override " + rules.List(missing),
		})
	}
}

// basicOpcodes are those that the IRTranslator makes of plain integer code, and that have no rules by default.
var basicOpcodes = []string{
	"G_CONSTANT", "G_ADD", "G_SUB", "G_AND", "G_OR", "G_XOR", "G_SHL", "G_LSHR", "G_ASHR", "G_MUL", "G_SDIV", "G_UDIV", "G_SREM", "G_UREM",
	"G_LOAD", "G_STORE", "G_FRAME_INDEX", "G_GLOBAL_VALUE", "G_ICMP", "G_SELECT", "G_BRCOND", "G_PHI",
}

func checkRuleSets(p *rules.Pass) error {
	sets := legalize.RuleSetsOf(p.Backend, nil)
	if sets == nil {
		return nil
	}
	missing := slices.DeleteFunc(slices.Clone(basicOpcodes), func(opcode string) bool { _, ok := sets.Defined[opcode]; return ok })
	if len(missing) == 0 {
		return nil
	} else if sets.Incomplete != nil {
		return sets.Incomplete
	}
	report(p, diag.Finding{
		Subject:     strings.Join(missing, ", "),
		Members:     missing,
		Message:     fmt.Sprintf("%s has no rules for %s", sets.Constructor.Name, rules.List(missing)),
		At:          diag.Label{Span: sets.Constructor.NameSpan},
		Consequence: "llc would abort on the first program that needs one: unable to legalize instruction",
		Help:        "add `getActionDefinitionsBuilder(" + missing[0] + ")` with its rules, and so on",
	})
	return nil
}
