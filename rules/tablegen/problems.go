package tablegen

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/td"
	"backendlint/rules"
	"backendlint/rules/internal/records"
	"backendlint/tdscan"
)

// onProblems makes a rule of some kinds of the front end's problems. help is for those that come
// with no suggestion.
func onProblems(help string, kinds ...tdscan.ProblemKind) func(*rules.Pass) error {
	return func(p *rules.Pass) error {
		if p.Backend.LLVM == nil {
			for _, problem := range td.SyntaxProblems(p.Backend) {
				if slices.Contains(kinds, problem.Kind) {
					p.Report(findingOf(problem, help))
				}
			}
		}
		roots, err := td.Roots(p.Backend)
		for _, root := range roots {
			for _, problem := range mergeArguments(root.Problems()) {
				switch {
				case problem.Kind == tdscan.Limit:
					p.Skip(model.Unknownf("%s:%d: %s", p.Backend.Rel(problem.Span.File.Path), problem.Span.Line(), problem.Message))
				case !slices.Contains(kinds, problem.Kind):
				case len(root.Steps) == 0 && root.Class("Target") == nil && problem.Kind != tdscan.Syntax && problem.Kind != tdscan.BOM:
					p.Skip(&model.UnknownError{Why: "the root of the .td files is not known", Enable: "set LLVM_TARGET_DEFINITIONS in CMakeLists.txt"})
				default:
					p.Report(withSuccessor(p.Backend, root, problem, findingOf(problem, help)))
				}
			}
			if unknowns := root.Unknowns(); len(unknowns) > 0 {
				p.Skip(model.Unreadable(unknowns[0].Span, "some of LLVM's TableGen is not understood: "+unknowns[0].Why))
			}
		}
		return err
	}
}

// mergeArguments joins the wrong values of one template argument, if they are so many that its declaration is likely at fault.
func mergeArguments(problems []tdscan.Problem) []tdscan.Problem {
	const many = 3
	uses := map[source.Span][]tdscan.Problem{}
	for _, problem := range problems {
		uses[problem.Parameter] = append(uses[problem.Parameter], problem)
	}
	var merged []tdscan.Problem
	for _, problem := range problems {
		if all := uses[problem.Parameter]; problem.Parameter.Valid() && len(all) >= many {
			if problem.Span != all[0].Span {
				continue
			}
			problem.Message += fmt.Sprintf("; likewise in %d more places", len(all)-1)
			problem.Related = append(slices.Clip(problem.Related), diag.Label{Span: problem.Parameter, Text: "declared here"})
		}
		merged = append(merged, problem)
	}
	return merged
}

func findingOf(problem tdscan.Problem, help string) diag.Finding {
	finding := diag.Finding{
		Subject: problem.Subject, Message: problem.Message, At: diag.Label{Span: problem.Span}, Related: problem.Related,
		Consequence: "llvm-tblgen would fail", Help: help, Fix: problem.Fix,
	}
	if problem.Tblgen != "" {
		finding.Consequence = records.Refused(problem.Tblgen)
	}
	if problem.Suggestion != "" {
		finding.Help = "did you mean " + problem.Suggestion + "?"
	}
	if problem.Kind == tdscan.BOM {
		finding.At.Span, finding.Fix = problem.Span.File.LineSpan(1), []diag.Edit{{Span: problem.Span}}
	}
	return finding
}
