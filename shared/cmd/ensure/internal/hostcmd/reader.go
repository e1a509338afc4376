package hostcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// A Reader gives a command of another package a host that it only reads.
type Reader struct{ flags *hostFlags }

// AddReaderFlags gives cmd the flags that say which host to read.
func AddReaderFlags(cmd *cobra.Command) Reader {
	reader := Reader{addHostFlags(cmd)}
	for _, name := range []string{"lock-file", "lock-id", "lock-timeout", "manager", "plugin-dir", "queue-timeout", "record"} {
		_ = cmd.Flags().MarkHidden(name) // they matter only to writes
	}
	return reader
}

// With calls run with the host, and its target, which is zero for this machine.
func (r Reader) With(cmd *cobra.Command, run func(context.Context, engine.Host, remote.Target) error) error {
	return r.flags.with(cmd, func(ctx context.Context, host engine.Host) error { return run(ctx, host, r.flags.target) })
}
