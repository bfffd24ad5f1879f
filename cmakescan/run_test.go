package cmakescan

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"backendlint/internal/source"
)

// top exists only in the overlays of these tests.
var top, _ = filepath.Abs("no such [folder]")

func mount(files map[string]string) *source.FS {
	overlay := source.Overlay{}
	for name, text := range files {
		overlay.Set(filepath.Join(top, name), text)
	}
	return source.NewFS().With(overlay)
}

func runFiles(files map[string]string) *Project {
	return Run(Config{FS: mount(files), Top: top, Focus: top})
}

// show marks a word that may be absent with ?, and unknown text with *.
func show(words []Word) string {
	texts := Texts(words)
	for i, word := range words {
		if word.Maybe {
			texts[i] += "?"
		}
	}
	return strings.NewReplacer(unknownText, "*", filepath.ToSlash(top)+"/", "").Replace(strings.Join(texts, ";"))
}

func words(paths []Path) []Word {
	list := make([]Word, len(paths))
	for i, path := range paths {
		list[i] = path.Word
	}
	return list
}

var besideScript = map[string]string{"a.cpp": "", "b.cpp": "", "sub/c.cpp": "",
	"part.cmake": "set(out included)\nreturn()\nset(out late)\n"}

// valueOf returns the variable out as a script leaves it.
func valueOf(script string) string {
	files := map[string]string{ListName: script}
	for name, text := range besideScript {
		files[name] = text
	}
	return show(runFiles(files).Directories[0].variables["out"].words)
}

type valueCase struct{ script, want string }

// valueCases are decided in full, so the real CMake must agree.
var valueCases = []valueCase{
	{"set(a x y)\nset(out ${a} \"${a}\" p${a}q)", "x;y;x;y;px;yq"},
	{"set(n b)\nset(ab v)\nset(out ${a${n}} [[${n}]] \\${n})", "v;${n};${n}"},
	{"set(out \"a\\\nb\" \"c\\td\")", "ab;c\td"},
	{"set(out ${out} a)\nlist(APPEND out c b c)\nlist(REMOVE_DUPLICATES out)\nlist(SORT out)\nlist(INSERT out 1 z)", "a;z;b;c"},
	{"set(l a b c)\nlist(REMOVE_ITEM l b)\nlist(LENGTH l n)\nlist(GET l -1 g)\nlist(FIND l q f)\nlist(JOIN l + j)\nset(out ${n} ${g} " +
		"${f} ${j})", "2;c;-1;a+c"},
	{"set(out a.h b.cpp c.cpp)\nlist(FILTER out EXCLUDE REGEX \"\\\\.h$\")\nlist(TRANSFORM out PREPEND d/)\nlist(REVERSE out)",
		"d/c.cpp;d/b.cpp"},
	{"string(TOUPPER ab u)\nstring(REPLACE B -b r ${u})\nstring(APPEND r !)\nstring(CONCAT out < ${r} >)", "<A-b!>"},
	{"string(REGEX REPLACE \"^LLVM(.*)Desc$\" \"\\\\1Info\" out LLVMXDesc)", "XInfo"},
	{"string(REGEX MATCH \"([0-9]+)\\\\.\" m v22.1)\nset(out ${m} ${CMAKE_MATCH_1})", "22.;22"},
	{"get_filename_component(a d/x.tar.gz NAME_WE)\nget_filename_component(b d/x.c DIRECTORY)\nset(out ${a} ${b})", "x;d"},
	{"file(GLOB out RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)", "a.cpp;b.cpp"},
	{"file(GLOB_RECURSE out RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} [!a]*.cpp)", "b.cpp;sub/c.cpp"},
	{"include(part.cmake)", "included"},
	{"set(v OFF)\nif(v)\nset(out a)\nelseif(NOT v AND (2 GREATER 1))\nset(out b)\nelse()\nset(out c)\nendif()", "b"},
	{"set(out no)\nif(TRUE OR TRUE AND FALSE)\nset(out yes)\nendif()", "no"},
	{"set(l a b)\nset(v a)\nif(v IN_LIST l AND v STREQUAL \"a\" AND 1.10 VERSION_GREATER_EQUAL 1.9.5 AND \"abc\" MATCHES ^a)\nset(out " +
		"yes)\nendif()", "yes"},
	{"if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/a.cpp AND NOT IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/a.cpp)\nset(out yes)\nendif()", "yes"},
	{"set(l a b)\nforeach(i IN LISTS l ITEMS c d)\nif(i STREQUAL b)\ncontinue()\nelseif(i STREQUAL d)\nbreak()\nendif()\nlist(APPEND " +
		"out ${i})\nendforeach()", "a;c"},
	{"foreach(i RANGE 1 5 2)\nlist(APPEND out ${i})\nendforeach()", "1;3;5"},
	{"set(out x)\nwhile(NOT out STREQUAL xxx)\nstring(APPEND out x)\nendwhile()", "xxx"},
	{"set(out a)\nfunction(f p)\nset(out lost)\nset(r ${p} ${ARGC} ${ARGN} PARENT_SCOPE)\nendfunction()\nF(1 2 3)\nlist(APPEND out ${r})",
		"a;1;3;2;3"},
	{"set(out a CACHE INTERNAL \"\")\nset(out ${out} b CACHE STRING \"\" FORCE)\nset(out c CACHE STRING \"\")\nset(out ${out})", "a;b"},
	{"function(f)\nset(v a CACHE INTERNAL \"\")\nendfunction()\nf()\nset(out ${v})", "a"},
	{"macro(m name)\nset(${name} ${ARGV1})\nendmacro()\nm(out v)", "v"},
	{"cmake_parse_arguments(A \"O;P\" S M x S 1 y M 2 3 O)\nset(out ${A_O} ${A_P} ${A_S} ${A_M} ${A_UNPARSED_ARGUMENTS})",
		"TRUE;FALSE;1;2;3;x;y"},
}

