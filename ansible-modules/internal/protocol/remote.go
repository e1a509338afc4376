package protocol

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/server"
)

// ServeIfAsked returns at once unless the program's one argument is `serve`.
// Then it serves the provider or the command at the other end of SSH, and exits.
func ServeIfAsked() {
	if !slices.Equal(os.Args[1:], []string{"serve"}) {
		return
	}
	// A write to a dropped connection must fail, not kill the process in the
	// middle of an operation. Unlike Ignore, Notify is not inherited by children.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := LeaveCache()
	if err == nil {
		err = server.Serve(ctx, os.Stdin, os.Stdout)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "ensure-module:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// LeaveCache returns to the directory in which the launcher was started.
func LeaveCache() error {
	_, err := delivery{}.leaveCache()
	return err
}
