package manifest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
)

// leftovers divides what a live object has beyond its declaration.
type leftovers struct {
	// dropped is what earlier manifests declared, and the defaults, which the server derives anew.
	dropped []fields.Leftover
	// kept is what others added and what the server assigned.
	kept []fields.Leftover
	// wasDeclared reports whether the last manifest that was applied had a field.
	wasDeclared func(fieldpath.Path) bool
}

// sortLeftovers drops what has left the manifest, whoever owns it by now, unless that is a controller.
func (r *run) sortLeftovers(s *step, declared map[string]any) (*leftovers, error) {
	recorded, applied := r.members[s.id].Fields, s.managers.Where(owners.Manager.IsSelf).Fields()
	left := &leftovers{wasDeclared: func(path fieldpath.Path) bool { return recorded.Has(path) || applied.Has(path) }}
	for _, l := range fields.Leftovers(s.live.Object, declared, s.managers.Fields()) {
		managers := s.managers.At(l.Path)
		controllers := managers.Where(func(m owners.Manager) bool { return m.Controller })
		ours := slices.ContainsFunc(managers, func(m owners.Manager) bool { return m.IsSelf() || m.IsClientSide() })
		isRecorded := recorded.Has(l.Path)
		switch {
		case len(controllers) > 0:
			left.kept = append(left.kept, l)
			if isRecorded && !slices.ContainsFunc(controllers, owners.Manager.IsAutoscaler) {
				r.warn("%s: %s has left the manifest, and keeps its value because %s manages it", s.id, fields.Format(l.Path), controllers)
			}
		case isRecorded && !ours && len(managers) > 0 && !r.set.forces():
			return nil, fmt.Errorf("conflict with %s: %s has left the manifest, and would be removed; %w", managers, fields.Format(l.Path), conflictAdvice)
		case isRecorded, ours, l.Nulled:
			left.dropped = append(left.dropped, l)
		default:
			left.kept = append(left.kept, l)
		}
	}
	if !s.id.isCustom() {
		left.dropWhere(func(l fields.Leftover) bool { return left.overrides(s, declared, l) })
	}
	return left, nil
}

// overrides reports whether a leftover of a built-in kind would undo what the manifest says.
func (left *leftovers) overrides(s *step, declared map[string]any, l fields.Leftover) bool {
	if twin, isAlias := map[string]string{"serviceAccount": "serviceAccountName", "serviceAccountName": "serviceAccount"}[l.Name()]; isAlias {
		path := append(slices.Clone(l.Path[:len(l.Path)-1]), fieldpath.FieldNameElement(twin))
		wanted, _ := fields.Follow(declared, path)
		inPodSpec := strings.HasSuffix(fields.Format(path), "spec."+twin)
		return inPodSpec && (wanted != nil && !reflect.DeepEqual(wanted, l.Value) || left.drops(path))
	}
	switch path := fields.Format(l.Path); {
	case s.id.is("NetworkPolicy") && path == "spec.policyTypes":
		return len(s.managers) > 0 && len(s.managers.At(l.Path)) == 0
	case s.id.is("Deployment") && strings.HasPrefix(path, "spec.strategy.rollingUpdate"):
		return textAt(declared, "spec", "strategy", "type") == "Recreate"
	case s.id.is("StatefulSet") && strings.HasPrefix(path, "spec.updateStrategy.rollingUpdate"):
		return textAt(declared, "spec", "updateStrategy", "type") == "OnDelete"
	}
	return false
}

func (left *leftovers) drops(path fieldpath.Path) bool {
	return slices.ContainsFunc(left.dropped, func(l fields.Leftover) bool { return l.Path.Equals(path) })
}

func (left *leftovers) dropWhere(test func(fields.Leftover) bool) {
	var kept []fields.Leftover
	for _, l := range left.kept {
		if test(l) {
			left.dropped = append(left.dropped, l)
		} else {
			kept = append(kept, l)
		}
	}
	left.kept = kept
}

// dropDefaults drops the leftovers that the server derived from the old manifest.
// Nothing marks a default, but the server puts one back when it is taken away.
func (left *leftovers) dropDefaults(ctx context.Context, s *step) error {
	suspects := slices.DeleteFunc(slices.Clone(left.kept), func(l fields.Leftover) bool {
		isAllocated := s.id.is("Service") && slices.Contains([]string{"clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort"}, l.Name())
		return isAllocated || slices.ContainsFunc(s.managers.At(l.Path), func(m owners.Manager) bool { return m.Controller })
	})
	accepted, err := left.dropRestored(ctx, s, suspects)
	if accepted || err != nil {
		return err
	}
	// One of them is required or immutable, so each part of the object is tried alone.
	parts := map[string][]fields.Leftover{}
	for _, l := range suspects {
		part := fields.Format(l.Path[:min(2, len(l.Path))])
		parts[part] = append(parts[part], l)
	}
	for _, part := range slices.Sorted(maps.Keys(parts)) {
		if _, err := left.dropRestored(ctx, s, parts[part]); err != nil {
			return err
		}
	}
	return nil
}

// dropRestored reports whether the server accepted the live object without the suspects.
func (left *leftovers) dropRestored(ctx context.Context, s *step, suspects []fields.Leftover) (accepted bool, err error) {
	if len(suspects) == 0 {
		return true, nil
	}
	restored, err := s.replace(withoutWarnings(ctx), fields.Without(s.live.Object, suspects, left.wasDeclared), dryRun)
	if kubeapi.IsTransient(err) || errors.Is(err, ErrUnreachable) {
		return false, err
	}
	if err != nil {
		return false, nil
	}
	left.dropWhere(func(l fields.Leftover) bool {
		value, _ := fields.Follow(restored.Object, l.Path)
		return reflect.DeepEqual(value, l.Value) && slices.ContainsFunc(suspects, func(suspect fields.Leftover) bool { return suspect.Path.Equals(l.Path) })
	})
	return true, nil
}

// remainIn reports whether an object still has something that is dropped.
func (left *leftovers) remainIn(object *unstructured.Unstructured) bool {
	return slices.ContainsFunc(left.dropped, func(l fields.Leftover) bool { return fields.Has(object.Object, l.Path) })
}

// endAlike reports whether two outcomes agree on all that is dropped.
func (left *leftovers) endAlike(a, b *unstructured.Unstructured) bool {
	return !slices.ContainsFunc(left.dropped, func(l fields.Leftover) bool {
		inA, stepsInA := fields.Follow(a.Object, l.Path)
		inB, stepsInB := fields.Follow(b.Object, l.Path)
		return stepsInA != stepsInB || !reflect.DeepEqual(inA, inB)
	})
}

// staysHeadless finds the one declared value that the server keeps in silence, as it does a Service's address.
func (left *leftovers) staysHeadless(s *step, outcome *unstructured.Unstructured) bool {
	return s.id.is("Service") && textAt(outcome.Object, "spec", "clusterIP") == "None" && left.drops(fieldpath.MakePathOrDie("spec", "clusterIP"))
}
