package generated

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/tdscan"
)

// savedSuffixes end the names of the tables that a CalleeSavedRegs record becomes.
var savedSuffixes = []string{"_SaveList", "_RegMask"}

// analyzers are the methods of CCState whose last argument is a calling convention.
var analyzers = []string{"AnalyzeFormalArguments", "AnalyzeCallOperands", "AnalyzeCallResult", "AnalyzeReturn", "CheckReturn"}

// checkBare checks the generated names that C++ uses with no scope.
func (n *Names) checkBare(m *Model) {
	for _, t := range m.Targets {
		if u, _ := t.included(registerInfo, "GET_REGINFO_TARGET_DESC"); u != nil {
			for word := range u.source.Words(u.source.Source.Span(0, len(u.source.Source.Text))) {
				if i := slices.IndexFunc(savedSuffixes, func(suffix string) bool { return strings.HasSuffix(word.Text(), suffix) }); i >= 0 {
					n.checkWord(m, u.source, word, "CalleeSavedRegs", savedSuffixes[i])
				}
			}
		}
	}
	for _, analyzer := range analyzers {
		for file, use := range m.code.Uses(analyzer) {
			// With no CC in its name, it is more likely a variable that holds the function.
			if args := file.MacroArgs(use); len(args) > 1 && strings.Contains(args[len(args)-1].Text(), "CC_") && slices.Contains(m.certain, file) {
				n.checkWord(m, file, args[len(args)-1], "CallingConv", "")
			}
		}
	}
}

// checkWord notes a word that is not the name of a record of a class with a suffix, nor anything of the backend's.
func (n *Names) checkWord(m *Model, file *cppscan.File, word source.Span, class, suffix string) {
	name := word.Text()
	stem := strings.TrimSuffix(name, suffix)
	var stems []string
	for _, t := range m.Targets {
		if t.Record(stem) != nil || slices.ContainsFunc(t.Problems(), func(p tdscan.Problem) bool { return p.Subject == stem }) {
			return
		}
		for _, record := range t.Derived(class) {
			stems = append(stems, record.Name())
		}
	}
	if name != leadingName(name) || !isCode(file, word) || len(m.code.Named(name)) > 0 || m.mayBeSpliced(name) || m.mayBeLocal(name) ||
		slices.ContainsFunc(n.Undefined, func(other *Undefined) bool { return other.Scope == "" && other.Name == name }) {
		return
	}
	if err := m.doubt(); err != nil {
		n.Unknown = err
		return
	}
	undefined := &Undefined{Name: name, Use: word, Class: class}
	if nearest, ok := diag.Nearest(stem, slices.Values(stems)); ok {
		undefined.Nearest = nearest + suffix
	} else if len(stems) == 1 {
		undefined.Nearest = stems[0] + suffix
	}
	n.Undefined = append(n.Undefined, undefined)
}

// mayBeLocal reports whether a name stands somewhere as a variable's or a parameter's does where it is declared.
func (m *Model) mayBeLocal(name string) bool {
	for _, use := range m.code.Uses(name) {
		before := cppscan.TokenBefore(use).Text()
		if before == "*" || before == "&" || before == ">" || before == "::" || before != "return" && before != "" && isWordRune(rune(before[0])) ||
			slices.Contains([]string{"=", "{"}, cppscan.TokenAfter(use).Text()) {
			return true
		}
	}
	return false
}
