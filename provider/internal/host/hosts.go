package host

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfrun"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/plugin"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

var errUnknownHost = errors.New("the host's settings are not known until apply")

// hosts gives each resource its engine. Resources on one host share one, which
// lets their concurrent operations share one reading of the state file.
type hosts struct {
	config     engine.Config
	pluginDirs []string
	// ssh is the provider's default, or nil.
	ssh tfvalue.Object
	// ready is false until all of the provider's settings are known.
	ready           bool
	skipUnreachable bool

	mu      sync.Mutex
	engines map[engineKey]engine.Host
	links   map[remote.Target]*link
}

type engineKey struct {
	// link is nil for this machine.
	link       *link
	stateFile  string
	unrecorded bool
}

func (h *hosts) settings() option.Set {
	return append(h.config.Options(), option.Option{Name: "manager", Field: &h.config.Manager,
		Doc: "Who claims what this provider writes on hosts. The default is `terraform`. Give each root module that shares a host its own."},
		option.Option{Name: "plugin_dirs", Field: &h.pluginDirs,
			Doc: "Local folders that hold the `ensure-kind-NAME` programs for `ensure_custom`, also for remote hosts. The default is `ENSURE_PLUGIN_PATH`."})
}

func providerAttributes() map[string]providerschema.Attribute {
	attributes := map[string]providerschema.Attribute{"ssh": sshAttribute(providerSSHDoc)}
	tfschema.Add(attributes, new(hosts).settings())
	return attributes
}

func (h *hosts) configure(ctx context.Context, config tfsdk.Config) (diags diag.Diagnostics) {
	v := tfvalue.ObjectOf(config.Raw)
	h.ssh, h.ready = tfvalue.ObjectOf(v["ssh"]), v.Known("ssh")
	for _, o := range h.settings() {
		h.ready = h.ready && v.Known(o.Name)
	}
	addOptionError(&diags, path.Empty(), v.Decode(h.settings()))
	h.skipUnreachable, _ = feature.SkipsUnreachable(ctx, config)
	h.config.Manager = cmp.Or(h.config.Manager, "terraform")
	// Terraform starts a process for each provider block, and all of them are one run.
	h.config.Command, h.config.RunID = "terraform", cmp.Or(os.Getenv("ENSURE_RUN_ID"), tfrun.Current().ID())
	h.config.Plugins = plugin.NewSet(h.pluginDirs...)
	h.engines, h.links = map[engineKey]engine.Host{}, map[remote.Target]*link{}
	return diags
}

func (h *hosts) known(v tfvalue.Object) bool { return h.ready && v.Known("ssh") }

func (h *hosts) records() bool { return h.config.Record == nil || *h.config.Record }

// sshOf returns the settings that lead to a resource, or nil for this machine.
func (h *hosts) sshOf(v tfvalue.Object) tfvalue.Object {
	if h.ssh == nil && !v.Has("ssh") {
		return nil
	}
	return mergeSSH(h.ssh, tfvalue.ObjectOf(v["ssh"]))
}

// of returns the engine for a resource or data source. It does not connect.
func (h *hosts) of(v tfvalue.Object) (engine.Host, error) {
	return h.open(v, engineKey{stateFile: v.Text("state_file")})
}

// unrecorded returns an engine on the same host that has no state file.
func (h *hosts) unrecorded(v tfvalue.Object) (engine.Host, error) {
	return h.open(v, engineKey{unrecorded: true})
}

func (h *hosts) open(v tfvalue.Object, key engineKey) (engine.Host, error) {
	link, err := h.link(v)
	if err != nil {
		return nil, err
	}
	key.link = link
	return h.engine(key)
}

func (h *hosts) engine(key engineKey) (engine.Host, error) {
	config := h.config
	config.StateFile = cmp.Or(key.stateFile, config.StateFile)
	if key.unrecorded {
		config.Record = new(false)
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.engines[key] != nil:
	case key.link != nil:
		h.engines[key] = key.link.client.Host(config)
	default:
		local, err := engine.New(config)
		if err != nil {
			return nil, err
		}
		h.engines[key] = local
	}
	return h.engines[key], nil
}

// link returns nil for a resource on this machine.
func (h *hosts) link(v tfvalue.Object) (*link, error) {
	if !h.known(v) {
		return nil, errUnknownHost
	}
	settings := h.sshOf(v)
	if settings == nil {
		return nil, nil
	}
	target, err := targetOf(settings)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.links[target] == nil {
		client, err := remote.NewClient(target)
		if err != nil {
			return nil, err
		}
		h.links[target] = &link{client: client, briefUntil: time.Now().Add(briefWait)}
	}
	return h.links[target], nil
}

// logStats logs a local engine's running totals.
func logStats(ctx context.Context, host engine.Host) {
	if local, ok := host.(*engine.Engine); ok {
		stats := local.Stats()
		tflog.Info(ctx, "engine totals", map[string]any{
			"operations": stats.Operations, "state_writes": stats.StateWrites, "state_ms": int64(stats.StateTime / time.Millisecond),
		})
	}
}
