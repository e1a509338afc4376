package hclgen_test

import (
	"fmt"
	"log"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

// Text stays text: what Terraform would interpolate is escaped.
func ExampleEncode() {
	code, err := hclgen.Encode(map[string]any{"greeting": "Hello, ${name}", "ports": []any{80, 443}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(code)
	// Output:
	// {
	//   greeting = "Hello, $${name}"
	//   ports    = [80, 443]
	// }
}

// With a module from ReadModule in place of nil, the values are checked against
// its inputs, and its outputs are passed on.
func ExampleCall() {
	code, err := hclgen.Call(nil, hclgen.CallOptions{
		Name:         "web",
		Source:       "./modules/web",
		InputOptions: hclgen.InputOptions{Values: map[string]any{"replicas": 3}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(code)
	// Output:
	// module "web" {
	//   source = "./modules/web"
	//
	//   replicas = 3
	// }
}
