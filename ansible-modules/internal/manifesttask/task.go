// Package manifesttask is the module ensure.core.manifest.
package manifesttask

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

type task struct {
	manifest.Request
	connection manifest.Connection
	content    content
	paths      []string
	state      string
}

func (t *task) options() option.Set {
	return slices.Concat(t.Options(), t.connection.Options(), option.Set{
		{Name: "content", Field: &t.content},
		{Name: "paths", Field: &t.paths},
		{Name: "state", Field: &t.state, Choices: []string{"present", "absent"}},
	})
}

// content is a manifest as text, or as an object or a list in the playbook's own YAML.
type content []byte

func (c *content) DecodeOption(value any) (err error) {
	if text, ok := value.(string); ok {
		*c = append(content{}, text...)
		return nil
	}
	*c, err = json.MarshalIndent(value, "", " ")
	return err
}

// Run runs one task.
func Run(ctx context.Context, request protocol.Request) (protocol.Result, error) {
	var t task
	if err := t.options().Decode(request.Args); err != nil {
		return protocol.Result{}, err
	}
	t.Check, t.Tentative, t.Delete = request.Check, request.Check, t.state == "absent"
	// An empty variable must not select the default cluster, or another set.
	for _, name := range []string{"kubeconfig", "context", "host", "namespace"} {
		if request.Args[name] == "" {
			return protocol.Result{}, option.Errorf(name, "is empty; omit it to use the default")
		}
	}
	if err := errors.Join(t.Set.Validate(), t.read()); err != nil {
		return protocol.Result{}, err
	}
	cluster, err := manifest.Connect(t.connection)
	if err != nil {
		return protocol.Result{}, err
	}
	report, err := cluster.Perform(ctx, t.Request)

	result := protocol.Result{Changed: report.Changed(), Msg: report.Summary().String(), Values: map[string]any{
		"resources": append([]manifest.Result{}, report.Results...),
		"summary":   report.Summary(),
	}}
	if !request.NoLog { // Ansible prints warnings even then.
		result.Warnings = report.Warnings
	}
	if request.Diff && report.Changed() {
		result.Diff = []protocol.Diff{{Prepared: report.Diff()}}
	}
	return result, err
}

func (t *task) read() (err error) {
	switch {
	case t.content != nil && t.paths != nil:
		return option.Errorf("content", `cannot go with "paths"; give only one`)
	case t.content != nil:
		t.Set.Objects, err = manifest.Parse("content", t.content)
	case t.paths != nil:
		t.Set.Objects, err = manifest.Read(t.paths...)
	case !t.Delete:
		return option.Errorf("content", `is required, or else "paths", unless state is absent`)
	}
	return err
}
