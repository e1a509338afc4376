package manifest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
)

func encodeMembers(members map[ID]member) string {
	lines := make([]string, 0, len(members))
	for _, m := range members {
		line, _ := json.Marshal(m) // It holds only plain values.
		lines = append(lines, string(line))
	}
	slices.Sort(lines)
	return "[\n" + strings.Join(lines, ",\n") + "\n]\n"
}

// checkRoom fails if the record could not hold these members once they are applied.
func checkRoom(members map[ID]member) error {
	bare := make(map[ID]member, len(members))
	for id, m := range members {
		bare[id] = member{ID: id, Version: m.Version, Adopted: m.Adopted}
	}
	if len(encodeMembers(bare))+proofBytes*len(bare) > maxRecordBytes {
		return fmt.Errorf("%d objects are too many for one set, whose record must fit in a ConfigMap; split the manifest", len(bare))
	}
	return nil
}

// fitToRecord shortens the lists of fields if the record has no room for them all.
func fitToRecord(members map[ID]member) map[ID]member {
	const keyBytes = len(`,"fields":""`)
	fit := maps.Clone(members)
	if len(encodeMembers(members)) <= maxRecordBytes {
		return fit
	}
	for id, m := range members {
		m.Fields = ""
		fit[id] = m
	}
	share := (maxRecordBytes-len(encodeMembers(fit)))/len(fit) - keyBytes
	for id, m := range members {
		m.Fields = m.Fields.Within(share)
		fit[id] = m
	}
	return fit
}

// save stores the members, unless another run has changed them since they were read.
func (r *record) save(ctx context.Context, members map[ID]member) error {
	members = fitToRecord(members)
	if r.stored != nil && maps.Equal(members, r.members) {
		return nil
	}
	data := map[string]any{"version": strconv.Itoa(recordVersion), "members": encodeMembers(members)}
	err := r.change(ctx, data, func() (*unstructured.Unstructured, error) {
		if r.stored != nil {
			next := r.stored.DeepCopy()
			next.Object["data"] = data
			return r.configMaps.Update(ctx, next, metav1.UpdateOptions{FieldManager: owners.Self})
		}
		first := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "data": data}}
		first.SetName(r.set.Record().Name)
		first.SetLabels(map[string]string{recordLabel: r.set.Name})
		return r.configMaps.Create(ctx, first, metav1.CreateOptions{FieldManager: owners.Self})
	})
	if err == nil {
		r.members = members
	}
	return err
}

func (r *record) remove(ctx context.Context) error {
	if r.stored == nil {
		return nil
	}
	return r.change(ctx, nil, func() (*unstructured.Unstructured, error) {
		err := r.configMaps.Delete(ctx, r.stored.GetName(), *metav1.NewRVDeletionPrecondition(r.stored.GetResourceVersion()))
		if apierrors.IsNotFound(err) {
			return nil, nil
		}
		return nil, err
	})
}

// maxConflicts bounds the writes of a record that fail although its data is as it was read.
const maxConflicts = 20

// change makes a write that should leave this data. A conflict means another run
// only if the data has changed: a quota or an annotation causes one too, and so
// does our own write when it is sent again.
func (r *record) change(ctx context.Context, data map[string]any, write func() (*unstructured.Unstructured, error)) error {
	dataOf := func(stored *unstructured.Unstructured) map[string]any {
		if stored == nil {
			return nil
		}
		return childMap(stored.DeepCopy().Object, "data")
	}
	stored, err := write()
	for conflicts := 1; conflicts <= maxConflicts && (kubeapi.IsStale(err) || apierrors.IsAlreadyExists(err)); conflicts++ {
		time.Sleep(time.Duration(conflicts) * firstPause)
		stored, err = r.configMaps.Get(ctx, r.set.Record().Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			stored, err = nil, nil
		}
		if err != nil || reflect.DeepEqual(dataOf(stored), data) {
			break
		}
		if !reflect.DeepEqual(dataOf(stored), dataOf(r.stored)) {
			return fmt.Errorf("another run changed the set %s during this one; run again", r.set)
		}
		r.stored = stored
		stored, err = write()
	}
	if err != nil {
		return fmt.Errorf("cannot write the set's record, %s: %w", r.set.Record(), err)
	}
	r.stored = stored
	return nil
}
