package option_test

import (
	"fmt"
	"log"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

func ExampleSet_Decode() {
	var backup bool
	var timeout time.Duration
	options := option.Set{
		{Name: "backup", Doc: "Keep the old file.", Field: &backup},
		{Name: "timeout", Doc: "How long to wait.", Field: &timeout},
	}
	if err := options.Decode(map[string]any{"backup": "yes", "timeout": "90s"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(backup, timeout)
	fmt.Println(options.Decode(map[string]any{"bakup": true}))
	// Output:
	// true 1m30s
	// option "bakup": is unknown; did you mean "backup"?
}

// One error names its options as each front spells them.
func ExampleSpelling_Explain() {
	err := fmt.Errorf("the directory is not empty; %w", option.Advice("{set recursive} to remove it"))
	flags := option.Spelling(func(name, _ string) string { return "--" + name })
	fmt.Println(err)
	fmt.Println(flags.Explain(err))
	// Output:
	// the directory is not empty; set recursive to remove it
	// the directory is not empty; use --recursive to remove it
}
