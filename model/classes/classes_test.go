package classes_test

import (
	"fmt"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/model/classes"
)

func check(t *testing.T, text string) *classes.Faults {
	t.Helper()
	return classes.Check(fixture.Backend(t, fixture.Replace("MyISAExpandPseudo.cpp", "using namespace llvm;", "using namespace llvm;\n"+text+"\n")))
}

func TestSignatures(t *testing.T) {
	const overrides, fails, unknown = "overrides", "fails", "unknown"
	for _, test := range []struct{ theirs, mine, want string }{
		{"unsigned", "unsigned int", overrides},
		{"unsigned", "const uint32_t", overrides},
		{"uint64_t", "unsigned long", overrides},
		{"const char *", "char const Text[]", overrides},
		{"int *", "int *const", overrides},
		{"const Pointer &", "MCInst *const &", overrides},
		{"CallingConv::ID", "unsigned", overrides},
		{"MachineBasicBlock::iterator", "llvm::MachineInstrBundleIterator<MachineInstr>", overrides},
		{"unsigned", "int", fails},
		{"uint64_t", "int64_t", fails},
		{"uint64_t", "unsigned", fails},
		{"const MCInst &", "MCInst &", fails},
		{"const MCInst *", "const Pointer", fails},
		{"Register", "MCRegister", fails},
		{"MachineBasicBlock::iterator", "MachineInstr *", fails},
		{"ArrayRef<int>", "ArrayRef<const int>", fails},
		{"SmallVector<int>", "SmallVector<int, 4>", unknown},
		{"long", "std::streamoff", unknown},
	} {
		found := check(t, fmt.Sprintf("using Pointer = MCInst *;\nstruct A { virtual void f(%s); };\nstruct B : A { void f(%s) override; };", test.theirs, test.mine)).FailedOverrides
		got := overrides
		if len(found.Faults) > 0 {
			got = fails
		} else if len(found.Unchecked) > 0 {
			got = unknown
		}
		if got != test.want {
			t.Errorf("%s against %s: %s, want %s", test.mine, test.theirs, got, test.want)
		}
	}
}

func TestDifferenceAlignsParameters(t *testing.T) {
	faults := check(t, "struct A { virtual void f(int, char, bool, long) const; };\nstruct B : A { void f(float, int, bool) override; };").FailedOverrides.Faults
	d := faults[0].Difference
	if len(d.Extra) != 1 || d.Extra[0].Type != "float" || len(d.Lacking) != 2 || d.Lacking[0].Type != "char" || !d.Const || d.Result {
		t.Errorf("got %+v", d)
	}
}

func TestARenamedBaseHidesNothing(t *testing.T) {
	if faults := check(t, "struct M : LLVMTargetMachine { void getObjFileLowering(int) override; };").FailedOverrides.Faults; len(faults) != 1 || faults[0].Hook == nil {
		t.Errorf("got %+v", faults)
	}
}

func TestAnUnknownBaseIsUnknown(t *testing.T) {
	for _, text := range []string{
		"template <class Base> struct B : Base { void f() override; };",
		"struct A { DECLARE_HOOKS(A); };\nstruct B : A { void f() override; };",
		"struct A;\nstruct B : Elsewhere { void f() override; };",
	} {
		if found := check(t, text).FailedOverrides; len(found.Faults) > 0 || len(found.Unchecked) == 0 {
			t.Errorf("%s: got %+v", text, found)
		}
	}
}

func TestCyclesEnd(t *testing.T) {
	faults := check(t, "using X = Y;\nusing Y = X;\nstruct A : B, X, A::A { virtual void f(X); };\nstruct B : A { void f(int) override; };\nstruct C::C : C::D {};\nusing P = Q::R;\nusing Q = P::R;\nstruct E : P {};")
	if len(faults.FailedOverrides.Faults) > 0 {
		t.Errorf("got %+v", faults.FailedOverrides.Faults)
	}
}

func TestAbstractNeedsAnObject(t *testing.T) {
	for use, want := range map[string]int{
		"": 0, "B *P; void f(B &R);": 0, "struct C : B { void f() override {} } Object;": 0,
		"auto *P = new B;": 1, "auto P = std::make_unique<B>();": 1, "struct H { const B Field; };": 1,
	} {
		if got := check(t, "struct A { virtual void f() = 0; };\nstruct B : A {};\n"+use).Abstract.Faults; len(got) != want {
			t.Errorf("%q: %d faults", use, len(got))
		}
	}
}

func TestUndefinedMembersAreOneFaultAClass(t *testing.T) {
	faults := check(t, "struct A { A(); virtual void f(); void used(); void unused(); };\nvoid g() { A Object; Object.used(); A::used(); }").Undefined.Faults
	if len(faults) != 1 || len(faults[0]) != 3 {
		t.Errorf("got %+v", faults)
	}
}
