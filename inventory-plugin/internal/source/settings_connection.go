package source

import (
	"os"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// A ConnectionSetting is one thing that Ansible would use to reach a host, or to become another user there.
type ConnectionSetting struct {
	// From names the variable or the setting of Ansible's that gave it.
	From string `json:"from"`
	Text string `json:"text"`
	// Unknown says why there is no Text, as in "a template".
	Unknown string `json:"unknown,omitempty"`
}

// A connectionOption lists where Ansible looks for one setting. Variables outrank the environment, which outranks
// ansible.cfg, and in each list a later name outranks an earlier.
type connectionOption struct {
	variables, environment, keys string
	secret                       bool
}

var connectionOptions = map[string]connectionOption{
	"connection":       {"ansible_connection", "ANSIBLE_TRANSPORT", "defaults.transport", false},
	"host":             {"ansible_host,ansible_ssh_host", "", "", false},
	"port":             {"ansible_port,ansible_ssh_port", "ANSIBLE_REMOTE_PORT", "defaults.remote_port", false},
	"user":             {"ansible_user,ansible_ssh_user", "ANSIBLE_REMOTE_USER", "defaults.remote_user", false},
	"password":         {"ansible_password,ansible_ssh_pass,ansible_ssh_password", "", "", true},
	"private_key":      {"ansible_private_key,ansible_ssh_private_key", "ANSIBLE_PRIVATE_KEY", "", true},
	"private_key_file": {"ansible_private_key_file,ansible_ssh_private_key_file", "ANSIBLE_PRIVATE_KEY_FILE", "defaults.private_key_file", false},
	"pkcs11_provider":  {"ansible_ssh_pkcs11_provider", "ANSIBLE_PKCS11_PROVIDER", "ssh_connection.pkcs11_provider", false},
	"host_key_checking": {
		"ansible_host_key_checking,ansible_ssh_host_key_checking", "ANSIBLE_HOST_KEY_CHECKING,ANSIBLE_SSH_HOST_KEY_CHECKING",
		"defaults.host_key_checking,ssh_connection.host_key_checking", false,
	},
	"timeout":         {"ansible_ssh_timeout", "ANSIBLE_TIMEOUT,ANSIBLE_SSH_TIMEOUT", "defaults.timeout,ssh_connection.timeout", false},
	"ssh_executable":  {"ansible_ssh_executable", "ANSIBLE_SSH_EXECUTABLE", "ssh_connection.ssh_executable", false},
	"ssh_args":        {"ansible_ssh_args", "ANSIBLE_SSH_ARGS", "ssh_connection.ssh_args", false},
	"ssh_common_args": {"ansible_ssh_common_args", "ANSIBLE_SSH_COMMON_ARGS", "ssh_connection.ssh_common_args", false},
	"ssh_extra_args":  {"ansible_ssh_extra_args", "ANSIBLE_SSH_EXTRA_ARGS", "ssh_connection.ssh_extra_args", false},
	"shell_type":      {"ansible_shell_type", "", "", false},

	"become":        {"ansible_become", "ANSIBLE_BECOME", "privilege_escalation.become", false},
	"become_method": {"ansible_become_method", "ANSIBLE_BECOME_METHOD", "privilege_escalation.become_method", false},
	"become_user": {
		"ansible_become_user,ansible_sudo_user", "ANSIBLE_BECOME_USER,ANSIBLE_SUDO_USER", "privilege_escalation.become_user,sudo_become_plugin.user", false,
	},
	"become_exe": {
		"ansible_become_exe,ansible_sudo_exe", "ANSIBLE_BECOME_EXE,ANSIBLE_SUDO_EXE", "privilege_escalation.become_exe,sudo_become_plugin.executable", false,
	},
	"become_flags": {
		"ansible_become_flags,ansible_sudo_flags", "ANSIBLE_BECOME_FLAGS,ANSIBLE_SUDO_FLAGS", "privilege_escalation.become_flags,sudo_become_plugin.flags", false,
	},
	"become_chdir": {"ansible_sudo_chdir", "ANSIBLE_SUDO_CHDIR", "sudo_become_plugin.chdir", false},
	"become_password": {
		"ansible_become_password,ansible_become_pass,ansible_sudo_pass", "ANSIBLE_BECOME_PASS,ANSIBLE_SUDO_PASS", "sudo_become_plugin.password", true,
	},

	"state_file": {"ensure_state_file", "", "", false},
	"lock_file":  {"ensure_lock_file", "", "", false},
}

// Connection returns, by name, the settings that a host with these variables has. A variable that is null hides
// nothing, and one that is empty unsets what Ansible's own settings give.
func (s Settings) Connection(vars model.Set, mask model.Mask) map[string]ConnectionSetting {
	found := map[string]ConnectionSetting{}
	for name, option := range connectionOptions {
		setting := s.connectionDefaults[name]
		for _, variable := range splitList(option.variables) {
			if v := vars.Get(variable); v != nil && v.Value != nil {
				setting = newConnectionSetting(variable, v.Value)
			}
		}
		if option.secret && !mask.Reveal && setting.Text != "" {
			setting.Text, setting.Unknown = "", "hidden"
		}
		if setting.Text != "" || setting.Unknown != "" {
			found[name] = setting
		}
	}
	return found
}

func newConnectionSetting(from string, v any) ConnectionSetting {
	switch v := v.(type) {
	case value.Vault:
		return ConnectionSetting{From: from, Unknown: "a vaulted value"}
	case *value.List, *value.Map:
		return ConnectionSetting{From: from, Unknown: value.TypeName(v)}
	case string:
		if value.IsTemplate(v) {
			return ConnectionSetting{From: from, Unknown: "a template"}
		}
	}
	return ConnectionSetting{From: from, Text: value.Str(v)}
}

// connectionDefaults returns the settings of a host that has no variables.
func (f settingsFile) connectionDefaults() map[string]ConnectionSetting {
	defaults := map[string]ConnectionSetting{}
	for name, option := range connectionOptions {
		for _, key := range splitList(option.keys) {
			if text := f.values[key]; text != "" {
				defaults[name] = newConnectionSetting(key+" in ansible.cfg", text)
			}
		}
		for _, variable := range splitList(option.environment) {
			if text := os.Getenv(variable); text != "" {
				defaults[name] = newConnectionSetting(variable, text)
			}
		}
	}
	return defaults
}
