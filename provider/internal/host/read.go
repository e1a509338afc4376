package host

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// maxFindings bounds the drift attribute, which a tree could fill.
const maxFindings = 50

// Read never removes the resource: what is gone from the host is drift, and
// plans as an update.
func (r *hostResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state := tfvalue.ObjectOf(req.State.Raw)
	rec := r.loadRecord(ctx, req.Private, state, &resp.Diagnostics)
	identify(ctx, resp.Identity, state, rec)
	if resp.Diagnostics.HasError() || isKeptOnDestroy(state) {
		return
	}
	err := r.hosts.use(state, reading, func(host engine.Host) error { return r.refresh(ctx, host, state, &rec) })
	switch {
	case errors.Is(err, errUnknownHost):
		return
	case unreachable(err) && (r.hosts.skipUnreachable || state.Text("on_destroy") == engine.Keep):
		r.hosts.warnUnreachable(&resp.Diagnostics, state, err, r.label(state)+" was not refreshed, and is taken to be as it was.")
	case err != nil:
		resp.Diagnostics.AddError("Cannot refresh "+r.label(state), explain(err))
		return
	default:
		resp.State.Raw = state.Value(req.State.Raw.Type())
		r.refreshed.add(rec.Token)
	}
	rec.Seen.Unreachable = err != nil
	rec.save(ctx, resp.Private, &resp.Diagnostics)
}

func (r *hostResource) refresh(ctx context.Context, host engine.Host, state tfvalue.Object, rec *record) error {
	findings, err := verify(ctx, host, *rec)
	if err != nil {
		return err
	}
	if !rec.adopted() {
		r.followProvider(ctx, host, state, rec)
		state.Set("id", rec.Path)
	}
	hadDrift := state.Has("drift")
	state.SetTexts("drift", describeFindings(findings, rec.Path))
	state.Set("changes", nil)

	if r.hasPath() {
		if err := r.refreshPath(ctx, host, state, rec, findings, hadDrift); err != nil {
			return err
		}
	}
	if rec.OwesRevision {
		state.Set("revision", state.Number("revision")+1)
		rec.OwesRevision = false
	}
	return nil
}

func (r *hostResource) refreshPath(ctx context.Context, host engine.Host, state tfvalue.Object, rec *record, findings []drift.Entry, hadDrift bool) error {
	rec.Seen.OtherPath = false
	if !rec.adopted() && state.Text("path") != rec.Path {
		resolved, err := r.resolve(ctx, host, state)
		if err == nil && resolved.RealPath != rec.Path {
			state.SetTexts("drift", []string{"the path leads to " + resolved.RealPath})
			rec.Seen.OtherPath = true
			return nil
		}
	}
	if state.Has("source") {
		r.describeSourceChanges(ctx, host, state, *rec, findings)
	}
	if !rec.adopted() && findings == nil && !hadDrift {
		return nil
	}
	// Drift can be such that the part cannot be found, as when a marker is
	// lost. The findings say so, and the plan's own check has the last word.
	seen, err := r.observe(ctx, host, state)
	if err != nil && (findings == nil || unreachable(err)) {
		return err
	}
	if rec.adopted() {
		state.Set("id", seen.RealPath)
	}
	if seen.Found {
		r.copyAttrs(state, seen, rec.adopted())
		r.copyText(ctx, host, state, seen, *rec)
	} else if rec.adopted() {
		state.SetTexts("drift", []string{"missing"})
	}
	return nil
}

// followProvider takes note of new settings in the provider block that lead to
// the same disk, which need no update.
func (r *hostResource) followProvider(ctx context.Context, host engine.Host, state tfvalue.Object, rec *record) {
	now := r.hosts.placeOf(state)
	if now == rec.place || now.rebuiltSince(rec.place) {
		return
	}
	if now.Machine == rec.Machine && now.Account == rec.Account || r.recordedReceipt(ctx, host, rec.Path, *rec) != nil {
		rec.place = now
	}
}

// verify returns what no longer holds of the last apply.
func verify(ctx context.Context, host engine.Host, rec record) (findings []drift.Entry, err error) {
	all, err := host.Verify(ctx, rec.Receipt)
	for _, finding := range all {
		if finding.Status != drift.Noted {
			findings = append(findings, finding)
		}
	}
	return findings, err
}

// observe asks for the text only where the state may hold it.
func (d definition) observe(ctx context.Context, host engine.Host, state tfvalue.Object) (engine.Observation, error) {
	if !d.inClear(state) {
		return d.resolve(ctx, host, state)
	}
	spec, err := d.locator(state)
	if err != nil {
		return engine.Observation{}, err
	}
	return host.Observe(ctx, spec)
}

func describeFindings(findings []drift.Entry, ownPath string) (texts []string) {
	for _, finding := range findings[:min(len(findings), maxFindings)] {
		if finding.Path == ownPath {
			texts = append(texts, finding.Reason)
		} else {
			texts = append(texts, finding.Path+": "+finding.Reason)
		}
	}
	if more := len(findings) - maxFindings; more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return texts
}

// copyAttrs replaces the managed attributes that no longer hold, so that the
// others keep their spelling. With all set, it fills in unmanaged ones too.
func (d definition) copyAttrs(state tfvalue.Object, seen engine.Observation, all bool) {
	update := func(name, actual string, holds bool) {
		if d.discovered(name) && (state.Has(name) && !holds || !state.Has(name) && all) {
			state.Set(name, actual)
		}
	}
	mode, owner, group := state.Text("mode"), state.Text("owner"), state.Text("group")
	update("mode", fmt.Sprintf("%04o", seen.Mode), kind.Perm(mode).Holds(seen.Mode, seen.Type == "dir"))
	update("owner", seen.Owner, owner == seen.Owner || owner == strconv.Itoa(seen.UID))
	update("group", seen.Group, group == seen.Group || group == strconv.Itoa(seen.GID))
}
