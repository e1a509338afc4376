package hosttask

import (
	"context"
	"maps"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Resource ensures one resource of the request's kind.
func (r Runner) Resource(ctx context.Context, request protocol.Request) (protocol.Result, error) {
	var s settings
	spec, err := decodeResource(request, &s)
	if err != nil {
		return protocol.Result{}, err
	}
	report, result, err := r.apply(ctx, request, s.config, kind.List{spec})
	if len(report.Resources) == 1 {
		resource := report.Resources[0]
		result.Msg = resource.Detail
		maps.Copy(result.Values, describe(resource))
	}
	return result, err
}

func decodeResource(request protocol.Request, s *settings) (kind.Spec, error) {
	spec := kind.New(request.Kind)
	if _, custom := spec.(*kind.Custom); custom { // its own options may stand beside the common ones
		values, own := maps.Clone(request.Args), s.options(false)
		if err := own.Decode(own.Take(values)); err != nil {
			return nil, err
		}
		values["kind"] = request.Kind
		return kind.Decode(values)
	}
	if err := adviseMigration(spec, request.Args); err != nil {
		return nil, err
	}
	if err := resourceOptions(spec, s).Decode(request.Args); err != nil {
		return nil, err
	}
	return spec, kind.Validate(spec)
}

func resourceOptions(spec kind.Spec, s *settings) option.Set {
	_, withSource := spec.Options().Find("source")
	return slices.Concat(spec.Options(), s.options(withSource))
}
