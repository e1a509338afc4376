package manifest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// compare asks the server what has to be written for s.live to hold the
// declaration and nothing that an earlier manifest left. That is a server-side
// apply where one is enough, and otherwise one write that replaces the object.
func (r *run) compare(ctx context.Context, s *step) error {
	applied, err := r.dryApply(ctx, s)
	if apierrors.IsForbidden(err) && !kubeapi.IsDenied(err) {
		return r.compareReadOnly(s, err)
	}
	if err != nil {
		return err
	}
	declared := s.withIgnoredFields()
	left, err := r.sortLeftovers(s, declared)
	if err != nil {
		return err
	}
	if applied != nil && len(left.dropped) == 0 && len(fields.Diff(s.live.Object, applied.Object)) == 0 {
		s.expect(applied)
		return nil
	}

	if err := left.dropDefaults(ctx, s); err != nil {
		return err
	}
	if applied != nil {
		left.dropWhere(func(l fields.Leftover) bool { return !fields.Has(applied.Object, l.Path) })
		if !left.remainIn(applied) {
			s.expect(applied)
			return nil
		}
	}

	replacement := fields.With(declared, left.kept)
	replaced, err := s.replace(ctx, replacement, dryRun)
	switch {
	case kubeapi.IsRefusedValue(err):
		return r.judgeInvalid(ctx, s, declared, err)
	case err != nil:
		return err
	case left.staysHeadless(s, replaced):
		return r.judgeImmutable(ctx, s, errors.New("spec.clusterIP has left the manifest, and the Service would stay headless"), "spec.clusterIP")
	case applied != nil && left.endAlike(applied, replaced):
		s.expect(applied)
	default:
		s.replacement = replacement
		s.expect(replaced)
	}
	return nil
}

// dryApply returns what a server-side apply would make of the object, or nil
// if only a replacement might be accepted.
func (r *run) dryApply(ctx context.Context, s *step) (*unstructured.Unstructured, error) {
	body := s.applyBody()
	if !r.set.forces() {
		if _, err := s.apply(ctx, body, dryRun, false); r.conflictsWithOthers(s, err) {
			return nil, fmt.Errorf("%w; %w", err, conflictAdvice)
		}
	}
	applied, err := s.apply(ctx, body, dryRun, true)
	switch {
	case kubeapi.HasDuplicates(err):
		return nil, r.refuseEdits(s)
	case kubeapi.IsRefusedValue(err):
		return nil, nil
	case err != nil:
		return nil, err
	case applied.GetResourceVersion() != s.live.GetResourceVersion():
		return nil, waitingFor("it keeps changing while it is compared")
	}
	return applied, nil
}

// expect completes the verdict from the object that a write would leave.
func (s *step) expect(outcome *unstructured.Unstructured) {
	s.noteDeclared(outcome)
	s.changes = fields.Diff(s.live.Object, outcome.Object)
	if len(s.changes) == 0 {
		s.verdict = verdict{action: Unchanged}
	}
}

// compareReadOnly judges without the right to a dry run. That is possible for
// a declaration that was applied before, since an edit of a field takes it from us.
func (r *run) compareReadOnly(s *step, refusal error) error {
	isAsApplied := r.members[s.id].Digest == s.digest()
	s.changes = s.unmet()
	switch {
	case isAsApplied && len(s.changes) == 0:
		s.verdict = verdict{action: Unchanged}
	case !isAsApplied || !r.dryRun:
		return fmt.Errorf("the dry run that compares it was refused (it needs the right to patch): %w", refusal)
	}
	return nil
}

// unmet lists the declared fields that are not ours, and do not have their declared value.
func (s *step) unmet() []fields.Change {
	return fields.Unmet(s.live.Object, s.withIgnoredFields(), s.managers.Fields(), s.managers.Where(owners.Manager.IsSelf).Fields())
}

const conflictAdvice = option.Advice("{allow force_conflicts}, or list the field in {ignore_fields}")

// conflictsWithOthers reports whether an unforced apply failed over a field that
// is not ours. Those of a client-side apply count as ours until the object is;
// from then on, such an apply is an edit like any other.
func (r *run) conflictsWithOthers(s *step, err error) bool {
	ours := s.managers.Where(func(m owners.Manager) bool { return m.IsSelf() || m.IsClientSide() && !r.owns(s.live) })
	return slices.ContainsFunc(kubeapi.FieldConflicts(err), func(conflict metav1.StatusCause) bool {
		return !slices.ContainsFunc(ours, func(m owners.Manager) bool {
			return strings.HasPrefix(conflict.Message, "conflict with "+strconv.Quote(m.Manager))
		})
	})
}

// refuseEdits finds the conflicts of an object that no unforced apply can be asked about.
func (r *run) refuseEdits(s *step) error {
	if r.set.forces() {
		return nil
	}
	for _, change := range s.unmet() {
		if change.Before != nil {
			return fmt.Errorf("conflict: someone else has set %s; %w", change.Path, conflictAdvice)
		}
	}
	return nil
}
