package wiring

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint/fix"
	"backendlint/lint/runner"
	"backendlint/model"
)

// The oracle holds each rule to the toolchain. These are the layouts and the LLVMs that it cannot build.

var (
	replace = fixture.Replace
	create  = fixture.Create
)

func run(t testing.TB, files *source.FS, path, llvm string) runner.Result {
	t.Helper()
	backends, err := model.NewWorkspace(files).Find(path, model.Options{LLVM: llvm})
	if err != nil {
		t.Fatal(err)
	}
	result := runner.Run(backends, Rules, nil)
	for _, crash := range result.Crashes {
		t.Fatal(crash.Cause, crash.Stack)
	}
	return result
}

func summary(result runner.Result) string {
	var lines []string
	for _, f := range result.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s", f.Level, f.Rule, f.Subject))
	}
	return strings.Join(lines, "; ")
}

type lintCase struct {
	name, want string
	edits      []fixture.Edit
}

func edits(list ...fixture.Edit) []fixture.Edit { return list }

// check also wants fixes, where every finding has one, to leave nothing.
func check(t *testing.T, base []fixture.Edit, cases []lintCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			place := fixture.Mount(t, slices.Concat(base, c.edits)...)
			result := run(t, place.FS, place.Backend, "")
			if got := summary(result); got != c.want {
				t.Fatalf("got %q, want %q", got, c.want)
			}
			if slices.ContainsFunc(result.Findings, func(f diag.Finding) bool { return f.Fix == nil }) {
				return
			}
			changed, _ := fix.Apply(place.FS, result.Findings)
			if left := summary(run(t, place.FS.With(changed), place.Backend, "")); left != "" {
				t.Errorf("after the fix: %s", left)
			}
		})
	}
}

func library(name, required string) string {
	return fmt.Sprintf("[component_0]\ntype = Library\nname = %s\nparent = MyISA\nrequired_libraries = %s\nadd_to_library_groups = MyISA\n",
		name, required)
}

// oldTree turns the fixture into an LLVM that reads LLVMBuild.txt, with the backend written for it.
func oldTree() []fixture.Edit {
	const module = "../../../cmake/modules/AddLLVM.cmake"
	list := edits(
		fixture.Delete(module),
		create(module, "function(llvm_add_library name)\n  get_property(deps GLOBAL PROPERTY LLVMBUILD_LIB_DEPS_${name})\nendfunction()\n"+
			"macro(add_llvm_library)\nendmacro()\nmacro(add_llvm_target)\nendmacro()\n"),
		create("../LLVMBuild.txt", "[common]\nsubdirectories =\n MyISA\n\n[component_0]\ntype = Library\nname = Target\n"),
		create("../../LLVMBuild.txt", "[common]\nsubdirectories = Target MC Support CodeGen CodeGen/SelectionDAG CodeGen/AsmPrinter IR "+
			"TargetParser\n"),
		create("LLVMBuild.txt", "[common]\nsubdirectories = MCTargetDesc TargetInfo\n\n[component_1]\ntype = TargetGroup\nname = MyISA\n"+
			"parent = Target\nhas_asmprinter = 1\n\n"+
			library("MyISACodeGen", "AsmPrinter CodeGen Core MC MyISADesc MyISAInfo SelectionDAG Support Target TargetParser")),
		create("MCTargetDesc/LLVMBuild.txt", library("MyISADesc", "MC MyISAInfo Support TargetParser")),
		create("TargetInfo/LLVMBuild.txt", library("MyISAInfo", "MC Support")),
		replace("CMakeLists.txt", "add_llvm_component_group(MyISA)\n", ""),
	)
	for _, dir := range []string{"MC", "Support", "CodeGen", "CodeGen/SelectionDAG", "CodeGen/AsmPrinter", "IR", "TargetParser"} {
		list = append(list, create("../../"+dir+"/LLVMBuild.txt",
			"[component_0]\ntype = Library\nname = "+strings.Replace(filepath.Base(dir), "IR", "Core", 1)))
	}
	for _, dir := range []string{"", "MCTargetDesc/", "TargetInfo/"} {
		name := dir + "CMakeLists.txt"
		list = append(list, replace(name, "  LINK_COMPONENTS\n", "#[[\n"), replace(name, "  MyISA\n  )", "]]\n  )"))
		if dir != "" {
			list = append(list, replace(name, "add_llvm_component_library", "add_llvm_library"))
		}
	}
	return slices.Concat(fixture.CodeGenOnly, list)
}

