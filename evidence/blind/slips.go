package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"backendlint/internal/source"
)

// slip replaces a piece of one file. Slips know nothing of the rules, nor of backendlint's parsers.
type slip struct {
	kind string
	at   source.Span
	text string
}

func (s slip) apply() string { return s.at.File.Text[:s.at.Start] + s.text + s.at.File.Text[s.at.End:] }

// tokenPattern takes comments whole, and looks into strings.
var tokenPattern = regexp.MustCompile(`//[^\n]*|(?s:/\*.*?\*/)|\$?\w+|\S`)

func tokensOf(file *source.File) []source.Span {
	var tokens []source.Span
	for _, match := range tokenPattern.FindAllStringIndex(file.Text, -1) {
		if token := file.Span(match[0], match[1]); !strings.HasPrefix(token.Text(), "//") && !strings.HasPrefix(token.Text(), "/*") {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// slipper makes one kind of slip at tokens[i], and reports false if it cannot be made there.
type slipper func(tokens []source.Span, i int, random *rand.Rand) (slip, bool)

// tableGenSlip favours the slips that still parse, which are the harder ones to find.
func tableGenSlip(file *source.File, random *rand.Rand) (slip, bool) {
	return slipWith(file, random, dropToken, misspell, dropLine, repeatLine, changeNumber, changeNumber, dropArgument, swapNeighbours,
		takeNeighbour, takeNeighbour, takeNeighbour)
}

func slipWith(file *source.File, random *rand.Rand, slippers ...slipper) (slip, bool) {
	tokens, slipper := tokensOf(file), slippers[random.IntN(len(slippers))]
	for range len(tokens) {
		if s, ok := slipper(tokens, random.IntN(len(tokens)), random); ok && s.text != s.at.Text() {
			return s, true
		}
	}
	return slip{}, false
}

var namePattern = regexp.MustCompile(`^\$?[A-Za-z_]\w*$`)

func isName(token source.Span) bool { return namePattern.MatchString(token.Text()) }

func dropToken(tokens []source.Span, i int, _ *rand.Rand) (slip, bool) {
	return slip{"token dropped", tokens[i], ""}, true
}

func dropLine(tokens []source.Span, i int, _ *rand.Rand) (slip, bool) {
	return slip{"line dropped", tokens[i].Lines(), ""}, true
}

func repeatLine(tokens []source.Span, i int, _ *rand.Rand) (slip, bool) {
	return slip{"line repeated", tokens[i].Lines(), strings.Repeat(tokens[i].Lines().Text(), 2)}, true
}

func misspell(tokens []source.Span, i int, random *rand.Rand) (slip, bool) {
	name := tokens[i].Text()
	if !isName(tokens[i]) || len(name) < 3 {
		return slip{}, false
	}
	lost := 1 + random.IntN(len(name)-1)
	return slip{"name misspelt", tokens[i], name[:lost] + name[lost+1:]}, true
}

func changeNumber(tokens []source.Span, i int, random *rand.Rand) (slip, bool) {
	text := tokens[i].Text()
	if digits, isBinary := strings.CutPrefix(text, "0b"); isBinary && digits != "" {
		flipped := []byte(text)
		flipped[2+random.IntN(len(digits))] ^= 1
		return slip{"number changed", tokens[i], string(flipped)}, true
	}
	number, err := strconv.ParseInt(text, 0, 64)
	other := []int64{number + 1, max(number-1, 0), 2 * number}[random.IntN(3)]
	return slip{"number changed", tokens[i], strconv.FormatInt(other, 10)}, err == nil
}

// argumentAt returns the tokens after a comma, up to the next one or to the end of the list.
func argumentAt(tokens []source.Span, comma int) (first, last int, ok bool) {
	depth := 0
	for j := comma + 1; j < len(tokens) && tokens[comma].Text() == ","; j++ {
		switch text := tokens[j].Text(); {
		case isOneOf(text, "([{<"):
			depth++
		case depth == 0 && isOneOf(text, ",;)]}>"):
			return comma + 1, j - 1, j > comma+1
		case isOneOf(text, ")]}>"):
			depth--
		}
	}
	return 0, 0, false
}

func dropArgument(tokens []source.Span, i int, _ *rand.Rand) (slip, bool) {
	_, last, ok := argumentAt(tokens, i)
	return slip{"argument dropped", tokens[i].To(tokens[max(i, last)]), ""}, ok
}

func swapNeighbours(tokens []source.Span, i int, _ *rand.Rand) (slip, bool) {
	first, middle, ok := argumentAt(tokens, i)
	if !ok {
		return slip{}, false
	}
	next, last, ok := argumentAt(tokens, middle+1)
	if !ok {
		return slip{}, false
	}
	left, right := tokens[first].To(tokens[middle]), tokens[next].To(tokens[last])
	return slip{"arguments swapped", left.To(right), right.Text() + ", " + left.Text()}, true
}

// takeNeighbour puts in the place of a name another that stands nearby after the same token, as copying and pasting does.
func takeNeighbour(tokens []source.Span, i int, random *rand.Rand) (slip, bool) {
	const reach = 300
	var others []string
	for j := max(1, i-reach); j < min(len(tokens), i+reach) && i > 0 && isName(tokens[i]); j++ {
		name := tokens[j].Text()
		isAlike := isName(tokens[j]) && (name[0] == '$') == (tokens[i].Text()[0] == '$') && tokens[j-1].Text() == tokens[i-1].Text()
		if isAlike && name != tokens[i].Text() && !slices.Contains(others, name) {
			others = append(others, name)
		}
	}
	if len(others) == 0 {
		return slip{}, false
	}
	return slip{"wrong name", tokens[i], others[random.IntN(len(others))]}, true
}

// isOneOf reports whether a token is one of some characters.
func isOneOf(token, characters string) bool {
	return len(token) == 1 && strings.Contains(characters, token)
}
