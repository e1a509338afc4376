package manifest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// otherRecords returns the records of the cluster's other sets, or none without the right to list them.
func (r *run) otherRecords(ctx context.Context) ([]*record, error) {
	list, err := r.client.Resource(configMapResource).List(ctx, metav1.ListOptions{LabelSelector: recordLabel})
	if apierrors.IsForbidden(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot look for other sets that it holds: %w", err)
	}
	var records []*record
	for _, stored := range list.Items {
		set := SetID{Name: stored.GetLabels()[recordLabel], Namespace: stored.GetNamespace()}
		if set.Record() != r.set.Record() && (r.former == nil || set.Record() != r.former.set.Record()) {
			other := &record{set: set, stored: &stored, members: map[ID]member{}}
			_ = other.decode() // What cannot be read is its own set's to report.
			records = append(records, other)
		}
	}
	return records, nil
}

// neighbourIn names something of another set that would be deleted along with
// a Namespace or a CRD. It returns "" if there is nothing, and for other kinds.
func (r *run) neighbourIn(ctx context.Context, id ID, live *unstructured.Unstructured) (string, error) {
	if !id.is("Namespace") && !id.isCRD() || live.GetDeletionTimestamp() != nil {
		return "", nil
	}
	defined := definedKind(live.Object)
	holds := func(other ID) bool {
		return id == namespaceID(other.Namespace) || other.Group == defined.Group && other.Kind == defined.Kind
	}
	records, err := r.otherRecords(ctx)
	if err != nil {
		return "", err
	}
	for _, other := range records {
		if holds(other.set.Record()) {
			return "the record of the set " + other.set.String(), nil
		}
		for _, held := range slices.SortedFunc(maps.Keys(other.members), compareIDs) {
			if !holds(held) {
				continue
			}
			_, object, err := r.find(ctx, other.members[held])
			if err != nil {
				return "", fmt.Errorf("cannot tell whether it holds %s of the set %s: %w", held, other.set, err)
			}
			if object != nil && other.set.marks(object) {
				return fmt.Sprintf("%s of the set %s", held, other.set), nil
			}
		}
	}
	return "", nil
}
