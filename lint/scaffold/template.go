// Package scaffold holds the reference backend, from which new backends start.
package scaffold

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

// Template holds the reference backend in the folder MyISA. Its name is spelt
// only MyISA, myisa and MYISA, so that plain replacement renames it.
//
//go:embed MyISA
var Template embed.FS

// Project holds, in the folder project, what builds and runs the backend against an installed LLVM.
//
//go:embed project
var Project embed.FS

// DataLayout is the layout that the reference backend expects of Triple::computeDataLayout.
const DataLayout = "e-m:e-p:32:32-i64:32-f64:32-a:0:32-n32-S32"

// treeParts holds what only a source tree gets: a lit test, and clang's TargetInfo.
//
//go:embed lit clang
var treeParts embed.FS

// draft is the text of the templates while it is adapted to an LLVM, by their paths in this
// package. It is renamed last, so that no name of the user's is taken for a part of it.
type draft map[string]string

func newDraft() (draft, error) {
	d := draft{}
	for _, files := range []fs.FS{Template, Project, treeParts} {
		err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(files, name)
			d[name] = string(text)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

// change replaces each occurrence of some text in one file of a draft.
type change struct{ file, old, new string }

func (d draft) apply(changes ...change) error {
	for _, c := range changes {
		if !strings.Contains(d[c.file], c.old) {
			return fmt.Errorf("the template's %s has no %q", c.file, c.old)
		}
		d[c.file] = strings.ReplaceAll(d[c.file], c.old, c.new)
	}
	return nil
}
