package lowering

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/model/lowering"
	"backendlint/rules"
)

var wrongNodeName = &rules.Rule{
	ID:    "wrong-node-name",
	Level: diag.Note,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "getTargetNodeName omits a node, or gives it another name",
		Finds: "Nodes that the backend declares and creates, and that `getTargetNodeName` has no case for, in one finding; and each " +
			"case that returns another name. Nodes that come from `-gen-sd-node-info` are named by TableGen.",
		Stage:       rules.Silent,
		Consequence: "Debug dumps and `Cannot select` messages show a number, or the wrong name. The code is not affected.",
		Says:        []string{"<<Unknown Target Node #…>>"},
		Cure:        "Give each node a case that returns its own name.",
		Example: rules.Example{
			File: "MyISASelectionDAGInfo.h",
			Bad:  "namespace llvm::MyISAISD {\nenum NodeType : unsigned { CALL = ISD::BUILTIN_OP_END, RET_GLUE, HI, LO };\n}\n",
			Good: "#define GET_SDNODE_ENUM\n#include \"MyISAGenSDNodeInfo.inc\"\n",
		},
	},
	Run: func(p *rules.Pass) error {
		program := cxx.Of(p.Backend)
		var nodes []*lowering.TargetNode
		for _, enum := range lowering.NodeEnums(p.Backend) {
			nodes = append(nodes, enum.Nodes...)
		}
		if len(nodes) == 0 {
			return nil
		} else if err := program.MayHide(namingHook); err != nil {
			return err
		}
		hooks, names := program.Definitions(namingHook), map[string]*flow.Value{}
		isWhole := len(hooks) > 0 || len(program.Named(namingHook)) == 0 // one that is only declared is for the linker
		for _, hook := range hooks {
			isWhole = readNames(program, hook, names) && isWhole
		}
		var missing []string
		finding := diag.Finding{
			Consequence: "dumps and error messages would show <<Unknown Target Node #…>>",
			Help:        "return each node's name from getTargetNodeName",
		}
		for _, node := range nodes {
			switch name := names[node.Name]; {
			case name != nil:
				checkName(p, node, name)
			case isWhole && len(node.Creations()) > 0:
				missing, finding.At.Span = append(missing, node.String()), cmp.Or(finding.At.Span, node.Declared)
			}
		}
		finding.Subject, finding.Members = strings.Join(missing, " "), missing
		if finding.Message = "there is no getTargetNodeName to name " + rules.List(missing); len(hooks) > 0 {
			finding.Message, finding.At.Span = "getTargetNodeName has no case for "+rules.List(missing), hooks[len(hooks)-1].NameSpan
		}
		if len(missing) > 0 {
			report(p, finding)
		}
		return nil
	},
}

const namingHook = "getTargetNodeName"

// readNames adds what the hook returns for each opcode that it picks out. It reports false if it may name others too, as a table does.
func readNames(p *cxx.Program, hook *cppscan.Function, names map[string]*flow.Value) bool {
	trace := flow.Walk(p, hook, flow.Options{})
	for _, step := range trace.Steps {
		if step.Node.Kind != cppscan.Return {
			continue
		}
		opcodes := opcodesAt(step)
		for _, opcode := range opcodes {
			if names[opcode.Text] = step.Result.One(); len(opcodes) > 1 {
				names[opcode.Text] = &flow.Value{}
			}
		}
	}
	mayNameOthers := func(exit *flow.Step) bool {
		name := exit.Result.One()
		return len(opcodesAt(exit)) == 0 && !exit.Result.All(flow.Int) && name.Kind != flow.String && !name.IsResultOf(namingHook)
	}
	return trace.Incomplete == nil && len(hook.File.IncludesIn(hook.BodySpan)) == 0 && !slices.ContainsFunc(trace.Exits(), mayNameOthers)
}

// opcodesAt returns the values to which the conditions of a step confine the hook's parameter.
func opcodesAt(step *flow.Step) flow.Values {
	return step.When.Allows(func(v *flow.Value) bool { return v.Node != nil && v.Node.Is(cppscan.Parameter) })
}

func checkName(p *rules.Pass, node *lowering.TargetNode, name *flow.Value) {
	if name.Kind != flow.String || name.Node == nil || name.Node.Is(cppscan.Expanded) ||
		strings.EqualFold(cppscan.Spelling(name.Text).Base(), node.Name) {
		return
	}
	report(p, diag.Finding{
		Subject:     node.String(),
		Message:     fmt.Sprintf("getTargetNodeName gives %s the name %q", node, name.Text),
		At:          diag.Label{Span: name.Span()},
		Consequence: "dumps and error messages would show the wrong name",
		Help:        fmt.Sprintf("return %q", node),
		Fix:         []diag.Edit{{Span: name.Span(), Text: strconv.Quote(node.String())}},
	})
}
