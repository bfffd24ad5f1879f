package machine

import (
	"fmt"
	"slices"

	"backendlint/internal/diag"
	"backendlint/model/machine"
	"backendlint/model/patterns"
	"backendlint/model/td"
	"backendlint/rules"
)

var misreadOperand = &rules.Rule{
	ID:    "misread-operand",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "C++ reads an operand that the instruction does not have, or as another kind",
		Finds: "A `getOperand(N)` past the end, or followed by `getReg`, `getImm` or `getMBB` where the record has another kind, in code " +
			"that has tested the opcode. An operand that is first asked for its kind is left alone. It is a note for an " +
			"instruction that no pattern and no `BuildMI` makes.",
		Stage:       rules.CodeGen,
		Consequence: "An assertion fails. Without assertions, llc takes a register's number for a constant, or reads past the operands.",
		Says: []string{
			"Wrong MachineOperand accessor", "getOperand() out of range!", "This is not a register operand!", "This is not an immediate",
		},
		Cure:    "Count the operands of `(outs)` first, then those of `(ins)`, with one for each part of a complex operand.",
		Example: rules.Example{File: "MyISAExpandPseudo.cpp", Bad: "MI.getOperand(0).getImm()", Good: "MI.getOperand(1).getImm()"},
	},
	Run: onInstructions(func(p *rules.Pass, all *machine.Instructions) error {
		for _, read := range all.Reads {
			isRight := func(desc *machine.Desc) bool { return !isMisread(all, read, desc) }
			wrong := slices.DeleteFunc(slices.Clone(read.Descs), isRight)
			if len(wrong) == 0 || !read.IsSure && (len(wrong) < len(read.Descs) || read.Frame.Call != nil) {
				continue
			}
			desc, at := wrong[0], read.Operand.Node.Child(1).Span
			problem := fmt.Sprintf("which has only %d", len(desc.Operands))
			if read.Index < len(desc.Operands) {
				info := desc.Operands[read.Index]
				problem = fmt.Sprintf("which is the %s $%s, as %s", info.Kind, info.Name, withArticle(read.Kind))
			}
			function := functionAt(all.Program, at)
			report(p, diag.Finding{
				Level:       levelOfRead(all, read, wrong),
				Subject:     fmt.Sprintf("%s %d in %s", read.Node.Ident(), read.Index, function),
				Message:     fmt.Sprintf("%s reads operand %d of %s, %s", function, read.Index, desc.Name(), problem),
				At:          diag.Label{Span: at},
				Related:     recordLabel(desc),
				Consequence: "an assertion would fail; without assertions, llc would go on with a meaningless value",
				Help:        "count from 0, the results first",
			})
		}
		return nil
	}),
}

// levelOfRead is a note if nothing makes any of the instructions.
func levelOfRead(all *machine.Instructions, read *machine.Read, descs []*machine.Desc) diag.Level {
	origins, err := originsOf(all.Program.Backend)
	if err != nil || read.Operand.Calls("MCInst::getOperand") || slices.ContainsFunc(descs, func(desc *machine.Desc) bool {
		return !desc.InUser() || len(all.BuildsOf(desc.Record)) > 0 ||
			slices.ContainsFunc(origins, func(o origin) bool { return o.Record == desc.Record })
	}) {
		return diag.Warning
	}
	return diag.Note
}

func recordLabel(desc *machine.Desc) []diag.Label {
	if !desc.InUser() {
		return nil
	}
	return []diag.Label{{Span: desc.Span(), Text: "has " + desc.String()}}
}

func isMisread(all *machine.Instructions, read *machine.Read, desc *machine.Desc) bool {
	// Where C++ builds it as it is read, the two agree, and wrong-instruction-operands speaks of the record.
	for _, b := range all.BuildsOf(desc.Record) {
		if slices.ContainsFunc(b.Lists, func(list machine.OperandList) bool {
			given := b.Given(list, read.Index)
			return given != nil && given.Kind == read.Kind ||
				read.Index >= len(desc.Operands) && (given != nil || list.IsOpen || len(list.Implicit) > 0)
		}) {
			return false
		}
	}
	// The parser may give an MCInst any operands for one that the backend prints by hand.
	if read.Operand.Calls("MCInst::getOperand") && slices.ContainsFunc(desc.Operands[:min(read.Index+1, len(desc.Operands))],
		func(info machine.OperandInfo) bool {
			return info.Kind != machine.Register && desc.ISA.TypeOf(info.Whole).HasPrinter
		}) {
		return false
	}
	if read.Index >= len(desc.Operands) {
		implicit := len(desc.Implicit("Defs")) + len(desc.Implicit("Uses"))
		mayHaveMore := desc.IsVariadic() || desc.Is("isCall") || desc.Is("isReturn") || desc.Is("hasPostISelHook")
		return !mayHaveMore && (read.Kind != machine.Register || read.Index >= len(desc.Operands)+implicit)
	}
	switch info := desc.Operands[read.Index]; info.Kind {
	case machine.Register:
		if hasBaseElsewhere(read, desc) {
			return false
		}
		return (read.Kind == machine.Immediate || read.Kind == machine.Block) &&
			(info.IsDef || !isReplaced(desc.Instruction) || getsOnlyRegisters(desc, info))
	case machine.Immediate, machine.Block:
		return read.Kind == machine.Register && !info.IsDef
	}
	return false
}

// hasBaseElsewhere reports whether the code has found a frame index in a part of the same operand that is declared no register.
// The parts are then filled in another order than the record's.
func hasBaseElsewhere(read *machine.Read, desc *machine.Desc) bool {
	for inner := range read.When.All() {
		if truth, ok := inner.Truth(); !ok || !truth || !inner.Subject.IsResultOf("isFI") {
			continue
		}
		i, ok := operandIndex(inner.Subject.From)
		if ok && int(i) < len(desc.Operands) && desc.Operands[i].Index == desc.Operands[read.Index].Index &&
			desc.Operands[i].Kind != machine.Register {
			return true
		}
	}
	return false
}

// getsOnlyRegisters reports whether no pattern puts a constant where a pseudo's record has a register.
func getsOnlyRegisters(desc *machine.Desc, info machine.OperandInfo) bool {
	only := true
	for _, pattern := range patterns.Of(desc.ISA.Backend, desc.ISA.Root).All {
		if !pattern.IsSound || pattern.Instruction() != desc.Record {
			continue
		}
		pattern.Result.Arguments(func(child *patterns.Node, operand td.Operand, _ int) {
			if operand.Name == info.Whole.Name {
				leaf := pattern.Sources[0].Named(child.Name)
				only = only && child.Name != "" && leaf != nil && leaf.IsLeaf() && leaf.Kind != patterns.Untyped && child.Transform() == nil &&
					leaf.Transform() == nil
			}
		})
	}
	return only && !desc.IsVariadic()
}
