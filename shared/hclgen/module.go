// Package hclgen reads Terraform and OpenTofu modules and writes HCL: a
// module's call, a variables file, any value, and the code that adopts files
// and Kubernetes objects. All that it writes is laid out as `terraform fmt`
// would, and text that goes in stays text.
package hclgen

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
)

// Dialect says whose rules pick the files of a module. The zero value means
// Terraform's, or OpenTofu's for a folder that has only .tofu files.
type Dialect string

// The dialects.
const (
	Terraform Dialect = "terraform" // reads .tf and .tf.json
	OpenTofu  Dialect = "opentofu"  // also .tofu and .tofu.json, which hide their .tf twins
)

func (d Dialect) files(all config.Folder) (config.Folder, error) {
	switch {
	case d == OpenTofu, d == "" && len(all.ForTerraform()) == 0:
		return all.ForOpenTofu(), nil
	case d == Terraform, d == "":
		return all.ForTerraform(), nil
	}
	return nil, fmt.Errorf("dialect: expected %q or %q, got %q", Terraform, OpenTofu, string(d))
}

// Module is what one folder declares, in order of file name and then of
// declaration; providers are in order of name. Get one from ReadModule.
type Module struct {
	Dir       string       `json:"dir"`
	Variables []Variable   `json:"inputs"`
	Outputs   []Output     `json:"outputs"`
	Resources []Resource   `json:"resources"`
	Calls     []ModuleCall `json:"modules"`
	Providers []Provider   `json:"providers"`

	// Warnings are things that the user should know about how the folder was read.
	Warnings []string `json:"-"`

	config  *config.Config
	dialect Dialect
}

// Variable is an input of a module.
type Variable struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Type is the constraint as HCL text, "any" when there is none.
	Type string `json:"type"`
	// Default is HCL text. It is empty for a required input, and for a sensitive
	// one whose default could be a secret.
	Default   string `json:"default"`
	Required  bool   `json:"required"`
	Nullable  bool   `json:"nullable"`
	Sensitive bool   `json:"sensitive"`
	Ephemeral bool   `json:"ephemeral"`
	// Deprecated is the author's message, empty unless the input is deprecated.
	Deprecated string `json:"deprecated"`

	constraint  hcl.Expression // nil for any type; it may lack optional attributes, which Type has
	validations hcl.Blocks
}

// Output is a result of a module.
type Output struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Sensitive is true when the output says so or is built from a sensitive value.
	Sensitive bool `json:"sensitive"`
	Ephemeral bool `json:"ephemeral"`
	// Deprecated is the author's message, empty unless the output is deprecated.
	Deprecated string `json:"deprecated"`
}

// Resource is a resource, data source or ephemeral resource.
type Resource struct {
	Address string `json:"address"`
	Mode    string `json:"mode"` // managed, data or ephemeral
	Type    string `json:"type"`
	Name    string `json:"name"`
}

// ModuleCall is a module block. Source and Version are HCL text if not constant.
type ModuleCall struct {
	Name    string `json:"name"`
	Source  string `json:"source"`
	Version string `json:"version"`
}

// Provider is an entry of required_providers.
type Provider struct {
	Name    string `json:"name"`
	Source  string `json:"source"`
	Version string `json:"version"`
	// Aliases are the configurations that a caller must pass, such as "aws.peer".
	Aliases []string `json:"aliases"`
}
