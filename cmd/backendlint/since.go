package main

import (
	"os"
	"path/filepath"
	"slices"

	"backendlint/internal/source"
	"backendlint/lint/git"
	"backendlint/model"
)

// resolveSince looks the revision up in the working directory's checkout if that holds the first
// path, be it through a submodule, and else in that path's own.
func (l *lintCommand) resolveSince() error {
	place, err := filepath.Abs(l.request.Paths[0])
	if err != nil {
		return err
	}
	if here := source.Repository(l.options.Dir); here != "" && source.Outermost(source.Repository(place)) == here {
		place = here
	}
	revision, err := git.Resolve(place, l.since)
	l.request.Since = []*git.Revision{revision}
	return err
}

// limitToCommit makes the run report what the commit or push under way introduces. pre-commit does
// not say when it was given --all-files, but it then passes files that have not changed.
func (l *lintCommand) limitToCommit(args []string) error {
	l.request.Paths = args
	bases := commitBases(l.options.Dir)
	changed := map[string]bool{}
	for i, base := range bases {
		base.KeepsUntracked = true
		changes, err := base.Changes()
		if err != nil {
			return err
		}
		for _, change := range changes {
			changed[change.Path] = true
			// pre-commit passes neither of these.
			if i == 0 && change.IsDeleted && model.IsSource(change.Path) {
				l.request.Files = append(l.request.Files, change.Path)
			} else if i == 0 && change.IsSubmodule {
				l.request.Files = append(l.request.Files, filepath.Join(change.Path, "CMakeLists.txt"))
			}
		}
	}
	isUnchanged := func(path string) bool {
		info, err := os.Lstat(path)
		return err == nil && info.Mode().IsRegular() && !changed[source.RealPath(filepath.Join(l.options.Dir, path))]
	}
	if isRange := os.Getenv("PRE_COMMIT_FROM_REF") != ""; isRange || len(changed) > 0 && !slices.ContainsFunc(args, isUnchanged) {
		l.request.Since = bases
	}
	return nil
}

// commitBases returns the parents of the commit under way, or where the pushed commits branch off.
// The first commit has none.
func commitBases(dir string) []*git.Revision {
	if from, err := git.Resolve(dir, os.Getenv("PRE_COMMIT_FROM_REF")); err == nil {
		if base, err := from.MergeBase(os.Getenv("PRE_COMMIT_TO_REF")); err == nil {
			return []*git.Revision{base}
		}
	}
	var parents []*git.Revision
	for _, name := range []string{"HEAD", "MERGE_HEAD"} {
		if parent, err := git.Resolve(dir, name); err == nil {
			parents = append(parents, parent)
		}
	}
	return parents
}
