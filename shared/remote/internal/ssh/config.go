package ssh

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// precedents holds a *precedent for each ssh_config with its further options.
var precedents sync.Map

// A precedent is the effective configuration of the first host, or nil.
type precedent struct {
	once   sync.Once
	config map[string]string
}

// configOrPrecedent spares the hosts of a fleet an ssh of their own to read
// ssh_config, which costs half as much as the login. If the first host's key had
// to be known, so must the next one's. That assumption can refuse a host, which
// Confirm puts right, but can never let one in.
func (c *Command) configOrPrecedent(ctx context.Context, s Settings) (config map[string]string, err error) {
	stored, _ := precedents.LoadOrStore(strings.Join(append([]string{s.ConfigFile}, s.Options...), "\n"), &precedent{})
	first := stored.(*precedent)
	first.once.Do(func() {
		config, err = c.effectiveConfig(ctx)
		first.config = config
	})
	switch {
	case config != nil || err != nil:
		return config, err
	case s.HostKeys != nil || first.config == nil || acceptsNewKeys(first.config):
		return c.effectiveConfig(ctx)
	}
	c.assumed = true
	return first.config, nil
}

// Confirm is for after a failed login. It reads the host's own configuration if
// that was not done, and reports whether it accepts a new key after all.
func (c *Command) Confirm(ctx context.Context) (relaxed bool, err error) {
	if !c.assumed {
		return false, nil
	}
	config, err := c.effectiveConfig(ctx)
	if err != nil {
		return false, err
	}
	c.assumed = false
	c.setKeyPolicy(config)
	return acceptsNewKeys(config), nil
}

func (c *Command) setKeyPolicy(config map[string]string) {
	switch {
	case c.assumed:
		c.keyPolicy = "yes"
	case acceptsNewKeys(config):
		c.keyPolicy = "accept-new" // `no` would let a host in whose key has changed
	default:
		c.keyPolicy = ""
	}
}

func acceptsNewKeys(config map[string]string) bool {
	return slices.Contains([]string{"false", "accept-new"}, config["stricthostkeychecking"])
}

// effectiveConfig names a command, which is not run: without one, ssh refuses
// a configuration that has ForkAfterAuthentication.
func (c *Command) effectiveConfig(ctx context.Context) (map[string]string, error) {
	var stderr Tail
	cmd := command(ctx, slices.Concat(c.args, c.last, []string{"-G", "--", c.host, "true"}))
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Minute // the output is needed whole, however busy this machine is
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("ssh is not on the PATH; install the OpenSSH client")
	} else if err != nil {
		return nil, errors.New(cmp.Or(stderr.String(), err.Error()))
	}
	config := map[string]string{}
	for line := range strings.Lines(string(out)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		config[name] = value
	}
	return config, nil
}
