package machine

import (
	"fmt"
	"slices"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/model/cxx"
	"backendlint/model/flow"
	"backendlint/rules"
)

var wrongNodeValue = &rules.Rule{
	ID:    "wrong-node-value",
	Level: diag.Warning,
	Rung:  rules.Selects,
	Doc: rules.Doc{
		Summary: "Lowering takes a chain, glue and a value for each other",
		Finds: "In a function that creates copies of registers, loads, stores or call sequences: a `getValue(N)` of a result that the " +
			"node does not have; a chain, glue or a value where another of the three belongs, in `InVals` and in the result of a call's " +
			"lowering too; arithmetic on a value of another type; and glue that is handed on after a node has used it up.",
		Stage:       rules.CodeGen,
		Consequence: "An assertion fails. Without assertions llc crashes in the scheduler, or reorders and drops code.",
		Says: []string{
			"Invalid result number for the given node!", "Invalid chain type", "Binary operator types must match!",
			"didn't return a valid chain!", "emitted a value with the wrong type!", "Node already inserted!",
		},
		Cure: "A node's results are its values, then its chain, then its glue. `getCopyFromReg` has all three, and `getCopyToReg` the " +
			"last two; both have glue only if they are given some.",
		Example: rules.Example{File: loweringFile, Bad: "Glue = Result.getValue(1);", Good: "Glue = Result.getValue(2);"},
	},
	Run: func(p *rules.Pass) error {
		program, isChecked := cxx.Of(p.Backend), map[*cppscan.Decl]bool{}
		for name, maker := range nodeMakers {
			if maker.operands != nil {
				for _, call := range program.CallsOf("SelectionDAG::" + name) {
					isChecked[call.Tree.Decl] = true
				}
			}
		}
		for _, name := range callingHooks {
			for _, hook := range program.Definitions(name) {
				isChecked[hook.Decl] = true
			}
		}
		for _, mistakes := range cxx.EachFile(program, func(file *cppscan.File) []diag.Finding {
			var mistakes []diag.Finding
			for _, decl := range file.Decls {
				if isChecked[decl] && decl.Function() != nil {
					mistakes = append(mistakes, checkValues(program, decl.Function(), isChecked)...)
				}
			}
			return mistakes
		}) {
			for _, mistake := range mistakes {
				report(p, mistake)
			}
		}
		return nil
	},
}

// valueType is the name of an MVT, or one of the two that stand for what is known less well.
type valueType string

const (
	unknownType valueType = ""
	chainType   valueType = "Other"
	glueType    valueType = "Glue"
	dataType    valueType = "data" // any but a chain or glue
)

// role returns chainType, glueType, dataType or unknownType.
func (t valueType) role() valueType {
	if t == unknownType || t == chainType || t == glueType {
		return t
	}
	return dataType
}

func (t valueType) String() string {
	return map[valueType]string{chainType: "a chain", glueType: "glue", dataType: "a value"}[t.role()]
}

// nodeMaker describes a function of SelectionDAG.
type nodeMaker struct {
	// operands gives the role of each argument. One that ends in glue adds a result of glue when it is given that.
	operands []valueType
	results  []valueType
	// typeAt is the position of the first result's type, plus one.
	typeAt int
}

var nodeMakers = map[string]nodeMaker{
	"getCopyToReg":      {[]valueType{chainType, "", "", dataType, glueType}, []valueType{chainType}, 0},
	"getCopyFromReg":    {[]valueType{chainType, "", "", "", glueType}, []valueType{dataType, chainType}, 4},
	"getLoad":           {[]valueType{"", "", chainType, dataType}, []valueType{dataType, chainType}, 1},
	"getStore":          {[]valueType{chainType, "", dataType, dataType}, []valueType{chainType}, 0},
	"getTruncStore":     {[]valueType{chainType, "", dataType, dataType}, []valueType{chainType}, 0},
	"getMemcpy":         {[]valueType{chainType, "", dataType, dataType, dataType}, []valueType{chainType, "", ""}, 0},
	"getCALLSEQ_START":  {[]valueType{chainType}, []valueType{chainType, glueType}, 0},
	"getCALLSEQ_END":    {[]valueType{chainType, "", "", glueType, ""}, []valueType{chainType, glueType}, 0},
	"getEntryNode":      {nil, []valueType{chainType, ""}, 0},
	"getConstant":       {nil, []valueType{dataType}, 3},
	"getIntPtrConstant": {nil, []valueType{dataType}, 0},
	"getFrameIndex":     {nil, []valueType{dataType}, 2},
}

