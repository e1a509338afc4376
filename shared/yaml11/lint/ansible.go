package lint

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

var (
	playKeys = strings.Fields(`tasks roles pre_tasks post_tasks handlers become gather_facts remote_user connection vars_files`)
	// taskKeys are keywords and modules that the lists of other tools do not have.
	taskKeys = strings.Fields(`import_playbook import_tasks include_tasks import_role include_role include_vars set_fact
		become become_user delegate_to changed_when failed_when with_items with_dict lineinfile blockinfile get_url unarchive`)
	// namedTaskKeys are common enough to count only in an item that has a name.
	namedTaskKeys = strings.Fields(`register apt yum dnf systemd`)
)

// isAnsible recognises plays, tasks, an inventory, and variables by what only
// Ansible has.
func isAnsible(root *yaml.Node) bool {
	if root.Kind == yaml.SequenceNode {
		return slices.ContainsFunc(root.Content, isPlayOrTask)
	}
	if all := child(root, "all"); all != nil && (child(all, "hosts") != nil || child(all, "children") != nil) {
		return true
	}
	for key, value := range entries(root) {
		if strings.HasPrefix(key, "ansible_") || value.Tag == yaml11.TagVault || value.Tag == yaml11.TagUnsafe {
			return true
		}
	}
	return false
}

func isPlayOrTask(item *yaml.Node) bool {
	for key, value := range entries(item) {
		switch {
		case strings.HasPrefix(key, "ansible."), strings.HasPrefix(key, "community."), strings.HasPrefix(key, "ensure.core."),
			slices.Contains(taskKeys, key),
			slices.Contains(playKeys, key) && child(item, "hosts") != nil,
			slices.Contains(namedTaskKeys, key) && child(item, "name") != nil,
			slices.Contains(fileModules, key) && (child(value, "dest") != nil || child(value, "path") != nil && child(item, "name") != nil),
			key == "block" && slices.ContainsFunc(value.Content, isPlayOrTask):
			return true
		}
	}
	return false
}

var (
	taskLists = strings.Fields(`tasks pre_tasks post_tasks handlers block rescue always`)
	// fileModules read the text "0644" and the number 420 as the same mode.
	fileModules = strings.Fields(`file copy template lineinfile blockinfile replace assemble get_url unarchive uri
		apt_repository deb822_repository yum_repository ini_file archive htpasswd`)
)

// isFileModuleArgument recognises an argument of a task that writes a file.
// Other modules may take their mode as an integer, and read "0440" as 440.
func (p place) isFileModuleArgument() bool {
	module := p.parent
	for _, collection := range []string{"ansible.builtin.", "ansible.legacy.", "community.general."} {
		module = strings.TrimPrefix(module, collection)
	}
	isTask := p.inList && (p.grandparent == "" || slices.Contains(taskLists, p.grandparent))
	return isTask && (slices.Contains(fileModules, module) || strings.HasPrefix(module, "ensure.core."))
}
