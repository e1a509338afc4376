// Package owners reads from an object's managedFields who has set each field,
// and tells controllers, whose share is their own, from installers and people.
package owners

import (
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Self is our own field manager. The name is stored in clusters.
const Self = "ensure"

// LastApplied is the annotation in which a client-side apply keeps the previous manifest.
const LastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// A Manager is one entry of managedFields.
type Manager struct {
	metav1.ManagedFieldsEntry
	// Controller means that it is a program that keeps its fields up to date.
	Controller bool
	fields     *fieldpath.Set
}

// Managers are those of one object.
type Managers []Manager

var (
	controllerName = regexp.MustCompile(`(?i)controller|operator|(^|-)manager$|inject|scaler|^(hpa|vpa|keda|kubelet|kube-scheduler|k3s|pilot-discovery)`)
	// These apply manifests, as we do, whatever else they are.
	installerName = regexp.MustCompile(`^(kubectl|helm|argocd|kustomize-controller|kapp|ensure$)`)
)

// Of reads an object's managers. An entry that cannot be read owns nothing.
func Of(object metav1.Object) Managers {
	entries := object.GetManagedFields()
	managers := make(Managers, len(entries))
	for i, entry := range entries {
		reportsStatus := slices.ContainsFunc(entries, func(other metav1.ManagedFieldsEntry) bool {
			return other.Manager == entry.Manager && other.Subresource == "status"
		})
		managers[i] = Manager{ManagedFieldsEntry: entry, fields: &fieldpath.Set{}, Controller: entry.Subresource != "" ||
			(reportsStatus || controllerName.MatchString(entry.Manager)) && !installerName.MatchString(entry.Manager)}
		if entry.FieldsV1 != nil {
			_ = managers[i].fields.FromJSON(entry.FieldsV1.GetRawReader())
		}
	}
	return managers
}

// IsSelf reports whether the manager is our own.
func (m Manager) IsSelf() bool { return m.Manager == Self }

// IsClientSide reports whether the manager is a client-side apply, whose fields are those of an earlier manifest.
func (m Manager) IsClientSide() bool {
	return m.Operation == metav1.ManagedFieldsOperationUpdate && m.Subresource == "" &&
		m.fields.Has(fieldpath.MakePathOrDie("metadata", "annotations", LastApplied))
}

// IsAutoscaler reports whether the manager is a program that scales the object.
func (m Manager) IsAutoscaler() bool {
	return m.Subresource == "scale" && !installerName.MatchString(m.Manager)
}

// Where returns the managers that pass a test.
func (ms Managers) Where(test func(Manager) bool) Managers {
	return slices.DeleteFunc(slices.Clone(ms), func(m Manager) bool { return !test(m) })
}

// At returns the managers that own a field or a list item.
func (ms Managers) At(path fieldpath.Path) Managers {
	return ms.Where(func(m Manager) bool { return m.fields.Has(path) })
}

// Fields returns all that the managers own.
func (ms Managers) Fields() *fieldpath.Set {
	all := &fieldpath.Set{}
	for _, m := range ms {
		all = all.Union(m.fields)
	}
	return all
}

// String names the managers.
func (ms Managers) String() string {
	var names []string
	for _, m := range ms {
		names = append(names, m.Manager)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " and ")
}
