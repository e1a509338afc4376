package plugin

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

func TestOneProcessStartsLateAndServesEveryCall(t *testing.T) {
	f := newFolder(t)
	set := f.set()
	if len(f.pids()) != 0 {
		t.Fatal("the plugin started before it was needed")
	}
	var callers sync.WaitGroup
	for i := range 50 {
		callers.Go(func() {
			value := strings.Repeat("\xff\x00"+strconv.Itoa(i), 10_000)
			editor, err := set.Editor(t.Context(), "whole")
			if err != nil {
				t.Error(err)
			} else if got, err := editor.Set(nil, nil, value); err != nil || string(got) != value {
				t.Errorf("call %d: got %d bytes, %v", i, len(got), err)
			}
		})
	}
	callers.Wait()
	if got := f.pids(); len(got) != 2 {
		t.Errorf("got processes %v, want one plugin and its child", got)
	}
	set.Close()
	f.wantNoProcess()
	_, err := set.Editor(t.Context(), "whole")
	wantError(t, err, "closed")
}

func TestAPluginGetsNoneOfTheHostsSettings(t *testing.T) {
	f := newFolder(t)
	longTemp := filepath.Join(f.dir, strings.Repeat("x", 120))
	must(t, os.Mkdir(longTemp, 0o700))
	t.Setenv("TMPDIR", longTemp)
	t.Setenv("PLUGIN_CLIENT_CERT", "Terraform's, for the provider")
	t.Setenv("CLOUD_TOKEN", "secret")
	setting, err := f.editor(f.set()).Locate(nil, false)
	if env := setting.Address["env"]; err != nil || !strings.Contains(env, "PATH=") || strings.Contains(env, "secret") {
		t.Errorf("got the environment %q, %v", env, err)
	}
}

func TestAnInterruptedCallLeavesThePluginToOthers(t *testing.T) {
	f := newFolder(t)
	set := f.set()
	ctx, cancel := context.WithCancel(t.Context())
	editor, err := set.Editor(ctx, "whole")
	must(t, err)
	done := make(chan error)
	go func() {
		_, err := editor.Set(nil, nil, "hang")
		done <- err
	}()
	f.awaitHang()
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	_, err = f.editor(set).Set(nil, nil, "fine")
	must(t, err)
}

func TestAFailedPluginLosesNothingAndLeavesNoProcess(t *testing.T) {
	for value, want := range map[string]string{"crash": "crashed in Set: exit status 7", "hang": "did not answer Set within 2s, and was killed"} {
		t.Run(value, func(t *testing.T) {
			f := newFolder(t)
			set := f.set()
			apply, host, path := newEngine(f, set)
			must(t, apply("first"))
			state, err := os.ReadFile(host.StateFile())
			must(t, err)

			set.clients["whole"].limit = 2 * time.Second
			wantError(t, apply(value), want)
			f.wantNoProcess()
			wantError(t, apply("later"), want)
			if got, _ := os.ReadFile(path); string(got) != "first" {
				t.Errorf("the file holds %q", got)
			}
			if got, _ := os.ReadFile(host.StateFile()); string(got) != string(state) {
				t.Errorf("the state file changed to %s", got)
			}
			wantUnchecked(t, host, want)
		})
	}
}

func TestAClaimWhosePluginIsMissingIsNotChecked(t *testing.T) {
	f := newFolder(t)
	apply, _, _ := newEngine(f, f.set())
	must(t, apply("first"))
	_, host, _ := newEngine(f, NewSet(t.TempDir()))
	wantUnchecked(t, host, "there is no ensure-kind-whole in ")
}

func newEngine(f folder, set *Set) (apply func(value string) error, host *engine.Engine, path string) {
	path = filepath.Join(f.dir, "file")
	host, err := engine.New(engine.Config{StateFile: f.dir + "/state.json", LockFile: f.dir + "/lock", Plugins: set})
	must(f.T, err)
	return func(value string) error {
		spec := &kind.Custom{Name: "whole", Common: kind.Common{Path: path}, Values: map[string]any{"value": value}}
		_, err := host.Apply(f.Context(), engine.Request{Specs: kind.List{spec}})
		return err
	}, host, path
}

func wantUnchecked(t *testing.T, host engine.Host, reason string) {
	t.Helper()
	report, err := host.Drift(t.Context(), drift.Query{})
	if err != nil || len(report.Entries) != 1 || report.Entries[0].Status != drift.Unchecked || !strings.Contains(report.Entries[0].Reason, reason) {
		t.Errorf("got %+v, %v; want one unchecked claim: %s", report, err, reason)
	}
}

func TestABadStartIsExplained(t *testing.T) {
	for name, test := range map[string]struct{ script, want string }{
		"version": {`echo "1|2|unix|$0.sock|netrpc|"; wait`, "speaks protocol 2, and this release of ensure speaks 1"},
		"tcp":     {`echo "1|1|tcp|127.0.0.1:0|netrpc|"; wait`, "only Unix sockets are allowed"},
		"deaf":    {`echo "1|1|unix|$0.sock|netrpc|"; wait`, "did not shake hands: dial unix"},
		"banner":  {`echo hello; wait`, `it printed "hello"`},
		"exit":    {`echo no licence >&2; exit 3`, "it ended with exit status 3: no licence"},
		"silent":  {`wait`, "did not start within 2s"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			f.install(name, test.script)
			set := f.set()
			if name == "silent" {
				set.limit = 2 * time.Second
			}
			_, err := set.Editor(t.Context(), name)
			wantError(t, err, test.want)
			if errors.Is(err, fs.ErrNotExist) {
				t.Error("a broken plugin passes for a missing one")
			}
			f.wantNoProcess()
		})
	}
}

func TestAProgramForAnotherPlatformIsExplained(t *testing.T) {
	f := newFolder(t)
	must(t, os.WriteFile(f.install("other", ""), []byte("\x00 no format that this kernel runs"), 0o755))
	_, err := f.set().Editor(t.Context(), "other")
	wantError(t, err, "is it built for another platform?")
}

func (f folder) host(value string) *exec.Cmd {
	self, err := os.Executable()
	must(f.T, err)
	cmd := exec.Command(self, "as-host")
	cmd.Env = append(os.Environ(), EnvPath+"="+f.dir, "VALUE="+value)
	return cmd
}

func TestAHostThatNeverClosesLeavesNothingAndPrintsNothing(t *testing.T) {
	f := newFolder(t)
	temp, err := os.MkdirTemp("/tmp", "host")
	must(t, err)
	defer os.RemoveAll(temp)
	host := f.host("chatter")
	host.Env = append(host.Env, "TMPDIR="+temp)
	if out, err := host.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("the host printed %q, %v", out, err)
	}
	f.wantNoProcess()
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("%v was left", left)
	}
}

func TestAKilledHostLeavesNoProcess(t *testing.T) {
	for _, when := range []string{"in a call", "before the handshake"} {
		t.Run(when, func(t *testing.T) {
			f := newFolder(t)
			if when == "before the handshake" {
				f.install("whole", ": >'"+f.dir+"/hanging'; wait")
			}
			host := f.host("hang")
			must(t, host.Start())
			f.awaitHang()
			must(t, host.Process.Kill())
			_ = host.Wait()
			f.wantNoProcess()
		})
	}
}
