package host

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfrun"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
)

// ImportState cannot see the configuration. It fills in every attribute that
// the configuration might set, and the plan keeps those that agree with it.
// It writes nothing on the host, since it runs during a plan.
func (r *hostResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	objectType := resp.State.Schema.Type().TerraformType(ctx)
	given, err := r.importAttributes(req)
	var state tfvalue.Object
	if err == nil {
		state, err = r.stateOf(given, objectType)
	}
	if err != nil {
		resp.Diagnostics.AddError("Invalid import ID", fmt.Sprintf("%v.\n\nThe ID of an ensure_%s is %s, or a JSON object of its attributes.", err, r.Name, r.idForm()))
		return
	}
	state.Set("id", r.label(state))
	state.Set("revision", 0)
	var key string
	if r.hasPath() {
		key, err = r.discover(ctx, state, &resp.Diagnostics)
		if err != nil {
			resp.Diagnostics.AddError("Cannot import "+r.label(state), err.Error())
			return
		}
		if tfrun.Current().Command() == "import" && r.hosts.records() { // which makes no plan
			warnUnclaimed(&resp.Diagnostics, r.label(state))
		}
	}
	rec := r.adopt(key)
	resp.State.Raw = state.Value(objectType)
	rec.save(ctx, resp.Private, &resp.Diagnostics)
	identify(ctx, resp.Identity, state, rec)
}

func (d definition) idForm() string {
	if len(d.part()) == 0 {
		return strings.ToUpper(d.subject())
	}
	return "PATH:" + strings.ToUpper(d.part()[0])
}

// importAttributes returns the attributes that an ID or an identity gives.
func (d definition) importAttributes(req resource.ImportStateRequest) (map[string]any, error) {
	given := map[string]any{d.subject(): req.ID}
	switch {
	case req.ID == "" && req.Identity != nil:
		identity := tfvalue.ObjectOf(req.Identity.Raw)
		given[d.subject()] = identity.Get(d.subject())
		if len(d.part()) > 0 {
			given[d.part()[0]] = identity.Get(d.part()[0])
		}
		if identity.Has("host") {
			given["ssh"] = map[string]any{"host": identity.Get("host")}
		}
	case strings.HasPrefix(req.ID, "{"):
		clear(given)
		decoder := json.NewDecoder(strings.NewReader(req.ID))
		decoder.UseNumber()
		if err := decoder.Decode(&given); err != nil {
			return nil, err
		}
	case len(d.part()) > 0:
		path, part, _ := strings.Cut(req.ID, ":")
		if part == "" {
			return nil, fmt.Errorf("%q has no %s after the path", req.ID, d.part()[0])
		}
		given["path"], given[d.part()[0]] = path, part
	}
	return given, nil
}

func (d definition) stateOf(given map[string]any, objectType tftypes.Type) (tfvalue.Object, error) {
	state := tfvalue.NullObject(objectType)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, ok := state[name]; !ok || slices.Contains([]string{"id", "revision", "drift", "changes", "on_destroy", d.writeOnly(), d.version()}, name) {
			return nil, fmt.Errorf("an import cannot set %q", name)
		}
		value, err := valueOf(given[name], state[name].Type())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		state[name] = value
	}
	if d.label(state) == "" {
		return nil, fmt.Errorf("the %s is missing", d.subject())
	}
	return state, nil
}

// valueOf gives a dynamic value the type that the same literal has in HCL.
func valueOf(decoded any, t tftypes.Type) (tftypes.Value, error) {
	data, err := json.Marshal(decoded)
	if err == nil && t.Is(tftypes.DynamicPseudoType) {
		implied, _ := ctyjson.ImpliedType(data)
		data, err = json.Marshal(map[string]any{"value": decoded, "type": implied})
	}
	if err != nil {
		return tftypes.Value{}, err
	}
	return tftypes.ValueFromJSONWithOpts(data, t, tftypes.ValueFromJSONOpts{})
}
