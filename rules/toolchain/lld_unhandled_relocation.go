package toolchain

import (
	"fmt"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/arch"
	"backendlint/model/fixups"
	"backendlint/model/toolchain"
	"backendlint/rules"
)

var lldUnhandledRelocation = &rules.Rule{
	ID:    "lld-unhandled-relocation",
	Level: diag.Warning,
	Rung:  rules.LLD,
	Doc: rules.Doc{
		Summary: "lld has no case for a relocation that the backend emits",
		Finds: "A relocation of the ELF writer that `getRelExpr` or `relocate`, in the target's file in `lld/ELF/Arch`, leaves to a " +
			"default that is an error. It is a warning where a fixup that the backend makes, or a word of data, leads straight to it. " +
			"One that takes a modifier or unusual assembly is a note. Also a relocation of a PC-relative fixup for which " +
			"`getRelExpr` returns `R_ABS`.",
		Stage:       rules.Link,
		Consequence: "lld refuses each object that has the relocation.",
		Says:        []string{"unrecognized relocation", "unknown relocation (…) against symbol"},
		Cure:        "Add a case to both functions.",
		Example: rules.Example{
			File: "../../../tools/lld/ELF/Arch/MyISA.cpp",
			Bad: "void MyISA::relocate(uint8_t *loc, const Relocation &rel, uint64_t val) const {\n  switch (rel.type) {\n" +
				"  case R_MYISA_32:\n    return write32le(loc, val);\n  default:\n    llvm_unreachable(\"unknown relocation\");\n  }\n}\n",
		},
	},
	Run: func(p *rules.Pass) error {
		lld, err := toolchain.LLDOf(p.Backend)
		if lld == nil || len(lld.Files) == 0 {
			return err
		}
		var linkers []linker
		for _, file := range lld.Files {
			l, err := readLinker(p.Backend, file)
			if err != nil {
				return err
			}
			linkers = append(linkers, l)
		}
		own, err := fixups.Of(p.Backend)
		if err != nil {
			return err
		}
		var ordinary, rare []*cppscan.Node
		var refuser source.Span
		for _, use := range toolchain.ELFOf(p.Backend).Relocations {
			if len(linkers) == 1 && linkers[0].refuser(use.Ident()) == nil {
				checkRelative(p, linkers[0], own, use)
			}
			if strings.HasSuffix(use.Ident(), "_NONE") ||
				slices.ContainsFunc(linkers, func(l linker) bool { return l.refuser(use.Ident()) == nil }) {
				continue
			}
			if isOrdinary(p.Backend, own, use) {
				ordinary = append(ordinary, use)
			} else {
				rare = append(rare, use)
			}
			if !refuser.Valid() || len(ordinary) == 1 && ordinary[0] == use {
				refuser = linkers[0].refuser(use.Ident()).NameSpan
			}
		}
		rare = slices.DeleteFunc(rare, func(use *cppscan.Node) bool { return slices.ContainsFunc(ordinary, sameName(use)) })
		reportUnhandled(p, "ordinary relocations", diag.Warning, ordinary, refuser)
		reportUnhandled(p, "rare relocations", diag.Note, rare, refuser)
		return nil
	},
}

func sameName(node *cppscan.Node) func(*cppscan.Node) bool {
	return func(other *cppscan.Node) bool { return other.Ident() == node.Ident() }
}

func reportUnhandled(p *rules.Pass, subject string, level diag.Level, uses []*cppscan.Node, refuser source.Span) {
	const shown = 6
	finding := diag.Finding{
		Subject: subject, Level: level, At: diag.Label{Span: refuser}, Help: "add a case for each to getRelExpr and relocate",
	}
	for _, use := range uses {
		if !slices.Contains(finding.Members, use.Ident()) {
			finding.Members = append(finding.Members, use.Ident())
		}
	}
	names := finding.Members
	if len(names) == 0 {
		return
	}
	if len(names) > shown {
		names = append(names[:shown:shown], fmt.Sprint(len(names)-shown, " more"))
	}
	finding.Message = "lld has no case for " + rules.List(names) + ", which the backend emits"
	finding.Related = diag.Related(uses[0].Span, "emitted here")
	finding.Consequence = "lld would refuse an object that has " + names[0] + ": unknown relocation"
	p.Report(finding)
}

// linker is one file of ELF/Arch.
type linker struct {
	file *cppscan.File
	// classifier is getRelExpr, and is nil where the file scans relocations by itself.
	classifier, applier *toolchain.Dispatcher
}

func readLinker(b *model.Backend, file *cppscan.File) (linker, error) {
	isRelocation := func(label cppscan.Spelling) bool { return strings.HasPrefix(label.Base(), "R_") }
	applier, err := toolchain.DispatcherIn(b, file.Source.Path, isRelocation, "relocate", "relocateOne")
	l := linker{file: file, applier: applier}
	if len(file.Named("scanSectionImpl")) == 0 {
		l.classifier, _ = toolchain.DispatcherIn(b, file.Source.Path, isRelocation, "getRelExpr")
	}
	return l, err
}

