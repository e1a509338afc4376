package plugintest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// A trial is an engine with its own state, and a file that starts as Before.
type trial struct {
	Case
	all  []Case
	ctx  context.Context
	host engine.Host
	path string
}

func newTrial(ctx context.Context, dir string, editor kind.Editor, c Case, all []Case) (*trial, error) {
	host, err := engine.New(engine.Config{
		StateFile: filepath.Join(dir, "state.json"), LockFile: filepath.Join(dir, "state.lock"), Plugins: isolated{editor},
	})
	if err != nil {
		return nil, err
	}
	t := &trial{Case: c, all: all, ctx: ctx, host: host, path: filepath.Join(dir, "file")}
	return t, t.write(c.Before)
}

func (t *trial) spec(options map[string]any, state string) kind.Spec {
	return &kind.Custom{Name: "plugin", Common: kind.Common{Path: t.path, State: state}, Values: options}
}

func (t *trial) apply(spec kind.Spec, check bool) (engine.Result, error) {
	report, err := t.host.Apply(t.ctx, engine.Request{Specs: kind.List{spec}, Check: check})
	if err != nil {
		return engine.Result{}, err
	}
	return report.Resources[0], nil
}

func (t *trial) write(content string) error { return os.WriteFile(t.path, []byte(content), 0o600) }

func (t *trial) wantContent(want string) error {
	got, err := os.ReadFile(t.path)
	if err == nil && string(got) != want {
		return fmt.Errorf("the file is\n\t%q\nexpected\n\t%q", got, want)
	}
	return err
}

// isolated gives an editor its arguments as another process would get them.
type isolated struct{ editor kind.Editor }

func (i isolated) Editor(context.Context, string) (kind.Editor, error) { return i, nil }

func (i isolated) Locate(options map[string]any, removing bool) (kind.Setting, error) {
	encoded, err := json.Marshal(options)
	if err != nil {
		return kind.Setting{}, err
	}
	var decoded map[string]any
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&decoded); err != nil {
		return kind.Setting{}, err
	}
	return i.editor.Locate(decoded, removing)
}

func (i isolated) Get(content []byte, at kind.Address) (string, bool, error) {
	return i.editor.Get(bytes.Clone(content), at)
}

func (i isolated) Set(content []byte, at kind.Address, value string) ([]byte, error) {
	return i.editor.Set(bytes.Clone(content), at, value)
}

func (i isolated) Remove(content []byte, at kind.Address) ([]byte, error) {
	return i.editor.Remove(bytes.Clone(content), at)
}
