package patterns

import (
	"slices"

	"backendlint/tdscan"
)

// maxAlternatives bounds the trees that the fragments of one pattern may multiply to.
const maxAlternatives = 1 << 14

// resultSDNodes are the nodes that a result may hold: they are operands, and are not selected.
var resultSDNodes = []string{
	"imm", "timm", "fpimm", "tglobaltlsaddr", "tconstpool", "tjumptable", "tframeindex", "texternalsym", "tblockaddress", "tglobaladdr",
	"bb", "vt", "mcsym",
}

// fragment is a PatFrags, expanded and typed as far as it can be by itself.
type fragment struct {
	params []string
	trees  []*Node
}

// trees returns the alternatives that a value expands to.
func (r *reader) trees(value tdscan.Value) []*Node {
	start := len(r.stack)
	r.expand(value, "")
	trees := r.list(len(r.stack) - start)
	copy(trees, r.stack[start:])
	r.stack = r.stack[:start]
	return trees
}

// expand pushes the alternatives of a value on the stack. After a fault there may be none.
func (r *reader) expand(value tdscan.Value, name string) {
	record, ownName, args := value.Split()
	if !args.OfDag() {
		r.expandLeaf(value, name)
		return
	}
	if record == nil {
		r.expandListCast(value, args)
		return
	}
	op := r.operator(record)
	if op.Kind == Type {
		r.expandCast(args, name, op)
		return
	}
	if ownName != "" {
		name = ownName
	}
	r.expandCall(op, name, args)
}

func (r *reader) expandLeaf(value tdscan.Value, name string) {
	leaf := Node{Name: name, isLeaf: true}
	if record, state := value.Def(); state == tdscan.Present {
		switch leaf.Operator = r.operator(record); {
		case leaf.Kind == SDNode || leaf.Kind == Fragment || leaf.name == "null_frag":
			r.expandCall(leaf.Operator, name, tdscan.Args{})
			return
		case leaf.isUnknown:
			r.giveUp()
		case leaf.Kind == RegisterClass && name == "" && !r.inResult && !r.inFragment && !record.IsA("RegClassByHwMode") &&
			!record.IsA("PointerLikeRegClass"):
			r.malformed(leaf.name, "Input "+leaf.name+" must be named!", "write "+leaf.name+":$name", "has the operand %s, which has no name",
				leaf.name)
		case leaf.Kind == Other || leaf.Kind == Instruction || leaf.Kind == Intrinsic || leaf.Kind == Transform:
			r.malformed(leaf.name, "Unknown node flavor used in pattern: "+leaf.name, "an operator needs parentheses: ("+leaf.name+")",
				"has %s as an operand, which is no register class, type or node", leaf.name)
		}
	} else if number, state := value.Int(); state == tdscan.Present {
		leaf.Operator, leaf.Value = r.literal, number
		if name != "" {
			r.malformed("$"+name, "Constant int or bit argument should not have a name!", "drop the name", "names the constant %d", number)
		}
	} else {
		leaf.Operator = r.lone
		r.checkLoneName(value, name)
	}
	r.stack = append(r.stack, r.copyOf(&leaf))
}

func (r *reader) expandCast(args tdscan.Args, name string, types ...*Operator) {
	switch {
	case args.Len() != 1:
		r.malformed(types[0].name, "Type cast only takes one operand!", "put the node in parentheses of its own",
			"casts %d operands to %s", args.Len(), types[0].name)
		return
	case name != "":
		r.malformed("$"+name, "cast should not have a name!", "move the name inside the cast", "gives a cast the name $%s", name)
	}
	start := len(r.stack)
	r.expand(args.At(0).Value, args.At(0).Name)
	for _, n := range r.stack[start:] {
		if n.resultCount() == 0 {
			r.malformed(types[0].name, "ValueType cast can only have one type!", "drop the cast", "casts %s, which has no result", n.name)
		}
		for i, t := range types[:min(len(types), n.resultCount())] {
			if t.isUnknown {
				r.giveUp()
			}
			r.narrow(n, i, slot{t.types, t})
		}
	}
}

// expandListCast reads `([i32, i1] node)`, which types several results.
func (r *reader) expandListCast(value tdscan.Value, args tdscan.Args) {
	records, _ := value.Operator().Defs()
	types := make([]*Operator, len(records))
	for i, record := range records {
		types[i] = r.operator(record)
	}
	if len(types) == 0 {
		if operator := value.Operator(); operator.State() == tdscan.Present {
			r.malformed(operator.String(), "Pattern has unexpected operator type!", "an operator is a record", "has the operator %s", operator)
		}
		r.giveUp()
		return
	}
	r.expandCast(args, "", types...)
}

