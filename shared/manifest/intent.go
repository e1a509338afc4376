package manifest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// recordNamespaceStep returns the step of the Namespace that holds the record, or nil.
func (r *run) recordNamespaceStep() *step {
	if i := slices.IndexFunc(r.steps, func(s *step) bool { return s.id == namespaceID(r.set.recordNamespace()) }); i >= 0 {
		return r.steps[i]
	}
	return nil
}

// intended returns the members, and every object that the run may write.
func (r *run) intended() map[ID]member {
	members := maps.Clone(r.members)
	for _, s := range r.steps {
		if s.err != nil || s.action == Unchanged {
			continue
		}
		m := cmp.Or(members[s.id], member{ID: s.id, Version: s.mapping.Resource.Version})
		m.Adopted = s.id.is("Namespace") && s.action != Created && (m.Adopted || s.seen != nil && setOf(s.seen).Name == "")
		members[s.id] = m
	}
	return members
}

// checkRecordable fails if the record has no room, or no namespace to be in.
func (r *run) checkRecordable(ctx context.Context) error {
	if r.record.stored == nil && r.recordNamespaceStep() == nil && r.set.recordNamespace() != metav1.NamespaceDefault {
		namespaces := r.client.Resource(schema.GroupVersionResource{Version: "v1", Resource: "namespaces"})
		if _, err := namespaces.Get(ctx, r.set.recordNamespace(), metav1.GetOptions{}); apierrors.IsNotFound(err) && !r.assumes("the namespace "+r.set.recordNamespace()) {
			return fmt.Errorf("namespace is %q, which does not exist; add the Namespace to the manifest, or create it first", r.set.recordNamespace())
		}
	}
	return checkRoom(r.intended())
}

func (r *run) recordIntent(ctx context.Context) error {
	if namespace := r.recordNamespaceStep(); namespace.isNew() {
		r.write(ctx, []*step{namespace})
		if namespace.err != nil {
			return namespace.err
		}
		r.record.stored = nil // If there was one, it went with the old Namespace.
	}
	r.members = r.intended()
	if len(r.members) == 0 {
		return nil
	}
	return r.record.save(ctx, r.members)
}

// recordTimeout bounds the last write of a run, which an interrupt does not stop.
const recordTimeout = 15 * time.Second

// recordOutcome stores what lets the next run skip its dry runs. A newer
// resourceVersion alone is not worth a write: controllers move it all the time.
func (r *run) recordOutcome(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	worthWriting := r.record.stored == nil || len(r.members) != len(r.record.members)
	for _, s := range r.steps {
		if !s.done || s.seen == nil || !r.owns(s.seen) {
			continue
		}
		before, isMember := r.members[s.id]
		now := member{ID: s.id, Version: s.mapping.Resource.Version, Adopted: before.Adopted, Fields: cmp.Or(s.declared, before.Fields)}
		switch {
		case r.set.CreateOnly && s.action == Unchanged: // It was not compared.
			now = cmp.Or(before, now)
		case s.expires() && (s.err != nil || r.set.Wait && !s.ready && s.action != Unchanged):
			// It is not known to have completed, so once it is gone it has to run again.
		default:
			now.ResourceVersion, now.Digest = s.seen.GetResourceVersion(), s.digest()
		}
		worthWriting = worthWriting || !isMember || s.action != Unchanged || now.Digest != before.Digest || before.Fields == "" && now.Fields != ""
		r.members[s.id] = now
	}
	if worthWriting {
		if err := r.record.save(ctx, r.members); err != nil {
			return err
		}
	}
	if r.former != nil && r.pruned {
		return r.former.remove(ctx)
	}
	return nil
}
