package protocol

import (
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/expand"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// targetPaths are the options that name paths on the target, in every kind that has them.
var targetPaths = []string{"path", "dest", "paths", "state_file", "lock_file", "kubeconfig", "module_dir", "watch", "creates", "chdir"}

// expandPaths fills environment variables into the options that ansible.builtin
// would fill them into. The engine reads a leading "~" itself, except in a
// link's target. An uploaded source is named by its path on the controller.
func expandPaths(kindName string, options map[string]any, uploaded bool) {
	if kindName == listKind {
		return
	}
	known := kind.New(kindName).Options()
	for name, value := range options {
		o, _ := known.Find(name)
		switch {
		case slices.Contains(targetPaths, name), o.Name == "source" && !uploaded:
			options[name] = mapText(value, expand.Variables)
		case o.Name == "target":
			options[name] = mapText(value, expand.Path)
		case kindName == "batch" && name == "resources":
			resources, _ := value.([]any)
			for _, resource := range resources {
				members, _ := resource.(map[string]any)
				kindName, _ := members["kind"].(string)
				expandPaths(kindName, members, uploaded)
			}
		}
	}
}

// mapText changes a string, or each string of a list.
func mapText(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		for i, member := range value {
			value[i] = mapText(member, change)
		}
	}
	return value
}
