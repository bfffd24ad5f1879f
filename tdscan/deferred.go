package tdscan

import (
	"slices"
	"strings"

	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

const intrinsicPrefix = "int_"

// stem is a name, or for an intrinsic its start, such as int_x86_. A file computes many such names, but spells some.
func stem(name string) string {
	rest, isIntrinsic := strings.CutPrefix(name, intrinsicPrefix)
	if end := strings.IndexByte(rest, '_'); isIntrinsic && end >= 0 {
		return name[:len(intrinsicPrefix)+end+1]
	}
	return name
}

// stemsOf holds the stems of all that a file may define.
var stemsOf = source.Parsed(func(file *source.File) (stems []string) {
	for name := range syntax.DeclaredNames(file) {
		if s := stem(name); len(stems) == 0 || stems[len(stems)-1] != s {
			stems = append(stems, s)
		}
	}
	return stems
})

// mayBeDeferred reports whether a file that was left out may define a name.
func (e *evaluator) mayBeDeferred(name string) bool { return e.deferredStems()[stem(name)] }

func (e *evaluator) findDeferredStems() map[string]bool {
	stems := map[string]bool{}
	for _, file := range e.deferred {
		for _, s := range stemsOf(file) {
			stems[s] = true
		}
	}
	return stems
}

// missed notes that a name is not defined. If a deferred file may be why, the rest of this evaluation is of no use.
func (e *evaluator) missed(name string, isMistake bool) {
	if len(e.deferred) > 0 && !e.loaded && (isMistake || e.mayBeDeferred(name)) {
		e.needsAll, e.halted = true, &unknown{"a deferred file is needed"}
	}
}

// clashesWithDeferred reports whether a file that was left out may define a name that is defined here too.
func (e *evaluator) clashesWithDeferred() bool {
	if len(e.deferred) == 0 {
		return false
	}
	if slices.ContainsFunc(e.records, func(r *Record) bool { return !r.anonymous && e.mayBeDeferred(r.name) }) {
		return true
	}
	for _, sym := range e.symbols {
		if (sym.class != nil || sym.multiclass != nil || sym.global != nil || sym.alias != nil) && e.mayBeDeferred(sym.name) {
			return true
		}
	}
	return false
}
