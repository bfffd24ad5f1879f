package lsp

import (
	"bytes"

	"go.lsp.dev/protocol"
)

// codec is the protocol's own, which it does not export.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error) { return protocol.Marshal(value) }

// Unmarshal decodes a copy. The strings of a list of unions point into the bytes that were decoded,
// and the connection reads its next message into data.
func (codec) Unmarshal(data []byte, value any) error {
	return protocol.Unmarshal(bytes.Clone(data), value)
}
