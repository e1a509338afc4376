package terraform

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// checkName refuses a name that could act as a template, a path under host_vars, or an option of ssh.
func checkName(what, name string) error {
	if name == "" || name[0] == '-' || name[0] == '.' || strings.ContainsAny(name, "{}/") || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%q cannot name a %s; expected text with no braces, slashes or control characters that starts with neither - nor a dot", name, what)
	}
	return nil
}

// markUnsafe returns v with every string marked, so that Ansible runs no Jinja in it.
func markUnsafe(v any) (any, error) {
	if key := instructionIn(v); key != "" {
		return nil, fmt.Errorf("the key %s would be read as an instruction to Ansible; rename it", key)
	}
	return value.MarkUnsafe(v), nil
}

// instructionIn returns a key at any depth of v that has a meaning in Ansible's JSON, or "".
func instructionIn(v any) (key string) {
	switch v := v.(type) {
	case *value.List:
		for _, item := range *v {
			key = cmp.Or(key, instructionIn(item))
		}
	case *value.Map:
		for _, e := range v.Entries {
			if name := value.KeyText(e.Key); strings.HasPrefix(name, "__ansible_") {
				return name
			}
			key = cmp.Or(key, instructionIn(e.Value))
		}
	}
	return key
}
