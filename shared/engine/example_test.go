package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// The same request changes the file once.
func ExampleEngine_Apply() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	host, err := engine.New(engine.Config{StateFile: filepath.Join(dir, "state.json"), Manager: "installer"})
	if err != nil {
		fmt.Println(err)
		return
	}
	port := &kind.Line{Common: kind.Common{Path: filepath.Join(dir, "app.conf")}, Key: "Port", Line: "Port 8080"}
	for range 2 {
		report, err := host.Apply(context.Background(), engine.Request{Specs: kind.List{port}})
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println("changed:", report.Resources[0].Changed)
	}
	// Output:
	// changed: true
	// changed: false
}
