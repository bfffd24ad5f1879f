package cxx

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/features"
)

// Absence is what it means that an #include finds no file.
type Absence uint8

// The kinds of absence.
const (
	Supplied  Absence = iota // by the standard library, by TableGen or by LLVM's build
	Elsewhere                // the file may be another package's, and may declare anything
	Missing                  // it is LLVM's or the backend's, and is not there
)

// WhyAbsent judges an #include that does not Resolve.
func (p *Program) WhyAbsent(include cppscan.Include) Absence {
	b, name := p.Backend, slashed(include)
	switch {
	case IsGenerated(name) || isStandardHeader(name) || b.Name != "" && !IsLLVMHeader(name) && build.Of(b).StepFor(name) != nil:
		return Supplied
	case IsLLVMHeader(name) && b.LLVM != nil:
		headers := features.HeadersOf(b.LLVM)
		if headers.Has(name) {
			return Supplied
		}
		// A backend that is built apart from LLVM may use a package that installs a folder of its own under llvm/.
		if b.Name != "" && (build.Of(b).ForTree() || headers.HasFolder(name) || len(namesakes(headers.Names(), name)) > 0) {
			return Missing
		}
	case b.Name != "" && !IsLLVMHeader(name) && !include.Angled && path.Ext(name) != ".inc" &&
		build.Of(b).Foreign() == nil && !build.Of(b).MayGenerate(name) && p.looksOwn(name):
		return Missing
	}
	return Elsewhere
}

