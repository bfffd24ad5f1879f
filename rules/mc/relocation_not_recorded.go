package mc

import (
	"backendlint/internal/diag"
	"backendlint/model/fixups"
	"backendlint/model/flow"
	"backendlint/rules"
)

var relocationNotRecorded = &rules.Rule{
	ID:    "relocation-not-recorded",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "applyFixup never records a relocation",
		Finds: "Where LLVM leaves that to the backend, as it does once `MCAsmBackend` has `maybeAddReloc`: an `applyFixup` that " +
			"reaches neither that nor `recordRelocation` for an unresolved fixup whose value is 0.",
		Stage:       rules.Silent,
		Consequence: "The object has no relocations, so the linker leaves every call and address as it is.",
		Cure:        "Call `maybeAddReloc(F, Fixup, Target, Value, IsResolved)` before any early return.",
		Example: rules.Example{
			File: asmBackendFile,
			Bad:  "  if (!IsResolved)",
			Good: "  maybeAddReloc(F, Fixup, Target, Value, IsResolved);\n  if (!IsResolved)",
		},
	},
	Run: onFixups(func(p *rules.Pass, f *fixups.Fixups) error {
		p.SkipPartWithoutLLVM()
		if f.Program.Global("MCAsmBackend").Member("maybeAddReloc") == nil || len(f.Creations()) == 0 && len(f.RelocationHooks()) == 0 {
			return nil
		}
		for _, backend := range f.Backends {
			trace := f.Apply(backend, fixups.Application{Value: flow.Number(0), IsResolved: flow.Bool(false)})
			if trace.First("maybeAddReloc", "recordRelocation") != nil || !trace.Returns {
				continue
			}
			if trace.Incomplete != nil {
				p.Skip(trace.Incomplete)
				continue
			}
			report(p, diag.Finding{
				Subject:     backend.Name,
				Message:     "applyFixup of " + backend.Name + " does not call maybeAddReloc for an unresolved fixup",
				At:          diag.Label{Span: backend.Method("applyFixup").NameSpan},
				Consequence: "objects would have no relocations, with no message: calls and addresses stay 0",
				Help:        "begin it with `maybeAddReloc(F, Fixup, Target, Value, IsResolved);`",
			})
		}
		return nil
	}),
}
