// Package cmakescan reads CMakeLists.txt and LLVMBuild.txt. It parses CMake, and interprets as much
// of it as says which libraries, sources and tablegen steps a folder has. What it cannot decide is
// marked as such, and is never taken for absent.
package cmakescan

import (
	"iter"
	"strings"

	"backendlint/internal/source"
)

// Script is a parsed CMake file.
type Script struct {
	File     *source.File
	Commands []*Command // in the order of the text, with blocks not nested
	Errors   []SyntaxError

	body       []statement
	unreadable bool
}

// Command is one invocation, such as set(A b).
type Command struct {
	Name     string // in lower case
	NameSpan source.Span
	Args     []Arg
	Span     source.Span // from the name to the closing parenthesis
}

// Quoting is how an argument is written.
type Quoting uint8

// The three forms of an argument. A nested parenthesis is an unquoted argument.
const (
	Unquoted Quoting = iota
	Quoted
	Bracketed
)

// Arg is an argument as written.
type Arg struct {
	Quoting Quoting
	Span    source.Span // with its quotes or brackets
	Inner   source.Span // without them
}

// SyntaxError is text that the real tool refuses.
type SyntaxError struct {
	At      source.Span
	Message string
	// Nesting says that the commands parse, and their blocks do not pair up.
	Nesting bool
}

// Heading returns the name of the first command, or else the first line.
func (s *Script) Heading() source.Span {
	if len(s.Commands) == 0 {
		return s.File.LineSpan(1)
	}
	return s.Commands[0].NameSpan
}

// Calls yields the commands of one name, given in lower case, whatever block they are in.
func (s *Script) Calls(name string) iter.Seq[*Command] {
	return func(yield func(*Command) bool) {
		for _, command := range s.Commands {
			if command.Name == name && !yield(command) {
				return
			}
		}
	}
}

// Setting returns the first set() of a variable, or nil.
func (s *Script) Setting(variable string) *Command {
	for command := range s.Calls("set") {
		if command.Text(0) == variable {
			return command
		}
	}
	return nil
}

// Definition returns the commands of a function or macro, its heading first.
func (s *Script) Definition(name string) []*Command {
	for i, command := range s.Commands {
		if (command.Name == "function" || command.Name == "macro") && command.Text(0) == name {
			for j := i; j < len(s.Commands); j++ {
				if s.Commands[j].Name == "end"+command.Name {
					return s.Commands[i:j]
				}
			}
		}
	}
	return nil
}

// Text returns argument i as written, without quotes, or "" if there is none.
func (c *Command) Text(i int) string {
	if i >= len(c.Args) {
		return ""
	}
	return c.Args[i].Inner.Text()
}

// Literals returns the list elements of the arguments, with variables left unexpanded.
func (c *Command) Literals() []Word {
	var words []Word
	for i := range c.Args {
		words = literalWord(&c.Args[i]).appendElements(words)
	}
	return words
}

// Routines returns the names of the functions and macros that the script defines, in lower case.
func (s *Script) Routines() []string {
	var names []string
	for _, command := range s.Commands {
		if command.Name == "function" || command.Name == "macro" {
			names = append(names, strings.ToLower(command.Text(0)))
		}
	}
	return names
}

// IsEmpty reports whether the script holds nothing but comments.
func (s *Script) IsEmpty() bool { return len(s.Commands)+len(s.Errors) == 0 && !s.unreadable }
