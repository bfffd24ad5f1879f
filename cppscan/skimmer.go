package cppscan

import (
	"math/bits"
	"slices"
	"strings"

	"backendlint/internal/source"
)

// skimmer gives each word its roles from the tokens on either side of it.
type skimmer struct {
	*Skim
	text       string
	references bool

	previous    byte   // the last token: its character, or one of the constants below
	word        string // the last word
	wordKey     Key
	wordEnd     int
	root        string // the first name of the qualified name under way; "" if it is not a name
	level       level
	outer       []level
	head        head
	unbalanced  bool
	macroEnd    int // of the #define under way
	beforeMacro byte
}

const (
	wordToken   = 'w'
	numberToken = '0'
	scopeToken  = 's' // ::
	pasteToken  = 'p' // ##
)

// level is the inside of a pair of braces.
type level struct {
	regions   [2]int // the range of Regions that the brace opened
	parens    int
	global    bool
	inTypedef bool
	inUsing   bool
}

// head is a class, enum or namespace up to its brace.
type head struct {
	keyword string // "" when there is none
	start   int
	names   []string
	bases   []string
	inBases bool
	angles  int
}

func skim(src *source.File, references bool) *Skim {
	s := skimmer{Skim: &Skim{Text: func() string { return src.Text }}, text: src.Text, references: references, previous: ';'}
	// What a fragment holds is in the scope of the place that includes it.
	s.level.global = !strings.HasSuffix(src.Path, ".inc") && !strings.HasSuffix(src.Path, ".def")
	s.roles.entries = make([]uint64, 1<<bits.Len(uint(len(src.Text)/96+32)))
	if references {
		s.References = make([]Reference, 0, min(len(src.Text)/128, 512))
	}
	s.run()
	if s.unbalanced || len(s.outer) > 0 {
		for i := range s.Regions {
			s.Regions[i].End, s.Regions[i].sealed = len(s.text), false
		}
	}
	return s.Skim
}

func (s *skimmer) run() {
	text := s.text
	for pos := len(text) - len(strings.TrimPrefix(text, source.BOM)); pos < len(text); {
		c := text[pos]
		if c <= ' ' || c == '\\' {
			pos++
			continue
		}
		if s.macroEnd > 0 && pos >= s.macroEnd {
			s.macroEnd, s.previous = 0, s.beforeMacro
		}
		switch {
		case wordBytes[c]:
			pos = s.readWord(pos)
		case c == '/' && s.at(pos+1) == '/':
			pos = lineEnd(text, pos)
		case c == '/' && s.at(pos+1) == '*':
			pos = endOf(text, pos+2, "*/")
		case c == '"' || c == '\'':
			end := quotedEnd(text, pos)
			if end-pos > 2 && wordBytes[text[pos+1]] {
				roles := Quoted
				if s.at(end) == '#' || s.at(end+1) == '#' {
					roles |= QuotedPrefix
				}
				s.roles.add(KeyOf(text[pos+1:end-1]), roles)
			}
			pos, s.previous = end, '"'
		case c == '#':
			pos = s.readHash(pos)
		case c == ':' && s.at(pos+1) == ':':
			if s.previous != wordToken || s.wordEnd != pos {
				s.root = ""
			}
			pos, s.previous = pos+2, scopeToken
		case c == '-' && s.at(pos+1) == '>':
			pos, s.previous = pos+2, '.'
		default:
			if s.macroEnd == 0 {
				s.punctuation(c, pos)
			}
			pos, s.previous = pos+1, c
		}
	}
}

func (s *skimmer) at(pos int) byte {
	if pos >= len(s.text) {
		return 0
	}
	return s.text[pos]
}

func (s *skimmer) readHash(pos int) int {
	if s.macroEnd > 0 {
		if s.at(pos+1) != '#' {
			return pos + 1
		}
		if s.previous == wordToken && !slices.Contains(s.prefixes, s.word) {
			s.prefixes = append(s.prefixes, strings.Clone(s.word))
		}
		s.previous = pasteToken
		return pos + 2
	}
	end := lineEnd(s.text, pos)
	line := strings.TrimLeft(s.text[pos+1:end], " \t")
	switch {
	case strings.HasPrefix(line, "define"):
		s.macroEnd, s.beforeMacro = end, s.previous
		return pos + 1
	case strings.HasPrefix(line, "include"):
		if open := strings.IndexAny(line, `"<`); open >= 0 {
			if length := strings.IndexAny(line[open+1:], `">`); length > 0 {
				s.Includes = append(s.Includes, Word{strings.Clone(line[open+1 : open+1+length]), pos})
			}
		}
	case !strings.HasPrefix(line, "if") && !strings.HasPrefix(line, "el") && !strings.HasPrefix(line, "endif") &&
		!strings.HasPrefix(line, "undef") && !strings.HasPrefix(line, "pragma") && !strings.HasPrefix(line, "error"):
		return pos + 1 // TableGen's paste operator
	}
	if comment := strings.Index(s.text[pos:end], "/*"); comment >= 0 {
		return pos + comment
	}
	return end
}

