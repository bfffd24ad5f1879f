package lsp

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"backendlint/evidence/fixture"
	"backendlint/internal/source"
	"backendlint/lint"
	"backendlint/model"
)

var word = regexp.MustCompile(`\w+`)

// mistype makes one of the changes that typing makes.
func mistype(random *rand.Rand, text string) string {
	lines := strings.SplitAfter(text, "\n")
	i := random.IntN(len(lines))
	switch words := word.FindAllStringIndex(text, -1); random.IntN(4) {
	case 0:
		lines[i] = ""
	case 1:
		lines[i] += lines[i]
	case 2:
		lines[i] = lines[i][:random.IntN(len(lines[i])+1)] + "\n"
	default:
		to, from := words[random.IntN(len(words))], words[random.IntN(len(words))]
		return text[:to[0]] + text[from[0]:from[1]] + text[to[1]:]
	}
	return strings.Join(lines, "")
}

// expectCold compares what the editor shows with a lint that starts from nothing.
func (e *editor) expectCold(backend string, edit int) {
	overlay := source.Overlay{}
	for path, doc := range e.open {
		overlay.Set(path, doc.text)
	}
	outcome, err := lint.Run(source.NewFS().With(overlay), lint.Request{Paths: []string{backend}, Pedantic: true})
	e.must(err)
	cold := map[uri.URI][]protocol.Diagnostic{}
	for _, finding := range outcome.Findings() {
		name := uri.File(finding.At.Span.File.Path)
		cold[name] = append(cold[name], e.open.diagnostic(finding))
	}
	shown := e.settle()
	for _, name := range slices.Concat(slices.Collect(maps.Keys(shown)), slices.Collect(maps.Keys(cold))) {
		got, _ := protocol.Marshal(shown[name])
		want, _ := protocol.Marshal(cold[name])
		if string(got) != string(want) {
			e.t.Fatalf("after edit %d, %s shows\n%s\nand a cold lint gives\n%s", edit, name, got, want)
		}
	}
}

func liveHeap() uint64 {
	runtime.GC()
	runtime.GC() // empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestAfterManyEditsTheFindingsAreAColdLintsAndMemoryHasNotGrown(t *testing.T) {
	const compareEvery, mostBroken = 10, 3
	edits := 1000
	if testing.Short() {
		edits = 100
	}
	place, random := fixture.Write(t), rand.New(rand.NewPCG(1, 2))
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(fixture.New(t).Backend())) {
		if model.IsSource(name) {
			paths = append(paths, place.Path(name))
		}
	}
	paths = append(paths, place.Path(tripleFile), filepath.Join(place.Root, "include/llvm/CodeGen/TargetFrameLowering.h"),
		filepath.Join(place.Root, "include/llvm/Target/Target.td"))
	e := startEditor(t, lint.Request{Pedantic: true})
	saved := map[string]string{}
	for _, path := range paths {
		saved[path] = e.text(path)
	}
	// Every third file is never opened, and changes on disk.
	write := func(path, text string) {
		if slices.Index(paths, path)%3 != 2 {
			e.send(path, text)
			return
		}
		e.must(os.WriteFile(path+"~", []byte(text), 0o666))
		e.must(os.Rename(path+"~", path))
		e.must(e.server.DidChangeWatchedFiles(t.Context(), &protocol.DidChangeWatchedFilesParams{}))
		e.send(paths[0], e.text(paths[0]))
	}
	heapAtRest := func() uint64 {
		for _, path := range paths {
			write(path, saved[path])
		}
		e.expectCold(place.Backend, 0)
		return liveHeap()
	}
	before := heapAtRest()
	var broken []string
	for edit := 1; edit <= edits; edit++ {
		if len(broken) > random.IntN(mostBroken) {
			write(broken[0], saved[broken[0]])
			broken = broken[1:]
		} else {
			path := paths[random.IntN(len(paths))]
			write(path, mistype(random, e.text(path)))
			broken = append(broken, path)
		}
		if edit%compareEvery == 0 {
			e.expectCold(place.Backend, edit)
		} else if isCancelledByTheNext := random.IntN(4) == 0; !isCancelledByTheNext {
			e.settle()
		}
	}
	after := heapAtRest()
	if t.Logf("the live heap went from %d to %d KiB", before>>10, after>>10); after > before+before/10 {
		t.Error("it grew by more than a tenth")
	}
	for _, message := range e.messages {
		t.Error(message)
	}
}
