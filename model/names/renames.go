package names

import (
	"maps"
	"path"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model/code"
	"backendlint/model/headers"
)

// rename says what took the place of a name. It never claims that either exists: old is reported
// only when this LLVM lacks it, and now is offered only when this LLVM has it.
type rename struct {
	old, now  string // "Name", "Scope::Name" or ".method"
	exact     bool   // now can be written wherever old was
	inherited bool   // old is a method that backends call without an object
	note      string
}

var renames = []rename{
	{old: "LLVMTargetMachine", now: "CodeGenTargetMachineImpl", exact: true},
	{old: "CodeGenTargetMachineImpl", now: "LLVMTargetMachine"},
	{old: "CodeGenOpt::Level", now: "CodeGenOptLevel", exact: true},
	{old: "CodeGenOpt::None", now: "CodeGenOptLevel::None", exact: true},
	{old: "CodeGenOpt::Less", now: "CodeGenOptLevel::Less", exact: true},
	{old: "CodeGenOpt::Default", now: "CodeGenOptLevel::Default", exact: true},
	{old: "CodeGenOpt::Aggressive", now: "CodeGenOptLevel::Aggressive", exact: true},
	{old: "CGFT_AssemblyFile", now: "CodeGenFileType::AssemblyFile", exact: true},
	{old: "CGFT_ObjectFile", now: "CodeGenFileType::ObjectFile", exact: true},
	{old: "CGFT_Null", now: "CodeGenFileType::Null", exact: true},
	{old: "Optional", now: "std::optional", exact: true},
	{old: "None", now: "std::nullopt", note: "or {} for an empty ArrayRef"},
	{old: "makeArrayRef", now: "ArrayRef", exact: true},
	{old: "makeMutableArrayRef", now: "MutableArrayRef", exact: true},
	{old: "array_lengthof", now: "std::size", exact: true},
	{old: "countTrailingZeros", now: "countr_zero", exact: true},
	{old: "countLeadingZeros", now: "countl_zero", exact: true},
	{old: "countTrailingOnes", now: "countr_one", exact: true},
	{old: "countLeadingOnes", now: "countl_one", exact: true},
	{old: "countPopulation", now: "popcount"},
	{old: "support::big", now: "endianness::big", exact: true},
	{old: "support::little", now: "endianness::little", exact: true},
	{old: "MCAsmLexer", now: "AsmLexer", exact: true},
	{old: "MCAsmLayout", now: "MCAssembler", note: "the hooks lost this parameter"},
	{old: "MCRelaxableFragment", now: "MCFragment"},
	{old: "MCDataFragment", now: "MCFragment"},
	{old: "GISelKnownBits", now: "GISelValueTracking"},
	{old: "OperandMatchResultTy", now: "ParseStatus"},
	{old: "MatchOperand_Success", now: "ParseStatus::Success"},
	{old: "MatchOperand_NoMatch", now: "ParseStatus::NoMatch"},
	{old: "MatchOperand_ParseFail", now: "ParseStatus::Failure"},
	{old: "FK_PCRel_1", now: "FK_Data_1", note: "and mark the MCFixup as PC-relative"},
	{old: "FK_PCRel_2", now: "FK_Data_2", note: "and mark the MCFixup as PC-relative"},
	{old: "FK_PCRel_4", now: "FK_Data_4", note: "and mark the MCFixup as PC-relative"},
	{old: "FK_PCRel_8", now: "FK_Data_8", note: "and mark the MCFixup as PC-relative"},
	{old: "MCFixupKindInfo::FKF_IsPCRel", now: "MCFixup", note: "whose create() takes a PCRel argument"},
	{old: "MCSymbolRefExpr::VK_None", now: "MCSymbolRefExpr", note: "whose create() needs no specifier"},
	{old: "ISD::FLT_ROUNDS_", now: "ISD::GET_ROUNDING", exact: true},
	{old: "ISD::ADDCARRY", now: "ISD::UADDO_CARRY", exact: true},
	{old: "ISD::SUBCARRY", now: "ISD::USUBO_CARRY", exact: true},
	{old: "createAtomicExpandPass", now: "createAtomicExpandLegacyPass", exact: true},
	{old: ".startswith", now: ".starts_with", exact: true},
	{old: ".endswith", now: ".ends_with", exact: true},
	{old: ".startswith_insensitive", now: ".starts_with_insensitive", exact: true},
	{old: ".endswith_insensitive", now: ".ends_with_insensitive", exact: true},
	{old: ".getNextStackOffset", now: ".getStackSize"},
	{old: ".scavengeRegister", now: ".scavengeRegisterBackwards"},
	{old: ".getSymA", now: ".getAddSym", note: "which returns the MCSymbol"},
	{old: ".getSymB", now: ".getSubSym", note: "which returns the MCSymbol"},
	{old: ".setLibcallName", now: ".setLibcallImpl", inherited: true},
	{old: ".getValueOr", now: ".value_or", exact: true},
	{old: ".getObjectAlignment", now: ".getObjectAlign", note: "which returns an Align"},
	{old: ".getABITypeAlignment", now: ".getABITypeAlign", note: "which returns an Align"},
	{old: ".getPrefTypeAlignment", now: ".getPrefTypeAlign", note: "which returns an Align"},
}

func parse(name string) cppscan.Reference {
	if method, ok := strings.CutPrefix(name, "."); ok {
		return cppscan.Reference{Kind: cppscan.MethodReference, Name: method}
	}
	if owner, member, ok := strings.Cut(name, "::"); ok {
		return cppscan.Reference{Kind: cppscan.MemberReference, Root: owner, Scope: owner, Name: member}
	}
	return cppscan.Reference{Name: name}
}

func (r rename) reference() cppscan.Reference { return parse(r.old) }

