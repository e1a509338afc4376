// Command ensure-inventory reads an Ansible inventory from INI, YAML and Terraform state.
package main

import (
	"context"
	"os"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/cli"
)

// version is set by the linker.
var version = "dev"

func main() {
	os.Exit(cli.Run(context.Background(), version, os.Args, os.Stdout, os.Stderr))
}
