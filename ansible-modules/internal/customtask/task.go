// Package customtask is the module ensure.core.custom, and gives batch and
// drift their plugins.
package customtask

import (
	"context"
	"maps"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/hosttask"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/plugin"
)

// kindOption carries the module's `kind`, since the binary's own names the task.
const kindOption = "custom_kind"

// Run ensures one resource of a plugin's kind.
func Run(ctx context.Context, request protocol.Request) (protocol.Result, error) {
	request.Args = maps.Clone(request.Args)
	own := option.Set{{Name: kindOption, Required: true, Field: &request.Kind}}
	if err := own.Decode(own.Take(request.Args)); err != nil {
		return protocol.Result{}, err
	}
	if slices.Contains(kind.Names(), request.Kind) {
		return protocol.Result{}, option.Errorf(kindOption, "%q is built in; give it as kind", request.Kind)
	}
	return withPlugins(ctx, request, hosttask.Runner.Resource)
}

// BuiltIn is the module of a built-in kind, which also checks plugins' claims on its file.
func BuiltIn(ctx context.Context, request protocol.Request) (protocol.Result, error) {
	return withPlugins(ctx, request, hosttask.Runner.Resource)
}

// Batch is the batch module, with plugins' kinds among its resources.
func Batch(ctx context.Context, request protocol.Request) (protocol.Result, error) {
	return withPlugins(ctx, request, hosttask.Runner.Batch)
}

// Drift is the drift module, which also checks plugins' claims.
func Drift(ctx context.Context, request protocol.Request) (protocol.Result, error) {
	return withPlugins(ctx, request, hosttask.Runner.Drift)
}

type method = func(hosttask.Runner, context.Context, protocol.Request) (protocol.Result, error)

// withPlugins uses what the action plugin delivered or, when the binary runs
// alone, this host's plugin folders.
func withPlugins(ctx context.Context, request protocol.Request, run method) (protocol.Result, error) {
	plugins := plugin.NewSet()
	if request.Helpers != nil {
		plugins = plugin.NewSetOfPrograms(request.Helpers)
	}
	defer plugins.Close()
	return run(hosttask.Runner{Plugins: plugins}, ctx, request)
}
