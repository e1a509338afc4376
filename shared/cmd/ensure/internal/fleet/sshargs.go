package fleet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// An sshOption is what ssh's -o takes.
type sshOption struct {
	name, value string
	// setting is the one that gave it.
	setting string
}

// configFile stands for -F, which has no name as an option.
const configFile = "-F"

var (
	optionSyntax = regexp.MustCompile(`^\s*(\w+)[\s=]+(.*\S)\s*$`)

	// valueFlags are the flags of ssh that take a value, each with its option.
	valueFlags = map[string]string{
		"-o": "", "-F": configFile, "-J": "ProxyJump", "-i": "IdentityFile", "-l": "User", "-p": "Port", "-c": "Ciphers", "-m": "MACs", "-b": "BindAddress",
	}
	switchFlags = map[string]sshOption{
		"-4": {name: "AddressFamily", value: "inet"}, "-6": {name: "AddressFamily", value: "inet6"}, "-C": {name: "Compression", value: "yes"},
	}
	// idleFlags concern terminals, logging and forwarding, none of which a session uses.
	idleFlags = regexp.MustCompile(`^-[AaqTtvXxY]+$`)
)

// setSSHOptions takes the options in the order in which Ansible gives them to
// ssh, where the first of a name counts.
func (s *settings) setSSHOptions(t *remote.Target) {
	options := s.sshArgs("ssh_args")
	if !s.boolean("host_key_checking", true) {
		options = append(options, sshOption{name: "StrictHostKeyChecking", value: "accept-new"})
	}
	options = slices.Concat(options,
		[]sshOption{{"Port", s.text("port"), "port"}, {"User", s.text("user"), "user"}, {"PKCS11Provider", s.text("pkcs11_provider"), "pkcs11_provider"}},
		s.sshArgs("ssh_common_args"), s.sshArgs("ssh_extra_args"))
	t.IdentityFile = s.text("private_key_file")

	var config string
	for _, option := range options {
		switch name := strings.ToLower(option.name); {
		case option.value == "":
		case option.name == configFile:
			config = option.value
		case name == "user":
			t.User = cmp.Or(t.User, strings.Trim(option.value, `"`))
		case name == "port":
			if t.Port == 0 && t.Port.DecodeOption(option.value) != nil {
				s.refuse(option.setting, "gives the port %q; expected a number from 1 to 65535", option.value)
			}
		case strings.Contains(option.value, "\n"):
			s.refuse(option.setting, "holds a line end within an argument")
		default:
			t.SSHOptions += option.name + "=" + option.value + "\n"
		}
	}
	t.ConfigFile = cmp.Or(t.ConfigFile, config)
}

// sshArgs reads a setting that holds arguments for ssh. Its faults quote no
// value, as a proxy's command may hold a password.
func (s *settings) sshArgs(name string) (options []sshOption) {
	words, err := shlex.Split(s.text(name))
	if err != nil {
		s.refuse(name, "has a quote that does not end")
		return nil
	}
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		if option, isSwitch := switchFlags[word]; isSwitch || idleFlags.MatchString(word) {
			options = append(options, option)
			continue
		}
		flag, value := word[:min(2, len(word))], word[min(2, len(word)):]
		if value == "" && len(words) > 0 {
			value, words = words[0], words[1:]
		}
		optionName, known := valueFlags[flag]
		if parts := optionSyntax.FindStringSubmatch(value); flag == "-o" && parts != nil {
			optionName, value = parts[1], parts[2]
		}
		switch {
		case !strings.HasPrefix(flag, "-"):
			s.refuse(name, "holds a word that is no flag of ssh; check its quotes")
			return nil
		case !known:
			s.refuse(name, "holds %s, which cannot be honoured; write it with -o, or in ssh_config", flag)
			return nil
		case optionName == "" || value == "":
			s.refuse(name, "holds %s without its value", flag)
			return nil
		case flag == "-i":
			value = `"` + value + `"`
		}
		options = append(options, sshOption{optionName, value, name})
	}
	return options
}
