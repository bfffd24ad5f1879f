package lowering

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

const namingHook = "getTargetNodeName"

// Names is what getTargetNodeName says of the nodes that the backend's own enums declare.
type Names struct {
	Hook    *cppscan.Function // nil if there is none
	Missing []*Node           // created, and not named
	Wrong   []WrongName
}

// WrongName is a case of getTargetNodeName that returns something other than its node's name.
type WrongName struct {
	Node   *Node
	Says   string
	SaysAt source.Span
}

// NamesOf reads getTargetNodeName, wherever the backend has it.
func NamesOf(b *model.Backend) (*Names, error) {
	c, nodes, names := code.Of(b), NodesOf(b), &Names{}
	if len(nodes.Enums) == 0 {
		return names, nil
	}
	if err := c.MayHideIn(namingHook); err != nil {
		return nil, err
	}
	hooks := c.Definitions(namingHook)
	if len(hooks) == 0 && len(c.Named(namingHook)) > 0 {
		return names, nil // declared only, which the linker refuses
	}
	named := map[string]bool{}
	for _, hook := range hooks {
		names.Hook = hook
		if len(hook.File.IncludesIn(hook.BodySpan)) > 0 {
			return names, nil // the cases come from the list that declares the nodes
		}
		for word := range hook.File.Words(hook.BodySpan) {
			named[word.Text()] = true
		}
		names.Wrong = append(names.Wrong, wrongNames(hook, nodes)...)
	}
	if len(hooks) > 0 && !named["switch"] && !named["nullptr"] {
		return names, nil // a table, or a helper
	}
	for _, node := range nodes.All {
		if node.Declared.Valid() && !named[node.Name] && len(node.Created()) > 0 {
			names.Missing = append(names.Missing, node)
		}
	}
	return names, nil
}

func wrongNames(hook *cppscan.Function, nodes *Nodes) []WrongName {
	if slices.ContainsFunc(hook.File.Macros, func(m *cppscan.Macro) bool {
		return m.TakesArgs && code.Says(hook.Decl, m.Name) && strings.Contains(m.Span.Text(), "case")
	}) {
		return nil // a macro spells the names, and there may be hundreds to parse
	}
	var wrong []WrongName
	for dispatch := range hook.Body().OfKind(cppscan.Switch) {
		for _, arm := range dispatch.Arms() {
			if len(arm.Cases) != 1 || len(arm.Statements) != 1 {
				continue
			}
			label, text := arm.Cases[0].Child(0), arm.Statements[0].Child(0)
			if text.Kind != cppscan.String || strings.EqualFold(text.Text.Base(), label.Ident()) {
				continue
			}
			if i := slices.IndexFunc(nodes.All, func(n *Node) bool { return n.Name == label.Ident() && n.Declared.Valid() }); i >= 0 {
				wrong = append(wrong, WrongName{Node: nodes.All[i], Says: string(text.Text), SaysAt: text.Span})
			}
		}
	}
	return wrong
}
