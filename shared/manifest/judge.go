package manifest

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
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
		recorded.ResourceVersion == s.seen.GetResourceVersion() && recorded.Digest == s.digest():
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

	s.verdict = verdict{action: Updated, live: live}
	body := r.bodyFor(s)
	strategyChange := holdBackStrategy(body, live)
	if !r.set.forces() {
		if _, err := s.apply(ctx, body, dryRun, false); r.conflictsWithOthers(err, live) {
			return fmt.Errorf("%w; %w", err, option.Advice("{allow force_conflicts}, or list the field in {ignore_fields}"))
		}
	}
	after, err := s.apply(ctx, body, dryRun, true)
	switch {
	case apierrors.IsInvalid(err) && !kubeapi.IsDenied(err):
		return r.judgeInvalid(ctx, s, err)
	case apierrors.IsForbidden(err) && !kubeapi.IsDenied(err):
		return fmt.Errorf("the dry run that compares it was refused (it needs the right to patch): %w", err)
	case err != nil:
		return err
	case after.GetResourceVersion() != live.GetResourceVersion():
		return notYet("it keeps changing while it is compared")
	}

	s.changes = append(fields.Diff(live.Object, after.Object), strategyChange...)
	s.changes = append(s.changes, leftovers(live, body)...)
	if len(s.changes) == 0 {
		s.verdict = verdict{action: Unchanged}
	}
	return nil
}

// owns reports whether the object carries the marker of this set, under its present or former name.
func (r *run) owns(object metav1.Object) bool {
	return r.set.marks(object) || r.former != nil && r.former.set.marks(object)
}

// bodyFor returns the desired object, less the ignored fields of s.live.
func (r *run) bodyFor(s *step) *unstructured.Unstructured {
	body := s.desired.DeepCopy()
	if len(s.ignored) == 0 {
		return body
	}
	var owners fields.Owners
	inherited := inheritedManagers(s.live)
	for _, entry := range s.live.GetManagedFields() {
		var owner fields.Owner
		if entry.FieldsV1 == nil || json.NewDecoder(entry.FieldsV1.GetRawReader()).Decode(&owner) != nil {
			continue
		}
		if entry.Manager == fieldManager || inherited.Has(entry.Manager) && entry.Subresource == "" {
			owners.Ours = append(owners.Ours, owner)
		} else {
			owners.Others = append(owners.Others, owner)
		}
	}
	for _, rule := range s.ignored {
		fields.Ignore(body.Object, s.live.DeepCopy().Object, rule.path, owners)
	}
	mark(body, r.set.SetID)
	// The body holds live values, which must not overwrite newer ones.
	body.SetResourceVersion(s.live.GetResourceVersion())
	return body
}

var dryRun = []string{metav1.DryRunAll}

func (s *step) apply(ctx context.Context, body *unstructured.Unstructured, dryRun []string, force bool) (*unstructured.Unstructured, error) {
	return s.objects.Apply(ctx, s.id.Name, body, metav1.ApplyOptions{FieldManager: fieldManager, DryRun: dryRun, Force: force})
}

func (s *step) create(ctx context.Context, body *unstructured.Unstructured, dryRun []string) (*unstructured.Unstructured, error) {
	return s.objects.Create(ctx, body, metav1.CreateOptions{
		FieldManager: fieldManager, DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict,
	})
}