var (
	arithmetic   = []string{"ADD", "SUB", "MUL", "AND", "OR", "XOR"}
	callingHooks = []string{"LowerFormalArguments", "LowerCall", "LowerReturn"}
)

// makerOf returns the description of the function that a step calls, if it is the usual overload.
func makerOf(step *flow.Step) (nodeMaker, bool) {
	const placeOfLoad, offsetOfStore = 2, 5
	name, p := step.Node.Ident(), step.Frame.Program
	maker, ok := nodeMakers[name]
	if !ok || !step.Calls("SelectionDAG::"+name) {
		return maker, false
	}
	isIndexed := name == "getLoad" && !p.TypeOf(step.Node.Child(placeOfLoad)).Is("SDLoc") ||
		name == "getStore" && p.TypeOf(step.Node.Child(offsetOfStore)).Is("SDValue")
	return maker, !isIndexed
}

func namedValueType(values flow.Values, otherwise valueType) valueType {
	if v := values.One(); v.Kind == flow.Symbol && v.Scope == "MVT" && v.Origin() == v {
		return valueType(v.Text)
	}
	return otherwise
}

// resultsOf returns the types of the node that a step creates, or nil. isAll says that it has no more.
func resultsOf(step *flow.Step) (results []valueType, isAll bool) {
	if maker, ok := makerOf(step); ok {
		results = slices.Clone(maker.results)
		if maker.typeAt > 0 {
			results[0] = namedValueType(step.Arg(maker.typeAt-1), dataType)
		}
		if n := len(maker.operands); n > 0 && maker.operands[n-1] == glueType && len(step.Args) >= n {
			results = append(results, glueType)
		}
		return results, true
	}
	if !step.Calls("SelectionDAG::getNode") {
		return nil, false
	}
	types, opcode := []flow.Values{step.Arg(2)}, step.Arg(0).One()
	if list := step.Arg(2).One(); list.IsResultOf("getVTList") {
		types = list.From.Args
	}
	for _, t := range types {
		results = append(results, namedValueType(t, unknownType))
	}
	// LLVM folds its own nodes to others.
	return results, !slices.Contains(results, unknownType) && opcode.Kind == flow.Symbol && opcode.Scope != "ISD"
}

// resultTaken returns the step that created the node of a value, and the number of its result.
func resultTaken(v *flow.Value) (*flow.Step, int) {
	from := v.From
	if from == nil || from.Node.Ident() != "getValue" || !from.Calls("SDValue::getValue") {
		return from, 0
	}
	n, ok := from.Arg(0).Int()
	if !ok || len(from.Receiver) != 1 {
		return nil, 0
	}
	maker, _ := resultTaken(from.Receiver[0])
	return maker, int(n)
}

// valueChecker reads the steps of one function.
type valueChecker struct {
	program  *cxx.Program
	function *cppscan.Function
	steps    []*flow.Step
	isHook   bool
	mistakes []diag.Finding
}

// checkValues returns the first mistake in a function. A hook that lowers calls is followed into those of its helpers that isChecked has.
func checkValues(program *cxx.Program, function *cppscan.Function, isChecked map[*cppscan.Decl]bool) []diag.Finding {
	c := &valueChecker{program: program, function: function}
	c.isHook = slices.Contains(callingHooks, function.Name) && program.Declaration(function).IsVirtual() && len(function.Params) > 1
	c.steps = flow.Walk(program, function, flow.Options{Enter: func(f *cppscan.Function) bool { return c.isHook && isChecked[f.Decl] }}).Steps
	for i, step := range c.steps {
		if c.check(i, step); len(c.mistakes) > 0 { // what follows may be its consequence
			break
		}
	}
	return c.mistakes
}