func (r *reader) expandCall(op *Operator, name string, args tdscan.Args) {
	r.checkOperator(op, args.Len())
	var buffer [8]int
	bounds := append(buffer[:0], len(r.stack))
	for i := range args.Len() {
		arg := args.At(i)
		r.expand(arg.Value, arg.Name)
		if last := len(r.stack) - 1; last >= bounds[i] && r.stack[last].resultCount() == 0 && !r.inResult && !r.inFragment && op.Kind != set {
			void := r.stack[last].name
			r.malformed(void, "Cannot have void nodes inside of patterns!", "only a node with a result can be an operand",
				"uses %s, which has no result, as an operand", void)
		}
		bounds = append(bounds, len(r.stack))
	}
	if op.Kind != Fragment {
		r.combine(&Node{Operator: op, Name: name}, bounds)
		return
	}
	end := len(r.stack)
	if op.fragment != nil && len(op.fragment.params) == args.Len() {
		call := fragmentCall{op.fragment, bounds, 0}
		for _, tree := range op.fragment.trees {
			start := len(r.stack)
			r.instantiate(tree, &call)
			for i, root := range r.stack[start:] {
				if tree.Kind == Untyped { // the fragment is its operand, which must keep its own name
					root = r.copyOf(root)
					r.stack[start+i] = root
				}
				root.Name = name
			}
		}
	}
	r.stack = slices.Delete(r.stack, bounds[0], end)
}

func (r *reader) checkOperator(op *Operator, given int) {
	isSourceOnly := op.Kind == Intrinsic || op.Kind == SDNode && r.inResult && !slices.Contains(resultSDNodes, op.name)
	switch {
	case op.name == "null_frag":
		r.isDisabled = true
	case op.isUnknown || !op.isRead:
		r.giveUp()
	case op.Kind == Other || op.Kind > Fragment && op.Kind != set:
		r.malformed(op.name, "Unrecognized node '"+op.name+"'!", "an operator is a node, a fragment, an instruction or a type",
			"uses %s as an operator", op.name)
	case r.inResult && isSourceOnly:
		r.malformed(op.name, "Cannot use '"+op.name+"' in an output pattern!", "a result is built of instructions",
			"has the node %s in its result", op.name)
	case !r.inResult && (op.Kind == Instruction || op.Kind == Transform):
		r.malformed(op.name, "Cannot use '"+op.name+"' in an input pattern!",
			"a source is built of nodes; instructions and transforms go in the result",
			"has %s in its source", op.name)
	case op.name == "set" && given == 0:
		r.malformed(op.name, "set requires operands!", "write (set CLASS:$dst, …)", "has a `set` of nothing")
	case op.operands >= 0 && op.operands != given:
		r.wrongCount(op, given, op.operands)
	}
}

// combine replaces the alternatives of each operand, which lie on the stack between the bounds,
// with a copy of n for each combination of them.
func (r *reader) combine(n *Node, bounds []int) {
	operands, combinations := len(bounds)-1, 1
	for i := range operands {
		if combinations *= bounds[i+1] - bounds[i]; combinations > maxAlternatives {
			r.giveUp()
			combinations = 0
		}
	}
	end := len(r.stack)
	for choice := range combinations {
		fresh := r.copyOf(n)
		fresh.Children = r.list(operands)
		for i := operands - 1; i >= 0; i-- {
			count := bounds[i+1] - bounds[i]
			fresh.Children[i] = r.stack[bounds[i]+choice%count]
			choice /= count
		}
		r.stack = append(r.stack, fresh)
	}
	r.stack = append(r.stack[:bounds[0]], r.stack[end:]...)
}

// fragmentCall is one use of a fragment. Its arguments lie on the stack between the bounds.
type fragmentCall struct {
	*fragment
	bounds []int
	used   uint64 // a bit for each parameter that has been put in a tree
}

