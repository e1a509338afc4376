package yaml11

import (
	"fmt"
	"slices"
)

// A Dialect is one reader's set of rules for YAML.
type Dialect string

// The dialects.
const (
	// Spec is the YAML 1.1 type repository.
	Spec Dialect = "spec"
	// Ansible is PyYAML as ansible-core 2.20 drives it.
	Ansible Dialect = "ansible"
	// Kubernetes is sigs.k8s.io/yaml, which kubectl and Helm use.
	Kubernetes Dialect = "kubernetes"
	// Terraform is the yamldecode function of Terraform and OpenTofu.
	Terraform Dialect = "terraform"
	// CloudFormation follows published observations. It is not tested against
	// the service.
	CloudFormation Dialect = "cloudformation"
	// Core12 is the core schema of YAML 1.2.
	Core12 Dialect = "1.2"
)

// Dialects lists every dialect, in the order in which they are shown to users.
func Dialects() []Dialect {
	return []Dialect{Spec, Ansible, Kubernetes, Terraform, CloudFormation, Core12}
}

// ParseDialect returns the dialect of that name, or an error that lists them.
func ParseDialect(name string) (Dialect, error) {
	if d := Dialect(name); slices.Contains(Dialects(), d) {
		return d, nil
	}
	return "", fmt.Errorf("unknown dialect %q: expected spec, ansible, kubernetes, terraform, cloudformation or 1.2", name)
}

// consumer names the reader in a sentence.
func (d Dialect) consumer() string {
	switch d {
	case Ansible:
		return "Ansible"
	case Kubernetes:
		return "Kubernetes"
	case Terraform:
		return "Terraform"
	case CloudFormation:
		return "CloudFormation"
	case Core12:
		return "YAML 1.2"
	default:
		return "YAML 1.1"
	}
}
