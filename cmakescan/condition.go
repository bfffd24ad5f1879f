package cmakescan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// condition evaluates the arguments of if() or while().
func (in *interpreter) condition(words []Word) Answer {
	if slices.ContainsFunc(words, func(w Word) bool { return w.Maybe }) {
		return Maybe
	}
	c := conditionParser{in: in, rest: words}
	result := c.chain(0)
	if len(c.rest) > 0 {
		return Maybe
	}
	return result
}

type conditionParser struct {
	in   *interpreter
	rest []Word
}

func (c *conditionParser) take(keyword string) bool {
	found := len(c.rest) > 0 && !c.rest[0].quoted && c.rest[0].Text == keyword
	if found {
		c.rest = c.rest[1:]
	}
	return found
}

// chain reads AND and OR, which CMake gives one precedence. It reduces a chain in pairs, so a long
// chain that mixes them is left undecided.
func (c *conditionParser) chain(depth int) Answer {
	result := c.term(depth)
	for ands, ors := 0, 0; ; {
		switch {
		case c.take("AND"):
			result, ands = min(result, c.term(depth)), ands+1
		case c.take("OR"):
			result, ors = max(result, c.term(depth)), ors+1
		case ands > 0 && ors > 0 && ands+ors > 2:
			return Maybe
		default:
			return result
		}
	}
}

var (
	unaryTests = []string{"DEFINED", "EXISTS", "IS_DIRECTORY", "TARGET", "COMMAND", "POLICY", "TEST", "IS_ABSOLUTE", "IS_SYMLINK"}
	binaryTest = regexp.MustCompile(`^(MATCHES|IN_LIST|IS_NEWER_THAN|PATH_EQUAL|(STR|VERSION_)?(EQUAL|(LESS|GREATER)(_EQUAL)?))$`)
)

func (c *conditionParser) term(depth int) Answer {
	switch {
	case len(c.rest) == 0:
		return No
	case depth == MaxNesting:
		return Maybe
	case c.take("NOT"):
		return c.term(depth + 1).not()
	case c.take("("):
		inner := c.chain(depth + 1)
		c.take(")")
		return inner
	}
	words := c.rest
	switch {
	case len(words) > 1 && !words[0].quoted && slices.Contains(unaryTests, words[0].Text):
		c.rest = words[2:]
		return c.in.unaryTest(words[0].Text, words[1])
	case len(words) > 2 && !words[1].quoted && binaryTest.MatchString(words[1].Text):
		c.rest = words[3:]
		return c.in.binaryTest(words[0], words[1].Text, words[2])
	}
	c.rest = words[1:]
	return c.in.truth(words[0])
}

func isFalseConstant(text string) bool {
	return slices.Contains([]string{"", "0", "OFF", "NO", "FALSE", "N", "IGNORE", "NOTFOUND"}, strings.ToUpper(text)) ||
		strings.HasSuffix(text, "-NOTFOUND")
}

func (in *interpreter) truth(word Word) Answer {
	if number, err := strconv.ParseFloat(word.Text, 64); err == nil {
		return answer(number != 0)
	}
	switch {
	case !word.Known():
		return Maybe
	case slices.Contains([]string{"ON", "YES", "TRUE", "Y"}, strings.ToUpper(word.Text)):
		return Yes
	case isFalseConstant(word.Text) || word.quoted:
		return No
	}
	v := in.get(word.Text)
	if text := joined(v.words, ";"); known(text) && v.defined != Maybe {
		return answer(!isFalseConstant(text))
	}
	return Maybe
}

func (in *interpreter) unaryTest(test string, word Word) Answer {
	if !word.Known() {
		return Maybe
	}
	switch test {
	case "DEFINED":
		return in.get(word.Text).defined
	case "EXISTS", "IS_DIRECTORY":
		if path := in.dir.Resolve(word); isAbsolute(word.Text) && !path.Built {
			return answer(in.FS.IsDir(path.Name) || test == "EXISTS" && in.FS.IsFile(path.Name))
		}
	case "IS_ABSOLUTE":
		return answer(isAbsolute(word.Text))
	case "TARGET":
		if library := in.project.Library(word.Text); library != nil && !library.Maybe {
			return Yes
		}
	}
	return Maybe
}

// operand returns the value of the variable that word names, or else its own text.
func (in *interpreter) operand(word Word, isRight bool) string {
	v, seen := in.lookup(word.Text)
	switch {
	case word.quoted || seen && v.defined == No:
		return word.Text
	case seen && v.defined == Yes:
		return joined(v.words, ";")
	case !seen && (isRight && !strings.Contains(word.Text, "_") || !isVariableName(word.Text)):
		return word.Text // as in `x STREQUAL Debug`
	}
	return unknownText
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func isVariableName(text string) bool { return variableName.MatchString(text) }

func (in *interpreter) binaryTest(leftWord Word, test string, rightWord Word) Answer {
	left, right := in.operand(leftWord, false), in.operand(rightWord, true)
	switch {
	case test == "MATCHES":
		_, matches := in.match(rightWord.Text, leftWord.with(left))
		return matches
	case test == "IN_LIST":
		return Has(in.get(rightWord.Text).words, left)
	case !known(left) || !known(right) || test == "IS_NEWER_THAN" || test == "PATH_EQUAL":
		return Maybe
	}
	order := strings.Compare(left, right)
	if !strings.HasPrefix(test, "STR") {
		a, okA := versionParts(left)
		b, okB := versionParts(right)
		if !okA || !okB || !strings.HasPrefix(test, "VERSION_") && len(a)+len(b) > 2 {
			return Maybe
		}
		for len(a) < len(b) {
			a = append(a, 0)
		}
		order = slices.Compare(a, append(b, make([]int, len(a)-len(b))...))
	}
	return answer(order == 0 && strings.HasSuffix(test, "EQUAL") ||
		order < 0 && strings.Contains(test, "LESS") || order > 0 && strings.Contains(test, "GREATER"))
}

func versionParts(text string) ([]int, bool) {
	var parts []int
	for part := range strings.SplitSeq(text, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil, false
		}
		parts = append(parts, number)
	}
	return parts, true
}
