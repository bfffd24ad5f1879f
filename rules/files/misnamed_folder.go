package files

import (
	"fmt"

	"backendlint/internal/diag"
	"backendlint/rules"
)

// MisnamedFolder is the only rule that a run applies to such a backend: the others would rename its code.
var MisnamedFolder = &rules.Rule{
	ID:    "misnamed-folder",
	Level: diag.Warning,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A folder of lib/Target holds a backend of another name",
		Finds: "A folder whose name none of its libraries and initializers has, such as a backup `MyISA-old/` or a copy that is not " +
			"renamed yet. The other checks of that folder are skipped, and nothing in it is fixed.",
		Stage:       rules.Configure,
		Consequence: "LLVM derives the names of a target's libraries and initializers from its folder, so this one cannot be built.",
		Says:        []string{"… is not in the set of libraries"},
		Cure:        "Rename the folder or the code. Move a backup out of `lib/Target`, or `exclude` it.",
	},
	Run: func(p *rules.Pass) error {
		if other := p.Backend.OtherName(); other != "" {
			p.Report(diag.Finding{
				Subject:     other,
				Message:     fmt.Sprintf("the folder is named %s, but the backend in it is named %s", p.Backend.Name, other),
				At:          diag.Label{Span: p.Backend.Anchor()},
				Consequence: fmt.Sprintf("a build of this target would look for LLVM%[1]sCodeGen and LLVMInitialize%[1]sTarget", p.Backend.Name),
				Help:        "rename the folder or the code; move a backup out of lib/Target, or exclude it in .backendlint.yaml",
			})
		}
		return nil
	},
}
