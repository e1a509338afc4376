package source

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
)

// Settings are Ansible's, with paths made usable from the current folder.
type Settings struct {
	Inventory         []string
	PlaybookDir       string
	VaultPasswordFile string
	VaultIdentities   []string
	MergeHashes       bool
	// Unsupported names the settings in force that change Ansible's answer and not ours.
	Unsupported []string
}

// unsupported lists the section and key of such settings, and their variables.
var unsupported = [][2]string{
	{"defaults.force_valid_group_chars", "ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS"},
	{"defaults.precedence", "ANSIBLE_PRECEDENCE"},
	{"defaults.vars_plugins_enabled", "ANSIBLE_VARS_ENABLED"},
	{"defaults.yaml_valid_extensions", "ANSIBLE_YAML_FILENAME_EXT"},
	{"defaults.inventory_ignore_extensions", "ANSIBLE_INVENTORY_IGNORE"},
	{"defaults.inventory_ignore_patterns", "ANSIBLE_INVENTORY_IGNORE_REGEX"},
	{"inventory.ignore_extensions", ""},
	{"inventory.ignore_patterns", ""},
}

// ReadSettings returns the settings in force. The environment outranks the file.
func ReadSettings() (Settings, error) {
	f, err := readSettingsFile(findSettingsFile())
	if err != nil {
		return Settings{}, err
	}
	s := Settings{
		PlaybookDir:       f.path("defaults.playbook_dir", "ANSIBLE_PLAYBOOK_DIR"),
		VaultPasswordFile: f.path("defaults.vault_password_file", "ANSIBLE_VAULT_PASSWORD_FILE"),
	}
	identities, _ := f.get("defaults.vault_identity_list", "ANSIBLE_VAULT_IDENTITY_LIST")
	for _, id := range splitList(identities) {
		at := strings.IndexByte(id, '@') + 1
		s.VaultIdentities = append(s.VaultIdentities, id[:at]+resolve(id[at:], ""))
	}
	sources, base := f.get("defaults.inventory", "ANSIBLE_INVENTORY")
	for _, source := range splitList(sources) {
		s.Inventory = append(s.Inventory, resolve(source, base))
	}
	switch behaviour, _ := f.get("defaults.hash_behaviour", "ANSIBLE_HASH_BEHAVIOUR"); behaviour {
	case "merge":
		s.MergeHashes = true
	case "", "replace":
	default:
		return s, fmt.Errorf("the setting hash_behaviour is %q; expected replace or merge", behaviour)
	}
	for _, setting := range unsupported {
		if text, _ := f.get(setting[0], setting[1]); text != "" && text != "never" && text != "ignore" && text != "host_group_vars" {
			s.Unsupported = append(s.Unsupported, setting[0])
		}
	}
	return s, nil
}

// findSettingsFile returns the first of the places where Ansible looks that has a file, or "".
func findSettingsFile() string {
	named := resolve(os.Getenv("ANSIBLE_CONFIG"), "")
	if info, err := os.Stat(named); err == nil && info.IsDir() {
		named = filepath.Join(named, "ansible.cfg")
	}
	places := []string{named}
	// In a folder that anyone can write to, a stranger could name a password script.
	if info, err := os.Stat("."); err == nil && info.Mode()&0o002 == 0 {
		places = append(places, "ansible.cfg")
	}
	for _, path := range append(places, resolve("~/.ansible.cfg", ""), "/etc/ansible/ansible.cfg") {
		if unix.Access(path, unix.R_OK) == nil {
			return path
		}
	}
	return ""
}

type settingsFile struct {
	dir    string
	values map[string]string // by section.key
}

func readSettingsFile(path string) (settingsFile, error) {
	f := settingsFile{dir: filepath.Dir(path), values: map[string]string{}}
	if path == "" {
		return f, nil
	}
	data, err := document.ReadFile(path)
	section := ""
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(strings.TrimSpace(line), " ;")
		if line == "" || line[0] == '#' || line[0] == ';' {
			continue
		}
		if line[0] == '[' {
			section, _, _ = strings.Cut(line[1:], "]")
		} else if i := strings.IndexAny(line, "=:"); i > 0 {
			f.values[section+"."+strings.ToLower(strings.TrimSpace(line[:i]))] = strings.Trim(line[i+1:], " \t\"'")
		}
	}
	return f, err
}

// get returns a setting, and the folder that a path in it starts from.
func (f settingsFile) get(key, variable string) (text, base string) {
	if text := os.Getenv(variable); text != "" {
		return text, ""
	}
	return f.values[key], f.dir
}

func (f settingsFile) path(key, variable string) string { return resolve(f.get(key, variable)) }

func resolve(path, base string) string {
	path = os.Expand(path, func(name string) string { return cmp.Or(os.Getenv(name), "$"+name) })
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), rest)
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

func splitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
