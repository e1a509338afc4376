package host

import (
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// A hostResource is one resource type. It keeps nothing of any one instance.
type hostResource struct {
	definition
	*process
}

// A process is what the resources and data sources of one provider process
// share. Terraform starts one for a plan and another for its apply, for each
// provider configuration.
type process struct {
	hosts     hosts
	conflicts conflicts
	writes    plannedWrites
	creates   creates
	// refreshed holds the tokens of the resources that were read, and adoptedNow
	// those that were imported or moved. Both stay empty during an apply.
	refreshed, adoptedNow set[string]
	secrets               secrets
}

// A location is a path with no symlink in it, on a machine.
type location struct{ machine, path string }

// A set may be used concurrently.
type set[T comparable] struct{ members sync.Map }

func (s *set[T]) add(member T) { s.members.Store(member, nil) }

func (s *set[T]) has(member T) bool {
	_, ok := s.members.Load(member)
	return ok
}

var (
	_ resource.ResourceWithValidateConfig = (*hostResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*hostResource)(nil)
	_ resource.ResourceWithIdentity       = (*hostResource)(nil)
	_ resource.ResourceWithImportState    = (*hostResource)(nil)
	_ resource.ResourceWithMoveState      = (*hostResource)(nil)
)
