package generated

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/generated"
	"backendlint/model/isa"
	"backendlint/rules"
)

// manyNames is the number of names, like no record's, past which the likely mistake is one: a .td file that is left out.
const manyNames = 4

var undefinedRecord = &rules.Rule{
	ID:    "undefined-record",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "C++ uses a register, instruction, feature or node that no record defines",
		Finds: "A name such as `MyISA::SP`, `MyISA::GPRRegClass` or `MyISAISD::CALL` that no record becomes, and that neither the " +
			"backend's C++ nor LLVM's headers declare; or one that a record has in another namespace. Likewise a calling " +
			"convention that is passed to `CCState`, a `…_SaveList` or `…_RegMask`, a `DecoderTable…` that no instruction is in, " +
			"and a `MatchRegisterAltName` that the `AsmParser` does not ask for. " +
			"Of a class or an index that TableGen infers, such as `GPR_with_lo`, only the parts are checked.",
		Stage:       rules.Compile,
		Consequence: "The compiler does not know the name.",
		Says: []string{"is not a member of", "has not been declared", "was not declared in this scope", "use of undeclared identifier",
			"no member named … in namespace"},
		Cure:    "Spell the name as the `def` does, or add the record.",
		Example: rules.Example{File: "MyISARegisterInfo.cpp", Bad: "MyISA::ZERO", Good: "MyISA::R0"},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		names, _ := undeclaredNames(p.Backend)
		var unlike []diag.Finding
		for _, u := range names {
			finding, isLikeRecord := describeUndeclared(m, u)
			if finding.Message == "" {
				continue
			}
			// What is so like a record's name is none of those that a file of unknown content may have.
			if err := u.mayBeDeclared(m); err != nil && (!errors.As(err, &cxx.UnmodelledError{}) || !isLikeRecord ||
				u.name == strings.ToUpper(u.name)) {
				if (isLikeRecord || u.scope != nil) && !errors.As(err, &cxx.PrintedError{}) {
					p.Skip(err)
				}
			} else if isLikeRecord {
				p.Report(finding)
			} else {
				unlike = append(unlike, finding)
			}
		}
		if len(unlike) > manyNames {
			unlike = []diag.Finding{mergeUndeclared(unlike)}
		}
		for _, finding := range unlike {
			p.Report(finding)
		}
		reportUnwritten(p, m)
		return nil
	}),
}

// describeUndeclared gives no Message if no record could have the name.
func describeUndeclared(m *generated.Model, u *undeclared) (finding diag.Finding, isLikeRecord bool) {
	spelt := u.spelt(u.name)
	finding = diag.Finding{
		Subject:     spelt,
		Message:     "no record defines " + spelt + ", and no C++ declares it",
		At:          diag.Label{Span: u.uses[0].Span},
		Consequence: "the compiler would fail: '" + u.name + "' is not a member of 'llvm::" + u.qualifier + "'",
		Help:        "add a def for it, or use a name that has one",
		Supersedes:  u.consequences(),
	}
	for _, t := range m.Targets {
		if record, f := familyOf(t, u.name); f != nil && u.mayMeanRecords(m) {
			right := strings.TrimPrefix(homeOf(t, record, f)+"::"+u.name, "::")
			if right == spelt || right == u.name && f == instructions {
				return diag.Finding{}, false // the mistake is not in the record's name or namespace
			}
			finding.Message = "the " + f.noun + " " + right + " is not in namespace " + u.qualifier
			finding.Help, finding.Fix = "write `"+right+"`", rename(u.uses, right)
			return finding, true
		} else if record = t.Record(u.name); record.IsA("Predicate") || record.IsA("SDPatternOperator") || record.IsA("DAGOperand") {
			if m.IsRecordScope(u.scope) && u.mayMeanRecords(m) && !record.IsA("RegisterClass") {
				finding.Message = spelt + " is not declared: the record " + u.name + " is no register, instruction or feature"
				finding.Related = []diag.Label{{Span: record.Span(), Text: "TableGen writes no enumerator for this"}}
				finding.Help = "use the name of a register, an instruction or a feature"
				return finding, true
			}
		}
	}
	class, suffix := classOfBare(u)
	switch {
	case class != "":
		finding.Message = "no " + class + " record defines " + spelt + ", and no C++ declares it"
		finding.Consequence = "the compiler would fail: '" + spelt + "' was not declared in this scope"
	case !m.IsRecordScope(u.scope):
		return diag.Finding{}, false
	}
	nearest := nearestName(m, u, class, suffix)
	if nearest != "" {
		finding.Help = "did you mean `" + u.spelt(nearest) + "`?"
	}
	if strings.EqualFold(nearest, u.name) {
		finding.Fix = rename(u.uses, u.spelt(nearest))
	}
	return finding, nearest != "" || strings.Contains(u.name, classes.suffix)
}

// analyzers are the methods of CCState, and of its subclasses, whose second argument is a calling convention.
var analyzers = []string{"AnalyzeFormalArguments", "AnalyzeCallOperands", "AnalyzeCallResult", "AnalyzeReturn", "CheckReturn"}

