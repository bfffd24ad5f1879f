package generated

import (
	"fmt"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/generated"
	"backendlint/rules"
)

var recordWithoutCxx = &rules.Rule{
	ID:    "record-without-cxx",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A record names C++ that does not exist",
		Finds: "A method that prints, encodes, decodes or parses an operand; the function of a `ComplexPattern` or a `CCCustom`; " +
			"the opcode of an `SDNode`; a feature's field; a getter in a `Predicate`; or a class that generated code is written for, " +
			"with the methods that it defines there. " +
			"Only if the generated file is compiled, and the record is used in it.",
		Stage:       rules.Compile,
		Consequence: "The compiler fails inside a generated file, with no word of the record.",
		Says: []string{
			"was not declared in this scope", "is not a member of", "has no member named", "has not been declared", "does not name a type",
			"invalid use of incomplete type", "invalid 'static_cast'", "undefined reference to …", "no declaration matches",
		},
		Cure:    "Write the C++, or correct the name in the record.",
		Example: rules.Example{File: "MyISAInstrInfo.td", Bad: `"printMemoryOperand"`, Good: `"printMemOperand"`},
	},
	Run: withModel(func(p *rules.Pass, m *generated.Model) error {
		needs, unknown := m.Needs()
		for _, need := range needs {
			p.Report(describeNeed(p, need))
		}
		return unknown
	}),
}

func describeNeed(p *rules.Pass, need *generated.Need) diag.Finding {
	what := string(need.Kind) + " " + need.Name
	finding := diag.Finding{
		Subject:     need.Name,
		Message:     "there is no " + what + ", which " + needer(need),
		At:          diag.Label{Span: need.Where()},
		Consequence: "the compiler would fail inside " + need.Request.Path + ": '" + need.Name + "' is not declared",
		Help:        "add the " + what,
	}
	switch {
	case need.Header != nil:
		finding.Message = need.Request.Path + " needs the whole " + what + ", and its header is not included"
		finding.Consequence = "the compiler would fail inside " + need.Request.Path + ": invalid 'static_cast'"
		finding.Help = "include \"" + p.Backend.Rel(need.Header.Source.Path) + "\" before it"
	case need.Params > 0:
		finding.Subject = need.Host.Name + "::" + need.Name
		finding.Message = fmt.Sprintf("%s is not declared with the %d parameters that %s defines it with", finding.Subject, need.Params, need.Request.Path)
		finding.Consequence = "the compiler would fail inside " + need.Request.Path + ": no declaration matches"
		finding.Help = "declare it with `(StringRef CPU, " + strings.Repeat("StringRef TuneCPU, ", need.Params-2) + "StringRef FS)`, and call it so"
	case need.Declaration != nil:
		finding.Subject = need.Host.Name + "::" + need.Name
		finding.Message = finding.Subject + ", which " + needer(need) + ", is never defined"
		finding.Related = []diag.Label{{Span: need.Declaration.NameSpan, Text: "only declared"}}
		finding.Consequence, finding.Help = "the linker would fail: undefined reference", "define the "+what
	case need.Host != nil:
		finding.Subject = need.Host.Name + "::" + need.Name
		finding.Message = need.Host.Name + " has no " + what + ", which " + needer(need)
		if finding.At.Span != need.Host.NameSpan {
			finding.Related = append(finding.Related, diag.Label{Span: need.Host.NameSpan, Text: "not in this class"})
		}
	}
	if need.User != nil {
		finding.Related = append(finding.Related, diag.Label{Span: need.User.Span(), Text: "used by this"})
	}
	if need.Nearest != "" {
		finding.Help += "; or did you mean `" + need.Nearest + "`?"
		if strings.EqualFold(need.Nearest, need.Name) && need.IsSpelt() {
			at := finding.At.Span
			finding.Fix = []diag.Edit{{Span: at, Text: strings.Replace(at.Text(), need.Name, need.Nearest, 1)}}
		}
	}
	return finding
}

// needer says what asks for the name.
func needer(need *generated.Need) string {
	record := need.Record.Name()
	if need.Record.Anonymous() {
		classes := need.Record.Superclasses()
		record = "a " + classes[len(classes)-1]
	}
	switch {
	case need.Kind == generated.Class:
		return need.Request.Path + " is written for"
	case need.Kind == generated.Member:
		return need.Request.Path + " defines"
	case need.IsSpelt() && need.Field != "":
		return "the " + need.Field + " of " + record + " names"
	}
	return need.Request.Path + " calls for " + record
}
