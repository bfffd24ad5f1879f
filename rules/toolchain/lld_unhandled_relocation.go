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
	"backendlint/model/cxx"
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
			"default that is an error. It is a warning where the code emitter's fixup, or a pointer in data, leads straight to it. " +
			"One that takes a modifier or unusual assembly is a note.",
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
		var ordinary, rare []*cppscan.Node
		var refuser source.Span
		for _, use := range toolchain.ELFOf(p.Backend).Relocations {
			if strings.HasSuffix(use.Ident(), "_NONE") ||
				slices.ContainsFunc(linkers, func(l linker) bool { return l.refuser(use.Ident()) == nil }) {
				continue
			}
			if isOrdinary(p.Backend, use) {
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
	finding.Related = label(uses[0].Span, "emitted here")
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

// isOrdinary reports whether compiled code leads to a relocation: its fixup alone decides it, and
// that is a pointer in data or one that the code emitter makes.
func isOrdinary(b *model.Backend, use *cppscan.Node) bool {
	statement := use.Parent
	if statement.Kind != cppscan.Return && statement.Kind != cppscan.Assign || use.Tree.Decl.Name != "getRelocType" ||
		statement.Parent.Parent == nil ||
		statement.Parent.Parent.Kind != cppscan.Switch || statement.Parent.Parent.Enclosing(cppscan.Switch) != nil {
		return false
	}
	arms := statement.Parent.Parent.Arms()
	arm := arms[slices.IndexFunc(arms, func(arm cppscan.Arm) bool { return slices.Contains(arm.Statements, statement) })]
	program := cxx.Of(b)
	return slices.ContainsFunc(arm.Cases, func(label *cppscan.Node) bool {
		kind := label.Child(0).Ident()
		if strings.HasPrefix(kind, "FK_") {
			return statement.Enclosing(cppscan.If) == nil &&
				slices.ContainsFunc(arch.Named(b), func(a *arch.Arch) bool { return kind == fmt.Sprint("FK_Data_", a.PointerBits()/8) })
		}
		return slices.ContainsFunc(program.Subclasses("MCCodeEmitter"), func(emitter *cxx.Object) bool {
			return slices.ContainsFunc(emitter.Methods("encodeInstruction"), func(f *cppscan.Function) bool {
				return makesByDefault(program, f.File, kind)
			})
		})
	})
}

// makesByDefault reports whether a file uses a fixup kind other than under a switch, which would be on the operand's modifier.
func makesByDefault(program *cxx.Program, file *cppscan.File, kind string) bool {
	for use := range program.Uses(kind) {
		if use.Span.File == file.Source && use.Enclosing(cppscan.Switch) == nil {
			return true
		}
	}
	return false
}
