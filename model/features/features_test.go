package features_test

import (
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/features"
)

func open(t *testing.T, root string) *model.LLVM {
	t.Helper()
	llvm, err := model.NewWorkspace(source.NewFS()).OpenLLVM(root)
	if err != nil {
		t.Skip(err)
	}
	return llvm
}

func TestASourceTree(t *testing.T) {
	tblgen := features.TableGenOf(fixture.Backend(t).LLVM)
	for token, want := range map[string]bool{"!cond": true, "defvar": true, "!nosuch": false} {
		if got, err := tblgen.HasToken(token); got != want || err != nil {
			t.Errorf("%s: got %v, %v", token, got, err)
		}
	}
	for file, want := range map[string]bool{"DAGISelEmitter.cpp": true, "SubtargetEmitter.cpp": false} {
		if got, err := tblgen.HasMessage("gen-dag-isel", file); got != want || err != nil {
			t.Errorf("%s: got %v, %v", file, got, err)
		}
	}
}

func TestOnlyStringsCount(t *testing.T) {
	root := t.TempDir()
	if err := (fixture.Tree{
		"include/llvm/Target/TargetMachine.h": "",
		"utils/TableGen/SubtargetEmitter.cpp": `// It once said "no such unit", and wrote oldHook.
void emit(int counter) {
  /* X("gen-old", ""); */
  PrintError("a message "   // cut by a formatter
             "in two");
  OS << "struct " << Name << " : public Base {\n" << "  explicit " << Name << "(int A, "
     << "int B);\n  void newHook();\n";
}`,
	}).Save(root); err != nil {
		t.Fatal(err)
	}
	tblgen := features.TableGenOf(open(t, root))
	for text, want := range map[string]bool{"a message in two": true, "no such unit": false, "gen-old": false} {
		if got, err := tblgen.HasMessage(text); got != want || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for word, want := range map[string]bool{"newHook": true, "oldHook": false, "counter": false} {
		if got, err := tblgen.MayWrite("gen-subtarget", word); got != want || err != nil {
			t.Errorf("%s: got %v, %v", word, got, err)
		}
	}
	if got := tblgen.ConstructorParams("gen-subtarget", "Base", ""); got != "(int A, int B)" {
		t.Errorf("the parameters are %q", got)
	}
}

func TestAnInstallation(t *testing.T) {
	root := t.TempDir()
	if err := (fixture.Tree{
		"include/llvm/Target/TargetMachine.h": "",
		"bin/llvm-tblgen":                     "\x7fELF\x00gen-instr-info\x00gen-subtarget\x00Decoding conflict\x00",
		"lib/cmake/llvm/LLVMConfig.cmake": "set(LLVM_VERSION_MAJOR 30)\nset(LLVM_VERSION_MINOR 1)\n" +
			"set(LLVM_VERSION_PATCH 2)\nset(LLVM_VERSION_SUFFIX git)\n",
	}).Save(root); err != nil {
		t.Fatal(err)
	}
	llvm := open(t, root)
	if got := features.VersionOf(llvm).String(); got != "30.1.2git" {
		t.Errorf("the version is %q", got)
	}
	tblgen := features.TableGenOf(llvm)
	for name, want := range map[string]bool{"gen-subtarget": true, "gen-sub": false} {
		if got, err := tblgen.HasOption(name); got != want || err != nil {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	if got, err := tblgen.HasMessage("Decoding conflict", "DecoderEmitter.cpp"); !got || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := tblgen.HasToken("!cond"); err == nil {
		t.Error("an installation cannot tell its tokens")
	}
}

// TestLayoutsAgreeWithLLVM gives each installed llvm-as seeded slips of valid specifications.
func TestLayoutsAgreeWithLLVM(t *testing.T) {
	programs, _ := filepath.Glob("/usr/lib/llvm-*/bin/llvm-as")
	if testing.Short() || len(programs) == 0 {
		t.Skip("this needs an installed LLVM, and no -short")
	}
	valid := strings.Fields("e m:e p:32:32 p1:16:8:16:16 p0(ram):32:32 pu2:64:64 pz:32:32 i8:8:32 i64:32:64 f64:32 v128:64 " +
		"a:0:32 n8:16:32 ni:1:2 S32 Fn32 P1 A5 G1 ve")
	layouts := append(strings.Fields("i8:32 S0 em:e m:E a:0 a:8:0 a8:8 p:16:16:16:32 e- i:8 p1(a):8:8-p2(a):8:8"), valid...)
	random := rand.New(rand.NewPCG(1, 2))
	for range 120 {
		spec := valid[random.IntN(len(valid))]
		at := random.IntN(len(spec))
		layouts = append(layouts, spec[:at]+[]string{"", ":", "0", "4", "8", "e", "-"}[random.IntN(7)]+spec[at+random.IntN(2):])
	}
	for _, program := range programs {
		t.Run(program, func(t *testing.T) {
			dialect := features.DataLayoutOf(open(t, filepath.Dir(filepath.Dir(program))))
			for _, layout := range layouts {
				command := exec.Command(program, "--disable-output")
				command.Stdin = strings.NewReader(`target datalayout = "` + layout + `"`)
				said, refused := command.CombinedOutput()
				// An installation does not show when the old parser came to refuse these two.
				unseen := !dialect.Strict && (strings.Contains(string(said), "i8 must") || strings.Contains(string(said), "Index width"))
				if _, fault := dialect.Parse(layout); (fault != nil) != (refused != nil) && !unseen {
					t.Errorf("%q: we say %v, and llvm-as %q", layout, fault, said)
				}
			}
		})
	}
}
