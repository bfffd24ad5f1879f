// Package cxx holds the rules about C++ that does not compile or link against this LLVM.
package cxx

import (
	"cmp"
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/cxx"
	"backendlint/rules"
)

// Rules lists the rules of this area.
var Rules = []*rules.Rule{
	missingHeader,
	missingName,
	missingInclude,
	inaccessibleMember,
	misusedName,
	wrongArgumentCount,
	outdatedConversion,
	wrongFunctionType,
	unrelatedResult,
	failedOverride,
	hookNotOverridden,
	unimplementedPureVirtual,
	baseConstructorArguments,
	omittedInitializer,
	undefinedMember,
	undefinedFunction,
	undeclaredMember,
	duplicateCase,
	danglingReference,
	uninitializedMember,
	assertAlwaysHolds,
	missingReturn,
	missingBreak,
	discardedResult,
	erasedWhileIterating,
	baseMethodNotCalled,
	debugOnlyCall,
	syntaxError,
	unbalancedFile,
}

// scope is the code that these rules check.
type scope struct {
	files []*cppscan.File // that the compiler is sure to read
	// decls holds their declarations, but for those under an undecided #if and those of files that cannot be read alone.
	decls     map[*cppscan.File][]*cppscan.Decl
	allDecls  []*cppscan.Decl
	undecided []error
	damaged   []error
}

var scopeOf = model.PerBackend(func(b *model.Backend) (*scope, error) {
	p, s := cxx.Of(b), &scope{decls: map[*cppscan.File][]*cppscan.Decl{}}
	nested, all, conditional := map[string]bool{}, 0, 0
	for _, file := range p.Files {
		for _, include := range file.Includes {
			if include.Nested {
				nested[p.Resolve(file, include)] = true
			}
		}
	}
	for _, file := range p.Files {
		path, answer := file.Source.Path, p.Compiled(file)
		if answer == build.Maybe && model.IsCppSource(path) {
			s.undecided = append(s.undecided, cmp.Or(build.Of(b).Foreign(), model.Unknownf("CMake may or may not compile %s", b.Rel(path))))
		}
		if answer != build.Yes {
			continue
		}
		switch s.files = append(s.files, file); {
		case nested[path] || !model.IsCppSource(path) && !model.IsCppHeader(path):
		case file.Damage != nil:
			s.damaged = append(s.damaged, model.Unreadable(file.Damage.Span, file.Damage.What))
		default:
			s.decls[file] = slices.DeleteFunc(slices.Clone(file.Decls),
				func(decl *cppscan.Decl) bool { return file.IsConditional(decl.Span) })
			s.allDecls = append(s.allDecls, s.decls[file]...)
			all, conditional = all+len(file.Decls), conditional+len(file.Decls)-len(s.decls[file])
		}
	}
	if conditional*2 > all { // a backend that is configured by macros, not one with some #ifndef NDEBUG
		s.undecided = append(s.undecided, model.Unknownf("most of the C++ is under an #if that the backend's own macros do not decide"))
	}
	return s, nil
})

// compiledFiles returns the files that the compiler is sure to read, and counts the doubtful ones as skipped.
func compiledFiles(pass *rules.Pass) []*cppscan.File {
	s, _ := scopeOf(pass.Backend)
	skipAll(pass, s.undecided)
	return s.files
}

// compiledDecls is compiledFiles for declarations. The caller must not change the slice.
func compiledDecls(pass *rules.Pass) []*cppscan.Decl {
	s, _ := scopeOf(pass.Backend)
	skipAll(pass, s.damaged)
	compiledFiles(pass)
	return s.allDecls
}

// compiledClasses is compiledFiles for named classes.
func compiledClasses(pass *rules.Pass) []*cxx.Object {
	var classes []*cxx.Object
	for _, decl := range compiledDecls(pass) {
		if decl.Kind == cppscan.ClassDecl && decl.Name != "" {
			classes = append(classes, cxx.Of(pass.Backend).Declares(decl))
		}
	}
	return classes
}

// compiledConstructors is compiledFiles for the definitions of constructors whose initializer lists are read whole.
func compiledConstructors(pass *rules.Pass) []*cppscan.Function {
	var constructors []*cppscan.Function
	for _, decl := range compiledDecls(pass) {
		if decl.Name == decl.Owner() && decl.BodySpan.Valid() && decl.Function() != nil && !decl.InTemplate() &&
			cxx.Of(pass.Backend).ClassOf(decl) != nil && !cppscan.HasDirective(decl.Span.To(decl.BodySpan.Before())) {
			constructors = append(constructors, decl.Function())
		}
	}
	return constructors
}

// collect visits the compiled declarations on all cores, and joins in source order what visit adds.
func collect[T any](b *model.Backend, visit func(decl *cppscan.Decl, add func(T))) []T {
	s, _ := scopeOf(b)
	return slices.Concat(cxx.EachFile(cxx.Of(b), func(file *cppscan.File) (found []T) {
		for _, decl := range s.decls[file] {
			visit(decl, func(item T) { found = append(found, item) })
		}
		return found
	})...)
}

// reportGrouped reports one finding for each subject, with the other places beside it.
func reportGrouped(pass *rules.Pass, findings []diag.Finding) {
	for _, group := range groupBy(findings, func(f diag.Finding) string { return f.Subject }) {
		finding, places := group[0], []source.Span{group[0].At.Span}
		for _, other := range group[1:] {
			places, finding.Fix = append(places, other.At.Span), append(finding.Fix, other.Fix...)
		}
		finding.Fix = distinctEdits(finding.Fix)
		if slices.ContainsFunc(group, func(f diag.Finding) bool { return f.Fix == nil }) {
			finding.Fix = nil
		}
		finding.Related = append(finding.Related, otherUses(places)...)
		pass.Report(finding)
	}
}

func distinctEdits(edits []diag.Edit) []diag.Edit {
	slices.SortStableFunc(edits, func(a, b diag.Edit) int { return a.Span.Compare(b.Span) })
	return slices.Compact(edits)
}

// groupBy keeps the order in which the keys first appear.
func groupBy[T any](items []T, key func(T) string) [][]T {
	var groups [][]T
	index := map[string]int{}
	for _, item := range items {
		i, ok := index[key(item)]
		if !ok {
			i, index[key(item)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

func skipAll(pass *rules.Pass, reasons []error) {
	for _, reason := range reasons {
		pass.Skip(reason)
	}
}

// maxRelated bounds the other places that a finding shows.
const maxRelated = 3

// otherUses labels the first few of the uses after the first.
func otherUses(uses []source.Span) []diag.Label {
	var labels []diag.Label
	for _, use := range uses[1:min(len(uses), 1+maxRelated)] {
		labels = append(labels, diag.Label{Span: use, Text: "and here"})
	}
	if more := len(uses) - 1 - maxRelated; more > 0 {
		labels[len(labels)-1].Text = fmt.Sprintf("and here, and in %s", diag.Plural(more, "more place"))
	}
	return labels
}
