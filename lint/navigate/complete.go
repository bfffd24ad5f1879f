package navigate

import (
	"iter"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/tdscan"
	"backendlint/tdscan/syntax"
)

// maxCompletions keeps a list short enough to send at each key. X86 alone has 20,000 instructions.
const maxCompletions = 1000

// Completion is a name that may be written at a place.
type Completion struct {
	Name   string
	Record *tdscan.Record // nil for a class or a multiclass
}

// Complete returns the names that start as the word before a place does, in either case, and
// whether there are more. In C++ those are the generated names of the namespace before it.
func Complete(b *model.Backend, at source.Span) (list []Completion, more bool) {
	typed := wordAround(at).To(at)
	seen := map[string]bool{}
	offer := func(name string, record *tdscan.Record, isValid func() bool) {
		if len(name) < len(typed.Text()) || !strings.EqualFold(name[:len(typed.Text())], typed.Text()) || seen[name] || more || !isValid() {
			return
		}
		if more = len(list) == maxCompletions; !more {
			seen[name], list = true, append(list, Completion{name, record})
		}
	}
	if IsTableGen(at.File.Path) {
		completeTableGen(b, at, func(name string, record *tdscan.Record) { offer(name, record, func() bool { return true }) })
	} else if scope, file := scopeBefore(typed), cxx.Of(b).File(at.File.Path); scope != "" && file != nil && file.IsCode(typed) {
		for record := range namedRecords(b) {
			for _, name := range cxxNames(record) {
				offer(name, record, func() bool {
					objects := cxx.Of(b).Lookup(cppscan.Spelling(scope+name), file.DeclAt(typed))
					return len(objects) > 0 && objects[0].Record == record
				})
			}
		}
	}
	slices.SortFunc(list, func(x, y Completion) int { return strings.Compare(x.Name, y.Name) })
	return list, more
}

// namedRecords yields the backend's own records first.
func namedRecords(b *model.Backend) iter.Seq[*tdscan.Record] {
	return func(yield func(*tdscan.Record) bool) {
		for _, own := range []bool{true, false} {
			for _, root := range rootsOf(b) {
				for _, record := range root.Records() {
					if record.InUser() == own && !record.Anonymous() && !yield(record) {
						return
					}
				}
			}
		}
	}
}

func completeTableGen(b *model.Backend, at source.Span, offer func(string, *tdscan.Record)) {
	line := at.Lines().To(at).Text()
	if kind := pathTo(at)[0].Kind(); kind == syntax.String || kind == syntax.Code || strings.Contains(line, "//") {
		return
	}
	for _, file := range filesOf(b) {
		for _, item := range Outline(file) {
			if item.Keyword == "class" || item.Keyword == "multiclass" {
				offer(item.Name.Text(), nil)
			}
		}
	}
	for record := range namedRecords(b) {
		offer(record.Name(), record)
	}
}
