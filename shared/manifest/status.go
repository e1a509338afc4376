package manifest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A ListedSet is a set that a cluster has a record of.
type ListedSet struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Members   int    `json:"members"`
}

// Sets lists the sets whose records are in a namespace or, for "", in any, by namespace and name.
func (c *Cluster) Sets(ctx context.Context, namespace string) ([]ListedSet, error) {
	records, err := c.listRecords(withDefaultRetries(ctx), namespace)
	if apierrors.IsForbidden(err) && namespace == "" {
		return nil, fmt.Errorf("cannot list the sets of every namespace; %w: %w", option.Advice("set {namespace} to one where you may list ConfigMaps"), err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the sets of the cluster at %s: %w", c.host, err)
	}
	sets := make([]ListedSet, len(records))
	for i, found := range records {
		sets[i] = ListedSet{Namespace: found.set.Namespace, Name: found.set.Name, Members: len(found.members)}
	}
	slices.SortFunc(sets, func(a, b ListedSet) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return sets, nil
}

// A Health is the state of a member.
type Health string

// The states.
const (
	Ready   Health = "ready"
	Pending Health = "pending"
	Failed  Health = "failed"
	// Missing is a member that does not exist, or does not carry the set's marker.
	Missing Health = "missing"
	// Unknown is a member that could not be read.
	Unknown Health = "unknown"
)

// A MemberStatus says how one member is. Reason is empty for one that is ready.
type MemberStatus struct {
	ID
	Health Health `json:"health"`
	Reason string `json:"reason"`
}

// Status reads each member of a set, which needs no manifest, or returns [ErrNoSet].
// If some cannot be read, it returns both the list and an error.
func (c *Cluster) Status(ctx context.Context, set Set) ([]MemberStatus, error) {
	ctx, r, err := c.start(ctx, set, true)
	if err != nil {
		return nil, err
	}
	if !r.existed {
		return nil, fmt.Errorf("%w: %s does not exist", ErrNoSet, set.Record())
	}
	var statuses []*MemberStatus
	for _, id := range slices.SortedFunc(maps.Keys(r.members), compareIDs) {
		statuses = append(statuses, &MemberStatus{ID: id})
	}
	errs := inParallel(statuses, func(status *MemberStatus) error {
		_, live, err := r.find(ctx, r.members[status.ID])
		if err != nil {
			status.Health = Unknown
			return fmt.Errorf("%s: %w", status.ID, err)
		}
		status.Health, status.Reason = r.healthOf(r.members[status.ID], live)
		return nil
	})
	list := make([]MemberStatus, len(statuses))
	for i, status := range statuses {
		list[i] = *status
	}
	return list, joinErrors(errs)
}

func (r *run) healthOf(m member, live *unstructured.Unstructured) (Health, string) {
	switch {
	case live == nil && m.is("Job") && m.Digest != "" && m.Fields.Has(fieldpath.MakePathOrDie("spec", "ttlSecondsAfterFinished")):
		return Ready, ""
	case live == nil:
		return Missing, "it does not exist"
	case !r.owns(live):
		return Missing, "it does not carry the marker of this set"
	}
	switch status := readiness(live); {
	case status.Failed:
		return Failed, status.Reason
	case status.Reason != "":
		return Pending, status.Reason
	}
	return Ready, ""
}
