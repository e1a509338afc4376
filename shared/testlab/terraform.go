package testlab

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// Terraform drives terraform or tofu in a lab's Dir.
type Terraform struct {
	*Lab
	Program string
}

// EachTerraform runs test in a fresh lab for Terraform and for OpenTofu.
func EachTerraform(t *testing.T, test func(*testing.T, *Terraform)) {
	t.Helper()
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			test(t, New(t).Terraform(program))
		})
	}
}

// Terraform points program at the built provider and at the peers among the
// tools. With no `direct` method configured, nothing can be downloaded.
func (l *Lab) Terraform(program string) *Terraform {
	l.T.Helper()
	Tool(l.T, program)
	config := fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n", l.product(l.T, "providers"))
	if peers := filepath.Join(ToolsDir(l.T), "env", "plugins"); l.Exists(peers) {
		config += fmt.Sprintf("  filesystem_mirror { path = %q }\n", peers)
	}
	l.Setenv("TF_CLI_CONFIG_FILE", l.Write(filepath.Join(l.Home, "terraformrc"), config+"}\n"))
	l.Setenv("TF_IN_AUTOMATION", "1")
	l.Setenv("TF_INPUT", "0")
	l.Setenv("TF_CLI_ARGS", "-no-color")
	return &Terraform{Lab: l, Program: program}
}

// Config writes main.tf beside a file that requires our provider, and runs
// init the first time.
func (tf *Terraform) Config(hcl string) {
	tf.T.Helper()
	tf.Write("main.tf", hcl)
	if !tf.Exists(".terraform") {
		tf.Write("versions.tf", "terraform {\n  required_providers {\n    ensure = { source = \"ensure-suite/ensure\" }\n  }\n}\n")
		tf.MustRun(tf.Program, "init")
	}
}

// Apply must succeed.
func (tf *Terraform) Apply(args ...string) Output {
	tf.T.Helper()
	return tf.MustRun(tf.Program, append([]string{"apply", "-auto-approve"}, args...)...)
}

// Destroy must succeed.
func (tf *Terraform) Destroy() Output {
	tf.T.Helper()
	return tf.Apply("-destroy")
}

// Plan exits 0 for no changes, 1 for an error and 2 for changes.
func (tf *Terraform) Plan(args ...string) Output {
	tf.T.Helper()
	return tf.Run(tf.Program, append([]string{"plan", "-detailed-exitcode"}, args...)...)
}

// WantNoChanges ends the test unless the plan is empty.
func (tf *Terraform) WantNoChanges() {
	tf.T.Helper()
	if out := tf.Plan(); out.Code != 0 {
		tf.T.Fatalf("the plan is not empty:\n%s", out)
	}
}

// A Change is what a plan does to one resource instance.
type Change struct {
	// Action is "no-op", "create", "update", "delete", or both steps of a
	// replacement in order, as in "delete,create".
	Action        string
	Before, After map[string]any
}

// Changes saves a plan, which must succeed, as the file "tfplan". It returns
// the changes by address, and what the plan printed.
func (tf *Terraform) Changes(args ...string) (map[string]Change, Output) {
	tf.T.Helper()
	out := tf.MustRun(tf.Program, append([]string{"plan", "-out=tfplan"}, args...)...)
	var plan struct {
		ResourceChanges []struct {
			Address string
			Change  struct {
				Actions       []string
				Before, After map[string]any
			}
		} `json:"resource_changes"`
	}
	must(tf.T, json.Unmarshal([]byte(tf.MustRun(tf.Program, "show", "-json", "tfplan").Stdout), &plan))
	changes := map[string]Change{}
	for _, r := range plan.ResourceChanges {
		changes[r.Address] = Change{Action: strings.Join(r.Change.Actions, ","), Before: r.Change.Before, After: r.Change.After}
	}
	return changes, out
}
