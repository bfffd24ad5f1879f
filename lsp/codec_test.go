package lsp

import (
	"testing"

	"go.lsp.dev/protocol"
)

func TestADecodedMessageOutlivesTheReadBuffer(t *testing.T) {
	buffer := []byte(`[{"title":"Fix it"}]`)
	var actions []protocol.CommandOrCodeAction
	if err := (codec{}).Unmarshal(buffer, &actions); err != nil {
		t.Fatal(err)
	}
	clear(buffer)
	if title := actions[0].(*protocol.CodeAction).Title; title != "Fix it" {
		t.Errorf("got the title %q", title)
	}
}
