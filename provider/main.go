// Command terraform-provider-ensure is the provider for Terraform and OpenTofu.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/provider"
	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
)

var version = "0.0.0-dev"

func main() {
	crash.Guard()
	defer crash.Exit()
	options := providerserver.ServeOpts{Address: "registry.terraform.io/ensure-suite/ensure"}
	flag.BoolVar(&options.Debug, "debug", false, "wait for a debugger and for Terraform to attach")
	flag.Parse()
	matchLogLevel()
	// A SIGTERM to Terraform's process group must not end the provider between a
	// write and its answer. Terraform stops it once the answers are stored.
	if !options.Debug {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM)
	}
	// The framework makes much garbage on a small heap, which the default would collect for a third of the time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if err := providerserver.Serve(context.Background(), provider.New(version), options); err != nil {
		log.Fatal(err)
	}
}