func slashed(include cppscan.Include) string { return strings.ReplaceAll(include.Path, `\`, "/") }

var cHeaders = strings.Fields("assert ctype errno float inttypes limits math stdarg stdbool stddef stdint stdio stdlib string time")

func isStandardHeader(name string) bool {
	return !strings.ContainsAny(name, "./") || slices.Contains(cHeaders, strings.TrimSuffix(name, ".h"))
}

// looksOwn tells the backend's headers from those of a library on the system, or of a tree that the backend is not in.
func (p *Program) looksOwn(name string) bool {
	b, isOwn := p.Backend, len(namesakes(p.ownHeaders(), name)) > 0
	if isOwn || strings.HasPrefix(name, "../") && !b.InTree {
		return isOwn
	}
	folder, _, nested := strings.Cut(name, "/")
	return strings.HasPrefix(strings.ToLower(path.Base(name)), strings.ToLower(b.Name)) || nested && b.FS.IsDir(b.Path(folder)) ||
		b.LLVM != nil && len(namesakes(features.HeadersOf(b.LLVM).Names(), name)) > 0
}

func (p *Program) ownHeaders() []string {
	var names []string
	for _, file := range p.Backend.Files() {
		if (model.IsCppHeader(file) || isFragment(file)) && !build.Of(p.Backend).IsInCopy(file) {
			names = append(names, p.Backend.Rel(file))
		}
	}
	return names
}

// namesakes returns the names that end as name does, in any letter case and with any extension of a header.
func namesakes(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(other string) bool {
		return !strings.EqualFold(source.Stem(other), source.Stem(name)) ||
			path.Ext(other) != path.Ext(name) && (!model.IsCppHeader(other) || !model.IsCppHeader(name))
	})
}

// Meant returns the headers that a Missing one may stand for, as an #include would spell them.
// When there is just one, the program reads it in that place, so that the mistake hides no other.
func (p *Program) Meant(include cppscan.Include) (candidates []string, isSure bool) {
	name, llvm := slashed(include), p.Backend.LLVM
	var pool []string
	if !IsLLVMHeader(name) {
		pool = p.ownHeaders()
	}
	if candidates = namesakes(pool, name); len(candidates) == 0 && llvm != nil {
		headers := features.HeadersOf(llvm)
		if successor := headers.Successor(name); successor != "" {
			return []string{successor}, true
		}
		if candidates = namesakes(headers.Names(), name); IsLLVMHeader(name) {
			pool = headers.Names()
		}
	}
	candidates = prefer(candidates, func(other string) bool { return strings.EqualFold(other, name) })
	if len(candidates) > 0 {
		// One of LLVM's in another folder and in another case is likely another header.
		return candidates, len(candidates) == 1 &&
			(!IsLLVMHeader(name) || source.Stem(candidates[0]) == source.Stem(name) || strings.EqualFold(candidates[0], name))
	}
	for _, other := range pool {
		if path.Dir(other) == path.Dir(name) && diag.IsNear(source.Stem(name), source.Stem(other)) {
			candidates = append(candidates, other)
		}
	}
	return candidates, false
}

// resolveAsMeant is Resolve that also finds the one header that a missing one stands for.
func (p *Program) resolveAsMeant(from *cppscan.File, include cppscan.Include, own bool) string {
	found := p.Resolve(from, include)
	if found != "" || !own || from.IsConditional(include.Span) || p.WhyAbsent(include) != Missing {
		return found
	}
	if candidates, isSure := p.Meant(include); len(candidates) == 1 && (isSure || IsLLVMHeader(include.Path)) {
		return p.Resolve(from, cppscan.Include{Path: candidates[0]})
	}
	return ""
}

// includedByGenerated lists the headers of LLVM's that generated files include, in one version or another.
var includedByGenerated = map[string][]string{
	"GenRegisterInfo.inc":       {"CodeGen/TargetRegisterInfo.h", "Target/TargetRegisterInfo.h"},
	"GenSubtargetInfo.inc":      {"CodeGen/TargetSchedule.h", "Support/Debug.h", "Support/raw_ostream.h"},
	"GenAsmMatcher.inc":         {"Support/Debug.h", "Support/Format.h"},
	"GenDisassemblerTables.inc": {"MC/MCInst.h", "MC/MCSubtargetInfo.h", "Support/Debug.h", "Support/LEB128.h", "Support/raw_ostream.h"},
	"GenDFAPacketizer.inc":      {"CodeGen/DFAPacketizer.h"},
	"GenSDNodeInfo.inc":         {"CodeGen/ISDOpcodes.h", "CodeGen/SDNodeInfo.h"},
	"GenMacroFusion.inc":        {"CodeGen/MachineRegisterInfo.h"},
	"GICombiner.inc":            {"ADT/SparseBitVector.h"},
}

// impliedIncludes returns the paths of the headers that an own file gets without naming them: through
// a generated file, or for the class that took the place of a base.
func (p *Program) impliedIncludes(file *cppscan.File) []string {
	var names, paths []string
	for _, include := range file.Includes {
		for suffix, headers := range includedByGenerated {
			if strings.HasSuffix(include.Path, suffix) {
				names = append(names, headers...)
			}
		}
	}
	for _, decl := range file.Decls {
		if decl.Kind == cppscan.ClassDecl && decl.HasBases() {
			for _, base := range decl.Class().Bases {
				if header := renames[base.Name.Base()].Header; header != "" {
					names = append(names, strings.TrimPrefix(header, "llvm/"))
				}
			}
		}
	}
	for _, name := range names {
		if found := p.Resolve(file, cppscan.Include{Path: "llvm/" + name}); found != "" {
			paths = append(paths, found)
		}
	}
	return paths
}

// Sources returns the sources through which the compiler is sure to read an own file: itself, or those that include it.
func (p *Program) Sources(file *cppscan.File) []*cppscan.File {
	u := p.unitOf(file)
	return u.sources.get(func() []*cppscan.File {
		return slices.DeleteFunc(slices.Clone(p.Files), func(src *cppscan.File) bool {
			return !model.IsCppSource(src.Source.Path) || !p.units[src].sees(u) || p.listed(src) != build.Yes ||
				!slices.Contains(slices.Collect(p.SureClosure(src)), file)
		})
	})
}

// Unseen returns an unknown if a file, or a source that includes it, includes C++ that was not read or that is damaged.
// That may declare anything. A header that IsDropped declares nothing.
func (p *Program) Unseen(file *cppscan.File) error {
	return p.unitOf(file).unseen.get(func() error {
		llvm, err := p.Backend.NeedLLVM()
		if err != nil || p.unreadable != nil {
			return cmp.Or(err, p.unreadable)
		}
		for _, other := range p.Files {
			if !slices.ContainsFunc(p.Sources(file), func(src *cppscan.File) bool { return p.Includes(src, other) }) {
				continue
			}
			if other.Damage != nil && !isFragment(other.Source.Path) {
				return model.Unreadable(other.Damage.Span, other.Damage.What)
			}
		}
		for _, src := range p.Sources(file) {
			for u := range p.units[src].closure {
				if !u.own && source.Within(llvm.IncludeDir(), u.file.Source.Path) {
					continue
				}
				for i, include := range u.file.Includes {
					if u.includes[i] == nil && p.mayDeclareAnything(include, u.paths[i]) {
						return model.Unknownf("%s was not read, and may declare any name", include.Path)
					}
					if header := u.includes[i]; header != nil && include.Namespace != "" && model.IsCppHeader(include.Path) &&
						len(header.file.Namespaces) > 0 && header.within == "" {
						return model.Unknownf("%s is included inside different namespaces, and opens its own in each", include.Path)
					}
				}
			}
		}
		return nil
	})
}

func (p *Program) mayDeclareAnything(include cppscan.Include, found string) bool {
	if found != "" || IsLLVMHeader(include.Path) && !model.IsCppHeader(include.Path) { // a list counts only where it stands
		return !IsLLVMHeader(include.Path)
	}
	return p.WhyAbsent(include) != Supplied && !IsDropped(include.Path)
}

// IsDropped reports whether a header is one that LLVM removed with all that it declared.
func IsDropped(name string) bool {
	return slices.Contains([]string{"llvm/ADT/Optional.h", "llvm/ADT/None.h", "llvm/IR/CallSite.h", "llvm/MC/MCAsmLayout.h"}, name)
}
