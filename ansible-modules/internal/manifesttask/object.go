package manifesttask

import (
	"context"
	"errors"
	"maps"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

// ObjectInfo runs one task of the module ensure.core.object_info.
func ObjectInfo(ctx context.Context, request protocol.Request) (protocol.Result, error) {
	var (
		query      manifest.Query
		connection manifest.Connection
	)
	args := maps.Clone(request.Args)
	args["kind"] = args["object_kind"] // The action renames it, since kind names the module.
	delete(args, "object_kind")
	if err := errors.Join(append(query.Options(), connection.Options()...).Decode(args), refuseEmpty(args)); err != nil {
		return protocol.Result{}, err
	}
	cluster, err := manifest.Connect(connection)
	if err != nil {
		return protocol.Result{}, err
	}
	if request.Check { // What an earlier task would have brought about cannot be waited for.
		if err := query.Validate(); err != nil {
			return protocol.Result{}, err
		}
		query.WaitFor = nil
	}
	object, err := cluster.Get(ctx, query)
	if errors.Is(err, manifest.ErrNoObject) && len(query.WaitFor) == 0 {
		return protocol.Result{Msg: err.Error(), Values: map[string]any{"exists": false}}, nil
	}
	if err != nil {
		return protocol.Result{}, err
	}
	return protocol.Result{Values: map[string]any{"exists": true, "object": object}}, nil
}
