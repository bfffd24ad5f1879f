package mc

import (
	"fmt"
	"maps"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/arch"
	"backendlint/model/cxx"
	"backendlint/model/encoding"
	"backendlint/model/fixups"
	"backendlint/model/flow"
	"backendlint/model/isa"
	"backendlint/rules"
)

var objectFormatMismatch = &rules.Rule{
	ID:    "object-format-mismatch",
	Level: diag.Error,
	Rung:  rules.WritesObjects,
	Doc: rules.Doc{
		Summary: "The object's byte order or width is not the target's",
		Finds: "A constant byte order for `MCAsmBackend`, or a constant `Is64Bit` for the ELF writer, that contradicts the data " +
			"layout of a backend with only one. A disassembler that reads words in another order than the encoder writes " +
			"them, and an encoder whose order is neither the data layout's nor that in which `applyFixup` patches its branches. " +
			"An encoder whose one `write<T>` is too narrow for the bits that `Inst` sets.",
		Stage:       rules.Silent,
		Consequence: "The object is wrong, with no message: a linker refuses it, or its data is read backwards.",
		Says:        []string{"is incompatible with elf", "compiled for a … endian system and target is", "invalid instruction encoding"},
		Cure:        "Use the data layout's byte order and pointer width, and one order for the encoder and the disassembler.",
		Example: rules.Example{
			File: asmBackendFile,
			Bad:  "MCAsmBackend(llvm::endianness::big)",
			Good: "MCAsmBackend(llvm::endianness::little)",
		},
	},
	Run: func(p *rules.Pass) error {
		program := cxx.Of(p.Backend)
		write := onlyCall(program, "MCCodeEmitter", "encodeInstruction", "write")
		if write != nil && (!write.When.IsSure() || byteOrder(write.Arg(2).One()) == "") {
			write = nil
		}
		if write != nil {
			checkEncoderWidth(p, write)
		}
		isDecoded := write != nil && checkDisassemblerOrder(p, program, write)
		archs := arch.Named(p.Backend)
		if len(archs) == 0 {
			return nil
		}
		a := archs[0]
		if _, err := a.Layouts(); err != nil {
			p.Skip(err)
		}
		if _, little := a.Layout(); little.Kind == flow.Int && a.HasOneByteOrder() {
			if write != nil && !isDecoded && (byteOrder(write.Arg(2).One()) == "little") != (little.Int != 0) {
				checkEncoderOrder(p, write)
			}
			for _, order := range baseArguments(program, "MCAsmBackend") {
				if name := byteOrder(order); name != "" && (name == "little") != (little.Int != 0) {
					report(p, diag.Finding{
						Subject:     "MCAsmBackend",
						Message:     fmt.Sprintf("MCAsmBackend is %s-endian, but the data layout is not", name),
						At:          diag.Label{Span: order.Span()},
						Consequence: "the object's header and all its data would silently have the wrong endianness",
						Help:        "give MCAsmBackend the data layout's byte order",
					})
				}
			}
		}
		for _, is64Bit := range baseArguments(program, "MCELFObjectTargetWriter") {
			if bits := a.PointerBits(); is64Bit.Kind == flow.Int && is64Bit.Span().Valid() && a.HasOneWidth() && bits == 64 && is64Bit.Int == 0 {
				report(p, diag.Finding{
					Level:       diag.Warning,
					Subject:     "Is64Bit",
					Message:     "the ELF writer is 32-bit, but pointers have 64 bits",
					At:          diag.Label{Span: is64Bit.Span()},
					Consequence: "the addresses of symbols and relocations would be cut to 32 bits",
					Help:        "pass /*Is64Bit=*/true",
				})
			}
		}
		return nil
	},
}

// baseArguments returns the first argument that each of the backend's constructors gives to one of LLVM's classes.
func baseArguments(p *cxx.Program, base string) []*flow.Value {
	var found []*flow.Value
	for _, class := range p.Subclasses(base) {
		for _, constructor := range class.Methods(class.Name) {
			for _, initializer := range constructor.Initializers {
				if p.Constructs(initializer).Is(base) && len(initializer.Args()) > 0 {
					found = append(found, flow.Eval(p, initializer.Args()[0], flow.Options{}).One())
				}
			}
		}
	}
	return found
}

// byteOrder returns "little" or "big" for one of LLVM's constants, and otherwise "".
func byteOrder(v *flow.Value) string {
	if v.Kind == flow.Symbol && !v.Object.IsOwn() && (v.Text == "little" || v.Text == "big") && v.Span().Valid() {
		return v.Text
	}
	return ""
}

// wordReaders gives the byte order of LLVM's functions that read a word.
var wordReaders = map[string]string{
	"read16le": "little", "read32le": "little", "read64le": "little", "read16be": "big", "read32be": "big", "read64be": "big",
}

