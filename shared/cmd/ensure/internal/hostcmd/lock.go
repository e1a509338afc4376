package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
)

func newLock() *cobra.Command {
	return cli.Group("lock", "Show or hold the apply lock", newLockStatus(), newLockRun())
}

func newLockStatus() *cobra.Command {
	cmd := &cobra.Command{
		Use: "status", Short: "Say who holds the apply lock; exit 2 if anyone does",
		Example: "  ensure lock status --json", Args: cobra.NoArgs,
	}
	flags := addFleetFlags(cmd, manyAtOnce)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return flags.onHosts(cmd, func(ctx context.Context, cmd *cobra.Command, host engine.Host) (fleet.Status, error) {
			status, err := host.LockStatus(ctx)
			switch {
			case err != nil:
			case cli.WantsJSON(cmd):
				err = cli.PrintJSON(cmd, status)
			default:
				_, err = fmt.Fprintln(cmd.OutOrStdout(), status)
				if status.Obstacle != "" {
					cli.Warn(cmd, "a write would have to wait: "+status.Obstacle)
				}
			}
			if status.Locked {
				return fleet.Locked, err
			}
			return fleet.OK, err
		})
	}
	return cmd
}

func newLockRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run -- COMMAND [ARG...]",
		Short: "Run a command while holding the apply lock",
		Long: `Run a command while holding the apply lock, and exit as it does. The command
and its children pass the lock, by ENSURE_LOCK_ID; every other writer fails.`,
		Example: "  ensure lock run -- terraform apply\n  ensure lock run --lock-timeout 10m -- ansible-playbook site.yml",
		Args:    cobra.MinimumNArgs(1),
	}
	cmd.Flags().SetInterspersed(false)
	flags := addHostFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		signals := make(chan os.Signal, len(endingSignals))
		signal.Notify(signals, endingSignals...)
		defer signal.Stop(signals)
		return flags.with(cmd, func(ctx context.Context, host engine.Host) error {
			lease, err := host.Lock(ctx, filepath.Base(args[0]))
			if err != nil {
				return err
			}
			cli.Warn(cmd, lease.Warnings...)
			child := exec.Command(args[0], args[1:]...)
			child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
			child.Env = append(os.Environ(), lock.EnvID+"="+lease.ID)
			err = runForwarding(child, signals)
			if releaseErr := lease.Release(); releaseErr != nil {
				return releaseErr
			}
			return err
		})
	}
	return cmd
}

// runForwarding passes signals on to the child, and outlives it.
func runForwarding(child *exec.Cmd, signals <-chan os.Signal) error {
	if err := child.Start(); err != nil {
		return err
	}
	ended := make(chan error)
	go func() { ended <- child.Wait() }()
	for {
		select {
		case received := <-signals:
			// The terminal has sent its keys' signals to the child too, and
			// Terraform takes a second interrupt as an order to abort.
			if fromKeyboard := received == os.Interrupt || received == syscall.SIGQUIT; !fromKeyboard || !inForeground() {
				_ = child.Process.Signal(received)
			}
		case err := <-ended:
			exit, ok := errors.AsType[*exec.ExitError](err)
			if !ok {
				return err
			}
			if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
				return cli.Exit(128 + status.Signal())
			}
			return cli.Exit(exit.ExitCode())
		}
	}
}

func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}
