package host

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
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
	ssh values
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
	v, given := valuesOf(config.Raw), map[string]any{}
	h.ssh, h.ready = valuesOf(v["ssh"]), v.known("ssh")
	for _, o := range h.settings() {
		given[o.Name] = v.get(o.Name)
		h.ready = h.ready && v.known(o.Name)
	}
	addOptionError(&diags, path.Empty(), h.settings().Decode(given))
	h.skipUnreachable, _ = feature.SkipsUnreachable(ctx, config)
	h.config.Manager = cmp.Or(h.config.Manager, "terraform")
	h.config.Command = "terraform"
	h.config.Plugins = plugin.NewSet(h.pluginDirs...)
	h.engines, h.links = map[engineKey]engine.Host{}, map[remote.Target]*link{}
	return diags
}

func (h *hosts) known(v values) bool { return h.ready && v.known("ssh") }

func (h *hosts) records() bool { return h.config.Record == nil || *h.config.Record }

// sshOf returns the settings that lead to a resource, or nil for this machine.
func (h *hosts) sshOf(v values) values {
	if h.ssh == nil && !v.has("ssh") {
		return nil
	}
	return mergeSSH(h.ssh, valuesOf(v["ssh"]))
}

// of returns the engine for a resource or data source. It does not connect.
func (h *hosts) of(v values) (engine.Host, error) {
	return h.open(v, engineKey{stateFile: v.text("state_file")})
}

// unrecorded returns an engine on the same host that has no state file.
func (h *hosts) unrecorded(v values) (engine.Host, error) {
	return h.open(v, engineKey{unrecorded: true})
}

func (h *hosts) open(v values, key engineKey) (host engine.Host, err error) {
	if key.link, err = h.link(v); err != nil {
		return nil, err
	}
	return h.engine(key)
}

func (h *hosts) engine(key engineKey) (host engine.Host, err error) {
	config := h.config
	config.StateFile = cmp.Or(key.stateFile, config.StateFile)
	if key.unrecorded {
		config.Record = new(false)
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.engines[key] != nil:
		return h.engines[key], nil
	case key.link != nil:
		host = key.link.client.Host(config)
	default:
		if host, err = engine.New(config); err != nil {
			return nil, err
		}
	}
	h.engines[key] = host
	return host, nil
}

// link returns nil for a resource on this machine.
func (h *hosts) link(v values) (*link, error) {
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
