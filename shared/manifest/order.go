package manifest

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// A stage holds objects that do not depend on each other.
type stage int

// The stages of an apply.
const (
	stageFoundations stage = iota // Awaited before anything else is written.
	stageClasses
	stageConfiguration
	stageBindings
	stageWorkloads
	stageCustom
	stageWebhooks
	stageGuarded // Custom resources that must not slip past the set's own webhooks.
)

func applyStage(id ID) stage {
	switch {
	case id.is("Namespace") || id.isCRD():
		return stageFoundations
	case id.isCustom():
		return stageCustom
	case id.is("ClusterRole", "Role", "ResourceQuota", "LimitRange", "NetworkPolicy") || strings.HasSuffix(id.Kind, "Class"):
		return stageClasses
	case id.is("ServiceAccount", "ConfigMap", "PersistentVolume"):
		return stageConfiguration
	// A Secret can be a ServiceAccount's token, which is removed if it comes first.
	case id.is("ClusterRoleBinding", "RoleBinding", "Secret", "Service", "PersistentVolumeClaim"):
		return stageBindings
	case id.isWebhook() || id.is("APIService", "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicyBinding"):
		return stageWebhooks
	default:
		return stageWorkloads
	}
}

// deleteStage reverses applyStage, except that custom resources and then their
// definitions go first, while the controllers that finalize them still run.
func deleteStage(id ID) stage {
	switch {
	case id.isCustom():
		return -stageGuarded - 1
	case id.isCRD():
		return -stageGuarded
	default:
		return -applyStage(id)
	}
}

// inStages groups items by stage, in order, keeping their order within a stage.
func inStages[T any](items []T, stageOf func(T) stage) [][]T {
	byStage := map[stage][]T{}
	for _, item := range items {
		byStage[stageOf(item)] = append(byStage[stageOf(item)], item)
	}
	var stages [][]T
	for _, s := range slices.Sorted(maps.Keys(byStage)) {
		stages = append(stages, byStage[s])
	}
	return stages
}

// guards reports whether a webhook configuration names the group of a custom
// resource, and its resource or every resource.
func guards(webhooks, custom *step) bool {
	for _, webhook := range mapsAt(webhooks.desired.Object, "webhooks") {
		for _, rule := range mapsAt(webhook, "rules") {
			groups, _, _ := unstructured.NestedStringSlice(rule, "apiGroups")
			resources, _, _ := unstructured.NestedStringSlice(rule, "resources")
			named := slices.ContainsFunc(resources, func(resource string) bool {
				return resource == "*" || resource == "*/*" || resource == custom.mapping.Resource.Resource
			})
			if named && slices.Contains(groups, custom.id.Group) {
				return true
			}
		}
	}
	return false
}
