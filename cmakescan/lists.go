package cmakescan

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// index parses a list index, which counts from the end when it is negative.
func index(text string, length int) (int, bool) {
	i, err := strconv.Atoi(text)
	if i < 0 {
		i += length
	}
	return i, err == nil && 0 <= i && i < length
}

func (in *interpreter) listCommand(call Call) {
	operation, name, args := call.Args[0].Text, call.Args[1].Text, call.Args[2:]
	words := in.get(name).words
	in.spend(len(words))
	if changed, ok := in.editList(operation, name, args); ok {
		in.set(name, changed...)
		return
	}
	if !slices.Contains([]string{"LENGTH", "GET", "FIND", "JOIN", "SUBLIST"}, operation) {
		in.forgetNamed(call.Args[1:])
		return
	}
	if len(args) == 0 {
		return
	}
	out, first := args[len(args)-1], args[0].Text
	i, inRange := index(first, len(words))
	switch {
	case !allSure(words) || !allSure(args):
		in.forget(out.Text)
	case operation == "LENGTH":
		in.setText(out.Text, out, strconv.Itoa(len(words)))
	case operation == "GET" && len(args) == 2 && inRange:
		in.set(out.Text, words[i])
	case operation == "FIND":
		in.setText(out.Text, out, strconv.Itoa(slices.Index(Texts(words), first)))
	case operation == "JOIN":
		in.spend(len(words) * len(first) / bytesPerStep)
		if in.steps > 0 {
			in.setText(out.Text, out, joined(words, first))
		}
	default:
		in.forget(out.Text)
	}
}

// editList models the operations that change a list in place.
func (in *interpreter) editList(operation, name string, args []Word) ([]Word, bool) {
	words := slices.Clone(in.get(name).words)
	switch {
	case operation == "APPEND":
		return slices.Concat(in.own(name), elements(args)), true
	case operation == "PREPEND":
		return slices.Concat(elements(args), in.own(name)), true
	case operation == "INSERT" && len(args) > 0:
		i, ok := index(args[0].Text, len(in.own(name))+1)
		if !ok || strings.HasPrefix(args[0].Text, "-") {
			return nil, false
		}
		return slices.Insert(in.own(name), i, elements(args[1:])...), true
	case operation == "REMOVE_ITEM":
		removed := elements(args)
		in.spend(len(words) * len(removed) / bytesPerStep)
		return in.filter(words, func(w Word) Answer { return Has(removed, w.Text).not() }), true
	case operation == "REMOVE_DUPLICATES":
		seen := map[string]bool{}
		return in.filter(words, func(w Word) Answer {
			duplicate := seen[w.Text]
			seen[w.Text] = duplicate || w.Sure()
			return answer(!duplicate)
		}), true
	case operation == "FILTER" && len(args) == 3:
		pattern := compile(args[2].Text)
		return in.filter(words, func(w Word) Answer {
			if pattern == nil || !w.Known() {
				return Maybe
			}
			return answer(pattern.MatchString(w.Text) == (args[0].Text == "INCLUDE"))
		}), true
	case operation == "SORT" && len(args) == 0:
		slices.SortStableFunc(words, func(a, b Word) int { return strings.Compare(a.Text, b.Text) })
		return words, true
	case operation == "REVERSE":
		slices.Reverse(words)
		return words, true
	case operation == "TRANSFORM" && len(args) == 2 && (args[0].Text == "PREPEND" || args[0].Text == "APPEND"):
		in.spend(len(words) * len(args[1].Text) / bytesPerStep)
		for i := 0; i < len(words) && in.steps > 0; i++ {
			if args[0].Text == "PREPEND" {
				words[i] = words[i].with(args[1].Text + words[i].Text)
			} else {
				words[i] = words[i].with(words[i].Text + args[1].Text)
			}
		}
		return words, true
	}
	return nil, false
}

func (in *interpreter) filter(words []Word, keep func(Word) Answer) []Word {
	var kept []Word
	for i := 0; i < len(words) && in.steps > 0; i++ {
		word := words[i]
		if verdict := keep(word); verdict != No {
			word.Maybe = word.Maybe || verdict == Maybe
			kept = append(kept, word)
		}
	}
	return kept
}

// compile returns nil for a pattern that is not known or not understood.
func compile(pattern string) *regexp.Regexp {
	compiled, err := regexp.Compile("(?s)" + pattern)
	if err != nil || !known(pattern) {
		return nil
	}
	return compiled
}

// match searches subject, sets CMAKE_MATCH_<n> and returns the text that matched.
func (in *interpreter) match(pattern string, subject Word) (string, Answer) {
	in.spend(stepsPerEvent + len(pattern))
	compiled, result := compile(pattern), Maybe
	groups := slices.Repeat([]string{unknownText}, 10)
	if compiled != nil && subject.Known() {
		found := compiled.FindStringSubmatch(subject.Text)
		groups, result = slices.Concat(found, make([]string, 10)), answer(found != nil)
	}
	for i, group := range groups[:10] {
		in.setText(fmt.Sprint("CMAKE_MATCH_", i), subject, group)
	}
	return groups[0], result
}

var backReference = regexp.MustCompile(`\\(\d)`)

