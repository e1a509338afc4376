// Command ensure is the engine's own command line.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/root"
	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
)

var version = "0.0.0-dev"

func main() {
	crash.Guard()
	os.Exit(int(run()))
}

func run() cli.Exit {
	defer crash.Exit()
	cmd, err := root.New(version).ExecuteC()
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[cli.Exit](err); ok {
		return code
	}
	fmt.Fprintln(os.Stderr, "ensure:", cli.Explain(cmd, err))
	if cli.IsLocked(err) {
		return cli.Locked
	}
	if !cmd.SilenceUsage {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	return cli.Failed
}
