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
	var server tfprotov6.ProviderServer = kube.Server{ProviderServer: providerserver.NewProtocol6(provider.New(version)())()}
	if matchLogLevel() == "off" && !*attach {
		server = leanServer{server}
	}
	var options []tf6server.ServeOpt
	if *attach {
		options = append(options, tf6server.WithManagedDebug())
	} else {
		outliveSIGTERM()
	}
	// The framework makes much garbage on a small heap, which the default would collect for a third of the time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if err := tf6server.Serve("registry.terraform.io/ensure-suite/ensure", func() tfprotov6.ProviderServer { return server }, options...); err != nil {
		log.Fatal(err) //nolint:gocritic // the deferred call is only for a panic
	}
}

// outliveSIGTERM keeps a signal to Terraform's process group from ending the
// provider between a write and its answer. It then lasts as long as Terraform.
func outliveSIGTERM() {
	terraform, terminated := os.Getppid(), make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)
	go func() {
		<-terminated
		for os.Getppid() == terraform {
			time.Sleep(100 * time.Millisecond)
		}
		os.Exit(1)
	}()
}
