package manifest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

const (
	recordVersion = 1
	// recordLabel finds the records of a cluster. A record is no member, so it
	// does not carry the marker.
	recordLabel = "ensure-suite/record-of"
	// maxRecordBytes is the server's limit on a ConfigMap, less our other keys.
	maxRecordBytes = 1<<20 - 100
	// proofBytes is the most that a resourceVersion and a digest add to a member.
	proofBytes = 80
)

var configMapResource = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}

// A member is one line of a record. Without a digest, it is an object that a
// run meant to write, and that may or may not exist.
type member struct {
	ID
	Version string `json:"version"`
	// The object equalled the manifest with this Digest when it had this ResourceVersion.
	ResourceVersion string `json:"resource_version,omitempty"`
	Digest          string `json:"digest,omitempty"`
}

// A record is a set's membership list, and the ConfigMap that stores it.
type record struct {
	set        SetID
	configMaps dynamic.ResourceInterface
	stored     *unstructured.Unstructured // Nil while the cluster has none.
	members    map[ID]member
}

// Members lists the objects that the cluster records for a set, or returns [ErrNoSet].
func (c *Cluster) Members(ctx context.Context, set SetID) ([]ID, error) {
	if err := (Set{SetID: set}).Validate(); err != nil {
		return nil, err
	}
	found, err := c.loadRecord(ctx, set)
	if err != nil {
		return nil, err
	}
	if found.stored == nil {
		return nil, fmt.Errorf("%w: %s does not exist", ErrNoSet, set.Record())
	}
	return slices.SortedFunc(maps.Keys(found.members), compareIDs), nil
}

func (c *Cluster) loadRecord(ctx context.Context, set SetID) (*record, error) {
	configMaps := c.client.Resource(configMapResource).Namespace(set.home())
	found := &record{set: set, configMaps: configMaps, members: map[ID]member{}}
	stored, err := configMaps.Get(ctx, set.Record().Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err):
		return found, nil
	case apierrors.IsForbidden(err):
		return nil, fmt.Errorf("cannot read the set's record; %w: %w", option.Advice("set {namespace} to one where you may write ConfigMaps"), err)
	case err != nil:
		return nil, fmt.Errorf("cannot read the set's record from the cluster at %s: %w", c.host, err)
	}
	found.stored = stored
	if err := found.decode(); err != nil {
		return nil, fmt.Errorf("%s: %w", set.Record(), err)
	}
	return found, nil
}

func (r *record) decode() error {
	const wayOut = "; restore it, or delete it and apply again, which forgets objects that have left the manifest"
	data, _, _ := unstructured.NestedStringMap(r.stored.Object, "data")
	version, err := strconv.Atoi(data["version"])
	if err != nil || version < 1 {
		return errors.New("it is not the record of a set, or has lost its version" + wayOut)
	}
	if version > recordVersion {
		return fmt.Errorf("the record has version %d, and this release reads version %d; upgrade ensure", version, recordVersion)
	}
	var members []member
	if err := json.Unmarshal([]byte(data["members"]), &members); err != nil {
		return fmt.Errorf("the record's members are damaged (%w)%s", err, wayOut)
	}
	for i, m := range members {
		if m.Kind == "" || m.Name == "" || m.Version == "" {
			return fmt.Errorf("member %d of the record lacks its kind, name or version%s", i+1, wayOut)
		}
		r.members[m.ID] = m
	}
	return nil
}

func encodeMembers(members map[ID]member) string {
	lines := make([]string, 0, len(members))
	for _, m := range members {
		line, _ := json.Marshal(m) // It holds only strings.
		lines = append(lines, string(line))
	}
	slices.Sort(lines)
	return "[\n" + strings.Join(lines, ",\n") + "\n]\n"
}

// checkRoom fails if the record could not hold these members once they are applied.
func checkRoom(members map[ID]member) error {
	bare := make(map[ID]member, len(members))
	for id, m := range members {
		bare[id] = member{ID: id, Version: m.Version}
	}
	if len(encodeMembers(bare))+proofBytes*len(bare) > maxRecordBytes {
		return fmt.Errorf("%d objects are too many for one set, whose record must fit in a ConfigMap; split the manifest", len(bare))
	}
	return nil
}

// save stores the members, unless another run has written the record since it was read.
func (r *record) save(ctx context.Context, members map[ID]member) error {
	if r.stored != nil && maps.Equal(members, r.members) {
		return nil
	}
	next := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "ConfigMap"}}
	if r.stored != nil {
		next = r.stored.DeepCopy()
	}
	next.Object["data"] = map[string]any{"version": strconv.Itoa(recordVersion), "members": encodeMembers(members)}

	var err error
	if r.stored == nil {
		next.SetName(r.set.Record().Name)
		next.SetLabels(map[string]string{recordLabel: r.set.Name})
		next, err = r.configMaps.Create(ctx, next, metav1.CreateOptions{FieldManager: fieldManager})
	} else {
		next, err = r.configMaps.Update(ctx, next, metav1.UpdateOptions{FieldManager: fieldManager})
	}
	if err != nil {
		return r.explain(err)
	}
	r.stored, r.members = next, maps.Clone(members)
	return nil
}

func (r *record) remove(ctx context.Context) error {
	if r.stored == nil {
		return nil
	}
	asRead := metav1.NewRVDeletionPrecondition(r.stored.GetResourceVersion())
	if err := r.configMaps.Delete(ctx, r.stored.GetName(), *asRead); err != nil && !apierrors.IsNotFound(err) {
		return r.explain(err)
	}
	r.stored = nil
	return nil
}

func (r *record) explain(err error) error {
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("another run changed the set %s during this one; run again", r.set)
	}
	return fmt.Errorf("cannot write the set's record, %s: %w", r.set.Record(), err)
}
