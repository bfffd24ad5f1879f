package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"backendlint/internal/diag"
	"backendlint/lint"
)

var severities = map[diag.Level]protocol.DiagnosticSeverity{
	diag.Error: protocol.DiagnosticSeverityError, diag.Warning: protocol.DiagnosticSeverityWarning,
	diag.Note: protocol.DiagnosticSeverityInformation,
}

func (d documents) diagnostic(f diag.Finding) protocol.Diagnostic {
	lines := []string{f.Message}
	if f.Consequence != "" {
		lines = append(lines, f.Consequence)
	}
	if f.Help != "" {
		lines = append(lines, "help: "+f.Help)
	}
	diagnostic := protocol.Diagnostic{
		Range: rangeOf(f.At.Span), Severity: severities[f.Level], Code: protocol.String(f.Rule),
		Source: protocol.NewOptional("backendlint"), Message: protocol.String(valid(strings.Join(lines, "\n"))),
	}
	for _, label := range f.Related {
		if label.Span.Valid() {
			related := protocol.DiagnosticRelatedInformation{Location: d.locate(label.Span), Message: valid(label.Text)}
			diagnostic.RelatedInformation = append(diagnostic.RelatedInformation, related)
		}
	}
	return diagnostic
}

// valid makes text from a Latin-1 file fit for JSON.
func valid(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

// publisher sends the editor what it does not have yet.
type publisher struct {
	client   protocol.Client
	sent     map[uri.URI]protocol.PublishDiagnosticsParams
	failures []string
}

// publish takes what a run returned. Each new version of an open file gets an answer, after the other files.
func (p *publisher) publish(ctx context.Context, open documents, outcome *lint.Outcome, err error) {
	if err != nil {
		outcome = &lint.Outcome{Failures: []error{err}}
	}
	p.complain(ctx, outcome.Failures)
	now := map[uri.URI]protocol.PublishDiagnosticsParams{}
	for _, doc := range open {
		now[doc.uri] = protocol.PublishDiagnosticsParams{URI: doc.uri, Version: protocol.NewOptional(doc.version)}
	}
	for _, finding := range outcome.Findings() {
		name := open.uriOf(finding.At.Span.File.Path)
		params := now[name]
		params.URI, params.Diagnostics = name, append(params.Diagnostics, open.diagnostic(finding))
		now[name] = params
	}
	all := maps.Clone(now)
	for name := range p.sent {
		if _, stays := now[name]; !stays {
			all[name] = protocol.PublishDiagnosticsParams{URI: name}
		}
	}
	for _, isEdited := range []bool{false, true} {
		for _, name := range slices.Sorted(maps.Keys(all)) {
			params := all[name]
			if isEdited != (params.Version != p.sent[name].Version) || reflect.DeepEqual(params, p.sent[name]) {
				continue
			}
			params.Diagnostics = append([]protocol.Diagnostic{}, params.Diagnostics...) // never null
			_ = p.client.PublishDiagnostics(ctx, &params)                               // a lost connection ends Serve
		}
	}
	p.sent = now
}

// complain shows each reason why the check is incomplete once, for as long as it lasts.
func (p *publisher) complain(ctx context.Context, failures []error) {
	var messages []string
	for _, failure := range failures {
		message := "backendlint: " + valid(failure.Error())
		if messages = append(messages, message); !slices.Contains(p.failures, message) {
			_ = p.client.ShowMessage(ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: message})
		}
	}
	p.failures = messages
}
