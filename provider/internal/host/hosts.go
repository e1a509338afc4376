package host

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

var errUnknownHost = errors.New("the host's settings are not known until apply")

// hosts gives each resource its engine. Resources on one host share one, which
// lets their concurrent operations share writes of the state file.
type hosts struct {
	config engine.Config
	// ready is false until all of the provider's settings are known.
	ready bool

	mu      sync.Mutex
	engines map[engineKey]engine.Host
}

type engineKey struct {
	stateFile  string
	unrecorded bool
}

func (h *hosts) settings() option.Set {
	return append(h.config.Options(), option.Option{Name: "manager", Field: &h.config.Manager,
		Doc: "Who claims what this provider writes on hosts. The default is `terraform`. Give each root module that shares a host its own."})
}

func providerAttributes() map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{}
	for _, o := range new(hosts).settings() {
		if _, ok := o.Field.(**bool); ok {
			attributes[o.Name] = schema.BoolAttribute{Optional: true, MarkdownDescription: o.Doc}
		} else {
			attributes[o.Name] = schema.StringAttribute{Optional: true, MarkdownDescription: o.Doc}
		}
	}
	return attributes
}

func (h *hosts) configure(_ context.Context, config tfsdk.Config) (diags diag.Diagnostics) {
	v, given := valuesOf(config.Raw), map[string]any{}
	h.ready = true
	for _, o := range h.settings() {
		given[o.Name] = v.get(o.Name)
		h.ready = h.ready && v.known(o.Name)
	}
	addOptionError(&diags, path.Empty(), h.settings().Decode(given))
	h.config.Manager = cmp.Or(h.config.Manager, "terraform")
	return diags
}

func (h *hosts) known(v values) bool { return h.ready && v.known("ssh") }

func (h *hosts) name(values) string { return "" }

// of returns the engine for a resource or data source.
func (h *hosts) of(v values) (engine.Host, error) {
	return h.open(v, engineKey{stateFile: v.text("state_file")})
}

// unrecorded returns an engine on the same host that has no state file.
func (h *hosts) unrecorded(v values) (engine.Host, error) {
	return h.open(v, engineKey{unrecorded: true})
}

func (h *hosts) open(v values, key engineKey) (engine.Host, error) {
	if !h.known(v) {
		return nil, errUnknownHost
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if host, ok := h.engines[key]; ok {
		return host, nil
	}
	config := h.config
	config.StateFile = cmp.Or(key.stateFile, config.StateFile)
	if key.unrecorded {
		config.Record = new(false)
	}
	host, err := engine.New(config)
	if err != nil {
		return nil, err
	}
	if h.engines == nil {
		h.engines = map[engineKey]engine.Host{}
	}
	h.engines[key] = host
	return host, nil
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
