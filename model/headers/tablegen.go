package headers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/memo"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/features"
)

// Generator is what an LLVM's TableGen may write into a backend's .inc files. It reads the sources
// of the emitters; in an installation, it reads their strings out of the program.
type Generator struct {
	llvm     *model.LLVM
	emitters []string // the likeliest first
	answers  memo.Map[question, bool]
}

type question struct {
	word       string
	definition bool
}

// usualEmitters write what most backends use.
var usualEmitters = []string{
	"RegisterInfoEmitter.cpp", "AsmWriterEmitter.cpp", "SubtargetEmitter.cpp", "CodeEmitterGen.cpp",
	"AsmMatcherEmitter.cpp", "InstrInfoEmitter.cpp", "PseudoLoweringEmitter.cpp", "SDNodeInfoEmitter.cpp",
	"CodeGenMapTable.cpp", "DAGISelEmitter.cpp", "RegisterBankEmitter.cpp", "GlobalISelEmitter.cpp",
	"GlobalISelMatchTableExecutorEmitter.cpp",
}

// defaultNames lists the files of LLVM's whose records give generated methods their default names.
var defaultNames = []string{"include/llvm/Target/GlobalISel/Combine.td"}

// GeneratorOf returns an LLVM's TableGen.
func GeneratorOf(llvm *model.LLVM) *Generator {
	generator, _ := generatorOf(llvm)
	return generator
}

var generatorOf = model.PerLLVM(func(llvm *model.LLVM) (*Generator, error) {
	g := &Generator{llvm: llvm, emitters: slices.Clone(features.TableGenOf(llvm).Emitters())}
	rank := func(file string) uint { return uint(slices.Index(usualEmitters, filepath.Base(file))) }
	slices.SortStableFunc(g.emitters, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return g, nil
})

// MayWrite reports whether the generated code may hold word.
func (g *Generator) MayWrite(word string) (bool, error) { return g.answer(question{word, false}) }

// MayDefine reports whether the generated code may define a method of that name outside its class.
func (g *Generator) MayDefine(method string) (bool, error) { return g.answer(question{method, true}) }

func (g *Generator) answer(q question) (bool, error) {
	return g.answers.Get(q, func() (bool, error) {
		if len(g.emitters) == 0 {
			if program, err := features.TableGenOf(g.llvm).Program(); err != nil || q.foundIn(program) {
				return err == nil, err
			}
		}
		for _, file := range g.emitters {
			// Only the usual ones are asked often enough to be worth keeping.
			if !slices.Contains(usualEmitters, filepath.Base(file)) {
				if holds, err := g.llvm.FS.Holds(file, q.word); err == nil && !holds {
					continue
				}
			}
			if text, err := g.llvm.FS.Read(file); err != nil || q.foundIn(text.Text) {
				return err == nil, err
			}
		}
		return slices.ContainsFunc(defaultNames, func(name string) bool {
			text, err := g.llvm.FS.Read(g.llvm.Path(name))
			return err == nil && strings.Contains(text.Text, `"`+q.word+`"`)
		}), nil
	})
}

func (q question) foundIn(text string) bool {
	for from := 0; ; {
		i := strings.Index(text[from:], q.word)
		if i < 0 {
			return false
		}
		start := from + i
		from = start + len(q.word)
		// An escaped line end before the word would hide its start.
		before := text[max(0, start-maxLine):start]
		before = before[strings.LastIndexAny(before, "\n\x00")+1:]
		before = strings.TrimSuffix(before, `\n`)
		if from < len(text) && isWordByte(text[from]) || before != "" && isWordByte(before[len(before)-1]) ||
			strings.HasPrefix(strings.TrimLeft(before, " \t"), "//") {
			continue
		}
		if !q.definition || before == "" || strings.HasSuffix(before, "::") || strings.HasSuffix(before, `"`) {
			return true
		}
	}
}

const maxLine = 200

func isWordByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// GeneratedClass is a <T>Gen… class. It overrides some of its base's methods, and adds no virtual one.
type GeneratedClass struct {
	Suffix, Base, Emitter string
	// landmark is a piece of its constructor's parameters, by which to find them in llvm-tblgen.
	landmark string
}

// GeneratedClasses lists the classes that a backend derives from.
var GeneratedClasses = []GeneratedClass{
	{"GenRegisterInfo", "TargetRegisterInfo", "RegisterInfoEmitter.cpp", "(unsigned RA, unsigned D = "},
	{"GenInstrInfo", "TargetInstrInfo", "InstrInfoEmitter.cpp", "CFSetupOpcode = "},
	{"GenSubtargetInfo", "TargetSubtargetInfo", "SubtargetEmitter.cpp", ""},
}

// Constructor returns the constructor of a generated class, as the emitter prints it, or nil.
func (g *Generator) Constructor(class *GeneratedClass) *cppscan.Function {
	head, _, whole := strings.Cut(g.classHead(class), ");")
	constructors := cppscan.Scan(source.NewFile(class.Emitter, "struct $"+head+");};")).Functions("$")
	if !whole || len(constructors) != 1 || strings.Count(head, "$") != 1 {
		return nil
	}
	return constructors[0]
}

// classHead returns the text that follows a generated class's name, with a $ for that name.
func (g *Generator) classHead(class *GeneratedClass) string {
	if i := slices.IndexFunc(g.emitters, func(file string) bool { return filepath.Base(file) == class.Emitter }); i >= 0 {
		if text, err := g.llvm.FS.Read(g.emitters[i]); err == nil {
			if start := strings.Index(text.Text, `" : public `+class.Base+` {`); start >= 0 {
				return cppscan.Printed(text, start)
			}
		}
		return ""
	}
	// A program keeps its strings in no order, so the parameters must all be in one.
	program, _ := features.TableGenOf(g.llvm).Program()
	at := strings.Index(program, class.landmark)
	if at <= 0 {
		return ""
	}
	literal, _, _ := strings.Cut(program[strings.LastIndexByte(program[:at], 0)+1:], "\x00")
	return "{$" + literal
}
