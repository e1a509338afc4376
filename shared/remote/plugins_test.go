package remote_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// suffix is a kind that exists only in this process. It owns what follows "|".
type suffix struct{}

func (s suffix) Editor(_ context.Context, name string) (kind.Editor, error) {
	if name != "suffix" {
		return nil, fmt.Errorf("no plugin %s: %w", name, fs.ErrNotExist)
	}
	return s, nil
}

func (suffix) Locate(options map[string]any, _ bool) (kind.Setting, error) {
	setting := kind.Setting{Key: "suffix", Address: kind.Address{"after": "|"}}
	err := option.Set{{Name: "value", Field: &setting.Value}}.Decode(options)
	return setting, err
}

func (suffix) Get(content []byte, at kind.Address) (string, bool, error) {
	_, value, found := bytes.Cut(content, []byte(at["after"]))
	return string(value), found, nil
}

func (s suffix) Set(content []byte, at kind.Address, value string) ([]byte, error) {
	rest, err := s.Remove(content, at)
	return fmt.Append(bytes.Clone(rest), at["after"]+value), err
}

func (suffix) Remove(content []byte, at kind.Address) ([]byte, error) {
	rest, _, _ := bytes.Cut(content, []byte(at["after"]))
	return rest, nil
}

func TestPluginsRunOnThisMachine(t *testing.T) {
	r := newRig(t)
	client := r.client()
	host, without := client.Host(engine.Config{StateFile: r.State, Plugins: suffix{}}), client.Host(engine.Config{StateFile: r.State})
	path := r.Write("file", "caf\xe9")
	r.must(r.try(host, r.spec(map[string]any{"kind": "suffix", "path": path, "value": 8080})))
	r.wantFile(path, "caf\xe9|8080")

	r.Write(path, "caf\xe9|edited")
	for status, host := range map[string]engine.Host{drift.Drifted: host, drift.Unchecked: without} {
		if report, err := host.Drift(t.Context(), drift.Query{}); err != nil || len(report.Paths(status)) != 1 {
			t.Errorf("want %s, got %+v, %v", status, report, err)
		}
	}
	r.must(r.try(host, r.spec(map[string]any{"kind": "suffix", "path": path, "state": "absent"})))
	r.wantFile(path, "caf\xe9")

	r.wantError(r.try(host, r.spec(map[string]any{"kind": "suffix", "path": path, "vaule": "x"})), `did you mean "value"`)
	r.wantError(r.try(host, r.spec(map[string]any{"kind": "blokc", "path": path})), `did you mean "block"`)
}
