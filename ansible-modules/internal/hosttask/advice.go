package hosttask

import (
	"errors"
	"maps"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// builtinStates says what stands in for each state of ansible.builtin's file and service.
var builtinStates = map[string]string{
	"directory": "leave state out, with the kind dir",
	"link":      "leave state out, with the kind link",
	"file":      "leave state out, with the kind mode",
	"touch":     "keep ansible.builtin.file, since a touch changes on every run",
	"started":   "leave state out, and set running: true",
	"stopped":   "leave state out, and set running: false",
	"restarted": "leave state out, and name in watch the files that call for a restart",
	"reloaded":  "leave state out, set on_change: reload, and name in watch the files that call for it",
	"hard":      "keep ansible.builtin.file, since there is no kind for hard links",
}

// builtinOptions does the same for the options of its modules.
var builtinOptions = map[string]string{
	"cmd":            "use argv, or shell",
	"daemon_reload":  "leave it out, since the manager is reloaded whenever the unit's files have changed",
	"directory_mode": "use dir_mode, of the kind tree",
	"follow":         "only the kinds file and mode can leave a symlink at the path unfollowed",
	"force":          "content that differs is always replaced; to leave a file that exists, use create_only",
	"recurse":        "use it with the kind dir or mode",
	"search_string":  "use key, or regexp with the regex_escape filter",
	"unsafe_writes":  "use in_place",
}

// adviseMigration helps whoever has only renamed the module of a builtin task,
// and for whom a spelling suggestion would be wrong.
func adviseMigration(spec kind.Spec, values map[string]any) error {
	if _, custom := spec.(*kind.Custom); custom {
		return nil
	}
	var errs []error
	_, hasSource := spec.Options().Find("source")
	if state, _ := values["state"].(string); builtinStates[state] != "" {
		errs = append(errs, option.Errorf("state", "%q belongs to ansible.builtin; %s", state, builtinStates[state]))
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		// The force of copy has another meaning than ours, which is about removals.
		_, isOurs := spec.Options().Find(name)
		isCopyForce := name == "force" && hasSource && values["state"] != kind.Absent && values["purge"] == nil
		if advice, ok := builtinOptions[name]; ok && (!isOurs || isCopyForce) {
			errs = append(errs, option.Errorf(name, "belongs to ansible.builtin; %s", advice))
		}
	}
	return errors.Join(errs...)
}
