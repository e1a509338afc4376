package remote

import (
	"context"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
)

// ReadDir is [engine.Engine.ReadDir] on the target.
func (h *Host) ReadDir(ctx context.Context, path string) ([]engine.Observation, error) {
	return call(ctx, h, wire.ReadDir, path, rpc.Handlers{})
}

// ReadChunk is [engine.Engine.ReadChunk] on the target.
func (h *Host) ReadChunk(ctx context.Context, path string, offset int64) (data []byte, more bool, err error) {
	chunk, err := call(ctx, h, wire.ReadChunk, wire.FileOffset{Path: path, Offset: offset}, rpc.Handlers{})
	return chunk.Data, chunk.More, err
}
