package patterns

import (
	"slices"

	"backendlint/model/td"
	"backendlint/tdscan"
)

// instruction is how an instruction takes part in a result.
type instruction struct {
	operands []machineOperand
	// outputs counts the operands that a result does not list.
	outputs int
	// required counts the operands up to the last that has no default. Those after it may be given.
	required   int
	implicit   slot // the first register of Defs, if it has one type
	isVariadic bool
}

type machineOperand struct {
	td.Operand
	demand     slot
	parts      []slot
	hasDefault bool
}

func (r *reader) readInstruction(op *Operator) {
	source := r.root.Instruction(op.Record)
	if source == nil {
		source = &td.Instruction{Record: op.Record}
	}
	operands, known := source.Operands()
	inst := &instruction{operands: make([]machineOperand, len(operands)), isVariadic: source.IsVariadic()}
	op.instruction, op.results, op.isUnknown = inst, 0, op.isUnknown || !known
	for i, operand := range operands {
		class := r.operandClass(operand.Type)
		inst.operands[i] = class.machineOperand
		inst.operands[i].Operand, op.isUnknown = operand, op.isUnknown || !class.isValid
		// Malformed operand lists are a mistake of their own.
		if operand.Name == "" || slices.ContainsFunc(operands[:i], func(o td.Operand) bool { return o.Name == operand.Name }) {
			op.isUnknown = true
		}
		if operand.IsOut {
			inst.outputs++
			if !class.hasDefault {
				op.results++
			}
		}
	}
	if destinations, ok := countDestinations(op.Record); ok {
		inst.outputs = min(destinations, len(operands))
	}
	for inst.required = len(operands); inst.required > inst.outputs && inst.operands[inst.required-1].hasDefault; {
		inst.required--
	}
	defs, state := op.Record.Defs("Defs")
	if op.isUnknown = op.isUnknown || state == tdscan.NotKnown; len(defs) > 0 {
		register := r.operator(defs[0])
		if op.isUnknown = op.isUnknown || register.isUnknown; register.types != nil && register.types == r.uniform(register.types.Types()) &&
			!register.types.isAmbiguous {
			inst.implicit = slot{register.types, register}
			op.results++
		}
	}
}

type operandClass struct {
	machineOperand
	isValid bool
}

func (r *reader) operandClass(record *tdscan.Record) *operandClass {
	if class := r.operandClasses[record]; class != nil {
		return class
	}
	class := &operandClass{}
	r.operandClasses[record] = class
	if record == nil {
		return class
	}
	// The class may be a fragment too, which must not be read for this.
	class.demand = slot{r.typesOfOperand(record), &Operator{Record: record, name: record.Name()}}
	class.isValid = class.demand.types != nil || record.IsA("unknown_class") || record.Name() == "unknown"
	if defaults, _ := record.Dag("DefaultOps"); record.IsA("OperandWithDefaultOps") {
		class.hasDefault = len(defaults.Args) > 0
	}
	for _, part := range (td.Operand{Type: record}).Parts() {
		partClass, _ := part.Def()
		class.parts = append(class.parts, r.operandClass(partClass).demand)
	}
	return class
}

// countDestinations counts the named operands that an instruction's own pattern sets, if it has one.
func countDestinations(inst *tdscan.Record) (int, bool) {
	trees, _ := inst.List("Pattern")
	if len(trees) == 0 || slices.ContainsFunc(trees, hasNullFrag) {
		return 0, false
	}
	count := 0
	for _, tree := range trees {
		if op, _, args := outermost(tree).Split(); op != nil && op.Name() == "set" {
			for i := range args.Len() - 1 {
				if record, _ := args.At(i).Def(); !record.IsA("Register") {
					count++
				}
			}
		}
	}
	return count, true
}

