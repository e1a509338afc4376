package host

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

func (r *hostResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := tfvalue.ObjectOf(req.Config.Raw)
	if r.holdsWithheld(config) {
		resp.Diagnostics.AddAttributeWarning(path.Root(r.Text), "The text of "+r.label(config)+" is not managed",
			"It is the stand-in that an import leaves for private text, so the text stays as the host has it. "+
				"Give the real text, through "+r.writeOnly()+" if it is a secret.")
	}
	for _, fault := range r.certainFaults(config) {
		var bad *option.Error
		if errors.As(fault, &bad) && bad.Option == r.Text && config.Has(r.writeOnly()) && !config.Has(r.Text) {
			fault = &option.Error{Option: r.writeOnly(), Err: bad.Err}
		}
		addOptionError(&resp.Diagnostics, path.Empty(), fault)
	}
}

// certainFaults returns the faults that no unknown value can cure. An unknown
// may turn out null, so a fault must show with none of them set, with each one
// alone, and with all.
func (d definition) certainFaults(config tfvalue.Object) []error {
	var unknown []string
	for name, value := range config {
		if !value.IsFullyKnown() {
			unknown = append(unknown, name)
		}
	}
	faults := d.faults(config, unknown, unknown)
	for i := 0; len(faults) > 0 && i <= len(unknown); i++ {
		others := d.faults(config, unknown, unknown[i:min(i+1, len(unknown))])
		faults = slices.DeleteFunc(faults, func(fault error) bool {
			return !slices.ContainsFunc(others, func(other error) bool { return other.Error() == fault.Error() })
		})
	}
	return faults
}

// faults validates config with its unknown values null, but for a sample
// in the chosen ones and in those that cannot be null.
func (d definition) faults(config tfvalue.Object, unknown, chosen []string) []error {
	v := maps.Clone(config)
	for _, name := range unknown {
		v.Set(name, nil)
		o, _ := d.offered.Find(name)
		if slices.Contains(chosen, name) || o.Required || name == "kind" {
			v[name] = sample(name, config[name].Type())
		}
	}
	var faults []error
	if v.Has("drift") {
		faults = append(faults, option.Errorf("drift", "cannot be set; to leave drift unrepaired, name it in ignore_changes"))
	}
	if v.Has(d.Text) && v.Has(d.writeOnly()) {
		faults = append(faults, option.Errorf(d.Text, "give only one of %s and %s", d.Text, d.writeOnly()))
	}
	if v.Has(d.version()) && !v.Has(d.writeOnly()) && !slices.Contains(unknown, d.writeOnly()) {
		faults = append(faults, option.Errorf(d.version(), "needs %s", d.writeOnly()))
	}
	if d.holdsWithheld(v) && d.offers("content_base64") {
		v.Set("content_base64", nil)
		v.Set(d.Text, "text")
	}
	spec, err := d.decode(v, d.options(v))
	if err == nil {
		err = kind.Validate(spec)
	}
	return append(faults, option.Split(err)...)
}

// sample returns a valid value for an attribute.
func sample(name string, t tftypes.Type) tftypes.Value {
	text := cmp.Or(map[string]string{"mode": "0644", "dir_mode": "0644", "marker": "{mark}", "timeout": "1s", "environment": "A=b"}[name], "text")
	switch {
	case t.Is(tftypes.Bool):
		return tftypes.NewValue(t, true)
	case t.Is(tftypes.Number):
		return tftypes.NewValue(t, 1)
	}
	return tftypes.NewValue(tftypes.String, text) // an option takes this for a list of one, too
}
