package manifest

import (
	"context"
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// A heldObject is an object that a deletion would take along.
type heldObject struct {
	metav1.Object
	id ID
}

// contents is what a namespace, or the whole cluster, holds.
type contents struct {
	objects []heldObject
	// complete is false if some kind could not be listed.
	complete bool
}

// contentsOf lists a namespace or, for "", the cluster, once in a run.
func (r *run) contentsOf(ctx context.Context, namespace string) contents {
	list, _ := r.listings.LoadOrStore(namespace, sync.OnceValue(func() contents {
		kinds, complete := r.mapper.Listable(ctx)
		kinds = slices.DeleteFunc(kinds, func(kind *meta.RESTMapping) bool {
			return kind.GroupVersionKind.Kind == "Event" || namespace != "" && kind.Scope.Name() == meta.RESTScopeNameRoot
		})
		var (
			mu    sync.Mutex
			found []heldObject
		)
		errs := inParallel(kinds, func(kind *meta.RESTMapping) error {
			objects, err := r.instancesOf(ctx, kind, namespace)
			mu.Lock()
			defer mu.Unlock()
			found = append(found, objects...)
			return err
		})
		slices.SortFunc(found, func(a, b heldObject) int { return compareIDs(a.id, b.id) })
		return contents{objects: found, complete: complete && errors.Join(errs...) == nil}
	}))
	return list.(func() contents)()
}

// instancesOf lists the objects of a kind that are not being deleted already.
func (r *run) instancesOf(ctx context.Context, kind *meta.RESTMapping, namespace string) (found []heldObject, err error) {
	items, err := r.client.AllMetadata(ctx, kind, namespace)
	for _, item := range items {
		if item.DeletionTimestamp == nil {
			id := ID{Group: kind.Resource.Group, Kind: kind.GroupVersionKind.Kind, Namespace: item.Namespace, Name: item.Name}
			found = append(found, heldObject{&item, id})
		}
	}
	return found, err
}

// dependentsOf lists what the garbage collector deletes after a workload or a custom resource.
func (r *run) dependentsOf(ctx context.Context, id ID, live metav1.Object) (dependents []heldObject) {
	if !id.isCustom() && !id.is("Deployment", "StatefulSet", "DaemonSet", "CronJob", "Job") {
		return nil
	}
	byOwner := map[types.UID][]heldObject{}
	for _, h := range r.contentsOf(ctx, id.Namespace).objects {
		for _, owner := range h.GetOwnerReferences() {
			byOwner[owner.UID] = append(byOwner[owner.UID], h)
		}
	}
	seen := map[types.UID]bool{live.GetUID(): true}
	for queue := byOwner[live.GetUID()]; len(queue) > 0; queue = queue[1:] {
		if h := queue[0]; !seen[h.GetUID()] {
			seen[h.GetUID()] = true
			dependents, queue = append(dependents, h), append(queue, byOwner[h.GetUID()]...)
		}
	}
	return dependents
}

// volumeOf lists a claim's volume if that is deleted with it, and can be read.
func (r *run) volumeOf(ctx context.Context, claim *unstructured.Unstructured) []heldObject {
	id := ID{Kind: "PersistentVolume", Name: textAt(claim.Object, "spec", "volumeName")}
	if id.Name == "" {
		return nil
	}
	_, volume, _ := r.find(ctx, member{ID: id, Version: "v1"})
	if volume == nil || textAt(volume.Object, "spec", "persistentVolumeReclaimPolicy") != "Delete" {
		return nil
	}
	return []heldObject{{volume, id}}
}

// withoutReplaceable leaves out what Kubernetes makes and removes by itself. Nobody
// loses anything with those, and their number changes from one moment to the next.
func withoutReplaceable(objects []heldObject) []heldObject {
	return slices.DeleteFunc(slices.Clone(objects), func(h heldObject) bool {
		owner := metav1.GetControllerOf(h)
		return h.id.is("Endpoints", "EndpointSlice", "ControllerRevision", "Lease") ||
			h.id.is("ServiceAccount") && h.id.Name == "default" || h.id.is("ConfigMap") && h.id.Name == "kube-root-ca.crt" ||
			owner != nil && (h.id.is("Pod", "ReplicaSet", "Job") || owner.Kind == "Pod")
	})
}

// countKinds returns nil for no objects.
func countKinds(objects []heldObject) map[string]int {
	if len(objects) == 0 {
		return nil
	}
	counts := map[string]int{}
	for _, h := range objects {
		counts[h.id.kindName()]++
	}
	return counts
}