// outermost looks through the fragments at the top of a tree, which may hold its `set`.
func outermost(tree tdscan.Value) tdscan.Value {
	for seen := map[*tdscan.Record]bool{}; ; {
		op, _, _ := tree.Split()
		if seen[op] || !op.IsA("PatFrags") && !op.IsA("PatFrag") {
			return tree
		}
		seen[op] = true
		if alternatives, state := op.List("Fragments"); state == tdscan.Absent {
			tree = op.Field("Fragment")
		} else if len(alternatives) > 0 {
			tree = alternatives[0]
		}
	}
}

func hasNullFrag(value tdscan.Value) bool {
	record, _, args := value.Split()
	if !args.OfDag() {
		record, _ = value.Def()
	}
	for i := range args.Len() {
		if hasNullFrag(args.At(i).Value) {
			return true
		}
	}
	return record != nil && record.Name() == "null_frag"
}

func (r *reader) applyInstruction(n *Node) {
	inst, typed := n.instruction, 0
	for ; typed < min(inst.outputs, n.results) && inst.operands[typed].IsOut; typed++ {
		r.narrow(n, typed, inst.operands[typed].demand)
	}
	if typed < n.results {
		r.narrow(n, typed, inst.implicit)
	}
	taken := n.bind(func(child *Node, operand *machineOperand, part int) {
		if part < 0 {
			r.narrow(child, 0, operand.demand)
		} else {
			r.narrow(child, 0, operand.parts[part])
		}
	})
	switch {
	case taken > len(n.Children) || taken < len(n.Children) && !inst.isVariadic:
		r.wrongCount(n.Operator, len(n.Children), taken)
	case n.name == "INSERT_SUBREG":
		r.unify(n, 0, n.Children[0], 0)
	case n.name == "REG_SEQUENCE" && (len(n.Children) < 3 || len(n.Children)%2 == 0):
		r.malformed(n.name, "REG_SEQUENCE requires", "give it a register class, then pairs of a value and a sub-register index",
			"gives REG_SEQUENCE %d operands", len(n.Children))
	}
}

// bind pairs the children of an instruction with its operands, and returns how many it takes.
// A complex operand takes one child for each part, unless one child gives them all: then part is -1.
func (n *Node) bind(visit func(child *Node, operand *machineOperand, part int)) int {
	taken := 0
	for i := n.instruction.outputs; i < len(n.instruction.operands); i++ {
		operand := &n.instruction.operands[i]
		switch {
		case operand.hasDefault && (i < n.instruction.required || taken >= len(n.Children)):
		case taken >= len(n.Children):
			taken++
		case n.Children[taken].Parts >= len(operand.parts):
			visit(n.Children[taken], operand, -1)
			taken++
		default:
			for part := range operand.parts {
				if taken < len(n.Children) {
					visit(n.Children[taken], operand, part)
				}
				taken++
			}
		}
	}
	return taken
}

// Arguments calls visit with each child of an instruction in a result, and the operand that it is given to.
// part is the index in the operand's MIOperandInfo, or -1 if the child gives the whole operand.
func (n *Node) Arguments(visit func(child *Node, operand td.Operand, part int)) {
	if n.Kind == Instruction && !n.isLeaf {
		n.bind(func(child *Node, operand *machineOperand, part int) { visit(child, operand.Operand, part) })
	}
}

// readOwnPattern turns the Pattern field of an instruction into a source and a result.
func (r *reader) readOwnPattern(p *Pattern, values []tdscan.Value) {
	var inputs, outputs []*Node
	for i, value := range values {
		trees := r.trees(value)
		for j, tree := range trees {
			if tree.resultCount() > 0 {
				r.malformed(tree.name, "Top-level forms in instruction pattern should have void types", "write (set CLASS:$dst, …) around it",
					"computes a value and sets nothing")
			}
			if tree.Kind == set && len(tree.Children) > 0 {
				last := len(tree.Children) - 1
				if j == 0 {
					outputs = append(outputs, tree.Children[:last]...)
				}
				trees[j] = tree.Children[last]
			}
		}
		if inputs = namedNodes(inputs, trees); i == 0 {
			p.Sources = trees
		}
	}
	op := r.operator(p.Record)
	if op.isUnknown || len(p.Sources) > 0 && p.Sources[0].Kind == set {
		r.giveUp()
	}
	if r.stopped() || len(p.Sources) == 0 {
		return
	}
	p.Result = r.copyOf(&Node{Operator: op})
	r.bindOutputs(p.Result, outputs)
	r.bindInputs(p.Result, inputs)
}