func (c *valueChecker) check(i int, step *flow.Step) {
	switch maker, isMaker := makerOf(step); {
	case isMaker:
		for position, wanted := range maker.operands[:min(len(maker.operands), len(step.Args))] {
			// A copy that follows a value and no chain, or that is not glued, is still in its place unless it serves a call.
			if c.isHook || wanted == dataType || !slices.Contains(maker.operands, glueType) {
				c.expect(step, position, wanted, step.Node.Ident()+" is given")
			}
		}
		c.checkGlueTaken(i, step, maker)
	case step.Node.Kind == cppscan.Return && c.isHook && step.Frame.Call == nil:
		c.expect(step, 0, chainType, c.function.Name+" returns")
	case c.isHook && step.Calls("push_back") && isParameter(step.Receiver.One(), c.function.Params[len(c.function.Params)-1].Var):
		c.expect(step, 0, dataType, step.Receiver.One().Text+" is given")
	case step.Calls("SDValue::getValue"):
		c.checkResultNumber(step)
	case step.Calls("SelectionDAG::getNode") && step.Arg(0).One().Scope == "ISD" && slices.Contains(arithmetic, step.Arg(0).One().Text):
		for position := 3; position < min(len(step.Args), 5); position++ {
			c.expect(step, position, namedValueType(step.Arg(2), dataType), step.Arg(0).String()+" is given")
		}
	}
}

func (c *valueChecker) typeOf(v *flow.Value) valueType {
	switch maker, n := resultTaken(v); {
	case c.isHook && c.function.Name != "LowerCall" && isParameter(v, c.function.Params[0].Var), v.Object.Is("CallLoweringInfo::Chain"):
		return chainType
	case isOutgoingValue(v):
		return dataType
	case maker != nil:
		if results, _ := resultsOf(maker); n >= 0 && n < len(results) {
			return results[n]
		}
	}
	return unknownType
}

// expect reports an argument that may be of another type than is wanted.
func (c *valueChecker) expect(step *flow.Step, position int, wanted valueType, lead string) {
	written := step.Node.Child(0)
	if step.Node.Kind == cppscan.Call {
		written = step.Node.Child(position + 1)
	}
	for _, v := range slices.Concat(step.Arg(position), c.fromEarlierRound(step, written)) {
		switch given := c.typeOf(v); {
		case wanted == chainType && c.isLaterOperand(v):
			c.report(written, fmt.Sprintf("%s another operand than the first, where a chain belongs", lead), "take operand 0", v)
		case wanted == unknownType || given == unknownType:
		case given.role() != wanted.role():
			c.report(written, fmt.Sprintf("%s %s where %s belongs", lead, given, wanted), "give "+wanted.String(), v)
		case len(step.Arg(position)) > 1: // a width often goes with a condition that we cannot match, such as that of a 64-bit mode
		case given != wanted && given != dataType && wanted != dataType:
			c.report(written, fmt.Sprintf("%s an %s, and has the type %s", lead, string(given), string(wanted)), "give both one type", v)
		}
	}
}

// fromEarlierRound returns what the end of a loop's body leaves in a variable that a step reads before the body assigns it.
func (c *valueChecker) fromEarlierRound(step *flow.Step, name *cppscan.Node) flow.Values {
	var last flow.Values
	for inner := range step.When.All() {
		if !inner.IsLoop() || name.Local == nil || inner.Node.Span.Contains(name.Local.Span) {
			continue
		}
		isPast := false
		for _, other := range c.steps {
			if isPast = isPast || other == step; other.Node.Kind == cppscan.Assign && other.Node.Child(0).Local == name.Local &&
				inner.Node.Span.Contains(other.Node.Span) {
				if !isPast {
					return nil
				}
				last = other.Result
			}
		}
		break
	}
	return last
}

