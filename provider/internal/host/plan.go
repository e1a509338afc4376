package host

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// ModifyPlan plans either the prior state, which is no change, or exactly the
// configuration. An unknown revision makes the latter an update even when the
// configuration is as it was.
func (r *hostResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	config, prior := valuesOf(req.Config.Raw), valuesOf(req.State.Raw)
	rec := loadRecord(ctx, req.Private, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	if req.Plan.Raw.IsNull() {
		// An error will show when the destroy runs, if it still stands then.
		report, _ := r.destroy(ctx, prior, rec, true)
		addWarnings(&resp.Diagnostics, prior, report.Warnings)
		return
	}

	plan := maps.Clone(config)
	plan.set(r.writeOnly(), nil)
	plan.set("id", tftypes.UnknownValue)
	plan.set("revision", tftypes.UnknownValue)
	if prior == nil {
		r.planCreate(ctx, config, rec, &resp.Diagnostics)
	} else if resp.RequiresReplace = r.relocated(ctx, config, prior); resp.RequiresReplace == nil {
		plan["id"] = prior["id"]
		if r.settled(ctx, config, prior, rec, resp) {
			resp.Plan.Raw = req.State.Raw
			return
		}
	}
	resp.Plan.Raw = plan.object(req.Config.Raw.Type())
}

// planCreate does not wait long for a host, which the same apply may start.
func (r *hostResource) planCreate(ctx context.Context, config values, rec record, diags *diag.Diagnostics) {
	if r.hosts.silent(ctx, config) {
		diags.AddWarning(r.hosts.machine(config)+" does not answer yet",
			"New resources on it were planned unchecked. The apply keeps trying until connect_timeout has passed.")
		return
	}
	r.forecast(ctx, config, rec).report(diags, creating)
}

// relocated returns the attributes that put the resource somewhere else.
func (r *hostResource) relocated(ctx context.Context, config, prior values) (changed path.Paths) {
	switch {
	case config.text("kind") != prior.text("kind"):
		return path.Paths{path.Root("kind")}
	case r.hosts.mayMove(config, prior):
		return path.Paths{path.Root("ssh")}
	case !config["path"].Equal(prior["path"]) && !r.samePath(ctx, config, prior):
		return path.Paths{path.Root("path")}
	}
	return nil
}

// samePath asks the host whether two spellings name one path.
func (r *hostResource) samePath(ctx context.Context, config, prior values) bool {
	host, err := r.hosts.of(prior)
	if err != nil || !config.known("path") {
		return false
	}
	before, errBefore := host.Observe(ctx, r.pathLocator(prior.text("path")))
	after, errAfter := host.Observe(ctx, r.pathLocator(config.text("path")))
	return errBefore == nil && errAfter == nil && before.RealPath == after.RealPath
}

// settled reports whether an existing resource needs no update.
func (r *hostResource) settled(ctx context.Context, config, prior values, rec record, resp *resource.ModifyPlanResponse) bool {
	if machine := r.hosts.machine(config); r.hosts.known(config) && !rec.adopted() && machine != rec.Machine {
		resp.Diagnostics.AddWarning("The provider's ssh leads to another host", fmt.Sprintf(
			"This resource was applied on %s and will now be applied on %s. Nothing is removed from the former.",
			describeMachine(rec.Machine), describeMachine(machine)))
		return false
	}
	// Only ignore_changes can put drift, or an import's stand-in, in config.
	driftIgnored := config.has("drift")
	if driftIgnored || r.holdsWithheld(config) {
		return !r.edited(config, prior, rec, false) && (driftIgnored || !prior.has("drift"))
	}
	pinned := config.has(r.version()) && r.hosts.known(config)
	if pinned && !r.edited(config, prior, rec, false) && !prior.has("drift") {
		return true
	}

	f := r.forecast(ctx, config, rec)
	holds := f.checked && !f.result.Changed
	switch {
	case r.edited(config, prior, rec, holds):
		f.report(&resp.Diagnostics, editing)
		return false
	case prior.has("drift"):
		f.report(&resp.Diagnostics, repairing)
		return holds && !config.has(r.writeOnly())
	}
	f.report(&resp.Diagnostics, following)
	return holds
}

// edited reports whether the configuration says something that the state does
// not. holds says that the host already is as configured.
func (r *hostResource) edited(config, prior values, rec record, holds bool) bool {
	for name, value := range config {
		switch {
		case name == "id" || name == "revision" || name == "drift":
		case name == r.writeOnly():
			if rec.adopted() && config.has(name) {
				return true
			}
		case value.Equal(prior[name]):
		case !rec.adopted() || !r.respells(name, config, prior, holds):
			return true
		}
	}
	return false
}

// respells reports whether the configuration only omits, or spells in another
// way, a value that an import found.
func (d definition) respells(name string, config, prior values, holds bool) bool {
	switch {
	case !prior.has(name) || !d.discovered(name) && name != "path":
		return false
	case !config.has(name):
		return true
	}
	return holds && (prior.text(name) == withheld || !slices.Contains([]string{"line", "key"}, name))
}