func TestWhereLLVMBuildIsRead(t *testing.T) {
	const top, info = "LLVMBuild.txt", "TargetInfo/LLVMBuild.txt"
	check(t, oldTree(), []lintCase{
		{"in step", "", nil},
		{"none", "error stale-llvmbuild LLVMBuild.txt", edits(fixture.Delete(top))},
		{"not in lib/Target's", "error stale-llvmbuild lib/Target", edits(replace("../"+top, " MyISA\n", " Other\n"))},
		{"folder not listed", "error stale-llvmbuild subdirectory TargetInfo", edits(replace(top, " TargetInfo", ""))},
		{"folder misspelt", "error stale-llvmbuild subdirectory TargetInfo", edits(replace(top, " TargetInfo", " Targetinfo"))},
		{"folder without one", "error stale-llvmbuild subdirectory TargetInfo", edits(fixture.Delete(info))},
		{"broken line", "error stale-llvmbuild " + info, edits(replace(info, "MC Support", "MC\nSupport"))},
		{"unknown type", "error stale-llvmbuild TargetInfo component_0 type", edits(replace(info, "Library", "library"))},
		{"group misnamed", "error stale-llvmbuild TargetGroup", edits(replace(top, "name = MyISA\n", "name = Myisa\n"))},
		{"library misnamed", "error stale-llvmbuild MyISAInfo", edits(replace(info, "MyISAInfo", "MyISATargetInfo"))},
		{"no parent", "", edits(replace(info, "parent = MyISA\n", ""))},
		{"parent copied", "error stale-llvmbuild MyISAInfo Other", edits(replace(info, "parent = MyISA", "parent = Other"))},
		{"case matters", "error stale-llvmbuild MyISAInfo support", edits(replace(info, "Support", "support"))},
		{"cycle", "error stale-llvmbuild MyISAInfo cycle", edits(replace(info, "MC Support", "MC MyISADesc Support"))},
		{"in no group", "warning stale-llvmbuild MyISAInfo group", edits(replace(info, "add_to_library_groups = MyISA\n", ""))},
		{"setting out of step", "note stale-llvmbuild has_asmprinter", edits(replace(top, "has_asmprinter = 1\n", ""))},
		{"requirement dropped", "warning unlinked-component LLVMMyISACodeGen", edits(replace(top, " SelectionDAG", ""))},
		{"written for a newer LLVM", "error unknown-cmake-command add_llvm_component_group; error unknown-cmake-keyword LLVMMyISAInfo " +
			"ADD_TO_COMPONENT", edits(
			replace("CMakeLists.txt", "set(LLVM_T", "add_llvm_component_group(MyISA)\nset(LLVM_T"),
			replace("TargetInfo/CMakeLists.txt", ".cpp", ".cpp ADD_TO_COMPONENT MyISA"))},
	})
}

func TestWhatIsUndecided(t *testing.T) {
	const top = "CMakeLists.txt"
	check(t, nil, []lintCase{
		{"absent source under an option", "warning missing-source-file Extra.cpp", edits(
			replace(top, "add_subdirectory(TargetInfo)",
				"add_subdirectory(TargetInfo)\nif(OPTION)\ntarget_sources(LLVMMyISACodeGen PRIVATE Extra.cpp)\nendif()"))},
		{"absent source that is never listed", "",
			edits(replace(top, "add_subdirectory(TargetInfo)", "add_subdirectory(TargetInfo)\nif(0)\nadd_subdirectory(X)\nendif()"))},
		{"sources from elsewhere", "", edits(replace(top, "MyISASubtarget.cpp", "${MORE_SOURCES}"))},
		{"a command from a module", "", edits(replace(top, "tablegen(LLVM MyISAGenDAGISel.inc", "company_generator(LLVM MyISAGenDAGISel.inc"))},
		{"a dead folder has no errors", "warning unadded-subdirectory Old",
			edits(create("Old/"+top, "add_llvm_component_library(LLVMOld Gone.cpp LINK_COMPONENTS Gone)\n"))},
		{"a dead file", "warning unlisted-source-file Old.cc", edits(create("Old.cc", "#include \"MyISAGenOld.inc\"\n"))},
		{"a test input", "", edits(create("test/input.cpp", "int main() {}\n"))},
		{"a helper library may stand alone", "",
			edits(create("Writer/"+top, "add_llvm_component_library(LLVMWriter W.cpp)\n"), create("Writer/W.cpp", ""),
				replace(top, "  Target\n", "  Target\n  Writer\n"),
				replace(top, "add_subdirectory(TargetInfo)", "add_subdirectory(TargetInfo)\nadd_subdirectory(Writer)"))},
		{"a fork's own way to declare a component", "",
			edits(replace("../../CMakeLists.txt", "add_subdirectory(IR)", "add_subdirectory(IR)\nfork_library(LLVMFork)"),
				replace(top, "  Core\n", "  Core\n  Fork\n"))},
		{"no top list", "error missing-cmakelists .", edits(fixture.Delete(top))},
	})
}

func TestOutOfTree(t *testing.T) {
	const project = "project(P)\nfind_package(LLVM REQUIRED)\ninclude(AddLLVM)\nfunction(part name)\nadd_library(${name} ${ARGN})\n" +
		"endfunction()\nadd_subdirectory(tables)\nadd_subdirectory(src/impl)\n"
	for name, c := range map[string]struct{ list, want string }{
		"a source from a folder that is not checked out": {"part(Backend FooTargetMachine.cpp ../shared/Common.cpp)", ""},
		"plain CMake":           {"part(Backend FooTargetMachine.cpp)", ""},
		"names of its own":      {"add_llvm_library(Backend FooTargetMachine.cpp LINK_COMPONENTS Support)", ""},
		"a mistake still shows": {"part(Backend FooTargetMachine.cpp Gone.cpp)", "error missing-source-file Gone.cpp"},
	} {
		dir := t.TempDir()
		tree := fixture.Tree{
			"CMakeLists.txt": project, "src/impl/CMakeLists.txt": c.list, "src/impl/FooTargetMachine.cpp": "#include \"FooGenInstrInfo.inc\"\n",
		}
		if err := tree.Save(dir); err != nil {
			t.Fatal(err)
		}
		for _, llvm := range []string{"", fixture.Mount(t).Root} {
			if got := summary(run(t, source.NewFS(), dir, llvm)); got != c.want {
				t.Errorf("%s, against %q: got %q, want %q", name, llvm, got, c.want)
			}
		}
	}
}

// BenchmarkRules lints the reference backend, or the one that $BACKENDLINT_BACKEND names, from a cold start.
func BenchmarkRules(b *testing.B) {
	path := os.Getenv("BACKENDLINT_BACKEND")
	if path == "" {
		path = fixture.Write(b).Backend
	}
	for b.Loop() {
		run(b, source.NewFS(), path, "")
	}
}
