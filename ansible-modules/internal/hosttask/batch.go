package hosttask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

type batch struct {
	settings
	resources []any
	manager   string
	takeover  bool
}

func (b *batch) options() option.Set {
	return slices.Concat(option.Set{
		{Name: "resources", Required: true, Field: &b.resources,
			Doc: "The resources, in order. Each has a `kind` (" + strings.Join(kind.Names(), ", ") + ", or a plugin's name) and the options of that kind's module."},
		{Name: "manager", Field: &b.manager, Doc: "Who claims the resources that name no `manager`. The default is `ansible`."},
		{Name: "takeover", Field: &b.takeover, Doc: "Take claims from other managers instead of failing, for the resources that do not set `takeover`."},
	}, b.settings.options(true))
}

// Batch ensures many resources in one run of the engine.
func (r Runner) Batch(ctx context.Context, request protocol.Request) (protocol.Result, error) {
	var b batch
	if err := b.options().Decode(request.Args); err != nil {
		return protocol.Result{}, err
	}
	specs, err := b.specs(r.Plugins != nil)
	if err != nil {
		return protocol.Result{}, err
	}
	report, result, err := r.apply(ctx, request, b.config, specs)
	resources := make([]map[string]any, len(report.Resources))
	for i, resource := range report.Resources {
		resources[i] = describe(resource)
	}
	summary := report.Summary()
	result.Values["resources"], result.Values["summary"] = resources, summary
	result.Msg = fmt.Sprintf("unchanged=%d changed=%d", summary.Unchanged, summary.Changed)
	return result, numbered(err)
}

func (b *batch) specs(withPlugins bool) (kind.List, error) {
	specs, errs := make(kind.List, len(b.resources)), []error{}
	for i, item := range b.resources {
		var err error
		specs[i], err = b.spec(item, withPlugins)
		if err != nil {
			errs = append(errs, fmt.Errorf("resource %d: %w", i+1, err))
		}
	}
	return specs, errors.Join(errs...)
}

func (b *batch) spec(item any, withPlugins bool) (kind.Spec, error) {
	values, ok := item.(map[string]any)
	if !ok {
		return nil, errors.New("expected a mapping, such as {kind: dir, path: /srv/app}")
	}
	name, _ := values["kind"].(string)
	if name != "" && !withPlugins && !slices.Contains(kind.Names(), name) {
		if near := option.Suggest(name, kind.Names()); near != "" {
			return nil, option.Errorf("kind", "%q is unknown; did you mean %q?", name, near)
		}
		return nil, option.Errorf("kind", "%q is not one of %s, and no plugin was delivered for it", name, strings.Join(kind.Names(), ", "))
	}
	if err := adviseMigration(kind.New(name), values); err != nil {
		return nil, err
	}
	spec, err := kind.Decode(values)
	if err != nil {
		return nil, err
	}
	common := spec.Base()
	common.Manager = cmp.Or(common.Manager, b.manager)
	if values["takeover"] == nil {
		common.Takeover = b.takeover
	}
	return spec, nil
}

// numbered puts each resource's place in the list before its fault.
func numbered(err error) error {
	errs := option.Split(err)
	for i, one := range errs {
		if fault, ok := one.(*engine.ResourceError); ok { //nolint:errorlint // a wrapped fault already has words before it
			errs[i] = fmt.Errorf("resource %d: %w", fault.Index+1, one)
		}
	}
	return errors.Join(errs...)
}
