// Package wiring holds the rules about CMake and LLVMBuild.txt.
package wiring

import "backendlint/rules"

// Rules lists the rules of this area.
var Rules = []*rules.Rule{}
