// Command ensure-inventory reads an Ansible inventory from INI, YAML and Terraform state.
package main

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
)

// version is set by the linker.
var version = "dev"

func main() { os.Exit(run()) }

func run() int {
	crash.Guard()
	defer crash.Exit()
	// A run is short and keeps most of what it reads, so collecting less often is faster for little more memory.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	return cli.Run(context.Background(), version, os.Args, os.Stdout, os.Stderr)
}
