package td

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"backendlint/model"
	"backendlint/model/build"
)

// TblgenSays reports whether this LLVM's llvm-tblgen has an error message, written with "…" for the parts that vary.
// That is how a rule learns whether the generator refuses something. It reads all the generators, so ask only before reporting.
func TblgenSays(b *model.Backend, message string) (bool, error) {
	text, err := tblgenText(b.LLVM)
	if err != nil {
		return false, err
	}
	return !slices.ContainsFunc(strings.Split(message, "…"), func(part string) bool { return !strings.Contains(text, part) }), nil
}

var adjacentLiterals = regexp.MustCompile(`"\s+"`)

var tblgenText = model.PerLLVM(func(llvm *model.LLVM) (string, error) {
	paths := llvm.Emitters()
	if len(paths) == 0 {
		return model.TblgenProgram(llvm)
	}
	var text strings.Builder
	for _, path := range append(paths, llvm.Path("lib/TableGen/SetTheory.cpp"), llvm.Path("lib/TableGen/Record.cpp")) {
		if file, err := llvm.FS.Read(path); err == nil {
			for line := range strings.Lines(file.Text) {
				if strings.Contains(line, `"`) {
					text.WriteString(line)
				}
			}
		}
	}
	return strings.ReplaceAll(adjacentLiterals.ReplaceAllString(text.String(), ""), `\"`, `"`), nil
})

// FlagNumber returns the value of a step's option such as -asmwriternum=1, or 0.
func FlagNumber(step *build.Step, option string) int {
	value, _ := Flag(step, option)
	number, _ := strconv.Atoi(value)
	return max(number, 0)
}

// Flag returns the value of one of a step's options, named without dashes, and whether the step has it.
func Flag(step *build.Step, option string) (string, bool) {
	for _, flag := range step.Flags {
		if name, value, _ := strings.Cut(strings.TrimLeft(flag.Text, "-"), "="); name == option {
			return value, true
		}
	}
	return "", false
}
