package manifest

import (
	"slices"
	"strings"
)

// An ID identifies an object in a cluster, whatever its API version. Group is
// empty for the core group, and Namespace for a cluster-scoped object.
type ID struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// String returns Kind/namespace/name, or Kind/name without a namespace. The
// kind of a custom resource is followed by its group, as in Issuer.cert-manager.io.
func (id ID) String() string {
	text := id.kindName()
	if id.Namespace != "" {
		text += "/" + id.Namespace
	}
	return text + "/" + id.Name
}

func (id ID) kindName() string {
	if id.isCustom() {
		return id.Kind + "." + id.Group
	}
	return id.Kind
}

var builtinGroups = []string{
	"", "admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "apps", "autoscaling",
	"batch", "certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io", "flowcontrol.apiserver.k8s.io",
	"networking.k8s.io", "node.k8s.io", "policy", "rbac.authorization.k8s.io", "resource.k8s.io",
	"scheduling.k8s.io", "storage.k8s.io",
}

func (id ID) isCustom() bool { return !slices.Contains(builtinGroups, id.Group) }

// is reports whether the object is of one of these built-in kinds.
func (id ID) is(kinds ...string) bool { return slices.Contains(kinds, id.Kind) && !id.isCustom() }

func (id ID) isCRD() bool { return id.is("CustomResourceDefinition") }

func (id ID) holdsData() bool {
	return id.isCRD() || id.is("Namespace", "PersistentVolumeClaim", "PersistentVolume")
}

func (id ID) isReadyAtOnce() bool {
	return id.is("ConfigMap", "Secret", "ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding")
}

func (id ID) isWebhook() bool {
	return id.is("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
}

func namespaceID(name string) ID { return ID{Kind: "Namespace", Name: name} }

func compareIDs(a, b ID) int { return strings.Compare(a.String(), b.String()) }
