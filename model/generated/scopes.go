package generated

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/build"
	"backendlint/model/headers"
)

// scope is what the backend's own C++ declares in a namespace, a class or an enum.
type scope struct {
	words map[string]bool
	// sees holds its name, and those of the namespaces that it has a using-directive for.
	sees []string
	// isOpen says that it is an alias or a class, whose members may come from anywhere.
	isOpen bool
}

func (m *Model) scopeOf(name string) *scope {
	return m.declarations.Value(name, func() *scope {
		s := &scope{words: map[string]bool{}, sees: []string{name}}
		for i := 0; i < len(s.sees); i++ {
			for _, file := range m.code.Files {
				if file.Mentions(s.sees[i]) {
					s.read(file, s.sees[i])
				}
			}
		}
		return s
	})
}

func (s *scope) read(file *cppscan.File, name string) {
	for _, decl := range file.Decls {
		isNamesake := decl.Name == name
		s.isOpen = s.isOpen || isNamesake && (decl.Kind == cppscan.AliasDecl || decl.Kind == cppscan.ClassDecl)
		isInside := decl.Parent == nil && strings.Contains(decl.Namespace, name) && slices.Contains(strings.Split(decl.Namespace, "::"), name)
		switch {
		case !isInside && decl.Qualifier != name && (!isNamesake || decl.Kind != cppscan.EnumDecl):
		case decl.Kind == cppscan.UsingNamespaceDecl:
			if decl.Name != "llvm" && !slices.Contains(s.sees, decl.Name) {
				s.sees = append(s.sees, decl.Name)
			}
		case decl.Kind == cppscan.EnumDecl || decl.Kind == cppscan.MacroDecl || decl.Kind == cppscan.OtherDecl:
			for word := range file.Words(decl.Span) {
				if !strings.HasSuffix(file.Source.Text[:word.Start], "::") {
					s.words[word.Text()] = true
				}
			}
		default:
			for _, declared := range append([]string{decl.Name}, decl.OtherNames...) {
				s.words[declared] = true
			}
		}
	}
}

// declaresScope reports whether the backend has a namespace, a class or an enum of that name.
func (m *Model) declaresScope(name string) bool {
	s := m.scopeOf(name)
	return s.isOpen || len(s.words) > 0
}

// mayBeSpliced reports whether a macro, a fragment or an .inc file that is kept among the sources
// may declare a name.
func (m *Model) mayBeSpliced(name string) bool {
	for file, use := range m.code.Uses(name) {
		if qualifier(use).Text() != "" {
			continue
		}
		if decl := file.DeclAt(use); slices.Contains(m.code.Fragments, file) || file.MacroAt(use) != nil || decl == nil ||
			decl.Kind == cppscan.MacroDecl || decl.Kind == cppscan.OtherDecl {
			return true
		}
	}
	for _, skim := range m.pasters() {
		if slices.ContainsFunc(skim.Stems(name), m.isMacroArgument) {
			return true
		}
	}
	return slices.ContainsFunc(m.backend.Files(), func(file string) bool {
		if filepath.Ext(file) != ".inc" {
			return false
		}
		kept, err := m.backend.FS.Read(file)
		return err != nil || m.code.File(file) == nil && strings.Contains(kept.Text, name)
	})
}

// isMacroArgument reports whether a word could be passed to a macro. One that starts with a digit is not indexed.
func (m *Model) isMacroArgument(word string) bool {
	if word == "" || word[0] <= '9' {
		return word != ""
	}
	for _, use := range m.code.Uses(word) {
		if before := cppscan.TokenBefore(use).Text(); before == "(" || before == "," {
			return true
		}
	}
	return false
}

func (m *Model) skimPasters() []*cppscan.Skim {
	var skims []*cppscan.Skim
	for _, file := range slices.Concat(m.code.Files, m.code.Fragments) {
		var macros strings.Builder
		for _, macro := range file.Macros {
			if macro.Pastes() {
				macros.WriteString(macro.Span.Text() + "\n")
			}
		}
		if macros.Len() > 0 {
			skims = append(skims, cppscan.SkimWords(source.NewFile(file.Source.Path, macros.String())))
		}
	}
	return skims
}

// llvmMayDeclare reports whether an included header of LLVM's may declare a name in a namespace.
func (m *Model) llvmMayDeclare(namespace, name string) bool {
	reach, _ := headers.ReachOf(m.backend)
	for header := range reach.With(namespace, cppscan.Defined) {
		if header.Has(cppscan.KeyOf(name), cppscan.Mentioned) {
			return true
		}
		for _, list := range listsOf(reach, header) {
			if list != nil && slices.ContainsFunc(slices.Concat([]string{name}, header.Stems(name), list.Stems(name)), func(word string) bool {
				return list.Has(cppscan.KeyOf(word), cppscan.Mentioned)
			}) {
				return true
			}
		}
	}
	return false
}

// llvmGenerates reports whether an included header of LLVM's opens a namespace and includes a file that is not written yet.
func (m *Model) llvmGenerates(namespace string) bool {
	reach, _ := headers.ReachOf(m.backend)
	for header := range reach.With(namespace, cppscan.Defined) {
		if slices.Contains(listsOf(reach, header), nil) {
			return true
		}
	}
	return false
}

// listsOf returns the .def and .inc files that a header includes, with nil for each that is absent.
func listsOf(reach *headers.Reach, header *headers.Header) []*headers.Header {
	var lists []*headers.Header
	for _, include := range header.Includes {
		if name := include.Text; path.Ext(name) == ".def" || path.Ext(name) == ".inc" {
			if !headers.IsLLVMs(name) {
				name = path.Join(path.Dir(header.Name), name)
			}
			lists = append(lists, reach.Header(name))
		}
	}
	return lists
}

// mayLackSources reports whether CMake lists a source or a folder that is absent.
func (m *Model) mayLackSources() bool {
	built := build.Of(m.backend)
	return built.LacksSource() || built.LacksFolder()
}
