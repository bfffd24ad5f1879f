package triple

import (
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model/code"
)

const defaultFormat = "getDefaultFormat"

// bareTriple gives the parts, after the architecture, of the triple that -mtriple=<arch> makes.
var bareTriple = map[string]string{
	"getSubArch": "NoSubArch", "getVendor": "UnknownVendor", "getOS": "UnknownOS", "getEnvironment": "UnknownEnvironment",
}

// Evaluator runs code, the backend's or Triple's own, for the triple that -mtriple=<arch> makes.
// t may be nil: then only the architecture itself is known.
func (t *Triple) Evaluator(arch string) code.Evaluator {
	return code.Evaluator{Given: func(e code.Expr, path *code.Path) (code.Value, bool) {
		inTriple := t != nil && e.Frame.Code() == t.code
		if strings.HasSuffix(e.Ident(), "ObjectFormat") && e.Frame.IsWithin(defaultFormat) {
			return code.Value{}, true // the answer under way
		}
		if e.Kind == cppscan.Name {
			switch {
			case e.ParamType().Base() == "ArchType" && e.Frame.Call.Node == nil:
				return symbol(arch), true
			case inTriple && !e.IsLocal() && t.code.Member("Triple", string(e.Text)) != nil:
				return t.part("get"+string(e.Text), arch)
			case inTriple && !e.IsLocal() && e.Text.Scope() == "" && t.isEnumerator(string(e.Text)):
				return code.Value{Kind: code.Symbol, Text: string(e.Text), At: e.Span}, true
			}
			return code.Value{}, false
		}
		callee := e.Child(0)
		if t != nil && callee.Kind == cppscan.Name && callee.Text.Scope() == "DataLayout" {
			return t.dataLayoutHelper(e, path), true
		}
		if (callee.Kind != cppscan.Member || !isTriple(callee.Child(0))) && (callee.Kind != cppscan.Name || !inTriple) {
			return code.Value{}, false
		}
		return t.method(e, path, arch)
	}}
}

// part answers the getter of one part of the triple.
func (t *Triple) part(getter, arch string) (code.Value, bool) {
	switch {
	case getter == "getArch":
		return symbol(arch), true
	case getter == "getObjectFormat" && t != nil:
		if format := code.Agreed(t.Ask(arch, defaultFormat), code.Returned); format.Kind == code.Symbol {
			return format, true
		}
		return symbol("ELF"), true
	}
	part, ok := bareTriple[getter]
	return symbol(part), ok
}

func (t *Triple) method(call code.Expr, path *code.Path, arch string) (code.Value, bool) {
	name := call.Ident()
	if value, ok := t.part(name, arch); ok {
		return value, true
	}
	if t == nil || call.Child(0).Kind == cppscan.Name {
		return code.Value{}, t == nil
	}
	for _, method := range t.code.Methods("Triple", name) {
		if len(method.Params) == len(call.Args()) || name == "computeDataLayout" {
			return path.Run(t.code.Called(method, call)), true
		}
	}
	return code.Value{}, true
}

// dataLayoutHelper runs a function such as DataLayout::getManglingComponent.
func (t *Triple) dataLayoutHelper(call code.Expr, path *code.Path) code.Value {
	llvm := t.code.Backend.LLVM
	if file, err := code.FindLLVMFile(llvm, "lib/IR/DataLayout.cpp"); err == nil {
		helpers := code.Among(llvm, file)
		for _, helper := range helpers.Methods("DataLayout", call.Ident()) {
			return path.Run(helpers.Called(helper, call))
		}
	}
	return code.Value{}
}

func symbol(name string) code.Value { return code.Value{Kind: code.Symbol, Text: name} }

// isEnumerator tells Triple's constants from its fields, which are few.
func (t *Triple) isEnumerator(name string) bool {
	return t.code.Member("Triple", name) == nil && name != "true" && name != "false" && name != "this"
}

func isTriple(e code.Expr) bool {
	if e.Kind == cppscan.Call {
		return e.Ident() == "getTargetTriple"
	}
	return e.ParamType().Base() == "Triple" || e.Text == "TargetTriple"
}

// Ask runs one of Triple's functions for an architecture. It gives no outcome when it cannot.
func (t *Triple) Ask(arch, function string) []code.Outcome {
	return t.answers.Value([2]string{arch, function}, func() []code.Outcome {
		definitions := t.code.Definitions(function)
		if len(definitions) == 0 {
			return nil
		}
		// Where there are two, the one in Triple.h only forwards to the other.
		return t.Evaluator(arch).Explore(func(path *code.Path) code.Value {
			return path.Run(t.code.Enter(definitions[len(definitions)-1]))
		})
	})
}

// Holds evaluates a C++ condition on a triple named TT, as TableGen files write them.
func (t *Triple) Holds(arch, condition string) code.Value {
	file := cppscan.Scan(source.NewFile("", "bool holds(const Triple &TT) { return "+condition+"; }"))
	functions := file.Functions("holds")
	if len(functions) != 1 {
		return code.Value{}
	}
	outside := code.Among(t.code.Backend.LLVM, file)
	return code.Agreed(t.Evaluator(arch).Explore(func(path *code.Path) code.Value {
		return path.Run(outside.Enter(functions[0]))
	}), code.Returned)
}
