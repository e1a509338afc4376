package manifest

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// judgeByMetadata gives the verdict that s.seen and the record are enough for, if any.
func (r *run) judgeByMetadata(s *step) (judged bool) {
	recorded := r.members[s.id]
	switch {
	case s.seen == nil && s.expires() && recorded.Digest == s.digest():
		s.verdict = verdict{action: Unchanged}
	case s.seen == nil:
		s.verdict = verdict{action: Created}
	case s.seen.GetDeletionTimestamp() != nil:
		s.verdict = verdict{action: Created, tentative: true}
	case r.set.CreateOnly,
		recorded.Fields != "" && recorded.ResourceVersion == s.seen.GetResourceVersion() && recorded.Digest == s.digest():
		s.verdict = verdict{action: Unchanged}
	default:
		return false
	}
	return true
}

// judge reads the object and, if need be, asks the server what an apply would make of it.
func (r *run) judge(ctx context.Context, s *step) error {
	live, err := s.objects.Get(ctx, s.id.Name, metav1.GetOptions{})
	switch {
	case err == nil:
		s.seen = live
	case apierrors.IsNotFound(err):
		s.seen = nil
	default:
		return err
	}
	if r.judgeByMetadata(s) {
		return nil
	}
	if owner := setOf(live); owner.Name != "" && !r.owns(live) && !r.set.Takeover {
		return fmt.Errorf("it belongs to the set %s; %w", owner, option.Advice("remove it from one of the two manifests, or move it here with {takeover}"))
	}

	s.verdict = verdict{action: Updated, live: live, managers: owners.Of(live)}
	for _, rule := range s.ignored {
		s.untouched = append(s.untouched, rule.path)
	}
	if err := r.leaveReplicasToAutoscaler(ctx, s); err != nil {
		return err
	}
	return r.compare(ctx, s)
}

// owns reports whether the object carries the marker of this set, under its present or former name.
func (r *run) owns(object metav1.Object) bool {
	return r.set.marks(object) || r.former != nil && r.former.set.marks(object)
}
