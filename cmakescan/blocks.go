package cmakescan

import (
	"fmt"
	"slices"
	"strings"
)

// MaxNesting bounds nested blocks, calls, folders and variable references, each on its own.
const MaxNesting = 100

// statement is a command with the block that it opens, if any.
type statement struct {
	*Command
	body []statement
	// otherwise is the elseif() or else() that follows the body of an if() or elseif().
	otherwise *statement
}

var blockCommands = []string{"if", "foreach", "while", "function", "macro", "block"}

// nest builds the script's blocks.
func (s *Script) nest() {
	n := nester{script: s, rest: s.Commands}
	s.body = n.block()
}

type nester struct {
	script *Script
	rest   []*Command
	open   []string
}

func (n *nester) fail(command *Command, message string) {
	if len(n.script.Errors) < maxSyntaxErrors {
		n.script.Errors = append(n.script.Errors, SyntaxError{At: command.NameSpan, Message: message, Nesting: true})
	}
}

// opener returns the kind of block that a command ends or continues, or "".
func opener(name string) string {
	if name == "else" || name == "elseif" {
		return "if"
	}
	if kind, ok := strings.CutPrefix(name, "end"); ok && slices.Contains(blockCommands, kind) {
		return kind
	}
	return ""
}

// block reads statements up to one that ends or continues an open block.
func (n *nester) block() []statement {
	var body []statement
	for len(n.rest) > 0 {
		command := n.rest[0]
		kind := opener(command.Name)
		if slices.Contains(n.open, kind) {
			break
		}
		n.rest = n.rest[1:]
		switch {
		case kind != "":
			n.fail(command, fmt.Sprintf("%s() has no %s() before it", command.Name, kind))
		case !slices.Contains(blockCommands, command.Name):
			body = append(body, statement{Command: command})
		case len(n.open) == MaxNesting:
			n.fail(command, fmt.Sprintf("blocks are nested deeper than the limit of %d", MaxNesting))
			n.rest = nil
		default:
			body = append(body, n.compound(command))
		}
	}
	return body
}

func (n *nester) compound(command *Command) statement {
	n.open = append(n.open, command.Name)
	first := statement{Command: command, body: n.block()}
	for last := &first; command.Name == "if" && len(n.rest) > 0 && strings.HasPrefix(n.rest[0].Name, "else"); last = last.otherwise {
		last.otherwise = &statement{Command: n.rest[0]}
		n.rest = n.rest[1:]
		last.otherwise.body = n.block()
	}
	n.open = n.open[:len(n.open)-1]
	if len(n.rest) > 0 && n.rest[0].Name == "end"+command.Name {
		n.rest = n.rest[1:]
	} else {
		n.fail(command, fmt.Sprintf("%s() has no end%[1]s()", command.Name))
	}
	return first
}
