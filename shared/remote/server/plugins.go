package server

import (
	"context"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
)

// plugins are the client's. An editor is pure, so it can run anywhere.
type plugins struct{}

func (plugins) Editor(ctx context.Context, name string) (kind.Editor, error) {
	if _, err := wire.FindPlugin.CallBack(ctx, name); err != nil {
		return nil, err
	}
	return editor{ctx, name}, nil
}

// An editor lasts as long as the call that ctx is for.
type editor struct {
	ctx  context.Context
	name string
}

func (e editor) Locate(options map[string]any, removing bool) (kind.Setting, error) {
	return wire.PluginLocate.CallBack(e.ctx, wire.Locating{Plugin: e.name, Options: options, Removing: removing})
}

func (e editor) Get(content []byte, at kind.Address) (string, bool, error) {
	got, err := wire.PluginGet.CallBack(e.ctx, wire.Edit{Plugin: e.name, Content: content, At: at})
	return got.Value, got.Found, err
}

func (e editor) Set(content []byte, at kind.Address, value string) ([]byte, error) {
	return wire.PluginSet.CallBack(e.ctx, wire.Edit{Plugin: e.name, Content: content, At: at, Value: value})
}

func (e editor) Remove(content []byte, at kind.Address) ([]byte, error) {
	return wire.PluginRemove.CallBack(e.ctx, wire.Edit{Plugin: e.name, Content: content, At: at})
}
