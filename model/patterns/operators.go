package patterns

import (
	"slices"

	"backendlint/model/td"
	"backendlint/tdscan"
)

// kindsByClass is in the order in which llvm-tblgen asks, since a record may be of several.
var kindsByClass = []struct {
	class string
	kind  Kind
}{
	{"SDNode", SDNode}, {"PatFrags", Fragment}, {"PatFrag", Fragment}, {"Instruction", Instruction}, {"Intrinsic", Intrinsic},
	{"SDNodeXForm", Transform}, {"RegisterOperand", RegisterClass}, {"RegisterClass", RegisterClass}, {"RegClassByHwMode", RegisterClass},
	{"Register", Register}, {"SubRegIndex", SubRegIndex}, {"ValueType", Type}, {"CondCode", CondCode}, {"ComplexPattern", ComplexPattern},
	{"PointerLikeRegClass", RegisterClass}, {"Operand", Operand},
}

var untypedLeaves = []string{"node", "srcvalue", "zero_reg", "immAllOnesV", "immAllZerosV", "undef_tied_input"}

// constraint is an SDTypeConstraint. Operands are numbered after the results.
type constraint struct {
	relation       relation
	operand, other int // other is negative if there is none
	types          *TypeSet
	demand         string
}

// operator reads a record the first time that a pattern has it.
func (r *reader) operator(record *tdscan.Record) *Operator {
	if op := r.operators[record]; op != nil {
		return op
	}
	op := &Operator{Record: record, name: record.Name(), Parts: 1, results: 1, operands: -1, isUnknown: record.Unknown() != ""}
	r.operators[record] = op
	for _, entry := range kindsByClass {
		if record.IsA(entry.class) {
			op.Kind = entry.kind
			break
		}
	}
	switch op.Kind {
	case SDNode:
		r.readSDNode(op)
	case Intrinsic:
		r.readIntrinsic(op)
	case Instruction:
		r.readInstruction(op)
	case Fragment:
		r.readFragment(op)
	case Transform:
		op.operands = 1
	case Other:
		if slices.Contains(untypedLeaves, op.name) {
			op.Kind = Untyped
		} else if op.name == "set" || op.name == "implicit" {
			op.Kind, op.results = set, 0
		}
	default:
		r.readLeaf(op)
	}
	op.isRead = true
	return op
}

func (r *reader) readLeaf(op *Operator) {
	switch op.Kind {
	case Register:
		op.types = r.typesOfRegister(op)
		return
	case SubRegIndex:
		op.types = r.named("i32")
	case CondCode:
		op.types = r.named("OtherVT")
	case Type:
		op.types = r.ofType(op.Record)
	case ComplexPattern:
		valueType, _ := op.Record.Def("Ty")
		parts, _ := op.Record.Int("NumOperands")
		op.types, op.Parts, op.effects = r.ofType(valueType), int(parts), effectsOfProperties(op.Record)
	default:
		op.types, op.Parts = r.typesOfOperand(op.Record), max(1, len(td.Operand{Type: op.Record}.Parts()))
		op.isClassID = op.Record.IsA("RegisterClass")
	}
	op.isUnknown = op.isUnknown || op.types == nil
}

// typesOfOperand returns what an instruction's operand of this class takes, or nil for anything.
func (r *reader) typesOfOperand(class *tdscan.Record) *TypeSet {
	switch {
	case class.IsA("Operand"):
		valueType, _ := class.Def("Type")
		return r.ofType(valueType)
	case class.IsA("RegisterOperand"):
		class, _ = class.Def("RegClass")
		return r.typesOfOperand(class)
	case class.IsA("RegisterClass"), class.IsA("RegClassByHwMode"):
		return r.ofClass(class)
	case class.IsA("PointerLikeRegClass"):
		return r.pointers
	}
	return nil
}

// typesOfRegister joins the types of the classes that hold a register. It is nil if there is none.
func (r *reader) typesOfRegister(register *Operator) *TypeSet {
	if r.classMembers == nil {
		r.classMembers = map[*tdscan.Record][]string{}
		for _, class := range r.root.RegisterClasses() {
			members, err := r.root.Members(class)
			r.classMembers[class], r.lacksMembers = members, r.lacksMembers || err != nil
		}
	}
	var sets []*TypeSet
	for class, members := range r.classMembers {
		if types := r.ofClass(class); !slices.Contains(sets, types) && slices.Contains(members, register.name) {
			sets = append(sets, types)
		}
	}
	if register.isUnknown = register.isUnknown || r.lacksMembers; len(sets) == 0 {
		return nil
	}
	return r.union(sets...)
}