func (in *interpreter) stringCommand(call Call) {
	operation, args := call.Args[0].Text, call.Args[1:]
	if operation == "REGEX" {
		operation, args = "REGEX "+args[0].Text, args[1:]
	}
	// store sets the variable at args[out] from the concatenation of the arguments after it.
	store := func(out int, compute func(input string) string) {
		if out >= len(args) {
			return
		}
		input, result := joined(args[out+1:], ""), unknownText
		if operation == "REPLACE" || operation == "REGEX REPLACE" {
			in.spend(len(input) * len(args[1].Text) / bytesPerStep)
		}
		// Appending keeps what is known of the rest, such as a flag after an unknown one.
		if (allSure(args) || operation == "APPEND" || operation == "PREPEND") && in.steps > 0 {
			result = compute(input)
		}
		in.setText(args[out].Text, args[len(args)-1], result)
	}
	unary := map[string]func(string) string{"TOUPPER": strings.ToUpper, "TOLOWER": strings.ToLower, "STRIP": strings.TrimSpace}
	switch {
	case unary[operation] != nil:
		store(1, func(string) string { return unary[operation](args[0].Text) })
	case operation == "CONCAT":
		store(0, func(input string) string { return input })
	case operation == "APPEND":
		store(0, func(input string) string { return joined(in.own(args[0].Text), ";") + input })
	case operation == "PREPEND":
		store(0, func(input string) string { return input + joined(in.own(args[0].Text), ";") })
	case operation == "REPLACE":
		store(2, func(input string) string { return strings.ReplaceAll(input, args[0].Text, args[1].Text) })
	case operation == "REGEX MATCH":
		store(1, func(input string) string {
			text, _ := in.match(args[0].Text, args[1].with(input))
			return text
		})
	case operation == "REGEX REPLACE":
		store(2, func(input string) string {
			pattern := compile(args[0].Text)
			if pattern == nil {
				return unknownText
			}
			return pattern.ReplaceAllString(input, backReference.ReplaceAllString(strings.ReplaceAll(args[1].Text, "$", "$$"), "$${$1}"))
		})
	default:
		in.forgetNamed(args)
	}
}

func (in *interpreter) filenameComponent(call Call) {
	name, file := call.Args[0].Text, call.Args[1]
	base := path.Base(file.Text)
	stem, _, _ := strings.Cut(base, ".")
	result := unknownText
	switch mode := call.Args[2].Text; {
	case !file.Sure() || len(call.Args) > 3:
	case mode == "NAME":
		result = base
	case mode == "NAME_WE":
		result = stem
	case mode == "EXT":
		result = base[len(stem):]
	case mode == "DIRECTORY" || mode == "PATH":
		result = file.Text[:max(strings.LastIndexByte(file.Text, '/'), 0)]
	case mode == "ABSOLUTE" || mode == "REALPATH":
		resolved := in.dir.Resolve(file)
		if result = filepath.ToSlash(resolved.Name); resolved.Built {
			result = BuildDir(resolved.Name)
		}
	}
	in.setText(name, file, result)
}

func (in *interpreter) fileCommand(call Call) {
	operation, args := call.Args[0].Text, call.Args[1:]
	switch operation {
	case "GLOB", "GLOB_RECURSE":
		keywords := Keywords{Options: []string{"CONFIGURE_DEPENDS", "FOLLOW_SYMLINKS"}, Single: []string{"RELATIVE", "LIST_DIRECTORIES"}}
		values, patterns := keywords.parse(elements(args[1:]))
		var found []Word
		for _, pattern := range patterns {
			found = append(found, in.glob(pattern, operation == "GLOB_RECURSE")...)
		}
		for _, base := range values["RELATIVE"] {
			for i, word := range found {
				rel, err := filepath.Rel(in.dir.Resolve(base).Name, word.Text)
				if err != nil {
					rel = unknownText
				}
				found[i] = word.with(filepath.ToSlash(rel))
			}
		}
		in.set(args[0].Text, found...)
	case "WRITE", "APPEND", "TOUCH", "GENERATE", "CONFIGURE", "COPY", "COPY_FILE", "CREATE_LINK", "RENAME", "DOWNLOAD":
		in.generate(args)
	default:
		in.forgetNamed(args)
	}
}

// maxGlobDepth also ends a loop of symlinks.
const maxGlobDepth = 8

// glob returns the files that match, as absolute paths.
func (in *interpreter) glob(pattern Word, recurse bool) []Word {
	resolved := in.dir.Resolve(pattern)
	if resolved.Name == "" || resolved.Built {
		return []Word{pattern.with(unknownText)}
	}
	// The folder's own name is no pattern, whatever it holds.
	base, rest := in.dir.Path, ""
	if inside, ok := strings.CutPrefix(resolved.Name, base+string(filepath.Separator)); ok {
		rest = filepath.ToSlash(inside)
	} else {
		base, rest = doublestar.SplitPattern(filepath.ToSlash(resolved.Name))
	}
	var found []Word
	var descend func(dir string, parts []string, depth int)
	descend = func(dir string, parts []string, depth int) {
		entries, _ := in.FS.List(dir)
		in.spend(len(entries))
		for _, entry := range entries {
			matches, _ := path.Match(strings.ReplaceAll(parts[0], "[!", "[^"), entry.Name)
			switch inner := filepath.Join(dir, entry.Name); {
			case in.steps <= 0:
			case len(parts) > 1:
				if matches && entry.IsDir {
					descend(inner, parts[1:], depth)
				}
			case recurse && entry.IsDir:
				if depth < maxGlobDepth {
					descend(inner, parts, depth+1)
				}
			case matches:
				found = append(found, pattern.with(filepath.ToSlash(inner)))
			}
		}
	}
	descend(filepath.FromSlash(base), strings.Split(rest, "/"), 0)
	return found
}

func (in *interpreter) auxSourceDirectory(call Call) {
	dir, name := call.Args[0], call.Args[1].Text
	for _, extension := range []string{"c", "cc", "cpp", "cxx"} {
		in.set(name, append(in.own(name), in.glob(dir.with(dir.Text+"/*."+extension), false)...)...)
	}
}