func (s *skimmer) readWord(start int) int {
	text, end := s.text, start
	var key Key
	for ; end < len(text) && wordBytes[text[end]]; end++ {
		key = key.with(text[end])
	}
	word := text[start:end]
	switch {
	case isDigit(word[0]):
		s.roles.add(key, Mentioned)
		s.previous = numberToken
		return numberEnd(text, end)
	case s.at(end) == '"' && isRawPrefix(word):
		s.previous = '"'
		return rawStringEnd(text, end)
	}
	after := end
	for after < len(text) && text[after] <= ' ' {
		after++
	}
	next := s.at(after)
	switch {
	case next == ':' && s.at(after+1) == ':' && after == end:
		next = scopeToken
	case wordBytes[next] && (strings.HasPrefix(text[after:], "LLVM_") || strings.HasPrefix(text[after:], "__attribute__")):
		next = '[' // as for any attribute
	case wordBytes[next]:
		next = wordToken
	case (next == '&' || next == '*' || next == '<') && (after > end && s.at(after+1) <= ' ' || s.at(after+1) == '=' || s.at(after+1) == next && s.at(after+2) <= ' '):
		next = '+' // by its spacing, an operator
	}
	roles := s.rolesOf(word, next)
	if s.macroEnd == 0 {
		roles |= s.follow(word, start, next)
		isParameter := s.previous == wordToken && (s.word == "typename" || s.word == "class") && (next == '>' || next == ',' || next == '=')
		if s.level.global && s.level.parens == 0 && roles&(Declared|Introduced) != 0 && !isParameter {
			roles |= Global
		}
	}
	s.roles.add(key, roles)
	if s.references {
		s.refer(word, key, next)
	}
	s.previous, s.word, s.wordKey, s.wordEnd = wordToken, word, key, end
	return after
}

func (s *skimmer) rolesOf(word string, next byte) Role {
	roles := Mentioned
	if s.macroEnd > 0 {
		roles |= InMacro
		if s.previous == pasteToken && !slices.Contains(s.suffixes, word) {
			s.suffixes = append(s.suffixes, strings.Clone(word))
		}
		if s.previous == wordToken && s.word == "define" {
			return roles | Bare | Declared
		}
	}
	if s.previous == '.' || s.previous == scopeToken {
		return roles
	}
	roles |= Bare
	switch next {
	case '(', ';', ',', '=', ')', '[', '{', ':', '}', ']', '/', '#':
	case '>':
		if s.previous != wordToken {
			return roles
		}
	default:
		return roles
	}
	switch s.previous {
	case wordToken:
		if s.word != "return" && s.word != "case" && s.word != "new" && s.word != "else" {
			roles |= Declared
		}
	case '*', '&', '>', '}', '[', ')':
		roles |= Declared
	case ',', '{':
		if s.level.parens == 0 || next == '=' || next == ']' {
			roles |= Declared
		}
	}
	return roles
}

// follow tracks the declarations that introduce a type or a scope.
func (s *skimmer) follow(word string, start int, next byte) Role {
	h := &s.head
	switch word {
	case "class", "struct", "union", "enum", "namespace":
		if h.keyword == "enum" && len(h.names) == 0 {
			word = "enum class"
		}
		if h.angles == 0 && !h.inBases {
			*h = head{keyword: word, start: start, names: h.names[:0]}
		}
		return 0
	case "typedef":
		s.level.inTypedef = true
		return 0
	case "using":
		s.level.inUsing = true
		return 0
	}
	switch {
	case h.keyword == "" || h.angles > 0:
	case h.inBases:
		if next != scopeToken && word != "public" && word != "protected" && word != "private" && word != "virtual" {
			h.bases = append(h.bases, strings.Clone(word))
		}
	case word != "final" && !isAttributeName(word):
		h.names = append(h.names, word)
		if s.level.inUsing {
			return 0
		}
		if next == '=' {
			return Introduced | Aliased
		}
		return Introduced
	}
	switch {
	case s.level.inUsing && (next == '=' || next == ';'),
		s.level.inTypedef && (next == ';' || next == '[' || next == ')' && s.previous == '*' || next == '(' && s.level.parens == 0):
		return Introduced | Aliased
	case next != scopeToken && (s.previous == wordToken && s.word == "typename" || s.previous == '.' && (s.word == "typename" || s.word == "class")):
		return Introduced
	}
	return 0
}

