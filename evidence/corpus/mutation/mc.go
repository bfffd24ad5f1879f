package mutation

import (
	"regexp"
	"strings"

	"backendlint/model"
)

const (
	fixupHeaders = "MCTargetDesc/*Fixup*.h"
	fixupRow     = `\{\s*"\w+",\s*\d+,\s*(\d+),[^{}]*\},`
)

// mcMutations make the mistakes that rules/mc finds in C++.
var mcMutations = []Mutation{
	{Rule: "fixup-enum-start", Name: "start the fixups at zero", Make: func(b *model.Backend) *Mutant {
		return ReplaceIn(b, fixupHeaders, `\s*=\s*(llvm::)?FirstTargetFixupKind,`, ",")
	}},
	{Rule: "fixup-table-mismatch", Name: "drop the first row", Make: func(b *model.Backend) *Mutant {
		return ReplaceIn(b, "MCTargetDesc/*", `(?s)(MCFixupKindInfo \w+\[[\w:]*\] = \{.*?)`+fixupRow, "$1")
	}},
	{Rule: "fixup-table-mismatch", Name: "swap the first two rows", Make: func(b *model.Backend) *Mutant {
		return ReplaceIn(b, "MCTargetDesc/*", `(?s)(MCFixupKindInfo \w+\[[\w:]*\] = \{.*?)(`+fixupRow+`)(\s*)(`+fixupRow+`)`, "$1$5$4$2")
	}},
	{Rule: "fixup-without-relocation", Name: "drop the case of a fixup that the emitter names", Make: dropRelocation},
}

func dropRelocation(b *model.Backend) *Mutant {
	for _, path := range Glob(b, "MCTargetDesc/*ELFObjectWriter.cpp") {
		text := textOf(b, path)
		for _, match := range regexp.MustCompile(`(?i)case \w+::(fixup_\w+):`).FindAllStringSubmatch(text, -1) {
			kind := match[1]
			if strings.Count(text, kind) == 1 && matchesIn(b, "MCTargetDesc/*CodeEmitter.cpp", `\n[^/\n]*(= |return |, |\()\w+::`+kind+`\b`) {
				return Replace(b, path, `case \w+::`+kind+`:`, "case FK_SecRel_1:")
			}
		}
	}
	return nil
}
