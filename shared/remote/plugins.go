package remote

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
)

// lendPlugins lets the target's engine use this machine's editors. Plugins may be nil.
func lendPlugins(callbacks rpc.Handlers, plugins kind.Plugins) {
	find := func(ctx context.Context, name string) (kind.Editor, error) {
		// The name comes from the target, and must not be taken for a path.
		if plugins == nil || kind.Validate(&kind.Custom{Common: kind.Common{Path: "any"}, Name: name}) != nil {
			return nil, fmt.Errorf("this program has no plugin %q: %w", name, fs.ErrNotExist)
		}
		return plugins.Editor(ctx, name)
	}
	wire.FindPlugin.Handle(callbacks, func(ctx context.Context, name string) (wire.None, error) {
		_, err := find(ctx, name)
		return wire.None{}, err
	})
	wire.PluginLocate.Handle(callbacks, func(ctx context.Context, call wire.Locating) (kind.Setting, error) {
		editor, err := find(ctx, call.Plugin)
		if err != nil {
			return kind.Setting{}, err
		}
		return editor.Locate(call.Options, call.Removing)
	})
	wire.PluginGet.Handle(callbacks, func(ctx context.Context, call wire.Edit) (got wire.Found, err error) {
		editor, err := find(ctx, call.Plugin)
		if err == nil {
			got.Value, got.Found, err = editor.Get(call.Content, call.At)
		}
		return got, err
	})
	wire.PluginSet.Handle(callbacks, func(ctx context.Context, call wire.Edit) ([]byte, error) {
		editor, err := find(ctx, call.Plugin)
		if err != nil {
			return nil, err
		}
		return editor.Set(call.Content, call.At, call.Value)
	})
	wire.PluginRemove.Handle(callbacks, func(ctx context.Context, call wire.Edit) ([]byte, error) {
		editor, err := find(ctx, call.Plugin)
		if err != nil {
			return nil, err
		}
		return editor.Remove(call.Content, call.At)
	})
}
