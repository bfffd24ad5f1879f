package lowering

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/flow"
	"backendlint/model/legalize"
	"backendlint/model/lowering"
	"backendlint/rules"
	"backendlint/tdscan"
)

var unassignedArgumentType = &rules.Rule{
	ID:    "unassigned-argument-type",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "A calling convention has no place for a type that has registers",
		Finds: "An integer type, `f32` or `f64` that has a register class, and for which no action of the convention of " +
			"`LowerFormalArguments` assigns a register or a stack slot. Often a `CCPromoteToType` leads to a type that nothing takes.",
		Stage:       rules.CodeGen,
		Consequence: "llc aborts on any function with such a parameter.",
		Says:        []string{"unable to allocate function argument", "Formal argument #… has unhandled type"},
		Cure:        "Promote to a type that a later action takes, or add an action for the type.",
		Example: rules.Example{
			File: "MyISACallingConv.td",
			Bad: "CCIfType<[i32], CCPromoteToType<i64>>,\n  CCIfType<[i32], CCAssignToStack<4, 4>>\n]>;\n" +
				"def CC_Unused : CallingConv<[\n  CCIfType<[i1, i8, i16], CCPromoteToType<i32>>,",
			Good: "CCIfType<[i1, i8, i16], CCPromoteToType<i32>>,",
		},
	},
	Run: func(p *rules.Pass) error {
		return legalize.With(p.Backend, func(survey *legalize.Survey) {
			for _, l := range survey.Legalizers {
				checkArgumentTypes(p, l)
			}
		})
	},
}

func checkArgumentTypes(p *rules.Pass, l *legalize.Legalizer) {
	conventions := l.ArgumentConventions()
	if len(conventions) == 0 || l.Overrides("getRegisterTypeForCallingConv") {
		return
	}
	for _, t := range []lowering.Type{"i8", "i16", "i32", "i64", "f32", "f64"} {
		if l.HasRegisters(t) != flow.Yes || slices.ContainsFunc(conventions, func(convention *tdscan.Record) bool {
			a := lowering.Assign(convention, t)
			return a.InRegister != flow.No || a.OnStack != flow.No
		}) {
			continue
		}
		convention, a := conventions[0], lowering.Assign(conventions[0], t)
		finding := diag.Finding{
			Subject:     convention.Name() + " " + string(t),
			Message:     fmt.Sprintf("no action of %s takes %s, which has a register class", convention.Name(), t),
			At:          diag.Label{Span: convention.Span()},
			Consequence: fmt.Sprintf("llc%s would abort on a parameter of type %s: unable to allocate function argument", cpuFlag(l.CPU), t),
			Help:        fmt.Sprintf("add `CCIfType<[%s], …>` with a register or a stack slot", t),
		}
		if a.Type != t {
			finding.Message = fmt.Sprintf("%s makes an %s of %s, and no later action takes that", convention.Name(), a.Type, t)
			finding.Help = fmt.Sprintf("promote it to a type that an action takes, or add `CCIfType<[%s], …>`", a.Type)
		}
		report(p, finding)
	}
}
