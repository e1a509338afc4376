package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// detect names the consumer of a document. A vars file has no mark of its own,
// so whatever is not recognised is taken for one.
func detect(file string, root *yaml.Node) yaml11.Dialect {
	switch {
	case isAnsiblePath(file):
		return yaml11.Ansible
	case isKubernetesObject(root), isHelmOrKustomize(file):
		return yaml11.Kubernetes
	case isCloudFormation(root):
		return yaml11.CloudFormation
	case child(root, "on") != nil && child(root, "jobs") != nil: // a GitHub workflow
		return yaml11.Core12
	}
	return yaml11.Ansible
}

func isAnsiblePath(file string) bool {
	folders := strings.Split(filepath.ToSlash(filepath.Dir(file)), "/")
	return slices.Contains(folders, "group_vars") || slices.Contains(folders, "host_vars")
}

func isHelmOrKustomize(file string) bool {
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	return name == "Chart" || name == "kustomization" || name == "values" || strings.HasPrefix(name, "values-")
}

func isKubernetesObject(n *yaml.Node) bool {
	return scalarAt(n, "apiVersion") != "" && scalarAt(n, "kind") != ""
}

func isCloudFormation(root *yaml.Node) bool {
	if child(root, "AWSTemplateFormatVersion") != nil {
		return true
	}
	resources := child(root, "Resources")
	return resources != nil && slices.ContainsFunc(resources.Content, func(resource *yaml.Node) bool {
		return strings.Contains(scalarAt(resource, "Type"), "::")
	})
}

// child returns the value under a key that is written so, or nil.
func child(n *yaml.Node, key string) *yaml.Node {
	if n.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return n.Content[i+1]
		}
	}
	return nil
}

func scalarAt(n *yaml.Node, key string) string {
	if value := child(n, key); value != nil {
		return value.Value
	}
	return ""
}