func (r *reader) readSDNode(op *Operator) {
	op.Opcode, _ = op.Record.Text("Opcode")
	op.effects, op.commutes = effectsOfProperties(op.Record), HasProperty(op.Record, "SDNPCommutative")
	profile, _ := op.Record.Def("TypeProfile")
	results, resultsState := profile.Int("NumResults")
	operands, operandsState := profile.Int("NumOperands")
	constraints, state := profile.Defs("Constraints")
	op.results, op.operands = int(results), int(operands)
	if resultsState != tdscan.Present || operandsState != tdscan.Present || state != tdscan.Present || results < 0 || results > maxResults {
		op.isUnknown, op.results = true, 0
	}
	for _, record := range constraints {
		c, known := r.readConstraint(record)
		op.constraints, op.isUnknown = append(op.constraints, c), op.isUnknown || !known
	}
}

// maxResults is far more than any node has.
const maxResults = 1 << 10

func (r *reader) readConstraint(record *tdscan.Record) (constraint, bool) {
	for _, entry := range constraintClasses {
		if !record.IsA(entry.class) {
			continue
		}
		operand, state := record.Int("OperandNum")
		c := constraint{relation: entry.relation, operand: int(operand), other: -1, demand: entry.demand}
		if entry.other != "" {
			other, otherState := record.Int(entry.other)
			c.other = int(other)
			return c, state == tdscan.Present && otherState == tdscan.Present && min(operand, other) >= 0
		}
		if valueType, state := record.Def("VT"); state != tdscan.Absent {
			if c.types = r.ofType(valueType); c.types == nil {
				return c, false
			}
		} else if c.relation == isType {
			c.types = r.pointers
		}
		return c, state == tdscan.Present && operand >= 0
	}
	return constraint{}, false
}

// readIntrinsic turns a signature into constraints. An LLVMMatchType stands for the whole family
// of the overloaded type that it names: llvm-tblgen does not tie the two.
func (r *reader) readIntrinsic(op *Operator) {
	results, resultsState := op.Record.Defs("RetTypes")
	params, paramsState := op.Record.Defs("ParamTypes")
	op.results, op.operands = len(results), len(params)
	op.isUnknown = op.isUnknown || resultsState != tdscan.Present || paramsState != tdscan.Present
	signature := slices.Concat(results, params)
	valueTypes := make([]*tdscan.Record, len(signature))
	var overloaded []*tdscan.Record
	for i, t := range signature {
		if valueTypes[i], _ = t.Def("VT"); valueTypes[i] != nil &&
			(overloads[valueTypes[i].Name()] != nil || isAnyPointer(valueTypes[i].Name())) {
			overloaded = append(overloaded, valueTypes[i])
		}
	}
	for i, t := range signature {
		if t.IsA("LLVMMatchType") || t.IsA("LLVMDependentType") {
			number, state := t.Int("Number")
			if state == tdscan.Absent {
				number, _ = t.Int("OverloadIndex")
			}
			if valueTypes[i] = nil; 0 <= number && int(number) < len(overloaded) {
				valueTypes[i] = overloaded[number]
			}
		}
		types := r.ofType(valueTypes[i])
		op.constraints = append(op.constraints, constraint{relation: isType, operand: i, other: -1, types: types})
		op.isUnknown = op.isUnknown || types == nil
	}
	op.effects, op.commutes = effectsOfIntrinsic(op.Record), hasIn(op.Record, "IntrProperties", "Commutative")
}

// HasProperty reports whether a node is known to have a property, such as "SDNPHasChain".
func HasProperty(node *tdscan.Record, property string) bool {
	return hasIn(node, "Properties", property)
}

func hasIn(record *tdscan.Record, field string, names ...string) bool {
	list, _ := record.Defs(field)
	return slices.ContainsFunc(list, func(element *tdscan.Record) bool { return slices.Contains(names, element.Name()) })
}
