package flow

import "backendlint/cppscan"

// bitHelper runs one of LLVM's MathExtras on constants. A template's numbers come first in args.
type bitHelper struct {
	args int
	run  func(args []int64) int64
}

func fitsSigned(width, n int64) bool {
	return width >= 64 || width > 0 && n == n<<(64-width)>>(64-width)
}
func fitsUnsigned(width, n int64) bool { return width >= 64 || n >= 0 && n>>width == 0 }
func lowOnes(count int64) int64        { return 1<<count - 1 }

func asNumber(truth bool) int64 {
	if truth {
		return 1
	}
	return 0
}

var (
	signedTest   = bitHelper{2, func(a []int64) int64 { return asNumber(fitsSigned(a[0], a[1])) }}
	unsignedTest = bitHelper{2, func(a []int64) int64 { return asNumber(fitsUnsigned(a[0], a[1])) }}
	signExtender = bitHelper{2, func(a []int64) int64 { return a[1] << (64 - min(a[0], 64)) >> (64 - min(a[0], 64)) }}

	bitHelpers = map[string]bitHelper{
		"isInt": signedTest, "isIntN": signedTest, "isUInt": unsignedTest, "isUIntN": unsignedTest,
		"SignExtend64": signExtender, "SignExtend32": signExtender,
		"isShiftedInt":     {3, func(a []int64) int64 { return asNumber(fitsSigned(a[0]+a[1], a[2]) && a[2]&lowOnes(a[1]) == 0) }},
		"isShiftedUInt":    {3, func(a []int64) int64 { return asNumber(fitsUnsigned(a[0]+a[1], a[2]) && a[2]&lowOnes(a[1]) == 0) }},
		"maskTrailingOnes": {1, func(a []int64) int64 { return lowOnes(a[0]) }},
		"maxUIntN":         {1, func(a []int64) int64 { return lowOnes(a[0]) }},
		"maxIntN":          {1, func(a []int64) int64 { return lowOnes(max(a[0]-1, 0)) }},
		"minIntN":          {1, func(a []int64) int64 { return ^lowOnes(max(a[0]-1, 0)) }},
		"alignTo":          {2, func(a []int64) int64 { return (a[0] + a[1] - 1) / max(a[1], 1) * a[1] }},
		"divideCeil":       {2, func(a []int64) int64 { return (a[0] + a[1] - 1) / max(a[1], 1) }},
	}
)

// bitFunction answers a call of one of bitHelpers whose arguments are all known.
func bitFunction(step *Step) (Values, bool) {
	name := step.Node.Ident()
	helper, ok := bitHelpers[name]
	if !ok || !step.Calls(name) {
		return nil, false
	}
	var args []int64
	for _, written := range step.Node.Child(0).Text.Args() {
		if n, ok := (&cppscan.Node{Kind: cppscan.Number, Text: written}).Int(); ok {
			args = append(args, n)
		}
	}
	isTemplate := len(args) > 0
	for _, arg := range step.Args {
		n, ok := arg.Int()
		if !ok {
			return nil, false
		}
		args = append(args, n)
	}
	if len(args) != helper.args {
		return nil, false
	}
	if !isTemplate && (name == "SignExtend64" || name == "SignExtend32") { // the width comes last
		args[0], args[1] = args[1], args[0]
	}
	if args[0] < 0 {
		return nil, false
	}
	return Number(helper.run(args)), true
}
