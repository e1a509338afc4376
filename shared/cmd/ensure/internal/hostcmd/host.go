// Package hostcmd holds the subcommands that run the engine.
package hostcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/install"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/plugin"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// Commands returns the commands that work on a host as a whole.
func Commands() []*cobra.Command {
	return []*cobra.Command{newApply(), newDrift(), newRepair(), newHistory(), newUndo(), newLock(), newState()}
}

// hostFlags say which host to work on, and where it records.
type hostFlags struct {
	config     engine.Config
	options    cli.OptionFlags
	pluginDirs []string
	ssh        []string
	// target holds the settings that go with ssh.
	target remote.Target
	fleet  fleetFlags
}

// addHostFlags is for a command that works on one host.
func addHostFlags(cmd *cobra.Command) *hostFlags {
	h := &hostFlags{}
	h.options = cli.AddOptions(cmd, h.config.Options())
	flags := cmd.Flags()
	flags.StringArrayVar(&h.pluginDirs, "plugin-dir", nil, "A folder of ensure-kind-NAME programs (repeatable). The default is "+plugin.EnvPath+", else the installed lib/ensure/plugins.")
	flags.StringArrayVar(&h.ssh, "ssh", nil, "Work on `[USER@]HOST[:PORT]`. Sources and plugins stay on this machine.")
	flags.StringVar(&h.target.ConfigFile, "ssh-config", "", "The ssh_config `FILE` for --ssh.")
	flags.BoolVar(&h.target.Sudo, "ssh-sudo", false, "With --ssh, work as root through a sudo that asks for no password.")
	flags.DurationVar(&h.target.ConnectTimeout, "ssh-timeout", 0, "With --ssh, how long to keep trying a host that does not answer. The default is 2m.")
	cli.Offer(cmd, "config_file", "--ssh-config")
	cli.Offer(cmd, "connect_timeout", "--ssh-timeout")
	return h
}

var endingSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}

// An opener returns the engine of one machine for a state file, or for the
// usual one if that is empty.
type opener func(stateFile string) (engine.Host, error)

// with calls run with the one host that the flags name.
func (h *hostFlags) with(cmd *cobra.Command, run func(context.Context, engine.Host) error) error {
	return h.withOpener(cmd, func(ctx context.Context, open opener) error {
		host, err := open("")
		if err != nil {
			return err
		}
		return run(ctx, host)
	})
}

func (h *hostFlags) withOpener(cmd *cobra.Command, run func(context.Context, opener) error) error {
	client, err := h.client(cmd)
	if err != nil {
		return err
	}
	return h.withConfig(cmd, func(ctx context.Context, config engine.Config) error {
		if client != nil {
			defer client.Close()
		}
		ctx = lock.WithNotice(ctx, func(cause string) { cmd.PrintErrln("waiting:", cause) })
		return run(ctx, newOpener(client, config))
	})
}

// withConfig calls run with the engine's settings. A signal ends run's context
// instead of the process, so that locks and temporary files are cleared.
func (h *hostFlags) withConfig(cmd *cobra.Command, run func(context.Context, engine.Config) error) error {
	if err := h.options.Decode(); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), endingSignals...)
	defer stop()
	plugins := plugin.NewSet(h.pluginFolders()...)
	defer plugins.Close()
	config := h.config
	config.Plugins, config.Command = plugins, cmd.CommandPath()
	return run(ctx, config.WithRunDefaults()) // so that it is one run on all hosts
}

// newOpener takes a nil client for this machine.
func newOpener(client *remote.Client, usual engine.Config) opener {
	return func(stateFile string) (engine.Host, error) {
		config := usual
		config.StateFile = cmp.Or(stateFile, usual.StateFile)
		if client != nil {
			return client.Host(config), nil
		}
		return engine.New(config)
	}
}

// pluginFolders falls back to the plugins that were installed with this program.
func (h *hostFlags) pluginFolders() []string {
	if len(h.pluginDirs) > 0 || os.Getenv(plugin.EnvPath) != "" {
		return h.pluginDirs
	}
	dir, err := install.Dir()
	if err != nil {
		return nil
	}
	installed := install.Lib(dir, "plugins")
	if _, err := os.Stat(installed); err != nil {
		return nil
	}
	return []string{installed}
}

// client returns nil for this machine. An --ssh that is given empty, as by an
// unset shell variable, is an error and never means this machine.
func (h *hostFlags) client(cmd *cobra.Command) (*remote.Client, error) {
	if len(h.ssh) == 0 {
		if h.target != (remote.Target{}) {
			return nil, errors.New("--ssh-config, --ssh-sudo and --ssh-timeout need --ssh")
		}
		return nil, nil
	}
	if len(h.ssh) > 1 {
		return nil, fmt.Errorf("%s works on one host, and --ssh was given %d times", cmd.CommandPath(), len(h.ssh))
	}
	named, err := remote.ParseTarget(h.ssh[0])
	if err != nil {
		return nil, fmt.Errorf("--ssh: %w", err)
	}
	h.target.Host, h.target.User, h.target.Port = named.Host, named.User, named.Port
	client, err := remote.NewClient(h.target)
	if err != nil {
		return nil, err
	}
	client.Retrying = func(cause error, left time.Duration) {
		cli.Warn(cmd, fmt.Sprintf("ssh %v: %v; trying again for up to %v", h.target, cause, left.Round(time.Second)))
	}
	return client, nil
}
