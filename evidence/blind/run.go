package main

import (
	"cmp"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"backendlint/evidence/fixture"
	"backendlint/evidence/oracle"
	"backendlint/internal/diag"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/rules"
)

// The stages of a slip in the reference backend, which is built and then compiles oracle.Computations.
const (
	doesNotBuild  = "it does not build"
	crashesLLC    = "it crashes llc"
	failsVerifier = "it fails the verifier"
	wrongResult   = "it computes a wrong result"
)

var runStages = []string{crashesLLC, failsVerifier, wrongResult}

// saveReference writes the reference backend into a miniature LLVM, in a new temporary folder.
func saveReference() (string, error) {
	tree, err := fixture.Original()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "blind")
	return dir, cmp.Or(err, tree.Save(dir))
}

// codeGenFiles leaves out the assembler and the disassembler, which llc does not run.
func codeGenFiles(b *model.Backend) ([]*source.File, error) {
	var files []*source.File
	for _, path := range b.Files() {
		folder := filepath.Base(filepath.Dir(path))
		if folder == "AsmParser" || folder == "Disassembler" || !model.IsCppSource(path) && filepath.Ext(path) != ".td" {
			continue
		}
		file, err := b.FS.Read(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// buildableSlip makes only the kinds of slip that may still build.
func buildableSlip(file *source.File, random *rand.Rand) (slip, bool) {
	return slipWith(file, random, dropStatement, dropStatement, dropChainedCall, changeNumber, swapNeighbours, takeConstant, takeConstant,
		takeArgument)
}

// dropStatement drops a call, an assignment or a `let` that starts a line, up to its semicolon.
func dropStatement(tokens []source.Span, i int, _ *rand.Rand) (slip, bool) {
	if i == 0 || i+1 >= len(tokens) || !isName(tokens[i]) || tokens[i-1].Line() == tokens[i].Line() ||
		!isOneOf(tokens[i-1].Text(), ";{})") ||
		tokens[i].Indent() == "" || tokens[i].Text() != "let" && !isOneOf(tokens[i+1].Text(), "(.-=[") {
		return slip{}, false
	}
	end := slices.IndexFunc(tokens[i:], func(token source.Span) bool { return token.Text() == ";" })
	if end < 0 || slices.Contains([]string{"if", "for", "while", "switch", "return"}, tokens[i].Text()) {
		return slip{}, false
	}
	return slip{"statement dropped", tokens[i].To(tokens[i+end]), when(tokens[i-1].Text() == ")", ";")}, true
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// dropChainedCall drops `.f(...)` after another call.
func dropChainedCall(tokens []source.Span, i int, _ *rand.Rand) (slip, bool) {
	if i == 0 || i+2 >= len(tokens) || tokens[i-1].Text() != ")" || tokens[i].Text() != "." || tokens[i+2].Text() != "(" {
		return slip{}, false
	}
	for j, depth := i+2, 0; j < len(tokens); j++ {
		if depth += strings.Count(tokens[j].Text(), "(") - strings.Count(tokens[j].Text(), ")"); depth == 0 {
			return slip{"call dropped", tokens[i].To(tokens[j]), ""}, true
		}
	}
	return slip{}, false
}

// takeConstant puts in the place of a qualified name another of the file's with the same qualifier.
func takeConstant(tokens []source.Span, i int, random *rand.Rand) (slip, bool) {
	qualifier := func(j int) string {
		if j < 3 || j+1 >= len(tokens) || !isName(tokens[j]) || tokens[j-1].Text() != ":" || tokens[j-2].Text() != ":" ||
			tokens[j+1].Text() == "(" {
			return ""
		}
		return tokens[j-3].Text()
	}
	var others []string
	for j := range tokens {
		if qualifier(i) != "" && qualifier(j) == qualifier(i) {
			others = append(others, tokens[j].Text())
		}
	}
	if len(others) == 0 {
		return slip{}, false
	}
	return slip{"wrong constant", tokens[i], others[random.IntN(len(others))]}, true
}

// takeArgument is takeNeighbour for a name that is a whole argument.
func takeArgument(tokens []source.Span, i int, random *rand.Rand) (slip, bool) {
	if i == 0 || i+1 >= len(tokens) || !isOneOf(tokens[i-1].Text(), "(,[<") || !isOneOf(tokens[i+1].Text(), "),]>") {
		return slip{}, false
	}
	return takeNeighbour(tokens, i, random)
}

var (
	toolchain   = sync.OnceValues(oracle.FindToolchain)
	failureLine = regexp.MustCompile(`(?m)\*\*\* Bad machine code.*|LLVM ERROR.*|Assertion .*|.*\nUNREACHABLE|error: .*`)
)

// labelByRunning builds the backend, compiles with it past the verifier, and runs the object in the simulator.
func labelByRunning(b *model.Backend, s slip) (label, error) {
	tc, err := toolchain()
	if err != nil {
		return label{}, err
	}
	tree, err := fixture.Original()
	if err != nil {
		return label{}, err
	}
	backend := tree.Backend()
	backend[b.Rel(s.at.File.Path)] = s.apply()
	outcome, err := tc.Build(backend, oracle.Variant{IR: oracle.Computations, Flags: []string{"-verify-machineinstrs"}})
	says := failureLine.FindString(outcome.Log)
	switch {
	case err != nil:
		return label{}, err
	case len(outcome.Failed) == 0:
		if wrong := outcome.Output.WrongResults(oracle.ComputationCalls); len(wrong) > 0 {
			return label{wrongResult, wrong[0]}, nil
		}
		return label{Stage: accepted}, nil
	case outcome.Failed[0] != rules.StartUp && outcome.Failed[0] != rules.CodeGen:
		return label{doesNotBuild, says}, nil
	case strings.Contains(outcome.Log, "Bad machine code"):
		return label{failsVerifier, says}, nil
	}
	return label{crashesLLC, says}, nil
}

// blamesNothing is for a toolchain that sees only one program, and so cannot show a finding to be false.
func blamesNothing(diag.Finding) bool { return false }
