package cxx

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/features"
	"backendlint/model/patterns"
	"backendlint/tdscan"
)

// Generators make some names of which we know that they exist, and not their scope or type. Lookup does not find
// these. They are worked out one at a time, and only when a name would otherwise be unknown.

// settle turns an unknown about a name into a PrintedError if a generated file that u may see has the name.
func (p *Program) settle(unknown error, name string, u *unit) error {
	if unknown == nil || errors.As(unknown, &PrintedError{}) {
		return unknown
	}
	if slices.ContainsFunc(p.sites().all, func(s *site) bool { return u.maySee(p, s) && p.generatorMakes(s, name) }) {
		return PrintedError{unknown}
	}
	return unknown
}

// generatorMakes reports whether the generated file at a site has a name that is made of the records, or that a generator
// which is not modelled prints as it is.
func (p *Program) generatorMakes(s *site, name string) bool {
	t := p.targetOf(s)
	if t != nil && t.makes(p, s.generator, name) {
		return true
	}
	if p.isModelled(s) || p.Backend.LLVM == nil {
		return false
	}
	tblgen := features.TableGenOf(p.Backend.LLVM)
	return tblgen.SpecialGeneratorPrints(name) || t != nil && t.Record(name) != nil ||
		slices.ContainsFunc(p.macrosThatQuote(name), tblgen.SpecialGeneratorUses)
}

// isModelled is false for a generator, or a form of the disassembler's, that is written for one backend.
func (p *Program) isModelled(s *site) bool {
	if !features.IsUsualGenerator(s.generator) || s.step != nil && s.step.Generator() != s.generator {
		return false
	}
	t := p.targetOf(s)
	return s.generator != Disassembler || t == nil || slices.ContainsFunc(t.Instructions(), hasInst) && spells(s.file, "decodeInstruction")
}

// macrosThatQuote returns the macros that stand for a name in quotes, by which a generator and a backend agree on it.
func (p *Program) macrosThatQuote(name string) (quoting []string) {
	quoted := strconv.Quote(name)
	for _, u := range p.loaded {
		for _, macro := range u.file.Macros {
			if strings.HasSuffix(strings.TrimSpace(macro.Span.Text()), quoted) {
				quoting = append(quoting, macro.Name)
			}
		}
	}
	return quoting
}

// MayIncludeFromGenerated reports whether a generated file that from includes has an #include of an own header.
func (p *Program) MayIncludeFromGenerated(from, header *cppscan.File) bool {
	return p.Backend.LLVM != nil && slices.ContainsFunc(p.sites().all, func(s *site) bool {
		return p.Includes(from, s.file) && !p.isModelled(s) && slices.ContainsFunc(p.Files, func(named *cppscan.File) bool {
			return p.Includes(named, header) &&
				features.TableGenOf(p.Backend.LLVM).SpecialGeneratorPrints(p.Backend.Rel(named.Source.Path))
		})
	})
}

func (t *target) makes(p *Program, generator, name string) bool {
	if predicate, ok := strings.CutPrefix(name, "Feature_"); ok && slices.Contains(madeUp[generator], "Feature_") {
		return predicate == "None" || t.Record(predicate).IsA("Predicate") ||
			t.Record(strings.TrimSuffix(predicate, "Bit")).IsA("Predicate")
	}
	switch {
	case generator == AsmMatcher:
		if digits, ok := strings.CutPrefix(name, "MatchTable"); ok {
			variants, _ := t.Target().Defs("AssemblyParserVariants")
			index, err := strconv.Atoi(digits)
			return err == nil && index < len(variants)
		}
		token, ok := strings.CutPrefix(name, "MCK_")
		return ok && t.hasAsmToken(token)
	case generator == FastISel:
		return t.hasFastEmitter(p, name)
	case strings.HasPrefix(generator, combinerGenerator):
		return slices.ContainsFunc(slices.Concat(t.Derived("GICombiner"), t.Derived("GICombinerHelper")),
			func(combiner *tdscan.Record) bool {
				return text(combiner, "Classname") == strings.TrimSuffix(name, "RuleConfig")
			})
	case strings.HasSuffix(generator, "-mnemonic-tables"):
		mnemonic, ok := strings.CutPrefix(name, "is")
		return ok && t.mnemonics()[mnemonic]
	}
	return false
}

