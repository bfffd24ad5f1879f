// Package generated holds the rules about C++ that disagrees with what TableGen generates.
package generated

import "backendlint/rules"

// Rules lists the rules of this area.
var Rules = []*rules.Rule{}