// isLaterOperand reports whether lowering has taken a value from after the first operand of the node that it replaces.
func (c *valueChecker) isLaterOperand(v *flow.Value) bool {
	if !v.IsResultOf("SDValue::getOperand") || len(c.function.Params) == 0 ||
		!isParameter(v.Origin().From.Receiver.One(), c.function.Params[0].Var) {
		return false
	}
	n, ok := v.Origin().From.Arg(0).Int()
	return ok && n > 0 && c.program.ClassOf(c.function.Decl).DerivesFrom("TargetLowering")
}

func (c *valueChecker) checkResultNumber(step *flow.Step) {
	n, ok := step.Arg(0).Int()
	maker, _ := resultTaken(step.Receiver.One())
	if !ok || maker == nil {
		return
	}
	if results, isAll := resultsOf(maker); isAll && int(n) >= len(results) {
		c.report(step.Node.Child(1), fmt.Sprintf("result %d is taken of %s, which has only %d", n, maker.Node.Ident(), len(results)),
			"count from 0", step.Receiver.One())
	}
}

// checkGlueTaken reports a node that uses up the glue in a variable, when the next one is given that variable as it is.
func (c *valueChecker) checkGlueTaken(i int, step *flow.Step, maker nodeMaker) {
	position := slices.Index(maker.operands, glueType)
	variable := step.Node.Child(position + 1).Local
	if position < 0 || variable == nil || slices.ContainsFunc(step.Arg(position), isEmptyValue) {
		return
	}
	isSame := func(other *flow.Step, at int) bool {
		return at >= 0 && other.Node.Child(at+1).Local == variable && slices.EqualFunc(other.Arg(at), step.Arg(position), (*flow.Value).Same)
	}
	isUsedAgain := slices.ContainsFunc(c.steps[i+1:], func(next *flow.Step) bool {
		nextMaker, ok := makerOf(next)
		return ok && isSame(next, slices.Index(nextMaker.operands, glueType)) && next.When.IsSureAfter(step.When)
	})
	for inner := range step.When.All() {
		isUsedAgain = isUsedAgain || inner.IsLoop() && !inner.Node.Span.Contains(variable.Span) && !isAssignedIn(inner.Node, variable)
	}
	if isUsedAgain && slices.ContainsFunc(step.Arg(position), func(v *flow.Value) bool { return c.typeOf(v) == glueType }) {
		c.report(step.Node.Child(position+1), fmt.Sprintf("%s uses up the glue in %s, which is then given to another node",
			step.Node.Ident(), variable.Text), "assign the node's last result to "+string(variable.Text), step.Arg(position)[0])
	}
}

// isEmptyValue reports whether a value is an SDValue that was declared and not assigned.
func isEmptyValue(v *flow.Value) bool {
	return v.From != nil && len(v.From.Args) == 0 && v.From.Frame.Program.Constructs(v.From.Node).Is("SDValue")
}

// isAssignedIn reports whether code assigns a variable, or passes it to a function that is not one of nodeMakers.
func isAssignedIn(code, variable *cppscan.Node) bool {
	for name := range code.OfKind(cppscan.Name) {
		if _, isMaker := nodeMakers[name.Parent.Ident()]; name.Local == variable && !isMaker {
			return true
		}
	}
	return false
}

func (c *valueChecker) report(at *cppscan.Node, message, help string, v *flow.Value) {
	finding := diag.Finding{
		Subject:     at.Tree.Decl.Name,
		Message:     message,
		At:          diag.Label{Span: at.Span},
		Consequence: "an assertion would fail; without assertions, llc would crash or emit wrong code",
		Help:        help,
	}
	if v.Span().Valid() && !at.Span.Contains(v.Span()) {
		finding.Related = []diag.Label{{Span: v.Span(), Text: "it comes from here"}}
	}
	if len(c.mistakes) == 0 {
		c.mistakes = append(c.mistakes, finding)
	}
}
