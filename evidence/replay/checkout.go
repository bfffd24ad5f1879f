package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// checkout is a folder that shows some paths of one commit after another. Git's own checkout would
// write to the clone, and refuses one that lacks its largest files.
type checkout struct {
	dir   string
	blobs map[string]string // the id of each file that it holds
}

func (c *checkout) switchTo(clone, commit string, paths []string) error {
	listing, err := git(clone, append([]string{"ls-tree", "-rz", commit, "--"}, paths...)...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Errorf("git: %s", bytes.TrimSpace(failed.Stderr))
	} else if err != nil {
		return err
	}
	wanted := map[string]string{}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		if about, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "100") && filepath.IsLocal(name) { // a regular file
			wanted[name] = strings.Fields(about)[2]
		}
	}
	for name, id := range c.blobs {
		if wanted[name] == id {
			delete(wanted, name)
			continue
		}
		delete(c.blobs, name)
		// The file goes, and then each folder above it that is left empty.
		for path := name; path != "." && os.Remove(filepath.Join(c.dir, path)) == nil; {
			path = filepath.Dir(path)
		}
	}
	return c.write(clone, wanted)
}

func (c *checkout) write(clone string, blobs map[string]string) error {
	names := slices.Sorted(maps.Keys(blobs))
	var ids strings.Builder
	for _, name := range names {
		ids.WriteString(blobs[name] + "\n")
	}
	cat := git(clone, "cat-file", "--batch=%(objectsize)")
	cat.Stdin = strings.NewReader(ids.String())
	printed, err := cat.Output()
	if err != nil {
		return err
	}
	contents := bufio.NewReader(bytes.NewReader(printed))
	for _, name := range names {
		header, _ := contents.ReadString('\n')
		size, err := strconv.Atoi(strings.TrimSpace(header))
		if err != nil {
			continue // the clone lacks it
		}
		text, path := make([]byte, size+1), filepath.Join(c.dir, name)
		_, err = io.ReadFull(contents, text)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text[:size], 0o644)); err != nil {
			return err
		}
		c.blobs[name] = blobs[name]
	}
	return nil
}

func git(clone string, args ...string) *exec.Cmd {
	return exec.Command("git", append([]string{"-C", clone}, args...)...)
}
