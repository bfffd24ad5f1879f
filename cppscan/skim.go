package cppscan

import (
	"slices"
	"strings"

	"backendlint/internal/source"
)

// Skim is the vocabulary of a file: which words it has, and in which roles. It costs much less than
// a Scan, so it suits the search of many headers for a name. It reads every branch of an #if, and
// errs towards saying that a word is declared.
type Skim struct {
	// Text returns the file's text. Only it and the References refer to that, so the owner of a Skim
	// that is seldom asked may replace it with a function that reads the file again.
	Text func() string
	// Includes holds the path of each #include, and where it stands.
	Includes []Word
	// Regions holds the body of each named class, enum and namespace.
	Regions []Region
	// References holds the first of each kind of use of a name. Only SkimReferences fills it.
	References []Reference

	roles              roleTable
	prefixes, suffixes []string // the words before and after a ##
}

// Word is a piece of text and its offset.
type Word struct {
	Text   string
	Offset int
}

// Region is a class, an enum or a namespace, from its keyword to its closing brace.
type Region struct {
	Name       string
	Start, End int
	Namespace  bool
	// sealed says that the scope around it does not see its members, as for a class or an enum class.
	sealed bool
	// Bases holds the last word of each base class and of each `using namespace`.
	Bases []string
}

// Role is a set of the ways in which a file uses a word.
type Role uint16

// The roles.
const (
	Mentioned    Role = 1 << iota // in code or in a macro
	Bare                          // other than after ., -> or ::
	Introduced                    // as the name of a class, enum, namespace, alias or template parameter
	Defined                       // as the name of a Region
	Aliased                       // as the name of an alias
	Declared                      // where the name of a variable, function, enumerator or macro could stand
	Global                        // declared directly in namespace llvm or outside any, unscoped enums included
	InMacro                       // in a #define
	Quoted                        // as the whole of a string literal
	QuotedPrefix                  // the same, before TableGen's paste operator

	firstReferenceRole // this bit and those above mark the References that were recorded
)

// Reference is a use of a name that something must declare.
type Reference struct {
	Kind  ReferenceKind
	Name  string
	Scope string // of a MemberReference
	Root  string // of a MemberReference: A in A::B::Name, not counting llvm
}

// ReferenceKind is how a name is used.
type ReferenceKind uint8

// The kinds of reference.
const (
	TypeReference   ReferenceKind = iota // a capitalized name where a type may stand
	ScopeReference                       // Name::
	MemberReference                      // Scope::Name
	MethodReference                      // .Name( or ->Name(
)

// SkimWords reads the vocabulary of a file.
func SkimWords(src *source.File) *Skim { return skim(src, false) }

// SkimReferences is SkimWords that also lists the References.
func SkimReferences(src *source.File) *Skim { return skim(src, true) }

// Vocabulary returns a Skim that Has what any of the skims has. It answers nothing else.
func Vocabulary(skims []*Skim) *Skim {
	all := &Skim{roles: roleTable{entries: make([]uint64, 1<<10)}}
	for _, skim := range skims {
		for _, entry := range skim.roles.entries {
			if roles := Role(entry) & (firstReferenceRole - 1); roles != 0 {
				all.roles.addTagged(entry>>roleBits<<roleBits, roles)
			}
		}
	}
	return all
}

// Key is a word, hashed once for many files.
type Key uint64

// KeyOf hashes a word.
func KeyOf(word string) Key {
	var hash Key
	for i := range len(word) {
		hash = hash.with(word[i])
	}
	return hash
}

func (k Key) with(c byte) Key { return k*131 + Key(c) }

// Has reports whether the file has the word in any of the roles.
func (s *Skim) Has(word Key, roles Role) bool { return Role(*s.roles.slot(word))&roles != 0 }

// Holds reports whether word stands in the code of a region, and not just in a class nested in it.
func (s *Skim) Holds(region Region, word string) bool {
	if !s.Has(KeyOf(word), Mentioned) {
		return false
	}
	text := s.Text()
	for at := range WholeWords(s.TextOf(region), word) {
		at += region.Start
		line := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
		// After ::, it is another scope's; but `using A::word;` and `namespace A::word` bring it here.
		isUsing := strings.Contains(line, "using") && !strings.Contains(line, "=")
		isOthers := strings.HasSuffix(line, "::") && !isUsing && !strings.Contains(line, "namespace")
		if !isOthers && !strings.Contains(line, "//") && !s.isSealedIn(region, word, at) {
			return true
		}
	}
	return false
}

// TextOf returns the text of a region, or "" if the file has been cut short since it was skimmed.
func (s *Skim) TextOf(region Region) string {
	if text := s.Text(); region.End <= len(text) {
		return text[region.Start:region.End]
	}
	return ""
}

func (s *Skim) isSealedIn(outer Region, word string, at int) bool {
	return slices.ContainsFunc(s.Regions, func(inner Region) bool {
		return inner.sealed && inner.Start > outer.Start && inner.Start < at && at < inner.End &&
			!slices.ContainsFunc(s.Regions, func(twin Region) bool { return twin.Start == inner.Start && twin.End == inner.End && twin.Name == word })
	})
}

// Stems returns each word that the file's macros could paste into name.
func (s *Skim) Stems(name string) []string {
	var stems []string
	for _, prefix := range s.prefixes {
		if stem, ok := strings.CutPrefix(name, prefix); ok {
			stems = append(stems, stem)
		}
	}
	for _, rest := range append(slices.Clone(stems), name) {
		for _, suffix := range s.suffixes {
			if stem, ok := strings.CutSuffix(rest, suffix); ok {
				stems = append(stems, stem)
			}
		}
	}
	return stems
}

// WholeWords yields the offset of each occurrence of word in text that is no part of a longer one.
func WholeWords(text, word string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			i := strings.Index(text[from:], word)
			if i < 0 {
				return
			}
			start := from + i
			from = start + len(word)
			if (start == 0 || !wordBytes[text[start-1]]) && (from == len(text) || !wordBytes[text[from]]) && !yield(start) {
				return
			}
		}
	}
}

// roleTable is an open hash table. An entry has 48 bits of a word's hash above its roles.
type roleTable struct {
	entries []uint64
	used    int
}

const roleBits = 16

func tagOf(word Key) uint64 { return uint64(word) * 0x9e3779b97f4a7c15 >> roleBits << roleBits }

func (t *roleTable) slot(word Key) *uint64 { return t.find(tagOf(word)) }

func (t *roleTable) find(tag uint64) *uint64 {
	mask := uint64(len(t.entries) - 1)
	for i := tag >> 40; ; i++ {
		if entry := &t.entries[i&mask]; *entry == 0 || *entry>>roleBits == tag>>roleBits {
			return entry
		}
	}
}

// add reports whether the word lacked any of the roles.
func (t *roleTable) add(word Key, roles Role) bool { return t.addTagged(tagOf(word), roles) }

func (t *roleTable) addTagged(tag uint64, roles Role) bool {
	entry := t.find(tag)
	old := *entry
	*entry |= tag | uint64(roles)
	if old == 0 {
		if t.used++; t.used*3 > len(t.entries)*2 {
			t.grow()
		}
	}
	return Role(old)&roles != roles
}

func (t *roleTable) grow() {
	old := t.entries
	t.entries = make([]uint64, 2*len(old))
	for _, entry := range old {
		if entry != 0 {
			*t.find(entry) = entry
		}
	}
}
