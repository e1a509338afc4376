// Package protocol is how Ansible talks to a binary module: one JSON object
// in, and one out.
package protocol

import (
	"context"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/upload"
)

// A Request is one task.
type Request struct {
	Kind string
	// Args holds the user's options, less `kind`. Numbers are json.Number.
	Args               map[string]any
	Check, Diff, NoLog bool
	// Upload holds the controller's side of `source` options. It is nil when
	// they name files on this host.
	Upload *upload.Sources
	// Helpers maps the name of each further program that the action plugin put
	// in the cache to its absolute path.
	Helpers map[string]string
}

// A Result is what a task reports. It is printed beside an error too.
type Result struct {
	Changed  bool
	Msg      string
	Warnings []string
	Diff     []Diff
	// Values are further keys of the result, such as `resources`.
	Values map[string]any
}

// A Diff is shown by `--diff`. Prepared, if set, is printed as it is.
type Diff struct {
	Before       *string `json:"before,omitempty"`
	After        *string `json:"after,omitempty"`
	BeforeHeader string  `json:"before_header,omitempty"`
	AfterHeader  string  `json:"after_header,omitempty"`
	Prepared     string  `json:"prepared,omitempty"`
}

// A Task runs one kind of request.
type Task func(context.Context, Request) (Result, error)
