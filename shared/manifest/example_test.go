package manifest_test

import (
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

func ExampleParse() {
	objects, err := manifest.Parse("shop.yaml", []byte(`apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: shop}
`))
	if err != nil {
		fmt.Println(err)
	}
	for _, object := range objects {
		fmt.Println(object.ID(), "at", object.Source)
	}
	// Output:
	// Namespace/shop at shop.yaml:1 (document 1)
	// ServiceAccount/shop/web at shop.yaml:5 (document 2)
}
