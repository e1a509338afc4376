package kube

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

const blockName = "kubernetes"

var errNoCluster = errors.New("the provider names no cluster: its kubernetes block needs kubeconfig, context, host or in_cluster. " +
	"An empty or missing value never selects a default cluster")

var errUnknownCluster = errors.New("the provider's kubernetes block depends on values that are not known yet")

// A connection is the provider's kubernetes block. Nothing is read or dialled
// until a resource needs the cluster, which another resource may yet create.
type connection struct {
	// known is false while the block depends on what has not been applied.
	known bool
	open  func() (*manifest.Cluster, error)
	// lock holds the provider's own settings, which say where the apply lock is.
	lock            engine.Config
	skipUnreachable bool
	// down is the error that a refresh has skipped, which spares the rest of the plan the same wait.
	down atomic.Pointer[error]
}

func connectionBlock() schema.Block {
	block := schema.SingleNestedBlock{
		MarkdownDescription: "The cluster for `ensure_manifest` and `ensure_object`: `kubeconfig` and `context`, `host` and its credentials, or `in_cluster`. " +
			"The values may be unknown at plan time. With none of these, there is no cluster; the provider never picks one itself.",
		Attributes: map[string]schema.Attribute{},
		Blocks: map[string]schema.Block{"exec": schema.SingleNestedBlock{
			MarkdownDescription: "A credential plugin for `host`, such as `aws eks get-token`.",
			Attributes: map[string]schema.Attribute{
				"api_version": schema.StringAttribute{Optional: true,
					MarkdownDescription: "The version of the plugin's protocol. The default is `client.authentication.k8s.io/v1beta1`."},
				"command": schema.StringAttribute{Optional: true, MarkdownDescription: "The program to run. It is required in this block."},
				"args":    schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: "Its arguments."},
				"env": schema.MapAttribute{Optional: true, Sensitive: true, ElementType: types.StringType,
					MarkdownDescription: "Variables to add to its environment."},
			},
		}},
	}
	tfschema.Add(block.Attributes, new(manifest.Connection).Options(), "token", "client_key")
	return block
}

type execModel struct {
	APIVersion types.String      `tfsdk:"api_version"`
	Command    types.String      `tfsdk:"command"`
	Args       []string          `tfsdk:"args"`
	Env        map[string]string `tfsdk:"env"`
}

func (c *connection) configure(ctx context.Context, config tfsdk.Config) (diags diag.Diagnostics) {
	provider := tfvalue.ObjectOf(config.Raw)
	_ = provider.Decode(c.lock.Options())                        // The feature that declares them reports their faults.
	c.skipUnreachable, _ = feature.SkipsUnreachable(ctx, config) // The provider reports its fault.
	c.known = provider.Known(blockName)
	if !c.known {
		return nil
	}
	var settings manifest.Connection
	block := tfvalue.ObjectOf(provider[blockName])
	if err := block.Decode(settings.Options()); err != nil {
		diags.AddAttributeError(path.Root(blockName), "Invalid kubernetes block", err.Error())
	}
	var exec *execModel
	diags.Append(config.GetAttribute(ctx, path.Root(blockName).AtName("exec"), &exec)...)
	if exec != nil {
		settings.Exec = &manifest.Exec{APIVersion: exec.APIVersion.ValueString(), Command: exec.Command.ValueString(), Args: exec.Args, Env: exec.Env}
	}
	c.open = sync.OnceValues(func() (*manifest.Cluster, error) {
		if settings.Host == "" && settings.Kubeconfig == "" && settings.Context == "" && !settings.InCluster {
			return nil, errNoCluster
		}
		for _, name := range []string{"kubeconfig", "context", "host"} {
			if block.Get(name) == "" {
				return nil, fmt.Errorf("%s is empty in the provider's kubernetes block, and another cluster is not used in its place; "+
					"give it a value, or null", name)
			}
		}
		return manifest.Connect(settings)
	})
	return diags
}

func (c *connection) cluster() (*manifest.Cluster, error) {
	if !c.known {
		return nil, errUnknownCluster
	}
	if err := c.down.Load(); err != nil {
		return nil, *err
	}
	return c.open()
}
