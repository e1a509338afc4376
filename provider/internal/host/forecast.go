package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A forecast is what applying a configuration now would do.
type forecast struct {
	path string
	// checked is false when values are unknown or the check failed.
	checked bool
	result  engine.Result
	err     error
	// findings are shown whatever the plan is.
	findings diag.Diagnostics
}

// An occasion is why a resource is being planned.
type occasion int

const (
	creating occasion = iota
	editing
	repairing
	// following is for a resource with no edit and no drift. It changes only
	// with what Terraform cannot see: a source, or a write-only value.
	following
)

func (r *hostResource) forecast(ctx context.Context, config values, rec record) forecast {
	f := forecast{path: config.text("path")}
	for name := range config {
		if !config.known(name) {
			return f
		}
	}
	spec, err := r.spec(config)
	if err != nil {
		addOptionError(&f.findings, path.Empty(), err)
		return f
	}
	instance := rec.instance(config)
	instance.Token = cmp.Or(instance.Token, rand.Text())
	request := engine.Request{Specs: kind.List{spec}, Check: true, Tentative: true, Instance: &instance}

	host, report, err := check(ctx, r.hosts.of, config, request)
	if err != nil && !errors.Is(err, state.ErrConflict) && !errors.Is(err, remote.ErrUnreachable) {
		// The state file only adds other managers' claims. The plan stands without it.
		cause := err
		if host, report, err = check(ctx, r.hosts.unrecorded, config, request); err == nil {
			f.findings.AddWarning("Claims were not checked", explain(cause))
		}
	}
	if err != nil {
		if !errors.Is(err, errUnknownHost) {
			f.err = err
		}
		return f
	}
	f.checked, f.result = true, report.Resources[0]
	if tree, ok := spec.(*kind.Tree); ok && tree.Purge { // no attribute shows what a purge removes
		addWarnings(&f.findings, config, report.Warnings)
	}
	f.findings.Append(r.rivals.enter(ctx, host, r.hosts.machine(config), rival{token: instance.Token, spec: spec, alone: f.result})...)
	return f
}

func check(ctx context.Context, hostOf func(values) (engine.Host, error), config values, request engine.Request) (engine.Host, engine.Report, error) {
	host, err := hostOf(config)
	if err != nil {
		return nil, engine.Report{}, err
	}
	report, err := host.Apply(ctx, request)
	return host, report, err
}

// report tells what the plan's own diff cannot.
//
// Most failures are warnings, because an earlier step of the apply may remove
// their cause. So is a claim that was lost to another manager: Terraform plans
// every resource before a destroy too, and an error would prevent that.
func (f forecast) report(diags *diag.Diagnostics, why occasion) {
	diags.Append(f.findings...)
	conflict := errors.Is(f.err, state.ErrConflict)
	switch {
	case conflict && why == creating:
		diags.AddError("Another manager claims "+f.path, explain(f.err))
	case conflict:
		diags.AddWarning("Another manager claims "+f.path, explain(f.err)+"\n\nThe apply will fail while that claim stands.")
	case errors.Is(f.err, errNoHost):
		diags.AddAttributeError(path.Root("ssh"), "No host for "+f.path, explain(f.err))
	case f.err != nil:
		diags.AddWarning("The apply may fail on "+f.path, explain(f.err)+"\n\nThe apply will fail unless an earlier step removes the cause.")
	case why == creating && len(f.result.Replaced) > 0:
		diags.AddWarning(fmt.Sprintf("Replacing %s in %s", cmp.Or(f.result.Key, "a line"), f.path),
			"This takes the place of:\n\n  "+strings.Join(f.result.Replaced, "\n  "))
	case why == following && f.result.Changed:
		diags.AddWarning("Why "+f.path+" is updated", "It differs from its source or its configured value: "+f.result.Detail+".")
	}
}