// onlyCall returns the one call of some functions that a hook makes, or nil.
func onlyCall(program *cxx.Program, base, hook string, names ...string) *flow.Step {
	var steps []*flow.Step
	options := flow.Options{Enter: flow.GraphOf(program.Backend).Toward(names...)}
	for _, function := range hooks(program, base, hook) {
		steps = slices.AppendSeq(steps, flow.Walk(program, function, options).Calls(names...))
	}
	if len(steps) != 1 {
		return nil
	}
	return steps[0]
}

// checkEncoderOrder is for an encoder whose order is not that of the data. Some machines are so, and then applyFixup agrees with it.
func checkEncoderOrder(p *rules.Pass, write *flow.Step) {
	f, err := fixups.Of(p.Backend)
	if err != nil {
		return
	}
	sites, _ := sitesOf(p.Backend)
	name := byteOrder(write.Arg(2).One())
	for _, kind := range f.Kinds {
		if !slices.ContainsFunc(sites[kind], func(s site) bool { return s.isOnly && s.isRelative }) {
			continue
		}
		for _, backend := range f.Backends {
			written := writtenBits(f, backend, kind)
			fits := func(orders ...byteOrdering) bool {
				return slices.ContainsFunc(sites[kind], func(s site) bool { return s.holds(written, orders...) })
			}
			if fits(orderings...) && !fits(map[string]byteOrdering{"little": littleEndian, "big": bigEndian}[name]) {
				report(p, diag.Finding{
					Subject:     "encodeInstruction",
					Message:     "the encoder writes " + name + "-endian words, but the data layout and applyFixup have the other order",
					At:          diag.Label{Span: write.Node.Span},
					Consequence: "instructions would silently be stored backwards, and " + kind.Name + " would patch other bits",
					Help:        "use the data layout's byte order",
				})
			}
		}
	}
}

var wordBits = map[cppscan.Spelling]int{"uint8_t": 8, "uint16_t": 16, "uint32_t": 32}

// checkEncoderWidth is for an encodeInstruction that gives its buffer to nothing but one write<T>.
func checkEncoderWidth(p *rules.Pass, write *flow.Step) {
	types := write.Node.Child(0).Text.Args()
	if len(types) == 0 || wordBits[types[0]] == 0 || !isOnlyWrite(write) {
		return
	}
	targets, _ := isa.Of(p.Backend)
	if len(targets) != 1 || !encoding.Of(targets[0]).IsUsed() {
		return
	}
	for _, e := range encoding.Of(targets[0]).All {
		if bits := wordBits[types[0]]; e.StandsForItself() && 8*e.Size() > bits && e.Significant().Len() > bits &&
			targets[0].IsSelected(e.Instruction) {
			report(p, diag.Finding{
				Subject:     "encodeInstruction width",
				Message:     fmt.Sprintf("the encoder writes %d bits of each instruction, but %s has %d", bits, e.Name(), 8*e.Size()),
				At:          diag.Label{Span: write.Node.Span},
				Related:     []diag.Label{{Span: e.Where("Size"), Text: "its size"}},
				Consequence: "the upper bits of the instruction would silently be missing from the object",
				Help:        "write as many bytes as the instruction's Size",
			})
			return
		}
	}
}

// isOnlyWrite reports whether a call runs once, and each function on the way to it names the buffer just to hand it on.
func isOnlyWrite(write *flow.Step) bool {
	for step := write; step != nil; step = step.Frame.Call {
		if step.Node.EnclosingLoop() != nil {
			return false
		}
		i := slices.IndexFunc(step.Args, func(arg flow.Values) bool { return arg.One().Same(write.Arg(0).One()) })
		if len(step.Args) == 0 { // a lambda
			continue
		}
		buffer := step.Node.Child(i + 1)
		if i < 0 || buffer.Local == nil {
			return false
		}
		for name := range step.Frame.Program.Body(step.Frame.Function).OfKind(cppscan.Name) {
			if name != buffer && name.Local == buffer.Local {
				return false
			}
		}
	}
	return true
}

// checkDisassemblerOrder reports whether the disassembler reads its words with one call, whose order it then compares.
func checkDisassemblerOrder(p *rules.Pass, program *cxx.Program, write *flow.Step) bool {
	read := onlyCall(program, "MCDisassembler", "getInstruction", slices.Collect(maps.Keys(wordReaders))...)
	if read == nil {
		return false
	}
	if written, order := byteOrder(write.Arg(2).One()), wordReaders[read.Node.Ident()]; written != order {
		report(p, diag.Finding{
			Rung:        rules.Disassembles,
			Subject:     "getInstruction",
			Message:     fmt.Sprintf("the disassembler reads %s-endian words, but the encoder writes %s-endian ones", order, written),
			At:          diag.Label{Span: read.Node.Span},
			Related:     []diag.Label{{Span: write.Node.Span, Text: "the encoder"}},
			Consequence: "what the backend assembles would not disassemble",
			Help:        "use one byte order in both",
		})
	}
	return true
}
