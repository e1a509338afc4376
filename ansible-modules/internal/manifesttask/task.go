// Package manifesttask is the modules ensure.core.manifest and ensure.core.object_info.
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
	if request.Args["kustomize"] != nil {
		return protocol.Result{}, option.Errorf("kustomize", "is left out of the collection for its size; give the output of `kubectl kustomize` as content")
	}
	if err := t.options().Decode(request.Args); err != nil {
		return protocol.Result{}, err
	}
	t.Check, t.Tentative, t.Delete = request.Check, request.Check, t.state == "absent"
	if err := refuseEmpty(request.Args); err != nil {
		return protocol.Result{}, err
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

// refuseEmpty keeps an empty variable from selecting the default cluster, or another set.
func refuseEmpty(args map[string]any) error {
	for _, name := range []string{"kubeconfig", "context", "host", "namespace"} {
		if args[name] == "" {
			return option.Errorf(name, "is empty; omit it to use the default")
		}
	}
	return nil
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
