package files

import (
	"path/filepath"
	"regexp"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/rules"
)

// MergeConflict checks the backend's own files. A run adds those of LLVM's that any rule read.
var MergeConflict = &rules.Rule{
	ID:    "merge-conflict",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A file has the markers of an unresolved merge conflict",
		Finds: "The `<<<<<<<` and `>>>>>>>` lines of a merge, in the backend's C++, TableGen and CMake and in each file of LLVM's that " +
			"a rule reads. There is one finding for each file. Until it is resolved, other findings show only if they hold whichever " +
			"side is taken, and nothing is fixed.",
		Stage:       rules.Compile,
		Consequence: "The compiler, llvm-tblgen or CMake stops at the marker.",
		Says:        []string{"version control conflict marker in file", `got unquoted argument with text "<<<<<<<"`, "<<<<<<< HEAD"},
		Cure:        "Resolve the conflict, and remove the markers.",
		Example: rules.Example{
			File: "MCTargetDesc/MyISAMCAsmInfo.cpp",
			Bad:  "\n<<<<<<< HEAD\nCodePointerSize = 4;\n=======\nCodePointerSize = 8;\n>>>>>>> upstream",
			Good: "CodePointerSize = 4;",
		},
	},
	Run: func(p *rules.Pass) error {
		for _, path := range p.Backend.Files() {
			if !model.IsSource(path) || mergetoolBackup.MatchString(filepath.Base(path)) {
				continue
			}
			if file, err := p.Backend.FS.Read(path); err != nil {
				p.Skip(model.Unknownf("%s cannot be read", p.Backend.Rel(path)))
			} else {
				ReportConflicts(p, file)
			}
		}
		return nil
	},
}

// mergetoolBackup matches the copy, markers and all, that git mergetool keeps beside a file.
var mergetoolBackup = regexp.MustCompile(`_BACKUP_\d+\.`)

// ReportConflicts gives one finding for all the conflicts of a file.
func ReportConflicts(p *rules.Pass, file *source.File) {
	conflicts := file.Conflicts()
	if len(conflicts) == 0 {
		return
	}
	name := p.Backend.Rel(file.Path)
	if llvm := p.Backend.LLVM; llvm != nil && !p.Backend.Owns(file.Path) {
		name = llvm.Rel(file.Path)
	}
	finding := diag.Finding{
		Subject:     name,
		Message:     name + " has an unresolved merge conflict",
		Consequence: "the build would stop at the marker",
		Help:        "resolve the conflict, and remove the markers",
	}
	for i, conflict := range conflicts {
		if marker := file.LineSpan(conflict.Span.Line()); i == 0 {
			finding.At = diag.Label{Span: marker}
		} else {
			finding.Related = append(finding.Related, diag.Label{Span: marker, Text: "and another"})
		}
		finding.Supersedes = append(finding.Supersedes, diag.Consequences{Within: conflict.Span})
	}
	p.Report(finding)
}
