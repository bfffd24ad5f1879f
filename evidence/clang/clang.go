// Package clang checks a backend's C++ with the installed LLVM's own compiler and headers, and without a build.
package clang

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"backendlint/evidence/oracle"
	"backendlint/model"
	"backendlint/model/td"
)

// Compiler runs clang -fsyntax-only. What it makes is kept in the user's cache folder.
type Compiler struct {
	Prefix string
	cache  string
}

// Find returns the compiler of the installed LLVM.
func Find() (*Compiler, error) {
	prefix, err := oracle.FindLLVM()
	cache, cacheErr := os.UserCacheDir()
	return &Compiler{prefix, filepath.Join(cache, "backendlint-clang")}, cmp.Or(err, cacheErr)
}

// once returns a folder that fill has filled, in this run or an earlier one.
func (c *Compiler) once(key string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(c.cache, fmt.Sprintf("%x", sha256.Sum256([]byte(c.Prefix+key)))[:16])
	done := filepath.Join(dir, "done")
	if _, err := os.Stat(done); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	if err := fill(dir); err != nil {
		return "", err
	}
	return dir, os.WriteFile(done, nil, 0o600)
}

func (c *Compiler) run(program string, args ...string) (string, error) {
	output, err := exec.Command(filepath.Join(c.Prefix, "bin", program), args...).CombinedOutput() //nolint:gosec // the installed toolchain
	if err != nil {
		err = fmt.Errorf("%s: %w\n%.2000s", program, err, output)
	}
	return string(output), err
}

// Generate runs a backend's tablegen() steps, and returns the folder of their output.
func (c *Compiler) Generate(b *model.Backend) (string, error) {
	inputs, err := td.Inputs(b)
	if err != nil {
		return "", err
	}
	key := b.Dir
	for _, path := range b.Files() {
		if file, err := b.FS.Read(path); err == nil && (filepath.Ext(path) == ".td" || filepath.Ext(path) == ".txt") {
			key += file.Text
		}
	}
	return c.once(key, func(dir string) error {
		for _, input := range inputs {
			for _, step := range input.Steps {
				args := []string{step.Action.Text, input.Root, "-o", filepath.Join(dir, filepath.Base(step.Output.Name))}
				for _, flag := range step.Flags {
					args = append(args, flag.Text)
				}
				for _, include := range input.IncludeDirs {
					args = append(args, "-I"+include)
				}
				if _, err := c.run("llvm-tblgen", args...); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (c *Compiler) flags() []string {
	return []string{"-std=c++17", "-fno-exceptions", "-w", "-ferror-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking",
		"-I" + filepath.Join(c.Prefix, "include")}
}

// precompiled are the headers that take the longest. With them, a file that forgets one of them compiles.
var precompiled = strings.Fields(`CodeGen/AsmPrinter CodeGen/CallingConvLower CodeGen/MachineFunctionPass CodeGen/MachineInstrBuilder
	CodeGen/MachineRegisterInfo CodeGen/SelectionDAGISel CodeGen/TargetInstrInfo CodeGen/TargetLowering CodeGen/CodeGenTargetMachineImpl
	CodeGen/TargetPassConfig MC/MCContext MC/MCStreamer MC/TargetRegistry`)

func (c *Compiler) prelude() (string, error) {
	text := "#include \"llvm/" + strings.Join(precompiled, ".h\"\n#include \"llvm/") + ".h\"\n"
	dir, err := c.once(text, func(dir string) error {
		header := filepath.Join(dir, "prelude.h")
		if err := os.WriteFile(header, []byte(text), 0o600); err != nil {
			return err
		}
		_, err := c.run("clang++", append(c.flags(), "-fpch-instantiate-templates", "-x", "c++-header", header, "-o", header+".pch")...)
		return err
	})
	return filepath.Join(dir, "prelude.h.pch"), err
}

// Job is one source to check.
type Job struct {
	Source string
	Flags  []string
	// Overlay holds the texts that stand in the place of files, by path.
	Overlay map[string]string
	// IsExact does without the precompiled headers.
	IsExact bool
}

// Error is one that clang prints.
type Error struct {
	Path string
	Line int
	Text string
	// Notes holds the texts of the notes that follow.
	Notes []string
}

var diagnostic = regexp.MustCompile(`(?m)^(.+?):(\d+):\d+: (error|fatal error|note): (.*)$`)

// Check returns the errors of a source.
func (c *Compiler) Check(job Job) ([]Error, error) {
	dir, err := os.MkdirTemp("", "clang")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	overlay, err := writeOverlay(dir, job.Overlay)
	if err != nil {
		return nil, err
	}
	args := slices.Concat(c.flags(), job.Flags, []string{"-fsyntax-only", "-ivfsoverlay", overlay, job.Source})
	if !job.IsExact {
		prelude, err := c.prelude()
		if err != nil {
			return nil, err
		}
		args = append(args, "-include-pch", prelude)
	}
	output, err := c.run("clang++", args...)
	var errs []Error
	for _, match := range diagnostic.FindAllStringSubmatch(output, -1) {
		if line, _ := strconv.Atoi(match[2]); match[3] != "note" {
			errs = append(errs, Error{Path: filepath.Clean(match[1]), Line: line, Text: match[4]})
		} else if last := len(errs) - 1; last >= 0 {
			errs[last].Notes = append(errs[last].Notes, match[4])
		}
	}
	if _, refused := errors.AsType[*exec.ExitError](err); refused && len(errs) > 0 {
		err = nil
	}
	return errs, err
}

// CheckOnce is Check that keeps its answer. key must hold the text of every file outside LLVM that the source may include.
func (c *Compiler) CheckOnce(key string, job Job) (errs []Error, err error) {
	dir, err := c.once(fmt.Sprint(key, job), func(dir string) error {
		found, err := c.Check(job)
		text, _ := json.Marshal(found)
		return cmp.Or(err, os.WriteFile(filepath.Join(dir, "errors.json"), text, 0o600))
	})
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(dir, "errors.json")) //nolint:gosec // our own cache
	if err == nil {
		err = json.Unmarshal(text, &errs)
	}
	return errs, err
}

func writeOverlay(dir string, texts map[string]string) (string, error) {
	roots := []map[string]string{}
	for path, text := range texts {
		copied := filepath.Join(dir, strconv.Itoa(len(roots)))
		if err := os.WriteFile(copied, []byte(text), 0o600); err != nil {
			return "", err
		}
		roots = append(roots, map[string]string{"type": "file", "name": path, "external-contents": copied})
	}
	text, err := json.Marshal(struct {
		Version       int                 `json:"version"`
		ExternalNames bool                `json:"use-external-names"`
		Roots         []map[string]string `json:"roots"`
	}{Roots: roots})
	path := filepath.Join(dir, "overlay.json")
	return path, cmp.Or(err, os.WriteFile(path, text, 0o600))
}
