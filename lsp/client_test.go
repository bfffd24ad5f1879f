package lsp

import (
	"context"
	"maps"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"backendlint/internal/source"
	"backendlint/lint"
)

// editor is a client that talks to a real server through a pipe.
type editor struct {
	protocol.UnimplementedClient
	t      testing.TB
	server protocol.Server
	open   documents

	mu       sync.Mutex
	shown    map[uri.URI]protocol.PublishDiagnosticsParams
	messages []string
	arrived  chan struct{}
}

func startEditor(t testing.TB, request lint.Request) *editor {
	t.Helper()
	ours, theirs := net.Pipe()
	ended := make(chan error)
	go func() { ended <- Serve(context.Background(), theirs, request, "test") }()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(ours), jsonrpc2.WithCodec(codec{}))
	e := &editor{
		t: t, server: protocol.ServerDispatcher(conn), open: documents{},
		shown: map[uri.URI]protocol.PublishDiagnosticsParams{}, arrived: make(chan struct{}, 1),
	}
	conn.Go(context.Background(), protocol.ClientHandler(e, jsonrpc2.MethodNotFoundHandler))
	_, err := e.server.Initialize(t.Context(), &protocol.InitializeParams{})
	e.must(err)
	t.Cleanup(func() {
		e.must(e.server.Shutdown(context.Background()))
		e.must(e.server.Exit(context.Background()))
		e.must(<-ended)
		ours.Close()
	})
	return e
}

func (e *editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) note(record func()) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	record()
	select {
	case e.arrived <- struct{}{}:
	default:
	}
	return nil
}

func (e *editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	return e.note(func() { e.shown[params.URI] = *params })
}

func (e *editor) ShowMessage(_ context.Context, params *protocol.ShowMessageParams) error {
	return e.note(func() { e.messages = append(e.messages, params.Message) })
}

func (e *editor) LogMessage(_ context.Context, params *protocol.LogMessageParams) error {
	e.t.Error(params.Message)
	return nil
}

// await returns once what the server has sent meets a condition.
func (e *editor) await(what string, holds func() bool) {
	e.t.Helper()
	for timeout := time.After(2 * time.Minute); ; {
		e.mu.Lock()
		done := holds()
		e.mu.Unlock()
		if done {
			return
		}
		select {
		case <-e.arrived:
		case <-timeout:
			e.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// text returns a file's buffer, or else what is saved.
func (e *editor) text(path string) string {
	if doc, ok := e.open[path]; ok {
		return doc.text
	}
	saved, err := os.ReadFile(path)
	e.must(err)
	return string(saved)
}

// send makes text the buffer of a file, which it opens if need be.
func (e *editor) send(path, text string) {
	doc, isOpen := e.open[path]
	doc = document{uri.File(path), doc.version + 1, text}
	if e.open[path] = doc; !isOpen {
		item := protocol.TextDocumentItem{URI: doc.uri, Version: doc.version, Text: text}
		e.must(e.server.DidOpen(e.t.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: item}))
		return
	}
	params := &protocol.DidChangeTextDocumentParams{
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	}
	params.TextDocument.URI, params.TextDocument.Version = doc.uri, doc.version
	e.must(e.server.DidChange(e.t.Context(), params))
}

// settle waits for the findings of the last version of each buffer, and returns those of all files.
func (e *editor) settle() map[uri.URI][]protocol.Diagnostic {
	e.t.Helper()
	found := map[uri.URI][]protocol.Diagnostic{}
	e.await("the findings", func() bool {
		for _, doc := range e.open {
			if version, _ := e.shown[doc.uri].Version.Get(); version != doc.version {
				return false
			}
		}
		for params := range maps.Values(e.shown) {
			if len(params.Diagnostics) > 0 {
				found[params.URI] = params.Diagnostics
			}
		}
		return true
	})
	return found
}

func (e *editor) replace(path, old, replacement string) {
	e.t.Helper()
	if !strings.Contains(e.text(path), old) {
		e.t.Fatalf("%s has no %q", path, old)
	}
	e.send(path, strings.Replace(e.text(path), old, replacement, 1))
}

// cursor opens a file, and returns the place of the "^" in a piece of its text.
func (e *editor) cursor(path, marked string) (at protocol.TextDocumentPositionParams) {
	e.t.Helper()
	if _, isOpen := e.open[path]; !isOpen {
		e.send(path, e.text(path))
	}
	before, after, _ := strings.Cut(marked, "^")
	offset := strings.Index(e.text(path), before+after)
	if offset < 0 {
		e.t.Fatalf("%s has no %q", path, marked)
	}
	at.TextDocument.URI, at.Position = uri.File(path), positionOf(source.NewFile(path, e.text(path)), offset+len(before))
	return at
}