func (r *reader) bindOutputs(result *Node, outputs []*Node) {
	for _, n := range outputs {
		if n.Kind != Register && (n.Kind != RegisterClass && n.Kind != Type || n.Name == "") {
			r.malformed(wordOf(n), "set destination should be a register!", "set a register class or a type, with the name of an output",
				"sets %s", n)
		}
	}
	outputs = slices.DeleteFunc(outputs, func(n *Node) bool { return n.Kind == Register })
	operands := result.instruction.operands
	for at, n := range outputs {
		if indexOfName(outputs, n.Name) < at {
			r.wrongName(n.Name, "sets $… twice", "cannot set '…' multiple times", "set each output once", nil)
		}
		switch i := slices.IndexFunc(operands, func(o machineOperand) bool { return o.Name == n.Name }); {
		case i < 0:
			var spare []string
			for _, o := range operands {
				if o.IsOut && indexOfName(outputs, o.Name) < 0 {
					spare = append(spare, o.Name)
				}
			}
			r.wrongName(n.Name, "names $…, which is none of its operands", "Operand does not exist in operand list!", "add it to (outs) or (ins)",
				spare)
		case i >= len(outputs) && !operands[i].IsOut:
			r.wrongName(n.Name, "sets $…, which is an input", "Operand does not exist in operand list!", "set the operands of (outs)", nil)
		case i >= len(outputs):
			r.wrongName(n.Name, "sets $…, but not the outputs before it", "Operand does not exist in operand list!",
				"list first the outputs that it sets", nil)
		default:
			r.checkClass(n, &operands[i], "Operand $… class mismatch!")
			if r.applyLeaf(n); i < result.results {
				*result.slot(i) = n.first
			}
		}
	}
}

func (r *reader) bindInputs(result *Node, inputs []*Node) {
	operands := result.instruction.operands[result.instruction.outputs:]
	var unused []string
	for i := range operands {
		j := indexOfName(inputs, operands[i].Name)
		switch {
		case j >= 0:
			r.checkClass(inputs[j], &operands[i], "Operand $…'s register class disagrees between the operand and pattern")
			result.Children = append(result.Children, r.operandFrom(inputs[j]))
		case !operands[i].hasDefault:
			unused = append(unused, operands[i].Name)
		}
	}
	for _, n := range inputs {
		if n.name != "srcvalue" && !slices.ContainsFunc(operands, func(o machineOperand) bool { return o.Name == n.Name }) {
			r.wrongName(n.Name, "names $…, which is none of its operands", "Input operand $… occurs in pattern but not in operands list!",
				"add it to (outs) or (ins)", unused)
		}
	}
	if len(unused) > 0 {
		r.wrongName(unused[0], "leaves out its operand $…", "Operand $… does not appear in the instruction pattern",
			"use $… in the pattern, or select the instruction with a Pat", nil)
	}
}

// operandFrom makes an operand of the result from the node of the source that has its name.
func (r *reader) operandFrom(input *Node) *Node {
	operand := r.copyWhole(input)
	transform := operand.Transform()
	if transform == nil {
		return operand
	}
	operand.edit().transform = nil
	return r.copyOf(&Node{Operator: transform, Children: []*Node{operand}})
}

func (r *reader) checkClass(n *Node, operand *machineOperand, tblgen string) {
	if n.isLeaf && n.Record != nil && n.Record != operand.Type && n.Kind != Type && !n.Record.IsA("ComplexPattern") {
		r.wrongName(n.Name, "gives $… the class "+nameOf(n.Operator)+", but the operand has "+nameOf(operand.demand.why), tblgen,
			"use one class in both places", nil)
	}
}
