package navigate

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/cxx"
	"backendlint/tdscan"
)

func inCxx(b *model.Backend, at source.Span) Symbol {
	p := cxx.Of(b)
	file := p.File(at.File.Path)
	if file == nil {
		return Symbol{}
	}
	for _, include := range file.Includes {
		if include.Span.Contains(at) {
			return ofGeneratedFile(b, include)
		}
	}
	word := wordAround(at)
	if word.Text() == "" || !file.IsCode(word) || isLocal(p, file, word) {
		return Symbol{}
	}
	if record := recordAt(p, file, word); record != nil {
		return ofRecords(b, word, record)
	}
	if len(cxxDefinitions(b, word.Text())) == 0 {
		return Symbol{}
	}
	return Symbol{Word: word, uses: func() []source.Span { return quotations(b, word.Text()) }}
}

// ofGeneratedFile leads from the #include of an .inc to its tablegen() line.
func ofGeneratedFile(b *model.Backend, include cppscan.Include) Symbol {
	step := build.Of(b).StepFor(include.Path)
	if step == nil {
		return Symbol{}
	}
	return Symbol{Word: include.Span, Definitions: []source.Span{step.Command.NameSpan}}
}

func isLocal(p *cxx.Program, file *cppscan.File, word source.Span) bool {
	if decl := file.DeclAt(word); decl != nil {
		for node := range p.Nodes(decl) {
			if node.Local != nil && node.Span == word {
				return true
			}
		}
	}
	return false
}

// scopeBefore returns the `A::B::` that is written before a word, or "".
func scopeBefore(word source.Span) string {
	scope := ""
	for colons := cppscan.TokenBefore(word); colons.Text() == "::"; colons = cppscan.TokenBefore(word) {
		if word = cppscan.TokenBefore(colons); word.Text() == "" || !source.IsWordByte(word.Text()[0]) || word.End != colons.Start {
			break
		}
		scope = word.Text() + "::" + scope
	}
	return scope
}

// suffixes are what the generators add to the name of a record of each class.
var suffixes = map[string][]string{
	"RegisterClass":   {"RegClass", "RegClassID"},
	"RegisterBank":    {"RegBank", "RegBankID"},
	"CalleeSavedRegs": {"_SaveList", "_RegMask"},
	"CallingConv":     {""},
}

// recordAt returns the record that a word of C++ stands for, or nil.
func recordAt(p *cxx.Program, file *cppscan.File, word source.Span) *tdscan.Record {
	if before := cppscan.TokenBefore(word).Text(); before == "." || before == "->" {
		return nil
	}
	scope, name := scopeBefore(word), word.Text()
	objects := p.Lookup(cppscan.Spelling(scope+name), file.DeclAt(word))
	if len(objects) > 0 && objects[0].Record != nil {
		return objects[0].Record
	}
	if strings.HasSuffix(scope, "Intrinsic::") {
		return recordNamed(p.Backend, "int_"+name)
	}
	for _, root := range rootsOf(p.Backend) {
		for _, node := range root.Derived("SDNode") {
			if opcode, _ := node.Text("Opcode"); opcode == strings.TrimPrefix(scope, "llvm::")+name {
				return node
			}
		}
	}
	for class, endings := range suffixes {
		for _, ending := range endings {
			if stem, ok := strings.CutSuffix(name, ending); ok && recordNamed(p.Backend, stem).IsA(class) {
				return recordNamed(p.Backend, stem)
			}
		}
	}
	return nil
}

// cxxNames returns the identifiers by which C++ may mean a record.
func cxxNames(record *tdscan.Record) []string {
	if record.IsA("SDNode") {
		opcode, _ := record.Text("Opcode")
		return []string{cppscan.Spelling(opcode).Base()}
	}
	for class, endings := range suffixes {
		if record.IsA(class) {
			names := make([]string, len(endings))
			for i, ending := range endings {
				names[i] = record.Name() + ending
			}
			return names
		}
	}
	return []string{strings.TrimPrefix(record.Name(), "int_")}
}

func cxxUses(b *model.Backend, record *tdscan.Record) []source.Span {
	p := cxx.Of(b)
	var uses []source.Span
	for _, name := range cxxNames(record) {
		for node := range p.Uses(name) {
			word := wordAround(node.Span.After())
			if word.Text() != name { // it comes from a macro
				if p.ObjectOf(node) != nil && p.ObjectOf(node).Record == record {
					uses = append(uses, node.Span)
				}
			} else if recordAt(p, p.File(word.File.Path), word) == record {
				uses = append(uses, word)
			}
		}
	}
	return uses
}

// cxxDefinitions returns where the backend's C++ defines a name, or else declares it.
func cxxDefinitions(b *model.Backend, name string) []source.Span {
	decls := cxx.Of(b).Named(name)
	hasBody := slices.ContainsFunc(decls, func(decl *cppscan.Decl) bool { return decl.BodySpan.Valid() })
	var spans []source.Span
	for _, decl := range decls {
		if decl.Kind == cppscan.EnumDecl && decl.Name != name {
			for _, enumerator := range decl.Enum().Enumerators {
				if enumerator.Name == name {
					spans = append(spans, enumerator.Span)
				}
			}
		} else if decl.BodySpan.Valid() == hasBody {
			spans = append(spans, decl.NameSpan)
		}
	}
	return spans
}