func isInherited(method string) bool {
	return slices.ContainsFunc(renames, func(r rename) bool { return r.inherited && r.old == "."+method })
}

// suggest fills in what to use in place of a missing name.
func (n *Names) suggest(missing *Missing) {
	for _, r := range renames {
		if spelling(r.reference()) != missing.Spelling() {
			continue
		}
		now := parse(r.now)
		header, ok := n.home(now)
		if !ok {
			continue
		}
		missing.Hint = strings.TrimSuffix("use "+spelling(now)+", "+r.note, ", ")
		if r.exact && (now.Scope != "std" || !slices.ContainsFunc(missing.Uses, isRedeclaration)) {
			missing.Now = spelling(now)
			n.placeHeader(missing, header)
		}
		return
	}
	if nearest, ok := diag.Nearest(missing.Name, maps.Keys(n.neighbours(missing))); ok {
		missing.Hint = "did you mean " + spelling(cppscan.Reference{Scope: missing.Scope, Name: nearest}) + "?"
	} else if missing.Scope != "" {
		missing.Hint = n.otherScope(missing.Name)
	}
}

func isRedeclaration(use source.Span) bool { return cppscan.TokenAfter(use).Text() == ";" }

// home reports whether this LLVM has a name. If a header is named after it, it returns that too.
func (n *Names) home(ref cppscan.Reference) (string, bool) {
	switch {
	case ref.Scope == "std":
		return "", ref.Name == "size" || n.declaring("optional", cppscan.Mentioned) != nil && n.declaring("nullopt", cppscan.Mentioned) != nil
	case ref.Scope != "":
		return "", n.declaring(ref.Scope, cppscan.Defined) != nil && n.mayHold(ref.Scope, ref.Name, true, maxBaseDepth)
	case ref.Kind == cppscan.MethodReference:
		return "", n.declaring(ref.Name, cppscan.Mentioned) != nil
	}
	for header := range n.reach.Containing(ref.Name) {
		if path.Base(header.Name) == ref.Name+".h" {
			return header.Name, true
		}
	}
	return "", n.declaring(ref.Name, cppscan.Global) != nil
}

// placeHeader finds where the files that derive from a renamed class must include its header.
func (n *Names) placeHeader(missing *Missing, header string) {
	if header == "" || !missing.IsBase {
		return
	}
	missing.Header = `"` + header + `"`
	for _, class := range code.Of(n.backend).Subclasses(missing.Name) {
		includes := class.File.Includes
		if !slices.ContainsFunc(class.Bases, func(base cppscan.Base) bool { return base.Name.Base() == missing.Name }) ||
			slices.ContainsFunc(includes, func(include cppscan.Include) bool { return include.Path == header }) {
			continue
		}
		i := slices.IndexFunc(includes, func(include cppscan.Include) bool { return headers.IsLLVMs(include.Path) && include.Path > header })
		place := class.Span.Lines().Before()
		switch {
		case i >= 0 && includes[i].Span.Start < place.Start && !class.File.IsConditional(includes[i].Span):
			place = includes[i].Span.Lines().Before()
		case len(includes) > 0 && includes[0].Span.Start < place.Start:
			place = includes[0].Span.Lines().After()
		default:
			missing.Now = "" // with no #include to stand beside, there is no one right place
		}
		if !slices.Contains(missing.NeedHeader, place) {
			missing.NeedHeader = append(missing.NeedHeader, place)
		}
	}
}

// neighbours returns the words that a missing name may be a misspelling of.
func (n *Names) neighbours(missing *Missing) map[string]bool {
	words := map[string]bool{}
	add := func(text string, accept func(string) bool) {
		for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return c <= ' ' || strings.ContainsRune(`(){}[]<>,;:=*&.!"/-+|`, c) }) {
			if gap := len(word) - len(missing.Name); gap >= -3 && gap <= 3 && !words[word] && accept(word) {
				words[word] = true
			}
		}
	}
	if missing.Scope != "" {
		for _, body := range n.bodies[missing.Scope] {
			add(body.header.TextOf(body.Region), func(word string) bool { return body.header.Has(cppscan.KeyOf(word), cppscan.Mentioned) })
			for _, include := range body.header.Includes {
				if records, known := spelledOutIn[include.Text]; known && n.reach.Header(records) != nil {
					list := n.reach.Header(records)
					add(list.Text(), func(word string) bool { return list.Has(cppscan.KeyOf(word), cppscan.Declared) })
				}
			}
		}
		return words
	}
	roles := cppscan.Introduced
	if missing.Kind == cppscan.MethodReference {
		roles = cppscan.Declared
	}
	skims := slices.Clone(n.own)
	for header := range n.reach.Included {
		skims = append(skims, header.Skim)
	}
	// A misspelling usually spares one end of the name, and that spares us most headers.
	third := (len(missing.Name) + 2) / 3
	for _, skim := range skims {
		if text := skim.Text(); strings.Contains(text, missing.Name[:2*third-1]) || strings.Contains(text, missing.Name[len(missing.Name)-third:]) {
			add(text, func(word string) bool { return skim.Has(cppscan.KeyOf(word), roles) })
		}
	}
	return words
}

// otherScope names the one included scope that has a member of that name, if there is just one.
func (n *Names) otherScope(name string) string {
	var owners []string
	for header := range n.reach.With(name, cppscan.Declared) {
		owner, end := "", len(header.Text())
		for _, region := range header.Regions {
			if region.Name != "llvm" && region.Start < end && region.End <= end && strings.Contains(header.TextOf(region), name) {
				owner, end = owner+region.Name+"::", region.End
			}
		}
		owners = append(owners, owner+name+", in "+header.Name)
	}
	if len(owners) != 1 {
		return ""
	}
	return "this LLVM has " + owners[0]
}
