package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// outputs returns the attributes that hold what a kind's program printed.
func (d definition) outputs() []string {
	if !d.Prints {
		return nil
	}
	return []string{"stdout", "stderr"}
}

// reports tells whether an attribute is an effect or an output, which no configuration sets.
func (d definition) reports(name string) bool {
	return slices.Contains(d.Effects, name) || slices.Contains(d.outputs(), name)
}

// addEffects completes the attributes of a kind that has no path.
//
// An effect is shown as an unknown value, because Terraform plans again just
// before it applies, and only an unknown may then turn out otherwise.
func (d definition) addEffects(attributes map[string]schema.Attribute) {
	attributes["id"] = schema.StringAttribute{Computed: true, MarkdownDescription: "The name."}
	onDestroy := attributes["on_destroy"].(schema.StringAttribute)
	onDestroy.MarkdownDescription = "`revert` (the default) puts each switch that this resource sets back as it found it, and `delete` turns each off. " +
		"`keep` leaves everything, and works without a connection. What has run is never taken back."
	attributes["on_destroy"] = onDestroy
	for _, effect := range d.Effects {
		attributes[effect] = schema.BoolAttribute{Computed: true, MarkdownDescription: fmt.Sprintf(
			"Appears in a plan whose apply will %s the %s, or may do so. In the state it is null.", effect, d.Name)}
	}
	for _, stream := range d.outputs() {
		attributes[stream] = schema.StringAttribute{Computed: true, MarkdownDescription: fmt.Sprintf(
			"The end of what the last run printed on %s. It is empty under `sensitive`, and null until there has been a run.", stream)}
	}
}

// expectEffects notes what the apply will do, once the run's other changes are made.
// The second plan must add nothing to the first.
func (p *planning) expectEffects(ctx context.Context, v preview, follows bool) {
	switch {
	case p.hasPath() || !p.isShown():
	case !v.checked:
		p.effects = p.possibleEffects()
	case !follows:
		p.effects = v.result.Effects
	default:
		p.effects = p.possibleEffects()
		instance := p.rec.instance(p.config)
		request := engine.Request{Specs: kind.List{v.spec}, Check: true, Tentative: true, WatchedWillChange: true, Instance: &instance}
		host, _ := p.hosts.of(p.config) // the preview has reached it
		if report, err := host.Apply(ctx, request); err == nil {
			p.effects = report.Resources[0].Effects
		}
	}
}

// possibleEffects goes by the configuration alone.
func (p *planning) possibleEffects() []string {
	if p.hasPath() || !p.Prints && !p.config.Has("watch") {
		return nil
	}
	return []string{cmp.Or(p.config.Text("on_change"), p.Effects[0])}
}

func (p *planning) planEffects(plan tfvalue.Object) {
	for _, effect := range p.effects {
		plan.Set(effect, tftypes.UnknownValue)
	}
	for _, stream := range p.outputs() {
		plan.Copy(stream, p.prior)
		if !plan.Known("revision") {
			plan.Set(stream, tftypes.UnknownValue)
		}
	}
}

// completeEffects keeps the output of an earlier run if there has been none since.
func (d definition) completeEffects(plan, prior tfvalue.Object, result engine.Result) {
	for _, effect := range d.Effects {
		plan.Set(effect, nil)
	}
	for _, stream := range d.outputs() {
		switch {
		case plan.Known(stream):
		case result.Output != nil:
			plan.Set(stream, map[string]string{"stdout": result.Output.Stdout, "stderr": result.Output.Stderr}[stream])
		case prior.Has(stream) && plan.Flag("sensitive"):
			plan.Set(stream, "")
		default:
			plan.Set(stream, prior.Get(stream))
		}
	}
}
