package isa

import (
	"regexp/syntax"
	"slices"
	"sort"
	"strings"
)

// sortedNames is searched as a trie. A large backend has ten thousand patterns for twenty thousand names, too many to try each on each.
type sortedNames []string

// prefix is the names from low up to high, which share their first length bytes.
type prefix struct{ low, high, length int }

// maxMatchSteps ends a pattern that backtracks without bound.
const maxMatchSteps = 20_000_000

// match returns the indexes of the names that an instregex matches, in order. It reports false if it cannot tell.
func (names sortedNames) match(pattern string) ([]int, bool) {
	if strings.HasPrefix(pattern, "^") && hasTopLevelAlternative(pattern) { // the anchor holds only for the first
		pattern = ".*(" + pattern + ")"
	}
	tree, err := syntax.Parse(pattern, syntax.POSIX|syntax.OneLine|syntax.DotNL|syntax.ClassNL)
	if err != nil {
		return nil, false
	}
	var found []int
	m := &matcher{names: names}
	m.walk(tree.Simplify(), prefix{0, len(names), 0}, func(p prefix) {
		for m.steps += p.high - p.low; p.low < p.high; p.low++ {
			found = append(found, p.low)
		}
	})
	slices.Sort(found)
	return slices.Compact(found), m.steps <= maxMatchSteps
}

func hasTopLevelAlternative(pattern string) bool {
	depth := 0
	return strings.ContainsFunc(pattern, func(c rune) bool {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		return c == '|' && depth == 0
	})
}

type matcher struct {
	names sortedNames
	steps int
}

// walk calls then with each way in which the names of p go on with a match of re.
func (m *matcher) walk(re *syntax.Regexp, p prefix, then func(prefix)) {
	if m.steps++; p.low == p.high || m.steps > maxMatchSteps {
		return
	}
	switch re.Op { //nolint:exhaustive // POSIX has no others, once simplified
	case syntax.OpEmptyMatch:
		then(p)
	case syntax.OpBeginText:
		if p.length == 0 {
			then(p)
		}
	case syntax.OpEndText:
		if len(m.names[p.low]) == p.length {
			then(prefix{p.low, p.low + 1, p.length})
		}
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			then(m.narrow(p, string(re.Rune)))
		} else { // the parser writes [Ss] so
			m.eachCase(string(re.Rune), p, then)
		}
	case syntax.OpAnyChar, syntax.OpCharClass:
		m.eachByte(re, p, then)
	case syntax.OpConcat, syntax.OpCapture:
		m.sequence(re.Sub, p, then)
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			m.walk(sub, p, then)
		}
	case syntax.OpQuest:
		then(p)
		m.walk(re.Sub[0], p, then)
	case syntax.OpStar:
		m.repeat(re.Sub[0], p, then)
	case syntax.OpPlus:
		m.walk(re.Sub[0], p, func(next prefix) { m.repeat(re.Sub[0], next, then) })
	}
}

func (m *matcher) narrow(p prefix, text string) prefix {
	rest := func(i int) string { return m.names[i][p.length:] }
	low := p.low + sort.Search(p.high-p.low, func(i int) bool { return rest(p.low+i) >= text })
	high := low + sort.Search(p.high-low, func(i int) bool { return !strings.HasPrefix(rest(low+i), text) })
	return prefix{low, high, p.length + len(text)}
}

func (m *matcher) eachCase(text string, p prefix, then func(prefix)) {
	if text == "" || p.low == p.high {
		then(p)
		return
	}
	for _, first := range slices.Compact([]string{strings.ToUpper(text[:1]), strings.ToLower(text[:1])}) {
		m.eachCase(text[1:], m.narrow(p, first), then)
	}
}

func (m *matcher) eachByte(re *syntax.Regexp, p prefix, then func(prefix)) {
	if len(m.names[p.low]) == p.length {
		p.low++
	}
	for p.low < p.high {
		next := m.names[p.low][p.length : p.length+1]
		branch, accepted := m.narrow(p, next), re.Op == syntax.OpAnyChar
		for bounds := range slices.Chunk(re.Rune, 2) {
			accepted = accepted || bounds[0] <= rune(next[0]) && rune(next[0]) <= bounds[1]
		}
		if p.low = branch.high; accepted {
			then(branch)
		}
	}
}

func (m *matcher) sequence(parts []*syntax.Regexp, p prefix, then func(prefix)) {
	if len(parts) == 0 {
		then(p)
		return
	}
	m.walk(parts[0], p, func(next prefix) { m.sequence(parts[1:], next, then) })
}

func (m *matcher) repeat(re *syntax.Regexp, p prefix, then func(prefix)) {
	then(p)
	m.walk(re, p, func(next prefix) {
		if next.length > p.length {
			m.repeat(re, next, then)
		}
	})
}
