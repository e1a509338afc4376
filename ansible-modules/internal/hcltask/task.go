// Package hcltask is the module ensure.core.hcl.
package hcltask

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/hosttask"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// Run generates the code, and hands it to the module for the kind file.
func Run(ctx context.Context, request protocol.Request) (protocol.Result, error) {
	var t task
	if err := t.options().Decode(request.Args); err != nil {
		return protocol.Result{}, err
	}
	if err := t.check(); err != nil {
		return protocol.Result{}, err
	}
	host, err := engine.New(t.config)
	if err != nil {
		return protocol.Result{}, err
	}
	existing, err := host.Observe(ctx, &kind.File{Common: kind.Common{Path: t.file.Path}, Content: new("")})
	if err != nil {
		return protocol.Result{}, err
	}

	request.Kind, request.Args = "file", maps.Clone(request.Args)
	t.own().Take(request.Args)
	var code string
	var warnings []string
	if t.file.Wanted() {
		m, err := t.readModule(filepath.Dir(existing.Path))
		if request.Check && errors.Is(err, fs.ErrNotExist) {
			return protocol.Result{Changed: true, Warnings: []string{err.Error() + "; an earlier task may create it"}}, nil
		}
		if err != nil {
			return protocol.Result{}, err
		}
		code, err = t.generate(m)
		if err != nil {
			return protocol.Result{}, err
		}
		request.Args["content"] = code
		if m != nil {
			warnings = m.Warnings
			request.Args["sensitive"] = t.file.Sensitive || t.holdsSecret(m, existing.Value)
		}
	}
	if err := t.protectOtherCode(existing, code); err != nil {
		return protocol.Result{}, err
	}
	if t.file.State == kind.Absent {
		request.Args["sensitive"] = true // no module was read to say which values are secret
	}
	result, err := hosttask.Runner{}.Resource(ctx, request)
	result.Warnings = append(result.Warnings, warnings...)
	return result, err
}

// readModule returns nil for a source that is no folder. It does not look for a
// downloaded copy, or the file would change as soon as `init` had run.
func (t *task) readModule(base string) (*hclgen.Module, error) {
	dir := t.moduleDir
	if source := t.call.Source; dir == "" && (t.isTFVars() || strings.HasPrefix(source, ".") || filepath.IsAbs(source)) {
		dir = source
	}
	if dir == "" {
		return nil, nil
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(base, dir)
	}
	if strings.HasSuffix(t.file.Path, ".tofu") {
		t.dialect = cmp.Or(t.dialect, string(hclgen.OpenTofu))
	}
	return hclgen.ReadModule(dir, hclgen.Dialect(t.dialect))
}

func (t *task) generate(m *hclgen.Module) (string, error) {
	if t.call.Values == nil {
		t.call.Values = map[string]any{} // nil would ask for placeholders
	}
	if t.isTFVars() {
		return hclgen.TFVars(m, t.call.InputOptions)
	}
	return hclgen.Call(m, t.call)
}

// holdsSecret reports whether the new text sets a secret input, or the old one may have.
func (t *task) holdsSecret(m *hclgen.Module, old []byte) bool {
	return slices.ContainsFunc(m.Variables, func(v hclgen.Variable) bool {
		_, set := t.call.Values[v.Name]
		return (v.Sensitive || v.Ephemeral) && (set || bytes.Contains(old, []byte(v.Name)))
	})
}

// protectOtherCode refuses to lose blocks that this task did not write, since
// Terraform would then destroy what they manage.
func (t *task) protectOtherCode(existing engine.Observation, code string) error {
	if t.isTFVars() || t.file.Takeover || t.file.State == kind.Forgotten || existing.Type != "file" || existing.Size == 0 {
		return nil
	}
	found, err := hclgen.SoleCall(existing.Path, existing.Value)
	wanted, _ := hclgen.SoleCall(existing.Path, []byte(code))
	switch {
	case existing.Value == nil:
		err = fmt.Errorf("%s is too large to be one module call", existing.Path)
	case found != "" && wanted != "" && found != wanted:
		err = fmt.Errorf("%s holds the call %q, not %q", existing.Path, found, wanted)
	}
	if err != nil {
		return fmt.Errorf("%w; this task owns the whole file, so give it one of its own, or set takeover to discard what is there", err)
	}
	return nil
}
