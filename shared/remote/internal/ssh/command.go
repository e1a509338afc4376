package ssh

import (
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Settings say where to connect. Host, User and HostKeys must have been
// validated. What is empty is left to ssh_config.
type Settings struct {
	Host, User               string
	Port                     int
	IdentityFile, ConfigFile string
	// HostKeys are the only keys to accept, each as "TYPE BASE64".
	HostKeys []string
	// PrivateKey is the text of a key, which is never written.
	PrivateKey string
	// SudoPassword answers a command from WithSudoPassword.
	SudoPassword string
	// Bastion is the host to connect through, or nil.
	Bastion *Settings
	// Options are each as -o takes it. They go last, where ssh lets them override nothing of ours.
	Options []string
}

// A Command is the command line for one target, with the files that it names.
type Command struct {
	host         string
	args, last   []string
	scratch      string
	sudoPassword string
	agent        net.Listener
	bastion      *Command
	// keyPolicy is the value for StrictHostKeyChecking, or empty to leave that to ssh_config.
	keyPolicy string
	// assumed means that ssh_config was read for another host, and not for this one.
	assumed bool
}

// fixed overrides what ssh_config may say for interactive logins, and notices a
// dead link within a minute. This ssh may use a master connection but never
// becomes one, as its end would cut off the user's own sessions.
var fixed = slices.Concat([]string{"-T", "-a", "-x"}, options(
	"BatchMode=yes", "ClearAllForwardings=yes", "PermitLocalCommand=no", "RemoteCommand=none", "LogLevel=ERROR",
	"ControlMaster=no", "ServerAliveInterval=15", "ServerAliveCountMax=4",
))

// fixedIfKnown is for options that an older ssh refuses.
var fixedIfKnown = []string{"forkafterauthentication=no", "sessiontype=default", "stdinnull=no"}

// Prepare checks the settings' files and ssh_config, and connects to nothing.
// The caller closes the command once the login is over.
func Prepare(ctx context.Context, s Settings) (*Command, error) {
	c := &Command{host: s.Host, args: slices.Clone(fixed), last: options(s.Options...), sudoPassword: s.SudoPassword}
	if err := c.configure(ctx, s); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close removes the command's scratch files, and stops serving its key.
func (c *Command) Close() {
	if c.agent != nil {
		_ = c.agent.Close()
	}
	if c.bastion != nil {
		c.bastion.Close()
	}
	if c.scratch != "" {
		_ = os.RemoveAll(c.scratch)
	}
}

func (c *Command) configure(ctx context.Context, s Settings) error {
	if s.User != "" {
		c.args = append(c.args, "-l", s.User)
	}
	if s.Port != 0 {
		c.args = append(c.args, "-p", strconv.Itoa(s.Port))
	}
	if s.ConfigFile != "" {
		path, err := c.plainPath(s.ConfigFile, "config")
		if err != nil {
			return &option.Error{Option: "config_file", Err: err}
		}
		c.args = append(c.args, "-F", path)
	}
	if s.IdentityFile != "" {
		path, err := c.plainPath(s.IdentityFile, "identity", ".pub", "-cert.pub")
		if err != nil {
			return &option.Error{Option: "identity_file", Err: err}
		}
		c.args = append(c.args, "-i", path, "-o", "IdentitiesOnly=yes")
	}
	if s.PrivateKey != "" {
		if err := c.offerKey(s.PrivateKey); err != nil {
			return &option.Error{Option: "private_key", Err: err}
		}
	}
	if s.Bastion != nil {
		if err := c.connectThrough(ctx, *s.Bastion); err != nil {
			return fmt.Errorf("the bastion: %w", err)
		}
	}
	config, err := c.configOrPrecedent(ctx, s)
	if err != nil {
		return err
	}
	for _, setting := range fixedIfKnown {
		if name, _, _ := strings.Cut(setting, "="); config[name] != "" {
			c.args = append(c.args, options(setting)...)
		}
	}
	if s.HostKeys != nil {
		return c.pin(s.HostKeys, config)
	}
	c.setKeyPolicy(config)
	return nil
}

// connectThrough uses ProxyCommand, since ProxyJump would give the bastion no
// key or host key of ours. A shell reads it, which is safe as every word is a
// validated name or a plain path.
func (c *Command) connectThrough(ctx context.Context, bastion Settings) (err error) {
	c.bastion, err = Prepare(ctx, bastion)
	if err == nil {
		_, err = c.bastion.Confirm(ctx) // its command line cannot be corrected later
	}
	if err != nil {
		return err
	}
	words := slices.Concat([]string{"ssh", "-W", "'[%h]:%p'"}, c.bastion.arguments(), []string{"--", strings.ReplaceAll(bastion.Host, "%", "%%")})
	c.args = append(c.args, options("ProxyCommand="+strings.Join(words, " "))...)
	return nil
}

// arguments puts ours first, since the first of a name is the one that ssh takes.
func (c *Command) arguments() []string {
	if c.keyPolicy == "" {
		return slices.Concat(c.args, c.last)
	}
	return slices.Concat(c.args, options("StrictHostKeyChecking="+c.keyPolicy), c.last)
}

// pin shuts every other way in which ssh might come to trust the host.
func (c *Command) pin(keys []string, config map[string]string) error {
	const alias = "host_key"
	path, err := c.scratchPath("known_hosts")
	if err != nil {
		return err
	}
	c.args = append(c.args, options(
		"StrictHostKeyChecking=yes", "HostKeyAlias="+alias, "UserKnownHostsFile="+path, "GlobalKnownHostsFile=/dev/null",
		"VerifyHostKeyDNS=no", "CheckHostIP=no", "UpdateHostKeys=no", "NoHostAuthenticationForLocalhost=no", "ControlPath=none",
	)...)
	if config["knownhostscommand"] != "" { // an older ssh refuses the option
		c.args = append(c.args, options("KnownHostsCommand=none")...)
	}
	return os.WriteFile(path, []byte(alias+" "+strings.Join(keys, "\n"+alias+" ")+"\n"), 0o600)
}

func options(settings ...string) (args []string) {
	for _, setting := range settings {
		args = append(args, "-o", setting)
	}
	return args
}
