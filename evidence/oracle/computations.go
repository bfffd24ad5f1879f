package oracle

import (
	_ "embed"
	"fmt"
	"strings"

	"backendlint/evidence/simulator"
)

// Call is a call of a function of the compiled IR, with its right result. All are i32.
type Call struct {
	Function string
	Args     []int32
	Want     int32
}

// WrongResults runs the object in the simulator, and describes each call that goes wrong.
func (o Output) WrongResults(calls []Call) (wrong []string) {
	program, err := simulator.Link(o.Object)
	if err != nil {
		return []string{"the object does not link: " + err.Error()}
	}
	for _, call := range calls {
		if got, err := program.Call(call.Function, call.Args...); err != nil {
			wrong = append(wrong, fmt.Sprintf("%s%v: %v", call.Function, call.Args, err))
		} else if got != call.Want {
			wrong = append(wrong, fmt.Sprintf("%s%v is %d, not %d", call.Function, call.Args, got, call.Want))
		}
	}
	return wrong
}

// Computations is IR that needs every instruction, and every kind of call and frame.
var Computations, _ = computations()

// ComputationCalls says what Computations computes.
var ComputationCalls = func() []Call {
	_, calls := computations()
	return calls
}()

//go:embed computations.ll
var handWritten string

func computations() (string, []Call) {
	call := func(want int32, function string, args ...int32) Call { return Call{function, args, want} }
	calls := []Call{
		call(20, "globals", 5), call(0x1234_cc56, "stores", 0x2abb_ccdd),
		call(-2, "load_half", 1), call(0xfffe, "load_half_unsigned", 1), call(-4, "load_byte", 3), call(0xfc, "load_byte_unsigned", 3),
		call(2, "larger", -1, 2), call(3, "larger", 3, 2), call(-1, "sum_below", 0), call(45, "sum_below", 10),
		call(11, "jump_table", 0), call(0x1234_5678, "jump_table", 1), call(40000, "jump_table", 2), call(-3, "jump_table", 3),
		call(4, "jump_table", 4), call(-1, "jump_table", -1), call(1, "same_ends", 0), call(2, "same_ends", 9),
		call(720, "factorial", 6), call(0x123456, "weigh", 1, 2, 3, 4, 5, 6), call(0x654321-0x123456, "spills", 1),
		call(0x123456, "large_frame", 1, 2, 3, 4, 5), call(0x123456+16+3, "dynamic_frame", 3),
		call(77, "variadic", 100), call(42, "by_value", 21), call(0x12345*0x12345>>8, "wide_results", 0x12345, 8),
	}
	var ir strings.Builder
	ir.WriteString(handWritten)
	// Each operation takes its second operand from a register, and from a constant.
	values := []int32{1, 5, 31, -1, -32768, 32767, 40000, 0x1234_5678}
	for _, op := range operations {
		define := func(name, second string) {
			fmt.Fprintf(&ir, "define i32 @%s(i32 %%a, i32 %%b) {\n  %%x = %s i32 %%a, %s\n", name, op.ir, second)
			if strings.HasPrefix(op.ir, "icmp") {
				ir.WriteString("  %y = zext i1 %x to i32\n  ret i32 %y\n}\n")
			} else {
				ir.WriteString("  ret i32 %x\n}\n")
			}
		}
		name := strings.ReplaceAll(op.ir, " ", "_")
		define(name, "%b")
		for i, b := range values {
			if op.shifts && uint32(b) > 31 {
				continue
			}
			withConstant := fmt.Sprintf("%s_%d", name, i)
			define(withConstant, fmt.Sprint(b))
			for _, a := range []int32{b, 7, -0x3456_789a} {
				calls = append(calls, call(op.result(a, b), name, a, b), call(op.result(a, b), withConstant, a))
			}
		}
	}
	return ir.String(), calls
}

var operations = []struct {
	ir     string
	shifts bool
	result func(a, b int32) int32
}{
	{"add", false, func(a, b int32) int32 { return a + b }},
	{"sub", false, func(a, b int32) int32 { return a - b }},
	{"mul", false, func(a, b int32) int32 { return a * b }},
	{"sdiv", false, func(a, b int32) int32 { return a / b }},
	{"urem", false, func(a, b int32) int32 { return int32(uint32(a) % uint32(b)) }},
	{"and", false, func(a, b int32) int32 { return a & b }},
	{"or", false, func(a, b int32) int32 { return a | b }},
	{"xor", false, func(a, b int32) int32 { return a ^ b }},
	{"shl", true, func(a, b int32) int32 { return a << b }},
	{"ashr", true, func(a, b int32) int32 { return a >> b }},
	{"lshr", true, func(a, b int32) int32 { return int32(uint32(a) >> b) }},
	{"icmp eq", false, func(a, b int32) int32 { return bit(a == b) }},
	{"icmp ne", false, func(a, b int32) int32 { return bit(a != b) }},
	{"icmp slt", false, func(a, b int32) int32 { return bit(a < b) }},
	{"icmp sle", false, func(a, b int32) int32 { return bit(a <= b) }},
	{"icmp sgt", false, func(a, b int32) int32 { return bit(a > b) }},
	{"icmp sge", false, func(a, b int32) int32 { return bit(a >= b) }},
	{"icmp ult", false, func(a, b int32) int32 { return bit(uint32(a) < uint32(b)) }},
	{"icmp ule", false, func(a, b int32) int32 { return bit(uint32(a) <= uint32(b)) }},
	{"icmp ugt", false, func(a, b int32) int32 { return bit(uint32(a) > uint32(b)) }},
	{"icmp uge", false, func(a, b int32) int32 { return bit(uint32(a) >= uint32(b)) }},
}

func bit(set bool) int32 {
	if set {
		return 1
	}
	return 0
}
