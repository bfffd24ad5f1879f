package main

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/evidence/clang"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/model/cxx"
)

const compilerRefuses = "the compiler refuses"

func blamesCompiler(finding diag.Finding) bool {
	return strings.HasPrefix(finding.Consequence, "the compiler would")
}

func cxxFiles(b *model.Backend) ([]*source.File, error) {
	p := cxx.Of(b)
	var files []*source.File
	for _, file := range p.Files {
		if p.Compiled(file) == build.Yes {
			files = append(files, file.Source)
		}
	}
	return files, nil
}

// cxxSlip takes each kind equally often.
func cxxSlip(file *source.File, random *rand.Rand) (slip, bool) {
	return slipWith(file, random, dropLine, misspell, takeNeighbour, dropArgument, swapNeighbours)
}

// declaringLine matches the lines whose loss precompiled headers would hide.
var declaringLine = regexp.MustCompile(`^\s*(#\s*include|class|struct)\b`)

// labelWithClang compiles the sources that read the file of a slip, until one fails.
func labelWithClang(b *model.Backend, s slip) (label, error) {
	compiler, err := clang.Find()
	if err != nil {
		return label{}, err
	}
	path := s.at.File.Path
	return remembered(strings.Join([]string{compiler.Prefix, path, s.apply()}, "\x00"), func() (label, error) {
		generated, err := compiler.Generate(b)
		if err != nil {
			return label{}, err
		}
		sources := slices.Clone(cxx.Of(b).Sources(cxx.Of(b).Syntax(s.at.File)))
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		if i := slices.IndexFunc(sources, func(f *cppscan.File) bool { return f.Source.Path == stem+".cpp" }); i > 0 {
			sources[0], sources[i] = sources[i], sources[0]
		}
		for _, src := range sources {
			errs, err := compiler.Check(clang.Job{
				Source: src.Source.Path, Flags: []string{"-I" + b.Dir, "-I" + generated}, Overlay: map[string]string{path: s.apply()},
				IsExact: declaringLine.MatchString(s.at.Lines().Text()),
			})
			if err != nil {
				return label{}, err
			}
			if len(errs) > 0 {
				return label{compilerRefuses, errs[0].Text}, nil
			}
		}
		return label{Stage: accepted}, nil
	})
}
