package remote

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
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
		{Name: "config_file", Field: &t.ConfigFile, Doc: "The ssh_config file to read in place of `~/.ssh/config` and the system's."},
		{Name: "host_key", Field: &t.HostKey,
			Doc: "The host's public key, such as `ssh-ed25519 AAAA...`, or several, one a line. No other is then accepted. The default is to check `known_hosts`."},
		{Name: "sudo", Field: &t.Sudo, Doc: "Work as root, through a `sudo` that asks for no password."},
		{Name: "connect_timeout", Field: &t.ConnectTimeout, Doc: "How long to keep trying a host that does not answer yet. The default is `2m`."},
	}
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

// ssh_config can put the host and the user into a shell command, as %h and %r,
// so they hold nothing that a shell reads.
var (
	hostName = regexp.MustCompile(`^\w[\w.+-]*$`)
	zoneName = regexp.MustCompile(`^[\w.-]*$`)
	userName = regexp.MustCompile(`^\w[\w.@+-]*$`)
)

// Validate reports every fault that shows without touching a file or the
// network, each as an *option.Error.
func (t Target) Validate() error {
	var errs []error
	address, err := netip.ParseAddr(t.Host)
	switch isAddress := err == nil && zoneName.MatchString(address.Zone()); {
	case strings.Contains(t.Host, "@"): // a password may stand before it
		errs = append(errs, option.Errorf("host", "expected a host name or an IP address, with no user or @"))
	case !isAddress && !hostName.MatchString(t.Host):
		errs = append(errs, option.Errorf("host", "expected a host name or an IP address, with no user or port, not %q", t.Host))
	}
	switch {
	case strings.Contains(t.User, ":"):
		errs = append(errs, option.Errorf("user", "expected a name alone, with no ssh:// or password"))
	case t.User != "" && !userName.MatchString(t.User):
		errs = append(errs, option.Errorf("user", "expected letters, digits and _ . @ + -, not %q; set any other name in ssh_config", t.User))
	}
	if strings.Contains(t.IdentityFile, "PRIVATE KEY") {
		errs = append(errs, option.Errorf("identity_file", "expected the path of a key, not the key itself"))
	}
	if t.ConnectTimeout < 0 {
		errs = append(errs, option.Errorf("connect_timeout", "must not be negative"))
	}
	_, err = t.hostKeys()
	return errors.Join(append(errs, err)...)
}

// hostKeys reads lines of a .pub file, of known_hosts or from ssh-keyscan.
func (t Target) hostKeys() (keys []string, err error) {
	fault := option.Errorf("host_key", `expected a public key, such as "ssh-ed25519 AAAA...", on each line; a fingerprint or a path will not do`)
	for line := range strings.Lines(string(input.Text([]byte(t.HostKey)))) {
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || strings.HasPrefix(words[0], "#"):
		case len(words) >= 2 && isKey(words[0], words[1]):
			keys = append(keys, words[0]+" "+words[1])
		case len(words) >= 3 && !strings.HasPrefix(words[0], "@") && isKey(words[1], words[2]):
			keys = append(keys, words[1]+" "+words[2])
		default:
			return nil, fault
		}
	}
	if keys == nil && t.HostKey != "" {
		return nil, fault
	}
	return keys, nil
}

// isKey relies on a key's bytes starting with its type.
func isKey(keyType, encoded string) bool {
	blob, err := base64.StdEncoding.DecodeString(encoded)
	prefix := string(binary.BigEndian.AppendUint32(nil, uint32(len(keyType)))) + keyType
	return err == nil && len(blob) > len(prefix) && strings.HasPrefix(string(blob), prefix)
}