func (s *skimmer) punctuation(c byte, pos int) {
	h := &s.head
	switch c {
	case '{':
		s.open()
		return
	case '}':
		s.close(pos)
	case '(':
		s.level.parens++
	case ')':
		s.level.parens = max(s.level.parens-1, 0)
	case ';':
		if s.level.inUsing && h.keyword == "namespace" {
			for i := s.level.regions[0]; i < s.level.regions[1]; i++ {
				s.Regions[i].Bases = append(slices.Clip(s.Regions[i].Bases), strings.Clone(s.word))
			}
		}
		s.level.inTypedef, s.level.inUsing = false, false
	}
	switch {
	case h.keyword == "":
	case c == '<':
		h.angles++
	case c == '>' && h.angles > 0:
		h.angles--
	case c == ':' && h.angles == 0:
		h.inBases = true
	case c == ';' || c == '}' || h.angles == 0 && !h.inBases && !s.isInAttribute(c):
		*h = head{names: h.names[:0]}
	}
}

// isInAttribute reports whether c belongs to what decorates a class, as in `class [[nodiscard]] alignas(8) X`.
func (s *skimmer) isInAttribute(c byte) bool {
	return c == '[' || c == ']' || len(s.head.names) == 0 || (c == ')' || c == '(') && s.level.parens <= 1 && s.previous != wordToken
}

func (s *skimmer) open() {
	h := s.head
	inner := level{regions: [2]int{len(s.Regions), len(s.Regions) + len(h.names)}}
	isNamespace := h.keyword == "namespace"
	inner.global = s.level.global && (h.keyword == "enum" || s.previous == '"' ||
		isNamespace && (len(h.names) == 0 || len(h.names) == 1 && h.names[0] == "llvm"))
	if strings.HasPrefix(h.keyword, "enum") {
		h.bases = nil
	}
	for _, name := range h.names {
		s.roles.add(KeyOf(name), Defined)
		s.Regions = append(s.Regions, Region{
			Name: strings.Clone(name), Start: h.start, End: len(s.text), Bases: h.bases,
			Namespace: isNamespace, sealed: !isNamespace && h.keyword != "enum",
		})
	}
	s.outer, s.level, s.head = append(s.outer, s.level), inner, head{names: h.names[:0]}
}

func (s *skimmer) close(pos int) {
	if len(s.outer) == 0 {
		s.unbalanced = true
		return
	}
	for i := s.level.regions[0]; i < s.level.regions[1]; i++ {
		s.Regions[i].End = pos
	}
	s.level, s.outer = s.outer[len(s.outer)-1], s.outer[:len(s.outer)-1]
}

// refer records the reference that a word makes. A macro may never be expanded, so its words make none.
func (s *skimmer) refer(word string, key Key, next byte) {
	record := func(key Key, reference Reference) {
		if s.macroEnd == 0 && s.roles.add(key, firstReferenceRole<<reference.Kind) {
			s.References = append(s.References, reference)
		}
	}
	switch {
	case s.previous == '.':
		if s.root = ""; next == '(' {
			record(key, Reference{Kind: MethodReference, Name: word})
		}
	case s.previous == scopeToken && s.root != "llvm":
		if s.root != "" {
			record(s.wordKey*0x100000001b3^key, Reference{Kind: MemberReference, Name: word, Scope: s.word, Root: s.root})
		}
	case next == scopeToken:
		s.root = word
		record(key, Reference{Kind: ScopeReference, Name: word})
	case word[0] < 'A' || word[0] > 'Z':
	case next == wordToken || next == '&' || next == '*' || next == '<' || next == '>' && s.previous == '<' ||
		s.previous == wordToken && (s.word == "new" || s.word == "public"):
		record(key, Reference{Kind: TypeReference, Name: word})
	}
}