// refuser returns the function that surely refuses a relocation, or nil.
func (l linker) refuser(relocation string) *toolchain.Dispatcher {
	mayApply := func(decl *cppscan.Decl) bool {
		return decl.Kind == cppscan.FunctionDecl && (l.classifier == nil || decl != l.classifier.Decl) &&
			toolchain.Reference(decl.Function(), relocation).Valid()
	}
	if l.classifier != nil {
		arm, err := l.classifier.Arm(relocation)
		switch {
		case err != nil:
			return nil
		case arm == nil && isErrorByDefault(l.classifier):
			return l.classifier
		case arm != nil && !isAlwaysApplied(arm):
			return nil
		}
	}
	if !isErrorByDefault(l.applier) || mayApply(l.applier.Decl) || slices.ContainsFunc(l.file.Decls, mayApply) {
		return nil
	}
	return l.applier
}

// isAlwaysApplied reports whether an arm of getRelExpr returns an expression that reaches relocate unrelaxed.
func isAlwaysApplied(arm *cppscan.Arm) bool {
	return len(arm.Statements) == 1 && slices.Contains([]string{"R_ABS", "R_PC", "R_PLT_PC"}, arm.Statements[0].Child(0).Ident())
}

// lldErrors are the functions by which lld gives up.
var lldErrors = []string{"error", "Err", "errorOrWarn", "ErrAlways", "fatal", "Fatal", "InternalErr", "llvm_unreachable"}

func isErrorByDefault(d *toolchain.Dispatcher) bool {
	return slices.ContainsFunc(d.Switches[len(d.Switches)-1].Arms(), func(arm cppscan.Arm) bool {
		if arm.Default == nil || len(arm.Statements) == 0 || arm.Statements[0].Kind == cppscan.If {
			return false
		}
		calls := slices.Collect(arm.Statements[0].OfKind(cppscan.Call))
		return slices.ContainsFunc(calls, func(call *cppscan.Node) bool { return slices.Contains(lldErrors, call.Ident()) })
	})
}

// fixupsOf returns the labels of the fixups that alone decide a relocation, or nil if more does, such as a modifier.
func fixupsOf(own *fixups.Fixups, use *cppscan.Node) []string {
	statement, choice := use.Parent, use.Enclosing(cppscan.Switch)
	isResult := statement.Kind == cppscan.Return || statement.Kind == cppscan.Assign
	if !isResult || choice == nil || statement.Parent != choice.Child(1) || choice.Enclosing(cppscan.Switch) != nil ||
		!own.PicksRelocations(use.Tree.Decl) {
		return nil
	}
	var labels []string
	for _, arm := range choice.Arms() {
		for i := 0; i < len(arm.Cases) && slices.Contains(arm.Statements, statement); i++ {
			labels = append(labels, arm.Cases[i].Child(0).Ident())
		}
	}
	return labels
}

// isOrdinary reports whether compiled code leads to a relocation: its fixup is one that the backend
// makes, or a pointer in data, or a word of debug information.
func isOrdinary(b *model.Backend, own *fixups.Fixups, use *cppscan.Node) bool {
	return slices.ContainsFunc(fixupsOf(own, use), func(label string) bool {
		if kind := own.Named(label); kind != nil {
			return own.Chosen(kind) != nil
		}
		isPointer := func(a *arch.Arch) bool { return label == fmt.Sprint("FK_Data_", a.PointerBits()/8) }
		return use.Enclosing(cppscan.If) == nil && (label == "FK_Data_4" || slices.ContainsFunc(arch.Named(b), isPointer))
	})
}

// checkRelative reports a relocation of a PC-relative fixup that getRelExpr takes for an absolute one.
func checkRelative(p *rules.Pass, l linker, own *fixups.Fixups, use *cppscan.Node) {
	if l.classifier == nil || len(l.classifier.Switches) != 1 {
		return
	}
	arm, err := l.classifier.Arm(use.Ident())
	if arms := l.classifier.Switches[0].Arms(); arm == nil {
		if i := slices.IndexFunc(arms, func(arm cppscan.Arm) bool { return arm.Default != nil }); i >= 0 {
			arm = &arms[i]
		}
	}
	if err != nil || arm == nil || len(arm.Statements) != 1 || arm.Statements[0].Child(0).Ident() != "R_ABS" {
		return
	}
	for _, kind := range fixupsOf(own, use) {
		made := slices.DeleteFunc(slices.Clone(own.Creations()), func(c fixups.Creation) bool { return c.Kind.Text != kind })
		mayBeAbsolute := func(c fixups.Creation) bool { relative, known := own.IsPCRelative(c); return !relative || !known }
		if len(made) > 0 && !slices.ContainsFunc(made, mayBeAbsolute) {
			p.Report(diag.Finding{
				Subject: use.Ident(), At: diag.Label{Span: arm.Statements[0].Child(0).Span}, Related: diag.Related(use.Span, "emitted here"),
				Message:     fmt.Sprintf("lld takes %s for absolute, and the backend emits it for the PC-relative %s", use.Ident(), kind),
				Consequence: "lld would write the symbol's address in place of its distance, or refuse it as out of range",
				Help:        "return R_PC for it from getRelExpr",
			})
			return
		}
	}
}
