package kind_test

import (
	"fmt"
	"log"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// Decode reads an entry of an apply file, or the options of an Ansible task.
func ExampleDecode() {
	spec, err := kind.Decode(map[string]any{"kind": "line", "path": "/etc/app.conf", "line": "Port 8080"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(spec.Kind(), spec.Base().Path)
	fmt.Println(spec.(*kind.Line).Line)
	// Output:
	// line /etc/app.conf
	// Port 8080
}

// Validate finds bad options without looking at any host.
func ExampleValidate() {
	fmt.Println(kind.Validate(&kind.Link{Common: kind.Common{Path: "/srv/current"}}))
	// Output: option "target": is required, and must not be empty
}
