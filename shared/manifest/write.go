package manifest

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/ready"
)

const (
	// The server takes up a new webhook a moment after storing it, and has no way to say when.
	webhookDelay = time.Second
	// Likewise for the new schema of a CRD.
	schemaDelay = 10 * time.Second
)

// writeStages writes stage after stage, and stops after the first that has a failure.
func (r *run) writeStages(ctx context.Context) {
	pending := stepsWhere(r.steps, func(s *step) bool { return s.err == nil })
	newWebhooks := slices.ContainsFunc(pending, func(s *step) bool { return s.id.isWebhook() && s.isChanging() })
	for _, steps := range inStages(pending, func(s *step) stage { return s.stage }) {
		if steps[0].stage == stageGuarded && newWebhooks && slices.ContainsFunc(steps, (*step).isChanging) {
			_ = r.sleep(ctx, webhookDelay) // An interrupt fails the writes, and a deadline their retries.
		}
		r.write(ctx, stepsWhere(steps, func(s *step) bool { return !s.done }))
		r.await(ctx, stepsWhere(steps, func(s *step) bool {
			return s.id.isCRD() && s.done && (s.isChanging() || r.hasUnservedObjects(s))
		}))
		if stepErrors(steps) != nil {
			return
		}
	}
}

func (r *run) hasUnservedObjects(crd *step) bool {
	return slices.ContainsFunc(r.steps, func(s *step) bool { return s.crd == crd && s.unserved })
}

func (r *run) write(ctx context.Context, steps []*step) {
	started := time.Now()
	errs := untilDone(ctx, r, steps, func(s *step) error {
		err := r.writeStep(r.about(ctx, s), s)
		if err == nil {
			s.done = true
			r.advance(1, "%s %s", s.action, s.id)
			return nil
		}
		s.tentative = true // The next attempt starts from what the cluster holds then.
		if time.Since(started) < schemaDelay && s.isAheadOfItsCRD(err) {
			return notYet(err.Error())
		}
		return err
	})
	for i, s := range steps {
		s.fail(errs[i])
	}
}

// isAheadOfItsCRD reports whether err may only mean that the server has not
// taken up the CRD that this run wrote.
func (s *step) isAheadOfItsCRD(err error) bool {
	if !s.crd.isChanging() || kubeapi.IsDenied(err) || kubeapi.IsNamespaceMissing(err) {
		return false
	}
	return apierrors.IsNotFound(err) || s.crd.action == Updated && isSchemaError(err)
}

func (r *run) writeStep(ctx context.Context, s *step) error {
	if err := r.awaitKind(ctx, s); err != nil {
		return err
	}
	if s.tentative {
		if err := r.judgeAgain(ctx, s); err != nil {
			return err
		}
	}
	switch {
	case s.action == Unchanged:
		return nil
	case s.seen == nil || s.action == Created:
		return r.createObject(ctx, s)
	case s.recreate:
		if err := deleteObject(ctx, s.objects, s.seen); err != nil {
			return err
		}
		return notYet("it is being deleted, to be created again")
	default:
		return r.updateObject(ctx, s)
	}
}

// awaitKind refreshes the mapper until it has the kind that the set's CRD brings.
func (r *run) awaitKind(ctx context.Context, s *step) error {
	if !s.unserved {
		return nil
	}
	kind := s.mapping.GroupVersionKind
	if _, err := r.mapper.Mapping(ctx, kind); err != nil {
		r.mapper.Refresh(kind.GroupVersion())
		return notYet(err.Error())
	}
	s.unserved = false
	return nil
}

func (r *run) judgeAgain(ctx context.Context, s *step) error {
	planned := s.verdict
	err := r.judge(ctx, s)
	switch {
	case err != nil:
		s.verdict = planned
		return err
	case planned.recreate && (s.seen == nil || s.seen.GetDeletionTimestamp() != nil):
		s.verdict = planned
	case planned.action == Created && s.seen == nil:
		s.action = Created // Not a Job that has expired: its namespace is new.
	}
	if s.seen != nil && s.seen.GetDeletionTimestamp() != nil {
		return stillThere(s.seen)
	}
	return nil
}

func (r *run) createObject(ctx context.Context, s *step) error {
	var (
		created *unstructured.Unstructured
		err     error
	)
	if r.set.CreateOnly {
		if created, err = s.create(ctx, s.desired, nil); err == nil {
			s.ownAsApplied(ctx, created)
		}
	} else {
		created, err = s.apply(ctx, s.desired, nil, r.set.forces())
	}
	switch {
	case apierrors.IsAlreadyExists(err):
		return notYet("someone else has just created it")
	case err != nil:
		return err
	}
	s.seen = created
	return nil
}

func (r *run) updateObject(ctx context.Context, s *step) error {
	if err := s.switchStrategy(ctx, r.bodyFor(s)); err != nil {
		return err
	}
	if err := s.migrate(ctx); err != nil {
		return err
	}
	updated, err := s.apply(ctx, r.bodyFor(s), nil, r.set.forces())
	if err != nil {
		return err
	}
	s.seen = updated
	return nil
}

// await waits until the steps' objects are ready, and fails those that do not become so.
func (r *run) await(ctx context.Context, steps []*step) {
	steps = stepsWhere(steps, func(s *step) bool {
		return !s.id.is("ConfigMap", "Secret", "ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding")
	})
	errs := untilDone(ctx, r, steps, func(s *step) error {
		live, err := s.objects.Get(ctx, s.id.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) && s.expires() {
			return nil
		}
		if err != nil {
			return err
		}
		switch status := ready.Check(live); {
		case status.Failed:
			return errors.New("it failed: " + status.Reason)
		case status.Reason != "":
			return notYet("it is not ready: " + status.Reason)
		}
		return nil
	})
	for i, s := range steps {
		s.fail(errs[i])
	}
}