var undecidedCases = []valueCase{
	{"set(out ${ELSEWHERE} x${ELSEWHERE} $ENV{HOME})", "*;x*;*"},
	{"set(out a)\nif(OPTION)\nlist(APPEND out b)\nendif()", "a;b?"},
	{"if(OPTION)\nset(out a b)\nelse()\nset(out b c)\nendif()", "a?;b;c?"},
	{"if(OPTION AND FALSE)\nset(out a)\nelseif(OPTION OR TRUE)\nset(out b)\nendif()", "b"},
	{"function(f)\nif(OPTION)\nreturn()\nendif()\nset(out a PARENT_SCOPE)\nendfunction()\nf()", "a?"},
	{"foreach(i a b)\nlist(APPEND out ${i})\nif(OPTION)\nbreak()\nendif()\nendforeach()", "a;b?"},
	{"foreach(i ${ELSEWHERE})\nlist(APPEND out ${i}.cpp)\nendforeach()", "*.cpp?"},
	{"set(out a)\nsome_module_command(out)", "*"},
	{"set(out a)\nmath(EXPR out 1+1)", "*"},
	{"set(v a CACHE STRING \"\")\nset(out ${v})", "a?"},
	{"set(v a CACHE INTERNAL \"\")\nif(OPTION)\nset(v a b CACHE INTERNAL \"\")\nendif()\nset(out ${v})", "a;b?"},
}

func TestValues(t *testing.T) {
	for _, c := range append(valueCases, undecidedCases...) {
		if got := valueOf(c.script); got != c.want {
			t.Errorf("%q: got %q, want %q", c.script, got, c.want)
		}
	}
}

