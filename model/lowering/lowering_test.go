package lowering

import (
	"slices"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/model"
)

const (
	sourceName    = "MyISAISelLowering.cpp"
	endOfActions  = "MVT::i1, Promote);\n"
	refuseTheRest = `report_fatal_error("unexpected operation to lower");`
)

func backend(t *testing.T, edits ...fixture.Edit) *model.Backend {
	t.Helper()
	place := fixture.Mount(t, edits...)
	backends, err := model.NewWorkspace(place.FS).Find(place.Backend, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return backends[0]
}

func lastAction(statements string) fixture.Edit {
	return fixture.Replace(sourceName, endOfActions, endOfActions+statements+"\n")
}

func TestFinalAction(t *testing.T) {
	const unknown Action = "unknown"
	const expand = "setOperationAction(ISD::ADD, MVT::i32, Expand);"
	for statements, want := range map[string]Action{
		"":     "",
		expand: Expand,
		expand + "setOperationAction(ISD::ADD, MVT::i32, Legal);":                                         Legal,
		"setOperationAction(ISD::ADD, MVT::i64, Expand);":                                                 "",
		"setOperationAction({ISD::OR, ISD::ADD}, {MVT::i8, MVT::i32}, Custom);":                           Custom,
		"for (MVT VT : MVT::integer_valuetypes()) setOperationAction(ISD::ADD, VT, Expand);":              Expand,
		"for (MVT VT : MVT::vector_valuetypes()) setOperationAction(ISD::ADD, VT, Expand);":               "",
		"const unsigned Ops[] = {ISD::OR, ISD::ADD}; setOperationAction(Ops, MVT::i32, Expand);":          Expand,
		"auto Set = [&](MVT VT) { setOperationAction(ISD::ADD, VT, Expand); }; Set(MVT::i32);":            Expand,
		"auto Unused = [&] { " + expand + " };":                                                           "",
		"if (STI.hasMul()) " + expand:                                                                     unknown,
		expand + "if (STI.hasMul()) " + expand:                                                            Expand,
		"if (STI.hasMul()) return; " + expand:                                                             unknown,
		"\n#ifdef SMALL\n" + expand + "\n#endif":                                                          unknown,
		"setOperationAction(ISD::ADD, STI.hasMul() ? MVT::i32 : MVT::i64, Expand);":                       unknown,
		"setOperationAction(ISD::ADD, MVT::i32, STI.hasMul() ? Legal : Expand);":                          unknown,
		"setOperationAction(ISD::ADD, STI.getWord(), Expand);":                                            unknown,
		"for (unsigned Op = 0; Op < ISD::BUILTIN_OP_END; ++Op) setOperationAction(Op, MVT::i32, Expand);": unknown,
	} {
		setting, known := Of(backend(t, lastAction(statements)))[0].Actions().Final("ADD", "i32")
		if !known {
			setting.Action = unknown
		}
		if setting.Action != want {
			t.Errorf("%s: got %q, want %q", statements, setting.Action, want)
		}
	}
}

func TestEndingOfAnOperationWithNoCase(t *testing.T) {
	for rest, want := range map[string]Ending{
		refuseTheRest:        Aborts,
		`assert(0 && "no");`: Aborts,
		"break;":             Aborts,
		"return TargetLowering::LowerOperation(Op, DAG);": Aborts,
		"return SDValue();":             Declines,
		"return {};":                    Declines,
		"return Op;":                    Keeps,
		"return lowerAddress(Op, DAG);": Lowers,
		"if (Op.getOpcode() == ISD::ADD) return lowerAddress(Op, DAG); return Op;": Lowers,
		"if (Op.getOpcode() == ISD::SUB) return lowerAddress(Op, DAG); return Op;": Keeps,
		"if (Op.getValueType().isVector()) return split(Op); " + refuseTheRest:     Lowers,
	} {
		got, err := Of(backend(t, fixture.Replace(sourceName, refuseTheRest, rest)))[0].Operation.Ending("ADD")
		if got != want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", rest, got, err, want)
		}
	}
}

