package manifest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// otherRecords returns the records of the cluster's other sets, or none without the right to list them.
func (r *run) otherRecords(ctx context.Context) ([]*record, error) {
	records, err := r.listRecords(ctx, "")
	if err != nil && !apierrors.IsForbidden(err) {
		return nil, fmt.Errorf("cannot look for other sets that it holds: %w", err)
	}
	return slices.DeleteFunc(records, func(other *record) bool {
		return other.set.Record() == r.set.Record() || r.former != nil && other.set.Record() == r.former.set.Record()
	}), nil
}

// neighbourIn names something of another set that would be deleted along with
// a Namespace or a CRD. It returns "" if there is nothing, and for other kinds.
func (r *run) neighbourIn(ctx context.Context, d *removal) (string, error) {
	if !d.is("Namespace") && !d.isCRD() {
		return "", nil
	}
	records, err := r.otherRecords(ctx)
	if err != nil {
		return "", err
	}
	for _, other := range records {
		if d.holds(other.set.Record()) {
			return "the record of the set " + other.set.String(), nil
		}
		for _, id := range slices.SortedFunc(maps.Keys(other.members), compareIDs) {
			if !d.holds(id) {
				continue
			}
			_, object, err := r.find(ctx, other.members[id])
			if err != nil {
				return "", fmt.Errorf("cannot tell whether it holds %s of the set %s: %w", id, other.set, err)
			}
			if object != nil && other.set.marks(object) {
				return fmt.Sprintf("%s of the set %s", id, other.set), nil
			}
		}
	}
	return "", nil
}
