package simulator

// callLibrary stands for the runtime library, and for `i32 @increment(i32)`, which a program may
// declare to have a call that the compiler cannot see into. It spoils every register that a call may.
func (m *machine) callLibrary(name string) {
	a, b, c := m.r[1], m.r[2], m.r[3]
	wideA, wideB := uint64(b)<<32|uint64(a), uint64(m.r[4])<<32|uint64(c)
	narrow := func(value uint32) uint64 { return garbage<<32 | uint64(value) }
	divisor := func() uint32 {
		if b == 0 {
			m.fail("a division by zero")
		}
		return max(b, 1)
	}
	var result uint64
	switch name {
	case "increment":
		result = narrow(a + 1)
	case "__mulsi3":
		result = narrow(a * b)
	case "__udivsi3":
		result = narrow(a / divisor())
	case "__umodsi3":
		result = narrow(a % divisor())
	case "__divsi3":
		result = narrow(uint32(int32(a) / int32(divisor())))
	case "__modsi3":
		result = narrow(uint32(int32(a) % int32(divisor())))
	case "__muldi3":
		result = wideA * wideB
	case "__ashldi3":
		result = wideA << c
	case "__lshrdi3":
		result = wideA >> c
	case "__ashrdi3":
		result = uint64(int64(wideA) >> c)
	case "memcpy":
		for i := uint32(0); i < c && m.err == nil; i++ {
			m.store(a+i, 1, m.load(b+i, 1))
		}
		result = narrow(a)
	case "memset":
		for i := uint32(0); i < c && m.err == nil; i++ {
			m.store(a+i, 1, b)
		}
		result = narrow(a)
	default:
		m.fail("a call of %s, which is not defined", name)
	}
	m.pc, m.r[1], m.r[2] = m.r[lr], uint32(result), uint32(result>>32)
	for _, i := range []int{3, 4, 5, 6, 7, at, lr} {
		m.r[i] = garbage
	}
}
