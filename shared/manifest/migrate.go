package manifest

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
)

// lastApplied is where a client-side apply keeps the previous manifest.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// inheritedManagers names the managers whose fields become ours: those of
// client-side applies, and our own creates and patches. While they hold a
// field, leaving it out of the manifest does not remove it.
func inheritedManagers(live metav1.Object) sets.Set[string] {
	managers := sets.New[string]()
	for _, entry := range live.GetManagedFields() {
		if entry.Operation != metav1.ManagedFieldsOperationUpdate || entry.Subresource != "" || entry.FieldsV1 == nil {
			continue
		}
		var owned map[string]any
		_ = json.NewDecoder(entry.FieldsV1.GetRawReader()).Decode(&owned) // What cannot be read owns nothing.
		_, clientSide, _ := unstructured.NestedFieldNoCopy(owned, "f:metadata", "f:annotations", "f:"+lastApplied)
		if clientSide || entry.Manager == fieldManager {
			managers.Insert(entry.Manager)
		}
	}
	return managers
}

// migrate moves the inherited managers' fields to ours, and updates s.live.
func (s *step) migrate(ctx context.Context) error {
	patch, err := csaupgrade.UpgradeManagedFieldsPatch(s.live, inheritedManagers(s.live), fieldManager)
	if err != nil || patch == nil {
		return err
	}
	return s.patch(ctx, types.JSONPatchType, patch)
}

// ownAsApplied migrates the fields of our own create, so that a later dry run
// sees one that leaves the manifest. If it fails, the first update does it.
func (s *step) ownAsApplied(ctx context.Context, created *unstructured.Unstructured) {
	s.live = created
	for range 5 { // Its controller may be writing to it too.
		if !kubeapi.IsStale(s.migrate(ctx)) {
			return
		}
		live, err := s.objects.Get(ctx, s.id.Name, metav1.GetOptions{})
		if err != nil {
			return
		}
		s.live = live
	}
}

// leftovers lists what an apply removes only after migrate, which no dry run can show.
func leftovers(live, body *unstructured.Unstructured) []fields.Change {
	managers := inheritedManagers(live)
	annotation, clientSide := live.GetAnnotations()[lastApplied]
	if !clientSide || managers.Len() == 0 {
		return nil
	}
	changes := []fields.Change{{Path: "metadata.annotations[" + strconv.Quote(lastApplied) + "]"}}
	var previous map[string]any
	if json.Unmarshal([]byte(annotation), &previous) != nil {
		return changes
	}
	removed := func(change fields.Change) bool { return change.After == nil }
	present := fields.Diff(live.Object, body.Object)
	for _, change := range fields.Diff(previous, body.Object) {
		i := slices.IndexFunc(present, func(c fields.Change) bool { return c.Path == change.Path && removed(c) })
		if removed(change) && i >= 0 {
			changes = append(changes, present[i])
		}
	}
	return changes
}

// conflictsWithOthers reports whether an unforced apply failed over a field
// that is not about to be inherited. Once an object is ours, a client-side
// apply to it is an edit like any other.
func (r *run) conflictsWithOthers(err error, live metav1.Object) bool {
	inherited := []string{fieldManager}
	if !r.owns(live) {
		inherited = inheritedManagers(live).Insert(fieldManager).UnsortedList()
	}
	return slices.ContainsFunc(kubeapi.FieldConflicts(err), func(conflict metav1.StatusCause) bool {
		return !slices.ContainsFunc(inherited, func(manager string) bool {
			return strings.HasPrefix(conflict.Message, "conflict with "+strconv.Quote(manager))
		})
	})
}
