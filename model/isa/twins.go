package isa

import (
	"math/bits"
	"slices"
	"strings"

	"backendlint/tdscan"
)

// Twins is two instructions with one encoding.
type Twins struct {
	First, Second *Encoding
	// Undecodable says that the build generates a disassembler, which cannot tell them apart.
	Undecodable bool
	// Differ says that they are more than two spellings of one instruction.
	Differ bool
}

// SameEncodings pairs each instruction with the first earlier one that it cannot be told from.
func (m *ISA) SameEncodings() []Twins {
	// Where no Inst has an operand, C++ writes the rest of each instruction.
	if !slices.ContainsFunc(m.Encodings(), func(e *Encoding) bool { return len(e.Fields) > 0 }) {
		return nil
	}
	type key struct{ bits, namespace string }
	decodes := m.Feeds("gen-disassembler")
	// The emitter writes 0 for an unset bit; the decoder ignores it, as it does an operand.
	unset := "0"
	if decodes {
		unset = "f"
	}
	var found []Twins
	holders := map[key][]*Encoding{}
	for _, e := range m.Encodings() {
		namespace, state := e.Text("DecoderNamespace")
		if state == tdscan.NotKnown || strings.Contains(e.Layout, "!") {
			continue
		}
		k := key{strings.ReplaceAll(e.Layout, "?", unset), namespace}
		if len(holders[k]) > 0 && !e.IsWritten() {
			continue
		}
		i := slices.IndexFunc(holders[k], func(first *Encoding) bool {
			return first.IsWritten() && (decodes && isUndecodable(first, e) || m.doDifferentThings(first, e))
		})
		if i >= 0 {
			found = append(found, Twins{holders[k][i], e, decodes && isUndecodable(holders[k][i], e), m.doDifferentThings(holders[k][i], e)})
		} else if len(holders[k]) < maxHolders {
			holders[k] = append(holders[k], e)
		}
	}
	// Several with no operand in one encoding are markers or placeholders, not a slip.
	others := map[*Encoding]int{}
	for _, twins := range found {
		others[twins.First]++
	}
	return slices.DeleteFunc(found, func(t Twins) bool { return !t.Undecodable && len(t.First.Fields) == 0 && others[t.First] > 1 })
}

// RefusesConflicts reports whether this LLVM's decoder generator is known to fail on Undecodable
// twins. Older ones print the conflict and go on.
func (m *ISA) RefusesConflicts() bool {
	file, err := m.Backend.FS.Read(m.Backend.LLVM.Path("utils/TableGen/DecoderEmitter.cpp"))
	return err == nil && strings.Contains(file.Text, "Decoding conflict encountered")
}

// maxHolders keeps the search linear when a whole backend has one encoding.
const maxHolders = 8

func isUndecodable(a, b *Encoding) bool {
	sizeA, _ := a.Int("Size")
	sizeB, _ := b.Int("Size")
	return sizeA == sizeB && sizeA > 0
}

// doDifferentThings reports whether two instructions of one machine are more than two spellings of one.
func (m *ISA) doDifferentThings(a, b *Encoding) bool {
	predicatesA, stateA := a.Defs("Predicates")
	predicatesB, stateB := b.Defs("Predicates")
	sizeA, _ := a.Int("Size")
	sizeB, _ := b.Int("Size")
	if stateA != tdscan.Present || stateB != tdscan.Present || !slices.Equal(predicatesA, predicatesB) || sizeA != sizeB ||
		len(a.Fields) != len(b.Fields) || a.printedCount() != b.printedCount() ||
		a.isPartial() || b.isPartial() || Mnemonic(a.Instruction) == Mnemonic(b.Instruction) {
		return false
	}
	nodesA, nodesB := patternNodes(a), patternNodes(b)
	if len(nodesA) == 0 || len(nodesB) == 0 {
		return !m.Feeds("gen-asm-matcher")
	}
	return !slices.Equal(nodesA, nodesB)
}

// printedCount is lower for a special case that gives two fields one operand.
func (e *Encoding) printedCount() int {
	operands, _ := e.Operands()
	inText, _ := printed(e.Instruction, operands)
	return bits.OnesCount64(uint64(inText))
}

// isPartial reports whether something else must finish the encoding, or replace the instruction.
func (e *Encoding) isPartial() bool {
	operands, _ := e.Operands()
	return len(e.Fields) == 0 && len(operands) > 0 || !isEmpty(e.Record, "PostEncoderMethod") || !IsClear(e.Record, "usesCustomInserter")
}

func patternNodes(e *Encoding) []*tdscan.Record {
	var operators []*tdscan.Record
	trees, _ := e.List("Pattern")
	for _, tree := range trees {
		walk(tree, "", func(n node) {
			if n.isDag {
				operators = append(operators, n.record)
			}
		})
	}
	return operators
}
