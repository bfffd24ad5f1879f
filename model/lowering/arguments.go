package lowering

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/code"
)

// valuesOf returns what an argument may be, and whether it is each of them in turn, as in a loop
// over a list, rather than one of them.
func valuesOf(e code.Expr) (values []code.Expr, each bool) {
	if e.Kind == cppscan.Name && e.Text.Scope() != "" {
		return []code.Expr{e}, true
	}
	each = true
	for _, value := range e.Values() {
		if value.Kind == cppscan.Call && len(value.Args()) == 1 && isConversion(value.Ident()) {
			inner, eachInner := valuesOf(value.Arg(0))
			values, each = append(values, inner...), each && eachInner
			continue
		}
		values = append(values, value)
	}
	if len(values) > 1 {
		each = each && e.Kind != cppscan.Index && !slices.ContainsFunc(values, func(value code.Expr) bool {
			return value.Parent == nil || value.Parent.Kind != cppscan.List
		})
	}
	return values, each
}

func isConversion(name string) bool {
	return slices.Contains([]string{"static_cast", "unsigned", "MVT", "EVT", "ArrayRef", "makeArrayRef"}, name)
}

// opName returns the name of one of LLVM's operations, or "" for anything else.
func opName(e code.Expr) string {
	if e.Kind != cppscan.Name {
		return ""
	}
	if scope := e.Text.Scope(); scope == "ISD" || scope == "NodeType" || scope == "" && cppscan.IsMacroName(e.Ident()) && !e.IsLocal() {
		return e.Ident()
	}
	return ""
}

func typesOf(e code.Expr) (types []Type, each bool) {
	values, each := valuesOf(e)
	for _, value := range values {
		switch name := value.Ident(); {
		case value.Kind == cppscan.Name && value.Text.Scope() != "":
			types = append(types, Type(name))
		case value.Kind == cppscan.Call && strings.HasSuffix(name, string(vectors)):
			types = append(types, vectors)
		case value.Kind == cppscan.Call && slices.Contains([]Type{allTypes, integers, floats}, Type(name)):
			types = append(types, Type(name))
		case value.Kind == cppscan.Call && len(value.Args()) == 0 && strings.HasSuffix(name, "VT") && name != "getSimpleVT":
			types = append(types, chosenBy(name))
		default:
			types = append(types, AnyType)
		}
	}
	return types, each
}

func actionsOf(e code.Expr) []Action {
	var actions []Action
	values, _ := valuesOf(e)
	for _, value := range values {
		action := Action(value.Ident())
		if value.Kind != cppscan.Name || !slices.Contains([]Action{Legal, Expand, Custom, "Promote", "LibCall"}, action) {
			action = AnyAction
		}
		if !slices.Contains(actions, action) {
			actions = append(actions, action)
		}
	}
	return actions
}

// isForVectors reports whether a call stands directly under `if (VT.isVector())`, for its own type.
func isForVectors(call code.Expr) bool {
	guard := call.Enclosing(cppscan.If)
	if guard == nil || !guard.Child(1).Span.Contains(call.Span) {
		return false
	}
	test := guard.Child(0)
	return test.Ident() == "isVector" && test.Child(0).Child(0).Text == call.Arg(1).Text
}

// pathReader remembers, for each block, the first statement that may leave it early.
type pathReader map[*cppscan.Node]*cppscan.Node

// alwaysRuns reports whether e runs whenever the outermost function does.
func (r pathReader) alwaysRuns(e code.Expr) bool {
	for ; e.Node != nil; e = e.Frame.Call {
		if function := e.Frame.Function; function != nil && function.File.IsConditional(e.Span) && !function.File.IsConditional(function.Span) {
			return false
		}
		for child, parent := e.Node, e.Parent; parent != nil; child, parent = parent, parent.Parent {
			switch parent.Kind {
			case cppscan.If, cppscan.Switch, cppscan.Ternary, cppscan.Loop:
				return false
			case cppscan.Block:
				if exit := r.firstExit(parent); exit != nil && exit.Span.Start < child.Span.Start {
					return false
				}
			}
			if parent.Kind == cppscan.Lambda {
				break // the rest is where the lambda is called
			}
		}
	}
	return true
}

func (r pathReader) firstExit(block *cppscan.Node) *cppscan.Node {
	exit, ok := r[block]
	if !ok {
		if i := slices.IndexFunc(block.Children, func(statement *cppscan.Node) bool { return mayLeave(statement, false) }); i >= 0 {
			exit = block.Children[i]
		}
		r[block] = exit
	}
	return exit
}

func mayLeave(statement *cppscan.Node, inLoop bool) bool {
	switch statement.Kind {
	case cppscan.Return:
		return true
	case cppscan.Jump:
		return !inLoop
	case cppscan.Loop, cppscan.RangeLoop:
		inLoop = true
	case cppscan.Block, cppscan.If, cppscan.Switch:
	default:
		return false
	}
	return slices.ContainsFunc(statement.Children, func(child *cppscan.Node) bool { return mayLeave(child, inLoop) })
}
