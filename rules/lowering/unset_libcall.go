package lowering

import (
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/legalize"
	"backendlint/rules"
)

var unsetLibcall = &rules.Rule{
	ID:    "unset-libcall",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "An integer operation becomes a libcall that is not set",
		Finds: "An operation on integers that ordinary C needs, and that legalization turns into a libcall which this " +
			"architecture's runtime library lacks, or which the constructor clears. An architecture with no library at all is left " +
			"to `missing-libcalls`.",
		Stage:       rules.CodeGen,
		Consequence: "llc stops, or crashes, on the first program that needs it.",
		Says:        []string{"no libcall available for", "unsupported library call operation"},
		Cure:        "Set the libcall, or select or lower the operation.",
		Example: rules.Example{
			File: "MyISAISelLowering.cpp",
			Bad:  "  setLibcallImpl(RTLIB::SDIV_I32, RTLIB::Unsupported);\n  setMinFunctionAlignment(",
			Good: "  setMinFunctionAlignment(",
		},
	},
	Run: func(p *rules.Pass) error {
		return legalize.With(p.Backend, func(survey *legalize.Survey) {
			for _, l := range survey.Legalizers {
				finding := diag.Finding{At: diag.Label{Span: l.Home()}, Help: "set the libcalls, or select or lower these operations"}
				for _, failure := range l.Gaps() {
					cause := failure.Cause()
					if cause.Problem != legalize.NoLibcall || cause.Node.Type.IsFloat() || cause.Node.From.IsFloat() ||
						slices.Contains(finding.Members, cause.Node.String()) {
						continue
					}
					if finding.Members = append(finding.Members, cause.Node.String()); len(finding.Members) == 1 {
						finding.Consequence = "llc" + cpuFlag(l.CPU) + " would stop on " + failure.Construct.ID + ": no libcall available"
					}
				}
				if len(finding.Members) > 0 && l.HasRuntimeLibrary() {
					finding.Subject, finding.Message = strings.Join(finding.Members, ", "), "no libcall is set for "+rules.List(finding.Members)
					report(p, finding)
				}
			}
		})
	},
}
