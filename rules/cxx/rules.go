// Package cxx holds the rules about C++ that disagrees with LLVM's headers.
package cxx

import "backendlint/rules"

// Rules lists the rules of this area.
var Rules = []*rules.Rule{}
