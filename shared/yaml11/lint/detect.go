package lint

import (
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/syntax"
)

// A consumer is the tool that reads a document.
type consumer struct {
	// dialect may be Unknown.
	dialect                  yaml11.Dialect
	helmValues, valuesSchema bool
}

// rules returns the dialect to judge by. PyYAML's reading, which is Ansible's,
// is the most widespread of YAML 1.1.
func (c consumer) rules() yaml11.Dialect {
	if c.dialect == Unknown {
		return yaml11.Ansible
	}
	return c.dialect
}

// consumer names the reader of a document. given, unless it is empty, decides.
func (l location) consumer(root *yaml.Node, given yaml11.Dialect) consumer {
	c := consumer{dialect: given}
	if given == "" {
		c.dialect = l.detect(root)
	}
	if c.dialect == yaml11.Kubernetes && l.helmValues && !isKubernetesObject(root) {
		c.helmValues, c.valuesSchema = true, l.valuesSchema
	}
	return c
}

func (l location) detect(root *yaml.Node) yaml11.Dialect {
	switch {
	case l.ansible:
		return yaml11.Ansible
	case isKubernetesObject(root), l.helmValues, l.chartOrKustomization:
		return yaml11.Kubernetes
	case isCloudFormation(root):
		return yaml11.CloudFormation
	case child(root, "on") != nil && child(root, "jobs") != nil: // a GitHub workflow
		return yaml11.Core12
	case l.ansibleVars, isAnsible(root):
		return yaml11.Ansible
	}
	return Unknown
}

// parse reads the text with the syntax of its consumer. Where libyaml refuses a
// file that may be for a YAML 1.2 reader, that syntax has the last word.
func (l location) parse(text []byte, given yaml11.Dialect) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		var refusal error
		yielded := 0
		for root, err := range syntax.Parse(text) {
			if err != nil {
				refusal = err
				break
			}
			if !yield(root, nil) {
				return
			}
			yielded++
		}
		if refusal == nil {
			return
		}
		for root, err := range syntax.Parse12(text) {
			if yielded > 0 && err == nil {
				yielded--
				continue
			}
			if err != nil || !slices.Contains([]yaml11.Dialect{Unknown, yaml11.Core12}, l.consumer(root, given).dialect) {
				yield(nil, refusal)
				return
			}
			if !yield(root, nil) {
				return
			}
		}
	}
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
