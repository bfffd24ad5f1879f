// Package git shows the files of a checkout as they were at a revision. It writes nothing there.
package git

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"backendlint/internal/source"
)

// Revision is one commit of a checkout.
type Revision struct {
	// KeepsUntracked takes the files that git does not track for no change, as a commit does.
	KeepsUntracked bool

	root string // a real path
	id   string
}

// Resolve returns the commit that name means in the checkout that holds an absolute path.
func Resolve(path, name string) (*Revision, error) {
	root := source.Repository(path)
	if root == "" {
		return nil, fmt.Errorf("%s is in no git checkout", path)
	}
	id, err := run(root, "", "rev-parse", "--verify", "--end-of-options", name+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("%s has no commit %s (a shallow clone may lack it): %w", root, name, err)
	}
	return &Revision{root: root, id: strings.TrimSpace(id)}, nil
}

// MergeBase returns the last commit that r shares with the one of that name.
func (r *Revision) MergeBase(name string) (*Revision, error) {
	id, err := run(r.root, "", "merge-base", "--end-of-options", r.id, name)
	return &Revision{root: r.root, id: strings.TrimSpace(id)}, err
}

// Change is a file that the working tree does not have as the revision does.
type Change struct {
	Path        string // real
	IsDeleted   bool
	IsSubmodule bool

	mode, id string // at the revision
}

const (
	absentMode    = "000000"
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// Changes compares the files that git tracks: all of them, or those within some real paths.
func (r *Revision) Changes(within ...string) ([]Change, error) {
	listing, err := run(r.root, "", append([]string{"diff", "--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff",
		"--ignore-submodules=none", r.id, "--"}, within...)...)
	var changes []Change
	for record := range slices.Chunk(splitNUL(listing), 2) {
		fields := strings.Fields(record[0][1:]) // old mode, new mode, old id, new id, status
		changes = append(changes, Change{
			Path: r.path(record[1]), IsDeleted: fields[1] == absentMode, IsSubmodule: fields[1] == submoduleMode, mode: fields[0], id: fields[2],
		})
	}
	return changes, err
}

// Overlay returns what takes the wanted files within some absolute paths back to the revision,
// those of submodules too. The paths may lead through symlinks, and the overlay then does as well.
func (r *Revision) Overlay(within []string, wanted func(path string) bool) (source.Overlay, error) {
	targets := make([]string, len(within))
	for i, path := range within {
		targets[i] = source.RealPath(path)
	}
	old := source.Overlay{}
	if err := r.rewind(old, targets, wanted); err != nil {
		return nil, err
	}
	overlay := source.Overlay{}
	for path, file := range old {
		for i, target := range targets {
			if !source.Within(target, path) {
				continue
			}
			alias := within[i] + strings.TrimPrefix(path, target)
			if overlay[alias] = nil; file != nil {
				overlay.Set(alias, file.Text)
			}
		}
	}
	return overlay, nil
}

func (r *Revision) rewind(old source.Overlay, within []string, wanted func(string) bool) error {
	var own []string
	for _, path := range within {
		if source.Within(path, r.root) {
			own = append(own, r.root)
		} else if source.Within(r.root, path) {
			own = append(own, r.outermostInside(path))
		}
	}
	if len(own) == 0 {
		return nil
	}
	untracked, err := run(r.root, "", append([]string{"ls-files", "-z", "--others", "--exclude-standard", "--"}, own...)...)
	if err != nil {
		return err
	}
	for _, name := range splitNUL(untracked) {
		if !r.KeepsUntracked && wanted(r.path(name)) {
			old[r.path(name)] = nil
		}
	}
	changes, err := r.Changes(own...)
	if err != nil {
		return err
	}
	var blobs []Change
	for _, change := range changes {
		switch {
		case change.IsSubmodule && change.mode == submoduleMode && source.Repository(change.Path) == change.Path:
			if err := (&Revision{r.KeepsUntracked, change.Path, change.id}).rewind(old, within, wanted); err != nil {
				return err
			}
		case change.IsSubmodule:
			names, _ := run(change.Path, "", "ls-files", "-z") // it is new, or not checked out
			for _, name := range splitNUL(names) {
				old[filepath.Join(change.Path, filepath.FromSlash(name))] = nil
			}
		case !wanted(change.Path) || change.mode == symlinkMode || change.mode == submoduleMode:
		case change.mode == absentMode:
			old[change.Path] = nil
		default:
			blobs = append(blobs, change)
		}
	}
	return r.readBlobs(old, blobs)
}

// outermostInside returns path, or the submodule that holds it: git does not look into those.
func (r *Revision) outermostInside(path string) string {
	for inner := source.Repository(path); inner != r.root && source.Within(r.root, inner); inner = source.Repository(filepath.Dir(inner)) {
		path = inner
	}
	return path
}

func (r *Revision) readBlobs(into source.Overlay, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	var ids strings.Builder
	for _, change := range changes {
		ids.WriteString(change.id + "\n")
	}
	rest, err := run(r.root, ids.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	for _, change := range changes {
		header, body, _ := strings.Cut(rest, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(body) {
			return fmt.Errorf("git cannot show the earlier %s: %s", change.Path, header)
		}
		into.Set(change.Path, body[:size])
		rest = body[size+1:]
	}
	return nil
}

func (r *Revision) path(name string) string { return filepath.Join(r.root, filepath.FromSlash(name)) }

func splitNUL(listing string) []string {
	return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
}

func run(dir, input string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"}, args...)...)
	// In a hook these name the outer repository, and would mislead git in a submodule.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), &complaint
	out, err := cmd.Output()
	if err != nil {
		line, _, _ := strings.Cut(complaint.String(), "\n")
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(line, err.Error()))
	}
	return string(out), nil
}
