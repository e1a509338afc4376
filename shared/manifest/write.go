package manifest

import (
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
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
		err := r.writeStep(r.warningAbout(ctx, s), s)
		if err == nil {
			s.done = true
			r.advance(1, "%s %s", s.action, s.id)
			return nil
		}
		s.tentative = true // The next attempt starts from what the cluster holds then.
		if time.Since(started) < schemaDelay && s.isAheadOfItsCRD(err) {
			return notYet{err}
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
	return kubeapi.IsMissingPath(err) || s.crd.action == Updated && isSchemaError(err)
}

func (r *run) writeStep(ctx context.Context, s *step) error {
	if err := r.awaitKind(ctx, s); err != nil {
		return err
	}
	if s.tentative {
		landed, err := r.judgeAgain(ctx, s)
		if landed || err != nil {
			return err
		}
	}
	switch {
	case s.action == Unchanged:
		return nil
	case s.seen == nil || s.action == Created:
		return r.createObject(ctx, s)
	case s.recreation != nil:
		return r.deleteForRecreation(ctx, s)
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
		return notYet{err}
	}
	s.unserved = false
	return nil
}

// judgeAgain reports whether the write has landed already, although its answer was lost.
func (r *run) judgeAgain(ctx context.Context, s *step) (landed bool, err error) {
	planned := s.verdict
	err = r.judge(ctx, s)
	switch {
	case err != nil:
		s.verdict = planned
		return false, err
	case planned.recreation != nil && (s.seen == nil || s.seen.GetDeletionTimestamp() != nil):
		s.verdict = planned
	case s.sent && s.action == Unchanged && s.seen != nil && r.owns(s.seen):
		s.verdict = planned
		return true, nil
	case planned.action == Created && s.seen == nil:
		s.action = Created // Not a Job that has expired: its namespace is new.
	}
	if s.seen != nil && s.seen.GetDeletionTimestamp() != nil {
		return false, stillThere(s.seen)
	}
	return false, nil
}

func (r *run) createObject(ctx context.Context, s *step) (err error) {
	if err := r.deleteUnselectedPods(ctx, s); err != nil {
		return err
	}
	var created *unstructured.Unstructured
	s.sent = true
	if r.set.CreateOnly {
		created, err = create(ctx, s.objects, s.desired, nil)
	} else {
		created, err = s.applyNew(ctx, nil, r.set.forces())
	}
	switch {
	case apierrors.IsAlreadyExists(err):
		return waitingFor("someone else has just created it")
	case err != nil:
		return err
	}
	s.seen = created
	s.noteDeclared(created)
	return nil
}

// updateObject makes one write, so that no controller acts on a state between the old and the new.
func (r *run) updateObject(ctx context.Context, s *step) (err error) {
	var updated *unstructured.Unstructured
	s.sent = true
	if s.replacement != nil {
		updated, err = s.replace(ctx, s.replacement, nil)
	} else {
		body := s.applyBody()
		if !r.set.forces() { // Only the version that was compared is known to have no conflict.
			body.SetResourceVersion(s.live.GetResourceVersion())
		}
		updated, err = s.apply(ctx, body, nil, true)
	}
	if err != nil {
		return err
	}
	s.seen = updated
	return nil
}
