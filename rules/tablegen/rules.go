// Package tablegen holds the rules about TableGen source and records.
package tablegen

import "backendlint/rules"

// Rules lists the rules of this area.
var Rules = []*rules.Rule{}
