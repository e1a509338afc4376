// Command ensure is the engine's own command line.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/root"
	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
)

var version = "0.0.0-dev"

func main() {
	crash.Guard()
	putOffCollection()
	os.Exit(int(run()))
}

// putOffCollection lets the heap reach 32 MB, and not 4, before it is first collected.
// Most commands end before that, and a large one peaks no higher.
func putOffCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(800)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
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