func runCMake(t *testing.T, dir, script string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath("cmake"); testing.Short() || err != nil {
		t.Skip("this needs cmake, and no -short")
	}
	if err := os.WriteFile(filepath.Join(dir, "script.cmake"), []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("cmake", "-P", "script.cmake")
	command.Dir = dir
	printed, err := command.CombinedOutput()
	return strings.TrimSpace(string(printed)), err
}

func TestCMakeGivesTheSameValues(t *testing.T) {
	dir := t.TempDir()
	for name, text := range besideScript {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range valueCases {
		if got, err := runCMake(t, dir, "cmake_minimum_required(VERSION 3.20)\n"+c.script+"\nmessage(\"${out}\")\n"); got != c.want {
			t.Errorf("%q: cmake gives %q (%v), and we %q", c.script, got, err, c.want)
		}
	}
}

const backendList = `add_llvm_component_group(T)
add_subdirectory(Early)
set(LLVM_TARGET_DEFINITIONS T.td)
tablegen(LLVM A.inc -gen-a -DONE -D TWO -I extra -x=1)
add_public_tablegen_target(Tables)
set(sources a.cpp "b.cpp;c.cpp")
if(OPTION)
  list(APPEND sources d.cpp)
  add_subdirectory(Optional)
endif()
add_llvm_target(TCodeGen ${sources} LINK_COMPONENT MC ADD_TO_COMPONENT T Support)
target_sources(LLVMTCodeGen PRIVATE e.cpp)
add_subdirectory(Late)
`

func backendFiles() map[string]string {
	files := map[string]string{ListName: backendList}
	for _, name := range []string{"Early", "Late", "Optional", "Never"} {
		files[name+"/CMakelists.txt"] = "add_llvm_component_library(" + name + ")\nset(sources leaked)\n"
	}
	return files
}

func TestBackend(t *testing.T) {
	project := Run(Config{FS: mount(backendFiles()), Top: top, Focus: top, Folders: []string{filepath.Join(top, "Never")}})
	var got []string
	for _, l := range project.Libraries {
		got = append(got, fmt.Sprintf("%s reached=%v path=%d waits=%s", l.Name, l.Dir.Reached(), len(l.Dir.IncludeDirs), show(l.Depends)))
	}
	main, step := project.Library("LLVMTCodeGen"), project.Steps[0]
	got = append(got, show(words(main.Sources)), show(main.LinkComponents), show(main.AddTo), main.Misspelt[0].Keyword,
		fmt.Sprint(main.Sources[2].Word.Span.Line(), " ", main.Sources[2].Word.Span.Text()),
		fmt.Sprint(filepath.Base(step.Root.Name), " ", step.Generator(), " ", show(step.Macros), " ", show(step.Flags), " ",
			filepath.Base(step.IncludeDirs[1].Name)))
	want := `Early reached=yes path=0 waits=
Optional reached=maybe path=0 waits=Tables
LLVMTCodeGen reached=yes path=2 waits=Tables
Late reached=yes path=2 waits=Tables
Never reached=no path=2 waits=Tables
a.cpp;b.cpp;c.cpp;d.cpp?;e.cpp
MC;Support
T
LINK_COMPONENTS
6 c.cpp
T.td gen-a ONE;TWO -x=1 extra`
	if text := strings.Join(got, "\n"); text != want || len(project.Doubts) > 0 {
		t.Errorf("got\n%s\nwith the doubts %v; want\n%s", text, project.Doubts, want)
	}
}

func TestDoubts(t *testing.T) {
	for script, why := range map[string]string{
		"frobnicate(a.cpp)":                              "frobnicate() is not modelled",
		"include(${ELSEWHERE}/x.cmake)":                  "include() names a file that is not known",
		"add_subdirectory(${ELSEWHERE})":                 "add_subdirectory() names a folder that is not known",
		"set_property(TARGET a APPEND PROPERTY SOURCES)": "the property SOURCES is not modelled",
		"set(a":                                "CMakeLists.txt has a syntax error",
		"include(AddLLVM)\nmessage(STATUS hi)": "",
	} {
		got := ""
		for _, doubt := range runFiles(map[string]string{ListName: script}).Doubts {
			got += doubt.Why
		}
		if got != why {
			t.Errorf("%q: got %q, want %q", script, got, why)
		}
	}
}

func TestIncludeDirs(t *testing.T) {
	const lib = "add_library(lib a.cpp)\n"
	for script, want := range map[string]string{
		lib + `set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -Wall -Ia -isystem b c -O2")`:      "a;b c",
		lib + `string(APPEND CMAKE_CXX_FLAGS " ${MORE} -I${CMAKE_CURRENT_SOURCE_DIR}/a")`: "a",
		"add_compile_options(-I a)\nadd_definitions(-DX -Ib)\n" + lib:                     "a;b",
		lib + "target_compile_options(lib PRIVATE -Ia INTERFACE -Ib)":                     "a",
		lib + "target_include_directories(lib SYSTEM PUBLIC a INTERFACE b)":               "a",
		lib + "add_library(h INTERFACE)\nadd_library(p::h ALIAS h)\ntarget_include_directories(h INTERFACE a)\n" +
			"add_library(m m.cpp)\ntarget_include_directories(m PUBLIC b PRIVATE c)\n" +
			"target_link_libraries(m PUBLIC p::h)\ntarget_link_libraries(lib m)": "b;a",
	} {
		project := runFiles(map[string]string{ListName: "set(CMAKE_INCLUDE_CURRENT_DIR OFF)\n" + script})
		if got := show(words(project.IncludeDirs(project.Library("lib")))); got != want || len(project.Doubts) > 0 {
			t.Errorf("%q: got %q with the doubts %v, want %q", script, got, project.Doubts, want)
		}
	}
}

func TestBadArguments(t *testing.T) {
	for argument, want := range map[string]string{
		`a\qb`: `\q`, `"\0"`: `\0`, `${a`: `${a`, `"${a b}"`: `${a`, `x${a${b}`: `${a${b}`, `$ENV{a(b)}`: "$ENV{a",
		`a\.b\_\\q`: "", `[[\q${]]`: "", `${a-b.c/d+e}`: "", `"$ENV{a\(b\)}"`: "", `$<a:${b}>`: "", `$a}`: "", `${a@b}`: "${a",
	} {
		script, got := "set(out "+argument+")\n", ""
		for _, bad := range runFiles(map[string]string{ListName: script}).BadArguments {
			got += bad.At.Text()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", argument, got, want)
		}
		t.Run(argument, func(t *testing.T) {
			if said, err := runCMake(t, t.TempDir(), "cmake_minimum_required(VERSION 3.20)\n"+script); (err != nil) != (want != "") {
				t.Errorf("cmake says %q", said)
			}
		})
	}
}

func TestLimits(t *testing.T) {
	for script, limit := range map[string]string{
		"while(TRUE)\nendwhile()":                                 "steps",
		"set(a x)\nwhile(TRUE)\nset(a ${a} ${a})\nendwhile()":     "steps",
		"set(a x)\nwhile(TRUE)\nset(a ${a}${a})\nendwhile()":      "steps",
		"macro(m)\nm()\nm()\nendmacro()\nm()":                     "nested deeper",
		"while(TRUE)\nadd_library(a)\nendwhile()":                 "libraries",
		"include(CMakeLists.txt)":                                 "nested deeper",
		strings.Repeat("if(A)\nreturn()\nendif()\n", MaxSteps/20): "steps",
	} {
		if stopped := runFiles(map[string]string{ListName: script}).Stopped; stopped == nil || !strings.Contains(stopped.Why, limit) {
			t.Errorf("%.60q: got %v, want the limit on %s", script, stopped, limit)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	files := mount(backendFiles())
	for b.Loop() {
		Run(Config{FS: files, Top: top, Focus: top})
	}
}
