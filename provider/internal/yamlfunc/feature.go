// Package yamlfunc holds the provider functions that read YAML as another tool
// does.
package yamlfunc

import (
	"github.com/hashicorp/terraform-plugin-framework/function"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// Feature returns what this package adds to the provider.
func Feature() feature.Feature {
	return feature.Feature{Functions: []func() function.Function{newYAMLDecode, newYAMLScalar}}
}

func newYAMLDecode() function.Function {
	return reader{
		name:    "yamldecode",
		summary: "Read a YAML document as Ansible, Kubernetes or another tool does",
		description: "Reads one YAML document by the rules of another tool. An unquoted `0644` is 644 to the built-in " +
			"`yamldecode`; in the `ansible` dialect it is 420, as it is in a playbook.\n\n" +
			"Mappings become objects, sequences tuples, and timestamps ISO 8601 strings. Of duplicate keys the last wins. " +
			"A `!vault` value is not decrypted, and becomes `{ __ansible_vault = \"...\" }`. An `!unsafe` string is an " +
			"ordinary string. CloudFormation's tags take their long form, such as `{ Ref = \"...\" }`. " +
			"An empty text is `null`. Several documents, or `.nan`, are an error.",
		text: "One YAML or JSON document.",
		read: func(text string, d yaml11.Dialect) (*yaml11.Node, error) {
			document, err := yaml11.LoadOne("", []byte(text), d)
			return document.Root, err
		},
	}
}

func newYAMLScalar() function.Function {
	return reader{
		name:    "yaml_scalar",
		summary: "Return the value that a tool makes of one YAML scalar",
		description: "Returns the null, bool, number or string that a tool makes of one YAML scalar: `22:22` is 1342 in the " +
			"`ansible` dialect and a string in `kubernetes`. A timestamp becomes an ISO 8601 string. " +
			"A scalar that the tool refuses is an error.\n\n" +
			"Use it in a validation, to check that a string survives being written into YAML without quotes.",
		text: "The scalar as it would be written after `key: `, with its quotes if it has any.",
		read: func(text string, d yaml11.Dialect) (*yaml11.Node, error) {
			scalar, err := yaml11.LoadScalar(text, d)
			return &yaml11.Node{Scalar: scalar, Line: 1, Column: 1}, err
		},
	}
}
