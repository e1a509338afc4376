package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// A setting is one of a host's, as `ensure-inventory connections` prints it.
type setting struct {
	// From names the variable. Unknown says why it has no Text.
	From, Text, Unknown string
}

// settings reads a host's settings, and collects the faults of those that are
// read. So one that is not needed, such as a vaulted password for a become that
// is off, does no harm.
type settings struct {
	byName map[string]setting
	faults []error
}

func newHost(name string, byName map[string]setting, usual remote.Target) Host {
	s := &settings{byName: byName}
	host := Host{Name: name, StateFile: s.text("state_file"), LockFile: s.text("lock_file")}
	switch connection := s.plugin("connection"); connection {
	case "", "ssh", "smart", "ensure.core.ssh":
		host.Target = s.target(name, usual)
	case "local":
		host.Local = true
		s.checkLocal(usual.Sudo)
	default:
		s.refuse("connection", "is %q; only ssh and local can be honoured", connection)
	}
	host.Err = errors.Join(s.faults...)
	return host
}

func (s *settings) target(name string, t remote.Target) remote.Target {
	t.Host, t.PrivateKey = cmp.Or(s.text("host"), name), s.text("private_key")
	s.setSSHOptions(&t)
	if text := s.text("timeout"); text != "" && t.ConnectTimeout == 0 {
		seconds, err := strconv.ParseUint(text, 10, 16)
		if err != nil {
			s.refuse("timeout", "is %q; expected a number of seconds", text)
		}
		t.ConnectTimeout = time.Duration(seconds) * time.Second
	}
	if _, given := s.byName["password"]; given {
		s.refuse("password", "is set, but ensure cannot log in with a password; give the host a key")
	}
	s.expect("ssh_executable", "ssh")
	s.expect("shell_type", "sh", "csh", "fish")
	t.Sudo = s.becomes(t.Sudo, t.User)
	if t.Sudo {
		t.SudoPassword = s.text("become_password")
	}
	return t
}

// becomes reports whether sudo is needed. As in Ansible, it is not for the user who logs in.
func (s *settings) becomes(usual bool, login string) bool {
	if !s.boolean("become", usual) {
		return false
	}
	wanted := cmp.Or(s.text("become_user"), "root")
	if wanted == login {
		return false
	}
	if wanted != "root" {
		s.refuse("become_user", "is %q; only root can be honoured", wanted)
	}
	s.expect("become_method", "sudo")
	s.expect("become_exe", "sudo")
	if s.text("become_chdir") != "" {
		s.refuse("become_chdir", "is set, which cannot be honoured")
	}
	for flag := range strings.FieldsSeq(s.text("become_flags")) {
		if !slices.Contains([]string{"-H", "-S", "-n"}, flag) {
			s.refuse("become_flags", "holds %q; only -H, -S and -n can be honoured", flag)
		}
	}
	return true
}

func (s *settings) checkLocal(usualSudo bool) {
	me, err := user.Current()
	if err != nil {
		me = &user.User{}
	}
	if s.becomes(usualSudo, me.Username) {
		s.refuse("connection", "is local, where ensure cannot become another user; run it as that user")
	}
}

func (s *settings) text(name string) string {
	if unknown := s.byName[name].Unknown; unknown != "" {
		s.refuse(name, "is %s; ensure needs plain text", unknown)
	}
	return s.byName[name].Text
}

// plugin gives one of Ansible's own plugins its short name.
func (s *settings) plugin(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(s.text(name), "ansible.builtin."), "ansible.legacy.")
}

func (s *settings) boolean(name string, usual bool) bool {
	switch text := s.text(name); strings.ToLower(text) {
	case "":
	case "true", "t", "yes", "y", "on", "1":
		return true
	case "false", "f", "no", "n", "off", "0":
		return false
	default:
		s.refuse(name, "is %q; expected true or false", text)
	}
	return usual
}

// expect lets a setting be only absent, or one of the choices.
func (s *settings) expect(name string, choices ...string) {
	if text := s.plugin(name); text != "" && !slices.Contains(choices, text) {
		s.refuse(name, "is %q; only %s can be honoured", text, strings.Join(choices, " or "))
	}
}

func (s *settings) refuse(name, format string, args ...any) {
	s.faults = append(s.faults, errors.New(s.byName[name].From+" "+fmt.Sprintf(format, args...)))
}
