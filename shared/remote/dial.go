package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/launch"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/ssh"
)

const (
	defaultConnectTimeout = 2 * time.Minute
	// attemptTimeout bounds one try, as a booting host may drop packets.
	attemptTimeout = 15 * time.Second
	// deniedTimeout is how long a refused login is put down to a host that has
	// yet to install its users' keys. More tries could get this machine banned.
	deniedTimeout = 20 * time.Second
	// deliveryTimeout bounds the upload and the start of the module.
	deliveryTimeout = 10 * time.Minute
)

// An exitError is an ssh that ended before the server had started.
type exitError struct {
	ssh.Exit
	// printed is the output of a login that never ran our command. That is where
	// nologin, and cloud images that want another user, give their reason.
	printed string
}

func (e exitError) Error() string {
	if e.printed == "" {
		return e.Message
	}
	return e.Message + "; the login printed: " + e.printed
}

// dial tries until the target's timeout, unless trying again cannot help.
func dial(ctx context.Context, t Target, retrying func(error, time.Duration)) (*session, error) {
	command, err := ssh.Prepare(ctx, t.settings())
	if err != nil {
		return nil, t.localFault(err)
	}
	defer command.Close()

	start := time.Now()
	limit := cmp.Or(t.ConnectTimeout, defaultConnectTimeout)
	for pause := 250 * time.Millisecond; ; pause = min(2*pause, 5*time.Second) {
		process, err := attempt(ctx, command, t.remoteCommand(), limit-time.Since(start))
		if err == nil {
			return newSession(t, process), nil
		}
		exit, ended := errors.AsType[exitError](err)
		relaxed, configErr := command.Confirm(ctx)
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case configErr != nil:
			return nil, t.localFault(configErr)
		case relaxed && exit.UnknownHostKey():
			continue
		case !ended:
			return nil, t.localFault(err)
		case exit.BadHostKey():
			return nil, t.hostKeyFault(command.WithoutScratch(exit.Message))
		case !exit.Unreachable():
			return nil, fmt.Errorf("ssh %v: cannot start ensure-module: %w", t, exit)
		case exit.Denied():
			limit, pause = min(limit, time.Since(start)+deniedTimeout), 5*time.Second
		}
		left := limit - time.Since(start)
		if left <= 0 {
			return nil, fmt.Errorf("ssh %v: %w after %v (%w): %w", t, ErrUnreachable, limit.Round(100*time.Millisecond), option.Advice("see {connect_timeout}"), exit)
		}
		if retrying != nil {
			retrying(exit, left)
			retrying = nil
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(min(pause, left)):
		}
	}
}

func (t Target) remoteCommand() string {
	if t.Sudo && t.SudoPassword != "" {
		return ssh.WithSudoPassword(launch.Command(false))
	}
	return launch.Command(t.Sudo)
}

// attempt logs in once and starts the server. A host that answers in the last
// of the time left still gets long enough to finish the login.
func attempt(ctx context.Context, command *ssh.Command, remoteCommand string, left time.Duration) (*ssh.Process, error) {
	process, err := command.Start(remoteCommand, min(left, attemptTimeout))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, process.Kill)()
	watchdog := time.AfterFunc(max(left, attemptTimeout), process.Kill)
	var noise ssh.Tail
	uname, err := launch.Platform(process.Out, &noise)
	if err == nil {
		noise = ssh.Tail{} // it was only a greeting
		watchdog.Reset(deliveryTimeout)
		err = launch.Start(process.In, process.Out, uname)
	}
	inTime := watchdog.Stop()
	if err == nil {
		return process, nil
	}
	exit := process.Stop()
	if !inTime {
		exit.Message = "the login did not finish; a login script may be waiting for input"
	}
	if errors.Is(err, launch.ErrEnded) {
		err = exitError{exit, noise.String()}
	}
	return nil, err
}

// localFault hides the cause's identity: a missing key must not read as
// fs.ErrNotExist to someone who asked about a file on the host.
func (t Target) localFault(err error) error {
	if bad, ok := errors.AsType[*option.Error](err); ok {
		return fmt.Errorf("ssh %v: %w", t, option.Errorf(bad.Option, "%s", bad.Err.Error()))
	}
	return fmt.Errorf("ssh %v: %s", t, err.Error())
}

func (t Target) hostKeyFault(message string) error {
	advice := "set host_key, or put the right key in known_hosts"
	if t.BastionHost != "" {
		advice = "the host's must be host_key and the bastion's bastion_host_key or, where one is not set, be in known_hosts"
	} else if t.HostKey != "" {
		advice = "the host's must be host_key, and a jump host's must be in known_hosts"
	}
	return fmt.Errorf("ssh %v: %w; %s:\n%s", t, ErrHostKey, advice, message)
}
