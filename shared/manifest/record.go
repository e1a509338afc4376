package manifest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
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
	// Fields is what that manifest declared, as far as the record has room. Without it, the object is compared again.
	Fields fields.Declared `json:"fields,omitempty"`
	// Adopted marks a Namespace that was there before the set.
	Adopted bool `json:"adopted,omitempty"`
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
	found, err := c.loadRecord(withDefaultRetries(ctx), set)
	if err != nil {
		return nil, err
	}
	if found.stored == nil {
		return nil, fmt.Errorf("%w: %s does not exist", ErrNoSet, set.Record())
	}
	return slices.SortedFunc(maps.Keys(found.members), compareIDs), nil
}

// withDefaultRetries is for a read that has no timeout of its own but that of ctx.
func withDefaultRetries(ctx context.Context) context.Context {
	timeout := DefaultTimeout
	if deadline, ok := ctx.Deadline(); ok {
		timeout = time.Until(deadline).Round(time.Millisecond * 100)
	}
	return kubeapi.WithRetries(ctx, timeout)
}

// listRecords reads the records in a namespace or, for "", in all. One that is damaged has no members.
func (c *Cluster) listRecords(ctx context.Context, namespace string) ([]*record, error) {
	list, err := c.client.Resource(configMapResource).Namespace(namespace).List(ctx, metav1.ListOptions{LabelSelector: recordLabel})
	if err != nil {
		return nil, err
	}
	records := make([]*record, len(list.Items))
	for i, stored := range list.Items {
		records[i] = &record{set: SetID{Name: stored.GetLabels()[recordLabel], Namespace: stored.GetNamespace()}, stored: &stored, members: map[ID]member{}}
		_ = records[i].decode() // Its own set's runs report that.
	}
	return records, nil
}

func (c *Cluster) loadRecord(ctx context.Context, set SetID) (*record, error) {
	configMaps := c.client.Resource(configMapResource).Namespace(set.recordNamespace())
	found := &record{set: set, configMaps: configMaps, members: map[ID]member{}}
	stored, err := configMaps.Get(ctx, set.Record().Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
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
