package simulator

import (
	"bytes"
	"errors"
	"fmt"
)

const (
	at, fp, lr, sp = 12, 13, 14, 15

	garbage  = 0xdead_bee0 // is in whatever the program has no right to read
	maxSteps = 1_000_000
	pageSize = 1024
)

var calleeSaved = []int{8, 9, 10, 11, fp, sp}

type machine struct {
	*Program
	r  [16]uint32
	pc uint32
	// pages holds the memory that has been touched. A run touches little of it.
	pages map[uint32][]byte
	err   error // the first fault, which stops the machine
}

// Call runs a function on fresh memory, and returns r1. It is an error to touch memory that is not
// there, misaligned or below the stack pointer, to change a callee-saved register, or not to end.
func (p *Program) Call(function string, args ...int32) (int32, error) {
	start, defined := p.symbols[function]
	if !defined {
		return 0, fmt.Errorf("there is no function %s", function)
	}
	m := &machine{Program: p, pc: start, pages: map[uint32][]byte{}}
	for i := 1; i < sp; i++ {
		m.r[i] = garbage + uint32(i)
	}
	m.r[lr], m.r[sp] = exit, base+memorySize-4*uint32(len(args))
	for i, arg := range args {
		if i < 4 {
			m.r[1+i] = uint32(arg)
		} else {
			m.store(m.r[sp]+4*uint32(i-4), 4, uint32(arg))
		}
	}
	before := m.r
	for steps := 0; m.pc != exit && m.err == nil; steps++ {
		if steps == maxSteps {
			return 0, errors.New("it does not end")
		}
		m.step()
	}
	for _, i := range calleeSaved {
		if m.r[i] != before[i] {
			m.fail("register %d is not restored", i)
		}
	}
	return int32(m.r[1]), m.err
}

func (m *machine) fail(format string, args ...any) {
	if m.err == nil {
		m.err = fmt.Errorf(format, args...)
	}
}

// access returns size bytes of memory. After a fault they are bytes of no consequence.
func (m *machine) access(address, size uint32) []byte {
	offset := address - base
	switch {
	case address%size != 0:
		m.fail("a misaligned access to %#x", address)
	case int(offset) >= len(m.image) && (address < m.r[sp] || offset >= memorySize):
		m.fail("an access to %#x, which is neither in the program nor on the stack", address)
	default:
		return m.page(offset / pageSize)[offset%pageSize:][:size]
	}
	return make([]byte, size)
}

func (m *machine) page(number uint32) []byte {
	if m.pages[number] == nil {
		m.pages[number] = bytes.Repeat([]byte{0xa5}, pageSize)
		copy(m.pages[number], m.image[min(int(number*pageSize), len(m.image)):])
	}
	return m.pages[number]
}

func (m *machine) load(address, size uint32) uint32 {
	var word [4]byte
	copy(word[:], m.access(address, size))
	return le.Uint32(word[:])
}

func (m *machine) store(address, size, value uint32) {
	copy(m.access(address, size), le.AppendUint32(nil, value))
}

func (m *machine) step() {
	if name, undefined := m.undefined[m.pc]; undefined {
		m.callLibrary(name)
		return
	}
	pc, word := m.pc, m.load(m.pc, 4)
	opcode, rd, rs, rt := word>>24, &m.r[word>>20&15], m.r[word>>16&15], m.r[word>>12&15]
	unsigned, signed := word&0xffff, uint32(int16(word))
	far := pc + uint32(int32(word<<8)>>6)
	m.pc += 4
	switch opcode {
	case 0x00: // nop
	case 0x01, 0x02, 0x03, 0x04, 0x05, 0x06, 0x07, 0x08, 0x09, 0x20, 0x21, 0x22, 0x23, 0x24, 0x25:
		*rd = alu[opcode](rs, rt)
	case 0x11: // addi
		*rd = rs + signed
	case 0x12, 0x13, 0x14, 0x15, 0x16, 0x17:
		*rd = alu[opcode-0x10](rs, unsigned)
	case 0x18: // lui
		*rd = unsigned << 16
	case 0x26: // sel
		*rd = choose(m.r[word>>8&15] != 0, rs, rt)
	case 0x30: // ldw
		*rd = m.load(rs+signed, 4)
	case 0x31: // ldh
		*rd = uint32(int16(m.load(rs+signed, 2)))
	case 0x32: // ldhu
		*rd = m.load(rs+signed, 2)
	case 0x33: // ldb
		*rd = uint32(int8(m.load(rs+signed, 1)))
	case 0x34: // ldbu
		*rd = m.load(rs+signed, 1)
	case 0x38, 0x39, 0x3a: // stw, sth, stb
		m.store(rs+signed, 4>>(opcode-0x38), *rd)
	case 0x40: // bnz
		m.pc = choose(rs != 0, pc+4*signed, m.pc)
	case 0x41: // jmp
		m.pc = far
	case 0x42: // jmpr
		m.pc = rs
	case 0x43: // call
		m.r[lr], m.pc = m.pc, far
	case 0x44: // callr
		m.r[lr], m.pc = m.pc, rs
	case 0x45: // ret
		m.pc = m.r[lr]
	default:
		m.fail("%#08x is no instruction", word)
	}
	m.r[0] = 0
}

var alu = map[uint32]func(a, b uint32) uint32{
	0x01: func(a, b uint32) uint32 { return a + b },
	0x02: func(a, b uint32) uint32 { return a & b },
	0x03: func(a, b uint32) uint32 { return a | b },
	0x04: func(a, b uint32) uint32 { return a ^ b },
	0x05: func(a, b uint32) uint32 { return a << (b & 31) },
	0x06: func(a, b uint32) uint32 { return a >> (b & 31) },
	0x07: func(a, b uint32) uint32 { return uint32(int32(a) >> (b & 31)) },
	0x08: func(a, b uint32) uint32 { return a - b },
	0x09: func(a, b uint32) uint32 { return a * b },
	0x20: func(a, b uint32) uint32 { return choose(a == b, 1, 0) },
	0x21: func(a, b uint32) uint32 { return choose(a != b, 1, 0) },
	0x22: func(a, b uint32) uint32 { return choose(int32(a) < int32(b), 1, 0) },
	0x23: func(a, b uint32) uint32 { return choose(int32(a) <= int32(b), 1, 0) },
	0x24: func(a, b uint32) uint32 { return choose(a < b, 1, 0) },
	0x25: func(a, b uint32) uint32 { return choose(a <= b, 1, 0) },
}

func choose(condition bool, yes, no uint32) uint32 {
	if condition {
		return yes
	}
	return no
}
