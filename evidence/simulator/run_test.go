package simulator

import (
	"strings"
	"testing"
)

// The oracle runs compiled code. These are the faults that right code never has.
func TestFaults(t *testing.T) {
	const ret = 0x4500_0000
	for want, code := range map[string][]uint32{
		"register 8 is not restored": {0x1180_0001, ret}, // addi r8, r0, 1
		"neither in the program":     {0x381f_fffc, ret}, // stw r1, [sp + -4]
		"misaligned":                 {0x301f_0001, ret}, // ldw r1, [sp + 1]
		"does not end":               {0x4100_0000},      // jmp 0
		"is no instruction":          {0xff00_0000},
	} {
		p := &Program{symbols: map[string]uint32{"f": base}}
		for _, word := range code {
			p.image = le.AppendUint32(p.image, word)
		}
		if _, err := p.Call("f", 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
