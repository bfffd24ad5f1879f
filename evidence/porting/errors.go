package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/evidence/clang"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/cxx"
)

// standIns is where the headers that the new LLVM lacks appear to be.
const standIns = "/stand-ins"

// compile returns the errors in an old backend's own files. llvm-tblgen refuses its records, so the generated files
// are those of the same backend in the new tree, and errors on the names of records are left out.
func (m *measure) compile(old, modern *model.Backend) ([]clang.Error, error) {
	generated, err := m.compiler.Generate(modern)
	if err != nil {
		return nil, err
	}
	p, overlay := cxx.Of(old), map[string]string{}
	var errs []clang.Error
	var texts strings.Builder
	for _, file := range p.Files {
		texts.WriteString(file.Source.Text)
		// The compiler would stop at a missing header, so that counts as one error, and gets a stand-in.
		for _, include := range file.Includes {
			if _, err := os.Stat(filepath.Join(m.compiler.Prefix, "include", include.Path)); err == nil || !cxx.IsLLVMHeader(include.Path) {
				continue
			}
			errs = append(errs, clang.Error{Path: file.Source.Path, Line: include.Span.Line(), Text: "'" + include.Path + "' file not found"})
			overlay[filepath.Join(standIns, include.Path)] = ""
			if now, isSure := p.Meant(include); isSure {
				overlay[filepath.Join(standIns, include.Path)] = "#include \"" + now[0] + "\"\n"
			}
		}
		// So does a missing base class, which would make an error of each override.
		for _, decl := range file.Decls {
			if decl.Kind != cppscan.ClassDecl || !decl.HasBases() || decl.Class().Bases[0].Name != "LLVMTargetMachine" {
				continue
			}
			errs = append(errs, clang.Error{Path: file.Source.Path, Line: decl.NameSpan.Line(), Text: "unknown class name 'LLVMTargetMachine'"})
		}
	}
	for _, file := range p.Files {
		if !model.IsCppSource(file.Source.Path) || p.Compiled(file) != build.Yes {
			continue
		}
		found, err := m.compiler.CheckOnce(texts.String(), clang.Job{
			Source: file.Source.Path, Overlay: overlay,
			Flags: []string{"-I" + old.Dir, "-I" + generated, "-I" + standIns, "-DLLVMTargetMachine=CodeGenTargetMachineImpl"},
		})
		if err != nil {
			return nil, err
		}
		errs = append(errs, slices.DeleteFunc(found, func(e clang.Error) bool { return !old.Owns(e.Path) || isAboutRecords(p, e) })...)
	}
	return errs, nil
}

var quoted = regexp.MustCompile(`'([^']+)'`)

// isAboutRecords reports whether an error comes from the generated files being another version's: it names what only one
// version's records declare, or what the backend declares by hand and the new records declare too.
func isAboutRecords(p *cxx.Program, e clang.Error) bool {
	names := quoted.FindAllStringSubmatch(e.Text, 2)
	switch {
	case strings.HasPrefix(e.Text, "redefinition of") || strings.HasSuffix(e.Text, "is ambiguous") || strings.Contains(e.Text, "Gen") &&
		strings.Contains(e.Text, "file not found"):
		return true
	case strings.HasPrefix(e.Text, "no member named") && len(names) == 2:
		return p.Global(cppscan.Spelling(names[1][1])).Member(names[0][1]).IsGenerated()
	case strings.HasPrefix(e.Text, "use of undeclared identifier"):
		file := p.File(e.Path)
		for node := range p.Uses(names[0][1]) {
			if node.Span.File == file.Source && p.ObjectOf(node).IsGenerated() {
				return true
			}
		}
	}
	return false
}

// distinct groups the errors that are the same mistake: those with one text that names something, and else those on one line.
func distinct(errs []clang.Error) [][]clang.Error {
	var groups [][]clang.Error
	for _, e := range errs {
		i := slices.IndexFunc(groups, func(group []clang.Error) bool {
			return group[0].Text == e.Text && quoted.MatchString(e.Text) && !strings.Contains(e.Text, "'override'") ||
				slices.ContainsFunc(group, func(other clang.Error) bool {
					return other.Path == e.Path && other.Line == e.Line && other.Text == e.Text
				})
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], e)
	}
	return groups
}

// predictsAny reports whether a finding of a compiler error accounts for one of the errors: it points into the same
// statement or signature, or it is about the pure virtual that the error blames, or about the name that the error starts with.
func predictsAny(f diag.Finding, errs []clang.Error) bool {
	if !strings.HasPrefix(f.Consequence, "the compiler would") {
		return false
	}
	spans := []source.Span{f.At.Span}
	for _, label := range f.Related {
		spans = append(spans, label.Span)
	}
	return slices.ContainsFunc(errs, func(e clang.Error) bool {
		if name := quoted.FindStringSubmatch(e.Text); name != nil && (cppscan.Spelling(name[1]).Base() == cppscan.Spelling(f.Subject).Base() ||
			name[1] == "fieldFromInstruction" && strings.Contains(f.Message, "llvm::MCD")) {
			return true
		}
		for _, note := range e.Notes {
			if hook := quoted.FindStringSubmatch(note); strings.HasPrefix(note, "unimplemented pure virtual") &&
				strings.Contains(f.Message, hook[1]) {
				return true
			}
		}
		return slices.ContainsFunc(spans, func(span source.Span) bool {
			first, last := linesOfStatement(span)
			return span.File.Path == e.Path && first <= e.Line && e.Line <= last
		})
	})
}

// linesOfStatement returns the lines from the ; or brace before a span to the one after it.
func linesOfStatement(span source.Span) (first, last int) {
	text := span.File.Text
	if strings.HasPrefix(span.Lines().Text(), "#") {
		return span.Line(), span.Line()
	}
	start := strings.LastIndexAny(text[:span.Start], ";{}") + 1
	end := span.End + max(strings.IndexAny(text[span.End:], ";{"), 0)
	return min(span.File.Line(start)+1, span.Line()), span.File.Line(end)
}
