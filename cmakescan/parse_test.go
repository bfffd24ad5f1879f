package cmakescan

import (
	"fmt"
	"strings"
	"testing"

	"backendlint/internal/source"
)

// outline prints each command as name[arg|arg].
func outline(script *Script) string {
	var commands []string
	for _, command := range script.Commands {
		var args []string
		for i := range command.Args {
			args = append(args, command.Text(i))
		}
		commands = append(commands, command.Name+"["+strings.Join(args, "|")+"]")
	}
	return strings.Join(commands, " ")
}

var parseCases = []struct{ text, commands, problem string }{
	{"SET (a b)\n", "set[a|b]", ""},
	{source.BOM + "set(a\r\n\tb) # caf\xe9\r\n", "set[a|b]", ""},
	{`set(a "b c" "d\"e" f\ g)`, `set[a|b c|d\"e|f\ g]`, ""},
	{"set(a [==[\nb]]c]==] [x])", "set[a|b]]c|[x]]", ""},
	{"#[[ set(x)\n]] \nset(a #[=[ b ]=] c#d\n)", "set[a|c]", ""},
	{`set(-a="b c"d $(MAKE) x)`, `set[-a="b c"d|$(MAKE)|x]`, ""},
	{"if((a)AND(b))\nendif()", "if[(|a|)|AND|(|b|)] endif[]", ""},
	{"set(a b\nset(c)\n", "set[a|b] set[c]", "1: set( is never closed"},
	{"set(a \"b)\nset(c)\n", "set[a|b)\n] set[c]", "1: this quotation mark is never closed"},
	{"set(a [[b)\n", "set[a|b)\n]", "1: this bracket is never closed"},
	{"set(a)\n  b.cpp\n)\nset(c)", "set[a] set[c]", "2: this text is outside any command"},
	{"set(a) set(b)", "set[a] set[b]", "1: set() is on the same line as the command before it"},
	{"foreach(a b)\nif(a)\nendforeach()", "foreach[a|b] if[a] endforeach[]", "2: if() has no endif()"},
	{"set(a)\nelse()", "set[a] else[]", "2: else() has no if() before it"},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		script := Parse(source.NewFile("/p/CMakeLists.txt", c.text))
		problem := ""
		if len(script.Errors) > 0 {
			problem = fmt.Sprint(script.Errors[0].At.Line(), ": ", script.Errors[0].Message)
		}
		if got := outline(script); got != c.commands || problem != c.problem {
			t.Errorf("%q: got %q and %q, want %q and %q", c.text, got, problem, c.commands, c.problem)
		}
	}
}

func TestCMakeRefusesTheSameText(t *testing.T) {
	for _, c := range parseCases {
		if printed, err := runCMake(t, t.TempDir(), c.text); (err != nil) != (c.problem != "") {
			t.Errorf("%q: we say %q, and cmake says %q", c.text, c.problem, printed)
		}
	}
}

func TestNestingLimit(t *testing.T) {
	script := Parse(source.NewFile("/p/CMakeLists.txt", strings.Repeat("if(a)\n", 10*MaxNesting)))
	if len(script.Errors) == 0 || !strings.Contains(script.Errors[0].Message, "limit of 100") {
		t.Errorf("got %v", script.Errors)
	}
}

var llvmBuildCases = []struct{ text, want string }{
	{"; header\n[common]\nsubdirectories = A B ; why\n", "common{subdirectories=A,B}"},
	{"[component_0]\r\nType : Library\r\nrequired_libraries =\r\n A\r\n\r\n# no\r\n\tB C\r\n",
		"component_0{type=Library required_libraries=A,B,C}"},
	{"name = A\n[common]\n", "1: common{}"},
	{"[common]\nsubdirectories = A\nB\nx = y", "3: common{subdirectories=A x=y}"},
}

func TestParseLLVMBuild(t *testing.T) {
	for _, c := range llvmBuildCases {
		build := ParseLLVMBuild(source.NewFile("/p/LLVMBuild.txt", c.text))
		got := ""
		for _, problem := range build.Errors {
			got += fmt.Sprint(problem.At.Line(), ": ")
		}
		for _, section := range build.Sections {
			var settings []string
			for _, setting := range section.Settings {
				settings = append(settings, setting.Key.Text+"="+strings.Join(Texts(setting.Values), ","))
			}
			got += section.Name.Text + "{" + strings.Join(settings, " ") + "}"
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func checkSpan(t *testing.T, span source.Span) {
	t.Helper()
	if span.Start < 0 || span.Start > span.End || span.End > len(span.File.Text) {
		t.Fatalf("the span %d-%d is not in a file of %d bytes", span.Start, span.End, len(span.File.Text))
	}
}

func FuzzCMake(f *testing.F) {
	for _, c := range parseCases {
		f.Add(c.text)
	}
	for _, c := range valueCases {
		f.Add(c.script)
	}
	for _, c := range undecidedCases {
		f.Add(c.script)
	}
	f.Add(backendList)
	f.Fuzz(func(t *testing.T, text string) {
		project := runFiles(map[string]string{ListName: text})
		for _, script := range project.Scripts {
			for _, problem := range script.Errors {
				checkSpan(t, problem.At)
			}
			for _, command := range script.Commands {
				checkSpan(t, command.Span)
				for _, word := range command.Literals() {
					checkSpan(t, word.Span)
				}
			}
		}
		for _, library := range project.Libraries {
			for _, edit := range library.Link("A", "Z") {
				checkSpan(t, edit.Span)
			}
		}
	})
}

func FuzzLLVMBuild(f *testing.F) {
	for _, c := range llvmBuildCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		build := ParseLLVMBuild(source.NewFile("/p/LLVMBuild.txt", text))
		checkSpan(t, build.SubdirectoriesKey())
		for _, section := range build.Sections {
			for _, setting := range section.Settings {
				for _, value := range setting.Values {
					if !value.Literal() {
						t.Fatalf("the span of %q holds %q", value.Text, value.Span.Text())
					}
				}
			}
			for _, edit := range section.Add("required_libraries", "A") {
				checkSpan(t, edit.Span)
			}
		}
	})
}