// classOfBare returns the class of the record that an unqualified name would come from, and what TableGen adds to its name.
func classOfBare(u *undeclared) (class, suffix string) {
	if u.qualifier != "" {
		return "", ""
	}
	for _, suffix := range []string{"_SaveList", "_RegMask"} {
		if strings.HasSuffix(u.name, suffix) {
			return "CalleeSavedRegs", suffix
		}
	}
	if slices.ContainsFunc(u.uses, func(use *cppscan.Node) bool {
		return use.Parent != nil && len(use.Parent.Args()) > 1 && use.Parent.Args()[1] == use && slices.Contains(analyzers, use.Parent.Ident())
	}) {
		return "CallingConv", ""
	}
	return "", ""
}

func nearestName(m *generated.Model, u *undeclared, class, suffix string) string {
	var names []string
	for _, t := range m.Targets {
		for _, record := range t.Derived(class) {
			names = append(names, record.Name()+suffix)
		}
	}
	if class == "" {
		names = m.NamesIn(u.scope)
		for _, f := range []*family{classes, classIDs} {
			if strings.HasSuffix(u.name, f.suffix) {
				suffix = f.suffix
			}
		}
	}
	// A suffix that all share is no sign of likeness.
	var stems []string
	for _, name := range names {
		if stem, ok := strings.CutSuffix(name, suffix); ok {
			stems = append(stems, stem)
		}
	}
	if nearest, ok := diag.Nearest(strings.TrimSuffix(u.name, suffix), slices.Values(stems)); ok {
		return nearest + suffix
	} else if len(stems) == 1 && (class != "" || suffix != "") {
		return stems[0] + suffix
	}
	return ""
}

func mergeUndeclared(findings []diag.Finding) diag.Finding {
	merged, names := findings[0], []string{findings[0].Subject}
	for i, finding := range findings[1:] {
		if names, merged.Supersedes = append(names, finding.Subject), append(merged.Supersedes, finding.Supersedes...); i < manyNames {
			merged.Related = append(merged.Related, finding.At)
		}
	}
	merged.Message = fmt.Sprintf("no record defines %s, nor %d more names that C++ uses", names[0], len(names)-1)
	merged.Help = "include the .td file that defines them, or add defs for " + rules.List(names)
	return merged
}

// reportUnwritten checks the names that a section holds only if the records call for them.
func reportUnwritten(p *rules.Pass, m *generated.Model) {
	refs, reported := m.References(), map[string]bool{}
	for _, ref := range slices.Concat(refs.Generated, refs.Undefined) {
		finding := diag.Finding{Subject: ref.Name}
		switch {
		case reported[ref.Name]:
		case strings.HasPrefix(ref.Name, cxx.DecoderTables):
			p.Skip(describeTable(m, ref, &finding))
		case ref.Name == "MatchRegisterName" || ref.Name == "MatchRegisterAltName":
			describeMatcher(m, ref, &finding)
		}
		if finding.Message != "" {
			reported[ref.Name], finding.At.Span = true, ref.At
			finding.Consequence = "the compiler would fail: '" + ref.Name + "' was not declared in this scope"
			p.Report(finding)
		}
	}
}

func describeTable(m *generated.Model, ref generated.Reference, finding *diag.Finding) error {
	var tables []string
	for _, t := range m.Targets {
		if len(t.Compiled(cxx.Disassembler, "")) > 0 {
			names, isWhole := t.DecoderTables()
			if !isWhole {
				return model.Unknownf("the names of the decoder's tables are not known")
			}
			tables = append(tables, names...)
		}
	}
	if len(tables) == 0 || slices.Contains(tables, ref.Name) {
		return nil
	}
	finding.Message = "no instruction is in " + ref.Name + ": a table is named after a DecoderNamespace and 8 times a Size"
	finding.Help = "use " + strings.Join(tables, " or ") + ", or correct those fields"
	return nil
}

func describeMatcher(m *generated.Model, ref generated.Reference, finding *diag.Finding) {
	flag := "ShouldEmit" + ref.Name
	for _, t := range m.Targets {
		parsers, _ := t.Def.Defs("AssemblyParsers")
		if len(parsers) != 1 || len(t.Compiled(cxx.AsmMatcher, "GET_REGISTER_MATCHER")) == 0 || !isa.IsClear(parsers[0], flag) {
			continue
		}
		finding.Message = "TableGen does not write " + ref.Name + ", since the AsmParser does not set " + flag
		finding.Help = "give the Target's `AssemblyParsers` an `AsmParser` with `let " + flag + " = true;`"
		if parsers[0].InUser() {
			finding.Related = []diag.Label{{Span: parsers[0].Span(), Text: "the parser"}}
			finding.Help = "set `" + flag + "` in " + labelOf(parsers[0])
			if edit, ok := parsers[0].SetField(flag, "1"); ok {
				finding.Fix = []diag.Edit{edit}
			}
		}
	}
}
