package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/pyregexp"
)

// Settings are those of Ansible's that change an inventory, with paths made usable from the current folder.
type Settings struct {
	Inventory         []string
	PlaybookDir       string
	VaultPasswordFile string
	VaultIdentities   []string
	MergeHashes       bool
	ValidGroupNames   bool
	Export            bool
	// Unsupported names the settings in force that change Ansible's answer and not ours.
	Unsupported []string

	scriptsDisabled bool
	ignoredSuffixes []string
	ignoredPatterns []*pyregexp.Regexp

	connectionDefaults map[string]ConnectionSetting
}

// setting names one of Ansible's settings. Of its keys in ansible.cfg, a later one outranks an earlier.
type setting struct {
	keys     []string
	variable string
	usual    string // Ansible's default, where we need it
}

var followed = map[string]setting{
	"inventory":               {[]string{"defaults.inventory"}, "ANSIBLE_INVENTORY", ""},
	"playbook_dir":            {[]string{"defaults.playbook_dir"}, "ANSIBLE_PLAYBOOK_DIR", ""},
	"vault_password_file":     {[]string{"defaults.vault_password_file"}, "ANSIBLE_VAULT_PASSWORD_FILE", ""},
	"vault_identity_list":     {[]string{"defaults.vault_identity_list"}, "ANSIBLE_VAULT_IDENTITY_LIST", ""},
	"hash_behaviour":          {[]string{"defaults.hash_behaviour"}, "ANSIBLE_HASH_BEHAVIOUR", "replace"},
	"force_valid_group_names": {[]string{"defaults.force_valid_group_names"}, "ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS", "never"},
	"export":                  {[]string{"inventory.export"}, "ANSIBLE_INVENTORY_EXPORT", "false"},
	"enable_plugins":          {[]string{"inventory.enable_plugins"}, "ANSIBLE_INVENTORY_ENABLED", "host_list,script,auto,yaml,ini,toml"},
	"ignore_patterns":         {[]string{"defaults.inventory_ignore_patterns", "inventory.ignore_patterns"}, "ANSIBLE_INVENTORY_IGNORE_REGEX", ""},
	"ignore_extensions": {
		[]string{"defaults.inventory_ignore_extensions", "inventory.ignore_extensions"}, "ANSIBLE_INVENTORY_IGNORE",
		".pyc,.pyo,.swp,.bak,~,.rpm,.md,.txt,.rst,.orig,.cfg,.retry",
	},
}

// unsupported are lists that draw a warning when they differ from the usual.
var unsupported = []setting{
	{
		[]string{"defaults.precedence"}, "ANSIBLE_PRECEDENCE",
		"all_inventory,groups_inventory,all_plugins_inventory,all_plugins_play,groups_plugins_inventory,groups_plugins_play",
	},
	{[]string{"defaults.vars_plugins_enabled"}, "ANSIBLE_VARS_ENABLED", "host_group_vars"},
	{[]string{"defaults.yaml_valid_extensions"}, "ANSIBLE_YAML_FILENAME_EXT", ".yml,.yaml,.json"},
	{[]string{"inventory_plugin_yaml.yaml_valid_extensions"}, "ANSIBLE_INVENTORY_PLUGIN_EXTS", ".yaml,.yml,.json"},
}

// ReadSettings returns the settings in force. The environment outranks ansible.cfg.
func ReadSettings() (Settings, error) {
	f, err := readSettingsFile(findSettingsFile())
	if err != nil {
		return Settings{}, err
	}
	text := func(name string) string {
		text, _ := f.get(followed[name])
		return text
	}
	s := Settings{
		PlaybookDir:       resolve(f.get(followed["playbook_dir"])),
		VaultPasswordFile: resolve(f.get(followed["vault_password_file"])),
		MergeHashes:       text("hash_behaviour") == "merge",
		ValidGroupNames:   slices.Contains([]string{"always", "silently"}, text("force_valid_group_names")),
		Export:            slices.Contains([]string{"y", "yes", "on", "1", "true", "t"}, strings.ToLower(text("export"))),
		scriptsDisabled:   !slices.Contains(pluginNames(text("enable_plugins")), "script"),
		ignoredSuffixes:   splitList(text("ignore_extensions")),

		connectionDefaults: f.connectionDefaults(),
	}
	if choice := text("hash_behaviour"); !s.MergeHashes && choice != "replace" {
		return s, fmt.Errorf("the setting hash_behaviour is %q; expected replace or merge", choice)
	}
	if choice := text("force_valid_group_names"); !s.ValidGroupNames && choice != "never" && choice != "ignore" {
		return s, fmt.Errorf("the setting force_valid_group_names is %q; expected never, ignore, always or silently", choice)
	}
	for _, id := range splitList(text("vault_identity_list")) {
		at := strings.IndexByte(id, '@') + 1
		s.VaultIdentities = append(s.VaultIdentities, id[:at]+resolve(id[at:], ""))
	}
	sources, base := f.get(followed["inventory"])
	for _, source := range splitList(sources) {
		s.Inventory = append(s.Inventory, resolve(source, base))
	}
	for _, pattern := range splitList(text("ignore_patterns")) {
		compiled, err := pyregexp.Compile(pattern, false)
		if err != nil {
			return s, fmt.Errorf("the setting ignore_patterns holds %q, which is %w", pattern, err)
		}
		s.ignoredPatterns = append(s.ignoredPatterns, compiled)
	}
	for _, other := range unsupported {
		if list, _ := f.get(other); !slices.Equal(pluginNames(list), splitList(other.usual)) {
			s.Unsupported = append(s.Unsupported, other.keys[0])
		}
	}
	return s, nil
}

// pluginNames splits a list, and gives each of Ansible's own plugins its short name.
func pluginNames(list string) []string {
	return splitList(strings.NewReplacer("ansible.builtin.", "", "ansible.legacy.", "").Replace(list))
}

// ignores reports whether an entry of a folder is no source.
func (s Settings) ignores(name string) (bool, error) {
	if name[0] == '.' || name == "group_vars" || name == "host_vars" || name == "vars_plugins" || strings.HasSuffix(name, ".tfstate.backup") ||
		slices.ContainsFunc(s.ignoredSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) }) {
		return true, nil
	}
	for _, pattern := range s.ignoredPatterns {
		if matched, err := pattern.Match(name); matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}
