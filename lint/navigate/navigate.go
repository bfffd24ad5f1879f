// Package navigate answers an editor's questions across a backend's three languages. What lies
// within plain C++ is left to clangd.
package navigate

import (
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cmakescan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// Symbol is what a word of a file stands for. The zero Symbol is nothing that we know.
type Symbol struct {
	Word        source.Span
	Definitions []source.Span
	// Records are those that the word names, or that its def, defm or foreach makes.
	Records []*tdscan.Record

	uses func() []source.Span
}

// References returns the uses of the symbol in every language, in order.
func (s Symbol) References(withDefinitions bool) []source.Span {
	var spans []source.Span
	if s.uses != nil {
		spans = slices.DeleteFunc(s.uses(), func(use source.Span) bool {
			return slices.ContainsFunc(s.Definitions, func(d source.Span) bool { return d.Contains(use) })
		})
	}
	if withDefinitions {
		spans = append(spans, s.Definitions...)
	}
	slices.SortFunc(spans, source.Span.Compare)
	return slices.Compact(spans)
}

// At returns the symbol at a place in one of the files that a backend reads.
func At(b *model.Backend, at source.Span) Symbol {
	switch path := at.File.Path; {
	case IsTableGen(path):
		return inTableGen(b, at)
	case strings.EqualFold(filepath.Base(path), cmakescan.ListName):
		return inCMake(b, at)
	}
	return inCxx(b, at)
}

// IsTableGen reports whether path names a .td file.
func IsTableGen(path string) bool { return filepath.Ext(path) == ".td" }

// rootsOf leaves the reason for having none to the findings.
func rootsOf(b *model.Backend) []*td.Root {
	roots, _ := td.Roots(b)
	return roots
}

func recordNamed(b *model.Backend, name string) *tdscan.Record {
	for _, root := range rootsOf(b) {
		if record := root.Record(name); record != nil {
			return record
		}
	}
	return nil
}

// ofRecords returns a symbol that is defined by the outermost defm of each record, then by its def.
func ofRecords(b *model.Backend, word source.Span, records ...*tdscan.Record) Symbol {
	s := Symbol{Word: word, Records: records}
	for _, record := range records {
		places := []source.Span{record.Span()}
		if sites := record.Sites(); len(sites) > 0 {
			places = append(places, sites[0].Name)
		}
		for _, place := range places {
			if place.Valid() && !slices.Contains(s.Definitions, place) {
				s.Definitions = append(s.Definitions, place)
			}
		}
	}
	s.uses = func() []source.Span {
		var uses []source.Span
		names := map[string]bool{}
		for _, record := range records {
			uses, names[record.Name()] = append(uses, cxxUses(b, record)...), true
		}
		return append(uses, identifiers(b, names)...)
	}
	return s
}

// ofFile returns a symbol that leads to the start of a file.
func ofFile(b *model.Backend, word source.Span, path string) Symbol {
	if !b.FS.IsFile(path) {
		return Symbol{}
	}
	file, err := b.FS.Read(path)
	if err != nil {
		return Symbol{}
	}
	return Symbol{Word: word, Definitions: []source.Span{file.LineSpan(1).Before()}}
}

// inCMake leads from a source to its file, and from a folder to its list.
func inCMake(b *model.Backend, at source.Span) Symbol {
	for _, command := range cmakescan.Parse(at.File).Commands {
		for _, arg := range command.Args {
			if !arg.Span.Contains(at) {
				continue
			}
			name := strings.TrimPrefix(arg.Inner.Text(), "${CMAKE_CURRENT_SOURCE_DIR}")
			path := filepath.Join(filepath.Dir(at.File.Path), filepath.FromSlash(name))
			if command.Name == "add_subdirectory" {
				path = filepath.Join(path, cmakescan.ListName)
			}
			return ofFile(b, arg.Inner, path)
		}
	}
	return Symbol{}
}

// wordAround widens a place to the identifier that it touches.
func wordAround(at source.Span) source.Span {
	for at.Start > 0 && source.IsWordByte(at.File.Text[at.Start-1]) {
		at.Start--
	}
	for at.End < len(at.File.Text) && source.IsWordByte(at.File.Text[at.End]) {
		at.End++
	}
	return at
}
