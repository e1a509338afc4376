package manifest

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func definedKind(crd map[string]any) schema.GroupKind {
	return schema.GroupKind{Group: textAt(crd, "spec", "group"), Kind: textAt(crd, "spec", "names", "kind")}
}

// definedMapping returns the mapping that a CRD will bring for a kind, or nil.
func definedMapping(crd map[string]any, kind schema.GroupVersionKind) *meta.RESTMapping {
	for _, version := range mapsAt(crd, "spec", "versions") {
		if version["name"] != kind.Version || version["served"] != true {
			continue
		}
		mapping := &meta.RESTMapping{
			Resource:         kind.GroupVersion().WithResource(textAt(crd, "spec", "names", "plural")),
			GroupVersionKind: kind,
			Scope:            meta.RESTScopeNamespace,
		}
		if textAt(crd, "spec", "scope") == "Cluster" {
			mapping.Scope = meta.RESTScopeRoot
		}
		return mapping
	}
	return nil
}
