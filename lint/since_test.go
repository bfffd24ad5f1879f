package lint

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/internal/source"
	"backendlint/model"
)

// BACKENDLINT_BACKEND names a backend of a real checkout to try in place of the reference.
func TestTheHookAndSinceKnowEveryFileThatALintReads(t *testing.T) {
	dir := cmp.Or(os.Getenv("BACKENDLINT_BACKEND"), fixture.Write(t).Backend)
	var read source.Trace
	outcome, err := Run(source.NewLive().FS.Traced(&read), Request{Paths: []string{dir}})
	if err != nil {
		t.Fatal(err)
	}
	workspace, rewound, count := model.NewWorkspace(source.NewFS()), foldersRead(outcome.Backends), 0
	err = filepath.WalkDir(filepath.Dir(outcome.Backends[0].Backend.LLVM.Root), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !read.HasAny([]string{path}) {
			return err
		}
		count++
		if len(workspace.FoldersConcerned(path)) == 0 {
			t.Errorf("a change to %s would not run the hook", path)
		}
		if !isRewound(path) || !slices.ContainsFunc(rewound, func(dir string) bool { return source.Within(dir, path) }) {
			t.Errorf("--since would not take %s back", path)
		}
		return nil
	})
	if err != nil || count == 0 {
		t.Errorf("looked at %d files: %v", count, err)
	}
}
