package manifest

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
)

// plan gives every step a verdict, and writes nothing. Its error means that
// nothing may be written; steps whose API is down keep their errors to themselves.
func (r *run) plan(ctx context.Context) error {
	r.skipOtherHooks()
	if len(r.set.Objects) == 0 {
		return errors.New("the manifest has no objects; to remove a set, delete it")
	}
	if err := r.resolve(ctx); err != nil {
		return err
	}
	r.progress.Total = len(r.steps)
	r.advance(0, "comparing with the cluster")

	reachable := stepsWhere(r.steps, func(s *step) bool { return s.err == nil })
	listed := r.list(ctx, reachable)
	// What happens to Namespaces and CRDs decides what can be asked about the rest.
	for _, steps := range inStages(reachable, func(s *step) stage { return min(s.stage, stageFoundations+1) }) {
		errs := untilDone(ctx, r, steps, func(s *step) error {
			seen, known := listed[s.id]
			return r.planStep(r.warningAbout(ctx, s), s, seen, known)
		})
		for i, s := range steps {
			s.fail(errs[i])
			s.drifted = s.driftedFrom(r.members[s.id])
		}
	}
	for _, s := range reachable {
		if s.err != nil && !s.apiIsDown {
			return stepErrors(r.steps)
		}
	}
	return r.refuseUnrelatedManifest(ctx)
}

// list observes the steps that share a kind and a namespace with one call for each such group.
func (r *run) list(ctx context.Context, steps []*step) map[ID]metav1.Object {
	type key struct {
		resource  schema.GroupVersionResource
		namespace string
	}
	byKey := map[key][]*step{}
	for _, s := range stepsWhere(steps, func(s *step) bool { return !s.unserved }) {
		k := key{s.mapping.Resource, s.id.Namespace}
		byKey[k] = append(byKey[k], s)
	}
	var groups [][]*step
	for _, group := range byKey {
		if len(group) > 1 {
			groups = append(groups, group)
		}
	}

	listed := make(map[ID]metav1.Object, len(steps))
	inParallel(groups, func(group []*step) error {
		names := make([]string, len(group))
		for i, s := range group {
			names[i] = s.id.Name
		}
		found := r.client.Metadata(ctx, group[0].mapping, group[0].id.Namespace, names)
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, s := range group {
			if seen, known := found[s.id.Name]; known {
				listed[s.id] = seen
			}
		}
		return nil
	})
	return listed
}

// planStep takes what the list said about the object, if it is known.
func (r *run) planStep(ctx context.Context, s *step, seen metav1.Object, known bool) error {
	s.seen = seen
	switch {
	case s.unserved && s.crd == nil:
		s.verdict = verdict{action: Created}
		return nil
	case s.unserved && s.crd.action != Created:
		return r.postpone(s, "its version arrives with its CustomResourceDefinition")
	case s.crd.isNew() || s.namespace.isNew():
		// Anything that exists now is about to go with its terminating parent.
		s.verdict = verdict{action: Created, tentative: s.seen != nil || !known}
		if r.dryRun && !s.crd.isChanging() {
			return r.dryCreateElsewhere(ctx, s)
		}
		return nil
	}

	var err error
	if !known || !r.judgeByMetadata(s) {
		err = r.judge(ctx, s)
	}
	switch {
	case err == nil && s.action == Created && r.dryRun && s.seen == nil:
		return r.dryCreate(ctx, s)
	case kubeapi.IsWebhookDown(err) && r.dryRun:
		return final{err}
	case kubeapi.IsWebhookDown(err):
		return r.postpone(s, "its webhook is down")
	case s.crd.isChanging() && isSchemaError(err):
		return r.postpone(s, "its CustomResourceDefinition changes first")
	}
	return err
}

// postpone leaves the verdict until the step's turn to be written.
func (r *run) postpone(s *step, reason string) error {
	s.verdict = verdict{action: Created, tentative: true}
	if _, isMember := r.members[s.id]; s.seen != nil || isMember && s.unserved {
		s.action = Updated
	}
	if r.dryRun {
		r.warn("%s cannot be compared yet: %s", s.id, reason)
	}
	return nil
}

func (s *step) driftedFrom(recorded member) bool {
	if recorded.Digest == "" {
		return false
	}
	if s.action == Created {
		return !s.expires()
	}
	return s.action == Updated && s.seen != nil && recorded.Digest == s.digest()
}

func isSchemaError(err error) bool {
	return apierrors.IsInternalError(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)
}

func (s *step) isNew() bool { return s != nil && s.action == Created }

func (s *step) isChanging() bool { return s != nil && s.action != Unchanged }
