package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint/fix"
	"backendlint/lint/runner"
	"backendlint/model"
	"backendlint/model/triple"
	"backendlint/rules"
)

//go:embed lit
var litTests embed.FS

// Target is a backend to be.
type Target struct {
	Name string
	Arch string // its enumerator in Triple, and its name for llc
	Dir  string
	LLVM *model.LLVM
}

// NewTarget returns the target that path would hold, or why there can be none.
func NewTarget(files *source.FS, path string) (*Target, error) {
	dir, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	workspace := model.NewWorkspace(files)
	name := filepath.Base(dir)
	t := &Target{Name: name, Arch: strings.ToLower(name), Dir: dir, LLVM: workspace.EnclosingLLVM(dir)}
	if t.LLVM == nil || filepath.Dir(dir) != t.LLVM.Path("lib/Target") {
		return nil, fmt.Errorf("%s is not directly in the lib/Target of an LLVM source tree; name a path such as llvm/lib/Target/MyISA", path)
	}
	for _, folder := range []string{t.Dir, t.TestDir()} {
		if entries, err := os.ReadDir(folder); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s exists already, and new never overwrites", folder)
		}
	}
	return t, t.checkName(workspace)
}

// TestDir is where the target's lit tests go.
func (t *Target) TestDir() string { return t.LLVM.Path("test/CodeGen/" + t.Name) }

// Plan writes the reference backend under the target's name, in memory, and lets the fixes of the
// given rules wire it into the tree. It also returns the errors and warnings that are then left:
// with any, the plan should not be written.
func (t *Target) Plan(files *source.FS, selected []*rules.Rule) (*fix.Plan, []diag.Finding, error) {
	var left []diag.Finding
	plan, err := fix.Settle(files, func(view *source.FS) ([]diag.Finding, error) {
		if !view.IsFile(filepath.Join(t.Dir, "CMakeLists.txt")) {
			edits, err := t.firstEdits()
			return []diag.Finding{{Fix: edits}}, err
		}
		backends, err := model.NewWorkspace(view).Find(t.Dir, model.Options{})
		if err != nil {
			return nil, err
		}
		result := runner.Run(backends, selected, nil)
		if len(result.Crashes) > 0 {
			return nil, result.Crashes[0]
		}
		if failures := view.Failures(); len(failures) > 0 {
			return nil, failures[0]
		}
		left = result.Findings
		return left, nil
	})
	if err == nil && len(plan.Fixed) == 0 {
		err = fmt.Errorf("%s changed meanwhile, so nothing was written", t.Dir)
	}
	return plan, slices.DeleteFunc(left, func(f diag.Finding) bool { return f.Level == diag.Note }), err
}

// firstEdits makes what no fix can know: the files, and the data layout.
func (t *Target) firstEdits() ([]diag.Edit, error) {
	tt, err := t.triple()
	if err != nil {
		return nil, err
	}
	layouts := tt.Listing("computeDataLayout")
	if layouts == nil {
		return nil, errors.New("the skeleton is written for LLVM 22, and needs Triple::computeDataLayout, which this tree lacks; nothing was written")
	}
	var edits []diag.Edit
	if !tt.Lists(layouts, t.Arch) {
		edits = tt.AddReturn(layouts, t.Arch, strconv.Quote(DataLayout))
	}
	rename := strings.NewReplacer("MyISA", t.Name, "myisa", t.Arch, "MYISA", strings.ToUpper(t.Name))
	copyTo := func(dir string, from fs.FS, top string) error {
		return fs.WalkDir(from, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(from, name)
			file := source.NewFile(filepath.Join(dir, rename.Replace(strings.TrimPrefix(name, top))), "")
			edits = append(edits, diag.Edit{Span: file.Span(0, 0), Text: rename.Replace(string(text))})
			return err
		})
	}
	err = errors.Join(copyTo(t.Dir, Template, "MyISA"), copyTo(t.TestDir(), litTests, "lit"))
	return edits, err
}

func (t *Target) triple() (*triple.Triple, error) {
	return triple.Of(&model.Backend{Name: t.Name, Dir: t.Dir, FS: t.LLVM.FS, LLVM: t.LLVM, InTree: true})
}
