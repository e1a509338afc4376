package manifest

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
)

// keepMarks are how users of this and other tools say that an object must outlive its manifest.
var keepMarks = []struct{ key, value string }{
	{"ensure-suite/keep", "true"},
	{"helm.sh/resource-policy", "keep"},
	{"kustomize.toolkit.fluxcd.io/prune", "disabled"},
	{"argocd.argoproj.io/sync-options", "Prune=false"},
	{"argocd.argoproj.io/sync-options", "Prune=confirm"},
	{"argocd.argoproj.io/sync-options", "Delete=false"},
	{"argocd.argoproj.io/sync-options", "Delete=confirm"},
	{"kapp.k14s.io/delete-strategy", "orphan"},
}

// keepMark returns the annotation or label that forbids deleting the object, or "".
func keepMark(object metav1.Object) string {
	annotations, labels := object.GetAnnotations(), object.GetLabels()
	for _, mark := range keepMarks {
		if listsAny(annotations[mark.key], mark.value) || listsAny(labels[mark.key], mark.value) {
			return mark.key + ": " + mark.value
		}
	}
	return ""
}

// applyHooks gives, for each annotation that makes an object a hook, the events that an apply stands for.
var applyHooks = map[string][]string{
	"helm.sh/hook":            {"pre-install", "post-install", "pre-upgrade", "post-upgrade", "crd-install"},
	"argocd.argoproj.io/hook": {"PreSync", "Sync", "PostSync", "Skip"},
}

// skipOtherHooks takes the hooks for deletions, rollbacks and tests out of the set.
func (r *run) skipOtherHooks() {
	r.set.Objects = slices.DeleteFunc(slices.Clone(r.set.Objects), func(object Object) bool {
		for _, key := range slices.Sorted(maps.Keys(applyHooks)) {
			if events := textAt(object.Content, "metadata", "annotations", key); events != "" && !listsAny(events, applyHooks[key]...) {
				r.warn("%s is skipped: it is a hook for %s, and not for an install or an upgrade", object.ID(), events)
				return true
			}
		}
		return false
	})
}

// listsAny reports whether a list with commas has one of the words, in any case.
func listsAny(list string, words ...string) bool {
	for item := range strings.SplitSeq(list, ",") {
		if slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, strings.TrimSpace(item)) }) {
			return true
		}
	}
	return false
}

// wasMadeByOthers reports whether a Namespace's managedFields show that someone
// else created it. It speaks for a record that does not say what was adopted.
func wasMadeByOthers(namespace metav1.Object) bool {
	others := owners.Of(namespace).Where(func(m owners.Manager) bool { return !m.IsSelf() && m.Subresource == "" })
	nameLabel := fieldpath.MakePathOrDie("metadata", "labels", "kubernetes.io/metadata.name")
	return len(others.At(nameLabel)) > 0 || slices.ContainsFunc(others, func(m owners.Manager) bool {
		return m.Manager == "before-first-apply" ||
			m.Operation == metav1.ManagedFieldsOperationApply && m.Time.Equal(new(namespace.GetCreationTimestamp()))
	})
}
