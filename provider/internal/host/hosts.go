package host

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/plugin"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// planPatience is how long the plan of a new resource waits for a host.
const planPatience = 15 * time.Second

var errUnknownHost = errors.New("the host's settings are not known until apply")

// hosts gives each resource its engine. Resources on one host share one, which
// lets their concurrent operations share writes of the state file.
type hosts struct {
	config     engine.Config
	pluginDirs []string
	// ssh is the provider's default, or nil.
	ssh values
	// ready is false until all of the provider's settings are known.
	ready bool

	mu      sync.Mutex
	engines map[engineKey]engine.Host
	links   map[remote.Target]*link
}

// A link is the one connection to a target.
type link struct {
	client *remote.Client
	// patience is when plans stop waiting for its first answer.
	patience time.Time
	answered atomic.Bool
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

func providerAttributes() map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{"ssh": providerSSH()}
	tfschema.Add(attributes, new(hosts).settings())
	return attributes
}

func (h *hosts) configure(_ context.Context, config tfsdk.Config) (diags diag.Diagnostics) {
	v, given := valuesOf(config.Raw), map[string]any{}
	h.ssh, h.ready = valuesOf(v["ssh"]), v.known("ssh")
	for _, o := range h.settings() {
		given[o.Name] = v.get(o.Name)
		h.ready = h.ready && v.known(o.Name)
	}
	addOptionError(&diags, path.Empty(), h.settings().Decode(given))
	h.config.Manager = cmp.Or(h.config.Manager, "terraform")
	h.config.Plugins = plugin.NewSet(h.pluginDirs...)
	h.engines, h.links = map[engineKey]engine.Host{}, map[remote.Target]*link{}
	return diags
}

func (h *hosts) known(v values) bool { return h.ready && v.known("ssh") }

// of returns the engine for a resource or data source.
func (h *hosts) of(v values) (engine.Host, error) {
	return h.open(v, engineKey{stateFile: v.text("state_file")})
}

// unrecorded returns an engine on the same host that has no state file.
func (h *hosts) unrecorded(v values) (engine.Host, error) {
	return h.open(v, engineKey{unrecorded: true})
}

func (h *hosts) open(v values, key engineKey) (host engine.Host, err error) {
	if !h.known(v) {
		return nil, errUnknownHost
	}
	link, err := h.link(v)
	if err != nil {
		return nil, err
	}
	config := h.config
	config.StateFile = cmp.Or(key.stateFile, config.StateFile)
	if key.unrecorded {
		config.Record = new(false)
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	key.link = link
	switch host = h.engines[key]; {
	case host != nil:
	case link != nil:
		host = link.client.Host(config)
	default:
		if host, err = engine.New(config); err != nil {
			return nil, err
		}
	}
	h.engines[key] = host
	return host, nil
}

// link returns nil for a resource on this machine. It does not connect.
func (h *hosts) link(v values) (*link, error) {
	if h.ssh == nil && !v.has("ssh") {
		return nil, nil
	}
	target, err := targetOf(h.ssh, valuesOf(v["ssh"]))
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
		h.links[target] = &link{client: client, patience: time.Now().Add(planPatience)}
	}
	return h.links[target], nil
}

// silent reports that a remote host has not answered soon enough for a plan.
// The attempt to connect goes on.
func (h *hosts) silent(ctx context.Context, v values) bool {
	host, err := h.of(v)
	link, _ := h.link(v)
	if err != nil || link == nil || link.answered.Load() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, max(time.Until(link.patience), 50*time.Millisecond))
	defer cancel()
	_, err = host.Observe(ctx, &kind.Dir{Common: kind.Common{Path: "/"}})
	if err != nil && (ctx.Err() != nil || errors.Is(err, remote.ErrUnreachable)) {
		return true
	}
	link.answered.Store(true)
	return false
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
