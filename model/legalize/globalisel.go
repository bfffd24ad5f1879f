package legalize

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/cxx"
	"backendlint/model/flow"
)

// RuleSets is what a backend's LegalizerInfo says, for GlobalISel.
type RuleSets struct {
	Constructor *cppscan.Function
	// ByOpcode holds the calls on the LegalizeRuleSet of each generic opcode, such as legalFor, in order.
	ByOpcode map[string][]*cppscan.Node
	// Defined holds where each opcode is given to getActionDefinitionsBuilder.
	Defined map[string]source.Span
	// Incomplete is an unknown when an opcode may have rules that are not here.
	Incomplete error
}

const ruleSetBuilder = "getActionDefinitionsBuilder"

// RuleSetsOf follows the constructor of the backend's LegalizerInfo. It returns nil if there is none. subtarget may be nil.
func RuleSetsOf(b *model.Backend, subtarget flow.Given) *RuleSets {
	p := cxx.Of(b)
	classes := cxx.Leaves(p.Subclasses("LegalizerInfo"))
	if len(classes) == 0 || classes[0].Method(classes[0].Name) == nil {
		return nil
	}
	sets := &RuleSets{Constructor: classes[0].Method(classes[0].Name), ByOpcode: map[string][]*cppscan.Node{},
		Defined: map[string]source.Span{}}
	trace := flow.Walk(p, sets.Constructor, flow.Options{Given: subtarget, Enter: flow.GraphOf(b).Toward(ruleSetBuilder)})
	if sets.Incomplete = trace.Incomplete; trace.First("setAction") != nil {
		sets.Incomplete = p.Unclear(trace.First("setAction").Node.Span, "the legacy rules are not read")
	}
	for _, step := range trace.Steps {
		builder := step
		// A construction is its own receiver, and ends the chain.
		for builder != nil && builder.Node.Kind == cppscan.Call && !builder.Calls(ruleSetBuilder) && builder.Receiver.One().From != builder {
			builder = builder.Receiver.One().From
		}
		if !builder.Calls(ruleSetBuilder) {
			continue
		}
		for _, opcode := range builder.Arg(0).Flat() {
			switch {
			case opcode.Kind != flow.Symbol:
				sets.Incomplete = p.Unclear(builder.Node.Span, "it is not clear which opcodes these rules are for")
			case step == builder:
				sets.Defined[opcode.Text] = opcode.Span()
			default:
				sets.ByOpcode[opcode.Text] = append(sets.ByOpcode[opcode.Text], step.Node)
			}
		}
	}
	return sets
}

// genericOpcodes gives the opcode of each construct whose name does not spell it.
var genericOpcodes = map[string]string{
	"constant": "G_CONSTANT", "rotate": "G_FSHL", "rotate-right": "G_FSHR", "sadd-overflow": "G_SADDO", "umul-overflow": "G_UMULO",
	"smul-overflow": "G_SMULO", "sdiv-by-constant": "G_SDIV", "udiv-by-constant": "G_UDIV", "br": "G_BRCOND", "sext": "G_SEXT",
	"zext":  "G_ZEXT",
	"trunc": "G_STORE", "copysign": "G_FCOPYSIGN", "sqrt": "G_FSQRT", "sin": "G_FSIN", "pow": "G_FPOW", "floor": "G_FFLOOR",
	"minnum": "G_FMINNUM",
	"half":   "G_FPEXT", "switch": "G_BRJT", "indirectbr": "G_BRINDIRECT", "blockaddress": "G_BLOCK_ADDR", "global": "G_GLOBAL_VALUE",
	"thread-local": "G_GLOBAL_VALUE", "alloca-address": "G_FRAME_INDEX", "alloca-dynamic": "G_DYN_STACKALLOC", "va_start": "G_VASTART",
	"va_arg": "G_VAARG", "atomicrmw": "G_ATOMICRMW_ADD", "atomic-load": "G_LOAD", "va_end": "", "va_copy": "", "frameaddress": "",
	"trap": "", "fence": "",
}

// GenericOpcode returns the instruction that GlobalISel makes of a construct, or "" for one that is never legalized.
func (c Construct) GenericOpcode() string {
	name, irType := c.Name()
	if name == "constant" && slices.Contains([]string{"float", "double"}, irType) {
		return "G_FCONSTANT"
	}
	stem, _, _ := strings.Cut(name, "-")
	for _, key := range []string{name, stem} {
		if opcode, ok := genericOpcodes[key]; ok {
			return opcode
		}
	}
	return "G_" + strings.ToUpper(stem)
}
