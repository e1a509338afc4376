package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A run is one plan, apply or delete of a set.
type run struct {
	*Cluster
	set    Set
	dryRun bool
	// lenient is Request.Tentative.
	lenient bool
	// keepAll and othersMayGo are Request.Keep and Request.OthersMayGo.
	keepAll, othersMayGo bool
	deadline             time.Time
	mapper               *kubeapi.Mapper
	record               *record
	// existed means that the cluster had the record when the run began.
	existed bool
	// former is the record of Set.RenamedFrom, or nil.
	former *record
	// members is what the record should hold by now.
	members map[ID]member
	steps   []*step
	results []Result
	// pruned means that no member that left the manifest is still to be deleted.
	pruned bool

	// listings holds, by namespace, the function that returns its contents.
	listings sync.Map

	mu                sync.Mutex
	warnings, missing []string
	advice            []option.Advice
	progress          Progress
}

// newRun starts the clock. The run's requests have to use the context that it returns.
func (c *Cluster) newRun(ctx context.Context, set Set) (context.Context, *run) {
	set.Timeout = cmp.Or(set.Timeout, DefaultTimeout)
	return kubeapi.WithRetries(ctx, set.Timeout), &run{
		Cluster: c, set: set, deadline: time.Now().Add(set.Timeout), mapper: c.client.NewMapper(), members: map[ID]member{},
	}
}

// start is newRun for a set that is checked, and whose record is read.
func (c *Cluster) start(ctx context.Context, set Set, dryRun bool) (context.Context, *run, error) {
	if err := errors.Join(set.Validate(), checkObjects(set.Objects)); err != nil {
		return nil, nil, err
	}
	ctx, r := c.newRun(ctx, set)
	r.dryRun = dryRun
	var err error
	r.record, err = c.loadRecord(ctx, set.SetID)
	if err != nil {
		return nil, nil, err
	}
	r.existed = r.record.stored != nil
	if from := set.RenamedFrom; from != nil && from.Record() != set.Record() {
		r.former, err = c.loadRecord(ctx, *from)
		if err != nil {
			return nil, nil, err
		}
		if set.CreateOnly && len(r.former.members) > 0 {
			return nil, nil, option.Advice("{create_only} changes no object, so it cannot move the members of a set to a new name or namespace")
		}
		maps.Copy(r.members, r.former.members)
	}
	maps.Copy(r.members, r.record.members)
	return ctx, r, nil
}

func (r *run) report() Report {
	slices.Sort(r.warnings)
	return Report{Results: r.results, Warnings: slices.Compact(r.warnings), Advice: r.advice, Missing: r.missing, SetExisted: r.existed}
}

// advance counts finished objects and reports the latest activity.
func (r *run) advance(finished int, format string, args ...any) {
	if r.set.Progress == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress.Done += finished
	r.progress.Activity = fmt.Sprintf(format, args...)
	r.set.Progress(r.progress)
}