// combinerGenerator starts the name of each generator of GlobalISel combiners that LLVM has had.
const combinerGenerator = "gen-global-isel-combiner"

// tokenEscapes is how the matcher spells punctuation in the name of a token's class. The rest is _N_, by its code.
var tokenEscapes = map[rune]string{
	'*': "_STAR_", '%': "_PCT_", ':': "_COLON_", '!': "_EXCLAIM_", '.': "_DOT_", '<': "_LT_", '>': "_GT_", '-': "_MINUS_", '#': "_HASH_",
}

// hasAsmToken reports whether some instruction or alias spells the token whose class is MCK_ and a name.
func (t *target) hasAsmToken(name string) bool {
	var unescapes []string
	for c := '!'; c <= '~'; c++ {
		if escape := tokenEscapes[c]; escape != "" {
			unescapes = append(unescapes, escape, string(c))
		}
		unescapes = append(unescapes, fmt.Sprintf("_%d_", c), string(c))
	}
	token := strings.NewReplacer(unescapes...).Replace(name)
	spellsToken := func(record *tdscan.Record) bool { return strings.Contains(text(record, "AsmString"), token) }
	return slices.ContainsFunc(t.Derived("InstAlias"), spellsToken) || slices.ContainsFunc(t.Derived("Instruction"), spellsToken)
}

// hasFastEmitter reports whether a name is fastEmit_, the opcode at the root of some pattern, and the kinds of operands.
func (t *target) hasFastEmitter(p *Program, name string) bool {
	if !strings.HasPrefix(name, "fastEmit_") {
		return false
	}
	for _, pattern := range patterns.Of(p.Backend, t.Root).All {
		for _, tree := range pattern.Sources {
			if tree.Opcode != "" && strings.HasPrefix(name, "fastEmit_"+strings.ReplaceAll(tree.Opcode, "::", "_")+"_") {
				return true
			}
		}
	}
	return false
}

// findMnemonics returns those of the first syntax, in upper case and with CC for a condition.
func (t *target) findMnemonics() map[string]bool {
	mnemonics := map[string]bool{}
	for _, inst := range t.Derived("Instruction") {
		mnemonic, _, _ := strings.Cut(strings.ReplaceAll(text(inst, "AsmString"), "${cond}", "CC"), "\t")
		// A suffix in braces is in one syntax only, and the tables are made of the other.
		for before, rest, ok := strings.Cut(mnemonic, "{"); ok; before, rest, ok = strings.Cut(mnemonic, "{") {
			variants, after, _ := strings.Cut(rest, "}")
			_, second, _ := strings.Cut(variants, "|")
			mnemonic = before + second + after
		}
		mnemonics[strings.ToUpper(mnemonic)] = true
	}
	return mnemonics
}

// makesForTargetParser knows the names that LLVM's build makes of a target's records for the list at a site: the values
// that features give to a field, and the architectures.
func (t *target) makesForTargetParser(s *site, name string) bool {
	if s.include.Path != "llvm/TargetParser/"+t.name+"TargetParserDef.inc" {
		return false
	}
	return slices.ContainsFunc(t.Derived("SubtargetFeature"), func(feature *tdscan.Record) bool {
		return text(feature, "Value") == name
	}) || slices.ContainsFunc(t.Derived("Architecture64"), func(arch *tdscan.Record) bool {
		major, _ := arch.Int("Major")
		minor, _ := arch.Int("Minor")
		return name == strings.Replace(fmt.Sprintf("ARMV%d_%d%s", major, minor, strings.ToUpper(text(arch, "Profile"))), "_0", "", 1)
	})
}
