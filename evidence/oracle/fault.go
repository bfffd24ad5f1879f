// Package oracle holds backendlint to the real toolchain. A fault is a small edit of the reference
// backend. One test asserts both sides: backendlint reports exactly the expected findings, and
// CMake, llvm-tblgen, the compiler, the linker or llc fail in the way that the rule's doc says.
//
// # Adding a fault
//
// Add an entry to faults_<area>_test.go:
//
//	var _ = register("wiring", []Fault{{
//		Name:  "source-misspelt",
//		Edits: edits(replace("CMakeLists.txt", "MyISASubtarget.cpp", "MyISASubTarget.cpp")),
//		Want:  want("missing-source", "CMakeLists.txt", "MyISASubTarget.cpp"),
//	}})
//
// and run it; -v prints the findings and what the toolchain said:
//
//	go test ./evidence/oracle -v -run TestFaults/wiring/source-misspelt
//
// The stage and the toolchain's words come from the rule's Doc, unless the [Fault] says otherwise.
// An entry without Want is a harmless edit: it must build, run, and give no error or warning.
// A finding's fix is applied too, and must leave a backend that lints clean, builds and runs.
//
// # The toolchain
//
// The lint side always runs, against testdata/llvm and also against the installed LLVM if there is
// one. The toolchain side needs Linux, LLVM 22's development files (in /usr/lib/llvm-22, or
// $BACKENDLINT_LLVM) with clang++ beside them, and cmake, ninja, g++, gold and ccache. It is
// skipped without them, or with -short, unless BACKENDLINT_REQUIRE_TOOLCHAIN=1.
//
// Each build starts in an empty folder. Objects, generated files and outcomes are reused by
// content, from backendlint-oracle in the user's cache folder, which is safe to delete.
// An installed Triple.h cannot gain an arch, so the backend borrows arc. That LLVM has no
// assertions; the backend, and with it the inline code of LLVM's headers, is built with them.
package oracle

import (
	"backendlint/evidence/fixture"
	"backendlint/rules"
)

// Fault is an edit of the reference backend, and what follows from it.
type Fault struct {
	Name string
	// Base is harmless, and sets the scene: the good backend has these edits too.
	Base  []fixture.Edit
	Edits []fixture.Edit
	// Want lists every finding, notes included.
	Want []Want

	// Stage is where the toolchain fails; by default, the Doc.Stage of the first rule in Want.
	// A start-up fault stops llc on an empty module or on `ret void`, and a code generation fault
	// on `ret void` or on the program. After a silent one, the output differs from the good one's.
	Stage rules.Stage
	// Says must be in what the toolchain prints, emits or disassembles, with "…" for the parts that vary.
	// A failure has to match a Doc.Says of the first rule as well.
	Says string
	// Crashes excuses that match when llc dies of a signal or never ends, as it does where an LLVM
	// with assertions would speak. The rule's Doc.Consequence must tell of it.
	Crashes bool
	// Unchanged makes a silent fault one whose output equals the good one's: an option that is
	// ignored, a file that is never read.
	Unchanged bool
	// Miscomputes holds a silent fault to a wrong result. In the simulator, the good backend's object
	// gets all of these calls right and the bad one's does not. With no IR, they call [Computations].
	Miscomputes []Call
	// InTree names the function of LLVM that decides the consequence, for a fault that only a build
	// of LLVM's whole tree could show. The toolchain is not run.
	InTree string

	Variant
}

// Want is a finding of Rule on a line of File that holds At. File is named as in an edit.
type Want struct {
	Rule, File, At string
}

// Variant is a way to build and run a backend. The zero Variant links static libraries, and
// compiles project/program.ll at -O2 to assembly and to an object.
type Variant struct {
	// GCC compiles with g++, whose words the rules quote. Every fault of the compile stage gets it.
	// The rest take clang++, which is ten times as fast with a precompiled header.
	GCC bool
	// Generator is a flag for one more run of llvm-tblgen on MyISA.td, such as "-gen-disassembler".
	Generator string
	// OwnIncludes compiles without the precompiled LLVM headers, which hide a missing include.
	OwnIncludes bool
	// Shared builds the libraries as BUILD_SHARED_LIBS does, with -z defs, and stops there.
	Shared bool
	// Dylib hides the backend's symbols in one shared library, as LLVM_LINK_LLVM_DYLIB does.
	Dylib bool

	// Arch is borrowed in place of arc. Kalimba has no libcalls, and no data layout either.
	Arch string
	// IR is compiled in place of the program.
	IR string
	// Assemble is assembled in place of compiling anything. The output is a listing with encodings,
	// the object, and that object's disassembly. A failure counts as one of code generation.
	Assemble string
	// Invalid says that a right assembler refuses that text. Its errors then count as output, so a
	// backend that takes the text has a silent fault.
	Invalid bool
	// Disassemble holds bytes of machine code, which are disassembled in place of compiling anything.
	Disassemble string
	// FileType is the one output to make: "asm", "obj" or "null".
	FileType string
	// Flags are llc's: -O0, -march, -mcpu, -mattr, -relocation-model, -verify-machineinstrs,
	// -stop-after and the other options of LLVM's libraries.
	Flags []string
}
