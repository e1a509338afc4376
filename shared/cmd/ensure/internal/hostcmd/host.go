// Package hostcmd holds the subcommands that run the engine.
package hostcmd

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

// Commands returns the commands that work on a host as a whole.
func Commands() []*cobra.Command {
	return []*cobra.Command{newApply(), newDrift(), newLock(), newState()}
}

// hostFlags say which host to work on, and where it records.
type hostFlags struct {
	config  engine.Config
	options cli.OptionFlags
}

func addHostFlags(cmd *cobra.Command) *hostFlags {
	h := &hostFlags{}
	h.options = cli.AddOptions(cmd, h.config.Options())
	return h
}

var endingSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}

// with calls run with the host. A signal ends run's context instead of the
// process, so that locks and temporary files are cleared.
func (h *hostFlags) with(cmd *cobra.Command, run func(context.Context, *engine.Engine) error) error {
	return h.withState(cmd, "", run)
}

func (h *hostFlags) withState(cmd *cobra.Command, stateFile string, run func(context.Context, *engine.Engine) error) error {
	if err := h.options.Decode(); err != nil {
		return err
	}
	config := h.config
	if stateFile != "" {
		config.StateFile = stateFile
	}
	host, err := engine.New(config)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), endingSignals...)
	defer stop()
	return run(ctx, host)
}
