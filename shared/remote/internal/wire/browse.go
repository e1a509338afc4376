package wire

import "github.com/ensure-suite/terraform-provider-ensure/shared/engine"

// What a client asks of a server in order to adopt its files.
const (
	ReadDir   Method[On[string], []engine.Observation] = 28
	ReadChunk Method[On[FileOffset], FileChunk]        = 29
)

// A FileOffset is a place in a file of the server.
type FileOffset struct {
	Path   string
	Offset int64
}

// A FileChunk is the bytes at a FileOffset, and whether more may follow.
type FileChunk struct {
	Data []byte
	More bool
}
