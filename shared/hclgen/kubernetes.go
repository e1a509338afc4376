package hclgen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

// builtInClusterKinds lists, for each built-in API group, its kinds that have no namespace.
var builtInClusterKinds = map[string][]string{
	"": {"ComponentStatus", "Namespace", "Node", "PersistentVolume"},
	"admissionregistration.k8s.io": {
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	},
	"apiextensions.k8s.io":         {"CustomResourceDefinition"},
	"apiregistration.k8s.io":       {"APIService"},
	"apps":                         nil,
	"autoscaling":                  nil,
	"batch":                        nil,
	"certificates.k8s.io":          {"CertificateSigningRequest", "ClusterTrustBundle"},
	"coordination.k8s.io":          nil,
	"discovery.k8s.io":             nil,
	"events.k8s.io":                nil,
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"networking.k8s.io":            {"IPAddress", "IngressClass", "ServiceCIDR"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodSecurityPolicy"},
	"rbac.authorization.k8s.io":    {"ClusterRole", "ClusterRoleBinding"},
	"resource.k8s.io":              {"DeviceClass", "DeviceTaintRule", "ResourceSlice"},
	"scheduling.k8s.io":            {"PriorityClass"},
	"storage.k8s.io":               {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"},
}

// KubernetesManifests returns a kubernetes_manifest resource, of the provider
// hashicorp/kubernetes, for each object. That provider refuses a status, and
// wants a namespace on exactly the namespaced kinds. With no cluster to ask, a
// kind's scope comes from the built-in kinds, the CRDs among the objects and
// opts.ClusterScoped.
func KubernetesManifests(objects []map[string]any, opts ManifestOptions) (code string, warnings []string, err error) {
	var blocks []string
	if opts.ProviderBlocks {
		blocks = append(blocks, requiredProviders(kubernetesProvider))
	}
	labels, scopes := emit.Labels{}, declaredScopes(objects)
	for _, object := range objects {
		apiVersion, kind, name := field(object, "apiVersion"), field(object, "kind"), field(object, "metadata", "name")
		namespace := field(object, "metadata", "namespace")
		switch cluster, known := scopes.clusterWide(apiVersion, kind); {
		case cluster || slices.Contains(opts.ClusterScoped, kind):
			namespace = ""
		case namespace == "":
			namespace = cmp.Or(opts.Namespace, "default")
			if !known {
				warnings = append(warnings, fmt.Sprintf("%s is of an unknown kind and was put in the namespace %s; if it has none, name the kind as cluster-scoped", describe(object), namespace))
			}
		}
		warnings = append(warnings, secretWarning(object)...)

		nameParts, id := []string{kind, name}, "apiVersion="+apiVersion+",kind="+kind
		if namespace != "" {
			nameParts, id = []string{kind, namespace, name}, id+",namespace="+namespace
		}
		block := resourceBlock{
			resourceType: "kubernetes_manifest",
			label:        labels.Next(strings.ToLower(strings.Join(nameParts, "_"))),
			args:         emit.Object{{Key: "manifest", Value: inReadingOrder(placed(object, namespace))}},
		}
		if opts.Import && strings.ContainsAny(name, ",=") {
			warnings = append(warnings, describe(object)+` has no import block: an import ID cannot hold a name with "," or "="`)
		} else if opts.Import {
			block.importID = id + ",name=" + name
		}
		text, err := block.write()
		if err != nil {
			return "", nil, fmt.Errorf("%s: %w", describe(object), err)
		}
		blocks = append(blocks, text)
	}
	return strings.Join(blocks, "\n"), warnings, nil
}

// placed returns a copy of object with no status, in the namespace or in none.
func placed(object map[string]any, namespace string) map[string]any {
	declared, _ := object["metadata"].(map[string]any)
	metadata := map[string]any{}
	maps.Copy(metadata, declared)
	metadata["namespace"] = namespace
	if namespace == "" {
		delete(metadata, "namespace")
	}
	object = maps.Clone(object)
	object["metadata"] = metadata
	delete(object, "status")
	return object
}

// customScopes maps "group/Kind" to the scope that its CRD declares.
type customScopes map[string]string

func declaredScopes(objects []map[string]any) customScopes {
	scopes := customScopes{}
	for _, object := range objects {
		if field(object, "kind") == "CustomResourceDefinition" {
			scopes[field(object, "spec", "group")+"/"+field(object, "spec", "names", "kind")] = field(object, "spec", "scope")
		}
	}
	return scopes
}

func (s customScopes) clusterWide(apiVersion, kind string) (cluster, known bool) {
	group, _, grouped := strings.Cut(apiVersion, "/")
	if !grouped {
		group = ""
	}
	if scope, ok := s[group+"/"+kind]; ok {
		return scope == "Cluster", true
	}
	kinds, known := builtInClusterKinds[group]
	return slices.Contains(kinds, kind), known
}
