package remote

import (
	"context"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
)

var _ engine.Historian = (*Host)(nil)

// History implements engine.Historian.
func (h *Host) History(ctx context.Context, query engine.HistoryQuery) (engine.History, error) {
	return call(ctx, h, wire.History, query, rpc.Handlers{})
}

// Repair implements engine.Historian.
func (h *Host) Repair(ctx context.Context, repair engine.Repair) (engine.Report, error) {
	return call(ctx, h, wire.Repair, repair, rpc.Handlers{})
}

// Undo implements engine.Historian.
func (h *Host) Undo(ctx context.Context, undo engine.Undo) (engine.Report, error) {
	return call(ctx, h, wire.Undo, undo, rpc.Handlers{})
}
