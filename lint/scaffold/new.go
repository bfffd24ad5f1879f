package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/lint/fix"
	"backendlint/lint/runner"
	"backendlint/model"
	"backendlint/rules"
)

// Target is a backend to be.
type Target struct {
	Name string
	Arch string // its name in lower case; in a tree, its enumerator in Triple and its name for llc
	Dir  string
	// Project is the folder of the project that builds it against an installed LLVM, or "" in a tree.
	Project string
	LLVM    *model.LLVM
}

// NewTarget returns the target that path would hold, or why there can be none. With the prefix of
// an installed LLVM, path is a project; with "", it is in the lib/Target of a source tree.
func NewTarget(files *source.FS, path, prefix string) (*Target, error) {
	dir, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	workspace := model.NewWorkspace(files)
	name := filepath.Base(dir)
	t := &Target{Name: name, Arch: strings.ToLower(name), Dir: dir, LLVM: workspace.EnclosingLLVM(dir)}
	isInTree := t.LLVM != nil && filepath.Dir(dir) == t.LLVM.Path("lib/Target")
	switch {
	case prefix == "" && !isInTree:
		return nil, fmt.Errorf("%s is not directly in the lib/Target of an LLVM source tree; name a path such as "+
			"llvm/lib/Target/Toy, or an installed LLVM with --llvm", path)
	case prefix != "" && t.LLVM != nil:
		return nil, fmt.Errorf("%s is in an LLVM source tree; leave out --llvm, or name a path outside the tree", path)
	case prefix != "":
		if t.LLVM, err = workspace.OpenLLVM(prefix); err != nil {
			return nil, err
		}
		if !t.LLVM.Installed {
			return nil, fmt.Errorf("%s is no installed LLVM; for a source tree, leave out --llvm and name a path in its lib/Target", prefix)
		}
		t.Project, t.Dir = dir, filepath.Join(dir, name)
	}
	for _, folder := range t.Folders() {
		if entries, err := os.ReadDir(folder); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, existsAlready(folder)
		}
	}
	return t, t.checkName(workspace)
}

// Folders returns the folders that are the target's alone.
func (t *Target) Folders() []string {
	if t.Project != "" {
		return []string{t.Project}
	}
	return []string{t.Dir, filepath.Dir(t.Example())}
}

// Example returns the path of a first file of IR.
func (t *Target) Example() string {
	if t.Project != "" {
		return filepath.Join(t.Project, "add.ll")
	}
	return t.LLVM.Path("test/CodeGen/" + t.Name + "/add.ll")
}

// Plan writes the reference backend under the target's name, in memory, and lets the fixes of the
// given rules wire it into the tree. It also returns the errors and warnings that are then left:
// with any, the plan should not be written.
func (t *Target) Plan(files *source.FS, selected []*rules.Rule) (*fix.Plan, []diag.Finding, error) {
	var left []diag.Finding
	plan, err := fix.Settle(files, func(view *source.FS) ([]diag.Finding, error) {
		if !view.IsFile(filepath.Join(t.Dir, "CMakeLists.txt")) {
			edits, err := t.firstEdits()
			if err == nil {
				edits, err = withoutWritten(view, edits)
			}
			return []diag.Finding{{Fix: edits}}, err
		}
		var options model.Options
		if t.Project != "" {
			options.LLVM = t.LLVM.Root
		}
		backends, err := model.NewWorkspace(view).Find(t.Dir, options)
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
		return slices.DeleteFunc(slices.Clone(left), func(f diag.Finding) bool { return !fix.Allowed(backends[0], f) }), nil
	})
	if err == nil && len(plan.Fixed) == 0 {
		err = fmt.Errorf("%s changed meanwhile, so nothing was written", t.Dir)
	}
	return plan, slices.DeleteFunc(left, func(f diag.Finding) bool { return f.Level == diag.Note }), err
}

// firstEdits makes what no fix can know.
func (t *Target) firstEdits() ([]diag.Edit, error) {
	d, err := newDraft()
	if err != nil {
		return nil, err
	}
	llvm := apiOf(t.LLVM)
	for _, p := range ports {
		if p.applies(llvm) {
			err = errors.Join(err, d.apply(p.changes...))
		}
	}
	if t.Project != "" || !llvm.hasLayouts() {
		err = errors.Join(err, d.apply(ownLayout))
	}
	if err != nil {
		return nil, err
	}
	if t.Project != "" {
		return t.projectEdits(d)
	}
	return t.treeEdits(d)
}

// withoutWritten drops the new files that an earlier try has left just as they would be written.
func withoutWritten(files *source.FS, edits []diag.Edit) ([]diag.Edit, error) {
	var kept []diag.Edit
	for _, edit := range edits {
		existing, err := files.Read(edit.Span.File.Path)
		if isNew := edit.Span.File.Text == ""; !isNew || err != nil {
			kept = append(kept, edit)
		} else if existing.Text != edit.Text {
			return nil, existsAlready(existing.Path)
		}
	}
	return kept, nil
}

func existsAlready(path string) error {
	return fmt.Errorf("%s exists already, and new never overwrites", path)
}

func (t *Target) rename(text string) string {
	return strings.NewReplacer("MyISA", t.Name, "myisa", t.Arch, "MYISA", strings.ToUpper(t.Name)).Replace(text)
}

// copy returns the edits that write one folder of the draft into dir, under the target's name.
func (t *Target) copy(d draft, folder, dir string) []diag.Edit {
	var edits []diag.Edit
	for _, name := range slices.Sorted(maps.Keys(d)) {
		if rest, isInside := strings.CutPrefix(name, folder+"/"); isInside {
			edits = append(edits, create(filepath.Join(dir, t.rename(rest)), t.rename(d[name])))
		}
	}
	return edits
}

func create(path, text string) diag.Edit {
	return diag.Edit{Span: source.NewFile(path, "").Span(0, 0), Text: text}
}
