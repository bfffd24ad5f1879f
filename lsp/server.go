// Package lsp is the language server. Only this package knows the protocol.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"backendlint/internal/source"
	"backendlint/lint"
)

// server takes notifications in order and returns at once. Requests and the lint run beside it.
type server struct {
	protocol.UnimplementedServer
	client  protocol.Client
	version string
	exit    context.CancelFunc

	// using is held for writing to update the session, and for reading to ask it.
	using   sync.RWMutex
	session *lint.Session
	synced  documents // what the session has

	wake chan struct{} // tells the lint loop of a change

	mu         sync.Mutex
	open       documents
	stale      []string        // paths that changed on disk
	isBehind   bool            // the session lacks a change
	run        context.Context // ends at the next change
	cancelRun  context.CancelCauseFunc
	isShutDown bool
}

// Serve speaks the protocol on a connection until the editor ends it. The paths of request are not used.
func Serve(ctx context.Context, connection io.ReadWriteCloser, request lint.Request, version string) error {
	ctx, exit := context.WithCancel(ctx)
	defer exit()
	// protocol.NewServer would handle notifications side by side, and so reorder edits.
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(connection), jsonrpc2.WithCodec(codec{}))
	s := &server{
		client: protocol.ClientDispatcher(conn), version: version, exit: exit, session: lint.NewSession(request),
		wake: make(chan struct{}, 1), open: documents{},
	}
	s.run, s.cancelRun = context.WithCancelCause(context.Background())
	conn.Go(ctx, s.surviving(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	go s.lintLoop(ctx)
	go s.watchDisk(ctx)
	select {
	case <-ctx.Done():
	case <-conn.Done():
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancelRun(nil)
	if !s.isShutDown {
		return errors.Join(errors.New("the editor left without a shutdown request"), conn.Err())
	}
	return nil
}

// surviving keeps a fault of ours, or a notification that we cannot use, from ending the server.
func (s *server) surviving(handler jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		isCall := request.IsCall()
		if !isCall && strings.HasPrefix(request.Method(), "$/") {
			return nil, nil // a server may ignore these
		}
		defer func() {
			if cause := recover(); cause != nil {
				err = fault(cause)
			}
			if err != nil && !isCall {
				s.log(ctx, err)
				err = nil
			}
		}()
		return handler(ctx, request)
	}
}

func fault(cause any) error {
	return fmt.Errorf("this is a fault in backendlint, not in the backend: %v\n%s", cause, debug.Stack())
}

func (s *server) log(ctx context.Context, err error) {
	_ = s.client.LogMessage(ctx, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: err.Error()})
}

func (s *server) Initialize(context.Context, *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "backendlint", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:   &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes},
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
			CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{":"}},
			DefinitionProvider: yes, ReferencesProvider: yes, HoverProvider: yes, DocumentSymbolProvider: yes,
		},
	}, nil
}

func (s *server) Shutdown(context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isShutDown = true
	s.cancelRun(nil)
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.edit(params.TextDocument.URI, params.TextDocument.Version, func(string) string { return params.TextDocument.Text })
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	s.edit(params.TextDocument.URI, params.TextDocument.Version, func(text string) string {
		for _, change := range params.ContentChanges {
			switch change := change.(type) {
			case *protocol.TextDocumentContentChangeWholeDocument:
				text = change.Text
			case *protocol.TextDocumentContentChangePartial:
				span := spanOf(source.NewFile("", text), change.Range)
				text = text[:span.Start] + change.Text + text[span.End:]
			}
		}
		return text
	})
	return nil
}

func (s *server) edit(name uri.URI, version int32, change func(text string) string) {
	if path, ok := pathOf(name); ok {
		s.changed(errEdited, func() { s.open[path] = document{name, version, change(s.open[path].text)} })
	}
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	if path, ok := pathOf(params.TextDocument.URI); ok {
		s.changed(errEdited, func() { delete(s.open, path) })
	}
	return nil
}

func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.lookAtDisk()
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.lookAtDisk()
	return nil
}
