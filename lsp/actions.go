package lsp

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"backendlint/internal/diag"
	"backendlint/lint"
	"backendlint/lint/suppress"
)

// CodeAction offers the fix and the suppression comment of each finding that shows one of the lines.
func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) (actions []protocol.CommandOrCodeAction, err error) {
	jsonrpc2.Async(ctx)
	actions = []protocol.CommandOrCodeAction{}
	s.lintForRequest(func(outcome *lint.Outcome, failure error) {
		if failure != nil { // the lint loop shows it
			return
		}
		var suppressions []protocol.CommandOrCodeAction
		for _, f := range outcome.Findings() {
			labels := append([]diag.Label{f.At}, f.Related...)
			i := slices.IndexFunc(labels, func(label diag.Label) bool { return s.synced.touches(label, params) })
			if i < 0 {
				continue
			}
			if title, _, _ := strings.Cut(f.Help, "\n"); len(f.Fix) > 0 {
				action := s.synced.action("Fix: "+cmp.Or(title, f.Message), f, f.Fix)
				action.IsPreferred, actions = new(true), append(actions, action)
			}
			if edit, ok := suppress.Comment(f.Rule, labels[i].Span); ok {
				suppressions = append(suppressions, s.synced.action("Suppress "+f.Rule+" here", f, []diag.Edit{edit}))
			}
		}
		actions = append(actions, suppressions...)
	})
	return actions, nil
}

func (d documents) touches(label diag.Label, params *protocol.CodeActionParams) bool {
	if !label.Span.Valid() {
		return false
	}
	at := d.locate(label.Span)
	return at.URI == params.TextDocument.URI && at.Range.Start.Line <= params.Range.End.Line && params.Range.Start.Line <= at.Range.End.Line
}

func (d documents) action(title string, f diag.Finding, edits []diag.Edit) *protocol.CodeAction {
	changes := map[uri.URI][]protocol.TextEdit{}
	var created []protocol.DocumentChange
	for _, edit := range edits {
		at, file, text := d.locate(edit.Span), edit.Span.File, valid(edit.Text)
		if strings.Contains(file.Text, "\r\n") {
			text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
		}
		if _, err := os.Stat(file.Path); err != nil && file.Text == "" && changes[at.URI] == nil {
			created = append(created, &protocol.CreateFile{Kind: "create", URI: at.URI})
		}
		changes[at.URI] = append(changes[at.URI], protocol.TextEdit{Range: at.Range, NewText: text})
	}
	edit := &protocol.WorkspaceEdit{Changes: changes}
	if len(created) > 0 {
		edit = &protocol.WorkspaceEdit{DocumentChanges: append(created, asDocumentChanges(changes)...)}
	}
	return &protocol.CodeAction{
		Title: valid(title), Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: []protocol.Diagnostic{d.diagnostic(f)}, Edit: edit,
	}
}

// asDocumentChanges gives edits the longer form, which alone can stand beside the creation of a file.
func asDocumentChanges(changes map[uri.URI][]protocol.TextEdit) []protocol.DocumentChange {
	var list []protocol.DocumentChange
	for name, edits := range changes {
		change := new(protocol.TextDocumentEdit)
		change.TextDocument.URI = name
		for _, edit := range edits {
			change.Edits = append(change.Edits, &edit)
		}
		list = append(list, change)
	}
	return list
}
