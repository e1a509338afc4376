package drift_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Checker needs only the bytes of a state file. On a host where runs may be
// under way, use the engine's Drift, which waits for them.
func ExampleChecker_Check() {
	file, err := state.Parse([]byte(`{"resources": [
		{"path": "/", "type": "dir", "sha256": ""},
		{"path": "/no-such-app", "type": "dir", "sha256": "", "claims": [{"manager": "terraform", "kind": "dir"}]}
	]}`))
	if err != nil {
		log.Fatal(err)
	}
	report, err := drift.Checker{}.Check(context.Background(), file, drift.Query{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("tracked:", report.Tracked)
	for _, entry := range report.Entries {
		fmt.Println(entry.Status, entry.Path, "of", entry.Manager)
	}
	// Output:
	// tracked: 2
	// drifted /no-such-app of terraform
}
