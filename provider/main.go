// Command terraform-provider-ensure is the provider for Terraform and OpenTofu.
package main

import (
	"flag"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/kube"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/provider"
	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
)

var version = "0.0.0-dev"

func main() {
	crash.Guard()
	defer crash.Exit()
	attach := flag.Bool("debug", false, "wait for a debugger and for Terraform to attach")
	flag.Parse()
	ensure := provider.New(version)()
	var server tfprotov6.ProviderServer = kube.Server{ProviderServer: providerserver.NewProtocol6(ensure)()}
	if matchLogLevel() == "off" && !*attach {
		server = leanServer{server}
	}
	var options []tf6server.ServeOpt
	if *attach {
		options = append(options, tf6server.WithManagedDebug())
	} else {
		lastAsLongAsTerraform()
	}
	// The framework makes much garbage on a small heap, which the default would collect for a third of the time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if err := tf6server.Serve("registry.terraform.io/ensure-suite/ensure", func() tfprotov6.ProviderServer { return server }, options...); err != nil {
		log.Fatal(err) //nolint:gocritic // the deferred call is only for a panic
	}
	provider.Close(ensure)
}

// lastAsLongAsTerraform keeps a SIGTERM to Terraform's process group from ending
// the provider between a write and its answer, and ends it if Terraform is killed.
func lastAsLongAsTerraform() {
	terraform := os.Getppid()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM) // unlike Ignore, not inherited by children
	go func() {
		for os.Getppid() == terraform {
			time.Sleep(100 * time.Millisecond)
		}
		os.Exit(1)
	}()
}
