package remote_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

func ExampleParseTarget() {
	target, err := remote.ParseTarget("deploy@web1.example.com:2222")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(target.User, target.Host, target.Port)
	// Output: deploy web1.example.com 2222
}

// A Host has the methods of an engine, and runs them on the target. This
// example needs such a machine, so tests only compile it.
func ExampleClient_Host() {
	client, err := remote.NewClient(remote.Target{Host: "web1.example.com", User: "deploy", Sudo: true})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	report, err := client.Host(engine.Config{}).Drift(context.Background(), drift.Query{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report.Paths(drift.Drifted))
}
