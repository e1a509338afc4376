package remote

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/ssh"
)

// A Target says how to reach a host. What is empty is left to ssh_config. It is
// comparable, so it can key a map.
type Target struct {
	Host         string
	User         string
	Port         Port
	IdentityFile string
	ConfigFile   string
	HostKey      string
	Sudo         bool
	// ConnectTimeout is two minutes when zero.
	ConnectTimeout time.Duration

	// PrivateKey is the text of a key. It and SudoPassword are never written to disk.
	PrivateKey   string
	SudoPassword string

	// The bastion's other settings count only if it has a host. Its user and
	// private key default to the target's.
	BastionHost       string
	BastionUser       string
	BastionPort       Port
	BastionPrivateKey string
	BastionHostKey    string

	// SSHOptions holds further options for ssh, one a line, each as -o takes it. They
	// outrank ssh_config, but neither the fields above nor what a session depends on.
	SSHOptions string
}

// A Port is a TCP port, or 0 for the default.
type Port uint16

// DecodeOption takes a number, or the text of one.
func (p *Port) DecodeOption(value any) error {
	number, err := strconv.ParseUint(fmt.Sprint(value), 10, 16)
	if err != nil || number == 0 {
		return fmt.Errorf("expected a port from 1 to 65535, not %q", fmt.Sprint(value))
	}
	*p = Port(number)
	return nil
}

// Options binds the option names to t's fields.
func (t *Target) Options() option.Set {
	return option.Set{
		{Name: "host", Required: true, Field: &t.Host, Doc: "The host's name or address, or an alias from ssh_config."},
		{Name: "user", Field: &t.User, Doc: "The user to log in as. The default comes from ssh_config."},
		{Name: "port", Field: &t.Port, Doc: "The SSH port. The default comes from ssh_config, else it is 22."},
		{Name: "identity_file", Field: &t.IdentityFile, Doc: "The path of a private key. One that has a passphrase must be in the agent."},
		{Name: "private_key", Field: &t.PrivateKey, Doc: "The text of a private key that has no passphrase. `ssh` gets it from memory, and never from a file."},
		{Name: "config_file", Field: &t.ConfigFile, Doc: "The ssh_config file to read in place of `~/.ssh/config` and the system's."},
		{Name: "host_key", Field: &t.HostKey,
			Doc: "The host's public key, such as `ssh-ed25519 AAAA...`, or several, one a line. No other is then accepted. The default is to check `known_hosts`."},
		{Name: "sudo", Field: &t.Sudo, Doc: "Work as root, through `sudo`."},
		{Name: "sudo_password", Field: &t.SudoPassword, Doc: "The password to give if `sudo` asks for one."},
		{Name: "connect_timeout", Field: &t.ConnectTimeout, Doc: "How long to keep trying a host that does not answer yet. The default is `2m`."},
		{Name: "bastion_host", Field: &t.BastionHost, Doc: "A host to connect through. It takes the place of `ProxyJump` and `ProxyCommand` in ssh_config."},
		{Name: "bastion_user", Field: &t.BastionUser, Doc: "The user to log in as on the bastion. The default is `user`."},
		{Name: "bastion_port", Field: &t.BastionPort, Doc: "The bastion's SSH port. The default comes from ssh_config, else it is 22."},
		{Name: "bastion_private_key", Field: &t.BastionPrivateKey, Doc: "The text of the private key for the bastion. The default is `private_key` or `identity_file`."},
		{Name: "bastion_host_key", Field: &t.BastionHostKey, Doc: "Like `host_key`, for the bastion."},
	}
}

// settings is for a valid target.
func (t Target) settings() ssh.Settings {
	keys, _ := t.hostKeys()
	s := ssh.Settings{
		Host: t.Host, User: t.User, Port: int(t.Port), IdentityFile: t.IdentityFile, ConfigFile: t.ConfigFile,
		HostKeys: keys, PrivateKey: t.PrivateKey, Options: strings.FieldsFunc(t.SSHOptions, func(r rune) bool { return r == '\n' }),
	}
	if t.Sudo {
		s.SudoPassword = t.SudoPassword
	}
	if t.BastionHost != "" {
		s.Bastion = new(Target{
			Host: t.BastionHost, User: cmp.Or(t.BastionUser, t.User), Port: t.BastionPort, IdentityFile: t.IdentityFile, ConfigFile: t.ConfigFile,
			HostKey: t.BastionHostKey, PrivateKey: cmp.Or(t.BastionPrivateKey, t.PrivateKey),
		}.settings())
	}
	return s
}

// ParseTarget reads [USER@]HOST[:PORT]. An IPv6 address takes brackets if a
// port follows.
func ParseTarget(text string) (Target, error) {
	t := Target{Host: text}
	if at := strings.LastIndex(text, "@"); at > 0 {
		t.User, t.Host = text[:at], text[at+1:]
	}
	if host, port, err := net.SplitHostPort(t.Host); err == nil {
		if err := t.Port.DecodeOption(port); err != nil {
			return Target{}, &option.Error{Option: "port", Err: err}
		}
		t.Host = host
	} else if strings.HasPrefix(t.Host, "[") && strings.HasSuffix(t.Host, "]") {
		t.Host = t.Host[1 : len(t.Host)-1]
	}
	return t, t.Validate()
}

// String returns the form that ParseTarget reads.
func (t Target) String() string {
	text := t.Host
	if t.Port != 0 {
		text = net.JoinHostPort(text, strconv.Itoa(int(t.Port)))
	}
	if t.User != "" {
		text = t.User + "@" + text
	}
	return text
}