// instantiate pushes copies of a fragment's tree, with the arguments in place of the parameters.
func (r *reader) instantiate(n *Node, call *fragmentCall) {
	if i := slices.Index(call.params, n.Name); n.Kind == Untyped && i >= 0 {
		for at := call.bounds[i]; at < call.bounds[i+1]; at++ {
			argument := r.stack[at]
			if call.used&(1<<i) != 0 {
				argument = r.copyAboveLeaves(argument)
			}
			r.stack = append(r.stack, argument)
		}
		call.used |= 1 << i
		return
	}
	var buffer [8]int
	bounds := append(buffer[:0], len(r.stack))
	for _, child := range n.Children {
		r.instantiate(child, call)
		bounds = append(bounds, len(r.stack))
	}
	r.combine(n, bounds)
}

// copyAboveLeaves lets each use of an argument have types of its own. Leaves are shared, as in llvm-tblgen.
func (r *reader) copyAboveLeaves(n *Node) *Node {
	if len(n.Children) == 0 && n.extras == nil {
		return n
	}
	return r.copyTree(n, r.copyAboveLeaves)
}

func (r *reader) copyWhole(n *Node) *Node { return r.copyTree(n, r.copyWhole) }

func (r *reader) copyTree(n *Node, copyChild func(*Node) *Node) *Node {
	fresh := r.copyOf(n)
	fresh.Children = r.list(len(n.Children))
	for i, child := range n.Children {
		fresh.Children[i] = copyChild(child)
	}
	return fresh
}

// readFragment sets the pattern at hand aside. A fragment's mistake is its own, and makes it unknown to its users.
func (r *reader) readFragment(op *Operator) {
	outer := r.state
	r.state = state{record: op.Record, field: "Fragments", inFragment: true, inResult: op.Record.IsA("OutPatFrag")}
	defer func() {
		if op.isUnknown = r.stopped(); r.fault != nil {
			r.faults = append(r.faults, r.fault)
		}
		r.state = outer
	}()
	alternatives, known := op.Record.List(r.field)
	if known == tdscan.Absent {
		r.field = "Fragment"
		alternatives, known = []tdscan.Value{op.Record.Field(r.field)}, tdscan.Present
	}
	params, paramsKnown := op.Record.Dag("Operands")
	if op.isUnknown || known != tdscan.Present || paramsKnown != tdscan.Present {
		r.giveUp()
		return
	}
	f := &fragment{}
	for _, param := range params.Args {
		f.params = append(f.params, param.Name)
	}
	for _, alternative := range alternatives {
		f.trees = append(f.trees, r.trees(alternative)...)
	}
	if r.isDisabled {
		r.giveUp()
	}
	r.checkParams(f)
	r.checkOperandList(params, alternatives)
	r.markRoots(op, f.trees)
	op.fragment, op.operands = f, len(f.params)
	if r.stopped() {
		return
	}
	// A contradiction is a mistake only where the fragment is used, and will show there again.
	typed := make([]*Node, len(f.trees))
	for i, tree := range f.trees {
		typed[i] = r.copyWhole(tree)
	}
	if r.infer(typed, nil); r.fault == nil {
		f.trees = typed
	} else if r.fault.Kind == WrongType {
		r.fault = nil
	}
}

func (r *reader) checkParams(f *fragment) {
	if r.stopped() || len(f.trees) == 0 {
		return
	}
	for _, tree := range f.trees {
		if n := tree.Find(func(n *Node) bool {
			return (n.Operator == r.lone || n.name == "node") && n.Name != "" && !slices.Contains(f.params, n.Name)
		}); n != nil {
			r.refuse(Fault{
				Kind: WrongName, Word: "$" + n.Name, Message: "names $" + n.Name + ", which is none of its operands", Help: "add it to (ops)",
				Tblgen: "Operands list does not contain an entry for operand '" + n.Name + "'!",
			})
		}
	}
}

// markRoots attaches a fragment's own check and transform to its trees.
func (r *reader) markRoots(op *Operator, roots []*Node) {
	record, transform := op.Record, (*Operator)(nil)
	if xform, _ := record.Def("OperandTransform"); xform != nil && text(xform, "XFormFunction") != "" {
		transform = r.operator(xform)
	}
	checks := text(record, "PredicateCode") != "" || text(record, "ImmediateCode") != "" ||
		slices.ContainsFunc([]string{"IsLoad", "IsStore", "IsAtomic", "HasNoUse", "HasOneUse"}, func(flag string) bool {
			isSet, _ := record.Bool(flag)
			return isSet
		})
	for _, root := range roots {
		if checks {
			root.edit().checks = append(slices.Clip(root.Checks()), op)
		}
		if transform != nil {
			root.edit().transform = transform
		}
	}
}

func text(record *tdscan.Record, field string) string {
	value, _ := record.Text(field)
	return value
}
