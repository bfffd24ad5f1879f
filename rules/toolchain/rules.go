// Package toolchain holds the rules about what lies around a backend: intrinsics, ELF, clang and lld.
// Each applies only once the backend has begun that side, and only if the checkout has it.
package toolchain

import "backendlint/rules"

// Rules lists the rules of this area.
var Rules = []*rules.Rule{
	intrinsicsNotWired, elfNotWired,
	clangNotWired, clangStaleOverride, clangABIMismatch,
	lldNotWired, lldUnhandledRelocation,
}
