package explain

import (
	"testing"

	"backendlint/rules"
)

func TestNodeIn(t *testing.T) {
	for pasted, want := range map[string]string{
		"LLVM ERROR: Cannot select: t5: i32 = cttz t2\n  t2: i32,ch = CopyFromReg t0":                 "cttz on i32.",
		"Cannot select: 0x55d: i32,ch = load<(load (s8) from %ir.p), zext from i1> 0x55e, 0x55f":      "load on i32 (zextload, i1).",
		"Cannot select: t7: ch = store<(store (s16) into %ir.p), trunc to i16> t0, t4, t2, undef:i32": "store (i16).",
		"Cannot select: t6: i32 = setcc t2, t4, setugt:ch":                                            "setcc on i32 (setugt).",
		"Cannot select: t9: i32 = ToyISD::HI TargetJumpTable:i32<0>":                                  "ToyISD::HI on i32.",
		"error: no libcall available for sdiv":                                                        "sdiv.",
		"unable to legalize instruction: %2:_(s64) = nsw G_ADD %0:_, %1:_ (in function: f)":           "G_ADD on s64.",
		"unable to legalize instruction: G_BRJT %1:_(p0), %jump-table.0":                              "G_BRJT.",
	} {
		if node, ok := NodeIn(pasted); !ok || node.String() != node.problem+" "+want {
			t.Errorf("%s: got %q", pasted, node)
		}
	}
}

func TestAnAssertionOfCppIsNotTableGens(t *testing.T) {
	candidates := []*rules.Rule{{Doc: rules.Doc{Says: []string{"assertion failed"}}}}
	for pasted, want := range map[string]int{
		"Toy.td:3:8: error: assertion failed: too wide":                           1,
		"Assertion failed: (isReg() && \"no\"), function getReg, file Operand.h.": 0,
		"building\nAssertion failed: isReg(), file Operand.h, line 3":             0,
	} {
		if got := Find(pasted, candidates); len(got) != want {
			t.Errorf("%s: got %d matches", pasted, len(got))
		}
	}
}
