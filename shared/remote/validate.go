package remote

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"net/netip"
	"regexp"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/ssh"
)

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
	errs := t.loginFaults("")
	if t.BastionHost != "" {
		errs = append(errs, Target{Host: t.BastionHost, User: t.BastionUser, PrivateKey: t.BastionPrivateKey, HostKey: t.BastionHostKey}.loginFaults("bastion_")...)
	}
	if strings.Contains(t.IdentityFile, "PRIVATE KEY") {
		errs = append(errs, option.Errorf("identity_file", "expected the path of a key, not the key itself, which private_key takes"))
	}
	if strings.ContainsAny(t.SudoPassword, "\r\n\x00") {
		errs = append(errs, option.Errorf("sudo_password", "must not hold a line end; if it comes from a file, trim it"))
	}
	if t.ConnectTimeout < 0 {
		errs = append(errs, option.Errorf("connect_timeout", "must not be negative"))
	}
	return errors.Join(errs...)
}

// loginFaults checks the settings that a bastion has too, whose names have the prefix.
func (t Target) loginFaults(prefix string) (errs []error) {
	address, err := netip.ParseAddr(t.Host)
	isAddress := err == nil && zoneName.MatchString(address.Zone())
	switch {
	case strings.Contains(t.Host, "@"): // a password may stand before it
		errs = append(errs, option.Errorf(prefix+"host", "expected a host name or an IP address, with no user or @"))
	case !isAddress && !hostName.MatchString(t.Host):
		errs = append(errs, option.Errorf(prefix+"host", "expected a host name or an IP address, with no user or port, not %q", t.Host))
	}
	switch {
	case strings.Contains(t.User, ":"):
		errs = append(errs, option.Errorf(prefix+"user", "expected a name alone, with no ssh:// or password"))
	case t.User != "" && !userName.MatchString(t.User):
		errs = append(errs, option.Errorf(prefix+"user", "expected letters, digits and _ . @ + -, not %q; set any other name in ssh_config", t.User))
	}
	if t.PrivateKey != "" {
		if _, err := ssh.ParseKey(t.PrivateKey); err != nil {
			errs = append(errs, &option.Error{Option: prefix + "private_key", Err: err})
		}
	}
	if _, err := t.hostKeys(); err != nil {
		errs = append(errs, &option.Error{Option: prefix + "host_key", Err: err})
	}
	return errs
}

// hostKeys reads lines of a .pub file, of known_hosts or from ssh-keyscan.
func (t Target) hostKeys() (keys []string, err error) {
	fault := errors.New(`expected a public key, such as "ssh-ed25519 AAAA...", on each line; a fingerprint or a path will not do`)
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
