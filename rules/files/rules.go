// Package files holds the rules about a backend's folder and its files, whatever their language.
package files

import "backendlint/rules"

// Rules lists the rules of this area.
var Rules = []*rules.Rule{
	MergeConflict,
	MisnamedFolder,
}
