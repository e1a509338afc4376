package host

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

// ImportState cannot see the configuration. It fills in every attribute that
// the configuration might set, and the plan keeps those that agree with it.
// It writes nothing on the host, since it runs during a plan.
func (r *hostResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	objectType := resp.State.Schema.Type().TerraformType(ctx)
	given, err := r.importAttributes(req)
	var state values
	if err == nil {
		state, err = r.stateOf(given, objectType)
	}
	if err != nil {
		resp.Diagnostics.AddError("Invalid import ID", fmt.Sprintf("%v.\n\nThe ID of an ensure_%s is %s, or a JSON object of its attributes.", err, r.name, r.idForm()))
		return
	}
	if err := r.discover(ctx, state, &resp.Diagnostics); err != nil {
		resp.Diagnostics.AddError("Cannot import "+state.text("path"), explain(err))
		return
	}
	rec := record{Token: rand.Text()}
	resp.State.Raw = state.object(objectType)
	rec.save(ctx, resp.Private, &resp.Diagnostics)
	identify(ctx, resp.Identity, state, rec)
}

func (d definition) idForm() string {
	if d.part == nil {
		return "PATH"
	}
	return "PATH:" + strings.ToUpper(d.part[0])
}

// importAttributes returns the attributes that an ID or an identity gives.
func (d definition) importAttributes(req resource.ImportStateRequest) (map[string]any, error) {
	given := map[string]any{"path": req.ID}
	switch {
	case req.ID == "" && req.Identity != nil:
		identity := valuesOf(req.Identity.Raw)
		given["path"] = identity.get("path")
		if d.part != nil {
			given[d.part[0]] = identity.get(d.part[0])
		}
		if identity.has("host") {
			given["ssh"] = map[string]any{"host": identity.get("host")}
		}
	case strings.HasPrefix(req.ID, "{"):
		clear(given)
		decoder := json.NewDecoder(strings.NewReader(req.ID))
		decoder.UseNumber()
		if err := decoder.Decode(&given); err != nil {
			return nil, err
		}
	case d.part != nil:
		path, part, _ := strings.Cut(req.ID, ":")
		if part == "" {
			return nil, fmt.Errorf("%q has no %s after the path", req.ID, d.part[0])
		}
		given["path"], given[d.part[0]] = path, part
	}
	return given, nil
}

func (d definition) stateOf(given map[string]any, objectType tftypes.Type) (values, error) {
	state := nullValues(objectType)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, ok := state[name]; !ok || slices.Contains([]string{"id", "revision", "drift", "on_destroy", d.writeOnly(), d.version()}, name) {
			return nil, fmt.Errorf("an import cannot set %q", name)
		}
		value, err := valueOf(given[name], state[name].Type())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		state[name] = value
	}
	if state.text("path") == "" {
		return nil, errors.New("the path is missing")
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

// discover completes state from the host.
func (r *hostResource) discover(ctx context.Context, state values, diags *diag.Diagnostics) error {
	host, err := r.hosts.of(state)
	if err != nil {
		return err
	}
	spec := r.pathLocator(state.text("path"))
	if r.name != "tree" && (r.name != "custom" || state.has("options")) {
		if spec, err = r.locator(state); err != nil {
			return err
		}
	}
	seen, err := host.Observe(ctx, spec)
	switch {
	case err != nil:
		return err
	case seen.Type == "":
		return errors.New("nothing is at this path")
	case !seen.Found && r.part != nil && seen.Type == "file":
		return fmt.Errorf("the file has no such %s", r.name)
	case !seen.Found || r.name == "tree" && seen.Type != "dir":
		return fmt.Errorf("a %s is at this path, which ensure_%s cannot manage", seen.Type, r.name)
	}
	state.set("id", seen.RealPath)
	state.set("revision", 0)
	if r.text != "" && !state.has("source") && !slices.ContainsFunc(r.textAttributes(), state.has) {
		public := !r.secret || seen.Mode&0o004 != 0 && !holdsSecret(ctx, host, seen)
		r.discoverText(state, seen, public, diags)
	}
	if !state.flag("sensitive") {
		state.set("sensitive", nil)
	}
	return nil
}

// discoverText copies text that anyone on the host can read. Other text may be
// meant for a write-only attribute, so it is copied only on request.
func (d definition) discoverText(state values, seen engine.Observation, public bool, diags *diag.Diagnostics) {
	if state.flag("sensitive") {
		return
	}
	small := len(seen.Value) <= maxCopied && (d.name != "file" || seen.Size <= maxCopied)
	if small && (public || state.has("sensitive")) {
		state.set("content_base64", base64.StdEncoding.EncodeToString(seen.Value))
		if survivesTerraform(seen.Value) {
			state.set(d.text, string(seen.Value))
		}
		return
	}
	for _, name := range d.textAttributes() {
		state.set(name, withheld)
	}
	diags.AddWarning("The text of "+seen.Path+" was not imported", fmt.Sprintf(
		"The file is private or over 1 MB, so its text stays out of Terraform's state. Plans compare the configuration with the disk as usual, "+
			"but a reference to %s gives %q until the resource is next updated.\n\n"+
			"To copy the text of a private file, give the import a JSON ID that has sensitive = false.", d.text, withheld))
}
