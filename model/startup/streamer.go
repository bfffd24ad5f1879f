package startup

import (
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/code"
)

// StreamerDereference returns a place where an AsmPrinter takes its target streamer for granted.
func StreamerDereference(b *model.Backend) (source.Span, bool) {
	c := code.Of(b)
	var found source.Span
	users := slices.DeleteFunc(c.FunctionsUsing("getTargetStreamer"), func(f *cppscan.Function) bool {
		return !slices.Contains(c.Lineage(f.Owner()), "AsmPrinter")
	})
	if len(users) == 1 && users[0].Name == "getTargetStreamer" {
		return source.Span{}, false // an accessor that nothing calls
	}
	for _, function := range users {
		frame := c.Enter(function)
		for node := range function.Body().All() {
			if node.Kind == cppscan.If && isStreamer(frame.At(node.Child(0)), true) {
				return source.Span{}, false // it knows that there may be none
			}
			isArrow := node.Kind == cppscan.Member && cppscan.TokenAfter(node.Child(0).Span).Text() == "->"
			if (isArrow || node.Kind == cppscan.Unary && node.Text == "*") && !found.Valid() && isStreamer(frame.At(node.Child(0)), false) {
				found = node.Span
			}
		}
	}
	return found, found.Valid()
}

// isStreamer reports whether e is, or if anywhere is set holds, the pointer to the target streamer.
func isStreamer(e code.Expr, anywhere bool) bool {
	for node := range e.All() {
		for _, value := range e.Frame.At(node).Values() {
			if value.Kind == cppscan.Call && (value.Ident() == "getTargetStreamer" || value.Ident() == "static_cast" && isStreamer(value.Arg(0), false)) {
				return true
			}
		}
		if !anywhere {
			break
		}
	}
	return false
}
