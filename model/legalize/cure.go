package legalize

import (
	"slices"

	"backendlint/model/lowering"
)

// Cure returns the line of the constructor that takes a node away from instruction selection.
// It is "" for a node that only a pattern, or a case in Select, can serve.
func Cure(n lowering.Node) string {
	key := n.Key()
	switch {
	case n.IsTarget():
		return ""
	case key.Table == lowering.Loads && n.From == "i1":
		return key.Call(lowering.Promote)
	case key.Table != lowering.Operations:
		return key.Call(lowering.Expand)
	case n.Mode != "" && n.Operand != "SETCC":
		return lowering.Key{Table: lowering.CondCodes, Op: n.Mode, Type: n.From}.Call(lowering.Expand)
	case slices.Contains(needLowering, n.Op):
		return key.Call(lowering.Custom)
	case slices.Contains(unexpandable, n.Op) || slices.Contains([]string{"SHL", "SRL", "SRA", "Constant", "CALLSEQ_START", "CALLSEQ_END"},
		n.Op):
		return ""
	}
	return key.Call(lowering.Expand)
}

var needLowering = []string{"GlobalAddress", "GlobalTLSAddress", "BlockAddress", "ConstantPool", "JumpTable", "VASTART"}
