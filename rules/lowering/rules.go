// Package lowering holds the rules about lowering, selection and fixups.
package lowering

import "backendlint/rules"

// Rules lists the rules of this area.
var Rules = []*rules.Rule{}
