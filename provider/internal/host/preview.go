package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfrun"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A preview is what applying a configuration now would do.
type preview struct {
	// to has no path if the host or the path is unknown.
	to    destination
	token string
	spec  kind.Spec
	// checked is false when values are unknown or the check failed.
	checked bool
	result  engine.Result
	err     error
}

func (v preview) holds() bool { return v.checked && !v.result.Changed }

func (p *planning) preview(ctx context.Context, rec record) preview {
	v := preview{token: cmp.Or(rec.Token, rand.Text())}
	if !p.hosts.known(p.config) || !p.config.Known(p.subject()) {
		return v
	}
	if now := p.hosts.placeOf(p.config); now.Machine != rec.Machine || now.rebuiltSince(rec.place) {
		// The same apply may have yet to start this machine.
		v.err = p.hosts.awaitBriefly(ctx, p.config, reading)
		if v.err != nil {
			return v
		}
	}
	v.err = p.hosts.use(p.config, reading, func(host engine.Host) (err error) {
		v.to, err = p.locate(ctx, host, p.config, rec)
		if err != nil || !p.config.AllKnown() {
			return err
		}
		return p.check(ctx, host, rec, &v)
	})
	if v.to.path != "" && p.isSecret(p.config) {
		p.secrets.add(location{v.to.Machine, v.to.path})
	}
	return v
}

func (p *planning) check(ctx context.Context, host engine.Host, rec record, v *preview) (err error) {
	wanted := maps.Clone(p.config)
	switch err := p.fillWithheld(ctx, host, wanted, nil, rec); {
	case errors.Is(err, errTextMissing): // the apply knows the configured text
		return nil
	case errors.Is(err, errTextTooLarge):
		v.checked = true
		return nil
	case err != nil:
		return err
	}
	v.spec, err = p.spec(wanted)
	if err != nil {
		addOptionError(p.diags, path.Empty(), err)
		return nil
	}
	instance := rec.instance(wanted)
	instance.Token = v.token
	if v.to.startsAfresh() {
		instance.Receipt = nil
	}
	request := engine.Request{Specs: kind.List{v.spec}, Check: true, Tentative: true, Instance: &instance}
	report, err := host.Apply(ctx, request)
	if err != nil && !errors.Is(err, state.ErrConflict) && !unreachable(err) && p.hasPath() {
		// The state file only adds other managers' claims. The plan stands without it.
		cause := err
		host, err = p.hosts.unrecorded(wanted)
		if err != nil {
			return err
		}
		report, err = host.Apply(ctx, request)
		if err == nil {
			p.diags.AddWarning("Claims were not checked", cause.Error())
		}
	}
	if err != nil {
		return err
	}
	v.checked, v.result = true, report.Resources[0]
	if wanted.Flag("purge") || !p.hasPath() { // no attribute shows what a purge removes, or that a unit is unknown
		addWarnings(p.diags, p.label(wanted), report.Warnings)
	}
	planned := writer{token: v.token, spec: v.spec, alone: v.result}
	if p.hasPath() {
		p.diags.Append(p.conflicts.checkPath(ctx, host, v.to.Machine, planned)...)
	} else {
		p.diags.Append(p.conflicts.checkName(p.definition, v.to.Machine, planned)...)
	}
	return nil
}

// isShown is false for a plan that may be the second, whose findings are old news.
func (p *planning) isShown() bool {
	return p.refreshed.has(p.rec.Token) || tfrun.Current().Command() == "plan"
}

// report tells what the plan's own diff cannot.
//
// Most failures are warnings, because an earlier step of the apply may remove
// their cause. So is a claim that was lost to another manager: Terraform plans
// every resource before a destroy too, and an error would prevent that.
func (p *planning) report(v preview, r reasons) {
	label, creating, conflict := p.label(p.config), p.prior == nil, errors.Is(v.err, state.ErrConflict)
	v.to.warn(p.diags, label, p.rec)
	switch {
	case conflict && creating:
		p.diags.AddError("Another manager claims "+label, v.err.Error())
	case conflict:
		p.diags.AddWarning("Another manager claims "+label, v.err.Error()+"\n\nThe apply will fail while that claim stands.")
	case errors.Is(v.err, errNoHost):
		p.diags.AddAttributeError(path.Root("ssh"), "No host for "+label, v.err.Error())
	case unreachable(v.err):
		advice := label + " was planned unchecked. The apply fails unless the host answers by then."
		if !r.any() && !p.placeEdited() {
			advice += " " + feature.UnreachableAdvice
		}
		p.hosts.warnUnreachable(p.diags, p.config, v.err, advice)
	case v.err != nil:
		p.diags.AddWarning("The apply may fail on "+label, v.err.Error()+"\n\nThe apply will fail unless an earlier step removes the cause.")
	case creating && len(v.result.Replaced) > 0:
		p.diags.AddWarning(fmt.Sprintf("Replacing %s in %s", cmp.Or(v.result.Key, "a line"), label),
			"This takes the place of:\n\n  "+strings.Join(v.result.Replaced, "\n  "))
	case !creating && p.hasPath() && !r.any() && v.result.Changed && v.to.relocation == samePlace && !p.isPinned() && p.isShown():
		p.diags.AddWarning("Why "+label+" is updated", "It differs from its configured value: "+v.result.Detail+".")
	}
}
