package lint

import (
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// A place is where a value stands in its document. Sequences add no level.
type place struct {
	// key holds the value; parent and grandparent are the keys above it.
	key, parent, grandparent string
	// inObject is true within a Kubernetes object, also one inside a playbook,
	// and kind is then the object's.
	inObject bool
	kind     string
	// inList is true in a document that is a sequence, as plays and tasks are.
	inList bool
	// parameterType is the Type of the CloudFormation parameter that this is in.
	parameterType string
	// list describes the sequence of which the value is an item, if it is one.
	list neighbours
}

// neighbours says what the items of a sequence, or the keys of a mapping, are.
// Quoting those that draw a finding never changes the answer.
type neighbours struct {
	text    bool // one is a string
	codes   bool // one is a string of two letters, as a country's code is
	numbers bool // one is a number that arrives as it was written
}

func (p place) below(key string) place {
	p.key, p.parent, p.grandparent, p.list = key, p.key, p.parent, neighbours{}
	return p
}

// takesOnlyText recognises the fields in which the Kubernetes API refuses a
// number or a boolean.
func (p place) takesOnlyText() bool {
	if !p.inObject || p.grandparent == "properties" { // a schema describes the fields, and is not one
		return false
	}
	switch p.parent {
	case "labels", "annotations":
		return p.grandparent == "metadata"
	case "metadata":
		return p.grandparent == "" && (p.key == "name" || p.key == "namespace")
	case "matchLabels", "nodeSelector":
		return true
	case "selector":
		return p.kind == "Service"
	case "data", "stringData":
		return p.grandparent == "" && (p.kind == "ConfigMap" || p.kind == "Secret")
	case "env":
		return p.key == "value" && isContainerList(p.grandparent)
	}
	return (p.key == "args" || p.key == "command") && isContainerList(p.parent)
}

func isContainerList(key string) bool { return key == "containers" || key == "initContainers" }

// prefersText recognises the places in which yes and no are words: a list of
// names, and the environment of an Ansible task, where no would become False.
func (p place) prefersText(d yaml11.Dialect) bool {
	return p.list.text && !strings.HasSuffix(p.key, "when") || d == yaml11.Ansible && p.parent == "environment"
}

// declaredType returns the type of the CloudFormation parameter of which this
// is a value, or "".
func (p place) declaredType() string {
	if p.grandparent == "Parameters" && (p.key == "Default" || p.key == "AllowedValues") {
		return p.parameterType
	}
	return ""
}