func TestCasesFromAnIncludeAreUnknown(t *testing.T) {
	b := backend(t, fixture.Replace(sourceName, "  case ISD::VASTART:\n", "#include \"Cases.def\"\n"))
	if found, err := Of(b)[0].Unlowered(); err == nil {
		t.Errorf("got %v, want an unknown", found)
	}
}

func gapNames(t *testing.T, edits ...fixture.Edit) []string {
	t.Helper()
	gaps, err := Gaps(backend(t, edits...))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, gap := range gaps {
		if !gap.IsOptional() {
			names = append(names, gap.Name)
		}
	}
	return names
}

func TestDefaultsComeFromTheTree(t *testing.T) {
	leaveLegal := fixture.Replace(sourceName, "ISD::ROTL, ISD::ROTR, ", "")
	if got := gapNames(t, leaveLegal); !slices.Equal(got, []string{"ROTL", "ROTR"}) {
		t.Errorf("with no defaults: got %v", got)
	}
	defaults := fixture.Create("../../CodeGen/TargetLoweringBase.cpp", `void TargetLoweringBase::initActions() {
  for (MVT VT : MVT::all_valuetypes()) {
    setOperationAction(ISD::ROTL, VT, Expand);
    if (VT.isVector())
      setOperationAction(ISD::ROTR, VT, Expand);
  }
}`)
	if got := gapNames(t, leaveLegal, defaults); !slices.Equal(got, []string{"ROTR"}) {
		t.Errorf("with defaults: got %v", got)
	}
}

func TestAWordThatTheSubtargetChooses(t *testing.T) {
	got := gapNames(t, fixture.ReplaceAll(sourceName, "MVT::i32", "XLenVT"), fixture.Replace(sourceName, "ISD::BSWAP,", ""),
		fixture.Replace(sourceName, "  addRegisterClass(", "  MVT XLenVT = STI.getXLenVT();\n  addRegisterClass("))
	if !slices.Equal(got, []string{"BSWAP"}) {
		t.Errorf("got %v", got)
	}
}

func TestAnInnerMatchSelectsNoOperation(t *testing.T) {
	got := gapNames(t, fixture.Replace(sourceName, "ISD::BSWAP,", ""),
		fixture.Replace("MyISAInstrInfo.td", "def SUB :", "def : Pat<(add (bswap i32:$a), i32:$b), (ADD GPR:$a, GPR:$b)>;\ndef SUB :"))
	if !slices.Equal(got, []string{"BSWAP"}) {
		t.Errorf("got %v", got)
	}
}

func TestLostPatternsAreUnknown(t *testing.T) {
	b := backend(t, fixture.Replace("MyISA.td", `include "MyISAInstrInfo.td"`, `include "Instructions.td"`))
	if nodes, err := UnselectedNodes(b); err == nil && len(nodes) > 0 {
		t.Errorf("got %v", nodes)
	}
	if gaps, err := Gaps(b); err == nil {
		t.Errorf("got %v, want an unknown", gaps)
	}
}

func TestGlobalISelAloneHasNoLowering(t *testing.T) {
	b := backend(t, fixture.Delete("MyISAISelDAGToDAG.cpp"), fixture.Create("Passes.cpp", "void add() { addPass(new IRTranslator()); }"))
	if lowerings := Of(b); len(lowerings) > 0 {
		t.Errorf("got %s", lowerings[0].Class.Name)
	}
}

func TestReturnThatUsesItsRegistersNeedNotBeVariadic(t *testing.T) {
	notVariadic := fixture.Replace("MyISAInstrInfo.td", "[SDNPHasChain, SDNPOptInGlue, SDNPVariadic]", "[SDNPHasChain, SDNPOptInGlue]")
	for uses, want := range map[string]int{"LR": 1, "R1, R2": 0} {
		b := backend(t, notVariadic, fixture.Replace("MyISAInstrInfo.td", "let isReturn = 1;", "let isReturn = 1; let Uses = ["+uses+"];"))
		if missing, err := MissingProperties(b); len(missing) != want || err != nil {
			t.Errorf("Uses = [%s]: got %d, %v; want %d", uses, len(missing), err, want)
		}
	}
}
