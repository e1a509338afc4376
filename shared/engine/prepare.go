package engine

import (
	"cmp"
	"context"
	"io"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// prepare does what needs no lock: it validates, and reads the sources' digests.
func (e *Engine) prepare(ctx context.Context, request Request) (resources []plan.Resource, faults []plan.Fault) {
	for i, spec := range request.Specs {
		r := plan.Resource{Spec: spec, Manager: cmp.Or(spec.Base().Manager, e.config.Manager)}
		err := kind.Validate(spec)
		if err == nil {
			r.Path, err = account.Absolute(spec.Base().Path)
		}
		if err != nil {
			faults = append(faults, plan.Fault{Index: i, Err: err})
			continue
		}
		listSource(ctx, &r, request.Sources)
		resources = append(resources, r)
	}
	return resources, faults
}

func listSource(ctx context.Context, r *plan.Resource, sources source.Reader) {
	path, exclude := kind.SourceOf(r.Spec)
	if path == nil || !r.Spec.Base().Wanted() {
		return
	}
	if sources == nil {
		sources = source.Local{}
		r.LocalSource, _ = account.Absolute(*path)
	}
	r.Source, r.SourceErr = sources.List(ctx, *path, exclude)
	r.Open = func(name string) (io.ReadCloser, error) { return sources.Open(ctx, *path, name) }
}
