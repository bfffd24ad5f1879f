package code

import "backendlint/cppscan"

// IsAbort reports whether a node is a call that never returns, or an assertion that never holds.
func IsAbort(call *cppscan.Node) bool {
	if call.Kind != cppscan.Call {
		return false
	}
	switch call.Ident() {
	case "llvm_unreachable", "report_fatal_error", "reportFatalInternalError", "reportFatalUsageError", "abort":
		return true
	case "assert":
		condition := call.Child(1)
		if condition.Kind == cppscan.Binary && condition.Text == "&&" {
			condition = condition.Child(0)
		}
		return condition.Text == "0" || condition.Text == "false"
	}
	return false
}
