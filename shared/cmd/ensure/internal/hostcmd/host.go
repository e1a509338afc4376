// Package hostcmd holds the subcommands that run the engine.
package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/plugin"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// Commands returns the commands that work on a host as a whole.
func Commands() []*cobra.Command {
	return []*cobra.Command{newApply(), newDrift(), newLock(), newState()}
}

// hostFlags say which host to work on, and where it records.
type hostFlags struct {
	config     engine.Config
	options    cli.OptionFlags
	pluginDirs []string
	ssh        string
	// target holds the settings that go with ssh.
	target remote.Target
}

func addHostFlags(cmd *cobra.Command) *hostFlags {
	h := &hostFlags{}
	h.options = cli.AddOptions(cmd, h.config.Options())
	flags := cmd.Flags()
	flags.StringArrayVar(&h.pluginDirs, "plugin-dir", nil, "A folder of ensure-kind-NAME programs (repeatable). The default is "+plugin.EnvPath+", else the installed lib/ensure/plugins.")
	flags.StringVar(&h.ssh, "ssh", "", "Work on `[USER@]HOST[:PORT]`. Sources and plugins stay on this machine.")
	flags.StringVar(&h.target.ConfigFile, "ssh-config", "", "The ssh_config `FILE` for --ssh.")
	flags.BoolVar(&h.target.Sudo, "ssh-sudo", false, "With --ssh, work as root through a sudo that asks for no password.")
	flags.DurationVar(&h.target.ConnectTimeout, "ssh-timeout", 0, "With --ssh, how long to keep trying a host that does not answer. The default is 2m.")
	cli.Offer(cmd, "config_file", "--ssh-config")
	cli.Offer(cmd, "connect_timeout", "--ssh-timeout")
	return h
}

var endingSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}

// with calls run with the host.
func (h *hostFlags) with(cmd *cobra.Command, run func(context.Context, engine.Host) error) error {
	return h.withEach(cmd, nil, run)
}

// withEach calls run for each state file, or once if there is none. A signal
// ends run's context instead of the process, so that locks and temporary files
// are cleared.
func (h *hostFlags) withEach(cmd *cobra.Command, stateFiles []string, run func(context.Context, engine.Host) error) error {
	if err := h.options.Decode(); err != nil {
		return err
	}
	client, err := h.client(cmd)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), endingSignals...)
	defer stop()
	ctx = lock.WithNotice(ctx, func(cause string) { cmd.PrintErrln("waiting:", cause) })
	if client != nil {
		defer client.Close()
	}
	plugins := plugin.NewSet(h.pluginFolders()...)
	defer plugins.Close()

	config := h.config
	config.Plugins = plugins
	if len(stateFiles) == 0 {
		stateFiles = []string{config.StateFile}
	}
	for _, config.StateFile = range stateFiles {
		var host engine.Host
		if client != nil {
			host = client.Host(config)
		} else if host, err = engine.New(config); err != nil {
			return err
		}
		if err := run(ctx, host); err != nil {
			return err
		}
	}
	return nil
}

// pluginFolders falls back to the plugins that were installed with this program.
func (h *hostFlags) pluginFolders() []string {
	if len(h.pluginDirs) > 0 || os.Getenv(plugin.EnvPath) != "" {
		return h.pluginDirs
	}
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return nil
	}
	installed := filepath.Join(filepath.Dir(self), "..", "lib", "ensure", "plugins")
	if _, err := os.Stat(installed); err != nil {
		return nil
	}
	return []string{installed}
}

// client returns nil for this machine. An --ssh that is given empty, as by an
// unset shell variable, is an error and never means this machine.
func (h *hostFlags) client(cmd *cobra.Command) (*remote.Client, error) {
	if !cmd.Flags().Changed("ssh") {
		if h.target != (remote.Target{}) {
			return nil, errors.New("--ssh-config, --ssh-sudo and --ssh-timeout need --ssh")
		}
		return nil, nil
	}
	named, err := remote.ParseTarget(h.ssh)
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
